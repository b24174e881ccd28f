//! A file as a tree of elements, each of which knows its place in the modder's own text.

mod encoding;
mod entities;
mod fix;
mod start_tag;

use std::ops::Range;

use modpacker_core::rules::{OVER_LIMIT, SYNTAX};
use modpacker_core::{FileId, Finding, Findings, Piece, Source, Span, shown, spelling};
use roxmltree::{Document, Error, Node, ParsingOptions};

use self::fix::Fixed;

/// Text that is safe to hand to the parser.
pub(super) struct Prepared<'a> {
    file: FileId,
    fixed: Fixed<'a>,
}

/// Reports the faults that can be read past. `None` if there is one that cannot.
pub(super) fn prepare<'a>(
    file: FileId,
    source: &'a Source,
    findings: &mut Findings,
) -> Option<Prepared<'a>> {
    findings.extend(encoding::check(file, source));
    let fixed = fix::fix(Piece::new(file, &source.text), findings)?;
    Some(Prepared { file, fixed })
}

impl Prepared<'_> {
    pub(super) fn parse(&self, findings: &mut Findings) -> Option<Tree<'_>> {
        // Without an entity resolver, nothing that a DOCTYPE names is ever opened.
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        match Document::parse_with_options(&self.fixed.text, options) {
            Ok(document) => Some(Tree { document, prepared: self }),
            Err(error) => {
                findings.push(self.refusal(&error));
                None
            }
        }
    }

    fn refusal(&self, error: &Error) -> Finding {
        let (text, position) = (&self.fixed.text, error.pos());
        let place = match error {
            Error::UnexpectedEndOfStream | Error::UnclosedRootNode => {
                text.trim_end().char_indices().next_back()
            }
            _ => modpacker_core::char_at(text, position.row as usize, position.col as usize),
        };
        let at = place.map_or(self.file.whole(), |(at, c)| self.span(at..at + c.len_utf8()));
        let reason = match error {
            Error::EntityReferenceLoop(_) => return OVER_LIMIT.at(at, entities::TOO_MUCH),
            Error::UnknownToken(_)
                if place
                    .is_some_and(|(_, c)| c.is_whitespace() || spelling::plain(c) == Some("")) =>
            {
                "there is a non-breaking or invisible space here".into()
            }
            Error::UnknownToken(_) => "no text or tag is allowed here".into(),
            Error::UnexpectedEndOfStream => "the file ends in the middle of a tag".into(),
            _ => error.to_string().replace(&format!(" at {position}"), ""),
        };
        SYNTAX.at(at, format!("this is not well-formed XML: {}", shown(&reason)))
    }

    fn span(&self, range: Range<usize>) -> Span {
        self.file.span(self.fixed.original(range.start)..self.fixed.original(range.end))
    }
}

pub(super) struct Tree<'a> {
    document: Document<'a>,
    prepared: &'a Prepared<'a>,
}

impl Tree<'_> {
    pub(super) fn root(&self) -> Element<'_> {
        Element { node: self.document.root_element(), prepared: self.prepared }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub node: Node<'a, 'a>,
    prepared: &'a Prepared<'a>,
}

impl<'a> Element<'a> {
    pub(super) fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    /// Whether it has this name in any letter case. See [`Element::miscased`].
    pub(super) fn is(self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    pub(super) fn miscased(self, real: &str) -> Option<Finding> {
        if self.name() == real {
            return None;
        }

        let mut finding = spelling::miscased(self.name(), real, self.span());
        // One edit cannot change the end tag as well.
        if !self.prepared.fixed.text[self.node.range()].ends_with("/>") {
            finding.meant = None;
        }
        Some(finding)
    }

    /// The name in its opening tag.
    pub(super) fn span(self) -> Span {
        let start = self.node.range().start + 1;
        self.prepared.span(start..start + fix::name_length(&self.prepared.fixed.text[start..]))
    }

    /// Another node of the same tree.
    pub(super) fn other(self, node: Node<'a, 'a>) -> Self {
        Self { node, ..self }
    }

    /// Itself and every element within it, in the order of the text.
    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.descendants().filter(Node::is_element).map(move |node| self.other(node))
    }

    /// The [`descendants`](Self::descendants) that are `wanted` and stand in no other that is.
    pub(super) fn outermost(self, wanted: impl Fn(Self) -> bool) -> Vec<Self> {
        let (mut found, mut ahead) = (Vec::new(), vec![self]);
        while let Some(element) = ahead.pop() {
            if wanted(element) {
                found.push(element);
            } else {
                let children = element.node.children().filter(Node::is_element);
                ahead.extend(children.rev().map(|node| self.other(node)));
            }
        }
        found
    }

    /// Its attributes, without those of other namespaces, such as `xsi:schemaLocation`.
    pub(super) fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        self.node.attributes().filter(|it| it.namespace().is_none()).map(move |it| {
            let (range, span) = (it.range_value(), self.prepared.span(it.range_value()));
            let literal = !self.prepared.fixed.text[range].contains('&')
                && span.range().is_some_and(|written| written.len() == it.value().len());
            let name_span = self.prepared.span(it.range_qname());
            Attribute { name: it.name(), name_span, value: it.value(), span, literal }
        })
    }

    pub(super) fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        self.attributes().find(|it| it.name.eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Attribute<'a> {
    pub name: &'a str,
    pub name_span: Span,
    /// With its entities replaced.
    pub value: &'a str,
    pub span: Span,
    /// Each byte of the value has its twin in the file.
    literal: bool,
}

impl<'a> Attribute<'a> {
    pub(super) fn renamed(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// Where `part`, a slice of the value, was written.
    pub(super) fn at(self, part: &'a str) -> Span {
        let value = Piece { text: self.value, span: self.span };
        if self.literal { value.part(part).span } else { self.span }
    }

    /// The trimmed parts between `separators`, without the empty ones.
    pub(super) fn items(self, separators: &'static [char]) -> impl Iterator<Item = &'a str> {
        self.value.split(separators).map(str::trim).filter(|item| !item.is_empty())
    }
}
