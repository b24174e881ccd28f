//! Makes a row of a record's bound fields: fills in defaults, misses what is required, and works
//! out its id.

use compact_str::ToCompactString;
use modpacker_core::rules::MISSING_FIELD;
use modpacker_core::schema::{Severity, Table};
use modpacker_core::{Finding, Findings, Key, Name, Row, Span, shown};
use modpacker_format::Value;

use crate::bind::Bound;

/// A record's fields as they are written.
pub(crate) struct Partial {
    /// In the order of the table's fields. One that is absent may have the place of an empty cell.
    pub fields: Vec<(Bound, Option<Span>)>,
    /// Where its id is written, or else where it starts.
    pub span: Span,
    /// In a table without an id field, the key that it stands under.
    pub key: Option<Name>,
}

/// The value of a field that must be unique.
#[derive(Clone)]
pub(crate) struct Unique {
    /// Its position in the table.
    pub field: usize,
    pub value: Value,
    pub span: Span,
}

pub(crate) struct Finisher<'a> {
    table: &'a Table,
    pub unique: Vec<Unique>,
    values: Vec<Option<Value>>,
    scratch: Vec<u8>,
}

impl<'a> Finisher<'a> {
    pub(crate) fn new(table: &'a Table) -> Self {
        Self { table, unique: Vec::new(), values: Vec::new(), scratch: Vec::new() }
    }

    /// Takes the fields out of `partial`. `None` if a part of the id is missing or wrong.
    pub(crate) fn row(&mut self, partial: &mut Partial, findings: &mut Findings) -> Option<Row> {
        let table = self.table;
        let mut absent = Vec::new();
        self.values.clear();
        for (position, (bound, span)) in partial.fields.drain(..).enumerate() {
            let key = Key::at(&table.fields, position);
            let is_absent = matches!(bound, Bound::Absent);
            if is_absent && key.field.required {
                absent.push((key, span.unwrap_or(partial.span)));
            }

            let value = value(key, bound, findings);
            if key.field.unique
                && !is_absent
                && let Some((value, span)) = value.clone().zip(span)
            {
                self.unique.push(Unique { field: position, value, span });
            }
            self.values.push(value);
        }

        let id = self.id(partial.key.take());
        for (key, at) in absent {
            let whose = match id.as_deref() {
                Some("") | None => format!("this {}", table.noun),
                Some(id) => format!("the {} `{}`", table.noun, shown(id)),
            };
            findings.push(missing(key, &whose, at));
        }
        Some(Row::new(table, id?, partial.span, &self.values, &mut self.scratch))
    }

    /// Empty for a row that is to be numbered.
    fn id(&self, key: Option<Name>) -> Option<Name> {
        let part = |position: usize| match self.values[position].as_ref()? {
            Value::Int(number) => Some(number.to_compact_string()),
            Value::Text(text) => Some(Name::from(text)),
            other => Some(other.to_compact_string()),
        };
        let positions = match self.table.id_positions() {
            [] => return Some(key.unwrap_or_default()),
            [position] => return part(*position),
            positions => positions,
        };

        let mut id = Name::default();
        for (count, position) in positions.iter().enumerate() {
            if count > 0 {
                id.push('/');
            }
            let part = part(*position)?;
            if part.contains(['/', '\\']) {
                id.push_str(&part.replace('\\', "\\\\").replace('/', "\\/"));
            } else {
                id.push_str(&part);
            }
        }
        Some(id)
    }
}

/// What a record holds. The defaults of a group's parts count only where the group is written.
#[inline]
pub(crate) fn value(key: Key, bound: Bound, findings: &mut Findings) -> Option<Value> {
    match bound {
        Bound::Absent => key.field.default.clone(),
        Bound::Faulty => None,
        Bound::Value(value) => Some(value),
        Bound::List(items) => {
            let values: Vec<_> = items.into_iter().map(|item| value(key, item, findings)).collect();
            values.into_iter().collect()
        }
        Bound::Group(parts, at) => group(key, parts, at, findings),
    }
}

fn group(group: Key, parts: Vec<Bound>, at: Span, findings: &mut Findings) -> Option<Value> {
    let (mut values, mut is_sound) = (Vec::with_capacity(parts.len()), true);
    for ((name, field), bound) in group.field.fields().iter().zip(parts) {
        let (key, is_absent) = (Key { name, field }, matches!(bound, Bound::Absent));
        match value(key, bound, findings) {
            Some(value) => values.push((name.clone(), value)),
            None if !is_absent => is_sound = false,
            None if field.required => {
                findings.push(missing(key, &format!("`{}`", group.name), at));
                is_sound = false;
            }
            None => {}
        }
    }
    is_sound.then(|| Value::Map(values.into_iter().collect()))
}

fn missing(Key { name, field }: Key, whose: &str, at: Span) -> Finding {
    let help = format!("add `{name}`. {}", field.doc);
    let finding = MISSING_FIELD.at(at, format!("{whose} has no `{name}`"));
    finding.severity(Severity::Error).help(help.trim_end_matches(['.', ' ']))
}
