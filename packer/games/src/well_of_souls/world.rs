//! A world while it is being read: what is known so far, and what can only be checked at the end.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use modpacker_schemas::{FieldSet, Severity, Vocabulary};

use super::files::Files;
use crate::shared::rules::WRONG_ENCODING;
use crate::shared::{
    Context, Draft, Encoding, FileId, Finding, Lookup, Piece, Reading, Record, Reference, Span,
};

pub(super) struct World<'a> {
    pub context: &'a Context<'a>,
    pub reading: Reading,
    pub files: Files,
    /// Each map and link number that something leads to.
    pub link_uses: Vec<(i64, i64, Span)>,
    pub class_uses: Vec<(i64, Span)>,
    pub monster_ranges: Vec<(RangeInclusive<i64>, Span)>,
    /// The keys of `gender.ini` in lower case, if there is such a file.
    pub gender_words: Option<HashSet<String>>,
    /// Sections that are empty because their `#include` leads nowhere: any id may be in them.
    pub lost_tables: HashSet<&'static str>,
    /// The fields that have had the note which is given once for each.
    pub noted_once: HashSet<&'static str>,
    /// Set for a line that was read before, or whose columns have slipped: it has had its finding.
    pub muted: bool,
    /// How many values could not be read as their field wants.
    pub misreadings: usize,
}

impl<'a> World<'a> {
    pub(super) fn new(context: &'a Context<'a>) -> Self {
        let (reading, files, link_uses, class_uses, monster_ranges, lost_tables) =
            Default::default();
        Self {
            context,
            reading,
            files,
            link_uses,
            class_uses,
            monster_ranges,
            lost_tables,
            gender_words: None,
            noted_once: HashSet::new(),
            muted: false,
            misreadings: 0,
        }
    }

    pub(super) fn report(&mut self, finding: impl Into<Option<Finding>>) {
        self.reading.findings.extend(finding.into().filter(|_| !self.muted));
    }

    /// The text of a file that the game reads as `kind`.
    pub(super) fn open(&mut self, file: FileId, kind: &str) -> Option<Piece<'a>> {
        let folder = self.context.folder;
        self.reading.read_as.insert(file, kind.into());
        if matches!(folder.source(file)?.encoding, Encoding::Utf16Le | Encoding::Utf16Be) {
            let finding = WRONG_ENCODING.at(file.whole(), "this file is saved as UTF-16");
            self.report(finding.help("the game reads one byte a letter: save it as ANSI"));
        }
        folder.text(file)
    }

    pub(super) fn draft(&self, table: &str, id: impl ToString, at: Span) -> Draft {
        Draft::new(self.context.schema, table, id.to_string(), at)
    }

    pub(super) fn fields(&self, table: &str) -> &'static FieldSet {
        &self.context.schema.tables[table].fields
    }

    pub(super) fn vocabulary(&self, name: &str) -> &'static Vocabulary {
        &self.context.schema.vocabularies[name]
    }

    pub(super) fn records(&self, table: &str) -> impl Iterator<Item = &Record> {
        self.reading.records.iter().filter(move |record| record.table == table)
    }

    /// Notes that `record` names the row `id` of `table`, which must exist.
    pub(super) fn refer(&self, record: &mut Record, table: &str, id: i64, at: Span) {
        let unknowable = self.muted || self.lost_tables.contains(table);
        self.refer_by(
            if unknowable { Lookup::Optional } else { Lookup::Anywhere },
            record,
            table,
            id,
            at,
        );
    }

    /// Notes that `record` names the row `id` of `table`, which need not exist.
    pub(super) fn mention(&self, record: &mut Record, table: &str, id: i64, at: Span) {
        self.refer_by(Lookup::Optional, record, table, id, at);
    }

    fn refer_by(&self, lookup: Lookup, record: &mut Record, table: &str, id: i64, at: Span) {
        let reference = Reference::new(self.context.schema.kind(table), id.to_string(), at);
        // Said outright, or a milder use of the same id would pass its severity on.
        record.references.push(Reference {
            lookup,
            severity: Some(Severity::Warning),
            ..reference
        });
    }

    /// Whether the row `id`, which the world's `table` lacks, may exist all the same.
    pub(super) fn may_exist(&self, table: &str, id: i64) -> bool {
        self.lost_tables.contains(table) || self.context.exists_elsewhere(table, &id.to_string())
    }

    pub(super) fn use_link(&mut self, map: i64, link: i64, at: Span) {
        self.link_uses.extend((!self.muted).then_some((map, link, at)));
    }
}
