//! What the code from `modpacker codegen` is made of.

use std::collections::BTreeMap;
use std::fmt;

pub use serde;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use crate::{Error, Layers, threads};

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
    /// In a map of records.
    Key(String),
}

impl From<String> for RowId {
    fn from(id: String) -> Self {
        let is_plain = id == "0" || !id.starts_with(['0', '+']);
        match id.parse() {
            Ok(number) if is_plain => Self::Number(number),
            _ => Self::Key(id),
        }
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
            _ => Err(de::Error::custom("this is not an id")),
        }
    }
}

/// A whole number that is the key of a map. A record holds it as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IntKey(pub i64);

impl<'de> Deserialize<'de> for IntKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

/// What a typed id holds.
pub trait Id: Sized {
    /// `None` if no id of this kind is spelt so.
    fn parse(id: &str) -> Option<Self>;
}

impl Id for String {
    fn parse(id: &str) -> Option<Self> {
        Some(id.into())
    }
}

impl Id for i64 {
    fn parse(id: &str) -> Option<Self> {
        id.parse().ok()
    }
}

impl Id for RowId {
    fn parse(id: &str) -> Option<Self> {
        Some(id.to_owned().into())
    }
}

/// Reads tables that are known to fit the code, on as many threads as there are cores.
pub struct Loader<'a> {
    layers: &'a Layers,
    jobs: Vec<Job<'a>>,
}

struct Job<'a> {
    table: &'a str,
    shape: &'a str,
    read: Box<dyn FnOnce() -> Result<(), Error> + Send + 'a>,
}

impl<'a> Loader<'a> {
    /// A loader of the tables in `layers`.
    pub fn new(layers: &'a Layers) -> Self {
        Self { layers, jobs: Vec::new() }
    }

    /// Has [`Self::load`] fill `records` with those of `table`. `shape` is what the code expects
    /// of them, in JSON.
    pub fn table<I: Id + 'a, K: Ord + Send, T: DeserializeOwned + Send>(
        &mut self,
        records: &'a mut BTreeMap<K, T>,
        table: &'a str,
        key: fn(I) -> K,
        shape: &'a str,
    ) {
        let layers = self.layers;
        let read = move || {
            let other_ids = || layers.mismatch(&format!("`{table}` has other ids"));
            let key = |id: &str| I::parse(id).map(key).ok_or_else(other_ids);
            // Several times as fast as to insert each.
            records.append(&mut BTreeMap::from_iter(layers.keyed_records(table, key)?));
            Ok(())
        };
        self.jobs.push(Job { table, shape, read: Box::new(read) });
    }

    /// Reads them all. Of several errors, it gives that of the first table.
    pub fn load(self) -> Result<(), Error> {
        /// Fewer are read before a thread has started.
        const RECORDS_PER_THREAD: u64 = 2000;
        let (layers, game) = (self.layers, &self.layers.packs()[0].pack);
        layers.shape_in_use()?;
        let size = |job: &Job| game.count(job.table).unwrap_or(0);
        let records = self.jobs.iter().map(size).fold(0, u64::saturating_add);
        let count = usize::try_from(records / RECORDS_PER_THREAD).unwrap_or(usize::MAX);

        // The largest are taken first, so that the threads end together.
        let mut jobs = Vec::from_iter(self.jobs.into_iter().enumerate());
        jobs.sort_by_key(|(_, job)| std::cmp::Reverse(size(job)));
        let results = threads::map(jobs, count, |(number, job)| (number, job.run(layers)));

        let errors = results.into_iter().filter_map(|(number, it)| Some((number, it.err()?)));
        match errors.min_by_key(|(number, _)| *number) {
            Some((_, first)) => Err(first),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.jobs.iter().map(|job| job.table)).finish()
    }
}

impl Job<'_> {
    fn run(self, layers: &Layers) -> Result<(), Error> {
        match layers.expect(self.table, self.shape)? {
            Some(_) => (self.read)(),
            None => Ok(()),
        }
    }
}
