//! The words in an attribute, whatever their letter case and spacing.

use std::collections::BTreeSet;

use modpacker_core::rules::UNKNOWN_VALUE;
use modpacker_core::schema::{Form, Schema, Severity};
use modpacker_core::{Finding, Findings, nearest, shown, spelling};

use crate::aliases::Context;
use crate::heroquest::prose;
use crate::heroquest::rules::NEAR_KEYWORD;
use crate::heroquest::xml::Attribute;

/// A shorter word is one letter away from too many others: `elk` is no typo for `elf`.
const SHORTEST_TYPO: usize = 4;

/// A word as records hold it.
pub(super) fn normal(word: &str) -> String {
    prose::one_line(&spelling::made_plain(word)).to_lowercase()
}

/// The guide's words of one kind, in the schema's order.
pub(super) fn keywords(
    schema: &'static Schema,
    kind: &'static str,
) -> impl Iterator<Item = (&'static str, &'static Form)> + Clone {
    let forms = schema.vocabularies["keywords"].forms.iter();
    forms
        .filter(move |(_, form)| form.kind.as_deref() == Some(kind))
        .map(|(name, form)| (&**name, form))
}

/// One attribute that is being read.
pub(super) struct AttributeWords<'a, 'f> {
    pub context: &'a Context<'a>,
    pub attribute: Attribute<'a>,
    pub findings: &'f mut Findings,
}

impl<'a> AttributeWords<'a, '_> {
    /// The keyword of `kind` that `word` spells, under its main name.
    pub(super) fn keyword(&self, kind: &'static str, word: &str) -> Option<&'static str> {
        let word = normal(word);
        let mut known = keywords(self.context.schema, kind);
        known.find(|(name, form)| *name == word || form.aliases.contains(&word)).map(|it| it.0)
    }

    /// Every way to spell a keyword of `kind`.
    pub(super) fn spellings(&self, kind: &'static str) -> Vec<&'static str> {
        let known = keywords(self.context.schema, kind);
        known
            .flat_map(|(name, it)| [name].into_iter().chain(it.aliases.iter().map(String::as_str)))
            .collect()
    }

    /// The finding for a `word` that is none of `choices`.
    pub(super) fn unknown(&self, word: &'a str, choices: &[&str]) -> Finding {
        let message = format!("`{}` cannot be `{}`", self.attribute.name, shown(word));
        let finding = UNKNOWN_VALUE.at(self.attribute.at(word), message);
        finding.suggest_among(&normal(word), choices.iter().copied())
    }

    /// The finding for a `word` of the modder's own that is very like one of `known`.
    pub(super) fn near_miss(&self, word: &'a str, known: &[&str]) -> Option<Finding> {
        if word.len() < SHORTEST_TYPO {
            return None;
        }

        let meant = nearest(&normal(word), known.iter().copied())?;
        let message = format!("`{}` is read as a word of your own", shown(word));
        Some(NEAR_KEYWORD.at(self.attribute.at(word), message).suggest(Some(meant)))
    }

    /// The items between commas. Where an item is several `known` words, the commas were
    /// forgotten: that is reported, and they are taken apart.
    pub(super) fn items(&mut self, known: impl Fn(&Self, &str) -> bool) -> Vec<&'a str> {
        let mut items = Vec::new();
        for item in self.attribute.items(&[',']) {
            let separates = |c: char| c.is_whitespace() || matches!(c, ';' | '/' | '+' | '|');
            let parts: Vec<_> = item.split(separates).filter(|part| !part.is_empty()).collect();
            if parts.is_empty() || !parts.iter().all(|part| known(self, part)) {
                items.push(item);
                continue;
            }
            if parts.len() > 1 {
                let (at, fixed) = (self.attribute.at(item), parts.join(", "));
                let message = format!("the words in `{}` need commas between them", shown(item));
                let finding =
                    NEAR_KEYWORD.at(at, message).help(format!("write `{}`", shown(&fixed)));
                let is_typed = self.context.folder.text_at(at).is_some_and(|it| it.text == item);
                self.findings.push(if is_typed { finding.fix(at, fixed) } else { finding });
            }
            items.extend(parts);
        }
        items
    }

    /// A list that takes any word, where the id list `kind` has the usual ones.
    pub(super) fn open_list(&mut self, kind: &str) -> BTreeSet<String> {
        // "Chaos Dwarf" is one tag, though both its words are tags too.
        let spaced = !self.attribute.value.contains([';', '/', '+', '|']) && kind == "tags";
        let items = self.items(|words, part| !spaced && words.is_usual(kind, &normal(part)));
        items.into_iter().map(|item| self.open_word(kind, item)).collect()
    }

    /// One word of such a list.
    pub(super) fn open_word(&mut self, kind: &str, word: &'a str) -> String {
        let alias = if kind == "tags" { self.keyword("tag", word) } else { None };
        let plain = alias.map_or_else(|| normal(word), String::from);
        if !self.is_usual(kind, &plain) {
            let usual =
                Vec::from_iter(self.context.schema.ids[kind].ids.iter().map(String::as_str));

            if let Some(finding) = self.near_miss(word, &usual) {
                let note = finding.severity(Severity::Note);
                self.findings.push(note.unless_known("if you do mean it,", kind, &plain));
            }
        }
        plain
    }

    fn is_usual(&self, kind: &str, word: &str) -> bool {
        let mut own = self.context.known.get(kind).into_iter().flatten();
        self.context.schema.ids[kind].ids.iter().any(|usual| usual == word)
            || own.any(|own| own.to_lowercase() == word)
    }
}
