//! What a hero can come to have, as far as the logic checks can tell. A playtest starts from
//! nothing else.

use foldhash::{HashMap, HashSet};
use modpacker_core::Name;

use super::Flow;
use super::symbols::State;
use super::values::{Literal, Values};

#[derive(Default)]
pub struct Possible {
    /// By kind, and then by name.
    sources: HashMap<&'static str, HashMap<Name, Sources>>,
    /// By kind, the ids that the base game or a dependency has.
    foreign: HashMap<String, HashSet<String>>,
}

struct Sources {
    /// What the steps that can run set it to, where they spell out its name.
    values: Values,
    is_set_elsewhere: bool,
}

/// Whether a variable can have a value, or the hero a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Possibility {
    Impossible,
    /// Only a line that works out the name, or something outside the mod, could bring it about.
    Doubtful,
    Likely,
}

impl Possible {
    pub(super) fn of(flow: &Flow) -> Self {
        let symbols = &flow.symbols;
        let mut states = vec![State::default(); symbols.list.len()];
        for state in &mut states {
            state.values.unset = true;
        }
        for assignment in &symbols.assignments {
            if flow.liveness.live[assignment.step] {
                states[assignment.symbol].apply(&assignment.change);
            }
        }

        let mut possible = Self::default();
        for (symbol, state) in symbols.list.iter().zip(states) {
            if symbol.owner.is_none() {
                let sources =
                    Sources { values: state.values, is_set_elsewhere: symbol.is_set_elsewhere };
                let of_kind = possible.sources.entry(symbol.kind).or_default();
                of_kind.insert(symbol.name.into(), sources);
            }
        }

        let context = flow.context;
        let mut add = |kind: &String, ids: &mut dyn Iterator<Item = &String>| {
            possible.foreign.entry(kind.clone()).or_default().extend(ids.cloned());
        };
        for (kind, list) in &context.schema.ids {
            add(kind, &mut list.ids.iter());
        }
        for (kind, ids) in context.known {
            add(kind, &mut ids.iter());
        }
        for (kind, records) in context.neighbours {
            add(kind, &mut records.keys());
        }
        possible
    }

    /// Whether the base game or a dependency is known to have `id`.
    pub fn is_foreign(&self, kind: &str, id: &str) -> bool {
        self.foreign.get(kind).is_some_and(|ids| ids.contains(id))
    }

    /// Whether anything gives the flag or the item. One that no test spells out may be given.
    pub fn is_given(&self, kind: &str, id: &str) -> bool {
        let Some(sources) = self.find(kind, id) else { return true };
        sources.is_set_elsewhere || sources.values.allows(&Literal::Int(1))
    }

    pub fn of_value(&self, kind: &str, name: &str, value: &str) -> Possibility {
        // Its name is always worked out.
        let Some(sources) = self.find(kind, name) else { return Possibility::Doubtful };

        let is_number = |int| sources.values.allows(&Literal::Int(int));
        if sources.values.allows(&Literal::Text(value.into())) || value.parse().is_ok_and(is_number)
        {
            return Possibility::Likely;
        }

        // Scripts compare texts without their letter case.
        let mut literals = sources.values.literals.iter();
        if literals.any(|literal| literal.as_name().eq_ignore_ascii_case(value)) {
            Possibility::Likely
        } else if sources.is_set_elsewhere {
            Possibility::Doubtful
        } else {
            Possibility::Impossible
        }
    }

    /// The values that scripts spell out for a variable.
    pub fn literals(&self, kind: &str, name: &str) -> impl Iterator<Item = Name> {
        let sources = self.find(kind, name).into_iter();
        sources.flat_map(|sources| sources.values.literals.iter().map(Literal::as_name))
    }

    fn find(&self, kind: &str, name: &str) -> Option<&Sources> {
        self.sources.get(kind)?.get(name)
    }
}
