//! Identifiers for a game file's names. They are ASCII, so every language takes them.

use std::collections::HashMap;

use modpacker_core::capitalised;
use modpacker_format::Hash;
use unicode_normalization::UnicodeNormalization;

use super::model::Constant;
use crate::counts::counts;
use crate::names::words;

/// Hands out identifiers, each once. It has for each the last number that was put after it.
#[derive(Default)]
pub(super) struct Identifiers(HashMap<String, usize>);

impl Identifiers {
    pub(super) fn without(taken: &str) -> Self {
        Self(taken.split(' ').map(|name| (name.into(), 1)).collect())
    }

    /// `hit_points`.
    pub(super) fn snake(&mut self, name: &str) -> String {
        self.free(&with_first_letter(ascii_words(name).join("_"), 'n'), "_")
    }

    /// `HitPoints`.
    pub(super) fn camel(&mut self, name: &str) -> String {
        let name = ascii_words(name).iter().map(|word| capitalised(word)).collect();
        self.free(&with_first_letter(name, 'N'), "")
    }

    /// `name`, or else that with `separator` and a number after it.
    pub(super) fn free(&mut self, name: &str, separator: &str) -> String {
        let (mut free, mut count) = (name.to_owned(), self.0.get(name).copied().unwrap_or(1));
        while self.0.contains_key(&free) {
            count += 1;
            free = format!("{name}{separator}{count}");
        }

        self.0.insert(free.clone(), 1);
        self.0.insert(name.into(), count);
        free
    }
}

/// With `letter` in front, unless it starts with one.
fn with_first_letter(name: String, letter: char) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("{letter}{name}")
    }
}

/// A name for each word, which may come with the one that the game file has for it. Where words
/// differ only in their signs, as `A+`, `A` and `A-` do, those are spelt out, so that no name seems
/// to stand for another word.
pub(super) fn variants<'w>(
    words: impl Iterator<Item = (&'w str, Option<&'w String>)>,
) -> Vec<String> {
    let words =
        Vec::from_iter(words.map(|(word, code)| (word, code, Identifiers::default().camel(word))));
    let alike = counts(words.iter().map(|(.., plain)| plain));

    let spelt = |at: usize| match &words[at] {
        (_, Some(code), _) => (*code).clone(),
        (word, None, plain) if alike[plain] == 1 => (*word).to_owned(),
        (word, ..) => with_signs_spelt(word),
    };
    // A word that is spelt as its name is has the first claim to that.
    let mut order = Vec::from_iter(0..words.len());
    order.sort_by_cached_key(|at| {
        let (word, code, plain) = &words[*at];
        (code.is_none(), plain != word, spelt(*at) != *word)
    });

    let (mut names, mut variants) = (Identifiers::default(), vec![String::new(); words.len()]);
    for at in order {
        variants[at] = names.camel(&spelt(at));
    }
    variants
}

/// A name for each. Where several would have one name, none gets it. So a new record can take an old
/// one's name away, which the compiler then says, but it never comes to be meant by that.
pub(super) fn constant_names(constants: &[Constant]) -> Vec<String> {
    let plain = |Constant { label, .. }: &Constant| {
        let start = label.len() - label.trim_start_matches(is_separator).len();
        let (before, rest) = label.split_at(start);
        let (inner, after) = rest.split_at(rest.trim_end_matches(is_separator).len());
        Identifiers::default()
            .camel(&with_signs_spelt(&[before, &inner.replace(is_separator, " "), after].concat()))
    };
    let plain = Vec::from_iter(constants.iter().map(plain));
    let alike = counts(&plain);

    let mut names = Identifiers::default();
    let name = |(Constant { id, .. }, plain): (&Constant, &String)| match id.parse::<u64>() {
        _ if alike[plain] == 1 => names.free(plain, ""),
        Ok(number) => names.free(&format!("{plain}Id{number}"), ""),
        Err(_) => names.free(&format!("{plain}X{:.6}", Hash::of(id.as_bytes())), ""),
    };
    constants.iter().zip(&plain).map(name).collect()
}

/// Whether it only parts the words of an id, unless it stands at one end.
fn is_separator(c: char) -> bool {
    "-./:,'()".contains(c)
}

fn with_signs_spelt(word: &str) -> String {
    let mut spelt = String::new();
    for c in word.chars() {
        match c {
            '+' => spelt += " plus ",
            '-' => spelt += " minus ",
            '*' => spelt += " star ",
            '#' => spelt += " sharp ",
            '.' => spelt += " dot ",
            '%' => spelt += " percent ",
            '<' => spelt += " less ",
            '>' => spelt += " greater ",
            '=' => spelt += " equal ",
            _ if c.is_alphanumeric() || c == '_' || c == ' ' => spelt.push(c),
            _ => spelt += &format!(" u{:x} ", c as u32),
        }
    }
    spelt
}

/// Accents are dropped, and a letter of another alphabet is spelt by its number.
fn ascii_words(name: &str) -> Vec<String> {
    let unaccented = name.nfd().filter(|c| !unicode_normalization::char::is_combining_mark(*c));
    let spelt =
        |c: char| if c.is_ascii_alphanumeric() { c.into() } else { format!("u{:x}", c as u32) };
    let words = words(&String::from_iter(unaccented));
    words.iter().map(|word| word.chars().map(spelt).collect()).collect()
}
