//! Finds indentation that says something else than the code does. The game ignores it.

use modpacker_core::{CascadeHint, Finding, Span, plural};

use super::parser::Parser;
use crate::heartwood::rules::MISLEADING_INDENTATION;

/// A statement that stands without braces below the word that governs it.
#[derive(Clone, Copy)]
pub(super) struct BareStatement<'a> {
    pub indent: &'a str,
    pub at: Span,
}

fn is_deeper(inner: &str, outer: &str) -> bool {
    inner.len() > outer.len() && inner.starts_with(outer)
}

impl<'a> Parser<'a, '_> {
    /// The blanks before `at`, if nothing else stands before it on its line.
    pub(super) fn indent(&self, at: Span) -> Option<&'a str> {
        let before = self.text.text.get(..at.range()?.start)?;
        let code = before.trim_end_matches([' ', '\t']);
        if code.is_empty() || code.ends_with('\n') { Some(&before[code.len()..]) } else { None }
    }

    /// The blanks before the line of `at`, where only `}` and `else` may stand before it.
    fn indent_of_line(&self, at: Span) -> Option<&'a str> {
        let before = self.text.text.get(..at.range()?.start)?.trim_end_matches([' ', '\t']);
        let before = before.strip_suffix("else").unwrap_or(before).trim_end_matches([' ', '\t']);
        let before = before.strip_suffix('}').unwrap_or(before).trim_end_matches([' ', '\t']);
        let line = self.text.text.get(before.len()..at.range()?.start)?;
        let indent = &line[..line.len() - line.trim_start().len()];
        if before.is_empty() || before.ends_with('\n') { Some(indent) } else { None }
    }

    /// The statement that starts here, if it starts a line.
    pub(super) fn next_line(&mut self) -> Option<BareStatement<'a>> {
        self.lexer.skip_blank_lines();
        let at = if self.lexer.at("{") { self.lexer.peek().1 } else { self.lexer.first_word() };
        if at.is_empty() {
            return None;
        }
        Some(BareStatement { indent: self.indent(at.span)?, at: at.span })
    }

    /// Reports the next statement if it is indented like `last`, the last one that `word` governs.
    pub(super) fn check_next_line(
        &mut self,
        word: &str,
        at: Span,
        last: Option<BareStatement>,
        governs: &str,
    ) {
        let (Some(last), Some(outer)) = (last, self.indent_of_line(at)) else { return };
        if !self.findings.is_empty() || !is_deeper(last.indent, outer) {
            return;
        }

        let is_statement = |this: &Self| {
            let word = this.lexer.first_word().text;
            !matches!(word, "else" | "label")
                && !word.starts_with('@')
                && !this.draft.schema.contains_key(word)
        };
        if let Some(next) = self.next_line()
            && next.indent == last.indent
            && is_statement(self)
        {
            let message = format!(
                "this is indented as if it belonged to the `{word}`, but it runs in any case"
            );
            let finding = misleading(next.at, message);
            self.misleading.push(
                finding
                    .related(at, format!("this controls {governs}"))
                    .help("put the lines that belong together in `{ }`, or indent this one less"),
            );
        }
    }

    /// Reports an outcome that is indented less than the first, as if it followed them all.
    pub(super) fn check_outcomes(
        &mut self,
        word: &str,
        at: Span,
        outcomes: &[Option<BareStatement>],
    ) {
        let (Some(Some(first)), Some(outer)) = (outcomes.first(), self.indent_of_line(at)) else {
            return;
        };
        if !self.findings.is_empty() || !is_deeper(first.indent, outer) {
            return;
        }

        let odd = outcomes.iter().enumerate().find_map(|(number, outcome)| {
            outcome
                .filter(|it| it.indent == outer || is_deeper(it.indent, first.indent))
                .map(|it| (number, it))
        });
        if let Some((number, odd)) = odd {
            let message = format!(
                "this is outcome {} of the `{word}`, though it is not indented like one",
                number + 1
            );
            let finding =
                misleading(odd.at, message).related(at, "each outcome of this is one statement");
            self.misleading
                .push(finding.help("put the lines of one outcome in `{ }`; `{}` does nothing"));
        } else if let Some(&last) = outcomes.last() {
            self.check_next_line(word, at, last, &plural(outcomes.len(), "statement"));
        }
    }

    /// Reports an `else` that is indented like an outer `if`, and belongs to the one at `at`.
    pub(super) fn check_else(&mut self, at: Span, otherwise: Span) {
        let (Some(own), Some(indent)) = (self.indent_of_line(at), self.indent(otherwise)) else {
            return;
        };
        let is_aligned = |outer: &&Span| self.indent_of_line(**outer) == Some(indent);
        if is_deeper(own, indent)
            && let Some(&outer) = self.open_ifs.iter().rfind(is_aligned)
        {
            let message =
                "this `else` is indented like the outer `if`, but belongs to the inner one";
            let finding = misleading(otherwise, message).related(at, "it belongs to this");
            self.misleading
                .push(finding.related(outer, "not to this").help("put the inner `if` in `{ }`"));
        }
    }
}

fn misleading(at: Span, message: impl Into<String>) -> Finding {
    MISLEADING_INDENTATION.at(at, message).hint(CascadeHint::Indented)
}
