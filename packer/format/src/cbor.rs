//! Reads CBOR into serde's types by JSON's model: a whole number may fill a float, and a text an enum.

use minicbor::Decoder;
use minicbor::data::Type;
use serde::de::value::{BorrowedStrDeserializer, Error, MapAccessDeserializer};
use serde::de::{self, DeserializeSeed, Error as _, Visitor};

/// How deep a record may nest. The games' own nesting limits keep well inside it.
const MAX_DEPTH: usize = 640;

/// Two methods of a deserializer whose value is there.
macro_rules! never_absent {
    () => {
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
    };
}

/// The methods that leave it to the value to say what it is.
macro_rules! self_describing {
    () => {
        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
            unit_struct seq tuple tuple_struct map struct identifier ignored_any
        }
    };
}

pub(crate) use {never_absent, self_describing};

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

    self_describing!();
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
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(MapKey(self.cbor.decoder.str().map_err(Error::custom)?)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.cbor)
    }
}

/// A key is always text. As in JSON, it may spell a number or a flag.
pub(crate) struct MapKey<'de>(pub &'de str);

macro_rules! parse_key {
    ($($method:ident => $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match self.0.parse() {
                Ok(value) => visitor.$visit(value),
                Err(_) => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for MapKey<'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.0)
    }

    parse_key! {
        deserialize_bool => visit_bool, deserialize_f32 => visit_f32, deserialize_f64 => visit_f64,
        deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64, deserialize_i128 => visit_i128,
        deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64, deserialize_u128 => visit_u128
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }

    never_absent!();
    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}
