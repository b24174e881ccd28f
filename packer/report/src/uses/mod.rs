//! "Used by": each place that names something, and what it does with it.

use std::collections::{BTreeMap, HashMap};

use modpacker_analysis::Kind;
use modpacker_core::index::{FILES, LABELS};
use modpacker_core::schema::{Role, Schema};
use modpacker_core::{Occurrence, Span, Spelling, plural};
use modpacker_script::flow::Held;

use crate::rich::Rich;
use crate::site::Site;

/// A record, or a kind and an id that no record defines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target<'a> {
    Record(usize),
    Other(&'a str, &'a str),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Use<'a> {
    target: Target<'a>,
    role: Role,
    span: Span,
    owner: Option<u32>,
    /// It may be the value of this variable, which is set at `span`.
    held_by: Option<&'a str>,
}

#[derive(Default)]
pub(crate) struct Uses<'a> {
    /// Sorted.
    all: Vec<Use<'a>>,
    /// For each kind, how many places work out such a name when they run.
    computed: HashMap<&'static str, usize>,
}

/// How "used by" puts a role.
fn heading(role: Role) -> &'static str {
    match role {
        Role::Defines => "Also defined by",
        Role::Gives => "Given by",
        Role::Sells => "Sold by",
        Role::Drops => "Drops",
        Role::Takes => "Taken by",
        Role::Tests => "Tested by",
        Role::Sets => "Set by",
        Role::Reads => "Read by",
        Role::Goto => "Reached from",
        Role::Call => "Called by",
        Role::Fight => "Fought in",
        Role::Quest => "Quest goal of",
        Role::Includes => "Included by",
        Role::Mentions => "Used by",
    }
}

impl<'a> Uses<'a> {
    pub(crate) fn of(site: &Site<'a>) -> Self {
        let (mut uses, analysis) = (Self::default(), site.analysis);
        let Some(schema) = site.schema else { return uses };
        let mut kinds = HashMap::new();
        for it in analysis.occurrences().filter(|it| ![FILES, LABELS].contains(&it.kind)) {
            let kind = *kinds.entry(it.kind).or_insert_with(|| Kind::of(it.kind, schema));
            let mut add = |id: &'a str| {
                let target = analysis
                    .definition(kind, id)
                    .map_or(Target::Other(kind.name, id), Target::Record);
                uses.all.push(Use {
                    target,
                    role: it.role,
                    span: it.span,
                    owner: it.owner,
                    held_by: None,
                });
            };
            match &it.spelling {
                Spelling::Computed => {}
                Spelling::Among(selection) => {
                    selection.ids[selection.picked.clone()].iter().for_each(|id| add(id))
                }
                Spelling::Range(first, last) => {
                    let records = kind.table.map_or(0..0, |(table, _)| analysis.table(table));
                    if i64::from(*last) - i64::from(*first) < records.len() as i64 {
                        let named = (*first..=*last)
                            .filter_map(|id| analysis.definition(kind, &id.to_string()));
                        named.for_each(|at| add(&site.record(at).id));
                    } else {
                        records
                            .map(|at| &site.record(at).id)
                            .filter(|id| it.names(id))
                            .for_each(|id| add(id));
                    }
                }
                _ => add(&it.name),
            }
        }
        uses.add_computed(site, schema);
        uses.all.sort_unstable();
        uses.all.dedup();
        uses
    }

    /// Where a script takes an id from a variable, each id that the variable is given may be meant.
    fn add_computed(&mut self, site: &Site<'a>, schema: &'a Schema) {
        let (analysis, Some(scripts)) = (site.analysis, &schema.settings.scripts) else { return };
        let all = analysis.occurrences();
        let by_place = |it: &'a Occurrence| Some(((it.span.file, it.span.range()?.start), it));
        let reads = all.clone().filter(|it| it.kind == scripts.variables && it.role == Role::Reads);
        let reads: BTreeMap<_, _> = reads.filter_map(by_place).collect();
        let computed = all.filter(|it| it.spelling == Spelling::Computed);
        let computed: BTreeMap<_, _> = computed.map(|it| ((it.span, it.kind), it)).collect();
        let holders = site.program().map(|program| program.holders()).unwrap_or_default();
        let mut values = HashMap::new();
        for it in computed.into_values() {
            *self.computed.entry(it.kind).or_default() += 1;
            let Some(range) = it
                .span
                .range()
                .filter(|_| it.name.is_empty() && schema.tables.contains_key(it.kind))
            else {
                continue;
            };
            let within = reads.range((it.span.file, range.start)..(it.span.file, range.end)).next();
            let Some((_, read)) = within else { continue };
            let variable = (read.name.as_str(), read.spelling != Spelling::Computed);
            let held =
                values.entry(variable).or_insert_with(|| holders.values(variable.0, variable.1));
            // A variable for passing use holds many things. What the script itself puts in counts first.
            let script = it.owner.map(|owner| site.record(owner as usize).id.as_str());
            let is_own = |held: &&&Held| Some(held.script) == script && held.variable == variable.0;
            let has_own = held.iter().any(|held| is_own(&held));
            for held in held.iter().filter(|held| !has_own || is_own(held)) {
                let Some(record) = analysis.find(it.kind, &held.value) else { continue };
                let owner = analysis.find(&scripts.table, held.script).map(|at| at as u32);
                let (target, held_by) = (Target::Record(record), Some(held.variable));
                self.all.push(Use { target, role: it.role, span: held.at, owner, held_by });
            }
        }
    }

    fn of_target(&self, target: Target) -> &[Use<'a>] {
        let rest = &self.all[self.all.partition_point(|it| it.target < target)..];
        &rest[..rest.partition_point(|it| it.target == target)]
    }

    /// How many places do this with `target`.
    pub(crate) fn count(&self, target: Target, role: Role) -> usize {
        let uses = self.of_target(target);
        let places = uses.chunk_by(|a, b| (a.role, a.span) == (b.role, b.span));
        places.filter(|place| place[0].role == role).count()
    }

    /// For each thing that is done with `target`, a heading and up to `most` places.
    pub(crate) fn describe(
        &self,
        target: Target,
        site: &Site,
        most: usize,
    ) -> Vec<(String, Vec<Rich>)> {
        let uses = self.of_target(target);
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        // A binary file has one span for all of its records.
        let is_one_place =
            |a: &Use, b: &Use| (a.role, a.span) == (b.role, b.span) && a.span.range().is_some();
        for place in uses.chunk_by(is_one_place) {
            groups.entry((place[0].held_by.is_some(), place[0].role)).or_default().push(place);
        }
        let groups = groups.into_iter().map(|((is_held, role), places)| {
            let mut lines =
                Vec::from_iter(places.iter().take(most).map(|place| describe(place, site)));
            if places.len() > most {
                lines.push(Rich::of(&format!("and {}", plural(places.len() - most, "more place"))));
            }
            let perhaps = || format!("Perhaps {}", heading(role).to_lowercase());
            (if is_held { perhaps() } else { heading(role).into() }, lines)
        });
        groups.collect()
    }

    /// What to say of one of `kind` that has no use.
    pub(crate) fn none(&self, kind: Kind) -> String {
        match self.computed.get(kind.name) {
            Some(count) => format!(
                "No direct use. Scripts also choose {} when they run, in {}.",
                kind.name.replace('_', " "),
                plural(*count, "place")
            ),
            None => "No direct use in this mod. The game itself may still use it.".into(),
        }
    }
}

/// `place` is one line, for each script that includes it.
fn describe(place: &[Use], site: &Site) -> Rich {
    let (first, mut line) = (place[0], Rich::default());
    if let Some(owner) = first.owner.map(|owner| owner as usize) {
        line.append(site.mention(owner));
        if place.len() > 1 {
            line.text(&format!(
                " and {}",
                plural(place.len() - 1, &format!("more {}", site.noun(owner)))
            ));
        }
        line.text(" ");
    }
    if let Some((variable, schema)) = first.held_by.zip(site.schema) {
        let kind = schema.settings.scripts.as_ref().map(|it| Kind::of(&it.variables, schema));
        let href = kind.and_then(|kind| site.href_of(kind, variable)).unwrap_or_default();
        line.text("puts it into ").part(variable, href, "code").text(" ");
    }
    line.append(site.place(first.span));
    line
}
