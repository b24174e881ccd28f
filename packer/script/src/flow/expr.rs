//! The values that scripts work out.

use modpacker_core::{Name, Span};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub at: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i64),
    Text(Name),
    /// In lower case where the game ignores case.
    Variable(Name),
    /// Whether the hero has something of a kind: its id, and how many at least.
    Has(&'static str, Box<[Expr; 2]>),
    /// What the last [`Op::Compare`](super::Op::Compare) gave.
    LastResult,
    Apply(Operator, Box<[Expr]>),
    /// A function or a test of the game's own.
    Call(Box<Name>, Box<[Expr]>),
    /// It was reported as faulty, or only the game knows it.
    Unknown,
}

/// One that takes two operands also takes more, from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
    Not,
    Negate,
    /// The number that a text starts with.
    Number,
    /// 0 for texts that are equal but for letter case, and else their order.
    CompareText,
    /// Its operands as one text.
    Join,
    /// The variable that its operand names.
    Lookup,
    List,
    /// Its operand's entries, as arguments of their own.
    Spread,
    Index,
    /// The first operand tells which of the others.
    Select,
    /// Any one of its operands.
    Pick,
    /// A number from 0 up to, but without, its operand.
    Random,
}

const SIGNS: [(&str, Operator); 14] = [
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
    ("=", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<", Operator::Less),
    ("<=", Operator::LessOrEqual),
    (">", Operator::Greater),
    (">=", Operator::GreaterOrEqual),
    ("&&", Operator::And),
    ("||", Operator::Or),
    ("compare-text", Operator::CompareText),
];

impl Operator {
    /// The one with two operands that scripts or schemas write as `sign`.
    pub fn written(sign: &str) -> Option<Self> {
        SIGNS.iter().find(|(known, _)| *known == sign).map(|(_, operator)| *operator)
    }

    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder)
    }

    pub(crate) fn is_comparison(self) -> bool {
        self.holds_for(std::cmp::Ordering::Equal).is_some()
    }

    /// Whether a comparison holds for operands in this order. `None` if it is no comparison.
    pub(crate) fn holds_for(self, order: std::cmp::Ordering) -> Option<bool> {
        Some(match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            _ => return None,
        })
    }

    /// Arithmetic as the games do it, in 32 bits that wrap round. `None` for a division by zero.
    pub fn calculate(self, left: i64, right: i64) -> Option<i64> {
        let (left, right) = (left as i32, right as i32);
        let result = match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide if right != 0 => left.wrapping_div(right),
            Self::Remainder if right != 0 => left.wrapping_rem(right),
            _ => return None,
        };
        Some(result.into())
    }
}

impl ExprKind {
    pub fn at(self, at: Span) -> Expr {
        Expr { kind: self, at }
    }
}

impl Expr {
    pub fn text(text: impl Into<Name>, at: Span) -> Self {
        ExprKind::Text(text.into()).at(at)
    }

    pub fn apply(operator: Operator, operands: impl Into<Box<[Self]>>, at: Span) -> Self {
        ExprKind::Apply(operator, operands.into()).at(at)
    }

    pub fn call(name: &str, args: impl Into<Box<[Self]>>, at: Span) -> Self {
        ExprKind::Call(Box::new(name.into()), args.into()).at(at)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let ExprKind::Text(text) = &self.kind { Some(text) } else { None }
    }

    pub fn operands(&self) -> &[Self] {
        match &self.kind {
            ExprKind::Apply(_, operands) | ExprKind::Call(_, operands) => operands,
            ExprKind::Has(_, operands) => &operands[..],
            _ => &[],
        }
    }

    pub fn operator(&self) -> Option<Operator> {
        if let ExprKind::Apply(operator, _) = self.kind { Some(operator) } else { None }
    }

    /// Visits this expression and all within it.
    pub fn visit<'e>(&'e self, each: &mut impl FnMut(&'e Self)) {
        each(self);
        for operand in self.operands() {
            operand.visit(each);
        }
    }

    pub fn contains(&self, wanted: &impl Fn(&Self) -> bool) -> bool {
        wanted(self) || self.operands().iter().any(|operand| operand.contains(wanted))
    }

    /// Visits the single tests that a condition joins with "and", "or" and "not".
    pub(crate) fn tests<'e>(&'e self, each: &mut impl FnMut(&'e Self)) {
        match &self.kind {
            ExprKind::Apply(Operator::And | Operator::Or | Operator::Not, operands) => {
                operands.iter().for_each(|operand| operand.tests(each))
            }
            _ => each(self),
        }
    }
}
