//! Works out what expressions may come to, from what is known of their variables.

use std::borrow::Cow;

use super::values::{ALL_NUMBERS, Literal, Truth, Values};
use super::{Expr, ExprKind, Operator};

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'e, 'v> {
    /// What is known of a variable, or of another part that the expression itself cannot tell.
    pub known: &'e dyn Fn(&Expr) -> Option<&'v Values>,
    /// What the last comparison compared, if that is certain.
    pub last: Option<&'e Expr>,
}

impl<'v> Evaluator<'_, 'v> {
    /// Any variable may be anything.
    pub(super) const ALONE: Evaluator<'static, 'static> =
        Evaluator { known: &|_| None, last: None };

    pub(super) fn truth(self, expr: &Expr) -> Truth {
        let ExprKind::Apply(operator, operands) = &expr.kind else {
            return match (self.known)(expr) {
                Some(values) => values.truth(),
                None if matches!(expr.kind, ExprKind::Has(..) | ExprKind::Call(..)) => {
                    Truth::EITHER
                }
                None => self.values(expr).truth(),
            };
        };
        let truths = operands.iter().map(|operand| self.truth(operand));
        let always = Truth { may_hold: true, may_fail: false };
        match (operator, &operands[..]) {
            (Operator::And, _) => truths.fold(always, Truth::and),
            (Operator::Or, _) => truths.map(Truth::not).fold(always, Truth::and).not(),
            (Operator::Not, [operand]) => self.truth(operand).not(),
            (_, [left, right]) if operator.is_comparison() => {
                self.values(left).compare(*operator, &self.values(right))
            }
            _ if operator.is_comparison() => Truth::EITHER,
            _ => self.values(expr).truth(),
        }
    }

    pub(super) fn values(self, expr: &Expr) -> Cow<'v, Values> {
        if let Some(known) = (self.known)(expr) {
            return Cow::Borrowed(known);
        }
        Cow::Owned(match &expr.kind {
            ExprKind::Int(int) => Values::one(Literal::Int(*int)),
            ExprKind::Text(text) => Values::one(Literal::Text(text.clone())),
            ExprKind::LastResult => match self.last {
                Some(compared) => return self.values(compared),
                None => Values::between(ALL_NUMBERS),
            },
            ExprKind::Apply(operator, operands) => self.apply(expr, *operator, operands),
            _ => Values::anything(),
        })
    }

    fn apply(self, expr: &Expr, operator: Operator, operands: &[Expr]) -> Values {
        match (operator, operands) {
            (_, [first, rest @ ..]) if operator.is_arithmetic() => {
                let first = self.values(first).into_owned();
                rest.iter().fold(first, |left, right| left.calculate(operator, &self.values(right)))
            }
            (Operator::Negate, [operand]) => {
                Values::one(Literal::Int(0)).calculate(Operator::Subtract, &self.values(operand))
            }
            (Operator::Number, [operand]) => self.values(operand).as_numbers(),
            (Operator::CompareText, [a, b]) => self.values(a).compare_text(&self.values(b)),
            (Operator::Random, [limit]) => match self.values(limit).as_numbers().numbers() {
                Some((1.., most)) => Values::between((0, most - 1)),
                _ => Values::between(ALL_NUMBERS),
            },
            (Operator::Select, [_, branches @ ..]) | (Operator::Pick, branches)
                if !branches.is_empty() =>
            {
                let mut all = Values::default();
                branches.iter().for_each(|branch| all.add(&self.values(branch)));
                all
            }
            (Operator::List, _) => Values { other: true, ..Values::default() },
            (Operator::And | Operator::Or, _) | (Operator::Not, [_]) => self.zero_or_one(expr),
            _ if operator.is_comparison() => self.zero_or_one(expr),
            _ => Values::anything(),
        }
    }

    fn zero_or_one(self, condition: &Expr) -> Values {
        let truth = self.truth(condition);
        let results = [false, true].into_iter().filter(|result| truth.may_be(*result));
        let literals = results.map(|result| Literal::Int(result.into())).collect();
        Values { literals, ..Values::default() }
    }
}
