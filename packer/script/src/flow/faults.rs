//! Finds the operations that fail whenever they run, by what their variables are ever set to.

use modpacker_core::schema::Effect;
use modpacker_core::{Finding, Span, plural, shown};

use super::rules::IMPOSSIBLE_OPERATION;
use super::shapes::{Shape, Shapes};
use super::{Expr, ExprKind, Flow, Op, Operator};

struct Checker<'c, 'f> {
    flow: &'c Flow<'f>,
    shapes: &'c Shapes<'c>,
    script: usize,
}

pub(super) fn check(flow: &Flow, findings: &mut Vec<Finding>) {
    let shapes = Shapes::of(flow);
    for step in (0..flow.steps.len()).filter(|&step| flow.liveness.live[step]) {
        let checker = Checker { flow, shapes: &shapes, script: flow.steps.owner(step) };
        let op = flow.steps.op(step);
        let is_shown = matches!(op, Op::Do { form, .. } if form.effect == Some(Effect::Text));
        op.expressions(&mut |expr| {
            let Some(finding) = checker.first_fault(expr, true) else { return };
            findings.push(if is_shown { checker.with_comma(finding, expr) } else { finding });
        });
    }
}

impl Checker<'_, '_> {
    fn shape(&self, expr: &Expr) -> Option<Shape> {
        self.shapes.of_expr(expr, self.script)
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
                let shape = self.shape(operand).filter(|shape| !shape.is_number())?;
                Some(self.fault(
                    expr.at,
                    format!("this works on numbers only, not on {}", shape.noun()),
                    operand,
                ))
            }
            (Operator::Spread, [operand]) if self.shape(operand)?.is_number() => {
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
        let mut left = self.shape(first);
        if let Some(shape) = left
            && !shape.is_number()
        {
            let message = format!("this works on numbers only, not on {}", shape.noun());
            return if operator == Operator::Add {
                None
            } else {
                Some(self.fault(first.at, message, first))
            };
        }

        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        for operand in rest {
            let (right, at) = (self.shape(operand), first.at.to(operand.at));
            match right {
                Some(Shape::Number { only: Some(0) }) if divides && always_runs => {
                    return Some(self.fault(at, "this divides by zero".into(), operand));
                }
                Some(shape) if !shape.may_convert() && operator != Operator::Add => {
                    return self.needs_number(operand);
                }
                Some(shape) if !shape.may_convert() && left.is_some() => {
                    let message = format!("{} cannot be added to a number", shape.noun());
                    let variable = if is_variable(first) { first } else { operand };
                    let help =
                        "a sum has the type of its first part: to join text, start with `\"\" +`";
                    return Some(self.fault(at, message, variable).help(help));
                }
                _ => left = Shape::after(operator, left, right),
            }
        }
        None
    }

    fn needs_number(&self, operand: &Expr) -> Option<Finding> {
        let shape = self.shape(operand).filter(|shape| !shape.may_convert())?;
        let message = format!("a number is needed here, and this is {}", shape.noun());
        Some(self.fault(operand.at, message, operand))
    }

    fn index(&self, list: &Expr, index: &Expr, always_runs: bool) -> Option<Finding> {
        let at = list.at.to(index.at);
        match (self.shape(list), self.shape(index)) {
            (Some(Shape::Number { .. }), _) => {
                Some(self.fault(at, "a number cannot be indexed".into(), list))
            }
            (
                Some(
                    Shape::List { longest: Some(count) } | Shape::Text { longest: Some(count), .. },
                ),
                Some(Shape::Number { only: Some(position) }),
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
        match (self.shape(a), self.shape(b)) {
            (Some(Shape::List { .. }), _) => Some(self.fault(at, "lists have no order".into(), a)),
            (_, Some(Shape::List { .. })) => Some(self.fault(at, "lists have no order".into(), b)),
            (Some(first), Some(second))
                if first.is_number() != second.is_number() && is_variable(a) && is_variable(b) =>
            {
                Some(self.fault(
                    at,
                    format!("{} and {} have no order", first.noun(), second.noun()),
                    a,
                ))
            }
            _ => None,
        }
    }

    /// Says what `operand` holds, if it is a variable.
    fn fault(&self, at: Span, message: String, operand: &Expr) -> Finding {
        let finding = IMPOSSIBLE_OPERATION.at(at, message);
        let symbol = self.flow.symbols.find(operand, self.script);
        let Some((symbol, shape)) = symbol.zip(self.shape(operand)) else { return finding };

        let symbol = &self.flow.symbols.list[symbol];
        let held = match shape {
            Shape::Number { only: Some(0) } => "0",
            shape => shape.noun(),
        };
        finding.related(
            symbol.sets[0].at,
            format!("{} is only ever {held}", self.flow.symbol_name(symbol)),
        )
    }

    /// An instruction that shows its arguments joins them itself. So in `n + " left"`, a comma is
    /// what was meant.
    fn with_comma(&self, finding: Finding, argument: &Expr) -> Finding {
        let is_word =
            |it: &Expr| matches!(self.shape(it), Some(Shape::Text { may_be_number: false, .. }));
        let operands = argument.operands();
        let Some(pair) = operands.windows(2).find(|pair| is_word(&pair[1])) else { return finding };
        let is_this_fault = finding.at == operands[0].at.to(pair[1].at);
        let (Some(Operator::Add), Some(left), Some(right), true) =
            (argument.operator(), pair[0].at.range(), pair[1].at.range(), is_this_fault)
        else {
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
