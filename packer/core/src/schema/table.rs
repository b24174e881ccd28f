//! What a schema may say about a table.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use modpacker_format::internal::{MAX_SMALL_TABLE, RecordWriter};
use serde::Deserialize;

use super::field::Field;
use super::game_file::{MapLayout, TableSource};
use super::model::{FieldSet, Severity};
use super::named::Types;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    #[serde(skip)]
    pub name: &'static str,
    pub doc: String,
    /// What a modder calls one record.
    pub noun: String,
    /// The field that holds the name that players see.
    pub display: Option<String>,
    /// The field that tells how a record looks, with a dot before a part of it. It holds a path, a
    /// cell of a sheet, or the id of a record that has a picture.
    pub picture: Option<String>,
    /// The fields that the report shows first, after `display`.
    #[serde(default)]
    pub leading: Vec<String>,
    /// The field that holds its script, if it has one.
    pub script: Option<String>,
    /// The kind of name that its records declare, where scripts use their ids as such.
    pub declares: Option<String>,
    /// Saved games or other mods may hold these ids, so removing one breaks them.
    #[serde(default)]
    pub saved: bool,
    /// Ids are row numbers, so a row under a new name may be something else altogether.
    #[serde(default)]
    pub numbered: bool,
    /// Its `display` is a line of prose or a title, so rewording that does not make it something else.
    #[serde(default)]
    pub captioned: bool,
    /// Players know its records by no name, so a change note only counts them.
    #[serde(default)]
    pub internal: bool,
    /// Its id is its `display`, a title that may be any text. A record under a new title is still
    /// the same if one of these fields is.
    #[serde(default)]
    pub known_by: Vec<String>,
    /// Where it holds the mod's version.
    pub version: Option<VersionFields>,
    /// Records may share a name. Their ids are then `QUALIFIER:NAME`, which is our doing.
    #[serde(default)]
    pub shared_names: bool,
    /// How bad it is to define an id twice: an error unless given. The first definition counts.
    pub duplicates: Option<Severity>,
    /// How bad it is that two installed mods define one id. Nothing is said unless this is given.
    pub between_mods: Option<Severity>,
    /// The game gives each id its meaning, or we make the ids ourselves, so none can be renamed.
    #[serde(default)]
    pub fixed_ids: bool,
    /// The ids that the game gives a meaning of its own.
    #[serde(default)]
    pub reserved: Vec<String>,
    #[serde(default)]
    pub fields: FieldSet,
    #[serde(skip)]
    pub source: Option<TableSource>,
    /// The named types that its fields may have.
    #[serde(skip)]
    pub types: Arc<Types>,
    /// What generated code calls one record.
    #[serde(skip)]
    pub code: Option<String>,
    #[serde(skip)]
    storage: OnceLock<Arc<Storage>>,
}

/// What changes with each release, and so is no news to players.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VersionFields {
    pub fields: Vec<String>,
    /// The files that those are read from.
    pub files: Vec<String>,
}

/// What the stored records of one table share. Both lists are sorted by name.
#[derive(Debug, Default)]
pub struct Storage {
    /// For a game file's table, each field's name and position. Its records hold no names.
    pub columns: Vec<(String, usize)>,
    /// For any other, the fields that have a default. Its records leave those out.
    pub defaults: Vec<DefaultValue>,
    /// The CBOR of their names and values, as a record would have them.
    pub encoded_defaults: Vec<u8>,
}

#[derive(Debug)]
pub struct DefaultValue {
    pub name: String,
    /// Where it starts among the encoded defaults, and where its value is.
    pub start: usize,
    pub value: Range<usize>,
}

impl Table {
    /// Whether each record's id is the title that players see.
    pub fn is_titled(&self) -> bool {
        !self.known_by.is_empty()
    }

    /// The positions of the fields that make up an id, in a game file's table.
    pub fn id_positions(&self) -> &[usize] {
        self.source.as_ref().map_or(&[], |source| &source.id)
    }

    /// Whether it is a game file's table of one record, whose fields may stand in several files.
    pub fn is_settings(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.layout == Some(MapLayout::Settings))
    }

    /// Whether a game file marks any of its fields, or a part of one, to be translated.
    pub fn has_texts(&self) -> bool {
        self.types.within(self.fields.values()).iter().any(|field| field.translate)
    }

    /// The same for keys in the game's own PO files.
    pub fn has_text_keys(&self) -> bool {
        self.types.within(self.fields.values()).iter().any(|field| !field.msgid.is_empty())
    }

    /// The field that holds a record's id, if one alone does.
    pub fn id_field(&self) -> Option<&Field> {
        match self.id_positions() {
            &[position] => Some(&self.fields[position]),
            _ if self.source.is_some() => None,
            _ => self.fields.get("id"),
        }
    }

    /// Whether so many of its records are stored in blocks. A block cannot tell null from a field
    /// that is left out.
    pub fn is_large(&self, records: usize) -> bool {
        self.source.is_some()
            && records > MAX_SMALL_TABLE
            && !self.fields.values().any(|field| field.nullable)
    }

    pub fn storage(&self) -> &Arc<Storage> {
        self.storage.get_or_init(|| {
            let mut storage = Storage::default();
            let mut fields = Vec::from_iter(self.fields.iter().enumerate());
            fields.sort_unstable_by_key(|(_, (name, _))| *name);

            for (position, (name, field)) in fields {
                if self.source.is_some() {
                    storage.columns.push((name.clone(), position));
                } else if let Some(default) = field.default_value() {
                    let encoded = &mut storage.encoded_defaults;
                    let start = encoded.len();
                    RecordWriter::new(encoded).text(name);
                    let middle = encoded.len();
                    RecordWriter::new(encoded).value(&default);
                    let value = middle..encoded.len();
                    storage.defaults.push(DefaultValue { name: name.clone(), start, value });
                }
            }
            storage.into()
        })
    }
}
