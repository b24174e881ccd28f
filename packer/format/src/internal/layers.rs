//! The methods of layers that only modpacker itself calls.

use std::io::{Read, Seek};
use std::sync::Arc;

use foldhash::HashSet;

use crate::layers::{EachRow, Refusal};
use crate::merged::Merged;
use crate::needs::Needs;
use crate::shape::{Shape, TableShape};
use crate::{Error, Layer, Layers, Pack, Value};

/// What modpacker itself asks of a [`Layer`].
pub trait LayerExt {
    fn needs(&self) -> &Needs;
    fn pack(&self) -> Pack<impl Read + Seek + use<Self>>;
}

impl LayerExt for Layer {
    fn needs(&self) -> &Needs {
        &self.needs
    }

    fn pack(&self) -> Pack<impl Read + Seek + use<>> {
        self.pack.clone()
    }
}

type EachRecord<'a> = dyn FnMut(&str, Value) -> Result<(), Error> + 'a;

/// The same of [`Layers`].
pub trait LayersExt: Sized {
    fn of(game: Layer) -> Result<Self, Error>;
    /// `shape` takes the place of the pack's own.
    fn on(game: Layer, shape: Arc<Shape>) -> Result<Self, Error>;
    fn add_layer(&mut self, layer: Layer) -> Result<(), Error>;
    fn try_layer(&mut self, layer: Layer) -> Result<Option<Refusal>, Error>;
    /// Makes as many of a mod's changes as can be made, whatever it needs.
    fn force_layer(&mut self, layer: Layer) -> Result<(), Error>;
    /// The shape in the game's pack, even if [`Self::on`] has given another.
    fn stored_shape(&self) -> Result<Shape, Error>;
    /// For layers that [`Self::on`] has made, or that have a mod.
    fn merged(&self) -> &Merged;
    /// For each pack, the positions of those that it depends on, directly or not.
    fn dependencies(&self) -> Vec<HashSet<usize>>;
    /// The table and the id of each record that a mod has reached.
    fn changed_records(&self) -> Vec<(&str, &str)>;
    /// The shape that mods are checked against, which is read only once.
    fn shape_in_use(&self) -> Result<Arc<Shape>, Error>;
    /// The shape in the JSON of generated code, if the packs fit it. `None` if there is no table to read.
    fn expect(&self, table: &str, json: &str) -> Result<Option<TableShape>, Error>;
    /// Hands `each` one record after another, sorted by id.
    fn each_record(&self, table: &str, each: &mut EachRecord) -> Result<(), Error>;
    /// The same with its fields, sorted by name.
    fn each_row(&self, table: &str, each: &mut EachRow) -> Result<(), Error>;
    /// Sorted.
    fn ids(&self, table: &str) -> Result<Vec<String>, Error>;
    /// Whether the language that is set has a translation of this text.
    fn translates(&self, table: &str, id: &str, field: &str, source: &str) -> bool;
}

impl LayersExt for Layers {
    fn of(game: Layer) -> Result<Self, Error> {
        Self::new(game, None)
    }

    fn on(game: Layer, shape: Arc<Shape>) -> Result<Self, Error> {
        Self::new(game, Some(shape))
    }

    fn add_layer(&mut self, layer: Layer) -> Result<(), Error> {
        self.add(layer)
    }

    fn try_layer(&mut self, layer: Layer) -> Result<Option<Refusal>, Error> {
        self.try_add(layer, None)
    }

    fn force_layer(&mut self, layer: Layer) -> Result<(), Error> {
        self.add_anyway(layer)
    }

    fn stored_shape(&self) -> Result<Shape, Error> {
        self.packs()[0].pack.clone().shape()
    }

    fn merged(&self) -> &Merged {
        self.0.merged.as_ref().expect("it has been given a shape")
    }

    fn dependencies(&self) -> Vec<HashSet<usize>> {
        self.dependencies()
    }

    fn changed_records(&self) -> Vec<(&str, &str)> {
        let Some(merged) = &self.0.merged else { return Vec::new() };
        let ids = |table| merged.all_changed(table).map(move |(id, _)| (table, id));
        merged.changed_tables().flat_map(ids).collect()
    }

    fn shape_in_use(&self) -> Result<Arc<Shape>, Error> {
        self.shape_in_use()
    }

    fn expect(&self, table: &str, json: &str) -> Result<Option<TableShape>, Error> {
        self.expect(table, json)
    }

    fn each_record(&self, table: &str, each: &mut EachRecord) -> Result<(), Error> {
        self.each_record(table, each)
    }

    fn each_row(&self, table: &str, each: &mut EachRow) -> Result<(), Error> {
        self.each_row(table, each)
    }

    fn ids(&self, table: &str) -> Result<Vec<String>, Error> {
        let of_game = self.unchanged(table).map(|mut game| game.read_ids(table));
        let mut ids = of_game.transpose()?.unwrap_or_default();
        let merged = self.merged();
        ids.retain(|id| merged.changed(table, id).is_none());

        let changed = merged.all_changed(table).filter(|(_, record)| record.is_some());
        ids.extend(changed.map(|(id, _)| id.into()));
        ids.sort();
        Ok(ids)
    }

    fn translates(&self, table: &str, id: &str, field: &str, source: &str) -> bool {
        let table = self.0.language.as_ref().and_then(|it| it.dictionary.table(table));
        table.is_some_and(|table| table.get(id, field, source).is_some())
    }
}
