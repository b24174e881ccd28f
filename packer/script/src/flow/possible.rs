//! What a hero can come to have, as far as the logic checks can tell. A playtest starts from
//! nothing else.

use foldhash::{HashMap, HashSet};
use modpacker_core::{Name, fold};

use super::Flow;
use super::symbols::{Change, SymbolState};
use super::values::Literal;

#[derive(Default)]
pub struct Possible {
    /// By kind, and then by name.
    sources: HashMap<&'static str, HashMap<Name, Sources>>,
    /// By kind, the ids that the base game or a dependency has.
    foreign: HashMap<String, HashSet<String>>,
    pub has_dependencies: bool,
}

#[derive(Default)]
struct Sources {
    /// What the steps that can run spell out for it, and what counting makes of that.
    spelt: SymbolState,
    /// One of them copies a value into it, or works one out.
    is_computed: bool,
    is_set_elsewhere: bool,
}

impl Sources {
    /// Whether a step that can run gives the flag or the item.
    fn is_given_by_scripts(&self) -> bool {
        self.spelt.values.allows(&Literal::Int(1))
    }
}

/// Whether a variable can have a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Possibility {
    Impossible,
    /// Only a line that works out the name or the value could bring it about.
    Unproven,
    /// Counting could bring it about, unless a test stops that.
    Countable,
    Likely,
}

impl Possible {
    pub(super) fn of(flow: &Flow) -> Self {
        let symbols = &flow.symbols;
        let mut all = Vec::from_iter(symbols.list.iter().map(|symbol| {
            let mut sources =
                Sources { is_set_elsewhere: symbol.is_set_elsewhere, ..Sources::default() };
            sources.spelt.values.unset = true;
            sources
        }));
        for assignment in symbols.assignments.iter().filter(|it| flow.liveness.live[it.step]) {
            let sources = &mut all[assignment.symbol];
            match &assignment.change {
                Change::To(values) if values.other => sources.is_computed = true,
                // That is what it holds before it is set, and no text to count from.
                Change::To(values) if values.literals == [Literal::Text("".into())] => {}
                Change::Either => sources.is_computed = true,
                change => sources.spelt.apply(change),
            }
        }

        let has_dependencies = flow.context.external_records.contains_key(&flow.settings.table);
        let mut possible = Self { has_dependencies, ..Self::default() };
        for (symbol, sources) in symbols.list.iter().zip(all) {
            if symbol.owner.is_none() {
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
        for (kind, records) in context.external_records {
            add(kind, &mut records.keys());
        }
        possible
    }

    /// Whether the base game or a dependency is known to have `id`.
    pub(crate) fn is_foreign(&self, kind: &str, id: &str) -> bool {
        self.foreign.get(kind).is_some_and(|ids| ids.contains(id))
    }

    /// Whether anything gives the flag or the item. One that no test spells out may be given.
    pub(crate) fn is_given(&self, kind: &str, id: &str) -> bool {
        let Some(sources) = self.find(kind, id) else { return true };
        sources.is_set_elsewhere || sources.is_given_by_scripts()
    }

    /// Whether scripts give the flag or the item, and no mod below this one can.
    pub(crate) fn is_only_given_by_scripts(&self, kind: &str, id: &str) -> bool {
        !self.has_dependencies && self.find(kind, id).is_some_and(Sources::is_given_by_scripts)
    }

    pub(crate) fn of_value(&self, kind: &str, name: &str, value: &str) -> Possibility {
        // Its name is always worked out.
        let Some(sources) = self.find(kind, name) else { return Possibility::Unproven };

        let spelt = &sources.spelt.values;
        let is_spelt = ["", "0"].contains(&value)
            || self.literals(kind, name).any(|it| fold(&it) == fold(value));
        let is_in_range = value.parse().is_ok_and(|int| spelt.allows(&Literal::Int(int)));
        if is_spelt || sources.is_set_elsewhere && self.has_dependencies {
            Possibility::Likely
        } else if is_in_range && !sources.is_computed {
            Possibility::Countable
        } else if sources.is_computed || sources.is_set_elsewhere || spelt.other {
            Possibility::Unproven
        } else {
            Possibility::Impossible
        }
    }

    /// The values that scripts spell out for a variable.
    pub(crate) fn literals(&self, kind: &str, name: &str) -> impl Iterator<Item = Name> {
        let sources = self.find(kind, name).into_iter();
        sources.flat_map(|sources| sources.spelt.values.literals.iter().map(Literal::as_name))
    }

    fn find(&self, kind: &str, name: &str) -> Option<&Sources> {
        self.sources.get(kind)?.get(name)
    }
}
