//! Cuts a bestiary into tokens. The app needs no blank between any two of them.

use modpacker_core::rules::SYNTAX;
use modpacker_core::schema::Severity;
use modpacker_core::spelling::is_curly;
use modpacker_core::{Finding, Findings, Piece, Span, nearest, spelling};

use super::super::decoded::{is_invisible, is_line_end, quoted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Block {
    Monster,
    Deck,
    Foe,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Import,
    Begin(Block),
    End(Block),
    /// With its quotes.
    Text,
    Integer,
    Word,
    /// A bracket, or a dash without digits.
    Mark(u8),
    Other,
    Finish,
}

const KEYWORDS: [(&str, TokenKind); 7] = [
    ("import-monsters", TokenKind::Import),
    ("begin-monster", TokenKind::Begin(Block::Monster)),
    ("end-monster", TokenKind::End(Block::Monster)),
    ("begin-ability-deck", TokenKind::Begin(Block::Deck)),
    ("end-ability-deck", TokenKind::End(Block::Deck)),
    ("begin-foe", TokenKind::Begin(Block::Foe)),
    ("end-foe", TokenKind::End(Block::Foe)),
];

impl TokenKind {
    pub(super) fn keyword(self) -> Option<&'static str> {
        KEYWORDS.iter().find(|(_, kind)| *kind == self).map(|(word, _)| *word)
    }
}

/// Offsets into the body, and not a [`Piece`]: a large bestiary has a token for every two bytes.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub start: u32,
    pub end: u32,
}

#[derive(Default)]
pub(super) struct Tokens {
    /// The last is [`TokenKind::Finish`].
    pub list: Vec<Token>,
    pub findings: Findings,
    /// For each text that lacks its closing quote, its line and the finding.
    pub unclosed: Vec<(Span, Finding)>,
    pub has_long_text: bool,
}

impl Tokens {
    /// With `short_texts`, a text may not run on into the next line, which finds a lost quote.
    pub(super) fn of(body: Piece, short_texts: bool) -> Self {
        let mut tokens = Self::default();
        let mut rest = body;
        loop {
            rest = rest.trim_start();
            let start = body.text.len() - rest.text.len();
            let (kind, length) = match rest.text.as_bytes() {
                [] => (Some(TokenKind::Finish), 0),
                [mark @ (b'[' | b']' | b'(' | b')' | b'{' | b'}' | b'<' | b'>'), ..] => {
                    (Some(TokenKind::Mark(*mark)), 1)
                }
                [b'"', ..] => tokens.text(body, rest, short_texts),
                [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => number(rest),
                [b'-', ..] => (Some(TokenKind::Mark(b'-')), 1),
                _ if rest.text.starts_with(char::is_alphabetic) => tokens.word(rest),
                _ => tokens.stray_token(rest, body.text[..start].ends_with(char::is_whitespace)),
            };
            let (start, end) = (start as u32, (start + length) as u32);
            if let Some(kind) = kind {
                tokens.list.push(Token { kind, start, end });
            }
            if kind == Some(TokenKind::Finish) {
                return tokens;
            }
            rest = rest.split_at(length).1;
        }
    }

    fn text(&mut self, body: Piece, rest: Piece, short_texts: bool) -> (Option<TokenKind>, usize) {
        let inside = rest.split_at(1).1;
        let (text, after) = inside.until(|c| c == '"' || short_texts && is_line_end(c));
        self.has_long_text |= text.text.contains(is_line_end);
        if after.text.starts_with('"') {
            return (Some(TokenKind::Text), text.text.len() + 2);
        }
        let (start, length) =
            (body.text.len() - rest.text.len(), rest.until(is_line_end).0.text.len());
        let line_start = body.text[..start].rfind(is_line_end).map_or(0, |at| at + 1);
        let line = body.part(&body.text[line_start..start + length]);
        let finding = SYNTAX.at(line.trim().span, "a `\"` on this line has no partner");
        let finding = if line.text.contains("\\\"") {
            finding.help("a backslash escapes nothing here, so a text cannot contain `\"`: use `'`")
        } else if line.text.contains(is_curly) {
            finding.help("a curly quote neither opens nor closes a text: write `\"`")
        } else {
            finding
        };
        self.unclosed.push((line.span, finding));
        (Some(TokenKind::Other), length)
    }

    fn word(&mut self, rest: Piece) -> (Option<TokenKind>, usize) {
        let letters = |text: &str| text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
        let first = letters(rest.text);
        let is_dash = |c: char| matches!(c, '-' | '_') || spelling::plain(c) == Some("-");
        let mut length = first;
        if rest.text[first..].starts_with('-')
            && let Some((word, kind)) = KEYWORDS.iter().find(|it| rest.text.starts_with(it.0))
        {
            return (Some(*kind), word.len());
        }

        while let Some(more) =
            rest.text[length..].strip_prefix(is_dash).filter(|it| letters(it) > 0)
        {
            length = rest.text.len() - more.len() + letters(more);
        }
        // No word in a row or a card is this long and like a keyword, so sound files skip the search.
        let word = rest.split_at(length).0;
        if length == first && length <= "immunities".len() {
            return (Some(TokenKind::Word), length);
        }

        let meant = nearest(&spelling::made_plain(word.text), KEYWORDS.map(|(word, _)| word));
        let Some(&(meant, kind)) = KEYWORDS.iter().find(|(word, _)| Some(*word) == meant) else {
            return (Some(TokenKind::Word), length);
        };
        let finding = if meant.eq_ignore_ascii_case(word.text) {
            spelling::miscased(word.text, meant, word.span).fix(word.span, meant)
        } else {
            spelling::typography(word).unwrap_or_else(|| {
                let message = format!("{} is not a keyword", quoted(word.text));
                SYNTAX.at(word.span, message).suggest(Some(meant))
            })
        };
        self.findings.push(finding.severity(Severity::Error));
        (Some(kind), length)
    }

    /// What has no place in the grammar. If its purpose is plain, it is reported here and read past.
    fn stray_token(&mut self, rest: Piece, follows_blank: bool) -> (Option<TokenKind>, usize) {
        let c = rest.text.chars().next().unwrap_or_default();
        let (one, after) = rest.split_at(c.len_utf8());
        let remove =
            |message: String| SYNTAX.at(one.span, message).help("remove it").fix(one.span, "");
        let (kind, piece, finding) =
            if follows_blank && (matches!(c, ';' | '#') || rest.text.starts_with("//")) {
                let (comment, finding) = comment(rest);
                (None, comment, Some(finding))
            } else if matches!(c, ',' | ';') {
                (None, one, Some(remove(format!("`{c}` is not a separator here: use spaces"))))
            } else if is_invisible(c) {
                let message = format!("there is an invisible character (U+{:04X}) here", c as u32);
                (None, one, Some(remove(message)))
            } else if is_curly(c) {
                let (text, closer) = after.until(|c| c == '"' || is_curly(c) || is_line_end(c));
                let Some(closer) = closer.text.chars().next().filter(|c| !is_line_end(*c)) else {
                    return (Some(TokenKind::Other), one.text.len());
                };
                let whole = rest.split_at(one.text.len() + text.text.len() + closer.len_utf8()).0;
                let fixed = format!("\"{}\"", text.text);
                let finding = spelling::typography(one).map(|it| it.fix(whole.span, fixed));
                (Some(TokenKind::Text), whole, finding)
            } else if spelling::plain(c) == Some("-") {
                (Some(TokenKind::Mark(b'-')), one, spelling::typography(one))
            } else {
                (Some(TokenKind::Other), one, None)
            };

        if let Some(finding) = finding {
            self.findings.push(finding.severity(Severity::Error));
        }
        (kind, piece.text.len())
    }
}

/// The comment or the `#lang` line that `rest` starts with. Neither may stand in a body.
fn comment(rest: Piece) -> (Piece, Finding) {
    let comment = if rest.text.starts_with("#|") {
        rest.split_at(rest.text.find("|#").map_or(rest.text.len(), |at| at + 2)).0
    } else {
        rest.until(is_line_end).0
    };
    if comment.text.starts_with("#lang") {
        return (comment, SYNTAX.at(comment.span, "a file has only one `#lang` line"));
    }

    let message = "the app allows no comment in a bestiary or a foe specification";
    let help = "move it above the `#lang` line, and start it with `;`";
    (comment, SYNTAX.at(comment.span, message).help(help))
}

/// `+2` and `2.5` are no integers to the app, but each is one mistake.
fn number(rest: Piece) -> (Option<TokenKind>, usize) {
    let bytes = rest.text.as_bytes();
    let digits_end =
        |from: usize| from + bytes[from..].iter().take_while(|it| it.is_ascii_digit()).count();
    let end = digits_end(1);
    match bytes[end..] {
        [b'.' | b',' | b'/', b'0'..=b'9', ..] => (Some(TokenKind::Other), digits_end(end + 1)),
        _ => (Some(if bytes[0] == b'+' { TokenKind::Other } else { TokenKind::Integer }), end),
    }
}
