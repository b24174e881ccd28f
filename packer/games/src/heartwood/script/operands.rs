//! Checks operands against their operators, as far as one line shows their types.

use modpacker_core::schema::Severity;
use modpacker_core::{Findings, Span};
use modpacker_script::flow::Operator;

use super::tree::{Expr, ExprKind};
use crate::heartwood::rules::{INDEX_OUT_OF_RANGE, WRONG_OPERAND};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum KnownType {
    Int,
    Text,
    List,
}

impl KnownType {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Int => "a number",
            Self::Text => "text",
            Self::List => "a list",
        }
    }
}

pub(super) struct Operands<'f>(pub &'f mut Findings);

/// How many entries `items` come to, if that is certain.
pub(super) fn count(items: &[Expr]) -> Option<usize> {
    if items.iter().any(Expr::hides_count) { None } else { Some(items.len()) }
}

/// The same for a list or a text that is written out.
pub(super) fn length(expr: &Expr) -> Option<usize> {
    match &expr.kind {
        ExprKind::List(items) => count(items),
        ExprKind::Text(text) => Some(text.chars().count()),
        _ => None,
    }
}

/// What an expression of numbers alone comes to.
fn number(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        ExprKind::Int(int) => Some(*int),
        ExprKind::Chain(signs, operands) => {
            let mut rest = signs.iter().zip(&operands[1..]);
            rest.try_fold(number(&operands[0])?, |left, (sign, right)| {
                Operator::written(sign)?.calculate(left, number(right)?)
            })
        }
        _ => None,
    }
}

impl Operands<'_> {
    /// The type of `operator` before an operand of the type `found`.
    pub(super) fn prefix(
        &mut self,
        operator: &str,
        found: Option<KnownType>,
        at: Span,
    ) -> Option<KnownType> {
        let spreads = operator == "...";
        match found {
            Some(found) if spreads == (found == KnownType::Int) => {
                let message = format!("`{operator}` does not work on {}", found.noun());
                self.refuse(at, message, Severity::Error);
                None
            }
            _ if spreads => None,
            _ => Some(KnownType::Int),
        }
    }

    /// The type of an entry `of` something.
    pub(super) fn entry(&mut self, of: Option<KnownType>, at: Span) -> Option<KnownType> {
        match of? {
            KnownType::Int => self.refuse(at, "a number cannot be indexed".into(), Severity::Error),
            KnownType::Text => return Some(KnownType::Int),
            KnownType::List => {}
        }
        None
    }

    /// `index` has the type `found`, and picks one of `count` entries.
    pub(super) fn index(&mut self, index: &Expr, found: Option<KnownType>, count: Option<usize>) {
        if let Some(found @ (KnownType::Text | KnownType::List)) = found {
            let message = format!("an index is a number, not {}", found.noun());
            self.refuse(index.span, message, Severity::Warning);
        }

        let Some(count) = count else { return };
        let highest = match &index.kind {
            ExprKind::Call("rand", limit) => match limit[..] {
                [Expr { kind: ExprKind::Int(limit @ 1..), .. }] => Some(limit - 1),
                _ => None,
            },
            _ => number(index),
        };
        let message = match (highest, count) {
            (_, 0) => "there is no entry to pick".into(),
            (Some(highest), _) if (0..count as i64).contains(&highest) => return,
            (Some(highest), 1) => format!("the index is {highest}, and there is 1 entry"),
            (Some(highest), _) => format!("the index is {highest}, and there are {count} entries"),
            (None, _) => return,
        };
        self.0.push(INDEX_OUT_OF_RANGE.at(index.span, message).help("indices count from 0"));
    }

    /// The type of `left operator operand`. After a finding it is unknown, so that no other follows.
    pub(super) fn apply(
        &mut self,
        operator: &str,
        left: Option<KnownType>,
        right: Option<KnownType>,
        operand: &Expr,
        at: Span,
    ) -> Option<KnownType> {
        let arithmetic = ["*", "/", "%", "-"].contains(&operator);
        let ordering = ["<", "<=", ">", ">="].contains(&operator);
        // The game converts the second operand to the type of the first, where it can.
        let converts = matches!(&operand.kind, ExprKind::Text(text) if text.parse::<i64>().is_ok());
        let (message, severity) = match (left, right) {
            (Some(found @ (KnownType::Text | KnownType::List)), _) if arithmetic => (
                format!("`{operator}` works on numbers only, not on {}", found.noun()),
                Severity::Error,
            ),
            _ if ["/", "%"].contains(&operator) && number(operand) == Some(0) => {
                ("this divides by zero".into(), Severity::Error)
            }
            (Some(KnownType::List), _) | (_, Some(KnownType::List)) if ordering => (
                format!("lists have no order, so `{operator}` does not work on them"),
                Severity::Error,
            ),
            (_, Some(found @ (KnownType::Text | KnownType::List)))
                if !converts && (arithmetic || operator == "+" && left == Some(KnownType::Int)) =>
            {
                (
                    format!("`{operator}` needs a number here, and this is {}", found.noun()),
                    Severity::Warning,
                )
            }
            (Some(left), Some(right))
                if left != right && (ordering || ["=", "!="].contains(&operator)) =>
            {
                (
                    format!(
                        "this compares {} with {}, which never match",
                        left.noun(),
                        right.noun()
                    ),
                    Severity::Warning,
                )
            }
            _ if operator == "+" => return left,
            _ if ["?", ":"].contains(&operator) => return None,
            _ => return Some(KnownType::Int),
        };
        self.refuse(at, message, severity);
        None
    }

    fn refuse(&mut self, at: Span, message: String, severity: Severity) {
        self.0.push(WRONG_OPERAND.at(at, message).severity(severity));
    }
}
