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

    /// Not generic, so that it is compiled once and not for each type that is read.
    #[inline(never)]
    fn token(&mut self) -> Result<Token<'de>, Error> {
        let decoder = &mut self.decoder;
        let token = match decoder.datatype().map_err(Error::custom)? {
            Type::Null => decoder.null().map(|()| Token::Null),
            Type::Bool => decoder.bool().map(Token::Bool),
            Type::U8 | Type::U16 | Type::U32 | Type::U64 => decoder.u64().map(Token::Unsigned),
            Type::I8 | Type::I16 | Type::I32 | Type::I64 => decoder.i64().map(Token::Signed),
            Type::F16 | Type::F32 | Type::F64 => decoder.f64().map(Token::Float),
            Type::String => decoder.str().map(Token::Text),
            Type::Bytes => decoder.bytes().map(Token::Bytes),
            Type::Array => decoder.array().map(Token::Array),
            Type::Map => decoder.map().map(Token::Map),
            other => {
                return Err(Error::custom(format_args!("it holds {other}, which no pack does")));
            }
        };
        token.map_err(Error::custom)
    }

    /// Takes the next value if it is null.
    fn skip_null(&mut self) -> bool {
        matches!(self.decoder.datatype(), Ok(Type::Null)) && self.decoder.null().is_ok()
    }

    fn text(&mut self) -> Result<&'de str, Error> {
        self.decoder.str().map_err(Error::custom)
    }

    /// Has `visit` read all `count` items of an array, or entries of a map.
    fn items<T>(
        &mut self,
        count: Option<u64>,
        visit: impl FnOnce(&mut Items<'_, 'de>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut items = Items { left: self.enter(count)?, cbor: self };
        let value = visit(&mut items)?;
        items.leave()?;
        Ok(value)
    }

    fn enter(&mut self, count: Option<u64>) -> Result<u64, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::custom("it nests too deep"));
        }
        self.depth += 1;
        count.ok_or_else(|| Error::custom("a length is not given"))
    }
}

/// A scalar, or the start of an array or a map with its length.
enum Token<'de> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(&'de str),
    Bytes(&'de [u8]),
    Array(Option<u64>),
    Map(Option<u64>),
}

impl<'de> de::Deserializer<'de> for &mut Cbor<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.token()? {
            Token::Null => visitor.visit_unit(),
            Token::Bool(flag) => visitor.visit_bool(flag),
            Token::Unsigned(number) => visitor.visit_u64(number),
            Token::Signed(number) => visitor.visit_i64(number),
            Token::Float(number) => visitor.visit_f64(number),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::Array(count) => self.items(count, |items| visitor.visit_seq(items)),
            Token::Map(count) => self.items(count, |items| visitor.visit_map(items)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.skip_null() { visitor.visit_none() } else { visitor.visit_some(self) }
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
        if matches!(self.decoder.datatype(), Ok(Type::Map)) {
            let count = self.decoder.map().map_err(Error::custom)?;
            return self
                .items(count, |items| visitor.visit_enum(MapAccessDeserializer::new(items)));
        }
        visitor.visit_enum(BorrowedStrDeserializer::new(self.text()?))
    }

    self_describing!();
}

struct Items<'a, 'de> {
    cbor: &'a mut Cbor<'de>,
    left: u64,
}

impl Items<'_, '_> {
    fn leave(self) -> Result<(), Error> {
        if self.left > 0 {
            return Err(Error::custom("it has more items than the type takes"));
        }
        self.cbor.depth -= 1;
        Ok(())
    }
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
        seed.deserialize(MapKey(self.cbor.text()?)).map(Some)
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
