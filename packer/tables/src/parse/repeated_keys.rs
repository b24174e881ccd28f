//! A tree has one place for a key. TOML and XML may spell it several times, and a rename needs them all.

use foldhash::HashMap;
use modpacker_core::{Piece, Span};

use super::Format;

#[derive(Default)]
pub(crate) struct RepeatedKeys {
    groups: Vec<Vec<Span>>,
    group_of: HashMap<Span, usize>,
}

impl RepeatedKeys {
    /// `piece` is a whole file that has been parsed.
    pub(crate) fn of(piece: Piece, format: Format) -> Self {
        /// A record's id stands at the top of a file, or under its table's name.
        const DEPTH_OF_IDS: usize = 2;

        Self::new(match format {
            Format::Toml => super::toml_keys::places_of_keys(piece, DEPTH_OF_IDS),
            #[cfg(feature = "xml")]
            Format::Xml => super::xml::places_of_keys(piece),
            _ => Vec::new(),
        })
    }

    pub(crate) fn of_game_file(piece: Piece) -> Self {
        Self::new(super::toml_keys::places_of_keys(piece, usize::MAX))
    }

    fn new(mut groups: Vec<Vec<Span>>) -> Self {
        groups.retain(|spans| spans.len() > 1);

        let mut group_of = HashMap::default();
        for (position, spans) in groups.iter().enumerate() {
            group_of.extend(spans.iter().map(|span| (*span, position)));
        }
        Self { groups, group_of }
    }

    pub(crate) fn others(&self, key: Span) -> impl Iterator<Item = Span> {
        let group = self.group_of.get(&key).map_or(&[][..], |group| &self.groups[*group]);
        group.iter().copied().filter(move |span| *span != key)
    }
}
