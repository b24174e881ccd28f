//! Makes a row of a record's bound fields: fills in defaults, misses what is required, and works
//! out its id.

use modpacker_core::scalar::word;
use modpacker_core::schema::Table;
use modpacker_core::{Findings, Key, Name, RowWriter, Span, shown};
use modpacker_format::Value;
use modpacker_format::internal::join_id;

use crate::bind::{Bound, missing};

/// A record's fields as they are written.
#[derive(Clone)]
pub(crate) struct BoundRecord {
    /// In the order of the table's fields. One that is absent may have the place of an empty cell.
    pub fields: Vec<(Bound, Option<Span>)>,
    /// Where its id is written, or else where it starts.
    pub span: Span,
    /// Its id where no field gives one: the key that it stands under, or the number that it means.
    pub key: Option<Name>,
    /// The positions of the fields that are all its parent's, and have their places there.
    pub inherited: Vec<usize>,
}

impl BoundRecord {
    /// Empty for a row that is to be numbered. `None` if a part of it is missing or wrong.
    pub(crate) fn id(&self, table: &Table) -> Option<Name> {
        let part = |position: usize| {
            let value = match &self.fields[position].0 {
                Bound::Value(value) => value,
                Bound::Absent => table.fields[position].default.as_ref()?,
                Bound::Faulty => return None,
            };
            Some(word(value))
        };
        match table.id_positions() {
            _ if self.key.is_some() => self.key.clone(),
            [] => Some(Name::default()),
            [position] => part(*position),
            positions => join_id(positions.iter().map(|position| part(*position))),
        }
    }
}

/// Where a row's fields are written, for the checks that read finished rows.
#[derive(Clone, Default)]
pub(crate) struct Places {
    fields: Box<[FieldPlace]>,
    /// A field is missing or wrong, so the row says nothing for certain.
    pub is_faulty: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct FieldPlace {
    position: usize,
    pub at: Span,
    pub is_inherited: bool,
}

impl Places {
    /// That of the table's field at `position`.
    pub(crate) fn of(&self, position: usize) -> Option<FieldPlace> {
        self.fields.iter().copied().find(|place| place.position == position)
    }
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
    /// For each row, if the table is read back.
    pub places: Vec<Places>,
    /// For a sheet, the positions of the fields whose lack of a column has been reported.
    pub lacking_columns: Option<Vec<usize>>,
    pub rows: RowWriter<'a>,
}

impl<'a> Finisher<'a> {
    pub(crate) fn new(table: &'a Table) -> Self {
        Self {
            table,
            unique: Vec::new(),
            places: Vec::new(),
            lacking_columns: None,
            rows: RowWriter::new(table),
        }
    }

    /// Gives the position of the row. There is none without an `id`, of which a part is then
    /// missing or wrong.
    pub(crate) fn row(
        &mut self,
        id: Option<Name>,
        partial: &BoundRecord,
        findings: &mut Findings,
    ) -> Option<u32> {
        let table = self.table;
        for (position, (bound, span)) in partial.fields.iter().enumerate() {
            let key = Key::at(&table.fields, position);
            match bound {
                Bound::Value(value) if key.field.unique && *value != Value::Null => {
                    let span = if partial.inherited.contains(&position) { None } else { *span };
                    let span = span.unwrap_or(partial.span);
                    self.unique.push(Unique { field: position, value: value.clone(), span });
                }
                Bound::Absent
                    if key.field.required
                        && (span.is_some()
                            || is_first_lack(&mut self.lacking_columns, position)) =>
                {
                    let whose = whose(table, id.as_deref());
                    findings.push(missing(key, &whose, span.unwrap_or(partial.span)));
                }
                _ => {}
            }
        }

        let (id, position) = (id?, self.rows.count() as u32);
        if table.source.as_ref().is_some_and(|source| source.is_read_back) {
            self.places.push(places(partial, table));
        }
        self.rows.push(id, partial.span, |field| match &partial.fields[field].0 {
            Bound::Value(value) => Some(value),
            Bound::Absent => table.fields[field].default.as_ref(),
            Bound::Faulty => None,
        });
        Some(position)
    }
}

/// `reported` is `None` where each record lacks a field by itself.
fn is_first_lack(reported: &mut Option<Vec<usize>>, position: usize) -> bool {
    let Some(reported) = reported else { return true };
    if reported.contains(&position) {
        return false;
    }
    reported.push(position);
    true
}

fn whose(table: &Table, id: Option<&str>) -> String {
    match id {
        Some("") | None => format!("this {}", table.noun),
        Some(id) => format!("the {} `{}`", table.noun, shown(id)),
    }
}

fn places(partial: &BoundRecord, table: &Table) -> Places {
    let (mut fields, mut is_faulty) = (Vec::new(), false);
    for (position, (bound, span)) in partial.fields.iter().enumerate() {
        match (bound, *span) {
            (Bound::Value(_), Some(at)) => {
                let is_inherited = partial.inherited.contains(&position);
                fields.push(FieldPlace { position, at, is_inherited });
            }
            (Bound::Value(_), None) => {}
            (Bound::Absent, _) => is_faulty |= table.fields[position].required,
            (Bound::Faulty, _) => is_faulty = true,
        }
    }
    Places { fields: fields.into(), is_faulty }
}
