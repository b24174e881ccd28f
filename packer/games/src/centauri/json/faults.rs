//! Words the faults of a JSON text for a modder.

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::{Token, TokenAndRange};
use modpacker_core::rules::SYNTAX;
use modpacker_core::spelling::is_curly;
use modpacker_core::tree::is_json_number;
use modpacker_core::{Finding, Piece, Span, plural, shown};

use super::{cut, piece_of};

/// Faults that run through a whole text, such as its kind of quotes. Each is reported once.
#[derive(Default)]
pub(super) struct RepeatedFaults(Vec<(&'static str, Finding, usize)>);

impl RepeatedFaults {
    pub(super) fn note(&mut self, kind: &'static str, first: impl FnOnce() -> Finding) {
        match self.0.iter_mut().find(|(known, ..)| *known == kind) {
            Some((.., more)) => *more += 1,
            None => self.0.push((kind, first(), 0)),
        }
    }

    pub(super) fn findings(self) -> impl Iterator<Item = Finding> {
        self.0.into_iter().map(|(kind, mut finding, more)| {
            if more == 0 {
                return finding;
            }
            // Fixing one of a pair of quotes would do harm.
            if kind == "quote" {
                finding.fix = None;
            }
            finding.help(format!("the same goes for {} below", plural(more, "more place")))
        })
    }
}

/// All that the lenient parser let pass, and JSON does not.
pub(super) fn tolerated(tokens: &[TokenAndRange], text: Piece) -> Vec<Finding> {
    let (mut findings, mut repeated) = (Vec::new(), RepeatedFaults::default());
    let is_comment =
        |it: &&TokenAndRange| matches!(it.token, Token::CommentLine(_) | Token::CommentBlock(_));
    for comment in tokens.iter().filter(is_comment) {
        repeated.note("comment", || {
            let at = piece_of(text, comment).lines().next().unwrap_or(text).span;
            SYNTAX.at(at, "JSON has no comments").help("move it to a file of notes")
        });
    }

    let tokens: Vec<_> = tokens.iter().filter(|it| !is_comment(it)).collect();
    for (number, this) in tokens.iter().enumerate() {
        let Piece { text: written, span: at } = piece_of(text, *this);
        let next = tokens.get(number + 1).map(|next| &next.token);
        let closes = matches!(next, None | Some(Token::CloseBrace | Token::CloseBracket));
        match this.token {
            Token::Comma if closes => {
                let finding = SYNTAX.at(at, "JSON allows no comma after the last item");
                findings.push(finding.help("remove it").fix(at, ""));
            }
            Token::String(_) if !written.starts_with(|c| c == '"' || is_curly(c)) => {
                repeated.note("quotes", || {
                    let finding =
                        SYNTAX.at(at, "JSON has no single quotes").help("write double quotes");
                    let is_plain = !written.contains(['"', '\\']);
                    if is_plain { finding.fix(at, written.replace('\'', "\"")) } else { finding }
                });
            }
            Token::String(_) if has_foreign_escape(written) => findings.push(bad_escape(at)),
            Token::String(_) => {}
            _ if next == Some(&Token::Colon) => repeated.note("keys", || {
                let finding = SYNTAX.at(at, format!("the key `{}` needs quotes", shown(written)));
                finding.fix(at, format!("\"{written}\""))
            }),
            Token::Number(number) if !is_json_number(number) => {
                let finding = SYNTAX.at(at, format!("`{}` is not a JSON number", shown(number)));
                findings.push(finding.help("write plain digits, such as `5`, `-5` or `0.5`"));
            }
            _ => {}
        }

        let opens = [Token::OpenBrace, Token::OpenBracket, Token::Comma, Token::Colon];
        if !opens.contains(&this.token)
            && !closes
            && !matches!(next, Some(Token::Comma | Token::Colon))
        {
            let finding = SYNTAX.at(at, format!("a comma is missing after `{}`", shown(written)));
            let end = cut(text, this.range.end..this.range.end).span;
            let touches = tokens[number + 1].range.start == this.range.end;
            let is_certain = !touches && written.is_ascii();
            findings.push(if is_certain { finding.fix(end, ",") } else { finding });
        }
    }
    findings.extend(repeated.findings());
    findings
}

fn has_foreign_escape(string: &str) -> bool {
    let mut chars = string.chars();
    while chars.any(|c| c == '\\') {
        if !chars.next().is_some_and(|c| "\"\\/bfnrtu".contains(c)) {
            return true;
        }
    }
    false
}

fn bad_escape(at: Span) -> Finding {
    SYNTAX
        .at(at, "this text has a backslash that does not start a JSON escape")
        .help("write a backslash as `\\\\`")
}

/// The finding for what even the lenient parser stops at.
pub(super) fn fatal(error: &ParseError, text: Piece) -> Finding {
    let found = piece_of(text, &error.range());
    let (before, rest) = text.split_at(text.offset_of(found));
    let is_part = |c: char| c.is_alphanumeric() || "_-.%".contains(c);
    let (word, _) = rest.until(|c| !is_part(c));
    let word = if word.is_empty() { cut(rest, 0..1) } else { word };
    let (at, quoted) = (word.span, shown(word.text));
    let last = before.text.trim_end().rsplit(|c| !is_part(c)).next().unwrap_or_default();
    let last = before.part(last);
    let zero_led = matches!(last.text.trim_start_matches('-').as_bytes(), [b'0', b'0'..=b'9', ..]);
    match error.kind() {
        _ if rest.text.starts_with("```") => SYNTAX
            .at(at, "this is a code fence from a chat or a forum")
            .help("remove the lines of backticks around the JSON"),
        ParseErrorKind::UnterminatedObject | ParseErrorKind::UnterminatedArray => SYNTAX
            .at(at, format!("this `{quoted}` is never closed"))
            .help("add the closing bracket; if the text was pasted, it may be cut short"),
        ParseErrorKind::UnterminatedCommentBlock => SYNTAX.at(at, "JSON has no comments"),
        ParseErrorKind::String(_) => bad_escape(found.span),
        ParseErrorKind::MultipleRootJsonValues if word.text == "{" || word.text == "," => SYNTAX
            .at(at, "the JSON has ended, and more follows")
            .help("several events go into one list, `[{…}, {…}]`; or a `}` above is one too many"),
        ParseErrorKind::MultipleRootJsonValues => {
            SYNTAX.at(at, format!("the JSON has ended, and `{quoted}` follows"))
        }
        _ if word.is_empty() => SYNTAX
            .at(text.trim().end().span, "the JSON ends too early")
            .help("if the text was pasted, it may be cut short"),
        _ if zero_led => SYNTAX.at(
            last.span,
            format!("`{}` has a leading zero, which JSON forbids", shown(last.text)),
        ),
        ParseErrorKind::ExpectedColonAfterObjectKey => SYNTAX
            .at(at, format!("a `:` must follow the key before `{quoted}`"))
            .help("each member is `\"key\": value`, and a number cannot contain a space or a unit"),
        ParseErrorKind::UnexpectedTokenInObject => SYNTAX
            .at(at, format!("a key or `}}` belongs here, not `{quoted}`"))
            .help("look for a missing `}` or an extra comma before it"),
        _ if word.text.starts_with(char::is_alphabetic) => SYNTAX
            .at(at, format!("`{quoted}` is not a JSON value"))
            .help("text needs double quotes; `true`, `false` and `null` are in lower case"),
        _ => SYNTAX
            .at(at, format!("JSON allows no `{quoted}` here"))
            .help("look for a missing value, quote or bracket before it"),
    }
}
