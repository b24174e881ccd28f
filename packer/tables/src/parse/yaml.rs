//! YAML as a tree, with its aliases and merge keys filled in.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError};
use modpacker_core::rules::OVER_LIMIT;
use modpacker_core::tree::{Formatted, Kind, Member, Node, Parsed, Text};
use modpacker_core::{Finding, Piece, Span};

use super::literals::{check_depth, number, too_deep};

/// What a value counts as beside the bytes of its text, when aliases are weighed.
const VALUE_WEIGHT: usize = 16;

/// Several documents give one list. After a fault, the tree has what came before it.
pub(super) fn parse(piece: Piece<'_>) -> Parsed<'_> {
    let mut builder = Builder {
        text: Text(piece),
        open: Vec::new(),
        documents: Vec::new(),
        anchors: HashMap::default(),
        alias_budget: (piece.text.len() * 100 + (1 << 20)).min(64 << 20),
    };
    let fault = Parser::new_from_str(piece.text).try_for_each(|event| builder.event(event)).err();
    while !builder.open.is_empty() {
        // The first fault is the one that counts.
        builder.close(piece.text.len()).ok();
    }

    let mut documents = builder.documents;
    documents.retain(|document| !document.is_empty());
    let root = match documents.len() {
        0 => Node::empty(piece.span),
        1 => documents.remove(0),
        _ => {
            let items = documents.into_iter().flat_map(|document| match document.kind {
                Kind::List(items) => items,
                _ => vec![document],
            });
            Node { span: piece.span, kind: Kind::List(items.collect()) }
        }
    };
    Parsed { root, comments: Vec::new(), fault }
}

type Fault = Box<Finding>;

#[derive(Clone, Copy, Default)]
struct Size {
    weight: usize,
    depth: usize,
}

/// One of the file's own, such as `!Heal`, which names a variant.
struct Tag {
    name: String,
    at: Span,
}

/// A list or a map whose end is still to come.
struct Open<'a> {
    start: usize,
    is_map: bool,
    anchor: usize,
    tag: Option<Tag>,
    /// For a map, its keys and its values in turn.
    items: Vec<Node<'a>>,
    size: Size,
}

struct Builder<'a> {
    text: Text<'a>,
    open: Vec<Open<'a>>,
    documents: Vec<Node<'a>>,
    anchors: HashMap<usize, (Node<'a>, Size)>,
    /// How much weight may still be copied.
    alias_budget: usize,
}

impl<'a> Builder<'a> {
    fn event(
        &mut self,
        event: Result<(Event<'a>, granit_parser::Span), ScanError>,
    ) -> Result<(), Fault> {
        let (event, span) = event.map_err(|error| self.refusal(&error))?;
        let at = span.byte_range().expect("the input is a string");
        let is_map = matches!(event, Event::MappingStart { .. });
        let is_text = event.tag().is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
        let tag = self.tag(&event, span);

        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let size = Size { weight: VALUE_WEIGHT + value.len(), depth: 0 };
                self.add(self.scalar(value, style, is_text, at), size, anchor_id, tag)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                check_depth(self.open.len(), self.text.span(at.clone()))?;
                let (start, size) = (at.start, Size { weight: VALUE_WEIGHT, depth: 1 });
                let (anchor, items) = (anchor_id, Vec::new());
                self.open.push(Open { start, is_map, anchor, tag, items, size });
                Ok(())
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(at.end),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, at),
            _ => Ok(()),
        }
    }

    fn tag(&self, event: &Event, span: granit_parser::Span) -> Option<Tag> {
        let name = event.tag().filter(|tag| tag.handle() != "tag:yaml.org,2002:")?.suffix();
        if name.is_empty() || name == "!" {
            return None;
        }
        let written = span.tag_span()?.byte_range()?;
        Some(Tag { name: name.into(), at: self.text.span(written.start + 1..written.end) })
    }

    fn refusal(&self, error: &ScanError) -> Fault {
        let start = error.marker().byte_offset().expect("the input is a string");
        let at = start..start + self.text.0.text[start..].chars().next().map_or(0, char::len_utf8);
        match error.kind() {
            ErrorKind::RecursionLimitExceeded => too_deep(self.text.span(at)),
            _ => self.text.fault("YAML", &error.info(), at),
        }
    }

    fn scalar(
        &self,
        text: Cow<'a, str>,
        style: ScalarStyle,
        is_text: bool,
        mut at: Range<usize>,
    ) -> Node<'a> {
        let written = self.text.0.text.get(at.clone()).unwrap_or_default();
        let quote = match style {
            ScalarStyle::SingleQuoted { .. } => Some('\''),
            ScalarStyle::DoubleQuoted { .. } => Some('"'),
            _ => None,
        };
        if let Some(quote) = quote {
            let is_verbatim = written.get(1..).is_some_and(|it| it.starts_with(&*text))
                && !text.contains([quote, '\\']);
            let length = if is_verbatim {
                text.len()
            } else {
                written.rfind(quote).unwrap_or(0).saturating_sub(1)
            };
            at = at.start + 1..at.start + 1 + length;
        }

        let is_plain = matches!(style, ScalarStyle::Plain { .. }) && !is_text;
        let kind = if is_plain { plain(text) } else { Kind::Text(text) };
        Node { span: self.text.span(at), kind }
    }

    fn alias(&mut self, anchor: usize, at: Range<usize>) -> Result<(), Fault> {
        let Some(&(_, size)) = self.anchors.get(&anchor) else {
            return Err(self.text.fault("YAML", "this alias stands inside its own anchor", at));
        };
        check_depth(self.open.len() + size.depth, self.text.span(at.clone()))?;
        self.spend(size, self.text.span(at))?;
        self.add(self.anchors[&anchor].0.clone(), size, 0, None)
    }

    fn spend(&mut self, size: Size, at: Span) -> Result<(), Fault> {
        let refusal = || {
            let message = "anchors and aliases make this file more than 100 times as large, or add more than 64 MB";
            OVER_LIMIT
                .at(at, message)
                .help("name a record by its id, or use `inherit`, and do not copy it")
        };
        self.alias_budget = self.alias_budget.checked_sub(size.weight).ok_or_else(refusal)?;
        Ok(())
    }

    fn close(&mut self, end: usize) -> Result<(), Fault> {
        let Some(Open { start, is_map, anchor, tag, items, size }) = self.open.pop() else {
            return Ok(());
        };
        // A block ends where the next token starts.
        let length = self.text.0.text.get(start..end).unwrap_or_default().trim_end().len();
        let kind = if is_map { Kind::Map(self.members(items)?) } else { Kind::List(items) };
        self.add(Node { span: self.text.span(start..start + length), kind }, size, anchor, tag)
    }

    fn members(&self, items: Vec<Node<'a>>) -> Result<Vec<Member<'a>>, Fault> {
        let fault = |node: &Node, why| {
            self.text.fault("YAML for a table", why, node.head().range().unwrap_or_default())
        };
        let (mut members, mut merged) = (Vec::with_capacity(items.len() / 2), Vec::new());
        let mut items = items.into_iter();
        while let Some(key) = items.next() {
            let value = items.next().unwrap_or(Node::empty(key.span));
            let name = match key.kind {
                Kind::Cell(name) if name == "<<" => {
                    for map in value.one_or_many() {
                        let no_map = || fault(map, "`<<` takes a map, or a list of maps");
                        merged.extend_from_slice(map.members().ok_or_else(no_map)?);
                    }
                    continue;
                }
                Kind::Text(name) | Kind::Cell(name) => name,
                Kind::Formatted(formatted) => formatted.shown.into(),
                _ => return Err(fault(&key, "a key must be a word or a number")),
            };

            // A value that is left out has no place of its own.
            let value = if value.is_empty() { Node::empty(key.span) } else { value };
            members.push(Member { name, at: key.span, value });
        }

        if !merged.is_empty() {
            let mut names: HashSet<_> = members.iter().map(|member| member.name.clone()).collect();
            members.extend(merged.into_iter().filter(|member| names.insert(member.name.clone())));
        }
        Ok(members)
    }

    fn add(
        &mut self,
        mut node: Node<'a>,
        size: Size,
        anchor: usize,
        tag: Option<Tag>,
    ) -> Result<(), Fault> {
        if let Some(Tag { name, at }) = tag {
            let value = if node.is_empty() { Node::empty(at) } else { node };
            let span = at.to(value.span);
            let tagged = Member { name: name.into(), at, value };
            node = Node { span, kind: Kind::Tagged(tagged.into()) };
        }
        if anchor != 0 {
            self.spend(size, node.head())?;
            self.anchors.insert(anchor, (node.clone(), size));
        }

        match self.open.last_mut() {
            Some(open) => {
                open.size = Size {
                    weight: open.size.weight + size.weight,
                    depth: open.size.depth.max(size.depth + 1),
                };
                open.items.push(node);
            }
            None => self.documents.push(node),
        }
        Ok(())
    }
}

/// A scalar without quotes. Its field decides whether `no` is a word, and whether `1.10` is a number.
fn plain(text: Cow<'_, str>) -> Kind<'_> {
    let stored = match &*text {
        "" => return Kind::Empty,
        "~" | "null" | "Null" | "NULL" => Kind::Empty,
        "true" | "True" | "TRUE" => Kind::Bool(true),
        "false" | "False" | "FALSE" => Kind::Bool(false),
        word => match number(word) {
            Some(number) => Kind::Number(number.into()),
            None => return Kind::Cell(text),
        },
    };
    Kind::Formatted(Box::new(Formatted { shown: text.into(), stored }))
}
