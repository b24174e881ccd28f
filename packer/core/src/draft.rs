//! Checks a record against its schema, field by field, whatever syntax it came from.

use modpacker_format::Value;

use super::rules::{
    MISSING_FIELD, OUT_OF_RANGE, REPEATED_FIELD, UNKNOWN_FIELD, UNKNOWN_VALUE, UNLIKELY_VALUE,
};
use super::spelling::miscased;
use super::{Clue, Finding, Findings, Name, Record, Reference, Span, a, nearest, plural, shown};
use crate::schema::{Field, FieldSet, Schema, Severity, Table, Type};

/// A field of a schema, with its name.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub field: &'static Field,
}

impl Key {
    /// # Panics
    /// If `fields` lacks `name`, which is a fault in the game's code.
    pub fn of(fields: &'static FieldSet, name: &str) -> Self {
        let (name, field) = fields.get_key_value(name).expect("the schema has this field");
        Self { name, field }
    }

    /// The fields that a modder can write, in their order.
    pub fn all(fields: &'static FieldSet) -> impl Iterator<Item = Self> + Clone {
        fields.iter().filter(|(_, field)| !field.derived).map(|(name, field)| Self { name, field })
    }

    /// The one of those that is called `name`, if need be in another letter case.
    pub fn find(fields: &'static FieldSet, name: &str) -> Option<Self> {
        let exact = Self::all(fields).find(|key| key.name == name);
        exact.or_else(|| Self::all(fields).find(|key| key.name.eq_ignore_ascii_case(name)))
    }

    /// Makes a breach of this field's limits an error, where the schema says that it is one.
    fn by_strictness(self, finding: Finding) -> Finding {
        if self.field.strict { finding.severity(Severity::Error) } else { finding }
    }
}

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
        let record = Record::new(name, id, span);
        Self {
            record,
            schema: &table.fields,
            table: Some(table),
            noun: &table.noun,
            excuse_one_missing: false,
            attempted: Vec::new(),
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
        if let Some((name, field)) = self.schema.get_key_value(name).filter(|it| !it.1.derived) {
            self.attempt(name);
            return Some(Key { name, field });
        }
        let writable = self.schema.iter().filter(|(_, field)| !field.derived);
        let meant = nearest(name, writable.map(|(name, _)| name.as_str()));
        meant.inspect(|meant| self.attempt(meant));
        if let Some(real) = meant.filter(|meant| meant.eq_ignore_ascii_case(name)) {
            findings.push(miscased(name, real, at));
            return Some(Key::of(self.schema, real));
        }
        let message = format!("{} has no field `{}`", a(self.noun), shown(name));
        findings.push(UNKNOWN_FIELD.at(at, message).suggest(meant));
        None
    }

    /// Keeps a field from being reported as missing, after another finding has covered it.
    pub fn attempt(&mut self, name: &'static str) {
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
        match key.field.ty {
            Type::Int | Type::Number => findings.extend(out_of_range(key, &value, at)),
            Type::Range => findings.extend(bad_range(key, &value, at)),
            Type::Choice => return choice(key, value, at, findings),
            Type::Ref => {
                let id = value.as_str().map_or_else(|| value.to_string().into(), Name::from);
                if !key.field.values.iter().any(|word| *word == id) {
                    let severity = key.field.strict.then_some(Severity::Error);
                    let reference = Reference::new(&key.field.to, id, at);
                    self.record.references.push(Reference {
                        severity,
                        role: key.field.role.unwrap_or_default(),
                        ..reference
                    });
                }
            }
            _ => {}
        }
        value
    }

    /// Puts a checked value, or a whole list of them, into the record. Of two, the later stays.
    pub fn store(&mut self, key: Key, value: Value, at: Span, findings: &mut Findings) {
        let Key { name, field } = key;
        if let (Some(wanted), Some(items)) = (field.len, value.as_list())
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
            if self.record.fields.get(name).is_none() && !self.attempted.contains(&name.as_str()) {
                if std::mem::take(&mut self.excuse_one_missing) {
                    continue;
                }
                let whose = match self.record.id.as_str() {
                    "" => format!("this {}", self.noun),
                    id => format!("the {} `{}`", self.noun, shown(id)),
                };
                let finding =
                    MISSING_FIELD.at(self.record.span, format!("{whose} has no `{name}`"));
                let finding = finding.help(format!("add `{name}`. {}", field.doc));
                let finding = match field.ty {
                    Type::File => finding.clue(Clue::LacksFile(self.record.id.as_str().into())),
                    _ => finding,
                };
                findings.push(Key { name, field }.by_strictness(finding));
            }
        }
        self.record.defaults = self.table;
        self.record
    }
}

pub fn out_of_range(key: Key, value: &Value, at: Span) -> Option<Finding> {
    let number = value.as_float()?;
    let allowed = match (key.field.min, key.field.max) {
        (Some(min), Some(max)) if number < min || number > max => format!("from {min} to {max}"),
        (Some(min), None) if number < min => format!("at least {min}"),
        (None, Some(max)) if number > max => format!("at most {max}"),
        _ if key.field.chance && number > 100.0 => {
            let finding = UNLIKELY_VALUE
                .at(at, format!("a chance of {value} in 100 works the same as 100 in 100"));
            return Some(finding.help("write a number from 0 to 100"));
        }
        _ => return None,
    };
    Some(key.by_strictness(
        OUT_OF_RANGE.at(at, format!("`{}` must be {allowed}, not {value}", key.name)),
    ))
}

pub fn bad_range(key: Key, range: &Value, at: Span) -> Option<Finding> {
    let (min, max) = (range.get("min")?, range.get("max")?);
    if min.as_int() > max.as_int() {
        let message = format!("`{}` runs backwards, from {min} down to {max}", key.name);
        return Some(
            key.by_strictness(OUT_OF_RANGE.at(at, message).help("write the smaller number first")),
        );
    }
    out_of_range(key, min, at).or_else(|| out_of_range(key, max, at))
}

pub fn choice(key: Key, value: Value, at: Span, findings: &mut Findings) -> Value {
    let word = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let choices = key.field.values.iter().map(String::as_str);
    if key.field.values.contains(&word) {
        return value;
    }
    if let Some(real) = choices.clone().find(|choice| choice.eq_ignore_ascii_case(&word)) {
        findings.push(key.by_strictness(miscased(&word, real, at)));
        return real.into();
    }
    let finding = UNKNOWN_VALUE.at(at, format!("`{}` cannot be `{}`", key.name, shown(&word)));
    findings.push(key.by_strictness(finding.suggest_among(&word, choices)));
    value
}
