//! A run of a large table's records, stored field by field: `[ids, {field: values}]`.

use minicbor::Decoder;
use minicbor::data::Type;
use serde::de::value::{BorrowedStrDeserializer, Error};
use serde::de::{self, DeserializeSeed, Error as _, Visitor};

use crate::cbor::Cbor;

#[derive(Debug)]
pub(crate) struct Block {
    bytes: Vec<u8>,
    pub ids: Vec<String>,
    columns: Vec<Column>,
}

#[derive(Debug)]
struct Column {
    name: String,
    /// Where each record's value starts. 0 for a record that lacks the field.
    starts: Vec<u32>,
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
        let texts = (0..decoder.array().ok()??).map(|_| decoder.str().ok().map(String::from));
        let texts: Vec<_> = texts.collect::<Option<_>>()?;
        let mut count = (!is_derived).then_some(texts.len() as u64);
        let mut columns = Vec::new();
        for _ in 0..decoder.map().ok()?? {
            let name = decoder.str().ok()?.into();
            let count =
                decoder.array().ok()?.filter(|values| values == count.get_or_insert(*values))?;
            let mut starts = Vec::with_capacity(bytes.len().min(count as usize));
            for _ in 0..count {
                let is_absent = decoder.datatype().ok()? == Type::Null;
                starts.push(if is_absent { 0 } else { decoder.position().try_into().ok()? });
                decoder.skip().ok()?;
            }
            columns.push(Column { name, starts });
        }
        let ids = if is_derived { derived_ids(&bytes, &columns, &texts)? } else { texts };
        let is_sound = decoder.position() == bytes.len() && ids.is_sorted_by(|a, b| a < b);
        is_sound.then_some(Self { bytes, ids, columns })
    }

    /// The record at `position` among [`Self::ids`].
    pub(crate) fn row(&self, position: usize) -> Row<'_> {
        Row { bytes: &self.bytes, columns: &self.columns, position }
    }
}

/// The whole numbers in these `fields`, joined with `/`.
fn derived_ids(bytes: &[u8], columns: &[Column], fields: &[String]) -> Option<Vec<String>> {
    let column = |name: &String| columns.iter().find(|column| column.name == *name);
    let parts: Vec<_> = fields.iter().map(column).collect::<Option<_>>()?;
    if parts.len() > columns.len() {
        return None;
    }
    let id = |position: usize| {
        let mut id = String::with_capacity(8 * parts.len());
        for part in &parts {
            let number = Decoder::new(&bytes[part.starts[position] as usize..]).i64().ok()?;
            id.push_str(if id.is_empty() { "" } else { "/" });
            id.push_str(itoa::Buffer::new().format(number));
        }
        Some(id)
    };
    (0..parts.first()?.starts.len()).map(id).collect()
}

/// One record, as a map of the fields that it has.
pub(crate) struct Row<'de> {
    bytes: &'de [u8],
    /// Those that are still to be read.
    columns: &'de [Column],
    position: usize,
}

impl<'de> de::Deserializer<'de> for Row<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de> de::MapAccess<'de> for Row<'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let absent = self.columns.iter().take_while(|it| it.starts[self.position] == 0).count();
        self.columns = &self.columns[absent..];
        let key =
            |column: &'de Column| seed.deserialize(BorrowedStrDeserializer::new(&column.name));
        self.columns.first().map(key).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (column, rest) =
            self.columns.split_first().ok_or_else(|| Error::custom("no field is left"))?;
        self.columns = rest;
        seed.deserialize(&mut Cbor::new(&self.bytes[column.starts[self.position] as usize..]))
            .map_err(|error| Error::custom(format_args!("field `{}`: {error}", column.name)))
    }
}
