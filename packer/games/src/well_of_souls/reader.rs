//! What reading one line gives besides its values. A line is read by itself, with no knowledge of
//! the others, so that the result can be kept and used wherever its file is pasted.

use std::ops::RangeInclusive;

use modpacker_core::schema::{FieldSet, Role, Severity, Vocabulary};
use modpacker_core::{
    FileUse, Finding, Lookup, Name, Occurrence, Piece, Reference, Span, Spelling, Text, fold,
};

use super::compared_names::NameTest;
use super::dynamic::known_start;
use crate::aliases::Context;

#[derive(Clone, Default)]
pub(super) struct Notes {
    pub findings: Vec<Finding>,
    pub references: Vec<Reference>,
    pub files: Vec<FileUse>,
    pub occurrences: Vec<Occurrence>,
    pub checks: Vec<DeferredCheck>,
    pub texts: Vec<Text>,
    /// The starts of the paths that cookies complete.
    pub computed_files: Vec<String>,
    /// Words that may reach a jump by way of a cookie, in lower case.
    pub maybe_labels: Vec<Name>,
}

/// What can be judged only when the whole world is read.
#[derive(Clone)]
pub(super) enum DeferredCheck {
    Link { map: i64, link: i64, at: Span },
    Class(i64, Span),
    Monsters(RangeInclusive<i64>, Span),
    AbsentFile(String, Span),
    GenderWord(Name, Span),
    NameTest(Box<NameTest>),
}

/// How far the notes had come at some point.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    findings: usize,
    references: usize,
    occurrences: usize,
    checks: usize,
    texts: usize,
}

pub(super) struct Reader<'a> {
    pub context: &'a Context<'a>,
    pub notes: Notes,
}

impl<'a> Reader<'a> {
    /// What `read` gives, and what it noted.
    pub(super) fn run<T>(
        context: &'a Context<'a>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> (T, Notes) {
        let mut reader = Self { context, notes: Notes::default() };
        (read(&mut reader), reader.notes)
    }

    pub(super) fn report(&mut self, finding: impl Into<Option<Finding>>) {
        self.notes.findings.extend(finding.into());
    }

    pub(super) fn check_later(&mut self, check: DeferredCheck) {
        self.notes.checks.push(check);
    }

    pub(super) fn fields(&self, table: &str) -> &'static FieldSet {
        &self.context.schema.tables[table].fields
    }

    pub(super) fn vocabulary(&self, name: &str) -> &'static Vocabulary {
        &self.context.schema.vocabularies[name]
    }

    /// Notes a use of the row `id` of `table`, which must exist.
    pub(super) fn refer(&mut self, table: &str, id: i64, at: Span) -> &mut Reference {
        let id = compact_str::format_compact!("{id}");
        let reference = Reference::new(self.context.schema.kind(table), id, at);
        // Said outright, or a milder use of the same id would pass its severity on.
        self.notes.references.push(Reference { severity: Some(Severity::Warning), ..reference });
        let last = self.notes.references.len() - 1;
        &mut self.notes.references[last]
    }

    /// Notes a use of the row `id` of `table`, which need not exist.
    pub(super) fn mention(&mut self, table: &str, id: i64, at: Span) -> &mut Reference {
        let reference = self.refer(table, id, at);
        reference.lookup = Lookup::Optional;
        reference
    }

    /// Notes a name of `kind` for the index, which cookies may complete. Case does not count.
    pub(super) fn name(&mut self, kind: &'static str, written: Piece, role: Role) {
        self.notes.occurrences.push(match known_start(written.text) {
            Some(start) => {
                Occurrence::new(kind, fold(start), written.span, role).spelt(Spelling::Computed)
            }
            None => Occurrence::new(kind, fold(written.text), written.span, role),
        });
    }

    pub(super) fn maybe_label(&mut self, word: &str) {
        self.notes.maybe_labels.push(fold(word).into());
    }

    pub(super) fn mark(&self) -> Checkpoint {
        let Notes { findings, references, occurrences, checks, texts, .. } = &self.notes;
        Checkpoint {
            findings: findings.len(),
            references: references.len(),
            occurrences: occurrences.len(),
            checks: checks.len(),
            texts: texts.len(),
        }
    }

    pub(super) fn findings_since(&self, mark: Checkpoint) -> &[Finding] {
        &self.notes.findings[mark.findings..]
    }

    /// Gives `role` to what was named since `mark`.
    pub(super) fn give_role(&mut self, mark: Checkpoint, role: Role) {
        self.notes.references[mark.references..].iter_mut().for_each(|it| it.role = role);
        self.notes.occurrences[mark.occurrences..].iter_mut().for_each(|it| it.role = role);
    }

    /// Taking away what no longer exists is how a world tidies up its old heroes.
    pub(super) fn excuse_taking(&mut self, mark: Checkpoint) {
        for reference in &mut self.notes.references[mark.references..] {
            reference.severity = Some(Severity::Note);
            reference.help = Some(
                "this only takes it away, which is harmless: it may clean up after an older version",
            );
        }
    }

    /// Takes back the faults that were found since `shift`, where columns shifted out of their
    /// places. That has had its finding, and what the rest seem to hold means nothing.
    pub(super) fn doubt(&mut self, shift: Option<Checkpoint>) {
        let Some(mark) = shift else { return };
        self.notes.findings.truncate(mark.findings);
        self.notes.checks.truncate(mark.checks);
        self.notes.texts.truncate(mark.texts);
        for reference in &mut self.notes.references[mark.references..] {
            reference.lookup = Lookup::Optional;
        }
    }

    /// Reports the `finding`, if any, that says why columns have shifted, and gives where the shift starts.
    pub(super) fn shift(&mut self, finding: Option<Finding>) -> Option<Checkpoint> {
        self.report(finding?);
        Some(self.mark())
    }
}
