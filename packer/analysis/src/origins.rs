//! Where a record of a game file gets its values: from its own text, from its parents, or from
//! what its mod builds on.

use modpacker_core::{Span, StoredRecord};
use modpacker_format::Value;
use modpacker_format::internal::{LayersExt, RecordChange};

use crate::Analysis;

/// A record as the game has it, with the mods that this one depends on.
pub struct EarlierRecord<'a> {
    /// The name of the last pack that gives it, or changes it.
    pub pack: &'a str,
    pub fields: Value,
}

/// A record as it is written. Templates and deletions are such too.
pub struct WrittenRecord<'a> {
    pub id: &'a str,
    pub span: Span,
    pub change: RecordChange,
}

impl Analysis {
    pub fn earlier_record(&self, table: &str, id: &str) -> Option<EarlierRecord<'_>> {
        let layers = &self.summary.below()?.layers;
        let pack = layers.origin_of_record(table, id).ok()?.name();
        Some(EarlierRecord { pack, fields: layers.record(table, id).ok()? })
    }

    /// The name that players know such a record by.
    pub fn earlier_name(&self, table: &str, id: &str) -> Option<String> {
        let field = self.summary.schema()?.tables.get(table)?.display.as_ref()?;
        Some(self.earlier_record(table, id)?.fields.get(field)?.as_str()?.into())
    }

    pub fn earlier_ids(&self, table: &str) -> Vec<String> {
        self.summary.below().and_then(|below| below.layers.ids(table).ok()).unwrap_or_default()
    }

    /// What is written as a record, and is none in the end.
    pub fn templates_and_deletions(&self, table: &str) -> impl Iterator<Item = WrittenRecord<'_>> {
        let all = self.model.changes.table(table).iter();
        all.filter(|it| self.find(it.table, &it.id).is_none()).filter_map(WrittenRecord::of)
    }

    /// `None`, unless this is a mod or the table has parents.
    pub fn written_record(&self, table: &str, id: &str) -> Option<WrittenRecord<'_>> {
        let all = self.model.changes.table(table);
        WrittenRecord::of(&all[all.binary_search_by(|it| it.id.as_str().cmp(id)).ok()?])
    }
}

impl<'a> WrittenRecord<'a> {
    fn of(stored: &'a StoredRecord) -> Option<Self> {
        let change = RecordChange::from_value(stored.fields().into()).ok()?;
        Some(Self { id: &stored.id, span: stored.span, change })
    }

    /// Whether it sets or changes `field`.
    pub fn writes(&self, field: &str) -> bool {
        let change = &self.change.change;
        change.set.get(field).is_some() || change.edits.iter().any(|(_, name, _)| name == field)
    }

    pub fn parents(&self) -> impl Iterator<Item = &str> {
        self.change.parents.iter().map(|(_, id)| id.as_str())
    }
}
