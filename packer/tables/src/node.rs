//! A value as it stands in a file of any format, with its place.

use std::borrow::Cow;

use modpacker_core::{Piece, Span};
use modpacker_format::Value;

#[derive(Clone, Debug)]
pub(super) struct Node<'a> {
    /// Of text, without its quotes.
    pub span: Span,
    pub kind: Kind<'a>,
}

#[derive(Clone, Debug)]
pub(super) enum Kind<'a> {
    /// An empty cell, or null.
    Empty,
    /// The text of a cell, which may spell a value of any type.
    Cell(Cow<'a, str>),
    Text(Cow<'a, str>),
    Number(Cow<'a, str>),
    Bool(bool),
    /// As ISO 8601 writes it.
    Date(Cow<'a, str>),
    /// A cell that has no value, and why not.
    Faulty(&'static str),
    List(Vec<Node<'a>>),
    Map(Vec<Member<'a>>),
}

#[derive(Clone, Debug)]
pub(super) struct Member<'a> {
    pub name: Cow<'a, str>,
    pub at: Span,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn empty(span: Span) -> Self {
        Self { span, kind: Kind::Empty }
    }

    pub(super) fn cell(text: impl Into<Cow<'a, str>>, span: Span) -> Self {
        let text = text.into();
        Self { span, kind: if text.is_empty() { Kind::Empty } else { Kind::Cell(text) } }
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(self.kind, Kind::Empty)
    }

    /// How a plain value is written.
    pub(super) fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Cell(text) | Kind::Text(text) | Kind::Number(text) | Kind::Date(text) => {
                Some(text)
            }
            Kind::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            _ => None,
        }
    }

    pub(super) fn items(&self) -> Option<&[Node<'a>]> {
        if let Kind::List(items) = &self.kind { Some(items) } else { None }
    }

    pub(super) fn members(&self) -> Option<&[Member<'a>]> {
        if let Kind::Map(members) = &self.kind { Some(members) } else { None }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Node<'a>> {
        self.members()?.iter().find(|member| member.name == name).map(|member| &member.value)
    }

    /// The items of a list, or of a text that has `|` between them, or else the node itself.
    pub(super) fn split(&self) -> Cow<'_, [Node<'_>]> {
        let (Kind::Cell(text) | Kind::Text(text)) = &self.kind else {
            return self.items().unwrap_or(std::slice::from_ref(self)).into();
        };
        let is_verbatim = self.span.range().is_some_and(|range| range.len() == text.len());
        let whole = Piece { text, span: self.span };
        let item = |part| {
            let part = whole.part(part).trim();
            Node::cell(part.text, if is_verbatim { part.span } else { self.span })
        };
        text.split('|').map(item).collect()
    }

    /// As it stands, for a field that may hold anything.
    pub(super) fn value(&self) -> Value {
        let number = |text: &str| {
            let whole = text.parse::<i64>().ok().map(Value::from);
            whole.or_else(|| modpacker_core::scalar::number(text).map(Value::from))
        };
        match &self.kind {
            Kind::Empty | Kind::Faulty(_) => Value::Null,
            Kind::Bool(flag) => (*flag).into(),
            Kind::Number(text) => number(text).unwrap_or_else(|| text.as_ref().into()),
            // Only what would be written alike is a number: `007` and `1.10` are text.
            Kind::Cell(text) => number(text)
                .filter(|number| number.to_string() == *text)
                .unwrap_or_else(|| text.as_ref().into()),
            Kind::Text(text) | Kind::Date(text) => text.as_ref().into(),
            Kind::List(items) => items.iter().map(Node::value).collect(),
            Kind::Map(members) => Value::Map(
                members.iter().map(|it| (it.name.to_string(), it.value.value())).collect(),
            ),
        }
    }
}

/// A name without its letter case, spacing and signs, under which a heading finds its field.
pub(super) fn loose(name: &str) -> String {
    let plain: String =
        modpacker_core::fold(name).chars().filter(|c| c.is_alphanumeric()).collect();
    if plain.is_empty() { name.trim().into() } else { plain }
}

/// The one of `known` that `written` stands for: itself, or the only one that is loosely the same.
pub(super) fn position_of<'k>(
    written: &str,
    known: impl Iterator<Item = &'k str> + Clone,
) -> Option<usize> {
    known.clone().position(|name| name == written).or_else(|| {
        let wanted = loose(written);
        let mut alike = known.enumerate().filter(|(_, name)| loose(name) == wanted);
        alike.next().filter(|_| alike.next().is_none()).map(|(position, _)| position)
    })
}

/// `HitPoints`, `Hit points` and `hit-points` all have the words `hit` and `points`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
