//! The names that a script compares with a fixed word. A translation would change the outcome.

use std::collections::BTreeSet;

use modpacker_core::{Text, fold};

use super::cells::Cell;
use super::dynamic::NAME_CODES;
use super::reader::{DeferredCheck, Reader};
use super::world::World;

/// The starts of the cookies that give a name, in lower case, and the table of that name.
const NAME_COOKIES: [(&str, &str); 5] = [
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
    let [a, b, ..] = cells else { return };
    if !reader.context.wants_texts {
        return;
    }

    let (a, b) = (fold(a.piece.text), fold(b.piece.text));
    for (computed, word) in [(&a, b.as_str()), (&b, a.as_str())] {
        if word.is_empty() {
            continue;
        }
        for table in tables_named_in(computed) {
            let test = NameTest { table, word: word.into(), is_search };
            reader.check_later(DeferredCheck::NameTest(test.into()));
        }
    }
}

/// The tables of the names that are filled into `text`, which is in lower case.
fn tables_named_in(text: &str) -> impl Iterator<Item = &'static str> {
    let has_code = |letter: u8| text.contains(&format!("%{}", letter.to_ascii_lowercase() as char));
    let codes = NAME_CODES.iter().filter(move |code| has_code(code.letter));
    let cookies = NAME_COOKIES.iter().filter(|(start, _)| text.contains(start));
    codes.map(|code| code.table).chain(cookies.map(|(_, table)| *table))
}

pub(super) fn keep_untranslated(world: &mut World) {
    let tests = BTreeSet::from_iter(world.checks.iter().filter_map(|check| match check {
        DeferredCheck::NameTest(test) => Some(test),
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
