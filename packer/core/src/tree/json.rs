//! JSON as a tree. It may have comments, trailing commas, bare keys and single quotes.
//!
//! The parser is our own because an editor needs a tree where quotes, colons, commas and brackets
//! are still missing, and because a second tree beside ours would triple a large file's memory.

use std::borrow::Cow;
use std::ops::Range;

use super::json_strings::{find_unescaped, unescaped};
use super::text::Text;
use super::{Kind, Member, Node, Parsed};
use crate::scalar::is_digits;
use crate::{Finding, Piece, Span, is_blank, shown};

const MAX_DEPTH: usize = 512;
/// In bytes. A node takes up to 24 times the memory of its text.
const LONG: usize = 1 << 20;
/// Each long list around a value has it parsed once more.
const MAX_DEPTH_OF_LONG: usize = 8;

/// A list whose items are parsed again, one at a time, whenever they are wanted.
#[derive(Clone, Debug)]
pub struct LongList<'a> {
    /// From its opening bracket.
    text: Piece<'a>,
    depth: usize,
    length: usize,
}

impl<'a> LongList<'a> {
    pub(super) fn items(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let mut parser = Parser { at: 1, depth: self.depth, ..Parser::new(self.text, true) };
        (0..self.length).map(move |position| {
            let is_there = parser.has_next(0, b']', position > 0);
            if is_there { parser.value() } else { Node::empty(parser.text.0.span) }
        })
    }
}

/// Several values in a row are a fault, and give a list.
pub fn json(piece: Piece<'_>) -> Parsed<'_> {
    parse(Parser::new(piece, false))
}

/// The same in less memory. Only [`Node::each_item`] gives the items of a [`LongList`].
pub fn json_with_long_lists(piece: Piece<'_>) -> Parsed<'_> {
    parse(Parser::new(piece, true))
}

fn parse(mut parser: Parser<'_>) -> Parsed<'_> {
    let piece = parser.text.0;
    let mut roots = Vec::new();
    while let Some(next) = parser.peek() {
        if !roots.is_empty() {
            parser.fault_here("the value has ended, and there is more after it");
        }
        if b",:]}".contains(&next) {
            parser.skip_stray_sign();
        } else {
            roots.push(parser.value());
        }
    }

    let root = match roots.len() {
        0 => Node::empty(piece.span),
        1 => roots.remove(0),
        _ => Node { span: piece.span, kind: Kind::List(roots) },
    };
    Parsed { root, comments: parser.comments, fault: parser.fault }
}

pub fn is_json_number(word: &str) -> bool {
    let is_whole = |text: &str| is_digits(text) && (text == "0" || !text.starts_with('0'));
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    if is_whole(unsigned) {
        return true;
    }

    let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, "0"));
    is_whole(whole)
        && is_digits(fraction)
        && is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
}

struct Parser<'a> {
    text: Text<'a>,
    at: usize,
    depth: usize,
    has_long_lists: bool,
    /// Those of all the lists and maps that are open, so that each gets a vector of its own size.
    items: Vec<Node<'a>>,
    members: Vec<Member<'a>>,
    comments: Vec<Span>,
    fault: Option<Box<Finding>>,
}

impl<'a> Parser<'a> {
    fn new(piece: Piece<'a>, has_long_lists: bool) -> Self {
        Self {
            text: Text(piece),
            at: 0,
            depth: 0,
            has_long_lists,
            items: Vec::new(),
            members: Vec::new(),
            comments: Vec::new(),
            fault: None,
        }
    }

    fn rest(&self) -> &'a str {
        &self.text.0.text[self.at..]
    }

    fn fault(&mut self, at: Range<usize>, why: &str) {
        if self.fault.is_none() {
            self.fault = Some(self.text.fault("JSON", why, at));
        }
    }

    fn fault_here(&mut self, why: &str) {
        let length = self.rest().chars().next().map_or(0, char::len_utf8);
        self.fault(self.at..self.at + length, why);
    }

    fn skip_stray_sign(&mut self) {
        self.fault_here(&format!("unexpected `{}`", &self.rest()[..1]));
        self.at += 1;
    }

    /// Goes to the next byte that is neither a blank nor in a comment.
    fn peek(&mut self) -> Option<u8> {
        let next = *self.text.0.text.as_bytes().get(self.at)?;
        if next.is_ascii_graphic() && next != b'/' {
            return Some(next);
        }

        loop {
            let rest = self.rest().trim_start_matches(is_blank);
            self.at = self.text.0.text.len() - rest.len();

            let length = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(end) => end + 4,
                    None => {
                        self.fault_here("this comment is not closed");
                        rest.len()
                    }
                },
                bytes => return bytes.first().copied(),
            };
            self.comments.push(self.text.span(self.at..self.at + length));
            self.at += length;
        }
    }

    /// Goes to the next item of what was opened `at`. False once a bracket has closed it.
    fn has_next(&mut self, at: usize, closing: u8, mut needs_comma: bool) -> bool {
        let last_end = self.at;
        loop {
            match self.peek() {
                None => {
                    self.fault(at..at + 1, "this bracket is not closed");
                    return false;
                }
                Some(bracket @ (b']' | b'}')) => {
                    if bracket != closing {
                        self.fault_here(&format!("expected `{}`", char::from(closing)));
                    }
                    self.at += 1;
                    return false;
                }
                Some(b',') if needs_comma => {
                    self.at += 1;
                    needs_comma = false;
                }
                Some(b',' | b':') => self.skip_stray_sign(),
                Some(_) => {
                    if needs_comma {
                        self.fault(last_end..last_end, "expected a comma");
                    }
                    return true;
                }
            }
        }
    }

    fn value(&mut self) -> Node<'a> {
        let start = self.at;
        match self.rest().as_bytes()[0] {
            b'[' | b'{' if self.depth == MAX_DEPTH => {
                self.fault_here(&format!("it nests more than {MAX_DEPTH} deep"));
                self.at = self.text.0.text.len();
                Node::empty(self.text.span(start..start))
            }
            bracket @ (b'[' | b'{') => {
                self.at += 1;
                self.depth += 1;
                let kind = if bracket == b'[' { self.list(start) } else { self.map(start) };
                self.depth -= 1;
                Node { span: self.text.span(start..self.at), kind }
            }
            quote @ (b'"' | b'\'') => {
                let (text, span) = self.string(quote);
                Node { span, kind: Kind::Text(text) }
            }
            _ => {
                let kind = match self.word() {
                    "null" => Kind::Empty,
                    "true" => Kind::Bool(true),
                    "false" => Kind::Bool(false),
                    word if is_json_number(word) => Kind::Number(word.into()),
                    word => {
                        let why = format!("`{}` is not a number, and has no quotes", shown(word));
                        self.fault(start..self.at, &why);
                        Kind::Cell(word.into())
                    }
                };
                Node { span: self.text.span(start..self.at), kind }
            }
        }
    }

    fn list(&mut self, start: usize) -> Kind<'a> {
        let (first, mut length) = (self.items.len(), 0);
        let may_be_long = self.has_long_lists && self.depth <= MAX_DEPTH_OF_LONG;
        while self.has_next(start, b']', length > 0) {
            let item = self.value();
            length += 1;
            if !may_be_long || self.at - start <= LONG {
                self.items.push(item);
            }
        }
        if self.items.len() == first + length {
            return Kind::List(self.items.drain(first..).collect());
        }

        self.items.truncate(first);
        let text = self.text.0.part(&self.text.0.text[start..self.at]);
        Kind::LongList(Box::new(LongList { text, depth: self.depth, length }))
    }

    fn map(&mut self, start: usize) -> Kind<'a> {
        let first = self.members.len();
        while self.has_next(start, b'}', self.members.len() > first) {
            let (name, at) = self.key();
            let key_end = self.at;
            let has_colon = self.peek() == Some(b':');
            self.at += usize::from(has_colon);

            let value = if has_colon && self.peek().is_some_and(|it| !b",:]}".contains(&it)) {
                self.value()
            } else {
                self.fault(key_end..key_end, "expected a colon and a value after the key");
                Node::empty(self.text.span(key_end..key_end))
            };
            self.members.push(Member { name, at, value });
        }
        Kind::Map(self.members.drain(first..).collect())
    }

    fn key(&mut self) -> (Cow<'a, str>, Span) {
        const WHY: &str = "expected a key in quotes";
        let start = self.at;
        match self.rest().as_bytes()[0] {
            quote @ (b'"' | b'\'') => self.string(quote),
            b'[' | b'{' => {
                self.fault_here(WHY);
                self.value();
                ("".into(), self.text.span(start..start))
            }
            _ => {
                let word = self.word();
                if !word.chars().all(|c| c.is_alphanumeric() || "_-.$".contains(c)) {
                    self.fault(start..self.at, WHY);
                }
                (word.into(), self.text.span(start..self.at))
            }
        }
    }

    /// It has at least one character.
    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let ends = |&(_, c): &(usize, char)| {
            matches!(c, ',' | ':' | '[' | ']' | '{' | '}' | '"') || is_blank(c)
        };
        let mut word =
            &rest[..rest.char_indices().skip(1).find(ends).map_or(rest.len(), |it| it.0)];
        if word.contains('/') {
            let comment = [word.find("//"), word.find("/*")].into_iter().flatten().min();
            word = &word[..comment.unwrap_or(word.len())];
        }
        self.at += word.len();
        word
    }

    fn string(&mut self, quote: u8) -> (Cow<'a, str>, Span) {
        let start = self.at + 1;
        let rest = &self.rest()[1..];
        let line_end = find_unescaped(rest, quote, b'\n');
        let mut end = line_end;

        // It may go on for more lines, if the next quote can only be its end.
        if rest[end..].starts_with('\n') && self.fault.is_none() {
            let closing = find_unescaped(rest, quote, quote);
            let after = rest.get(closing + 1..).unwrap_or_default().trim_start();
            if after.starts_with([',', '}', ']']) {
                end = closing;
            }
        }

        self.at = start + end;
        if rest.as_bytes().get(end) == Some(&quote) {
            self.at += 1;
        } else {
            self.fault(start - 1..start, "this quote is not closed");
        }

        let written = &rest[..end];
        let text = unescaped(written).unwrap_or_else(|at| {
            self.fault(start + at..start + at + 1, "this is not an escape that JSON has");
            written.into()
        });
        (text, self.text.span(start..start + end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FileId;

    fn parse(text: &str) -> Parsed<'_> {
        json(Piece::new(FileId(0), text))
    }

    #[test]
    fn texts_are_read_as_serde_json_reads_them() {
        for text in [r#""a\n\"\\\/\b\f\r\t""#, r#""\u00e9\ud83d\udc38\u0041é""#, r#""""#] {
            let wanted: String = serde_json::from_str(text).unwrap();
            assert_eq!(parse(text).into_result().unwrap().as_str(), Some(&*wanted));
        }
    }

    #[test]
    fn what_people_add_to_json_is_no_fault() {
        let text = "// a\n{a: 1/* b */, 'b\\'': [-0.5e+3,], \"c\": \"x\ny\",}";
        let Parsed { root, comments, fault: None } = parse(text) else { panic!() };
        let members = root.members().unwrap().iter();
        let values = members.map(|it| (&*it.name, it.value.one_or_many()[0].text().unwrap()));
        assert_eq!(Vec::from_iter(values), [("a", "1"), ("b'", "-0.5e+3"), ("c", "x\ny")]);
        assert_eq!(comments.len(), 2);
    }

    #[test]
    fn each_fault_is_found_at_its_place() {
        for (before, after) in [
            ("[1", " 2]"),
            ("[1,", ",2]"),
            ("[", ",1]"),
            ("[", "007]"),
            ("[", "1.]"),
            ("[", "frog]"),
            ("[1", "}"),
            ("", "[[1]"),
            ("[] ", "[]"),
            ("{\"a\"", " 1}"),
            ("{\"a\"", ": }"),
            ("{", "“a”: 1}"),
            ("{\"a\": ", "\"b,\n\"c\": 1}"),
            ("\"é", "\\é\""),
            ("\"", "\\ud83d\""),
            ("1 ", "/*/"),
        ] {
            let fault = parse(&[before, after].concat()).fault.expect(after);
            assert_eq!(fault.at.range().unwrap().start, before.len(), "{before}{after}");
        }
        assert!(parse(&"[".repeat(100_000)).fault.unwrap().message.contains("deep"));
    }
}
