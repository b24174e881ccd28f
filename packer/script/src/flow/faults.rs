//! Finds the operations that fail whenever they run, by what their variables are ever set to.

use modpacker_core::schema::Effect;
use modpacker_core::{Finding, Span, plural, shown};

use super::rules::IMPOSSIBLE_OPERATION;
use super::types::{StaticType, StaticTypes};
use super::{Expr, ExprKind, Flow, Op, Operator};

struct Checker<'c, 'f> {
    flow: &'c Flow<'f>,
    types: &'c StaticTypes<'c>,
    script: usize,
}

pub(super) fn check(flow: &Flow, findings: &mut Vec<Finding>) {
    let types = StaticTypes::of(flow);
    for step in (0..flow.steps.len()).filter(|&step| flow.liveness.live[step]) {
        let checker = Checker { flow, types: &types, script: flow.steps.owner(step) };
        let op = flow.steps.op(step);
        let is_shown = matches!(op, Op::Do { form, .. } if form.effect == Some(Effect::Text));
        op.expressions(&mut |expr| {
            let Some(finding) = checker.first_fault(expr, true) else { return };
            findings.push(if is_shown { checker.with_comma(finding, expr) } else { finding });
        });
    }
}

impl Checker<'_, '_> {
    fn ty(&self, expr: &Expr) -> Option<StaticType> {
        self.types.of_expr(expr, self.script)
    }

    /// Unless it `always_runs`, a test before it may keep the wrong value away.
    fn first_fault(&self, expr: &Expr, always_runs: bool) -> Option<Finding> {
        let operands = expr.operands();
        let may_skip =
            matches!(expr.operator(), Some(Operator::And | Operator::Or | Operator::Select));
        for (position, operand) in operands.iter().enumerate() {
            let inner = self.first_fault(operand, always_runs && (position == 0 || !may_skip));
            if inner.is_some() {
                return inner;
            }
        }

        match (expr.operator()?, operands) {
            (operator, [first, rest @ ..]) if operator.is_arithmetic() => {
                self.arithmetic(operator, first, rest, always_runs)
            }
            (Operator::Index, [list, index]) => self.index(list, index, always_runs),
            (Operator::Select, [index, ..]) | (Operator::Random, [index]) => {
                self.needs_number(index)
            }
            (Operator::Negate | Operator::Not, [operand]) => {
                let ty = self.ty(operand).filter(|ty| !ty.is_number())?;
                let message = format!("this works on numbers only, not on {}", ty.noun());
                Some(self.fault(expr.at, message, operand))
            }
            (Operator::Spread, [operand]) if self.ty(operand)?.is_number() => {
                Some(self.fault(expr.at, "a number cannot be spread".into(), operand))
            }
            (
                Operator::Less
                | Operator::LessOrEqual
                | Operator::Greater
                | Operator::GreaterOrEqual,
                [a, b],
            ) => self.order(a, b),
            _ => None,
        }
    }

    fn arithmetic(
        &self,
        operator: Operator,
        first: &Expr,
        rest: &[Expr],
        always_runs: bool,
    ) -> Option<Finding> {
        let mut left = self.ty(first);
        if let Some(ty) = left
            && !ty.is_number()
        {
            if operator == Operator::Add {
                return None;
            }
            let message = format!("this works on numbers only, not on {}", ty.noun());
            return Some(self.fault(first.at, message, first));
        }

        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        for operand in rest {
            let (right, at) = (self.ty(operand), first.at.to(operand.at));
            match right {
                Some(StaticType::Number { only: Some(0) }) if divides && always_runs => {
                    return Some(self.fault(at, "this divides by zero".into(), operand));
                }
                Some(ty) if !ty.may_convert() && operator != Operator::Add => {
                    return self.needs_number(operand);
                }
                Some(ty) if !ty.may_convert() && left.is_some() => {
                    let message = format!("{} cannot be added to a number", ty.noun());
                    let variable = if is_variable(first) { first } else { operand };
                    let help =
                        "a sum has the type of its first part: to join text, start with `\"\" +`";
                    return Some(self.fault(at, message, variable).help(help));
                }
                _ => left = StaticType::after(operator, left, right),
            }
        }
        None
    }

    fn needs_number(&self, operand: &Expr) -> Option<Finding> {
        let ty = self.ty(operand).filter(|ty| !ty.may_convert())?;
        let message = format!("a number is needed here, and this is {}", ty.noun());
        Some(self.fault(operand.at, message, operand))
    }

    fn index(&self, list: &Expr, index: &Expr, always_runs: bool) -> Option<Finding> {
        let at = list.at.to(index.at);
        match (self.ty(list), self.ty(index)) {
            (Some(StaticType::Number { .. }), _) => {
                Some(self.fault(at, "a number cannot be indexed".into(), list))
            }
            (
                Some(
                    StaticType::List { longest: Some(count) }
                    | StaticType::Text { longest: Some(count), .. },
                ),
                Some(StaticType::Number { only: Some(position) }),
            ) if always_runs && !(0..count as i64).contains(&position) => {
                let message = format!("the index {position} is outside {}", plural(count, "entry"));
                let variable = if is_variable(list) { list } else { index };
                Some(self.fault(index.at, message, variable).help("indices count from 0"))
            }
            _ => self.needs_number(index),
        }
    }

    /// A variable that is compared with a literal of another type is a constant test.
    fn order(&self, a: &Expr, b: &Expr) -> Option<Finding> {
        let at = a.at.to(b.at);
        match (self.ty(a), self.ty(b)) {
            (Some(StaticType::List { .. }), _) => {
                Some(self.fault(at, "lists have no order".into(), a))
            }
            (_, Some(StaticType::List { .. })) => {
                Some(self.fault(at, "lists have no order".into(), b))
            }
            (Some(first), Some(second))
                if first.is_number() != second.is_number() && is_variable(a) && is_variable(b) =>
            {
                let message = format!("{} and {} have no order", first.noun(), second.noun());
                Some(self.fault(at, message, a))
            }
            _ => None,
        }
    }

    /// Says what `operand` holds, if it is a variable.
    fn fault(&self, at: Span, message: String, operand: &Expr) -> Finding {
        let finding = IMPOSSIBLE_OPERATION.at(at, message);
        let symbol = self.flow.symbols.find(operand, self.script);
        let Some((symbol, ty)) = symbol.zip(self.ty(operand)) else { return finding };

        let symbol = &self.flow.symbols.list[symbol];
        let held = match ty {
            StaticType::Number { only: Some(0) } => "0",
            ty => ty.noun(),
        };
        let label = format!("{} is only ever {held}", self.flow.symbol_name(symbol));
        finding.related(symbol.sets[0].at, label)
    }

    /// An instruction that shows its arguments joins them itself. So in `n + " left"`, a comma is
    /// what was meant.
    fn with_comma(&self, finding: Finding, argument: &Expr) -> Finding {
        let is_word =
            |it: &Expr| matches!(self.ty(it), Some(StaticType::Text { may_be_number: false, .. }));
        let operands = argument.operands();
        let Some(pair) = operands.windows(2).find(|pair| is_word(&pair[1])) else { return finding };
        if argument.operator() != Some(Operator::Add) || finding.at != operands[0].at.to(pair[1].at)
        {
            return finding;
        }
        let (Some(left), Some(right)) = (pair[0].at.range(), pair[1].at.range()) else {
            return finding;
        };

        // The two may come from a constant, or stand in parentheses.
        let sign = argument.at.file.span(left.end.min(right.start)..right.start);
        let whole = operands[0].at.to(operands[operands.len() - 1].at);
        if self.flow.source(sign).trim() != "+" || whole != argument.at {
            return finding;
        }

        let before = self.flow.source(operands[0].at.to(pair[0].at));
        let after = self.flow.source(pair[1].at.to(whole));
        let help = format!(
            "a sum has the type of its first part: write `{}, {}`",
            shown(before),
            shown(after)
        );
        Finding { help: vec![help], ..finding }.fix(sign, ", ")
    }
}

fn is_variable(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Variable(_))
}
