//! A game file's text as parts of Rust. Nothing that comes out can end a comment or a string.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::names::words;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct super trait \
    true try type typeof unsafe unsized use virtual where while yield";

/// Hands out identifiers, each once.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    pub(super) fn without(taken: &str) -> Self {
        Self(taken.split(' ').map(String::from).collect())
    }

    /// `hit_points`.
    pub(super) fn snake(&mut self, name: &str) -> String {
        let name = ascii_words(name).join("_");
        let name = if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name
        } else {
            format!("n{name}")
        };
        self.free(&name, "_")
    }

    /// `HitPoints`.
    pub(super) fn camel(&mut self, name: &str) -> String {
        let capitalised = |word: &String| word[..1].to_uppercase() + &word[1..];
        let name = String::from_iter(ascii_words(name).iter().map(capitalised));
        let name = if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name
        } else {
            format!("N{name}")
        };
        self.free(&name, "")
    }

    fn free(&mut self, name: &str, joint: &str) -> String {
        let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
        let mut free = if is_keyword { format!("{name}_") } else { name.into() };
        let mut count = 1;
        while !self.0.insert(free.clone()) {
            count += 1;
            free = format!("{name}{joint}{count}");
        }
        free
    }
}

/// The variant of each of a choice's words. Where words differ only in their signs, as `A+`, `A`
/// and `A-` do, those are spelt out, so that no variant seems to stand for another word.
/// `code` gives the name that the game file has for a word.
pub(super) fn variants<'w>(
    words: &'w [String],
    code: impl Fn(&str) -> Option<&'w String>,
) -> Vec<(&'w str, String)> {
    let mut seen = HashSet::new();
    let words: Vec<_> =
        words.iter().map(String::as_str).filter(|word| seen.insert(*word)).collect();
    let mut alike = HashMap::<_, usize>::new();
    for word in &words {
        *alike.entry(Names::default().camel(word)).or_default() += 1;
    }

    let spelt = |word: &str| match (code(word), alike[&Names::default().camel(word)]) {
        (Some(code), _) => code.clone(),
        (None, 1) => word.to_owned(),
        _ => with_signs_spelt(word),
    };
    // A word that is spelt as its variant is has the first claim to that.
    let mut order: Vec<_> = (0..words.len()).collect();
    order.sort_by_cached_key(|at| {
        let word = words[*at];
        (code(word).is_none(), Names::default().camel(word) != word, spelt(word) != word)
    });

    let mut names = Names::default();
    let mut variants: Vec<_> =
        order.into_iter().map(|at| (at, names.camel(&spelt(words[at])))).collect();
    variants.sort();
    variants.into_iter().map(|(at, variant)| (words[at], variant)).collect()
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
    words(&String::from_iter(unaccented))
        .iter()
        .map(|word| word.chars().map(spelt).collect())
        .collect()
}

/// A string literal.
pub(super) fn literal(text: &str) -> String {
    format!("{text:?}")
}

/// One line for a doc comment. It cannot start a block of code, which would run as a test.
pub(super) fn doc(text: &str) -> String {
    let is_shown = |c: &char| c.is_ascii_graphic() || *c == ' ' || c.escape_debug().len() == 1;
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    let has_code_spans = !line.contains("``") && line.matches('`').count() % 2 == 0;
    let (mut escaped, mut is_in_code) = (String::new(), false);
    for c in line.chars().filter(is_shown) {
        is_in_code ^= c == '`' && has_code_spans;
        let is_markup = "[]<>~\\*".contains(c)
            || c == '`' && !has_code_spans
            || escaped.is_empty() && "-+#".contains(c);
        if is_markup && !is_in_code {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    // Four spaces could still come together where a hidden character stood between them.
    Vec::from_iter(escaped.split_whitespace()).join(" ")
}
