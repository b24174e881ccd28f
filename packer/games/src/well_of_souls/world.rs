//! A world while it is being put together from its lines.

use foldhash::HashSet;
use modpacker_core::rules::WRONG_ENCODING;
use modpacker_core::schema::FieldSet;
use modpacker_core::{
    Draft, Encoding, FileId, Finding, Lookup, Piece, Reading, Record, Recovery, Reference, Span,
};
use modpacker_script::prefixes::Prefixes;

use super::reader::{DeferredCheck, Notes, Reader};
use super::{rules, unread};
use crate::aliases::Context;

pub(super) struct World<'a> {
    pub context: &'a Context<'a>,
    pub reading: Reading,
    pub checks: Vec<DeferredCheck>,
    pub computed_files: Prefixes,
    /// Sections that are empty because their `#include` leads nowhere: any id may be in them.
    pub lost_tables: HashSet<&'static str>,
}

impl<'a> World<'a> {
    pub(super) fn new(context: &'a Context<'a>) -> Self {
        let recovery = Recovery {
            misreading: rules::MISREADING.into(),
            misreading_a_value: rules::MISREADING_A_VALUE.into(),
            ends_record: None,
            definitions_in: Some(unread::definitions),
        };
        Self {
            context,
            reading: Reading { recovery, ..Reading::default() },
            checks: Vec::new(),
            computed_files: Prefixes::default(),
            lost_tables: HashSet::default(),
        }
    }

    pub(super) fn report(&mut self, finding: impl Into<Option<Finding>>) {
        self.reading.findings.extend(finding.into());
    }

    /// Reads a part of `record`.
    pub(super) fn read<T>(
        &mut self,
        record: &mut Record,
        read: impl FnOnce(&mut Reader<'a>) -> T,
    ) -> T {
        let (value, notes) = Reader::run(self.context, read);
        self.take_faults(&notes);
        self.take_names(&notes, record);
        value
    }

    /// Once for a line, however often it is pasted.
    pub(super) fn take_faults(&mut self, notes: &Notes) {
        self.reading.findings.extend(notes.findings.iter().cloned());
        self.checks.extend_from_slice(&notes.checks);
        notes.computed_files.iter().for_each(|start| self.computed_files.add(start));
    }

    /// For each record that a line is pasted into.
    pub(super) fn take_names(&mut self, notes: &Notes, record: &mut Record) {
        let texts = notes.texts.iter().map(|text| text.clone().of_record(record.table, &record.id));
        self.reading.texts.all.extend(texts);
        record.references.extend(references(notes, &self.lost_tables));
        record.files.extend_from_slice(&notes.files);
        record.occurrences.extend_from_slice(&notes.occurrences);
    }

    /// The same for the stored record at `owner`, or for lines that are in no record.
    pub(super) fn take_names_of_stored(&mut self, notes: &Notes, owner: Option<u32>) {
        self.reading.texts.all.extend_from_slice(&notes.texts);
        self.reading.add_names(
            owner,
            references(notes, &self.lost_tables),
            notes.files.iter().cloned(),
            notes.occurrences.iter().cloned(),
        );
    }

    /// The text of a file that the game reads as `kind`.
    pub(super) fn open(&mut self, file: FileId, kind: &str) -> Option<Piece<'a>> {
        let folder = self.context.folder;
        self.reading.read_as.insert(file, kind.into());
        if matches!(folder.source(file)?.encoding, Encoding::Utf16Le | Encoding::Utf16Be) {
            let finding = WRONG_ENCODING.at(file.whole(), "this file is saved as UTF-16");
            self.report(finding.help("the game reads one byte per letter: save it as ANSI"));
        }
        folder.text(file)
    }

    pub(super) fn draft(&self, table: &str, id: impl ToString, at: Span) -> Draft {
        Draft::new(self.context.schema, table, id.to_string(), at)
    }

    pub(super) fn fields(&self, table: &str) -> &'static FieldSet {
        &self.context.schema.tables[table].fields
    }

    pub(super) fn records(&self, table: &str) -> impl Iterator<Item = &Record> {
        self.reading.records.iter().filter(move |record| record.table == table)
    }

    /// Whether the row `id`, which the world's `table` lacks, may exist all the same.
    pub(super) fn may_exist(&self, table: &str, id: i64) -> bool {
        self.lost_tables.contains(table) || self.context.exists_elsewhere(table, &id.to_string())
    }
}

fn references(
    notes: &Notes,
    lost_tables: &HashSet<&'static str>,
) -> impl Iterator<Item = Reference> {
    notes.references.iter().cloned().map(|mut reference| {
        if lost_tables.contains(reference.to[0].as_str()) {
            reference.lookup = Lookup::Optional;
        }
        reference
    })
}
