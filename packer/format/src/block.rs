//! A run of a large table's records, stored field by field: `[ids, {field: values}]`.

use std::cmp::Ordering;

use minicbor::Decoder;
use minicbor::data::Type;
use serde::Deserialize;
use serde::de::value::{BorrowedStrDeserializer, Error, MapAccessDeserializer};
use serde::de::{self, DeserializeSeed, Error as _, Visitor};

use crate::Value;
use crate::cbor::{Cbor, MapKey, never_absent};
use crate::sorted::{id_order, sort_by};

/// The methods that leave it to the value to say what it is.
macro_rules! self_describing {
    () => {
        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
            unit_struct seq tuple tuple_struct map struct identifier ignored_any
        }
    };
}

#[derive(Debug)]
pub(crate) struct Block {
    /// Empty if no cell leads into them.
    bytes: Vec<u8>,
    ids: Texts,
    texts: Texts,
    /// Sorted by name.
    columns: Vec<Column>,
}

/// All in one text, because a table may have millions.
#[derive(Debug, Default)]
struct Texts {
    text: String,
    ends: Vec<u32>,
}

#[derive(Debug)]
struct Column {
    name: String,
    /// One for each record.
    cells: Vec<PackedCell>,
}

/// To pass over a whole number or a text costs as much as to read it, so those are kept.
#[derive(Clone, Copy, Debug)]
enum Cell {
    Absent,
    Int(i32),
    /// A position among the block's texts.
    Text(u32),
    /// Where any other value starts.
    At(u32),
}

/// A cell's kind in two bits, under its number. Mods have all of a game's blocks held at once.
#[derive(Clone, Copy, Debug)]
struct PackedCell(i32);

impl PackedCell {
    /// `None` if the number needs more than 30 bits.
    fn new(cell: Cell) -> Option<Self> {
        let (number, kind) = match cell {
            Cell::Absent => (0, 0),
            Cell::Int(number) => (number, 1),
            Cell::Text(position) => (position.try_into().ok()?, 2),
            Cell::At(start) => (start.try_into().ok()?, 3),
        };
        Some(Self(number.checked_mul(4)? | kind))
    }

    #[inline]
    fn get(self) -> Cell {
        let number = self.0 >> 2;
        match self.0 & 3 {
            0 => Cell::Absent,
            1 => Cell::Int(number),
            2 => Cell::Text(number as u32),
            _ => Cell::At(number as u32),
        }
    }
}

impl Block {
    /// `None` if `bytes` are no block.
    pub(crate) fn parse(bytes: Vec<u8>) -> Option<Self> {
        let mut decoder = Decoder::new(&bytes);
        if decoder.array().ok()?? != 2 {
            return None;
        }

        // In the place of the ids, `{fields: [...]}` names the fields that make them up.
        let is_derived = decoder.datatype().ok()? == Type::Map;
        if is_derived && (decoder.map().ok()?? != 1 || decoder.str().ok()? != "fields") {
            return None;
        }
        let mut names = Texts::default();
        for _ in 0..decoder.array().ok()?? {
            names.push(decoder.str().ok()?)?;
        }

        let mut count = if is_derived { None } else { Some(names.ends.len() as u64) };
        let (mut columns, mut texts) = (Vec::new(), Texts::default());
        for _ in 0..decoder.map().ok()?? {
            let name = decoder.str().ok()?.into();
            let values = decoder.array().ok()??;
            if values != *count.get_or_insert(values) {
                return None;
            }

            let mut cells = Vec::with_capacity(bytes.len().min(values as usize));
            for _ in 0..values {
                cells.push(PackedCell::new(Cell::read(&mut decoder, &mut texts)?)?);
            }
            columns.push(Column { name, cells });
        }
        sort_by(&mut columns, |a, b| a.name.cmp(&b.name));

        let ids = if is_derived { derived_ids(&bytes, &columns, &names)? } else { names };
        if decoder.position() != bytes.len() || !ids.iter().is_sorted_by(|a, b| a < b) {
            return None;
        }
        let is_needed =
            |column: &Column| column.cells.iter().any(|it| matches!(it.get(), Cell::At(_)));
        let bytes = if columns.iter().any(is_needed) { bytes } else { Vec::new() };
        Some(Self { bytes, ids, texts, columns })
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.ids.iter()
    }

    pub(crate) fn position(&self, id: &str) -> Option<usize> {
        let (mut low, mut high) = (0, self.ids.ends.len());
        while low < high {
            let middle = low.midpoint(high);
            match id_order(self.ids.at(middle), id) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Has `fields` hold those of the record at `position`. It is faster than a [`Self::row`], since
    /// no name is copied.
    pub(crate) fn read_fields<'b>(
        &'b self,
        position: usize,
        fields: &mut Vec<(&'b str, Value)>,
    ) -> Result<(), Error> {
        fields.clear();
        for Column { name, cells } in &self.columns {
            let value = match cells[position].get() {
                Cell::Absent => continue,
                Cell::Int(number) => number.into(),
                Cell::Text(position) => self.texts.at(position as usize).into(),
                Cell::At(start) => {
                    Value::deserialize(&mut Cbor::new(&self.bytes[start as usize..]))?
                }
            };
            fields.push((name, value));
        }
        Ok(())
    }

    /// The record at `position` among [`Self::ids`].
    pub(crate) fn row(&self, position: usize) -> Row<'_> {
        Row { block: self, columns: &self.columns, position }
    }
}

impl Cell {
    fn read(decoder: &mut Decoder, texts: &mut Texts) -> Option<Self> {
        const LAST_ONE_BYTE_INT: u8 = 0x17;
        const LAST_INT: u8 = 0x3b;
        const FIRST_TEXT: u8 = 0x60;
        const LAST_TEXT: u8 = 0x7b;
        const NULL: u8 = 0xf6;
        let start = decoder.position();
        match *decoder.input().get(start)? {
            NULL => return decoder.null().ok().map(|()| Self::Absent),
            number @ ..=LAST_ONE_BYTE_INT => {
                decoder.set_position(start + 1);
                return Some(Self::Int(number.into()));
            }
            ..=LAST_INT => match decoder.i32() {
                Ok(number) if PackedCell::new(Self::Int(number)).is_some() => {
                    return Some(Self::Int(number));
                }
                _ => decoder.set_position(start),
            },
            FIRST_TEXT..=LAST_TEXT => return texts.push(decoder.str().ok()?).map(Self::Text),
            _ => {}
        }
        decoder.skip().ok()?;
        start.try_into().ok().map(Self::At)
    }
}

impl Texts {
    /// Gives its position.
    fn push(&mut self, text: &str) -> Option<u32> {
        self.text.push_str(text);
        self.end()
    }

    /// Makes one more of what has been added to `text`.
    fn end(&mut self) -> Option<u32> {
        self.ends.push(self.text.len().try_into().ok()?);
        (self.ends.len() - 1).try_into().ok()
    }

    fn at(&self, position: usize) -> &str {
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[position] as usize]
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.ends.len()).map(|position| self.at(position))
    }
}

/// The whole numbers in these `fields`, joined with `/`.
fn derived_ids(bytes: &[u8], columns: &[Column], fields: &Texts) -> Option<Texts> {
    let column = |name: &str| columns.iter().find(|column| column.name == name);
    let parts: Vec<_> = fields.iter().map(column).collect::<Option<_>>()?;
    if parts.len() > columns.len() {
        return None;
    }

    let count = parts.first()?.cells.len();
    let mut ids = Texts { text: String::with_capacity(count * 6), ends: Vec::with_capacity(count) };
    let mut digits = itoa::Buffer::new();
    for position in 0..count {
        for (number, part) in parts.iter().enumerate() {
            if number > 0 {
                ids.text.push('/');
            }
            ids.text.push_str(digits.format(match part.cells[position].get() {
                Cell::Int(number) => number.into(),
                Cell::At(start) => Decoder::new(&bytes[start as usize..]).i64().ok()?,
                _ => return None,
            }));
        }
        ids.end()?;
    }
    Some(ids)
}

/// One record, as a map of the fields that it has.
pub(crate) struct Row<'de> {
    block: &'de Block,
    /// Those that are still to be read.
    columns: &'de [Column],
    position: usize,
}

impl<'de> de::Deserializer<'de> for Row<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(MapAccessDeserializer::new(self))
    }

    never_absent!();
    self_describing!();
}

impl<'de> de::MapAccess<'de> for Row<'de> {
    type Error = Error;

    fn size_hint(&self) -> Option<usize> {
        let is_given =
            |column: &&Column| !matches!(column.cells[self.position].get(), Cell::Absent);
        Some(self.columns.iter().filter(is_given).count())
    }

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        while let [column, rest @ ..] = self.columns {
            if !matches!(column.cells[self.position].get(), Cell::Absent) {
                return seed.deserialize(MapKey(&column.name)).map(Some);
            }
            self.columns = rest;
        }
        Ok(None)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (column, rest) =
            self.columns.split_first().ok_or_else(|| Error::custom("no field is left"))?;
        self.columns = rest;
        let value = match column.cells[self.position].get() {
            Cell::Int(number) => seed.deserialize(Scalar::Int(number.into())),
            Cell::Text(position) => {
                seed.deserialize(Scalar::Text(self.block.texts.at(position as usize)))
            }
            Cell::At(start) => {
                seed.deserialize(&mut Cbor::new(&self.block.bytes[start as usize..]))
            }
            Cell::Absent => Err(Error::custom("it is missing")),
        };
        value.map_err(|error| Error::custom(format_args!("field `{}`: {error}", column.name)))
    }
}

/// serde's own deserializers of a number and of a text fill neither an `Option` nor a typed id.
enum Scalar<'de> {
    Int(i64),
    Text(&'de str),
}

impl<'de> de::Deserializer<'de> for Scalar<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Int(number) => visitor.visit_i64(number),
            Self::Text(text) => visitor.visit_borrowed_str(text),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self {
            Self::Int(number) => visitor.visit_i64(number),
            Self::Text(text) => visitor.visit_enum(BorrowedStrDeserializer::new(text)),
        }
    }

    never_absent!();
    self_describing!();
}
