//! RON as a tree. The `ron` crate judges the text and decodes its strings. It gives neither places
//! nor the names of variants, so those come from a walk over the brackets, which takes any text.

use std::borrow::Cow;

use modpacker_core::tree::{Formatted, Kind, Member, Node, Parsed, Text, is_json_number};
use modpacker_core::{Finding, Piece, Span, char_at};
use serde::de::IgnoredAny;

use super::find_unescaped;
use super::literals::{check_depth, number};

const NUMBER_TYPES: [&str; 10] =
    ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];

/// `Some(x)` and `(x)` are both `x`, so a file reads alike with any of RON's extensions.
pub(super) fn parse(piece: Piece<'_>) -> Parsed<'_> {
    let mut walk = Walk { text: Text(piece), at: 0, depth: 0, comments: Vec::new(), fault: None };
    while walk.peek() == Some('#') {
        walk.at += walk.rest().find(']').map_or(walk.rest().len(), |end| end + 1);
    }
    if walk.peek().is_none() {
        return Parsed { root: Node::empty(piece.span), comments: walk.comments, fault: None };
    }

    let root = walk.value();
    let fault = walk.fault.or_else(|| syntax_fault(Text(piece)));
    Parsed { root, comments: walk.comments, fault }
}

fn syntax_fault(text: Text) -> Option<Box<Finding>> {
    // The walk has held it to a depth, of which the crate counts each level up to four times.
    let options = ::ron::Options::default().with_recursion_limit(640);
    let error = options.from_str::<IgnoredAny>(text.0.text).err()?;

    let (whole, end) = (text.0.text, error.span.end);
    let at = match char_at(whole, end.line, end.col) {
        Some((start, c)) => start..start + c.len_utf8(),
        None => whole.trim_end().len()..whole.trim_end().len(),
    };
    let why = error.code.to_string();
    let mut letters = why.chars();
    let why: String =
        letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
    Some(text.fault("RON", &why, at))
}

struct Walk<'a> {
    text: Text<'a>,
    at: usize,
    depth: usize,
    comments: Vec<Span>,
    fault: Option<Box<Finding>>,
}

impl<'a> Walk<'a> {
    fn rest(&self) -> &'a str {
        &self.text.0.text[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        self.text.span(start..self.at)
    }

    /// Goes to the next character that is neither a blank nor in a comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.at = self.text.0.text.len() - self.rest().trim_start_matches(is_blank).len();
            let (start, rest) = (self.at, self.rest());
            if rest.starts_with("//") {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else if rest.starts_with("/*") {
                self.at += block_comment_length(rest.as_bytes());
            } else {
                return rest.chars().next();
            }
            self.comments.push(self.since(start));
        }
    }

    fn value(&mut self) -> Node<'a> {
        let next = self.peek();
        let start = self.at;
        match next {
            None | Some(')' | ']' | '}' | ',' | ':') => Node::empty(self.since(start)),
            Some(bracket @ ('(' | '[' | '{')) => self.brackets(bracket),
            Some(_) => self.string().unwrap_or_else(|| self.word()),
        }
    }

    fn brackets(&mut self, bracket: char) -> Node<'a> {
        let start = self.at;
        if let Err(finding) = check_depth(self.depth, self.text.span(start..start + 1)) {
            self.fault.get_or_insert(finding);
            self.at = self.text.0.text.len();
            return Node::empty(self.since(start));
        }

        self.at += 1;
        self.depth += 1;
        let (mut items, mut members) = (Vec::new(), Vec::new());
        while let Some(next) = self.peek() {
            if ")]},:".contains(next) {
                self.at += 1;
                if ")]}".contains(next) {
                    break;
                }
                continue;
            }

            let first = self.value();
            if self.peek() == Some(':') {
                self.at += 1;
                let name = self.key(&first);
                members.push(Member { name, at: first.span, value: self.value() });
            } else {
                items.push(first);
            }
        }
        self.depth -= 1;

        let kind = match bracket {
            '[' => Kind::List(items),
            '(' if members.is_empty() && items.len() == 1 => return items.remove(0),
            '(' if members.is_empty() && !items.is_empty() => Kind::List(items),
            _ => {
                // These are keys that are still being typed.
                let lone = |key: &Node<'a>| Member {
                    name: self.key(key),
                    at: key.span,
                    value: Node::empty(key.span),
                };
                members.extend(items.iter().map(lone));
                Kind::Map(members)
            }
        };
        Node { span: self.since(start), kind }
    }

    fn key(&self, node: &Node<'a>) -> Cow<'a, str> {
        match &node.kind {
            Kind::Text(text) | Kind::Cell(text) | Kind::Number(text) => text.clone(),
            _ => super::spelt(node).into(),
        }
    }

    /// `None` if no string starts here.
    fn string(&mut self) -> Option<Node<'a>> {
        let (start, rest) = (self.at, self.rest());
        let unprefixed = rest.strip_prefix('b').unwrap_or(rest);
        let raw = unprefixed.strip_prefix('r');
        let opening = raw.map_or(unprefixed, |raw| raw.trim_start_matches('#'));
        let quote = opening.chars().next().filter(|c| *c == '"' || *c == '\'' && raw.is_none())?;

        let body = &opening[1..];
        let closing =
            format!("{quote}{}", "#".repeat(raw.map_or(0, |raw| raw.len() - opening.len())));
        let length = if raw.is_some() { body.find(&closing) } else { find_unescaped(body, quote) };
        let inner = &body[..length.unwrap_or(body.len())];
        let inner_start = start + rest.len() - body.len();
        self.at = inner_start + length.map_or(body.len(), |length| length + closing.len());

        let span = self.text.span(inner_start..inner_start + inner.len());
        if raw.is_some() || !inner.contains('\\') {
            return Some(Node { span, kind: Kind::Text(inner.into()) });
        }
        let literal = &self.text.0.text[inner_start - 1..self.at];
        let text = match quote {
            '"' => ::ron::from_str::<String>(literal),
            _ => ::ron::from_str::<char>(literal).map(String::from),
        };
        let kind =
            text.map_or(Kind::Faulty("its bytes are no text"), |text| Kind::Text(text.into()));
        Some(Node { span, kind })
    }

    fn word(&mut self) -> Node<'a> {
        let (start, rest) = (self.at, self.rest());
        let is_end = |c: char| is_blank(c) || "()[]{},:/\"".contains(c);
        let length =
            rest.char_indices().skip(1).find(|(_, c)| is_end(*c)).map_or(rest.len(), |(at, _)| at);
        self.at += length;
        let (word, at) = (&rest[..length], self.since(start));
        let name = word.strip_prefix("r#").unwrap_or(word);

        if self.peek() == Some('(') {
            let value = self.brackets('(');
            if word == "Some" {
                return value;
            }
            let tagged = Member { name: name.into(), at, value };
            return Node { span: self.since(start), kind: Kind::Tagged(tagged.into()) };
        }

        let kind = match word {
            "true" | "false" => Kind::Bool(word == "true"),
            "None" => {
                Kind::Formatted(Box::new(Formatted { shown: word.into(), stored: Kind::Empty }))
            }
            _ if is_json_number(word) => Kind::Number(word.into()),
            _ if word.starts_with('_') => Kind::Cell(name.into()),
            _ => typed_number(word).map_or(Kind::Cell(name.into()), |it| Kind::Number(it.into())),
        };
        Node { span: at, kind }
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

/// They nest.
fn block_comment_length(text: &[u8]) -> usize {
    let (mut depth, mut at) = (0, 0);
    while at < text.len() {
        match &text[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}

/// `1_000`, `5u8` and `0.5f32`.
fn typed_number(word: &str) -> Option<String> {
    let floats: &[&str] = if word.contains("0x") { &[] } else { &["f32", "f64"] };
    let bare = NUMBER_TYPES.iter().chain(floats).find_map(|suffix| word.strip_suffix(suffix));
    number(&bare.unwrap_or(word).replace('_', ""))
}
