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

pub(crate) use never_absent;

/// One that `IS_STRICT` gives a type only the kind of value that it asks for, which takes far less code.
pub(crate) struct Cbor<'de, const IS_STRICT: bool = false>(Tokens<'de>);

impl<'de> Cbor<'de> {
    /// Reads the value that `bytes` start with.
    pub(crate) fn new(bytes: &'de [u8]) -> Self {
        Self(Tokens { decoder: Decoder::new(bytes), depth: 0 })
    }

    /// For what a pack says of itself.
    pub(crate) fn strict(bytes: &'de [u8]) -> Cbor<'de, true> {
        Cbor(Self::new(bytes).0)
    }
}

impl<'de, const IS_STRICT: bool> Cbor<'de, IS_STRICT> {
    /// Has `visit` read all `count` items of an array, or entries of a map.
    fn items<T>(
        &mut self,
        count: Option<u64>,
        visit: impl FnOnce(&mut Items<'_, 'de, IS_STRICT>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut items = Items { left: self.0.enter(count)?, cbor: self };
        let value = visit(&mut items)?;
        items.cbor.0.leave(items.left)?;
        Ok(value)
    }
}

/// Not generic, so that it is compiled once and not for each type that is read.
struct Tokens<'de> {
    decoder: Decoder<'de>,
    depth: usize,
}

impl<'de> Tokens<'de> {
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

    fn array(&mut self) -> Result<Option<u64>, Error> {
        self.decoder.array().map_err(Error::custom)
    }

    fn map(&mut self) -> Result<Option<u64>, Error> {
        self.decoder.map().map_err(Error::custom)
    }

    fn enter(&mut self, count: Option<u64>) -> Result<u64, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::custom("it nests too deep"));
        }
        self.depth += 1;
        count.ok_or_else(|| Error::custom("a length is not given"))
    }

    fn leave(&mut self, items_left: u64) -> Result<(), Error> {
        if items_left > 0 {
            return Err(Error::custom("it has more items than the type takes"));
        }
        self.depth -= 1;
        Ok(())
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

impl<'de, const IS_STRICT: bool> de::Deserializer<'de> for &mut Cbor<'de, IS_STRICT> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0.token()? {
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
        if self.0.skip_null() { visitor.visit_none() } else { visitor.visit_some(self) }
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
        if matches!(self.0.decoder.datatype(), Ok(Type::Map)) {
            let count = self.0.map()?;
            return self
                .items(count, |items| visitor.visit_enum(MapAccessDeserializer::new(items)));
        }
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0.text()?))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if !IS_STRICT {
            return self.deserialize_any(visitor);
        }
        let count = self.0.map()?;
        self.items(count, |items| visitor.visit_map(items))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if !IS_STRICT {
            return self.deserialize_any(visitor);
        }
        let count = self.0.array()?;
        self.items(count, |items| visitor.visit_seq(items))
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if IS_STRICT {
            visitor.visit_borrowed_str(self.0.text()?)
        } else {
            self.deserialize_any(visitor)
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    /// A hash then asks for its bytes.
    fn is_human_readable(&self) -> bool {
        !IS_STRICT
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct
        tuple_struct identifier ignored_any
    }
}

struct Items<'a, 'de, const IS_STRICT: bool> {
    cbor: &'a mut Cbor<'de, IS_STRICT>,
    left: u64,
}

impl<'de, const IS_STRICT: bool> de::SeqAccess<'de> for Items<'_, 'de, IS_STRICT> {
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

impl<'de, const IS_STRICT: bool> de::MapAccess<'de> for Items<'_, 'de, IS_STRICT> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(MapKey(self.cbor.0.text()?)).map(Some)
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
