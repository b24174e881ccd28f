//! Reads a pack's records, from small tables and large ones alike.

use std::io::{Read, Seek};

use serde::de::DeserializeOwned;

use crate::block::Block;
use crate::cbor::Cbor;
use crate::layout::Blocks;
use crate::pack::MAX_UNCHECKED;
use crate::{Error, Pack};

impl<R: Read + Seek> Pack<R> {
    /// The name of every table, sorted.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        let names = self.index.tables.keys().chain(self.index.large_tables.keys());
        let mut names: Vec<_> = names.map(String::as_str).collect();
        names.sort_unstable();
        names.into_iter()
    }

    /// How many records `table` has, if it exists.
    pub fn count(&self, table: &str) -> Option<u64> {
        let small = self.index.tables.get(table).map(|ids| ids.len() as u64);
        small.or_else(|| Some(self.index.large_tables.get(table)?.records))
    }

    /// The id of every record in `table`, sorted. A table that does not exist has none.
    ///
    /// Nor has a [large table](crate#large-tables), whose ids are not in the index: use
    /// [`Pack::read_ids`].
    pub fn ids<'a>(&'a self, table: &str) -> impl Iterator<Item = &'a str> + use<'a, R> {
        self.index.tables.get(table).into_iter().flat_map(|ids| ids.keys().map(String::as_str))
    }

    /// The id of every record in `table`, sorted, whether that is small or large.
    pub fn read_ids(&mut self, table: &str) -> Result<Vec<String>, Error> {
        if self.index.tables.contains_key(table) {
            return Ok(self.ids(table).map(String::from).collect());
        }
        let mut ids = Vec::new();
        self.each_block(table, &mut |block| {
            ids.extend(block.ids().map(String::from));
            Ok(())
        })?;
        Ok(ids)
    }

    /// Reads one record into your own struct, or into a [`Value`](crate::Value).
    pub fn record<T: DeserializeOwned>(&mut self, table: &str, id: &str) -> Result<T, Error> {
        let what = format!("record `{id}` in `{table}`");
        let index = self.index.clone();
        let fields = match (index.tables.get(table), index.large_tables.get(table)) {
            (Some(ids), _) => ids.get(id).map(|&blob| self.decode(blob, &what)).transpose()?,
            (_, Some(blocks)) => self.find_in_blocks(table, blocks, id)?,
            _ => None,
        };
        // By way of JSON's model, which lets a whole number fill a float as CBOR's does not.
        serde_json::from_value(fields.ok_or(Error::NotFound(what))?)
            .map_err(|error| Error::Shape(error.to_string()))
    }

    /// Reads every record of `table`, each with its id, sorted by id.
    pub fn records<T: DeserializeOwned>(&mut self, table: &str) -> Result<Vec<(String, T)>, Error> {
        self.keyed_records(table, |id| Ok(id.into()))
    }

    /// The same with keys of any type, which `key` makes of the ids.
    pub(crate) fn keyed_records<K, T: DeserializeOwned>(
        &mut self,
        table: &str,
        key: impl Fn(&str) -> Result<K, Error>,
    ) -> Result<Vec<(K, T)>, Error> {
        let misfit = |id: &str, error| Error::Shape(format!("`{id}` in `{table}`: {error}"));
        let room = MAX_UNCHECKED / size_of::<(K, T)>().max(1) as u64;
        let mut records = Vec::with_capacity(self.count(table).unwrap_or(0).min(room) as usize);
        let index = self.index.clone();
        if let Some(ids) = index.tables.get(table) {
            for (id, &blob) in ids {
                let bytes = self.content(blob, &format!("record `{id}` in `{table}`"))?;
                let record = T::deserialize(&mut Cbor::new(&bytes)).map_err(|it| misfit(id, it))?;
                records.push((key(id)?, record));
            }
            return Ok(records);
        }
        self.each_block(table, &mut |block| {
            for (position, id) in block.ids().enumerate() {
                let record = T::deserialize(block.row(position)).map_err(|it| misfit(id, it))?;
                records.push((key(id)?, record));
            }
            Ok(())
        })?;
        Ok(records)
    }

    pub(crate) fn each_block(
        &mut self,
        table: &str,
        each: &mut dyn FnMut(Block) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let index = self.index.clone();
        let blocks = index.large_tables.get(table);
        let blocks = blocks.ok_or_else(|| Error::NotFound(format!("table `{table}`")))?;
        let mut count = 0;
        for number in 0..blocks.blocks.len() {
            let block = self.block(table, blocks, number)?;
            count += block.ids().len() as u64;
            each(block)?;
        }
        if count == blocks.records { Ok(()) } else { Err(out_of_step(table)) }
    }

    fn find_in_blocks(
        &mut self,
        table: &str,
        blocks: &Blocks,
        id: &str,
    ) -> Result<Option<serde_json::Value>, Error> {
        let after = blocks.blocks.partition_point(|(first, _)| first.as_str() <= id);
        let Some(number) = after.checked_sub(1) else { return Ok(None) };
        let blob = blocks.blocks[number].1;
        let last = self.last_block.lock().ok().and_then(|last| last.clone());
        let block = match last {
            Some((last, block)) if last == blob => block,
            _ => self.block(table, blocks, number)?.into(),
        };
        let position = block.position(id);
        let fields = position.map(|position| serde::Deserialize::deserialize(block.row(position)));
        if let Ok(mut last) = self.last_block.lock() {
            *last = Some((blob, block));
        }
        fields.transpose().map_err(|_| out_of_step(table))
    }

    fn block(&mut self, table: &str, blocks: &Blocks, number: usize) -> Result<Block, Error> {
        let (first, blob) = &blocks.blocks[number];
        let next = blocks.blocks.get(number + 1).map(|(next, _)| next);
        let is_in_place = |block: &Block| {
            block.ids().next() == Some(first)
                && next.is_none_or(|next| block.ids().next_back() < Some(next))
        };
        let bytes = self.content(*blob, &format!("table `{table}`"))?;
        Block::parse(bytes).filter(is_in_place).ok_or_else(|| out_of_step(table))
    }
}

fn out_of_step(table: &str) -> Error {
    Error::Damaged(format!("table `{table}` is not what the index says"))
}
