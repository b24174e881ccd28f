//! What the code from `modpacker codegen` is made of.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::thread;

pub use serde;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use crate::shape::{Shape, TableShape};
use crate::{Error, Layer, Layers};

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
    /// Adds one pack's records to those of the packs before it.
    read: Box<ReadLayer<'a>>,
}

type ReadLayer<'a> = dyn FnMut(&Layer) -> Result<(), Error> + Send + 'a;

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
        let read = move |layer: &Layer| {
            let other_ids = || refusal(layer, &format!("`{table}` has other ids"));
            let key = |id: &str| I::parse(id).map(key).ok_or_else(other_ids);
            let given = layer.pack().keyed_records(table, key)?;
            if records.is_empty() {
                // Several times as fast as to insert each.
                *records = BTreeMap::from_iter(given);
            } else {
                records.extend(given);
            }
            Ok(())
        };
        self.jobs.push(Job { table, shape, read: Box::new(read) });
    }

    /// Reads them all. Of several errors, it gives that of the first table.
    pub fn load(self) -> Result<(), Error> {
        /// Fewer are read before a thread has started.
        const RECORDS_PER_THREAD: u64 = 2000;
        let packs = self.layers.packs();
        let shapes = packs.iter().map(Layer::shape).collect::<Result<Vec<_>, _>>()?;
        let size = |job: &Job| packs[0].0.count(job.table).unwrap_or(0);
        let records = self.jobs.iter().map(size).fold(0, u64::saturating_add);
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = (cores as u64).min(records / RECORDS_PER_THREAD);

        // The largest are taken first, so that the threads end together.
        let mut jobs = Vec::from_iter(self.jobs.into_iter().enumerate());
        jobs.sort_by_key(|(_, job)| size(job));
        let (jobs, errors) = (Mutex::new(jobs), Mutex::new(BTreeMap::new()));
        let next = || jobs.lock().ok()?.pop();
        let work = || {
            while let Some((number, job)) = next() {
                if let Err(error) = job.run(packs, &shapes) {
                    errors.lock().unwrap_or_else(PoisonError::into_inner).insert(number, error);
                }
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads {
                // If the system gives no thread, this one does all the work.
                thread::Builder::new().spawn_scoped(scope, work).ok();
            }
            work();
        });
        let errors = errors.into_inner().unwrap_or_else(PoisonError::into_inner);
        errors.into_values().next().map_or(Ok(()), Err)
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.jobs.iter().map(|job| job.table)).finish()
    }
}

impl Job<'_> {
    fn run(mut self, packs: &[Layer], shapes: &[Shape]) -> Result<(), Error> {
        let table = self.table;
        let expected: TableShape =
            serde_json::from_str(self.shape).map_err(|it| Error::Shape(it.to_string()))?;
        if !shapes[0].contains_key(table) {
            return Err(refusal(&packs[0], &format!("it has no table `{table}`")));
        }
        for (layer, shape) in packs.iter().zip(shapes) {
            if layer.0.count(table).unwrap_or(0) == 0 {
                continue;
            }
            if let Some(why) = shape.get(table).and_then(|given| expected.misfit(table, given)) {
                return Err(refusal(layer, &why));
            }
            (self.read)(layer)?;
        }
        Ok(())
    }
}

fn refusal(layer: &Layer, why: &str) -> Error {
    Error::Refused(format!(
        "the pack “{}” does not fit this program ({why}): use the same game file to pack it and to run `modpacker codegen`",
        layer.name()
    ))
}
