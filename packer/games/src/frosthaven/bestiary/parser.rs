//! The steps that monsters, decks and foes share. A step that gives `None` has reported why.

use modpacker_core::rules::SYNTAX;
use modpacker_core::schema::{Schema, Severity};
use modpacker_core::{Draft, Findings, Piece, Span, nearest, one_of, spelling};
use modpacker_format::Value;

use super::super::decoded::quoted;
use super::super::integer;
use super::super::rules::APP_QUIRK;
use super::tokens::{Block, Token, TokenKind};
use super::{Bestiary, Named};
use crate::aliases::Key;

pub(super) struct Parser<'a> {
    body: Piece<'a>,
    tokens: Vec<Token>,
    at: usize,
    /// The token that was last reported as out of place, or at which skipping stopped.
    excused: Option<usize>,
    pub schema: &'static Schema,
    pub findings: Findings,
    pub bestiary: Bestiary<'a>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(
        body: Piece<'a>,
        tokens: Vec<Token>,
        schema: &'static Schema,
        bestiary: Bestiary<'a>,
    ) -> Self {
        Self { body, tokens, at: 0, excused: None, schema, findings: Findings::default(), bestiary }
    }

    fn token(&self, at: usize) -> Token {
        self.tokens[at.min(self.tokens.len() - 1)]
    }

    fn between(&self, start: u32, end: u32) -> Piece<'a> {
        self.body.part(&self.body.text[start as usize..end as usize])
    }

    /// The kind of the token that stands `ahead` after the next.
    pub(super) fn peek(&self, ahead: usize) -> TokenKind {
        self.token(self.at + ahead).kind
    }

    pub(super) fn sees(&self, mark: u8) -> bool {
        self.peek(0) == TokenKind::Mark(mark)
    }

    pub(super) fn next(&self) -> Piece<'a> {
        let token = self.token(self.at);
        self.between(token.start, token.end)
    }

    pub(super) fn last(&self) -> Piece<'a> {
        let token = self.token(self.at.saturating_sub(1));
        self.between(token.start, token.end)
    }

    /// What stands between the last token and the next.
    fn gap(&self) -> Piece<'a> {
        let start = self.at.checked_sub(1).map_or(0, |last| self.token(last).end);
        self.between(start, self.token(self.at).start)
    }

    pub(super) fn advance(&mut self) -> Piece<'a> {
        let piece = self.next();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        piece
    }

    pub(super) fn at_boundary(&self) -> bool {
        matches!(
            self.peek(0),
            TokenKind::Import | TokenKind::Begin(_) | TokenKind::End(_) | TokenKind::Finish
        )
    }

    /// Skips to a keyword, or to where `resumes` holds.
    pub(super) fn skip_until(&mut self, resumes: impl Fn(&Self) -> bool) {
        while !self.at_boundary() && !resumes(self) {
            self.advance();
        }
        self.excused = if self.at_boundary() { Some(self.at) } else { None };
    }

    pub(super) fn expected<T>(&mut self, wanted: &str) -> Option<T> {
        if self.excused.replace(self.at) == Some(self.at) {
            return None;
        }
        let (found, last) = (self.next(), self.last());
        let gap = self.gap();
        // What is missing at the end of a line belongs to that line.
        let is_closer = ["`]`", "`)`", "`}`", "`>`"].iter().any(|closer| wanted.ends_with(closer));
        let mut finding =
            if self.peek(0) == TokenKind::Finish || is_closer && gap.text.contains('\n') {
                SYNTAX.at(last.span, format!("expected {wanted} after this"))
            } else {
                SYNTAX.at(found.span, format!("expected {wanted}, found {}", quoted(found.text)))
            };
        if self.at > 0 && last.text.ends_with("\\\"") {
            finding = finding
                .help("a backslash escapes nothing here, so a text cannot contain `\"`: use `'`");
        }
        self.findings.push(finding);
        None
    }

    pub(super) fn mark(&mut self, mark: u8) -> Option<Span> {
        if self.sees(mark) {
            Some(self.advance().span)
        } else {
            self.expected(&format!("`{}`", mark as char))
        }
    }

    /// The `}` or `>` after a last item. The app takes a blank before it for a separator.
    pub(super) fn close_tightly(&mut self) {
        let (last, gap) = (self.last(), self.gap());
        let mark = self.advance();
        if !gap.is_empty() && gap.trim().is_empty() {
            let what = if gap.text.contains('\n') { "a line break" } else { "a space" };
            let message = format!(
                "the app refuses {what} before `{}`, though its guide allows it",
                mark.text
            );
            let works = quoted(&[last.text, mark.text].concat());
            let finding = APP_QUIRK.at(mark.span, message).fix(gap.span, "");
            self.findings.push(finding.help(format!("this is a quirk of the app: write {works}")));
        }
    }

    /// What stands between the quotes of a text.
    pub(super) fn text(&mut self, noun: &str) -> Option<Piece<'a>> {
        if self.peek(0) != TokenKind::Text {
            return self.expected(&format!("{noun} in double quotes"));
        }
        let whole = self.advance();
        let mut inside = whole.text.chars();
        inside.next();
        inside.next_back();
        Some(whole.part(inside.as_str()))
    }

    /// A text that may not be empty.
    pub(super) fn name(&mut self, noun: &str) -> Option<Piece<'a>> {
        let name = self.text(noun)?;
        if name.is_empty() {
            self.findings.push(SYNTAX.at(self.last().span, format!("{noun} cannot be empty")));
        }
        Some(name)
    }

    /// `{…}`, with each `item` in it.
    pub(super) fn list(
        &mut self,
        item: impl Fn(&mut Self) -> Option<Piece<'a>>,
    ) -> Option<Vec<Piece<'a>>> {
        self.mark(b'{')?;
        let mut items = Vec::new();
        while self.peek(0) == TokenKind::Text {
            items.push(item(self)?);
        }
        if !self.sees(b'}') {
            return self.expected("a text in double quotes or `}`");
        }
        if items.is_empty() {
            self.advance();
        } else {
            self.close_tightly();
        }
        Some(items)
    }

    /// The name of a monster or a foe, and its set.
    pub(super) fn named(&mut self) -> Option<Named<'a>> {
        let name = self.name("the monster's name").filter(|name| !name.is_empty())?;
        if self.sees(b'(')
            && (self.peek(1) != TokenKind::Word || self.peek(2) == TokenKind::Mark(b')'))
        {
            self.advance();
            let set = self.name("the set's name").filter(|set| !set.is_empty())?;
            self.mark(b')')?;
            return Some(Named { name, set, has_own_set: true });
        }
        // Unlike the grammar, this takes only ASCII for a blank.
        let Some(set) = name.words(|c| c.is_ascii_whitespace()).last() else {
            let finding = SYNTAX.at(name.span, "a blank name has no last word to use as its set");
            self.findings.push(finding.help("give a set after it, as in `(\"Guard\")`"));
            return None;
        };
        Some(Named { name, set, has_own_set: false })
    }

    /// The one of `known` that the next word is, or was meant to be.
    pub(super) fn word(
        &mut self,
        known: impl Iterator<Item = &'static str> + Clone,
        any_case: bool,
    ) -> Option<&'static str> {
        let word = self.next();
        if self.peek(0) != TokenKind::Word {
            return self.expected(&one_of(known));
        }

        let fits = |it: &&str| *it == word.text || any_case && same_letters(word.text, it);
        if let Some(found) = known.clone().find(fits) {
            self.advance();
            return Some(found);
        }
        let Some(meant) = nearest(word.text, known.clone()) else {
            return self.expected(&one_of(known));
        };
        self.findings.push(if meant.eq_ignore_ascii_case(word.text) {
            spelling::miscased(word.text, meant, word.span)
                .severity(Severity::Error)
                .fix(word.span, meant)
        } else {
            SYNTAX
                .at(word.span, format!("the app does not know {}", quoted(word.text)))
                .suggest(Some(meant))
        });
        self.advance();
        // A stray character may have cut the word in two.
        self.excused = Some(self.at);
        Some(meant)
    }

    /// An integer, checked against the limits of `key`. It is null where something else stands.
    pub(super) fn number(&mut self, draft: &mut Draft, key: Key) -> Option<Value> {
        match self.peek(0) {
            TokenKind::Integer => {}
            TokenKind::Other | TokenKind::Word | TokenKind::Text | TokenKind::Mark(b'-')
                if matches!(self.peek(1), TokenKind::Mark(b']' | b'{')) =>
            {
                let written = self.advance();
                let finding =
                    spelling::wrong_type(key.name, "a whole number", written.text, written.span);
                self.findings.push(finding);
                return Some(Value::Null);
            }
            _ => return self.expected(&format!("a whole number for `{}`", key.name)),
        }

        let written = self.advance();
        let value = integer(written.text);
        let size = || written.text.parse().unwrap_or(f64::MAX).clamp(f64::MIN, f64::MAX);
        let size = value.as_int().map_or_else(|| Value::Float(size()), Value::Int);
        draft.check(key, size, written.span, &mut self.findings);
        Some(value)
    }

    /// Reads the items of a block, and its end. After a faulty item, reading goes on where another
    /// `starts`. Gives whether all could be read.
    pub(super) fn items(
        &mut self,
        (block, begin): (Block, Span),
        starts: impl Fn(&Self) -> bool,
        mut item: impl FnMut(&mut Self) -> Option<()>,
    ) -> bool {
        let mut is_whole = true;
        while !self.at_boundary() {
            let start = self.at;
            if item(self).is_none() {
                is_whole = false;
                self.at = self.at.max(start + 1);
                self.skip_until(&starts);
            }
        }

        let end = TokenKind::End(block).keyword().unwrap_or_default();
        match self.peek(0) {
            TokenKind::End(ended) => {
                let found = self.advance();
                if ended != block {
                    let message = format!("expected `{end}`, found {}", quoted(found.text));
                    let finding = SYNTAX.at(found.span, message).fix(found.span, end);
                    self.findings.push(finding.related(begin, "the block begins here"));
                }
            }
            _ if self.excused == Some(self.at) => {}
            _ => {
                let finding = SYNTAX.at(begin, format!("this block has no `{end}`"));
                self.findings.push(finding.related(self.last().span, "add it after this"));
            }
        }
        is_whole
    }
}

/// Compares with an ASCII word as Racket does without case: the Kelvin sign and the long s fold too.
pub(super) fn same_letters(written: &str, known: &str) -> bool {
    let fold = |c: char| match c {
        '\u{212a}' => 'k',
        'ſ' => 's',
        _ => c.to_ascii_lowercase(),
    };
    written.chars().map(fold).eq(known.chars())
}
