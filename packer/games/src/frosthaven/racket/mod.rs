//! Racket's reader, which patterns, loot programs and the comments before `#lang` go through.
//! Data that none of the languages has a use for is still read, since `#;` may comment it out.

mod hash;
mod number;
mod string;

pub(super) use self::number::Number;
use modpacker_core::rules::{OVER_LIMIT, SYNTAX, WRONG_ENCODING};
use modpacker_core::{Findings, Piece, is_blank};

use super::decoded::quoted;

const MAX_DEPTH: usize = 100;

pub(super) struct Datum<'a> {
    pub written: Piece<'a>,
    pub kind: DatumKind<'a>,
}

pub(super) enum DatumKind<'a> {
    Symbol(String),
    Number(Number),
    Text(String),
    List(Vec<Datum<'a>>),
    /// The items of a list such as `(a b . c)`, without its tail.
    Dotted(Vec<Datum<'a>>),
    Dot,
    Other,
    /// It has been reported, and what it was meant to be is unknown.
    Faulty,
}

impl Datum<'_> {
    pub(super) fn symbol(&self) -> Option<&str> {
        if let DatumKind::Symbol(name) = &self.kind { Some(name) } else { None }
    }

    pub(super) fn is_faulty(&self) -> bool {
        matches!(self.kind, DatumKind::Faulty)
    }
}

/// Every datum in `body`.
pub(super) fn read<'a>(body: Piece<'a>, findings: &mut Findings) -> Vec<Datum<'a>> {
    let mut reader = Reader::new(body, findings);
    let mut data = Vec::new();
    loop {
        data.extend(std::iter::from_fn(|| reader.undotted()));
        if std::mem::take(&mut reader.is_lost) {
            continue;
        }
        if reader.rest.is_empty() {
            return data;
        }
        let closer = reader.take(1);
        reader.fault(closer, format!("this `{}` closes nothing", closer.text));
    }
}

/// `text` from the first thing that is neither blank nor a comment.
pub(super) fn after_comments<'a>(text: Piece<'a>, findings: &mut Findings) -> Piece<'a> {
    let mut reader = Reader::new(text, findings);
    reader.skip();
    reader.rest
}

fn is_delimiter(c: char) -> bool {
    is_blank(c) || "()[]{}\",'`;".contains(c)
}

struct Reader<'a, 'f> {
    rest: Piece<'a>,
    findings: &'f mut Findings,
    depth: usize,
    /// Inside `#ci`.
    folds_case: bool,
    /// A fault has used up the text, so what is still open is no fault of its own.
    gave_up: bool,
    /// Brackets did not match, so the lists that are open are left unfinished.
    is_lost: bool,
}

impl<'a, 'f> Reader<'a, 'f> {
    fn new(rest: Piece<'a>, findings: &'f mut Findings) -> Self {
        Self { rest, findings, depth: 0, folds_case: false, gave_up: false, is_lost: false }
    }

    fn take(&mut self, bytes: usize) -> Piece<'a> {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> Piece<'a> {
        self.take(self.rest.until(stop).0.text.len())
    }

    fn since(&self, start: Piece<'a>) -> Piece<'a> {
        start.split_at(start.text.len() - self.rest.text.len()).0
    }

    fn fault(&mut self, at: Piece, message: impl Into<String>) -> DatumKind<'a> {
        if !self.gave_up && !self.is_lost {
            self.findings.push(SYNTAX.at(at.span, message));
        }
        DatumKind::Faulty
    }

    fn give_up(&mut self) -> DatumKind<'a> {
        self.take(self.rest.text.len());
        self.gave_up = true;
        DatumKind::Faulty
    }

    fn never_closed(&mut self, opener: Piece) -> DatumKind<'a> {
        self.fault(opener, format!("this {} is never closed", quoted(opener.text)));
        self.give_up()
    }

    fn skip(&mut self) {
        loop {
            self.take_until(|c| !is_blank(c));
            match self.rest.text.as_bytes() {
                [b';', ..] => self.line_comment(),
                [b'#', b'!', b' ' | b'/', ..] => {
                    while self.take_until(|c| c == '\n').text.ends_with('\\') {
                        self.take(self.rest.text.len().min(1));
                    }
                }
                [b'#', b'|', ..] => self.block_comment(),
                [b'#', b';', ..] => {
                    let mark = self.take(2);
                    self.operand(mark);
                }
                _ => return,
            }
        }
    }

    fn line_comment(&mut self) {
        let comment = self.take_until(|c| c == '\n');
        if let Some((first, _)) = comment.trim().split_once('\r') {
            let message =
                "this comment hides the lines below it: they end in a lone carriage return";
            let help = "the app ends a comment only at a line feed: save with LF or CRLF line ends";
            self.findings.push(WRONG_ENCODING.at(first.span, message).help(help));
        }
    }

    fn block_comment(&mut self) {
        let opener = self.take(2);
        let (bytes, mut at, mut open) = (self.rest.text.as_bytes(), 0, 1);
        while open > 0 {
            (at, open) = match bytes[at..] {
                [b'#', b'|', ..] => (at + 2, open + 1),
                [b'|', b'#', ..] => (at + 2, open - 1),
                [_, ..] => (at + 1, open),
                [] => {
                    self.never_closed(opener);
                    return;
                }
            };
        }
        self.take(at);
    }

    /// The datum that must follow `mark`.
    fn operand(&mut self, mark: Piece<'a>) -> Datum<'a> {
        self.undotted().unwrap_or_else(|| {
            let kind = self.fault(mark, format!("nothing follows this {}", quoted(mark.text)));
            Datum { written: mark, kind }
        })
    }

    fn undotted(&mut self) -> Option<Datum<'a>> {
        let mut datum = self.datum()?;
        if matches!(datum.kind, DatumKind::Dot) {
            datum.kind = self.fault(datum.written, "a `.` is not allowed here");
        }
        Some(datum)
    }

    /// `None` at a closing bracket, and at the end.
    fn datum(&mut self) -> Option<Datum<'a>> {
        if self.is_lost {
            return None;
        }
        if self.depth == MAX_DEPTH && !self.gave_up {
            let message = format!("this is nested more than {MAX_DEPTH} levels deep");
            self.findings.push(OVER_LIMIT.at(self.rest.split_at(0).0.span, message));
            self.give_up();
        }
        self.depth += 1;
        self.skip();
        let datum = self.datum_here();
        self.depth -= 1;
        datum
    }

    fn datum_here(&mut self) -> Option<Datum<'a>> {
        let start = self.rest;
        let kind = match start.text.as_bytes() {
            _ if self.is_lost => return None,
            [] | [b')' | b']' | b'}', ..] => return None,
            [b'(' | b'[' | b'{', ..] => self.list(),
            [b'"', ..] => self.string(),
            [b'\'' | b'`' | b',', ..] => self.quotation(0),
            [b'#', b'c' | b'C', mode @ (b'i' | b'I' | b's' | b'S'), ..] => {
                let (mark, outer) = (self.take(3), self.folds_case);
                self.folds_case = mode.eq_ignore_ascii_case(&b'i');
                let datum = self.operand(mark);
                self.folds_case = outer;
                return Some(datum);
            }
            [b'#', b'%', ..] => self.atom(),
            [b'#', ..] => self.after_hash(),
            _ => self.atom(),
        };
        Some(Datum { written: self.since(start), kind })
    }

    /// `'a` and its kin, after `hashes` leading `#`.
    fn quotation(&mut self, hashes: usize) -> DatumKind<'a> {
        let splices = self.rest.text[hashes..].starts_with(",@");
        let mark = self.take(hashes + 1 + usize::from(splices));
        if self.operand(mark).is_faulty() { DatumKind::Faulty } else { DatumKind::Other }
    }

    fn list(&mut self) -> DatumKind<'a> {
        let opener = self.take(1);
        let mut items: Vec<_> = std::iter::from_fn(|| self.datum()).collect();
        if self.is_lost {
            return DatumKind::Faulty;
        }
        if self.rest.is_empty() {
            return self.never_closed(opener);
        }

        let closer = self.take(1);
        if !["()", "[]", "{}"].contains(&[opener.text, closer.text].concat().as_str()) {
            let message =
                format!("this `{}` does not match the `{}` before it", closer.text, opener.text);
            self.findings.push(SYNTAX.at(closer.span, message).related(opener.span, "opened here"));
            // The next command most likely starts at the left margin.
            self.take(self.rest.text.find("\n(").unwrap_or(self.rest.text.len()));
            self.is_lost = true;
            return DatumKind::Faulty;
        }

        let dots: Vec<_> =
            (0..items.len()).filter(|&at| matches!(items[at].kind, DatumKind::Dot)).collect();
        match dots[..] {
            [] => DatumKind::List(items),
            [dot] if dot > 0 && dot + 2 == items.len() => {
                let tail = items.drain(dot..).next_back().map(|tail| tail.kind);
                match tail {
                    Some(DatumKind::List(tail)) => {
                        DatumKind::List(items.into_iter().chain(tail).collect())
                    }
                    _ => DatumKind::Dotted(items),
                }
            }
            // `(a . f . b)` is `(f a b)`.
            [first, second] if first > 0 && second == first + 2 && second + 1 < items.len() => {
                items[..=first + 1].rotate_right(1);
                items.retain(|item| !matches!(item.kind, DatumKind::Dot));
                DatumKind::List(items)
            }
            [dot, ..] => self.fault(items[dot].written, "a `.` is not allowed here"),
        }
    }

    /// A symbol or a number. `|…|` and `\` quote characters, which makes it a symbol.
    fn atom(&mut self) -> DatumKind<'a> {
        let is_quoting = |c| matches!(c, '|' | '\\');
        let (start, mut name) = (self.rest, String::new());
        loop {
            let plain = self.take_until(|c| is_delimiter(c) || is_quoting(c)).text;
            name.push_str(&if self.folds_case { plain.to_lowercase() } else { plain.into() });
            if !self.rest.text.starts_with(is_quoting) {
                break;
            }
            let mark = self.take(1);
            let length = match mark.text {
                "|" => self.rest.text.find('|'),
                _ => self.rest.text.chars().next().map(char::len_utf8),
            };
            let Some(length) = length else { return self.never_closed(mark) };
            name.push_str(self.take(length).text);
            self.take(usize::from(mark.text == "|"));
        }

        let written = self.since(start);
        match number::parse(written.text) {
            _ if written.text == "." => DatumKind::Dot,
            Ok(Some(number)) => DatumKind::Number(number),
            Ok(None) => DatumKind::Symbol(name),
            Err(why) => self.fault(written, format!("{} {why}", quoted(written.text))),
        }
    }
}
