//! The names that a script compares with a fixed word. A translation would change the outcome.

use std::collections::BTreeSet;

use modpacker_core::{Text, fold};

use super::cells::Cell;
use super::reader::{Check, Reader};
use super::world::World;

/// What gives a name, in lower case, and the table of that name.
const NAMES: [(&str, &str); 12] = [
    ("%i", "items"),
    ("%s", "spells"),
    ("%t", "tokens"),
    ("%z", "trophies"),
    ("%m", "monsters"),
    ("%k", "monsters"),
    ("%c", "levels"),
    ("#<item.name", "items"),
    ("#<spell.name", "spells"),
    ("#<monster.name", "monsters"),
    ("#<str.mapname", "maps"),
    ("#<str.actorname", "scenes"),
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NameTest {
    table: &'static str,
    /// Folded.
    word: String,
    /// One may be a part of the other.
    is_search: bool,
}

/// `cells` are what `STRCMP` or `STRSTR` compares.
pub(super) fn note(is_search: bool, cells: &[Cell], reader: &mut Reader) {
    let ([a, b, ..], true) = (cells, reader.context.wants_texts) else { return };
    let (a, b) = (fold(a.piece.text), fold(b.piece.text));

    for (computed, word) in [(&a, &b), (&b, &a)] {
        for (code, table) in NAMES {
            if computed.contains(code) && !word.is_empty() {
                let test = NameTest { table, word: word.clone(), is_search };
                reader.check_later(Check::NameTest(test.into()));
            }
        }
    }
}

pub(super) fn keep_untranslated(world: &mut World) {
    let tests = BTreeSet::from_iter(world.checks.iter().filter_map(|check| match check {
        Check::NameTest(test) => Some(test),
        _ => None,
    }));
    world.reading.texts.all.retain(|text| !tests.iter().any(|test| test.matches(text)));
}

impl NameTest {
    fn matches(&self, text: &Text) -> bool {
        let is_name = matches!(text.field.as_str(), "name" | "actor") || text.table == "tokens";
        if text.table != self.table || !is_name {
            return false;
        }

        let name = fold(&text.source);
        if self.is_search {
            name.contains(&self.word) || self.word.contains(&name)
        } else {
            name == self.word
        }
    }
}
