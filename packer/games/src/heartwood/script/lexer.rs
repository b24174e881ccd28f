//! Cuts a script into lines and tokens. The parser asks for one at a time, because what a line
//! holds after its first word may be code, a bare id or plain text.

use modpacker_core::Piece;
use modpacker_core::scalar::is_digits;
use modpacker_core::spelling::{is_curly, plain};

use crate::heartwood::lines::{CodeLine, is_comment_mark, string_length};

/// Longer than any instruction.
const MAX_WORD: usize = 64;
/// Longest first.
const MARKS: [&str; 29] = [
    "...", "&&", "||", "<=", ">=", "!=", "==", "+", "-", "*", "/", "%", "<", ">", "=", "!", "|",
    "\\", "(", ")", "[", "]", "{", "}", ",", ":", "?", "@", ";",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    Number,
    /// With its quotes, which may be curly.
    Text,
    UnclosedText,
    Name,
    /// With its `#`.
    Constant,
    /// An operator or a bracket. It may have been typed as its typographic twin.
    Mark(&'static str),
    Stray,
    /// The end of the line, or a comment.
    End,
}

pub(in crate::heartwood) fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A position in the lines of one event.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a, 'l> {
    /// What is left of the current line, without blanks in front.
    pub rest: Piece<'a>,
    /// Blanks stood before `rest`.
    pub spaced: bool,
    /// The last thing that was taken.
    pub last: Piece<'a>,
    pub later_lines: &'l [Piece<'a>],
}

impl<'a, 'l> Lexer<'a, 'l> {
    pub(super) fn new(rest: Piece<'a>, later_lines: &'l [Piece<'a>]) -> Self {
        Self { rest: rest.trim(), spaced: true, last: rest, later_lines }
    }

    /// Moves past `piece`, which starts the rest of the line.
    pub(super) fn take(&mut self, piece: Piece<'a>) -> Piece<'a> {
        let (_, after) = self.rest.split_at(piece.text.len());
        self.rest = after.trim_start();
        self.spaced = self.rest.text.len() < after.text.len();
        self.last = piece;
        piece
    }

    pub(super) fn at_end(&self) -> bool {
        self.rest.is_empty() || starts_comment(self.rest.text)
    }

    /// Moves on to the next line that says something, unless this one still does.
    pub(super) fn skip_blank_lines(&mut self) {
        while self.at_end() || self.is_filler() {
            let Some((line, later)) = self.later_lines.split_first() else {
                self.take(self.rest);
                return;
            };
            (self.rest, self.spaced, self.later_lines) = (line.trim(), true, later);
        }
    }

    /// A line of dashes, or of a spreadsheet's empty cells.
    fn is_filler(&self) -> bool {
        if self.rest.text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return false;
        }
        let code = self
            .rest
            .text
            .trim_start_matches(|c: char| matches!(c, '-' | ',' | ';') || c.is_whitespace());
        code.is_empty() || code.starts_with("//")
    }

    /// The rest of the line as code, without its comment.
    pub(super) fn code(&self) -> Piece<'a> {
        CodeLine::of_code(self.rest).code
    }

    pub(super) fn peek(&self) -> (Token, Piece<'a>) {
        let text = self.rest.text;
        let name = |from: usize| {
            let from = from + ascii_name_length(&text[from..]);
            text[from..].find(|c| !is_name(c)).map_or(text.len(), |at| from + at)
        };
        let (token, length) = match text.chars().next() {
            None => (Token::End, 0),
            Some('/' | '-') if starts_comment(text) => (Token::End, 0),
            Some(c) if c == '"' || is_curly(c) => match quoted_length(text, c) {
                Some(length) => (Token::Text, length),
                None => (Token::UnclosedText, text.len()),
            },
            Some('#') if name(1) > 1 => (Token::Constant, name(1)),
            Some(c) if is_name(c) => {
                let whole = name(0);
                if !is_digits(&text[..whole]) {
                    (Token::Name, whole)
                } else if text[whole..].starts_with('.')
                    && is_digits(&text[whole + 1..name(whole + 1)])
                {
                    (Token::Number, name(whole + 1))
                } else {
                    (Token::Number, whole)
                }
            }
            Some(c) => {
                let typed = MARKS
                    .iter()
                    .find(|mark| {
                        mark.as_bytes()[0] == text.as_bytes()[0] && text.starts_with(**mark)
                    })
                    .map(|mark| (Token::Mark(mark), mark.len()));
                let twin = || {
                    plain(c).filter(|plain| MARKS.contains(plain)).map_or(Token::Stray, Token::Mark)
                };
                typed.unwrap_or_else(|| (twin(), c.len_utf8()))
            }
        };
        (token, self.rest.split_at(length).0)
    }

    #[inline]
    pub(super) fn at(&self, mark: &str) -> bool {
        // The parser tries many marks at each step, and the first byte rules out nearly all.
        let may_be = |first: u8| !first.is_ascii() || mark.as_bytes().first() == Some(&first);
        self.rest.text.bytes().next().is_some_and(may_be)
            && matches!(self.peek().0, Token::Mark(found) if found == mark)
    }

    #[inline]
    pub(super) fn eat(&mut self, mark: &str) -> Option<Piece<'a>> {
        if self.at(mark) { Some(self.take_token()) } else { None }
    }

    pub(super) fn take_token(&mut self) -> Piece<'a> {
        self.take(self.peek().1)
    }

    /// The word that would start a statement here, with its `+` or `-`.
    pub(super) fn first_word(&self) -> Piece<'a> {
        // It is asked for at every step, so it must not look through a long line without blanks.
        self.run(MAX_WORD, |c| matches!(c, ':' | '(' | ')' | '{' | '}' | '[' | '"' | '“' | '#'))
    }

    pub(super) fn at_word(&self, word: &str) -> bool {
        self.rest.text.starts_with(word) && self.first_word().text == word
    }

    /// A bare id. It may hold a colon and a slash, as in `res:/name`.
    pub(super) fn bare_id(&self) -> Piece<'a> {
        self.run(usize::MAX, |c| {
            matches!(c, '|' | '\\' | ',' | '(' | ')' | '{' | '}' | '[' | ']' | '"')
        })
    }

    /// Up to `most` characters, and up to a blank, a comment or one that `stop` accepts.
    fn run(&self, most: usize, stop: impl Fn(char) -> bool) -> Piece<'a> {
        let text = self.rest.text;
        let plain = ascii_name_length(text).min(most);
        let end = text[plain..].char_indices().zip(plain..).find(|&((at, c), count)| {
            count >= most
                || c.is_whitespace()
                || stop(c)
                || matches!(c, '/' | '-') && starts_comment(&text[plain + at..])
        });
        self.rest.split_at(end.map_or(text.len(), |((at, _), _)| plain + at)).0
    }
}

/// The length, quotes included, of the string that `text` starts with. `None` if it is not closed.
fn quoted_length(text: &str, opener: char) -> Option<usize> {
    if opener == '"'
        && let Some(length) = string_length(text)
    {
        return Some(length);
    }

    // Curly quotes may nest, as in “a “b” c”.
    let mut inner = 0;
    let (at, closer) = text.char_indices().skip(1).find(|&(_, next)| {
        inner += i32::from(opener == '“' && next == '“') - i32::from(next == '”');
        next == '"' || is_curly(next) && (inner < 0 || opener != '“')
    })?;
    Some(at + closer.len_utf8())
}

/// Most words are no more than this, and it is quick to find. It looks at no more than a long word.
fn ascii_name_length(text: &str) -> usize {
    text.bytes()
        .take(MAX_WORD)
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count()
}

fn starts_comment(text: &str) -> bool {
    is_comment_mark(text.as_bytes())
}
