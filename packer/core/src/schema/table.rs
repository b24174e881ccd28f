//! What a schema may say about a table.

use std::sync::OnceLock;

use serde::Deserialize;

use super::field::Field;
use super::game_file::TableSource;
use super::model::{FieldSet, Severity};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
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
    /// Players do not know its records, so a change note only counts them.
    #[serde(default)]
    pub internal: bool,
    /// Records may share a name. Their ids are then `QUALIFIER:NAME`, which is our doing.
    #[serde(default)]
    pub shared_names: bool,
    /// How bad it is to define an id twice: an error unless given. The first definition counts.
    pub duplicates: Option<Severity>,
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
    #[serde(skip)]
    defaults: OnceLock<Vec<(String, Vec<u8>)>>,
    #[serde(skip)]
    sorted: OnceLock<Vec<(&'static str, usize)>>,
}

impl Table {
    /// The name and the position of each field, sorted by name.
    pub fn sorted_fields(&'static self) -> &'static [(&'static str, usize)] {
        self.sorted.get_or_init(|| {
            let mut sorted: Vec<_> = self.fields.keys().map(String::as_str).zip(0..).collect();
            sorted.sort_unstable();
            sorted
        })
    }

    /// The field that holds a record's id, if one alone does.
    pub fn id_field(&self) -> Option<&Field> {
        match self.source.as_ref().map(|source| &source.id[..]) {
            Some(&[position]) => Some(&self.fields[position]),
            Some(_) => None,
            None => self.fields.get("id"),
        }
    }
    /// The name and the CBOR of each field's default, sorted by name.
    pub fn encoded_defaults(&'static self) -> &'static [(String, Vec<u8>)] {
        self.defaults.get_or_init(|| {
            let encoded = |(name, field): (&String, &'static Field)| {
                Some((name.clone(), modpacker_format::internal::encode(&field.default_value()?)))
            };
            let mut defaults: Vec<_> = self.fields.iter().filter_map(encoded).collect();
            defaults.sort();
            defaults
        })
    }
}
