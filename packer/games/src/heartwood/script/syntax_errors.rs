//! Reports what the parser did not expect, with the fix where the line can mean only one thing.

use modpacker_core::rules::{OVER_LIMIT, SYNTAX};
use modpacker_core::schema::{Form, Severity};
use modpacker_core::spelling::typography;
use modpacker_core::{Finding, Piece, Span, shown};

use super::lexer::Token;
use super::parser::{Fault, Parser};
use super::tree::{Expr, ExprKind, MAX_NESTING};
use super::vocabulary::form;
use crate::heartwood::lines::with_comment_mark;
use crate::heartwood::rules::UNDOCUMENTED_SPELLING;

impl Parser<'_, '_> {
    /// Whether the next word can only be one more argument. Two bare words may be text without quotes.
    pub(super) fn lacks_comma(&self, form: &Form, args: &[Expr]) -> bool {
        let (Some(last), (next, _)) = (args.last(), self.lexer.peek()) else { return false };
        let starts_value =
            matches!(next, Token::Number | Token::Text | Token::Name | Token::Constant);
        if !starts_value || !self.lexer.spaced {
            return false;
        }

        if form.fields.values().any(|field| field.is_list()) {
            next == Token::Text || matches!(last.kind, ExprKind::Text(_))
        } else {
            args.len() < form.fields.len()
        }
    }

    /// Whether `argument` can only be an item's id, and not a count or a type of item.
    pub(super) fn names_an_item(&self, argument: &Expr) -> bool {
        let ExprKind::Text(word) = &argument.kind else { return false };
        let types =
            self.schema.vocabularies["instructions"].forms["rem_item_type"].fields["type"].values();
        word.starts_with(char::is_alphabetic) && !types.contains(word)
    }

    /// Whether `word`, which was just taken, goes on as an assignment does in other languages.
    pub(super) fn is_assignment(&self, word: Piece) -> bool {
        let goes_on = ["=", "+=", "-="].iter().any(|sign| self.lexer.rest.text.starts_with(sign));
        let steps = word.text.ends_with("++") || word.text.contains('=');
        (goes_on || steps) && !self.context.exists_elsewhere("instructions", word.text)
    }

    /// Takes the `then` or `do` that other languages put after a condition.
    pub(super) fn skip_then(&mut self) {
        let (last, word) = (self.lexer.last, self.lexer.first_word());
        if !matches!(word.text, "then" | "do")
            || self.context.exists_elsewhere("instructions", word.text)
        {
            return;
        }

        self.lexer.take(word);
        let finding = UNDOCUMENTED_SPELLING
            .at(word.span, format!("the guide has no `{}` after a condition", word.text));
        // The block below may close with `end`, which would then end the event unnoticed.
        self.findings.push(if self.lexer.at_end() {
            finding.help("remove it, and put what depends on the condition in `{ }`")
        } else {
            let after_condition = last.end().span;
            finding.help("remove it").fix(after_condition.to(word.span), "")
        });
    }

    /// Whether a condition goes on with the word `not` and its operand.
    pub(super) fn at_word_not(&self) -> bool {
        let mut after = self.lexer;
        if !self.in_condition || after.take_token().text != "not" {
            return false;
        }
        matches!(after.peek().0, Token::Name | Token::Mark("("))
            && after.spaced
            && form(self.schema, "instructions", after.first_word().text).is_none()
    }

    /// Reports that a comma must follow what was taken last. The line is then read as if it did.
    pub(super) fn missing_comma(&mut self) {
        let (last, found) = (self.lexer.last, self.lexer.peek().1);
        let message = format!("expected `,`, and found `{}`", shown(found.text));
        let finding = SYNTAX.at(found.span, message).help("put a comma between the two");
        self.findings.push(finding.fix(last.end().span, ","));
    }

    pub(super) fn unexpected(&mut self, expected: &str) -> Fault {
        let (token, piece) = self.lexer.peek();
        let found = format!("expected {expected}, and found `{}`", shown(piece.text));
        let needs_value = self.expression_depth > 0;
        self.findings.push(match (token, piece.text) {
            (Token::End, _) => SYNTAX.at(
                self.lexer.last.span,
                format!("expected {expected} after this, and the line ends"),
            ),
            (Token::UnclosedText, _) => SYNTAX.at(piece.span, "this text has no closing quote"),
            (Token::Mark("..."), _) => SYNTAX.at(
                piece.span,
                "`...` spreads a list only among arguments, or in a list or select",
            ),
            (_, "'" | "‘") => {
                let finding = SYNTAX.at(piece.span, found).help("text goes in double quotes");
                match single_quoted(self.lexer.code()) {
                    Some((at, inside)) => finding.fix(at, format!("\"{inside}\"")),
                    None => finding,
                }
            }
            (_, "#") => {
                let finding = SYNTAX.at(piece.span, found).help("a comment starts with `//`");
                // Where a value must come, it may be the mark of a constant.
                if needs_value { finding } else { with_comment_mark(finding, self.lexer.rest) }
            }
            (_, ":") if !needs_value && self.lexer.code().text == ":" => {
                SYNTAX.at(piece.span, found).help("remove it").fix(piece.span, "")
            }
            (_, "<" | ">") if needs_value && !self.lexer.spaced => {
                with_comparison(SYNTAX.at(piece.span, found), self.lexer.last, piece)
            }
            (_, "+" | "-") if !needs_value => {
                let (finding, mut after) = (SYNTAX.at(piece.span, found), self.lexer);
                after.take(piece);
                let word = after.first_word();
                match form(self.schema, "instructions", &[piece.text, word.text].concat()) {
                    Some((name, _)) => finding
                        .help(format!("write `{name}`, without a blank"))
                        .fix(piece.span.to(word.span), name),
                    None => finding,
                }
            }
            (_, ";") => {
                let help = "each instruction has a line of its own, with nothing to end it";
                let finding = SYNTAX.at(piece.span, found).help(help);
                if self.lexer.code().text == ";" { finding.fix(piece.span, "") } else { finding }
            }
            _ => match typography(piece) {
                // The plain character would be just as out of place here.
                Some(finding) if token != Token::Stray => {
                    Finding { fix: None, severity: Severity::Error, ..finding }
                }
                Some(finding) => finding.severity(Severity::Error),
                None => SYNTAX.at(piece.span, found),
            },
        });
        Fault
    }

    pub(super) fn too_deep(&mut self, at: Span) -> Fault {
        self.findings.push(
            OVER_LIMIT.at(at, format!("this nests deeper than the limit of {MAX_NESTING} levels")),
        );
        Fault
    }

    /// For a spelling that has only one meaning, which the guide writes as `proper`.
    pub(super) fn respell(&mut self, at: Span, message: &str, proper: &str) {
        let finding = UNDOCUMENTED_SPELLING.at(at, message).help(format!("write `{proper}`"));
        self.findings.push(finding.fix(at, proper));
    }

    pub(super) fn undocumented(&mut self, at: Span, message: &str, help: &str) {
        self.findings.push(UNDOCUMENTED_SPELLING.at(at, message).help(help));
    }
}

/// Adds the fix, if the two signs are how other languages compare.
fn with_comparison(finding: Finding, first: Piece, second: Piece) -> Finding {
    let proper = match (first.text, second.text) {
        ("<", ">") => "!=",
        ("=", ">") => ">=",
        ("=", "<") => "<=",
        _ => return finding,
    };
    finding.help(format!("write `{proper}`")).fix(first.span.to(second.span), proper)
}

/// The place and the inside of the text in single quotes that `code` starts with. `None` if an
/// apostrophe leaves open where it ends.
fn single_quoted(code: Piece<'_>) -> Option<(Span, &str)> {
    let (inside, after) = code.strip_prefix("'")?.text.split_once('\'')?;
    let is_closed = after.trim_start().chars().next().is_none_or(|c| ",;)]}{+=&|".contains(c));
    if !is_closed || inside.contains(['"', '\\']) {
        return None;
    }
    Some((code.split_at(inside.len() + 2).0.span, inside))
}
