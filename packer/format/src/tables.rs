//! Reads a pack's records, from small tables and large ones alike.

use std::io::{Read, Seek};
use std::sync::{Arc, PoisonError};

use compact_str::CompactString;
use serde::de::DeserializeOwned;

use crate::block::Block;
use crate::cbor::Cbor;
use crate::layout::Blocks;
use crate::pack::MAX_UNCHECKED;
use crate::shared::Shared;
use crate::sorted::distinct;
use crate::{Error, Pack};

impl<R: Read + Seek> Pack<R> {
    /// The name of every table, sorted.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        let small = self.index.tables.keys().map(CompactString::as_str);
        distinct(small.chain(self.index.large_tables.keys().map(String::as_str))).into_iter()
    }

    /// How many records `table` has, if it exists.
    pub fn count(&self, table: &str) -> Option<u64> {
        let small = self.index.tables.get(table).map(|ids| ids.len() as u64);
        small.or_else(|| Some(self.index.large_tables.get(table)?.records))
    }

    /// The id of every record in `table`, sorted. A table that does not exist has none.
    ///
    /// Those of a [large table](crate#large-tables) are read when they are first asked for, and
    /// kept. If that fails there are none, and [`Pack::read_ids`] gives the error.
    pub fn ids<'a>(&'a self, table: &str) -> impl Iterator<Item = &'a str> + use<'a, R> {
        let small = self.index.tables.get(table).into_iter().flat_map(|ids| ids.keys());
        let large = self.ids_of_large_table(table).into_iter().flatten();
        small.map(CompactString::as_str).chain(large.map(String::as_str))
    }

    fn ids_of_large_table(&self, table: &str) -> Option<&Vec<String>> {
        let kept = self.cache.ids.get(table)?;
        if let Some(ids) = kept.get() {
            return Some(ids);
        }

        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let ids = self.with_reader(&mut *reader).read_ids(table).ok()?;
        Some(kept.get_or_init(|| ids))
    }

    /// The same as [`Pack::ids`], but it reports a table that is missing or damaged, and keeps nothing.
    pub fn read_ids(&mut self, table: &str) -> Result<Vec<String>, Error> {
        if let Some(ids) = self.index.tables.get(table) {
            return Ok(ids.keys().map(ToString::to_string).collect());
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
        let index = self.index.clone();
        if let Some(&blob) = index.tables.get(table).and_then(|ids| ids.get(id)) {
            return self.small_record(table, id, blob);
        }

        if let Some(blocks) = index.large_tables.get(table)
            && let Some(number) = blocks.around(id)
        {
            let block = self.recent_block(table, blocks, number)?;
            if let Some(position) = block.position(id) {
                return T::deserialize(block.row(position)).map_err(|it| mismatch(table, id, it));
            }
        }
        Err(no_record(table, id))
    }

    fn small_record<T: DeserializeOwned>(
        &mut self,
        table: &str,
        id: &str,
        blob: usize,
    ) -> Result<T, Error> {
        let bytes = self.content(blob, format_args!("record `{id}` in `{table}`"))?;
        T::deserialize(&mut Cbor::new(&bytes)).map_err(|it| mismatch(table, id, it))
    }

    /// Reads every record of `table`, each with its id, sorted by id.
    pub fn records<T: DeserializeOwned>(&mut self, table: &str) -> Result<Vec<(String, T)>, Error> {
        let mut records = Vec::with_capacity(self.capacity_for::<(String, T)>(table));
        self.each_record(table, &mut |id, record| {
            records.push((id.into(), record));
            Ok(())
        })?;
        Ok(records)
    }

    /// The count of a table's records, as far as memory may be taken on the index's word.
    pub(crate) fn capacity_for<T>(&self, table: &str) -> usize {
        let room = MAX_UNCHECKED / size_of::<T>().max(1) as u64;
        self.count(table).unwrap_or(0).min(room) as usize
    }

    pub(crate) fn each_record<T: DeserializeOwned>(
        &mut self,
        table: &str,
        each: &mut impl FnMut(&str, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let index = self.index.clone();
        if let Some(ids) = index.tables.get(table) {
            return ids
                .iter()
                .try_for_each(|(id, &blob)| each(id, self.small_record(table, id, blob)?));
        }

        self.each_block(table, &mut |block| {
            block.ids().enumerate().try_for_each(|(position, id)| {
                each(id, T::deserialize(block.row(position)).map_err(|it| mismatch(table, id, it))?)
            })
        })
    }

    pub(crate) fn each_block(
        &mut self,
        table: &str,
        each: &mut dyn FnMut(&Block) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let index = self.index.clone();
        let blocks = index.large_tables.get(table);
        let blocks = blocks.ok_or_else(|| Error::NotFound(format!("table `{table}`")))?;
        let mut count = 0;
        for number in 0..blocks.blocks.len() {
            let kept = self.cache.kept().remove(&blocks.blocks[number].1);
            let block = match kept {
                Some(block) => block,
                None => self.block(table, blocks, number)?,
            };
            count += block.ids().len() as u64;
            each(&block)?;
        }
        if count == blocks.records { Ok(()) } else { Err(index_mismatch(table)) }
    }

    fn recent_block(
        &mut self,
        table: &str,
        blocks: &Blocks,
        number: usize,
    ) -> Result<Arc<Block>, Error> {
        let blob = blocks.blocks[number].1;
        if let Some((last, block)) = &*self.cache.last_block()
            && *last == blob
        {
            return Ok(block.clone());
        }

        let block = self.block(table, blocks, number)?;
        *self.cache.last_block() = Some((blob, block.clone()));
        Ok(block)
    }

    fn block(&mut self, table: &str, blocks: &Blocks, number: usize) -> Result<Arc<Block>, Error> {
        let (first, blob) = &blocks.blocks[number];
        let next = blocks.blocks.get(number + 1).map(|(next, _)| next);
        let is_in_place = |block: &Block| {
            block.ids().next() == Some(first)
                && next.is_none_or(|next| block.ids().next_back() < Some(next))
        };
        let bytes = self.content(*blob, format_args!("table `{table}`"))?;
        Block::parse(bytes).filter(is_in_place).map(Arc::new).ok_or_else(|| index_mismatch(table))
    }
}

/// For mods, which look up records anywhere. A block is kept until its whole table is read.
impl Pack<Shared> {
    pub(crate) fn look_up<T: DeserializeOwned>(
        &self,
        table: &str,
        id: &str,
    ) -> Result<Option<T>, Error> {
        let Some(blocks) = self.index.large_tables.get(table) else {
            let blob = self.index.tables.get(table).and_then(|ids| ids.get(id));
            return blob.map(|blob| self.clone().small_record(table, id, *blob)).transpose();
        };

        let Some((block, position)) = self.find_in_blocks(table, blocks, id)? else {
            return Ok(None);
        };
        T::deserialize(block.row(position)).map(Some).map_err(|it| mismatch(table, id, it))
    }

    pub(crate) fn contains(&self, table: &str, id: &str) -> Result<bool, Error> {
        match self.index.large_tables.get(table) {
            Some(blocks) => Ok(self.find_in_blocks(table, blocks, id)?.is_some()),
            None => Ok(self.index.tables.get(table).is_some_and(|ids| ids.contains_key(id))),
        }
    }

    fn find_in_blocks(
        &self,
        table: &str,
        blocks: &Blocks,
        id: &str,
    ) -> Result<Option<(Arc<Block>, usize)>, Error> {
        let Some(number) = blocks.around(id) else { return Ok(None) };

        let block = self.kept_block(table, blocks, number)?;
        Ok(block.position(id).map(|position| (block, position)))
    }

    fn kept_block(&self, table: &str, blocks: &Blocks, number: usize) -> Result<Arc<Block>, Error> {
        let blob = blocks.blocks[number].1;
        if let Some(block) = self.cache.kept().get(&blob) {
            return Ok(block.clone());
        }

        let block = self.clone().block(table, blocks, number)?;
        self.cache.kept().insert(blob, block.clone());
        Ok(block)
    }
}

fn index_mismatch(table: &str) -> Error {
    Error::Damaged(format!("table `{table}` is not what the index says"))
}

pub(crate) fn no_record(table: &str, id: &str) -> Error {
    Error::NotFound(format!("record `{id}` in `{table}`"))
}

pub(crate) fn mismatch(table: &str, id: &str, error: serde::de::value::Error) -> Error {
    Error::Shape(format!("`{id}` in `{table}`: {error}"))
}
