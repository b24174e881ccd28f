//! Writes a value as JSON, RON, TOML or YAML, laid out as another value in its file is.

use std::ops::Range;

use modpacker_core::Span;
use modpacker_core::adding::{Addition, indent_at, line_at};
use modpacker_core::tree::Node;

use super::literal::{Entry, Literal, Shape};
use crate::escape::toml_key;
use crate::parse::Format;

/// YAML would not read these as texts.
const YAML_KEYWORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

pub struct Style {
    pub(super) format: Format,
    /// A record has a line for each field.
    pub(super) is_expanded: bool,
    /// One level of indentation.
    pub(super) indent: String,
    has_spaced_keys: bool,
    has_spaced_commas: bool,
    /// It has blanks inside its braces.
    is_padded: bool,
    has_trailing_commas: bool,
}

pub(super) fn range(span: Span) -> Range<usize> {
    span.range().unwrap_or_default()
}

/// Each line of `text` that holds something, after `margin`.
pub(super) fn indented(text: &str, margin: &str) -> String {
    let line = |line: &str| if line.is_empty() { String::new() } else { format!("{margin}{line}") };
    Vec::from_iter(text.split('\n').map(line)).join("\n")
}

impl Style {
    pub fn of_json(text: &str, example: Option<&Node>) -> Self {
        Self::of(Format::Json, text, example)
    }

    /// `example` is a record in `text`.
    pub(super) fn of(format: Format, text: &str, example: Option<&Node>) -> Self {
        let is_ron = format == Format::Ron;
        let mut style = Self {
            format,
            is_expanded: format != Format::Toml,
            indent: if is_ron { "    " } else { "  " }.into(),
            has_spaced_keys: true,
            has_spaced_commas: true,
            is_padded: format == Format::Toml,
            has_trailing_commas: is_ron,
        };
        let Some(at) = example.filter(|it| !it.is_scalar()).map(|it| range(it.content().span))
        else {
            return style;
        };

        let written = &text[at.clone()];
        if format == Format::Toml {
            let key = example.and_then(|it| it.members()?.first()).map(|it| range(it.at).end);
            style.has_spaced_keys = key.is_none_or(|end| !text[end..].starts_with('='));
        }
        if format == Format::Yaml && !written.starts_with(['{', '[']) {
            return style;
        }
        let Some(inside) = written.get(1..written.len().saturating_sub(1)) else { return style };
        style.is_expanded &= inside.trim_start_matches([' ', '\t']).starts_with('\n');
        if format == Format::Json && inside.contains("\":") && !inside.contains("\": ") {
            style.has_spaced_keys = false;
            style.has_spaced_commas = inside.contains(", \"");
        }
        style.is_padded = inside.starts_with(' ') || inside.contains("{ ");
        style.has_trailing_commas = inside.trim_end().ends_with(',');

        let first = at.start + 1 + inside.len() - inside.trim_start().len();
        if let Some(step) = indent_at(text, first).strip_prefix(indent_at(text, at.start))
            && style.is_expanded
        {
            style.indent = step.into();
        }
        style
    }

    /// A record, with a line for each field if others have that.
    pub fn record(&self, record: &Literal) -> String {
        self.value(record, usize::from(self.is_expanded))
    }

    /// So many `levels` of it have a line for each entry.
    pub fn value(&self, value: &Literal, levels: usize) -> String {
        match value {
            Literal::Plain(text) => text.clone(),
            Literal::Word(text) if self.can_be_bare(text) => text.clone(),
            Literal::Text(text) | Literal::Word(text) => {
                serde_json::Value::from(&**text).to_string()
            }
            Literal::Range(end) => {
                let ends =
                    ["min", "max"].map(|it| Entry::field(it, Literal::Plain(end.to_string())));
                self.nested(Shape::Group, &ends, 0)
            }
            Literal::Nested(shape, entries) => self.nested(*shape, entries, levels),
            Literal::Tagged(name, content) => match (self.format, &**content) {
                (Format::Ron, Literal::Nested(Shape::Group | Shape::Tuple, _)) => {
                    format!("{name}{}", self.value(content, levels))
                }
                (Format::Ron, _) => format!("{name}({})", self.value(content, levels)),
                (Format::Yaml, _) => format!("!{name} {}", self.value(content, levels)),
                _ => self.nested(Shape::Group, &[Entry::field(name, (**content).clone())], levels),
            },
        }
    }

    fn can_be_bare(&self, text: &str) -> bool {
        let is_of = |signs: &str| text.chars().all(|c| c.is_alphanumeric() || signs.contains(c));
        let is_keyword = YAML_KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text));
        match self.format {
            Format::Ron => is_of("_") && text.starts_with(|c: char| c.is_alphabetic() || c == '_'),
            Format::Yaml => {
                let is_word = text.starts_with(char::is_alphabetic) && !text.ends_with(' ');
                is_of("_-./ ") && is_word && !is_keyword
            }
            _ => false,
        }
    }

    pub(super) fn key(&self, key: &Literal) -> String {
        let text = key.text().unwrap_or_default();
        match self.format {
            Format::Toml => toml_key(text),
            Format::Json => self.value(&Literal::Text(text.into()), 0),
            _ => self.value(key, 0),
        }
    }

    pub(super) fn entry(&self, entry: &Entry, levels: usize) -> String {
        let between = match (self.format, self.has_spaced_keys) {
            (Format::Toml, true) => " = ",
            (Format::Toml, false) => "=",
            (_, true) => ": ",
            (_, false) => ":",
        };
        let key = entry.key.as_ref().map(|key| self.key(key) + between);
        key.unwrap_or_default() + &self.value(&entry.value, levels)
    }

    fn comma(&self) -> &'static str {
        if self.has_spaced_commas { ", " } else { "," }
    }

    fn nested(&self, shape: Shape, entries: &[Entry], levels: usize) -> String {
        let (open, close) = match shape {
            Shape::Tuple | Shape::Group if self.format == Format::Ron => ('(', ')'),
            Shape::List | Shape::Tuple => ('[', ']'),
            Shape::Group | Shape::Map => ('{', '}'),
        };
        let parts =
            Vec::from_iter(entries.iter().map(|it| self.entry(it, levels.saturating_sub(1))));
        if parts.is_empty() {
            return format!("{open}{close}");
        }
        if levels == 0 {
            let pad = if self.is_padded && open != '[' { " " } else { "" };
            return format!("{open}{pad}{}{pad}{close}", parts.join(self.comma()));
        }

        let last_comma = if self.has_trailing_commas { "," } else { "" };
        format!("{open}\n{}{last_comma}\n{close}", indented(&parts.join(",\n"), &self.indent))
    }
}

/// A list or a map that stands between brackets, in a file that has no fault.
pub struct Brackets<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub comments: &'a [Span],
    pub node: &'a Node<'a>,
}

impl Brackets<'_> {
    /// Adds `entries`, which are written already, after those that it has.
    pub fn append(&self, entries: &[String], style: &Style, addition: &mut Addition) {
        let Self { path, text, node, .. } = *self;
        let Range { start: open, end } = range(node.span);
        let (close, code_end) = (end - 1, self.end_of_code(end - 1));
        let keys = node.members().unwrap_or_default().iter().map(|member| member.at);
        let items = node.items().unwrap_or_default().iter().map(|item| item.span);
        let last = keys.chain(items).map(|span| range(span).start).max();

        // YAML wants a bracket on a later line indented, and TOML has no such line for a `}`.
        if last.is_none() && matches!(style.format, Format::Yaml | Format::Toml) {
            return addition.insert(path, code_end, entries.join(style.comma()));
        }

        let has_comma = text[..code_end].ends_with(',');
        if last.is_some() && !has_comma {
            addition.insert(path, code_end, ",");
        }
        let comma = if has_comma || last.is_none() && style.has_trailing_commas { "," } else { "" };

        let margin = match last {
            Some(last) => indent_at(text, last).to_owned(),
            None => format!("{}{}", indent_at(text, open), style.indent),
        };
        let starts_line = |at: usize| {
            text[line_at(text, at).start..at].trim_matches([' ', '\t', '"', '\'']).is_empty()
        };
        if last.is_some_and(|last| !starts_line(last)) {
            let blank = &style.comma()[1..];
            let all = entries.join(style.comma()).replace('\n', &format!("\n{margin}"));
            return addition.insert(path, code_end, format!("{blank}{all}{comma}"));
        }

        // A comment stays beside the entry that it is about.
        let at = text[..close].trim_end().len();
        addition.insert(path, at, format!("\n{}{comma}", indented(&entries.join(",\n"), &margin)));
        if last.is_none() && !text[at..close].contains('\n') {
            addition.insert(path, at, format!("\n{}", indent_at(text, open)));
        }
    }

    /// Where the last thing before `at` ends that is neither a blank nor a comment.
    fn end_of_code(&self, at: usize) -> usize {
        let mut end = self.text[..at].trim_end().len();
        for comment in self.comments.iter().rev().map(|span| range(*span)) {
            if comment.start < end && end <= comment.end {
                end = self.text[..comment.start].trim_end().len();
            }
        }
        end
    }
}
