//! Parses `rng` and choices, each of which takes a counted number of the statements after it.

use modpacker_core::{Span, plural, shown};

use super::parser::{Fault, Parser};
use super::tree::{Body, ChoiceOption, ExprKind, Outcomes, StatementKind};
use crate::heartwood::rules::TOO_FEW_OUTCOMES;

impl<'a> Parser<'a, '_> {
    /// What follows `rng`.
    pub(super) fn random(&mut self, at: Span) -> Result<StatementKind<'a>, Fault> {
        let word = self.lexer.first_word();
        if word.is_empty()
            || word.text.starts_with(|c: char| c.is_ascii_digit())
            || word.text.parse::<i64>().is_ok()
        {
            let count = self.expression()?;
            let outcomes = match count.kind {
                ExprKind::Int(count @ 1..) => {
                    self.outcomes(count as usize, at, &format!("`rng {count}`"))
                }
                ExprKind::Int(_) => {
                    self.findings
                        .push(TOO_FEW_OUTCOMES.at(count.span, "`rng` needs one outcome or more"));
                    Outcomes::default()
                }
                _ => {
                    return Ok(StatementKind::Random {
                        count: Some(count),
                        outcomes: Outcomes { maybe_more: usize::MAX, ..Outcomes::default() },
                    });
                }
            };
            return Ok(StatementKind::Random { count: None, outcomes });
        }
        self.lexer.take(word);
        self.lexer.eat(":");
        self.end_of_statement()?;
        let same = |this: &mut Self| {
            this.lexer.skip_blank_lines();
            if this.lexer.first_word().text == word.text { this.outcome() } else { None }
        };
        let bodies: Vec<_> = std::iter::from_fn(|| same(self)).collect();
        if bodies.is_empty() {
            let finding = TOO_FEW_OUTCOMES
                .at(word.span, format!("no `{}` line follows this `rng`", shown(word.text)));
            self.findings.push(finding.help(
                "`rng WORD` picks among the next lines that start with \
                 that word; `rng 3` among the next three",
            ));
        }
        Ok(StatementKind::Random {
            count: None,
            outcomes: Outcomes { complete: !bodies.is_empty(), bodies, maybe_more: 0 },
        })
    }

    /// A label is where an outcome jumps to, and so is not taken for one.
    fn next_outcome(&mut self) -> Option<Body<'a>> {
        self.lexer.skip_blank_lines();
        if self.lexer.at("@") || self.lexer.at_word("label") { None } else { self.outcome() }
    }

    fn outcomes(&mut self, count: usize, at: Span, of: &str) -> Outcomes<'a> {
        let (mut bodies, mut lines) = (Vec::new(), Vec::new());
        while bodies.len() < count {
            lines.push(self.next_line());
            let Some(body) = self.next_outcome() else { break };
            bodies.push(body);
        }
        let complete = bodies.len() == count;
        if complete {
            self.check_outcomes(if of.starts_with("`rng") { "rng" } else { "choice" }, at, &lines);
        }
        if !complete && self.unclosed_blocks == 0 && !self.gave_up {
            let message =
                format!("{of} needs {}, and has {}", plural(count, "statement"), bodies.len());
            self.findings.push(
                TOO_FEW_OUTCOMES
                    .at(at, message)
                    .help("give each outcome one statement; `{}` does nothing"),
            );
        }
        Outcomes { bodies, complete, maybe_more: 0 }
    }

    /// The options from `first` on, `choice`, and the outcomes.
    pub(super) fn choice(&mut self, first: &'static str, at: Span) -> StatementKind<'a> {
        let (mut options, mut condition, mut skipped) = (Vec::new(), None, Vec::new());
        let mut next = Some((first, at));
        while let Some((word, _)) = next {
            let value = if matches!(word, "ch_if" | "ch_str") {
                self.whole_expression()
            } else {
                self.line_of_text()
            };
            if self.end_of_statement().is_err() {
                self.skip_to_brace();
            }
            if word == "ch_if" {
                condition = Some(value);
            } else {
                let is_skipped = matches!(&value.kind, ExprKind::Text(text) if text == "-");
                let option = ChoiceOption { text: value, condition: condition.take() };
                if is_skipped {
                    skipped.push((options.len() + skipped.len(), option));
                } else {
                    options.push(option);
                }
            }
            next = self.next_word_among(&|word| word.starts_with("ch_"));
        }
        if let Some(condition) = condition {
            self.findings.push(
                TOO_FEW_OUTCOMES
                    .at(condition.span, "no option follows this `ch_if`")
                    .help("it belongs above its option"),
            );
        }

        let separator = self.next_word_is("choice");
        if separator.is_none() && !options.is_empty() {
            self.undocumented(
                at,
                "no `choice` follows these options",
                "put `choice` between the options and their outcomes",
            );
            self.excused = true;
            let outcomes = Outcomes { maybe_more: usize::MAX, ..Outcomes::default() };
            return StatementKind::Choice { options, outcomes };
        }

        let earlier = self.misleading.len();
        let mut outcomes = self.outcomes(options.len(), separator.unwrap_or(at), "this choice");
        if !skipped.is_empty() {
            self.misleading.truncate(earlier);
        }
        // The guide leaves open whether a skipped option still has an outcome. If it stands before
        // another, that decides which outcome is whose, and the count must tell.
        let maybe_more = skipped.len();
        if skipped.first().is_some_and(|(first, _)| *first < options.len()) {
            outcomes.bodies.extend(std::iter::from_fn(|| self.next_outcome()).take(skipped.len()));
            if outcomes.bodies.len() == options.len() + skipped.len() {
                // They are kept, so that on either reading no statement is lost from the record.
                for (at, option) in skipped {
                    options.insert(at, option);
                }
            }
            outcomes.complete = false;
        }
        StatementKind::Choice { options, outcomes: Outcomes { maybe_more, ..outcomes } }
    }
}
