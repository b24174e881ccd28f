//! Checks a record against its schema, field by field, whatever syntax it came from.

use modpacker_format::Value;

use super::checks::{bad_range, choice, out_of_range};
use super::rules::{MISSING_FIELD, OUT_OF_RANGE, REPEATED_FIELD, UNKNOWN_FIELD};
use super::spelling::miscased;
use super::{
    CascadeHint, Finding, Findings, Record, Reference, Span, nearest, plural, shown, with_article,
};
use crate::schema::{FieldSet, Schema, Severity, Table, TypeName};

/// Only the built-in games have drafts, and their schemas stay for good.
type Key = super::Key<'static>;

/// Of a record. Room for them is made at once.
const USUAL_FIELDS: usize = 8;

/// A record that is being read. For each written field, a game asks for its [`key`](Self::key),
/// turns the text into a value by its own lexical rules, has it [`check`](Self::check)ed and
/// [`store`](Self::store)s it.
pub struct Draft {
    pub record: Record,
    pub schema: &'static FieldSet,
    table: Option<&'static Table>,
    noun: &'static str,
    /// Written, though perhaps misspelt or with a bad value: these are not also missing.
    attempted: Vec<&'static str>,
    /// A line has lost its key, so that one missing field is no second finding.
    pub excuse_one_missing: bool,
}

impl Draft {
    pub fn new(schema: &'static Schema, table: &str, id: impl Into<String>, span: Span) -> Self {
        let (name, table) = schema.tables.get_key_value(table).expect("the schema has this table");
        let record =
            Record { spans: Vec::with_capacity(USUAL_FIELDS), ..Record::new(name, id, span) };
        Self {
            record,
            schema: &table.fields,
            table: Some(table),
            noun: &table.noun,
            excuse_one_missing: false,
            attempted: Vec::with_capacity(USUAL_FIELDS),
        }
    }

    /// A draft of nested fields, which messages call `noun`. See [`Record::absorb`].
    pub fn group(schema: &'static FieldSet, noun: &'static str, span: Span) -> Self {
        Self {
            record: Record::new("", "", span),
            schema,
            table: None,
            noun,
            excuse_one_missing: false,
            attempted: Vec::new(),
        }
    }

    /// The field that the modder wrote as `name`. Reports an unknown one.
    pub fn key(&mut self, name: &str, at: Span, findings: &mut Findings) -> Option<Key> {
        if let Some(key) = self.known_key(name) {
            return Some(key);
        }
        let writable = self.schema.iter().filter(|(_, field)| !field.derived);
        let meant = nearest(name, writable.map(|(name, _)| name.as_str()));
        if let Some(meant) = meant {
            self.attempt(meant);
        }
        if let Some(real) = meant.filter(|meant| meant.eq_ignore_ascii_case(name)) {
            findings.push(miscased(name, real, at));
            return Some(Key::of(self.schema, real));
        }
        let message = format!("{} has no field `{}`", with_article(self.noun), shown(name));
        findings.push(UNKNOWN_FIELD.at(at, message).suggest(meant));
        None
    }

    /// The same where `name` is spelt exactly so. It reports nothing.
    pub fn known_key(&mut self, name: &str) -> Option<Key> {
        let (name, field) = self.schema.get_key_value(name).filter(|it| !it.1.derived)?;
        self.attempt(name);
        Some(Key { name, field })
    }

    /// Keeps a field from being reported as missing, after another finding has covered it.
    pub(crate) fn attempt(&mut self, name: &'static str) {
        if !self.attempted.contains(&name) {
            self.attempted.push(name);
        }
    }

    /// Whether the field was written, and has no value all the same.
    pub fn is_faulty(&self, name: &str) -> bool {
        self.attempted.contains(&name) && self.record.fields.get(name).is_none()
    }

    /// Checks one value, or one item of a list, against its range or its choices, and notes a
    /// reference. A choice comes back in the schema's own spelling.
    pub fn check(&mut self, key: Key, value: Value, at: Span, findings: &mut Findings) -> Value {
        match key.field.type_name() {
            TypeName::Int | TypeName::Number => findings.extend(out_of_range(key, &value, at)),
            TypeName::Range => findings.extend(bad_range(key, &value, at)),
            TypeName::Choice => return choice(key, value, at, findings),
            TypeName::Ref => {
                let id = crate::scalar::word(&value);
                if !key.field.values().iter().any(|word| *word == id) {
                    let mut reference = Reference::new(key.field.to(), id, at);
                    reference.role = key.field.role.unwrap_or_default();
                    if key.field.strict {
                        reference.severity = Some(Severity::Error);
                    }
                    self.record.references.push(reference);
                }
            }
            _ => {}
        }
        value
    }

    /// Puts a checked value, or a whole list of them, into the record. Of two, the later stays.
    pub fn store(&mut self, key: Key, value: Value, at: Span, findings: &mut Findings) {
        let Key { name, field } = key;
        if let (Some(wanted), Some(items)) = (field.exact_len(), value.as_list())
            && items.len() != wanted
        {
            let message =
                format!("`{name}` takes {}, not {}", plural(wanted, "value"), items.len());
            findings.push(key.by_strictness(OUT_OF_RANGE.at(at, message)));
        }
        match self.record.fields.get_mut(name) {
            Some(Value::List(earlier)) if field.repeats => earlier.push(value),
            None if field.repeats => self.record.fields.insert(name, vec![value]),
            None => self.record.fields.insert(name, value),
            Some(earlier) => {
                *earlier = value;
                let finding = REPEATED_FIELD.at(at, format!("`{name}` is given twice"));
                let finding = finding.related(self.record.span_of(name), "also given here");
                findings.push(key.by_strictness(finding));
            }
        }
        self.record.spans.retain(|(known, _)| *known != name);
        self.record.spans.push((name, at));
    }

    /// Reports what is missing, and fills in the defaults.
    pub fn finish(self, findings: &mut Findings) -> Record {
        let schema = self.schema;
        let mut record = self.finish_as_written(findings);
        for (name, field) in schema {
            if record.fields.get(name).is_none()
                && let Some(default) = field.default_value()
            {
                record.fields.insert(name.as_str(), default);
            }
        }
        record.defaults = None;
        record
    }

    /// The same for a table of many records: each is given its defaults when it is read or packed.
    pub fn finish_as_written(mut self, findings: &mut Findings) -> Record {
        for (name, field) in self.schema.iter().filter(|(_, field)| field.required) {
            if self.record.fields.get(name).is_some() || self.attempted.contains(&name.as_str()) {
                continue;
            }
            if self.excuse_one_missing {
                self.excuse_one_missing = false;
            } else {
                findings.push(self.missing(Key { name, field }));
            }
        }
        self.record.defaults = self.table;
        self.record
    }

    fn missing(&self, key: Key) -> Finding {
        let Key { name, field } = key;
        let whose = match self.record.id.as_str() {
            "" => format!("this {}", self.noun),
            id => format!("the {} `{}`", self.noun, shown(id)),
        };
        let mut finding = MISSING_FIELD
            .at(self.record.span, format!("{whose} has no `{name}`"))
            .help(format!("add `{name}`. {}", field.doc));
        if field.type_name() == TypeName::File {
            finding = finding.hint(CascadeHint::LacksFile(self.record.id.as_str().into()));
        }
        key.by_strictness(finding)
    }
}
