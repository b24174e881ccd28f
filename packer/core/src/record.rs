//! What every game yields: records, and what they refer to.

use std::sync::Arc;

use modpacker_format::{Fields, Value};

use super::rules::UNKNOWN_ID;
use super::{FileId, Name, Occurrence, Rule, Span, Spelling, StoredRecord};
use crate::schema::{Media, Role, Severity, Table};

/// A record while it is being read.
#[derive(Clone, Debug)]
pub struct Record {
    pub table: &'static str,
    pub id: String,
    /// Where it is defined: its id, where that is written.
    pub span: Span,
    /// What goes into the pack. It holds no position, so two spellings give equal fields.
    pub fields: Fields,
    /// Takes the place of `fields`, once they are [frozen](Self::freeze).
    pub frozen: Option<Arc<Frozen>>,
    /// The table whose defaults stand in for the fields that `fields` lacks.
    pub defaults: Option<&'static Table>,
    /// One more field, whose value is CBOR already.
    pub encoded: Option<(&'static str, Vec<u8>)>,
    /// Where each field's value was written.
    pub spans: Vec<(&'static str, Span)>,
    /// The text of its script, in the order that it runs.
    pub script: Vec<Span>,
    /// The ids that it names, which the resolver looks up.
    pub references: Vec<Reference>,
    pub files: Vec<FileUse>,
    /// Its other names, which only go into the index.
    pub occurrences: Vec<Occurrence>,
}

#[derive(Debug)]
pub struct Frozen {
    fields: Fields,
    pub stored: StoredRecord,
}

impl Record {
    pub fn new(table: &'static str, id: impl Into<String>, span: Span) -> Self {
        Self {
            table,
            id: id.into(),
            span,
            fields: Fields::new(),
            frozen: None,
            defaults: None,
            encoded: None,
            spans: Vec::new(),
            script: Vec::new(),
            references: Vec::new(),
            files: Vec::new(),
            occurrences: Vec::new(),
        }
    }

    /// Makes it cheap to clone and to store, for a record that is kept from one analysis to the
    /// next. Its fields cannot change any more.
    pub fn freeze(&mut self) {
        let stored = self.stored();
        self.frozen = Some(Arc::new(Frozen { fields: std::mem::take(&mut self.fields), stored }));
    }

    pub fn stored(&self) -> StoredRecord {
        if let Some(frozen) = &self.frozen {
            return frozen.stored.clone();
        }
        let name = (self.table, self.id.as_str(), self.span);
        StoredRecord::of_fields(
            name,
            &self.script,
            &self.fields,
            self.encoded.as_ref(),
            self.defaults,
        )
    }

    /// The field's value, or else its plain default.
    pub fn get(&self, field: &str) -> Option<&Value> {
        let fields = self.frozen.as_ref().map_or(&self.fields, |frozen| &frozen.fields);
        fields.get(field).or_else(|| self.defaults?.fields.get(field)?.default.as_ref())
    }

    /// Where the field's value was written, or else where the record is.
    pub fn span_of(&self, field: &str) -> Span {
        self.spans
            .iter()
            .rev()
            .find(|(name, _)| *name == field)
            .map_or(self.span, |(_, span)| *span)
    }

    /// Whether the modder wrote the field, as against its default being filled in.
    pub fn was_written(&self, field: &str) -> bool {
        self.spans.iter().any(|(name, _)| *name == field)
    }

    pub fn int(&self, field: &str) -> Option<i64> {
        self.get(field)?.as_int()
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.as_str()
    }

    /// The items of a list field; none if it is absent.
    pub fn list(&self, field: &str) -> &[Value] {
        self.get(field).and_then(Value::as_list).unwrap_or_default()
    }

    /// Takes over what a nested group refers to, and gives its fields as one value.
    pub fn absorb(&mut self, group: Record) -> Value {
        self.references.extend(group.references);
        self.files.extend(group.files);
        self.occurrences.extend(group.occurrences);
        group.fields.into()
    }
}

/// An id that something names. The shared resolver looks it up, and reports it if it is unknown.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The kinds of id that would do. Messages speak of the first.
    pub to: &'static [String],
    pub id: Name,
    pub span: Span,
    pub role: Role,
    /// `None` keeps it out of the index, where another occurrence stands for it.
    pub spelling: Option<Spelling>,
    /// The position of its record, once that is stored.
    pub owner: Option<u32>,
    pub lookup: Lookup,
    pub rule: &'static Rule,
    /// Overrides the severity of the rule and of the id list.
    pub severity: Option<Severity>,
    /// Added to the finding, if there is one.
    pub help: Option<&'static str>,
    /// What to suggest, where the game knows of names that the resolver does not.
    pub meant: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    /// In the mod, its dependencies, `[known]` and the base game.
    Anywhere,
    /// Not in the mod itself.
    BaseGame,
    /// It makes a link if it exists, and is no fault if it does not.
    Optional,
}

impl Reference {
    pub fn new(to: &'static [String], id: impl Into<Name>, span: Span) -> Self {
        Self {
            to,
            id: id.into(),
            span,
            role: Role::Mentions,
            spelling: Some(Spelling::Written),
            owner: None,
            lookup: Lookup::Anywhere,
            rule: &UNKNOWN_ID,
            severity: None,
            help: None,
            meant: None,
        }
    }
}

/// A shipped file that something uses. The shared core checks its content against `media`.
#[derive(Clone, Copy, Debug)]
pub struct FileUse {
    pub file: FileId,
    pub span: Span,
    pub media: Option<Media>,
    /// The position of its record, once that is stored.
    pub owner: Option<u32>,
}

impl FileUse {
    pub fn at(file: FileId, span: Span, media: Option<Media>) -> Self {
        Self { file, span, media, owner: None }
    }

    /// A use that stands on no line, and asks nothing of the file's content.
    pub fn of(file: FileId) -> Self {
        Self::at(file, file.whole(), None)
    }
}
