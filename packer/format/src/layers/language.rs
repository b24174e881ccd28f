//! The language that records are read in.

use std::sync::Arc;

use super::{Layer, Layers};
use crate::language::{Dictionary, StoredLanguage, fallbacks, normal_language};
use crate::merged::Merged;
use crate::needs::part;
use crate::shape::Shape;
use crate::sorted::distinct;
use crate::{Error, Fields};

#[derive(Clone)]
pub(crate) struct Language {
    code: String,
    shape: Arc<Shape>,
    pub dictionary: Arc<Dictionary>,
}

/// What one layer has of a language: each part, with its rank among the fallbacks.
pub(super) type Parts = Vec<(usize, StoredLanguage)>;

impl Language {
    pub(super) fn read(&self, layer: &Layer) -> Result<Parts, Error> {
        let read = |(rank, code)| Ok((rank, layer.pack.clone().part(&part::language(code))?));
        fallbacks(&self.code).enumerate().map(read).collect()
    }

    pub(super) fn add(&mut self, layer: &Layer, parts: Parts) {
        for (rank, part) in parts.into_iter().filter(|(_, part)| !part.is_empty()) {
            Arc::make_mut(&mut self.dictionary).add(part, rank, layer.needs.changes, &self.shape);
        }
    }
}

impl Layers {
    /// The code of each language that the game or a mod has translations for, sorted.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        let parts = self.packs().iter().flat_map(|layer| layer.pack.index.parts.keys());
        distinct(parts.filter_map(|name| name.strip_prefix(part::LANGUAGE))).into_iter()
    }

    /// The language that has been set, if any.
    pub fn language(&self) -> Option<&str> {
        Some(&self.0.language.as_ref()?.code)
    }

    /// Has records be read in a language such as `pt-BR`, also those of mods that are added later.
    /// A text that it lacks comes from `pt`, or else stays as its source has it. So any code will
    /// do, the player's locale too. An empty one goes back to the source.
    ///
    /// No language is read from a pack before this is called.
    pub fn set_language(&mut self, code: &str) -> Result<(), Error> {
        let code = normal_language(code);
        let mut language = None;
        if !code.is_empty() {
            let mut new =
                Language { code, shape: self.shape_in_use()?, dictionary: Arc::default() };
            for layer in self.packs() {
                new.add(layer, new.read(layer)?);
            }
            language = Some(new);
        }

        Arc::make_mut(&mut self.0).language = language;
        Ok(())
    }

    pub(crate) fn shape_in_use(&self) -> Result<Arc<Shape>, Error> {
        if let Some(shape) = self.0.merged.as_ref().map(Merged::shape).or(self.0.shape.get()) {
            return Ok(shape.clone());
        }

        let shape = self.packs()[0].pack.clone().shape()?;
        Ok(self.0.shape.get_or_init(|| shape.into()).clone())
    }

    /// What translates a record of `table`, given its id. `None` if there is nothing to do.
    pub(super) fn translator(&self, table: &str) -> Option<impl Fn(&str, &mut Fields)> {
        let language = self.0.language.as_ref()?;
        let (dictionary, shape) =
            language.dictionary.table(table).zip(language.shape.get(table))?;
        Some(move |id: &str, record: &mut Fields| dictionary.translate(shape, id, record))
    }
}
