//! Translations, as packs hold them and as a game reads them.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::merged::{present_id, present_path};
use crate::shape::{FieldShape, Parts, Shape, TableShape, present_table};
use crate::sorted::SortedMap;
use crate::{Fields, Value};

/// A language's part of a pack: by table and id, each field with its source and its translation.
pub type LanguagePart = BTreeMap<String, BTreeMap<String, Vec<(String, String, String)>>>;
/// The same as it is read.
pub(crate) type StoredLanguage =
    SortedMap<String, SortedMap<String, Vec<(String, String, String)>>>;

/// `pt-BR` for `pt_br`, and for a locale such as `pt_BR.UTF-8`.
pub fn normal_language(written: &str) -> String {
    let code = written.trim().split('.').next().unwrap_or_default();
    let mut parts = Vec::from_iter(code.split(['-', '_', '@']).map(str::to_ascii_lowercase));
    for part in parts.iter_mut().skip(1).filter(|part| part.is_ascii()) {
        match part.len() {
            2 => part.make_ascii_uppercase(),
            4 => part[..1].make_ascii_uppercase(),
            _ => {}
        }
    }
    parts.join("-")
}

/// `pt-BR`, and then `pt`.
pub fn fallbacks(language: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(language), |code| Some(code.rsplit_once('-')?.0))
}

/// What all layers say in one language and in those that it falls back to.
#[derive(Clone, Default)]
pub(crate) struct Dictionary(SortedMap<String, TableDictionary>);

#[derive(Clone, Default)]
pub(crate) struct TableDictionary {
    by_id: HashMap<String, Entries>,
    /// For the texts that records inherit, and for what mods say of rows without ids, whose numbers
    /// depend on what else is loaded.
    of_any_row: Entries,
}

/// By field and source: how far the language had to fall back, and the translation.
type Entries = HashMap<String, HashMap<String, (usize, String)>>;

impl Dictionary {
    /// Adds a later layer's `part`, which is for the language at `rank` among the fallbacks.
    pub(crate) fn add(&mut self, part: StoredLanguage, rank: usize, is_mod: bool, shape: &Shape) {
        for (table, records) in part {
            let Some((name, table)) = present_table(shape, &table) else { continue };
            let dictionary = self.0.get_or_default(name.clone());

            for (id, texts) in records {
                let id = if is_mod { present_id(shape, name, &id) } else { id };
                let is_numbered = table.id.is_empty() && id.parse::<u64>().is_ok();
                let entries = dictionary.by_id.entry(id).or_default();

                for (mut field, source, text) in texts {
                    if is_mod {
                        let path = Vec::from_iter(field.split('.').map(Into::into));
                        field = present_path(shape, name, &path).join(".");
                    }
                    if table.inherit.is_some() || is_mod && is_numbered {
                        insert(&mut dictionary.of_any_row, &field, &source, (rank, text.clone()));
                    }
                    insert(entries, &field, &source, (rank, text));
                }
            }
        }
    }

    pub(crate) fn table(&self, table: &str) -> Option<&TableDictionary> {
        self.0.get(table)
    }
}

fn insert(entries: &mut Entries, field: &str, source: &str, new: (usize, String)) {
    let sources = entries.entry(field.into()).or_default();
    if sources.get(source).is_none_or(|(rank, _)| new.0 <= *rank) {
        sources.insert(source.into(), new);
    }
}

impl TableDictionary {
    pub(crate) fn get(&self, id: &str, field: &str, source: &str) -> Option<&str> {
        let mut all = self.by_id.get(id).into_iter().chain([&self.of_any_row]);
        all.find_map(|entries| Some(entries.get(field)?.get(source)?.1.as_str()))
    }

    pub(crate) fn translate(&self, table: &TableShape, id: &str, record: &mut Fields) {
        let translator = Translator { dictionary: self, table, id };
        for (name, value) in record.iter_mut() {
            if let Some(shape) = table.fields.get(name) {
                translator.value(shape, name, value);
            }
        }
    }
}

struct Translator<'a> {
    dictionary: &'a TableDictionary,
    table: &'a TableShape,
    id: &'a str,
}

impl Translator<'_> {
    /// It follows the shape, because an id in a list may be spelt like a text beside it.
    fn value(&self, written: &FieldShape, field: &str, value: &mut Value) {
        let Some(shape) = self.table.narrow(written, value) else { return };

        match value {
            Value::Text(source) if written.translate || shape.translate => {
                if let Some(text) = self.dictionary.get(self.id, field, source) {
                    *value = text.into();
                }
            }
            Value::List(items) => {
                for (position, item) in items.iter_mut().enumerate() {
                    let Some(shape) = shape.item(position) else { break };
                    self.value(shape, field, item);
                }
            }
            Value::Map(map) => {
                let Some(parts) = Parts::of(shape, map, self.table) else { return };
                for (key, part) in map.iter_mut() {
                    if let Some(shape) = parts.get(key) {
                        self.value(shape, &format!("{field}.{key}"), part);
                    }
                }
            }
            _ => {}
        }
    }
}
