//! Finds an id's word where nothing says whether it is that id: in the `data` fields of a game
//! file's tables, and in the text files that no table reads.

use std::ops::Range;

use modpacker_core::index::FILES;
use modpacker_core::{Content, MAX_TEXT, Source};

use crate::kind::Kind;
use crate::{Analysis, Error, Place};

/// A small number may stand a million times in a map.
const MAX_PER_FILE: usize = 1000;

impl Analysis {
    /// In order of place, and one for each line of a file that is not a table.
    pub fn possible_uses(&self, kind: Kind, id: &str) -> Result<Vec<Place>, Error> {
        if !self.summary.schema().is_some_and(|schema| schema.settings.loads_any_file) {
            return Ok(Vec::new());
        }
        // A path may be written from any folder.
        let word = if kind.name == FILES { id.rsplit('/').next().unwrap_or(id) } else { id };

        let mut values = self.model.unchecked.clone();
        values
            .retain(|span| self.text(*span).is_some_and(|text| find(text, word).next().is_some()));
        values.sort_unstable();
        values.dedup();
        let by_file = values.chunk_by(|a, b| a.file == b.file);
        let mut places = Vec::from_iter(
            by_file.flat_map(|it| it.iter().take(MAX_PER_FILE)).map(|it| self.place(*it)),
        );

        // Only a part of a map is read, so the rest is searched as any other text is.
        let certain = self
            .occurrences()
            .map(|it| it.span)
            .chain(self.uses(kind, id).into_iter().map(|it| it.span));
        let in_maps = certain
            .chain(values)
            .filter(|span| span.range().is_some() && self.file(span.file).is_map());
        let mut known = Vec::from_iter(in_maps);
        known.sort_unstable();

        for file in &self.summary.files {
            if file.read_as.is_some() && !file.is_map()
                || file.facts.content != Content::Text
                || file.facts.size > MAX_TEXT
            {
                continue;
            }

            let source = Source::decode_with(&file.read()?, self.summary.config.encoding);
            let mut found = Vec::from_iter(find(&source.text, word));
            found.retain(|range| file.id.span(range.clone()).position_among(&known).is_none());
            found.dedup_by_key(|range| source.line_of(range.start));
            found.truncate(MAX_PER_FILE);
            places.extend(found.into_iter().map(|range| Place::within(&file.path, &source, range)));
        }

        places.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(places)
    }
}

/// Where `word` is not a part of a longer one.
fn find<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let goes_on =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || c.is_lowercase() || c.is_uppercase();
    let all = text.match_indices(word).map(|(start, _)| start..start + word.len());
    all.filter(move |it| {
        !text[..it.start].ends_with(goes_on) && !text[it.end..].starts_with(goes_on)
    })
}
