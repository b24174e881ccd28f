//! Which texts players read, and so are to be translated.

use modpacker_core::schema::TypeName;
use modpacker_core::tree::Node;

use super::guess::{Game, Guess, GuessedType};
use crate::names::words;

/// What the name of such a field ends in.
const NAMES: &str = "\
    name names title label caption heading subtitle text texts description desc summary message \
    messages msg str plural tooltip hint hints tip tips flavor flavour lore dialog dialogue speech \
    greeting prompt question answer quote blurb bio story";
/// What such a name does not start with.
const NOT_FOR_PLAYERS: &str = "file path class internal debug dev code script font sprite sound";

/// Whether many of `values` are written as people write, and not as ids are.
pub(super) fn looks_like_prose(values: &[&Node]) -> bool {
    let is_prose = |text: &&str| {
        let is_capitalised = text
            .starts_with(|c: char| c.is_alphabetic() && !c.is_ascii_lowercase())
            && !text.contains(['_', '/', '.'])
            && !text.bytes().skip(1).any(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        is_capitalised || text.trim().contains(' ') && text.contains(char::is_alphabetic)
    };
    let texts =
        Vec::from_iter(values.iter().filter_map(|it| it.text()).filter(|it| !it.is_empty()));
    !texts.is_empty() && texts.iter().copied().filter(is_prose).count() * 3 >= texts.len()
}

pub(super) fn mark(game: &mut Game) {
    for (table, fields) in &mut game.tables {
        for (name, guess) in fields.iter_mut().filter(|(name, _)| !table.id.fields.contains(name)) {
            if table.group.iter().any(|sample| sample.translated.contains(name)) {
                (guess.ty, guess.translate) = (GuessedType::Plain(TypeName::Text), true);
            } else {
                mark_within(guess, name);
            }
        }
    }
    for (name, guess) in &mut game.shapes {
        mark_within(guess, name);
    }
}

fn mark_within(guess: &mut Guess, name: &str) {
    if guess.ty == GuessedType::Plain(TypeName::Text) {
        guess.translate = guess.is_prose && is_for_players(name);
    }

    let is_map = matches!(guess.ty, GuessedType::Map(_));
    for (part, inner) in guess.ty.inner_mut().into_iter().skip(usize::from(is_map)) {
        mark_within(inner, part.unwrap_or(name));
    }
}

fn is_for_players(name: &str) -> bool {
    let is_among = |word: &String, list: &str| list.split(' ').any(|it| it == word);
    let words = words(name);
    words.last().is_some_and(|last| is_among(last, NAMES))
        && !words.iter().any(|word| is_among(word, NOT_FOR_PLAYERS))
}
