//! What the code from `modpacker codegen` is made of.

use std::collections::BTreeMap;
use std::fmt;

pub use serde;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use crate::shape::{Shape, TableShape};
use crate::{Error, Layers};

/// A field of the type `range`. Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Range {
    /// The lower end.
    pub min: i64,
    /// The upper end.
    pub max: i64,
}

/// The id of a record whose table has no field for it: the number of its row, or the key that it
/// stands under.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RowId {
    /// From 1.
    Number(u64),
    /// In JSON or TOML.
    Key(String),
}

impl From<String> for RowId {
    fn from(id: String) -> Self {
        let number = id.parse().ok().filter(|_| !id.starts_with(['0', '+']) || id == "0");
        number.map_or(Self::Key(id), Self::Number)
    }
}

impl fmt::Display for RowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Key(key) => key.fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for RowId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match crate::Value::deserialize(deserializer)? {
            crate::Value::Int(number) => Ok(number.to_string().into()),
            crate::Value::Text(key) => Ok(key.into()),
            _ => Err(de::Error::custom("this is no id")),
        }
    }
}

/// What a typed id holds.
pub trait Id: Sized {
    /// `None` if no id of this kind is spelt so.
    fn parse(id: String) -> Option<Self>;
}

impl Id for String {
    fn parse(id: String) -> Option<Self> {
        Some(id)
    }
}

impl Id for i64 {
    fn parse(id: String) -> Option<Self> {
        id.parse().ok()
    }
}

impl Id for RowId {
    fn parse(id: String) -> Option<Self> {
        Some(id.into())
    }
}

/// Reads tables that are known to fit the code.
#[derive(Debug)]
pub struct Loader<'a> {
    layers: &'a Layers,
    /// One for each pack.
    shapes: Vec<Shape>,
}

impl<'a> Loader<'a> {
    /// A loader of the tables in `layers`.
    pub fn new(layers: &'a Layers) -> Result<Self, Error> {
        let shapes = layers.packs().iter().map(|layer| layer.shape());
        Ok(Self { layers, shapes: shapes.collect::<Result<_, _>>()? })
    }

    /// Every record of `table`. `shape` is what the code expects of them, in JSON.
    pub fn table<I: Id, K: Ord, T: DeserializeOwned>(
        &self,
        table: &str,
        key: fn(I) -> K,
        shape: &str,
    ) -> Result<BTreeMap<K, T>, Error> {
        let refusal = |pack: &str, why: String| {
            Error::Refused(format!(
                "the pack “{pack}” does not fit this program ({why}): pack it and run `modpacker codegen` from one game file"
            ))
        };
        let expected: TableShape =
            serde_json::from_str(shape).map_err(|it| Error::Shape(it.to_string()))?;
        for (position, (layer, shape)) in self.layers.packs().iter().zip(&self.shapes).enumerate() {
            let misfit = match shape.get(table) {
                Some(given) if layer.pack().count(table) != Some(0) => {
                    expected.misfit(table, given)
                }
                None if position == 0 => Some(format!("it has no table `{table}`")),
                _ => None,
            };
            if let Some(why) = misfit {
                return Err(refusal(layer.name(), why));
            }
        }
        let keyed = |(id, record)| Some((key(I::parse(id)?), record));
        let records =
            self.layers.records(table)?.into_iter().map(keyed).collect::<Option<Vec<_>>>();
        let other_ids =
            || refusal(self.layers.packs()[0].name(), format!("`{table}` has other ids"));
        Ok(BTreeMap::from_iter(records.ok_or_else(other_ids)?))
    }
}
