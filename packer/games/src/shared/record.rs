//! What every game yields: records, and what they refer to.

use modpacker_format::{Fields, Value};
use modpacker_schemas::{Media, Severity};

use super::rules::UNKNOWN_ID;
use super::{FileId, Rule, Span};

#[derive(Debug)]
pub struct Record {
    pub table: &'static str,
    pub id: String,
    /// Where it is defined: its id, where that is written.
    pub span: Span,
    /// What goes into the pack. It holds no position, so two spellings give equal fields.
    pub fields: Fields,
    /// Where each field's value was written.
    pub(crate) spans: Vec<(&'static str, Span)>,
    pub(crate) references: Vec<Reference>,
    pub(crate) files: Vec<FileUse>,
}

impl Record {
    pub(crate) fn new(table: &'static str, id: impl Into<String>, span: Span) -> Self {
        let (spans, references, files) = Default::default();
        Self { table, id: id.into(), span, fields: Fields::new(), spans, references, files }
    }

    /// Where the field's value was written, or else where the record is.
    pub(crate) fn span_of(&self, field: &str) -> Span {
        self.spans
            .iter()
            .rev()
            .find(|(name, _)| *name == field)
            .map_or(self.span, |(_, span)| *span)
    }

    /// Whether the modder wrote the field, as against its default being filled in.
    pub(crate) fn was_written(&self, field: &str) -> bool {
        self.spans.iter().any(|(name, _)| *name == field)
    }

    pub(crate) fn int(&self, field: &str) -> Option<i64> {
        self.fields.get(field)?.as_int()
    }

    pub(crate) fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_str()
    }

    /// The items of a list field; none if it is absent.
    pub(crate) fn list(&self, field: &str) -> &[Value] {
        self.fields.get(field).and_then(Value::as_list).unwrap_or_default()
    }

    /// Takes over what a nested group refers to, and gives its fields as one value.
    pub(crate) fn absorb(&mut self, group: Record) -> Value {
        self.references.extend(group.references);
        self.files.extend(group.files);
        group.fields.into()
    }
}

/// An id that something names. The shared resolver looks it up, and reports it if it is unknown.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    /// The kinds of id that would do. Messages speak of the first.
    pub to: &'static [String],
    pub id: String,
    pub span: Span,
    pub lookup: Lookup,
    pub rule: &'static Rule,
    /// Overrides the severity of the rule and of the id list.
    pub severity: Option<Severity>,
    /// Added to the finding, if there is one.
    pub help: Option<&'static str>,
    /// What to suggest, where the game knows of names that the resolver does not.
    pub meant: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    /// In the mod, its dependencies, `[known]` and the base game.
    Anywhere,
    /// Not in the mod itself.
    BaseGame,
    /// It makes a link if it exists, and is no fault if it does not.
    Optional,
}

impl Reference {
    pub(crate) fn new(to: &'static [String], id: impl Into<String>, span: Span) -> Self {
        let lookup = Lookup::Anywhere;
        Self {
            to,
            id: id.into(),
            span,
            lookup,
            rule: &UNKNOWN_ID,
            severity: None,
            help: None,
            meant: None,
        }
    }
}

/// A shipped file that something uses. The shared core holds its content against `media`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FileUse {
    pub file: FileId,
    pub span: Span,
    pub media: Option<Media>,
}

impl FileUse {
    /// A use that stands on no line, and asks nothing of the file's content.
    pub(crate) fn of(file: FileId) -> Self {
        Self { file, span: file.whole(), media: None }
    }
}

/// What a record uses within its own mod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    /// A position in [`Compiled::records`](super::Compiled::records).
    Record(usize),
    File(FileId),
}
