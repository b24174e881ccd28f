//! Combat dice: how many of which colour, the face that counts, and what may be rolled again.

use std::collections::BTreeMap;

use modpacker_core::schema::Severity;
use modpacker_core::shown;
use modpacker_format::{Fields, Value};

use super::words::{AttributeWords, keywords, normal};
use crate::heroquest::rules::COMBAT_DICE;

/// How many dice there are of each colour.
pub(super) struct Dice(BTreeMap<&'static str, u32>);

impl Dice {
    pub(super) fn count(&self) -> u32 {
        self.0.values().sum()
    }

    pub(super) fn by_colour(&self) -> Fields {
        self.0
            .iter()
            .filter(|(_, count)| **count > 0)
            .map(|(name, count)| (*name, *count))
            .collect()
    }
}

pub(super) fn read(words: &mut AttributeWords) -> Option<Dice> {
    let (name, text) = (words.attribute.name, words.attribute.value.trim());
    if let Ok(count) = text.parse() {
        return Some(Dice([("white", count)].into()));
    }
    let colours = keywords(words.context.schema, "die");
    let mut dice = BTreeMap::new();
    let counted = text.split_inclusive(|_| true).try_for_each(|letter| {
        let mut colours = colours.clone();
        let (colour, _) = colours.find(|(_, die)| die.aliases[0].eq_ignore_ascii_case(letter))?;
        *dice.entry(colour).or_default() += 1;
        Some(())
    });
    if counted.is_some() {
        return Some(Dice(dice));
    }

    let why = match normal(text) {
        number if number.parse::<f64>().is_ok_and(|it| it < 0.0) => "dice cannot be negative",
        number if number.bytes().all(|it| it.is_ascii_digit()) => "that is too many dice",
        mix if mix.contains(char::is_numeric) && mix.contains(char::is_alphabetic) => {
            "a number and letters do not mix, so two white dice and a black one are `WWB`"
        }
        _ => "give a whole number of white dice, or one letter for each die with nothing between",
    };
    let letters =
        colours.map(|(colour, die)| format!("`{}` {colour}", die.aliases[0].to_uppercase()));
    let finding = COMBAT_DICE
        .at(words.attribute.at(text), format!("`{name}` cannot be `{}`: {why}", shown(text)));
    words
        .findings
        .push(finding.help(format!("the letters are {}", Vec::from_iter(letters).join(", "))));
    None
}

/// Whether two values give the same dice, as `3` and `www` do.
pub(super) fn same(one: &str, other: &str) -> bool {
    let meaning = |text: &str| {
        let mut letters = Vec::from_iter(normal(text).chars());
        letters.sort_unstable();
        match text.trim().parse() {
            Ok(count) => Ok(count),
            Err(_) if letters.iter().all(|letter| *letter == 'w') => Ok(letters.len()),
            Err(_) => Err(letters),
        }
    };
    meaning(one) == meaning(other)
}

pub(super) fn symbol(words: &mut AttributeWords) -> Option<&'static str> {
    let word = words.attribute.value.trim();
    let symbol = words.keyword("symbol", word);
    if symbol.is_none() {
        let finding = words.unknown(word, &words.spellings("symbol"));
        words.findings.push(finding.severity(Severity::Error));
    }
    symbol
}

/// A phrase that is not among the `phrases` is reported, and kept for the card.
pub(super) fn rerolls(phrases: &[String], words: &mut AttributeWords) -> Value {
    let choices = Vec::from_iter(phrases.iter().map(String::as_str));
    let mut rerolls = Vec::new();
    for item in words.attribute.items(&[',']) {
        let phrase = normal(item);
        if !phrases.contains(&phrase) {
            words.findings.push(words.unknown(item, &choices));
        }
        rerolls.push(phrase);
    }
    rerolls.sort_unstable();
    rerolls.into()
}
