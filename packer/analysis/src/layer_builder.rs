//! What decides how a pack loads, and a pack in memory that has only that and its records.

use std::collections::BTreeMap;
use std::io::Write;

use modpacker_core::schema::Schema;
use modpacker_core::{Changes, Records, StoredRecord, intern};
use modpacker_format::internal::{
    self, Blob, Entries, Extras, Links, Needs, RecordWriter, SortedMap, Writer, part,
};
use modpacker_format::{Error, Hash, Layer, ModPath};
use modpacker_lang::Translations;

use crate::config::Config;

pub(crate) struct LayerBuilder<'a> {
    pub name: &'a str,
    pub version: Option<&'a str>,
    pub schema: &'a Schema,
    pub config: &'a Config,
    pub needs: &'a Needs,
    pub records: &'a Records,
    pub changes: &'a Changes,
    pub translations: &'a Translations,
}

impl<'a> LayerBuilder<'a> {
    /// For mods whose game's pack is not at hand.
    pub(crate) fn empty_game(schema: &Schema) -> Result<Layer, Error> {
        let (config, needs, records, changes, translations) = &Default::default();
        // No pack can have an empty name.
        LayerBuilder {
            name: "",
            version: None,
            schema,
            config,
            needs,
            records,
            changes,
            translations,
        }
        .build(Vec::new())
    }

    /// The parts of format 3, by name.
    pub(crate) fn parts(&self) -> BTreeMap<&'static str, Vec<u8>> {
        let mut parts = BTreeMap::from([(part::NEEDS, internal::serialize(self.needs))]);
        if self.schema.game_file.is_none() {
            return parts;
        }

        parts.insert(part::SHAPE, internal::serialize(&*modpacker_tables::shape(self.schema)));
        if !self.changes.rows.is_empty() {
            parts.insert(part::ROWS, internal::serialize(&self.changes.rows));
        }
        if !self.changes.repeats.is_empty() {
            parts.insert(part::REPEATS, internal::serialize(&self.changes.repeats));
        }
        let Translations { languages, text_keys, .. } = self.translations;
        for (code, language) in languages.iter().filter(|(_, it)| !it.part.is_empty()) {
            parts.insert(intern::name(&part::language(code)), internal::serialize(&language.part));
        }
        if !text_keys.is_empty() {
            parts.insert(part::TEXT_KEYS, internal::serialize(text_keys));
        }
        if self.needs.changes {
            return parts;
        }

        let mut known = BTreeMap::<_, Vec<_>>::new();
        for (table, ids) in &self.config.known {
            known.entry(&table.value).or_default().extend(ids);
        }
        if !known.is_empty() {
            parts.insert(part::KNOWN, internal::serialize(&known));
        }
        if !self.changes.records.is_empty() {
            parts.insert(part::PARENTS, by_table_and_id(&self.changes.records));
        }
        parts
    }

    /// Each of `files` has its hash, and whether tables are read from it. In the layer, that hash
    /// stands in for its content.
    pub(crate) fn build(&self, mut files: Vec<(&ModPath, Hash, bool)>) -> Result<Layer, Error> {
        let mut pack = Writer::new(Vec::new(), 3)?;
        let mut add = |bytes: &[u8]| {
            let blob = Blob { size: bytes.len() as u64, hash: Hash::of(bytes), deflated: None };
            pack.add(blob, |out| out.write_all(bytes)).expect("writing to memory does not fail");
            blob.hash
        };

        let (mut records, mut bytes) = (SortedMap::new(), Vec::new());
        for name in self.schema.tables.keys() {
            let all = if self.needs.changes {
                self.changes.table(name)
            } else {
                self.records.table(name)
            };
            let blob = |record: &'a StoredRecord| {
                bytes.clear();
                record.encode(&mut bytes);
                (record.id.as_str(), add(&bytes))
            };
            records.insert(name.as_str(), all.iter().map(blob).collect());
        }

        files.sort_unstable();
        let file = |&(path, hash, _): &(_, Hash, _)| {
            let mut entry =
                internal::file_entry(add(hash.as_bytes()), hash.as_bytes().len() as u64);
            entry.source = Some(hash);
            (path, entry)
        };
        let entries = Entries {
            format: 3,
            name: self.name,
            version: self.version,
            game: self.schema.name,
            schema: self.schema.settings.version,
            files: files.iter().map(file).collect(),
            records,
            large_tables: SortedMap::new(),
            game_file: self.schema.game_file.as_ref().map(|file| add(file.text.as_bytes())),
            parts: self.parts().into_iter().map(|(name, bytes)| (name, add(&bytes))).collect(),
        };

        let links = add(&internal::serialize(&Links::new()));
        let sources =
            files.iter().filter(|(.., is_source)| *is_source).map(|(path, ..)| path.as_str());
        let extras = Extras { sources: sources.collect(), ..Extras::default() };
        internal::layer_of_bytes(pack.finish(&entries, links, extras)?)
    }
}

fn by_table_and_id(records: &[StoredRecord]) -> Vec<u8> {
    let (tables, mut bytes) =
        (Vec::from_iter(records.chunk_by(|a, b| a.table == b.table)), Vec::new());
    RecordWriter::new(&mut bytes).start_map(tables.len());
    for records in tables {
        RecordWriter::new(&mut bytes).text(records[0].table);
        RecordWriter::new(&mut bytes).start_map(records.len());
        for record in records {
            RecordWriter::new(&mut bytes).text(&record.id);
            record.encode(&mut bytes);
        }
    }
    bytes
}
