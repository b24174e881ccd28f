//! A draft as a pack holds it: what it changes, and nothing of what it inherits.

use modpacker_core::Span;
use modpacker_format::Fields;
use modpacker_format::internal::{Change, Intent, RecordChange, TableShape};

use super::index::DraftEntry;
use crate::bind::Bound;
use crate::draft::Draft;

/// Without the fields that are wrong.
pub(super) fn record_change(
    draft: &Draft,
    entry: &DraftEntry,
    entries: &[DraftEntry],
) -> RecordChange {
    let (table, Draft { partial, directives }) = (entry.table, draft);
    let fields = table.fields.keys().zip(&partial.fields).enumerate();
    let set = fields
        .filter(|(at, _)| entry.intent != Intent::Delete || table.id_positions().contains(at))
        .filter_map(|(_, (name, (bound, _)))| Some((name.clone(), bound.value()?.clone())));
    let set = Fields::from_iter(set);
    if entry.intent == Intent::Delete {
        let change = Change { set, ..Change::default() };
        return RecordChange { intent: Intent::Delete, change, ..RecordChange::default() };
    }

    let parents = entry.parents.iter().filter_map(|(parent, _)| parent.table_and_name(entries));
    let others =
        parents.filter(|(of, id)| (of.name, Some(*id)) != (table.name, entry.name.as_deref()));
    let name = directives.name.as_ref().map(|(name, _)| name);
    let name = name.filter(|it| Some(*it) != entry.name.as_ref());
    RecordChange {
        intent: entry.intent,
        change: Change { set, ..directives.change.clone() },
        parents: others.map(|(table, id)| (table.name.into(), id.into())).collect(),
        is_template: directives.is_template,
        name: name.map(ToString::to_string),
        only_with: Vec::new(),
    }
}

/// The position and the place of each field that `draft` sets, edits or takes away.
pub(super) fn places(
    Draft { partial, directives }: &Draft,
    entry: &DraftEntry,
) -> Vec<(usize, Span)> {
    let set =
        partial.fields.iter().enumerate().filter(|(_, (bound, _))| !matches!(bound, Bound::Absent));
    let unset = directives.change.unset.iter().zip(&directives.unset_at);
    let unset =
        unset.filter_map(|(path, at)| Some((entry.table.fields.get_index_of(&path[0])?, *at)));
    let set = set.filter_map(|(position, (_, at))| Some((position, (*at)?)));
    directives.edits_at.iter().copied().chain(set).chain(unset).collect()
}

/// Whether the finished fields of a game's record fail to tell what it hands on to a child.
pub(super) fn needs_source(
    Draft { partial, directives }: &Draft,
    entry: &DraftEntry,
    shape: &TableShape,
) -> bool {
    if shape.inherit.is_none() {
        return false;
    }

    let mut fields = entry.table.fields.keys().zip(&partial.fields);
    directives.is_partial()
        || directives.name.is_some()
        || !directives.change.only_sets()
        || fields
            .any(|(name, (bound, _))| bound.value().is_some_and(|it| shape.is_default(name, it)))
}
