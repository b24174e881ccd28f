//! Lays out records by the shape that the code expects, so that a binding needs no knowledge of types.
//!
//! | What | Its cells |
//! |---|---|
//! | A table | The count of its records. Then each one's id and fields: numbers first, in their order. |
//! | A record, a group | `Start`. Then each field, in the order of their names. One that is lacking is `Absent`. |
//! | A choice | The position of its word |
//! | A range | Its two ends |
//! | A list, a map | The count. Then each item, or each key and its value. |
//! | A tuple | `Start`. Then each part. One that is left off is `Absent`. |
//! | A union | The position of its variant, in the order of their names. Then what that holds. |
//! | An `either` | The position of its type, and then the value |

use std::ops::Range;

use modpacker_format::internal::{
    FieldShape, FieldShapes, Kind, TableShape, number_in, number_order, sort_by,
};
use modpacker_format::{Error, Fields, Value};

#[repr(u8)]
#[derive(Clone, Copy)]
pub(super) enum Cell {
    Absent,
    Null,
    /// A flag, a count and a position too.
    Int,
    /// The bits of an `f64`.
    Float,
    /// Its start in the low half and its length in the high one, both in units of UTF-16.
    Text,
    /// The address of a value.
    Data,
    /// So that a group whose first field is absent does not seem to be absent itself.
    Start,
}

#[derive(Default)]
pub(super) struct Buffers {
    pub kinds: Vec<Cell>,
    pub contents: Vec<i64>,
    pub text: String,
    /// The length of `text` in UTF-16.
    units: u32,
    #[allow(clippy::vec_box, reason = "cells hold their addresses")]
    data: Vec<Box<crate::value::Value>>,
}

/// What the code expects, and what the pack has in its place.
type Both<'s, T> = [&'s T; 2];

/// Those of a record or a group, sorted by key.
type Entries<'a, 'k, 'v> = &'a mut dyn Iterator<Item = (&'k str, &'v Value)>;

/// Why a value cannot be laid out.
type Outcome = Result<(), &'static str>;
const OTHER_TYPE: &str = "a value has another type than its field";

impl Buffers {
    pub(super) fn without_records() -> Self {
        let mut buffers = Self::default();
        buffers.count(0);
        buffers
    }

    fn push(&mut self, kind: Cell, content: i64) {
        self.kinds.push(kind);
        self.contents.push(content);
    }

    fn count(&mut self, count: usize) {
        self.push(Cell::Int, count as i64);
    }

    fn text(&mut self, text: &str) -> Outcome {
        let units = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        let start = self.units;
        let end = u32::try_from(units).ok().and_then(|units| start.checked_add(units));
        self.units = end.ok_or("its table has more than 4 GB of text")?;

        self.text.push_str(text);
        self.push(Cell::Text, i64::from(start) | (units as i64) << 32);
        Ok(())
    }

    /// An id that may be a number.
    fn id(&mut self, id: &str) -> Outcome {
        let Some(number) = number_in(id) else { return self.text(id) };
        self.push(Cell::Int, number);
        Ok(())
    }

    fn position<'w>(&mut self, mut words: impl Iterator<Item = &'w String>, word: &str) -> Outcome {
        self.count(words.position(|it| it == word).ok_or("a word is unknown here")?);
        Ok(())
    }

    fn data(&mut self, value: &Value) {
        self.data.push(crate::value::Value::new("", value).into());
        let address = std::ptr::from_ref(&*self.data[self.data.len() - 1]).expose_provenance();
        self.push(Cell::Data, address as i64);
    }
}

pub(super) struct Writer<'s> {
    name: &'s str,
    tables: Both<'s, TableShape>,
    has_number_ids: bool,
    out: Buffers,
    count: usize,
    /// Where ids may be numbers: the cells of each record, after its place in the order.
    records: Vec<((bool, i64), Range<usize>)>,
}

impl<'s> Writer<'s> {
    pub(super) fn new(name: &'s str, tables: Both<'s, TableShape>, has_number_ids: bool) -> Self {
        let out = Buffers::without_records();
        Self { name, tables, has_number_ids, out, count: 0, records: Vec::new() }
    }

    pub(super) fn record(&mut self, id: &str, record: Entries) -> Result<(), Error> {
        let start = self.out.kinds.len();
        let written = if self.has_number_ids { self.out.id(id) } else { self.out.text(id) };
        written
            .and_then(|()| self.fields(self.tables.map(|it| &it.fields), record, None))
            .map_err(|why| Error::Shape(format!("`{id}` in `{}`: {why}", self.name)))?;

        self.count += 1;
        if self.has_number_ids {
            self.records.push((number_order(id), start..self.out.kinds.len()));
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Buffers {
        let Self { mut out, mut records, count, .. } = self;
        out.contents[0] = count as i64;
        if records.is_sorted_by_key(|(order, _)| *order) {
            return out;
        }

        sort_by(&mut records, |(one, _), (other, _)| one.cmp(other));
        let (kinds, contents) = (out.kinds.clone(), out.contents.clone());
        out.kinds.truncate(1);
        out.contents.truncate(1);
        for (_, cells) in records {
            out.kinds.extend_from_slice(&kinds[cells.clone()]);
            out.contents.extend_from_slice(&contents[cells]);
        }
        out
    }

    /// The field `tag` is left out, since its union has told it.
    fn fields(
        &mut self,
        fields: Both<'s, FieldShapes>,
        values: Entries,
        tag: Option<&str>,
    ) -> Outcome {
        let [expected, given] = fields;
        let mut values = values.peekable();
        self.out.push(Cell::Start, 0);

        for (name, field) in expected.iter().filter(|(name, _)| Some(name.as_str()) != tag) {
            // Both are sorted, and the pack may have more fields than the code.
            let mut found = values.next_if(|(key, _)| key == name);
            while found.is_none() && values.next_if(|(key, _)| *key < name.as_str()).is_some() {
                found = values.next_if(|(key, _)| key == name);
            }

            match (found.map(|(_, value)| value), &field.ty) {
                // Most cells are these, and need no more.
                (Some(Value::Int(number)), Kind::Int | Kind::RefToNumbers) => {
                    self.out.push(Cell::Int, *number);
                }
                (Some(value), _) => self.value([field, given.get(name).unwrap_or(field)], value)?,
                (None, _) if field.always => return Err("a field is missing"),
                (None, _) => self.out.push(Cell::Absent, 0),
            }
        }
        Ok(())
    }

    fn resolve(&self, [expected, given]: Both<'s, FieldShape>) -> Both<'s, FieldShape> {
        [self.tables[0].resolve(expected), self.tables[1].resolve(given)]
    }

    fn value(&mut self, written: Both<'s, FieldShape>, value: &Value) -> Outcome {
        let shapes @ [expected, given] = self.resolve(written);
        let mut parts = expected.of.iter().zip(&given.of).map(<[_; 2]>::from);

        match (&expected.ty, value) {
            (_, Value::Null) if written[0].nullable => self.out.push(Cell::Null, 0),
            (Kind::Data, _) => self.out.data(value),
            (Kind::Bool, Value::Bool(flag)) => self.out.push(Cell::Int, i64::from(*flag)),
            (Kind::Int | Kind::RefToNumbers, Value::Int(it)) => self.out.push(Cell::Int, *it),
            (Kind::Number, Value::Float(it)) => self.out.push(Cell::Float, it.to_bits() as i64),
            (Kind::Number, Value::Int(whole)) => {
                let number = *whole as f64;
                if number as i128 != i128::from(*whole) {
                    return Err("a whole number is too large for a `number`");
                }
                self.out.push(Cell::Float, number.to_bits() as i64);
            }

            (Kind::Text | Kind::File | Kind::Ref, Value::Text(text)) => self.out.text(text)?,
            (Kind::RefToNumbers, Value::Text(id)) => self.out.id(id)?,
            (Kind::Choice, Value::Text(word)) => self.out.position(expected.values.iter(), word)?,
            (Kind::Range, _) => {
                for end in ["min", "max"] {
                    let end = value.get(end).and_then(Value::as_int).ok_or(OTHER_TYPE)?;
                    self.out.push(Cell::Int, end);
                }
            }

            (Kind::List, Value::List(items)) => {
                let of_item = parts.next().ok_or(OTHER_TYPE)?;
                self.out.count(items.len());
                items.iter().try_for_each(|item| self.value(of_item, item))?;
            }
            (Kind::Tuple, Value::List(items)) => {
                self.out.push(Cell::Start, 0);
                for (position, part) in parts.enumerate() {
                    match items.get(position) {
                        Some(item) => self.value(part, item)?,
                        None => self.out.push(Cell::Absent, 0),
                    }
                }
            }
            (Kind::Map, Value::Map(entries)) => {
                let (of_key, of_value) = parts.next().zip(parts.next()).ok_or(OTHER_TYPE)?;
                self.map(self.tables[0].resolve(of_key[0]), of_value, entries)?;
            }
            (Kind::Group, Value::Map(parts)) => {
                self.fields(shapes.map(|it| &it.fields), &mut parts.iter(), None)?
            }
            (Kind::Union, _) => self.union(shapes, value)?,
            (Kind::Either, _) => self.either(shapes, value)?,
            _ => return Err(OTHER_TYPE),
        }
        Ok(())
    }

    fn map(
        &mut self,
        of_key: &FieldShape,
        of_value: Both<'s, FieldShape>,
        map: &Fields,
    ) -> Outcome {
        let has_numbers = matches!(of_key.ty, Kind::Int | Kind::RefToNumbers);
        let mut entries = Vec::from_iter(map.iter());
        if has_numbers {
            sort_by(&mut entries, |(one, _), (other, _)| {
                number_order(one).cmp(&number_order(other))
            });
        }

        self.out.count(entries.len());
        for (key, value) in entries {
            match of_key.ty {
                _ if has_numbers => self.out.id(key)?,
                Kind::Choice => self.out.position(of_key.values.iter(), key)?,
                _ => self.out.text(key)?,
            }
            self.value(of_value, value)?;
        }
        Ok(())
    }

    fn union(&mut self, [expected, given]: Both<'s, FieldShape>, value: &Value) -> Outcome {
        let name = expected.variant_of(value).ok_or(OTHER_TYPE)?;
        self.out.position(expected.fields.keys(), name)?;

        let variant = &expected.fields[name];
        let variants = [variant, given.fields.get(name).unwrap_or(variant)];
        let is_unit = variant.ty == Kind::Group && variant.fields.is_empty();
        match (&expected.tag, value.get(name)) {
            _ if is_unit => Ok(()),
            (Some(tag), _) => {
                let parts = &mut value.as_map().ok_or(OTHER_TYPE)?.iter();
                self.fields(self.resolve(variants).map(|it| &it.fields), parts, Some(tag))
            }
            (None, held) => self.value(variants, held.ok_or(OTHER_TYPE)?),
        }
    }

    /// Only the pack's own shape has the limits and patterns that may tell its types apart.
    fn either(&mut self, [expected, given]: Both<'s, FieldShape>, value: &Value) -> Outcome {
        let table = self.tables[1];
        let as_null = given.of.iter().position(|it| it.nullable && *value == Value::Null);
        let position = as_null.or_else(|| {
            let narrowed = table.narrow(given, value)?;
            let allows =
                |it| table.alternatives(it).into_iter().any(|it| std::ptr::eq(it, narrowed));
            given.of.iter().position(allows)
        });

        let position = position.ok_or(OTHER_TYPE)?;
        self.out.count(position);
        self.value([expected.of.get(position).ok_or(OTHER_TYPE)?, &given.of[position]], value)
    }
}
