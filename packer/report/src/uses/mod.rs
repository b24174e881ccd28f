//! "Used by": each place that names something, and what it does with it.

mod computed;
mod sprites;
mod words;

use std::collections::{BTreeSet, HashMap};

use modpacker_analysis::Kind;
use modpacker_core::index::{FILES, LABELS};
use modpacker_core::schema::Role;
use modpacker_core::{Occurrence, Span, Spelling};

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

impl<'a> Use<'a> {
    fn of(it: &Occurrence, target: Target<'a>) -> Self {
        Self { target, role: it.role, span: it.span, owner: it.owner, held_by: None }
    }
}

/// The ids that an occurrence is certain to name.
fn named_ids<'a>(it: &'a Occurrence, kind: Kind, site: &Site<'a>) -> Vec<&'a str> {
    let id = |at| site.record(at).id.as_str();
    match &it.spelling {
        Spelling::Computed => Vec::new(),
        Spelling::Among(selection) => {
            selection.ids[selection.picked.clone()].iter().map(|id| id.as_str()).collect()
        }
        Spelling::Range(first, last) => {
            let records = kind.table.map_or(0..0, |(table, _)| site.analysis.table(table));
            if i64::from(*last) - i64::from(*first) >= records.len() as i64 {
                return records.map(id).filter(|id| it.names(id)).collect();
            }
            let record = |number: i32| site.analysis.definition(kind, &number.to_string());
            (*first..=*last).filter_map(record).map(id).collect()
        }
        _ => vec![it.name.as_str()],
    }
}

impl<'a> Uses<'a> {
    pub(crate) fn of(site: &Site<'a>) -> Self {
        let (mut uses, analysis) = (Self::default(), site.analysis);
        let Some(schema) = site.schema else { return uses };
        let mut kinds = HashMap::new();
        for it in analysis.occurrences().filter(|it| ![FILES, LABELS].contains(&it.kind)) {
            let kind = *kinds.entry(it.kind).or_insert_with(|| Kind::of(it.kind, schema));
            for id in named_ids(it, kind, site) {
                let target = analysis
                    .definition(kind, id)
                    .map_or(Target::Other(kind.name, id), Target::Record);
                uses.all.push(Use::of(it, target));
            }
        }

        uses.add_sprites(site);
        uses.add_computed(site, schema);
        uses.all.sort_unstable();
        uses.all.dedup();
        uses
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

    /// The records that use one, each once.
    pub(crate) fn users(&self, record: usize) -> Vec<usize> {
        let owners = self.of_target(Target::Record(record)).iter().filter_map(|it| it.owner);
        Vec::from_iter(BTreeSet::from_iter(owners.map(|owner| owner as usize)))
    }
}
