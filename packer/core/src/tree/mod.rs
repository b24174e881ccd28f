//! A value as it stands in a file of any format, with its place.

mod json;
mod json_strings;
mod text;
mod toml;

use std::borrow::Cow;

use rayon::iter::Either;

pub use self::json::{LongList, is_json_number, json, json_with_long_lists};
pub use self::text::Text;
pub use self::toml::toml;
use crate::{Finding, Span};

/// Any text gives a tree, so that an editor can use one that is half typed.
pub struct Parsed<'a> {
    pub root: Node<'a>,
    /// Only those of JSON and XML.
    pub comments: Vec<Span>,
    /// The first. After it, the tree is no more than a guess.
    pub fault: Option<Box<Finding>>,
}

impl<'a> Parsed<'a> {
    pub fn into_result(self) -> Result<Node<'a>, Box<Finding>> {
        self.fault.map_or(Ok(self.root), Err)
    }
}

#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// Of text, without its quotes.
    pub span: Span,
    pub kind: Kind<'a>,
}

#[derive(Clone, Debug)]
pub enum Kind<'a> {
    /// An empty cell, or null.
    Empty,
    /// Text that has no type of its own, and may spell a value of any: a cell, or a bare word.
    Cell(Cow<'a, str>),
    Text(Cow<'a, str>),
    Number(Cow<'a, str>),
    Bool(bool),
    /// A date as ISO 8601 writes it, or a time.
    Date(Cow<'a, str>),
    /// A value that a text field takes as it is shown: a workbook's `25%`, YAML's `0x1F`, RON's `None`.
    Formatted(Box<Formatted<'a>>),
    /// A cell that has no value, and why not.
    Faulty(&'static str),
    List(Vec<Node<'a>>),
    LongList(Box<LongList<'a>>),
    Map(Vec<Member<'a>>),
    /// A value under the name of a variant or of a type: RON's `Heal(5)`, YAML's `!heal 5`.
    Tagged(Box<Member<'a>>),
}

#[derive(Clone, Debug)]
pub struct Formatted<'a> {
    pub shown: String,
    pub stored: Kind<'a>,
}

#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub name: Cow<'a, str>,
    pub at: Span,
    pub value: Node<'a>,
}

impl Kind<'_> {
    /// A scalar as its author sees it.
    #[inline]
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Cell(text) | Self::Text(text) | Self::Number(text) | Self::Date(text) => {
                Some(text)
            }
            Self::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            Self::Formatted(formatted) => Some(&formatted.shown),
            _ => None,
        }
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub fn empty(span: Span) -> Self {
        Self { span, kind: Kind::Empty }
    }

    #[inline]
    pub fn cell(text: impl Into<Cow<'a, str>>, span: Span) -> Self {
        let text = text.into();
        Self { span, kind: if text.is_empty() { Kind::Empty } else { Kind::Cell(text) } }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self.kind, Kind::Empty)
    }

    #[inline]
    pub fn is_scalar(&self) -> bool {
        !matches!(self.kind, Kind::List(_) | Kind::LongList(_) | Kind::Map(_) | Kind::Tagged(_))
    }

    /// An empty cell, or any spelling of null.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.stored(), Kind::Empty)
    }

    /// Without the names of the types around it.
    #[inline]
    pub fn content(&self) -> &Self {
        let mut node = self;
        while let Kind::Tagged(tagged) = &node.kind {
            node = &tagged.value;
        }
        node
    }

    /// A scalar of any kind, as its author sees it.
    #[inline]
    pub fn text(&self) -> Option<&str> {
        self.kind.text()
    }

    /// Only what stands in quotes.
    pub fn as_str(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// What it is, whatever a workbook shows of it.
    #[inline]
    pub fn stored(&self) -> &Kind<'a> {
        if let Kind::Formatted(formatted) = &self.kind { &formatted.stored } else { &self.kind }
    }

    #[inline]
    pub fn items(&self) -> Option<&[Node<'a>]> {
        if let Kind::List(items) = &self.kind { Some(items) } else { None }
    }

    #[inline]
    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List(_) | Kind::LongList(_))
    }

    /// The items of a list, long or not, or else the node itself.
    pub fn each_item(&self) -> impl Iterator<Item = Cow<'_, Node<'a>>> {
        match &self.kind {
            Kind::LongList(list) => Either::Left(list.items().map(Cow::Owned)),
            _ => Either::Right(self.one_or_many().iter().map(Cow::Borrowed)),
        }
    }

    /// The items of a list, or else the node itself.
    pub fn one_or_many(&self) -> &[Node<'a>] {
        self.items().unwrap_or(std::slice::from_ref(self))
    }

    /// Those of a map, whatever type's name it has.
    #[inline]
    pub fn members(&self) -> Option<&[Member<'a>]> {
        if let Kind::Map(members) = &self.content().kind { Some(members) } else { None }
    }

    pub fn get(&self, name: &str) -> Option<&Node<'a>> {
        self.members()?.iter().find(|member| member.name == name).map(|member| &member.value)
    }

    /// The span, but of a list or a map only its opening bracket.
    pub fn head(&self) -> Span {
        match self.span.range() {
            Some(range) if !self.is_scalar() => self.span.file.span(range.start..range.start + 1),
            _ => self.span,
        }
    }
}
