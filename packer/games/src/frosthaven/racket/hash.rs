//! What a `#` may start, besides a comment.

use super::super::decoded::quoted;
use super::{DatumKind, Reader, is_delimiter};

const CHARACTER_NAMES: [&str; 11] = [
    "nul",
    "null",
    "backspace",
    "tab",
    "newline",
    "linefeed",
    "vtab",
    "page",
    "return",
    "space",
    "rubout",
];

impl<'a> Reader<'a, '_> {
    pub(super) fn after_hash(&mut self) -> DatumKind<'a> {
        let start = self.rest;
        match start.text.as_bytes()[1..] {
            [b'\'' | b'`' | b',' | b'&', ..] => return self.quotation(1),
            [b'\\', ..] => return self.character(),
            [b'<', b'<', ..] => return self.here_string(),
            [b':', ..] => return opaque(self.atom()),
            _ => {}
        }

        let (mark, after) = start.until(is_delimiter);
        let word = &mark.text[1..];
        let opens_list = ["s", "hash", "hasheq", "hasheqv", "hashalw"].contains(&word)
            || word.bytes().all(|byte| byte.is_ascii_digit());
        if opens_list && after.text.starts_with(['(', '[', '{']) {
            self.take(mark.text.len());
            return opaque(self.list());
        }
        if ["", "rx", "px", "rx#", "px#"].contains(&word) && after.text.starts_with('"') {
            self.take(mark.text.len());
            return opaque(self.string());
        }
        match self.atom() {
            _ if ["t", "f", "T", "F", "true", "false"].contains(&word) => DatumKind::Other,
            DatumKind::Symbol(_) if word == "lang" => {
                self.take_until(|c| c == '\n');
                self.fault(mark, "a file has only one `#lang` line")
            }
            DatumKind::Symbol(_) if word.is_empty() => {
                self.take_until(|c| c == '\n');
                self.fault(mark, "`#` does not start a comment here: write `;`")
            }
            DatumKind::Symbol(_) => {
                self.fault(mark, format!("Racket cannot read {}", quoted(mark.text)))
            }
            kind => kind,
        }
    }

    fn character(&mut self) -> DatumKind<'a> {
        let start = self.rest;
        self.take(2);
        let text = self.rest.text;
        let digits = |from: usize, most: usize, radix: u32| {
            text[from..].chars().take(most).take_while(|c| c.is_digit(radix)).count()
        };
        let (length, is_known) = match text.chars().next() {
            None => (0, false),
            Some('0'..='7') if digits(0, 3, 8) > 1 => {
                let length = digits(0, 3, 8);
                (length, length == 3 && text.as_bytes()[0] < b'4')
            }
            Some(u @ ('u' | 'U')) if digits(1, 1, 16) == 1 => {
                let end = 1 + digits(1, if u == 'u' { 4 } else { 8 }, 16);
                (
                    end,
                    u32::from_str_radix(&text[1..end], 16).ok().and_then(char::from_u32).is_some(),
                )
            }
            Some(c) if c.is_alphabetic() => {
                let name = self.rest.until(|c| !c.is_alphabetic()).0.text;
                let is_named = CHARACTER_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name));
                (name.len(), is_named || name.len() == c.len_utf8())
            }
            Some(c) => (c.len_utf8(), true),
        };
        self.take(length);
        let written = self.since(start);
        if is_known {
            DatumKind::Other
        } else {
            self.fault(written, format!("{} is not a character", quoted(written.text)))
        }
    }
}

fn opaque(kind: DatumKind) -> DatumKind {
    if matches!(kind, DatumKind::Faulty) { kind } else { DatumKind::Other }
}
