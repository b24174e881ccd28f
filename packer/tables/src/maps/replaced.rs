//! A mod's map takes the place of the game's with that path, so its records must take the place of
//! that map's records too.

use std::collections::BTreeSet;

use modpacker_core::rules::FAILED_CHANGE;
use modpacker_core::schema::Table;
use modpacker_core::tree::{Member, Node};
use modpacker_core::{FileId, Finding, Span, loose};

use super::model::member;

/// The values of a record's id fields.
type Id = Vec<String>;

/// Of the records that some maps give, each with its table.
#[derive(Default)]
pub(super) struct Ids(BTreeSet<(&'static str, Id)>);

fn id_fields(table: &Table) -> impl Iterator<Item = &String> {
    table.id_positions().iter().filter_map(|position| table.fields.keys().nth(*position))
}

/// Empty if the table numbers its records.
fn id_of(table: &Table, record: &[Member]) -> Option<Id> {
    let value = |field: &String| {
        let written = record.iter().find(|it| loose(&it.name) == loose(field))?;
        Some(written.value.text()?.to_owned())
    };
    id_fields(table).map(value).collect()
}

fn cell(name: &str, text: &str, at: Span) -> Member<'static> {
    member(name, at, Node::cell(text.to_owned(), at))
}

impl Ids {
    pub(super) fn add(&mut self, table: &Table, record: &[Member]) {
        self.0.extend(id_of(table, record).map(|id| (table.name, id)));
    }

    /// If `record` is one of these, it keeps none of the earlier one's properties.
    pub(super) fn mark_replacing(&self, table: &Table, record: &mut Vec<Member>, at: Span) {
        let id = id_of(table, record).filter(|id| !id.is_empty());
        if id.is_some_and(|id| self.0.contains(&(table.name, id))) {
            record.push(cell("_replace", "true", at));
        }
    }

    /// A record that deletes each of those in `table` which is not among the mod's `own`.
    pub(super) fn deletions(
        &self,
        table: &Table,
        own: &Self,
        at: Span,
    ) -> Vec<Vec<Member<'static>>> {
        let gone =
            self.0.difference(&own.0).filter(|(name, id)| *name == table.name && !id.is_empty());
        let deletion = |(_, id): &(_, Id)| {
            let fields = id_fields(table).zip(id).map(|(field, value)| cell(field, value, at));
            fields.chain([cell("_delete", "true", at)]).collect()
        };
        gone.map(deletion).collect()
    }

    /// Row numbers change with the game's updates, so a mod cannot delete by them.
    pub(super) fn without_ids(&self, table: &Table, file: FileId) -> Option<Finding> {
        if !self.0.contains(&(table.name, Id::new())) {
            return None;
        }

        let message = format!(
            "this map takes the place of the game's, whose objects stay in `{}` beside its own",
            table.name
        );
        let finding = FAILED_CHANGE.at(file.whole(), message);
        Some(finding.help("give the map another name: without ids, a mod cannot replace them"))
    }
}
