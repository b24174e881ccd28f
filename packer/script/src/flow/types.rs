//! The type that a variable or an expression is certain to have, where scripts have several types.

use super::symbols::Symbols;
use super::{Expr, ExprKind, Flow, Op, Operator};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StaticType {
    /// `only` is the one value that it ever has.
    Number {
        only: Option<i64>,
    },
    Text {
        may_be_number: bool,
        longest: Option<usize>,
    },
    List {
        longest: Option<usize>,
    },
}

impl StaticType {
    const NUMBER: Self = Self::Number { only: None };

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Number { .. } => "a number",
            Self::Text { .. } => "text",
            Self::List { .. } => "a list",
        }
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Number { .. })
    }

    /// Whether the game can make a number of it.
    pub(super) fn may_convert(self) -> bool {
        matches!(self, Self::Number { .. } | Self::Text { may_be_number: true, .. })
    }

    /// `None` unless the two are of one type.
    fn or(self, other: Self) -> Option<Self> {
        let longer = |a: Option<usize>, b: Option<usize>| Some(a?.max(b?));
        match (self, other) {
            _ if self == other => Some(self),
            (Self::Number { .. }, Self::Number { .. }) => Some(Self::NUMBER),
            (Self::List { longest: a }, Self::List { longest: b }) => {
                Some(Self::List { longest: longer(a, b) })
            }
            (
                Self::Text { may_be_number, longest },
                Self::Text { may_be_number: b, longest: c },
            ) => {
                Some(Self::Text { may_be_number: may_be_number || b, longest: longer(longest, c) })
            }
            _ => None,
        }
    }

    /// After something is added to it.
    fn grown(self) -> Self {
        match self {
            Self::Number { .. } => Self::NUMBER,
            // What is added to a word leaves it a word.
            Self::Text { may_be_number, longest } => {
                Self::Text { may_be_number: may_be_number || longest <= Some(1), longest: None }
            }
            Self::List { .. } => Self::List { longest: None },
        }
    }

    /// The result of `operator`, which takes the type of its first operand.
    pub(super) fn after(
        operator: Operator,
        left: Option<Self>,
        right: Option<Self>,
    ) -> Option<Self> {
        match (left, right) {
            (Some(Self::Number { only: Some(a) }), Some(Self::Number { only: Some(b) })) => {
                Some(Self::Number { only: operator.calculate(a, b) })
            }
            _ if operator == Operator::Add => left.map(Self::grown),
            _ => Some(Self::NUMBER),
        }
    }
}

/// For each symbol, what all the lines that set it agree on.
pub(super) struct StaticTypes<'s> {
    symbols: &'s Symbols<'s>,
    of_symbols: Vec<Option<StaticType>>,
}

impl<'s> StaticTypes<'s> {
    pub(super) fn of(flow: &'s Flow) -> Self {
        let symbols = &flow.symbols;
        // A variable that is copied from another is taken to be anything.
        let unknown = Self { symbols, of_symbols: vec![None; symbols.list.len()] };

        let of_symbol = |position: usize| {
            let symbol = &symbols.list[position];
            if symbol.is_set_elsewhere {
                return None;
            }

            let (mut ty, mut grows) = (None, false);
            for set in &symbol.sets {
                let Op::Set { value, .. } = flow.steps.op(set.step?) else { return None };
                let script = flow.steps.owner(set.step?);
                let adds_to = |expr: &Expr| symbols.find(expr, script) == Some(position);
                if value.operator() == Some(Operator::Add) && adds_to(&value.operands()[0]) {
                    grows = true;
                } else {
                    let given = unknown.of_expr(value, script)?;
                    ty = Some(ty.unwrap_or(given).or(given)?);
                }
            }
            if grows { ty.map(StaticType::grown) } else { ty }
        };
        Self { symbols, of_symbols: (0..symbols.list.len()).map(of_symbol).collect() }
    }

    pub(super) fn of_expr(&self, expr: &Expr, script: usize) -> Option<StaticType> {
        let (operator, operands) = match &expr.kind {
            ExprKind::Int(int) => return Some(StaticType::Number { only: Some(*int) }),
            ExprKind::Text(text) => {
                let may_be_number = text.trim().parse::<i64>().is_ok();
                return Some(StaticType::Text {
                    may_be_number,
                    longest: Some(text.chars().count()),
                });
            }
            ExprKind::Variable(_) => return self.of_symbols[self.symbols.find(expr, script)?],
            ExprKind::Apply(operator, operands) => (*operator, operands),
            _ => return None,
        };

        let ty = |operand: &Expr| self.of_expr(operand, script);
        match (operator, &operands[..]) {
            (_, [first, rest @ ..]) if operator.is_arithmetic() => {
                rest.iter().fold(ty(first), |left, it| StaticType::after(operator, left, ty(it)))
            }
            (Operator::Select, [_, first, rest @ ..]) | (Operator::Pick, [first, rest @ ..]) => {
                rest.iter().try_fold(ty(first)?, |all, branch| all.or(ty(branch)?))
            }
            (Operator::List, items) => {
                let spreads = items.iter().any(|it| it.operator() == Some(Operator::Spread));
                // A constant of the game's may stand for several entries.
                let is_open =
                    spreads || items.iter().any(|it| matches!(it.kind, ExprKind::Call(..)));
                Some(StaticType::List { longest: if is_open { None } else { Some(items.len()) } })
            }
            (Operator::Random | Operator::Negate | Operator::Not | Operator::Number, _) => {
                Some(StaticType::NUMBER)
            }
            (Operator::And | Operator::Or, _) => Some(StaticType::NUMBER),
            _ if operator.is_comparison() => Some(StaticType::NUMBER),
            _ => None,
        }
    }
}
