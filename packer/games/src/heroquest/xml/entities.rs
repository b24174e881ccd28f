//! The entities that a DOCTYPE declares, and a bound on the text that they may stand for.
//!
//! The parser limits how deep they nest, but not how often a long one is used.

use std::collections::HashMap;

use super::fix::{MAX_ATTRIBUTES, name_length};

pub(super) const TOO_MUCH: &str = "this file's entities expand to too much text: the limits are 1000 \
    entities, 10 levels and 4 MB of text in all";

const MAX_ENTITIES: usize = 1000;
const MAX_DEPTH: usize = 10;
const MAX_EXPANSION: usize = 4 << 20;
/// What a use costs besides its text, so that empty entities are bounded too.
const COST_OF_A_USE: usize = 16;

#[derive(Default)]
pub(super) struct Entities<'a> {
    /// `None` for an entity that stands in another file.
    values: HashMap<&'a str, Option<&'a str>>,
    declared: usize,
    spent: usize,
}

pub(super) enum Use {
    Fine,
    Undeclared,
    External,
    TooMuch,
}

impl<'a> Entities<'a> {
    /// Notes the declaration that follows `<!ENTITY`. False if it is past a limit.
    pub(super) fn declare(&mut self, declaration: &'a str) -> bool {
        let (name, rest) = declaration.split_at(name_length(declaration));
        let rest = rest.trim_start();
        let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''));
        let value = quote.and_then(|quote| rest[1..].split(quote).next());
        self.values.entry(name).or_insert(value);
        self.declared += 1;
        // Tags inside an entity escape the limits that the rest of the text is held to.
        let heavy =
            |tags: &str| tags.contains("xmlns") || tags.matches('=').count() > MAX_ATTRIBUTES;
        self.declared <= MAX_ENTITIES && !value.is_some_and(|it| it.contains('<') && heavy(it))
    }

    pub(super) fn spend(&mut self, name: &str) -> Use {
        match self.values.get(name).copied() {
            None => Use::Undeclared,
            Some(None) => Use::External,
            Some(Some(_)) if self.expand(name, 1) => Use::Fine,
            Some(Some(_)) => Use::TooMuch,
        }
    }

    fn expand(&mut self, name: &str, depth: usize) -> bool {
        let Some(&Some(value)) = self.values.get(name) else { return true };
        self.spent += value.len() + COST_OF_A_USE;
        let mut inner = value.split('&').skip(1).map(|rest| &rest[..name_length(rest)]);
        depth <= MAX_DEPTH
            && self.spent <= MAX_EXPANSION
            && inner.all(|name| self.expand(name, depth + 1))
    }
}

/// The characters that people most often write by their HTML names, which XML lacks.
pub(super) fn html_character(name: &str) -> Option<char> {
    #[rustfmt::skip]
    const NAMES: [(&str, char); 17] = [
        ("nbsp", '\u{a0}'), ("auml", 'ä'), ("ouml", 'ö'), ("uuml", 'ü'), ("Auml", 'Ä'),
        ("Ouml", 'Ö'), ("Uuml", 'Ü'), ("szlig", 'ß'), ("eacute", 'é'), ("ndash", '–'),
        ("mdash", '—'), ("hellip", '…'), ("lsquo", '‘'), ("rsquo", '’'), ("ldquo", '“'),
        ("rdquo", '”'), ("copy", '©'),
    ];
    NAMES.iter().find(|(known, _)| *known == name).map(|(_, c)| *c)
}
