//! What a game replaces in a text, or takes as markup. A translation must keep all of it.

mod braces;
mod compare;
mod form;
mod printf;
mod tags;

use std::ops::Range;

use modpacker_core::TextSyntax;
use regex_lite::Regex;

pub(crate) use self::compare::Strictness;

/// Of a placeholder or a tag, which bounds the search for its end.
const LONGEST: usize = 200;

/// The placeholders of one game.
#[derive(Clone, Copy)]
pub(crate) enum Markup<'a> {
    BuiltIn(TextSyntax),
    /// The usual ones, and those that its game file lists.
    Usual(&'a [Regex]),
}

#[derive(Clone, Debug)]
pub(crate) struct Placeholder {
    pub range: Range<usize>,
    /// Two with the same key mean the same, as `%s` and `%1$s` may.
    pub key: String,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    /// The game is known to read it.
    Own,
    Braces,
    Printf,
    /// `%1`.
    Numbered,
    /// The `%i` of "50%ig", or any other `%` that starts no placeholder.
    StrayPercent,
    /// A `{` or a `}` that is no part of a placeholder.
    StrayBrace,
    OpeningTag,
    ClosingTag,
    /// `<word>` that nothing closes, which may be prose.
    LoneTag,
    /// The `red` of `<color=red>`.
    TagValue,
}

impl Style {
    fn is_stray(self) -> bool {
        matches!(self, Self::StrayPercent | Self::StrayBrace)
    }
}

/// A placeholder, and how it is written.
type Occurrence<'a> = (Placeholder, &'a str);

/// How many placeholders without a number have been seen. They take their values in turn.
#[derive(Default)]
struct Unnumbered {
    braces: usize,
    printf: usize,
}

impl Markup<'_> {
    /// In order. One within another has the range of the outer one.
    pub(crate) fn find(self, text: &str) -> Vec<Placeholder> {
        let patterns = if let Self::Usual(patterns) = self { patterns } else { &[] };
        let listed = patterns.iter().flat_map(|pattern| pattern.find_iter(text));
        let mut listed = Vec::from_iter(listed.map(|it| it.range()).filter(|it| !it.is_empty()));
        listed.sort_by_key(|range| (range.start, std::cmp::Reverse(range.end)));
        let mut listed = listed.into_iter().peekable();

        let (mut found, mut unnumbered, mut end) = (Vec::new(), Unnumbered::default(), 0);
        for (start, sign) in text.char_indices() {
            if start < end {
                continue;
            }
            while listed.next_if(|range| range.start < start).is_some() {}

            let here = match listed.next_if(|range| range.start == start) {
                Some(range) => Some((range.len(), vec![(text[range].into(), Style::Own)])),
                None if sign.is_ascii_punctuation() => self.at(text, start, &mut unnumbered),
                None => None,
            };
            if let Some((length, keys)) = here {
                end = start + length;
                let placeholder = |(key, style)| Placeholder { range: start..end, key, style };
                found.extend(keys.into_iter().map(placeholder));
            }
        }

        tags::pair(&mut found);
        found
    }

    /// The length of what stands at `start`, and the key of each placeholder in it.
    fn at(
        self,
        text: &str,
        start: usize,
        unnumbered: &mut Unnumbered,
    ) -> Option<(usize, Vec<(String, Style)>)> {
        let rest = &text[start..];
        match self {
            Self::BuiltIn(syntax) => match (syntax.placeholder)(rest) {
                Some((length, key)) if key.is_empty() => Some((length, Vec::new())),
                Some((length, key)) => Some((length, vec![(key, Style::Own)])),
                None if syntax.has_tags && rest.starts_with('<') => tags::at(rest),
                None => None,
            },
            Self::Usual(_) if rest.starts_with("%%") => Some((2, Vec::new())),
            Self::Usual(_) if rest.starts_with('%') => {
                let (length, key, style) = printf::at(text, start, &mut unnumbered.printf);
                Some((length, vec![(key, style)]))
            }
            Self::Usual(_) => match braces::at(rest, &mut unnumbered.braces) {
                Some((length, keys)) => {
                    Some((length, keys.into_iter().map(|key| (key, Style::Braces)).collect()))
                }
                None if rest.starts_with("{{") || rest.starts_with("}}") => Some((2, Vec::new())),
                None if rest.starts_with(['{', '}']) => {
                    Some((1, vec![(rest[..1].into(), Style::StrayBrace)]))
                }
                None => tags::at(rest),
            },
        }
    }

    /// Each that `text` has, as it is written.
    pub(crate) fn list(self, text: &str) -> Vec<&str> {
        let found = self.find(text).into_iter().filter(|it| !it.style.is_stray());
        let mut seen = foldhash::HashSet::default();
        found.map(|it| &text[it.range]).filter(|written| seen.insert(*written)).collect()
    }

    /// The parts of `text` in turn, each with whether it is a placeholder.
    pub(crate) fn split(self, text: &str) -> Vec<(&str, bool)> {
        let (mut parts, mut end) = (Vec::new(), 0);
        for Placeholder { range, .. } in self.find(text) {
            if range.start >= end {
                parts.extend([(&text[end..range.start], false), (&text[range.clone()], true)]);
                end = range.end;
            }
        }
        parts.push((&text[end..], false));
        parts
    }
}

/// What stands before the first `end` in `text`, if that is near.
fn until<'a>(text: &'a str, end: &str) -> Option<&'a str> {
    let near = text.char_indices().nth(LONGEST).map_or(text, |(at, _)| &text[..at]);
    Some(&text[..near.find(end)?])
}

/// The name that `text` starts with, and the rest.
fn name(text: &str) -> (&str, &str) {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-');
    text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()))
}
