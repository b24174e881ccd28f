//! A run of a large table's records, stored field by field: `[ids, {field: values}]`.

use std::ops::Range;

use minicbor::Decoder;
use minicbor::data::Type;
use serde::de::value::{BorrowedStrDeserializer, Error, MapAccessDeserializer};
use serde::de::{self, DeserializeSeed, Error as _, Visitor};

use crate::cbor::{Cbor, MapKey, never_absent, self_describing};

#[derive(Debug)]
pub(crate) struct Block {
    bytes: Vec<u8>,
    ids: Ids,
    /// The text of every [`Cell::Text`].
    text: String,
    columns: Vec<Column>,
}

/// All in one text, because a table may have millions.
#[derive(Debug, Default)]
struct Ids {
    text: String,
    places: Vec<Range<usize>>,
}

#[derive(Debug)]
struct Column {
    name: String,
    /// One for each record.
    cells: Vec<Cell>,
}

/// To pass over a whole number or a text costs as much as to read it, so those are kept.
#[derive(Clone, Copy, Debug)]
enum Cell {
    Absent,
    Int(i64),
    Text {
        start: u32,
        end: u32,
    },
    /// Where any other value starts.
    At(usize),
}

impl Block {
    /// `None` if `bytes` are no block.
    pub(crate) fn parse(bytes: Vec<u8>) -> Option<Self> {
        let mut decoder = Decoder::new(&bytes);
        decoder.array().ok()?.filter(|parts| *parts == 2)?;
        let is_derived = decoder.datatype().ok()? == Type::Map;
        if is_derived {
            decoder.map().ok()?.filter(|entries| *entries == 1)?;
            decoder.str().ok().filter(|key| *key == "fields")?;
        }
        let texts = (0..decoder.array().ok()??).map(|_| decoder.str().ok());
        let texts: Vec<_> = texts.collect::<Option<_>>()?;
        let mut count = (!is_derived).then_some(texts.len() as u64);
        let (mut columns, mut text) = (Vec::new(), String::new());
        for _ in 0..decoder.map().ok()?? {
            let name = decoder.str().ok()?.into();
            let count =
                decoder.array().ok()?.filter(|values| values == count.get_or_insert(*values))?;
            let mut cells = Vec::with_capacity(bytes.len().min(count as usize));
            for _ in 0..count {
                cells.push(Cell::read(&mut decoder, &mut text)?);
            }
            columns.push(Column { name, cells });
        }
        let ids = if is_derived { Ids::derived(&columns, &texts)? } else { Ids::of(&texts) };
        let is_whole = decoder.position() == bytes.len();
        let block = Self { bytes, ids, text, columns };
        (is_whole && block.ids().is_sorted_by(|a, b| a < b)).then_some(block)
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.ids.places.iter().map(|place| &self.ids.text[place.clone()])
    }

    pub(crate) fn position(&self, id: &str) -> Option<usize> {
        self.ids.places.binary_search_by(|place| self.ids.text[place.clone()].cmp(id)).ok()
    }

    /// The record at `position` among [`Self::ids`].
    pub(crate) fn row(&self, position: usize) -> Row<'_> {
        Row { block: self, columns: &self.columns, position }
    }
}

impl Cell {
    fn read(decoder: &mut Decoder, text: &mut String) -> Option<Self> {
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
            ..=LAST_INT => match decoder.i64() {
                Ok(number) => return Some(Self::Int(number)),
                Err(_) => decoder.set_position(start),
            },
            FIRST_TEXT..=LAST_TEXT => {
                let start = text.len().try_into().ok()?;
                text.push_str(decoder.str().ok()?);
                return Some(Self::Text { start, end: text.len().try_into().ok()? });
            }
            _ => {}
        }
        decoder.skip().ok().map(|()| Self::At(start))
    }
}

impl Ids {
    fn of(texts: &[&str]) -> Self {
        let mut ids = Self::default();
        for id in texts {
            ids.places.push(ids.text.len()..ids.text.len() + id.len());
            ids.text.push_str(id);
        }
        ids
    }

    /// The whole numbers in these `fields`, joined with `/`.
    fn derived(columns: &[Column], fields: &[&str]) -> Option<Self> {
        let column = |name: &&str| columns.iter().find(|column| column.name == *name);
        let parts: Vec<_> = fields.iter().map(column).collect::<Option<_>>()?;
        if parts.len() > columns.len() {
            return None;
        }
        let (mut ids, mut digits) = (Self::default(), itoa::Buffer::new());
        for position in 0..parts.first()?.cells.len() {
            let start = ids.text.len();
            for part in &parts {
                let Cell::Int(number) = part.cells[position] else { return None };
                if ids.text.len() > start {
                    ids.text.push('/');
                }
                ids.text.push_str(digits.format(number));
            }
            ids.places.push(start..ids.text.len());
        }
        Some(ids)
    }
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

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        while let [column, rest @ ..] = self.columns {
            if !matches!(column.cells[self.position], Cell::Absent) {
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
        let value = match column.cells[self.position] {
            Cell::Int(number) => seed.deserialize(Scalar::Int(number)),
            Cell::Text { start, end } => {
                seed.deserialize(Scalar::Text(&self.block.text[start as usize..end as usize]))
            }
            Cell::At(start) => seed.deserialize(&mut Cbor::new(&self.block.bytes[start..])),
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
