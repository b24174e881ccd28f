//! Reads CBOR into serde's types by JSON's model: a whole number may fill a float, and a text an enum.

use minicbor::Decoder;
use minicbor::data::Type;
use serde::de::value::{BorrowedStrDeserializer, Error, MapAccessDeserializer};
use serde::de::{self, DeserializeSeed, Error as _, Visitor};

use crate::layout::MAX_DEPTH;

pub(crate) struct Cbor<'de> {
    decoder: Decoder<'de>,
    depth: usize,
}

impl<'de> Cbor<'de> {
    /// Reads the value that `bytes` start with.
    pub(crate) fn new(bytes: &'de [u8]) -> Self {
        Self { decoder: Decoder::new(bytes), depth: 0 }
    }

    /// Has `visit` read all `count` items of an array, or entries of a map.
    fn items<T>(
        &mut self,
        count: Option<u64>,
        visit: impl FnOnce(&mut Items<'_, 'de>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let left = count.ok_or_else(|| Error::custom("a length is not given"))?;
        if self.depth == MAX_DEPTH {
            return Err(Error::custom("it nests too deep"));
        }
        self.depth += 1;
        let mut items = Items { cbor: self, left };
        let value = visit(&mut items)?;
        if items.left > 0 {
            return Err(Error::custom("it has more items than the type takes"));
        }
        self.depth -= 1;
        Ok(value)
    }
}

impl<'de> de::Deserializer<'de> for &mut Cbor<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let decoder = &mut self.decoder;
        match decoder.datatype().map_err(Error::custom)? {
            Type::Null => decoder.null().map_err(Error::custom).and_then(|()| visitor.visit_unit()),
            Type::Bool => visitor.visit_bool(decoder.bool().map_err(Error::custom)?),
            Type::U8 | Type::U16 | Type::U32 | Type::U64 => {
                visitor.visit_u64(decoder.u64().map_err(Error::custom)?)
            }
            Type::I8 | Type::I16 | Type::I32 | Type::I64 => {
                visitor.visit_i64(decoder.i64().map_err(Error::custom)?)
            }
            Type::F16 | Type::F32 | Type::F64 => {
                visitor.visit_f64(decoder.f64().map_err(Error::custom)?)
            }
            Type::String => visitor.visit_borrowed_str(decoder.str().map_err(Error::custom)?),
            Type::Bytes => visitor.visit_borrowed_bytes(decoder.bytes().map_err(Error::custom)?),
            Type::Array => {
                let count = decoder.array().map_err(Error::custom)?;
                self.items(count, |items| visitor.visit_seq(items))
            }
            Type::Map => {
                let count = decoder.map().map_err(Error::custom)?;
                self.items(count, |items| visitor.visit_map(items))
            }
            other => Err(Error::custom(format_args!("it holds {other}, which no pack does"))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.decoder.datatype().map_err(Error::custom)? != Type::Null {
            return visitor.visit_some(self);
        }
        self.decoder.null().map_err(Error::custom)?;
        visitor.visit_none()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.decoder.datatype().map_err(Error::custom)? == Type::Map {
            let count = self.decoder.map().map_err(Error::custom)?;
            return self
                .items(count, |items| visitor.visit_enum(MapAccessDeserializer::new(items)));
        }
        visitor.visit_enum(BorrowedStrDeserializer::new(self.decoder.str().map_err(Error::custom)?))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

struct Items<'a, 'de> {
    cbor: &'a mut Cbor<'de>,
    left: u64,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(&mut *self.cbor).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        self.left.try_into().ok()
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.cbor)
    }
}
