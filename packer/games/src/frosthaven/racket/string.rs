//! Racket's strings and their escapes.

use modpacker_core::rules::SYNTAX;

use super::super::decoded::quoted;
use super::{DatumKind, Reader};

impl<'a> Reader<'a, '_> {
    pub(super) fn string(&mut self) -> DatumKind<'a> {
        let (opener, mut text) = (self.take(1), String::new());
        loop {
            text.push_str(self.take_until(|c| matches!(c, '"' | '\\')).text);
            let start = self.rest;
            if start.is_empty() {
                return self.never_closed(opener);
            }
            if self.take(1).text == "\"" {
                return DatumKind::Text(text);
            }
            if self.escape(&mut text).is_none() {
                let escape = self.since(start);
                let message = format!("{} is not an escape that Racket knows", quoted(escape.text));
                let help = "write `\\\\` for a backslash";
                let finding = SYNTAX.at(escape.span, message).help(help);
                // The others may be a character's number with a slip in it.
                let is_numbered =
                    escape.text[1..].starts_with(|c: char| c.is_ascii_digit() || "xuU".contains(c));
                let backslash = escape.split_at(1).0.span;
                self.findings.push(if is_numbered {
                    finding
                } else {
                    finding.fix(backslash, "\\\\")
                });
            }
        }
    }

    /// Adds what the escape after a backslash stands for. `None` if it is not valid.
    fn escape(&mut self, text: &mut String) -> Option<()> {
        let c = self.rest.text.chars().next()?;
        if !c.is_digit(8) {
            self.take(c.len_utf8());
        }
        let code = match c {
            '\n' | '\r' => return Some(()),
            '"' | '\'' | '\\' => c as u32,
            'e' => 0x1b,
            '0'..='7' => self.code(3, 8).filter(|code| *code < 256)?,
            'x' => self.code(2, 16)?,
            'U' => self.code(8, 16)?,
            'u' => match self.code(4, 16)? {
                high @ 0xd800..0xdc00 => {
                    self.rest = self.rest.strip_prefix("\\u")?;
                    let low = self.code(4, 16).filter(|low| (0xdc00..0xe000).contains(low))?;
                    0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00)
                }
                code => code,
            },
            _ => 7 + "abtnvfr".find(c)? as u32,
        };
        text.push(char::from_u32(code)?);
        Some(())
    }

    fn code(&mut self, most: usize, radix: u32) -> Option<u32> {
        let digits = self.rest.text.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        u32::from_str_radix(self.take(digits).text, radix).ok()
    }

    /// `#<<END`, then lines of text, then a line that is just `END`.
    pub(super) fn here_string(&mut self) -> DatumKind<'a> {
        let opener = self.take_until(|c| c == '\n');
        let (start, terminator) = (self.rest, &opener.text["#<<".len()..]);
        while !self.rest.is_empty() {
            let text = self.since(start).text;
            self.take(1);
            if self.take_until(|c| c == '\n').text == terminator {
                return DatumKind::Text(text.get(1..).unwrap_or_default().into());
            }
        }
        self.never_closed(opener)
    }
}
