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

/// What a script does with a name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameTest {
    /// It compares a name of this table.
    Direct(&'static str, Word),
    /// It compares a cookie, which may hold any name that is stored in one.
    OfCookie(Word),
    /// It puts a name of this table into a cookie.
    Stored(&'static str),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Word {
    folded: String,
    /// One may be a part of the other.
    is_search: bool,
}

/// The tables of the names that are filled into `text`, which is in lower case.
fn tables_named_in(text: &str) -> impl Iterator<Item = &'static str> {
    let has_code = |letter: u8| text.contains(&format!("%{}", letter.to_ascii_lowercase() as char));
    let codes = NAME_CODES.iter().filter(move |code| has_code(code.letter));
    let cookies = NAME_COOKIES.iter().filter(|(start, _)| text.contains(start));
    codes.map(|code| code.table).chain(cookies.map(|(_, table)| *table))
}

/// `cells` are what `STRCMP` or `STRSTR` compares.
pub(super) fn note(is_search: bool, cells: &[Cell], reader: &mut Reader) {
    let ([a, b, ..], true) = (cells, reader.context.wants_texts) else { return };
    let (a, b) = (fold(a.piece.text), fold(b.piece.text));

    for (computed, word) in [(&a, &b), (&b, &a)].into_iter().filter(|(_, word)| !word.is_empty()) {
        let word = Word { folded: word.clone(), is_search };
        for table in tables_named_in(computed) {
            reader
                .check_later(DeferredCheck::NameTest(NameTest::Direct(table, word.clone()).into()));
        }
        if computed.contains("#<") {
            reader.check_later(DeferredCheck::NameTest(NameTest::OfCookie(word).into()));
        }
    }
}

/// `cells` are those of a command that sets a cookie.
pub(super) fn note_stored(cells: &[Cell], reader: &mut Reader) {
    if !reader.context.wants_texts {
        return;
    }

    for value in cells.iter().skip(1) {
        for table in tables_named_in(&fold(value.piece.text)) {
            reader.check_later(DeferredCheck::NameTest(NameTest::Stored(table).into()));
        }
    }
}

pub(super) fn keep_untranslated(world: &mut World) {
    let tests = BTreeSet::from_iter(world.checks.iter().filter_map(|check| match check {
        DeferredCheck::NameTest(test) => Some(&**test),
        _ => None,
    }));

    let is_compared = |text: &Text| {
        let is_name = matches!(text.field.as_str(), "name" | "actor") || text.table == "tokens";
        let is_stored = tests.contains(&NameTest::Stored(text.table));
        is_name
            && tests.iter().any(|test| match test {
                NameTest::Direct(table, word) => *table == text.table && word.matches(text),
                NameTest::OfCookie(word) => is_stored && word.matches(text),
                NameTest::Stored(_) => false,
            })
    };
    world.reading.texts.all.retain(|text| !is_compared(text));
}

impl Word {
    fn matches(&self, text: &Text) -> bool {
        let name = fold(&text.source);
        if self.is_search {
            name.contains(&self.folded) || self.folded.contains(&name)
        } else {
            name == self.folded
        }
    }
}
