//! One pass over a text before it is parsed. It finds what the parser would misplace or overlook,
//! and where each outermost object stands.

use std::ops::Range;

use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use modpacker_core::rules::{OVER_LIMIT, SYNTAX, TYPOGRAPHY};
use modpacker_core::schema::Severity;
use modpacker_core::{Finding, Piece, Span, shown, spelling};

use super::faults::RepeatedFaults;

/// The guide's deepest value, a monster's effect, stands eight levels down.
const MAX_DEPTH: usize = 100;

pub(in crate::centauri) struct Prescan<'a> {
    pub(super) written: Piece<'a>,
    /// The text with typography and decimal commas made plain. No byte has moved.
    pub(super) plain: String,
    pub(super) findings: Vec<Finding>,
    pub(super) objects: Vec<Range<usize>>,
    /// Faults that no parse gets past, in order, each with where it starts.
    obstacles: Vec<(usize, Finding)>,
    repeated: RepeatedFaults,
    /// In valid JSON, a curly quote inside a string is just text.
    curly_may_close: bool,
}

impl<'a> Prescan<'a> {
    pub(in crate::centauri) fn of(written: Piece<'a>) -> Self {
        let text = written.text;
        let parses = || parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
        let mut prescan = Self {
            written,
            plain: String::with_capacity(text.len()),
            findings: Vec::new(),
            objects: Vec::new(),
            obstacles: Vec::new(),
            repeated: RepeatedFaults::default(),
            curly_may_close: !text.is_ascii() && parses().is_err(),
        };
        prescan.walk();
        prescan.findings.extend(std::mem::take(&mut prescan.repeated).findings());
        prescan
    }

    pub(super) fn obstacle_in(&self, range: &Range<usize>) -> Option<&Finding> {
        let first = self.obstacles.partition_point(|(at, _)| *at < range.start);
        self.obstacles.get(first).filter(|(at, _)| *at < range.end).map(|(_, finding)| finding)
    }

    fn rest(&self) -> &'a str {
        &self.written.text[self.plain.len()..]
    }

    fn next_bytes(&self, length: usize) -> Span {
        self.written.part(&self.rest()[..length]).span
    }

    fn copy(&mut self, length: usize) {
        self.plain.push_str(&self.rest()[..length]);
    }

    fn walk(&mut self) {
        let (mut depth, mut braces, mut opened, mut outside) = (0usize, 0usize, 0, 0);
        while let Some(c) = self.rest().chars().next() {
            let (at, rest) = (self.plain.len(), self.rest());
            match c {
                '{' | '[' => {
                    if c == '{' && braces == 0 {
                        // It may be parsed alone, so the limit also counts from here.
                        (opened, outside) = (at, depth);
                    }
                    depth += 1;
                    if depth == MAX_DEPTH + 1 || (braces > 0 && depth == outside + MAX_DEPTH + 1) {
                        let message = format!("this JSON nests more than {MAX_DEPTH} levels deep");
                        self.obstacles.push((at, OVER_LIMIT.at(self.next_bytes(1), message)));
                    }
                    braces += usize::from(c == '{');
                    self.copy(1);
                }
                '}' | ']' => {
                    depth = depth.saturating_sub(1);
                    if c == '}' && braces > 0 {
                        braces -= 1;
                        if braces == 0 {
                            self.objects.push(opened..at + 1);
                        }
                    }
                    self.copy(1);
                }
                '/' if rest.starts_with("//") => self.copy(rest.find('\n').unwrap_or(rest.len())),
                '/' if rest.starts_with("/*") => {
                    self.copy(rest[2..].find("*/").map_or(rest.len(), |end| end + 4));
                }
                ':' => self.colon(),
                _ if quote(c).is_some() => self.string(c),
                ' ' | '\t' | '\n' => self.copy(1),
                _ if c.is_whitespace() || spelling::plain(c) == Some("") => self.blank(c),
                _ if spelling::plain(c) == Some("-") => self.typographic(c, "  -"),
                _ => self.copy(c.len_utf8()),
            }
        }
    }

    fn blank(&mut self, c: char) {
        let at = self.next_bytes(c.len_utf8());
        self.repeated.note("blank", || {
            let what =
                if c == '\u{a0}' { "a non-breaking space" } else { "an invisible character" };
            let message =
                format!("there is {what} (U+{:04X}) here, and the game may stop at it", c as u32);
            TYPOGRAPHY.at(at, message).help("write a plain space").fix(at, " ")
        });
        self.plain.push_str(&"    "[..c.len_utf8()]);
    }

    /// Puts `plain` in the place of a curly quote or a long dash, each of which has three bytes.
    fn typographic(&mut self, c: char, plain: &str) {
        let piece = self.written.part(&self.rest()[..c.len_utf8()]);
        if let Some(finding) = spelling::typography(piece) {
            self.repeated.note(if plain.ends_with('-') { "dash" } else { "quote" }, || {
                finding.severity(Severity::Error)
            });
        }
        self.plain.push_str(plain);
    }

    /// After a key, `0,5` can only be one number.
    fn colon(&mut self) {
        self.copy(1);
        let value = self.rest().trim_start_matches([' ', '\t']);
        let is_digit = |c: char| c.is_ascii_digit();
        let unsigned = value.strip_prefix('-').unwrap_or(value);
        let after = unsigned.trim_start_matches(is_digit);
        let Some(fraction) = after.strip_prefix(',') else { return };
        let digits = fraction.len() - fraction.trim_start_matches(is_digit).len();
        if digits == 0 || after.len() == unsigned.len() {
            return;
        }

        let number = self.written.part(&value[..value.len() - fraction.len() + digits]);
        let message = format!("the number `{}` contains a comma", shown(number.text));
        let finding = SYNTAX.at(number.span, message);
        self.findings.push(if digits == 3 {
            finding.help("JSON has no thousands separator, and writes a fraction with a dot")
        } else {
            let fixed = number.text.replace(',', ".");
            finding.help("this is a decimal comma: JSON has a dot").fix(number.span, fixed)
        });
        self.copy(self.rest().len() - value.len());
        self.plain.push_str(&number.text.replace(',', "."));
    }

    fn string(&mut self, opener: char) {
        let (start, at) = (self.plain.len(), self.next_bytes(opener.len_utf8()));
        let mark = quote(opener);
        let is_double = mark == Some("\"");
        if opener.is_ascii() {
            self.copy(1);
        } else {
            self.typographic(opener, if is_double { "  \"" } else { "  '" });
        }

        while let Some(c) = self.rest().chars().next().filter(|c| *c != '\n') {
            let after = &self.rest()[c.len_utf8()..];
            if quote(c) == mark && c.is_ascii() {
                return self.copy(1);
            } else if quote(c) == mark && (!opener.is_ascii() || self.closes(after)) {
                return self.typographic(c, if is_double { "\"  " } else { "'  " });
            }
            let escapes = c == '\\' && after.starts_with(['"', '\'', '\\']);
            self.copy(c.len_utf8() + usize::from(escapes));
        }
        let finding = SYNTAX.at(at, "a quote is missing: this line ends inside a text");
        self.obstacles.push((start, finding.help("put a `\"` at each end of every key and text")));
    }

    /// Whether a curly quote with `after` behind it ends a string that a straight one began.
    fn closes(&self, after: &str) -> bool {
        self.curly_may_close
            && after.trim_start_matches(' ').starts_with([':', ',', '}', ']', '\n'])
    }
}

/// The plain quote that `c` is or stands for.
fn quote(c: char) -> Option<&'static str> {
    match c {
        '"' => Some("\""),
        '\'' => Some("'"),
        _ => spelling::plain(c).filter(|plain| ["\"", "'"].contains(plain)),
    }
}
