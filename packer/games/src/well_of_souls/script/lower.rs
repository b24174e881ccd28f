//! Lowers one line to a step of the shared flow graph, by what its form in the schema declares.

use std::sync::Arc;

use modpacker_core::schema::{Effect, Flow, Form, Grammar, Role, Schema};
use modpacker_core::{Piece, Span, fold};
use modpacker_format::Value;
use modpacker_script::flow::{
    ChoiceOption, Expr, ExprKind, LabelKind, Op, Operator, Scope, Step, Target,
};

use super::labels::is_event;
use super::statement::{Command, Statement};
use super::template::{self, template};
use crate::aliases::Context;
use crate::well_of_souls::dynamic::is_dynamic;
use crate::well_of_souls::syntax::{self, Group, ValueKind, ValueNode};

pub(super) fn step(statement: &Statement, line: Piece, context: &Context) -> Step {
    let schema = context.schema;
    let lowering = Lowering { line, schema };
    let op = match statement {
        Statement::Label { name, at } => {
            let kind = match fold(name) {
                folded if is_dynamic(&folded) => LabelKind::Computed,
                folded if is_event(&folded) => LabelKind::Event { as_typed: name[..].into() },
                _ => LabelKind::Plain,
            };
            return Step::new(Op::Label(fold(name).into(), kind), *at);
        }
        Statement::Speech { speaker, text }
            if !context.is_for_playing && speaker.as_int().is_none() && !is_dynamic(text) =>
        {
            Op::Skip
        }
        Statement::Speech { speaker, text } => {
            let text = line.split_at(line.text.len() - text.len()).1;
            let (name, form) = ("SAY", &schema.vocabularies["commands"].forms["SAY"]);
            let args = [literal(speaker, line.span), template(text)].into();
            return Step::new(Op::Do { name, form, args, may_end: false }, line.span);
        }
        Statement::Scene { header, .. } => match header.get("background") {
            Some(background) if context.is_for_playing && !is_dynamic(line.text) => {
                let (name, form) = ("BKGND", &schema.vocabularies["commands"].forms["BKGND"]);
                Op::Do { name, form, args: lowering.values([background]), may_end: false }
            }
            _ => Op::Skip,
        },
        Statement::Command(Command { name: "ACTOR", is_doubtful: true, .. }) => Op::GARBLED,
        Statement::Command(command) => lowering.command(command).unwrap_or(Op::GARBLED),
        Statement::Computed(_) | Statement::Unknown => Op::GARBLED,
    };
    // Worlds compare and copy names that have blanks without quotes, so there a cookie is one argument.
    let is_settled = match &op {
        Op::Compare(_) => true,
        Op::Set { name, value, .. } => {
            name.as_text().is_some() && matches!(value.kind, ExprKind::Variable(_))
        }
        _ => false,
    };
    let is_template = is_dynamic(line.text) && !is_settled;
    let template = if is_template { Some(Arc::new(template(line))) } else { None };
    Step { template, ..Step::new(op, line.span) }
}

fn literal(value: &Value, at: Span) -> Expr {
    match (value.as_int(), value.as_str()) {
        (Some(int), _) => ExprKind::Int(int).at(at),
        (_, Some(text)) => Expr::text(text, at),
        _ => Expr::text(value.to_string(), at),
    }
}

fn number(value: Expr) -> Expr {
    let at = value.at;
    if let ExprKind::Int(_) = value.kind {
        value
    } else {
        Expr::apply(Operator::Number, [value], at)
    }
}

struct Lowering<'a> {
    line: Piece<'a>,
    schema: &'static Schema,
}

impl Lowering<'_> {
    fn written(&self, at: Span) -> Option<Piece<'_>> {
        let (line, part) = (self.line.span.range()?, at.range()?);
        let range = part.start.checked_sub(line.start)?..part.end.checked_sub(line.start)?;
        Some(self.line.part(self.line.text.get(range)?))
    }

    /// `None` where an argument is missing that it cannot do without.
    fn command(&self, Command { name, arguments, .. }: &Command) -> Option<Op> {
        let form = &self.schema.vocabularies["commands"].forms[*name];
        let at = self.line.span;
        let values =
            || arguments.get("values").map(|it| self.values(it.items())).unwrap_or_default();
        let operator = form.operator.as_deref().and_then(Operator::written);
        Some(match (form.flow, form.effect) {
            (Some(Flow::Ends), _) => Op::End { leaves: *name != "END" },
            (Some(Flow::Jumps), _) => {
                Op::Jump { to: self.destination(arguments)?, args: [].into() }
            }
            (Some(Flow::Calls), _) => {
                Op::Call { to: self.destination(arguments)?, args: values(), result: None }
            }
            (Some(Flow::Returns), _) => Op::Return(values()),
            (Some(Flow::Chooses), _) => self.menu(arguments.get("choices")?.items())?,
            (Some(Flow::Branches), _) => {
                let last = ExprKind::LastResult.at(at);
                let condition = match (arguments.get("condition"), operator) {
                    (Some(condition), _) => self.value(condition),
                    (None, Some(operator)) => {
                        Expr::apply(operator, [last, ExprKind::Int(0).at(at)], at)
                    }
                    (None, None) => Expr::call(name, [last], at),
                };
                Op::Branch {
                    condition: condition.into(),
                    when: true,
                    to: self.destination(arguments)?,
                }
            }
            (_, Some(Effect::Set)) => self.set(name, form, arguments)?,
            (_, Some(Effect::Compare)) => {
                let operands = [self.value(arguments.get("a")?), self.value(arguments.get("b")?)];
                Op::Compare(Box::new(match operator {
                    Some(operator) if operator.is_arithmetic() => {
                        Expr::apply(operator, operands.map(number), at)
                    }
                    Some(operator) => Expr::apply(operator, operands, at),
                    None => Expr::call(name, operands, at),
                }))
            }
            (flow, effect) => match form.fields.values().next().and_then(|field| field.role) {
                Some(role @ (Role::Gives | Role::Takes)) => {
                    self.gift(arguments.get("object")?, role)?
                }
                Some(Role::Reads) => {
                    let cookie = self.cookie(arguments.get("cookie")?)?;
                    Op::Do { name, form, args: [variable(cookie)].into(), may_end: false }
                }
                None if flow.is_none() && effect.is_none() => Op::Skip,
                _ => {
                    let args = self.values(arguments.nodes().flat_map(ValueNode::items));
                    Op::Do { name, form, args, may_end: flow.is_some() }
                }
            },
        })
    }

    fn values<'n>(&self, nodes: impl IntoIterator<Item = &'n ValueNode>) -> Box<[Expr]> {
        nodes.into_iter().map(|node| self.value(node)).collect()
    }

    fn value(&self, node: &ValueNode) -> Expr {
        let at = node.span;
        let computed = || self.written(at).map_or(ExprKind::Unknown.at(at), template);
        match &node.kind {
            ValueKind::Plain(value) => match value.as_str() {
                Some(text) if is_dynamic(text) => computed(),
                // A cookie holds text, in which a number is the same as its digits.
                Some(text) => match text.parse::<i32>() {
                    Ok(int) if int.to_string() == text => ExprKind::Int(int.into()).at(at),
                    _ => Expr::text(text, at),
                },
                None => literal(value, at),
            },
            ValueKind::Computed(_) => computed(),
            ValueKind::Group(parts) if parts.get("local").is_some() => Expr::text("*", at),
            ValueKind::Group(parts) => match parts.get("monster").or(parts.nodes().next()) {
                Some(part) => self.value(part),
                None => ExprKind::Unknown.at(at),
            },
            ValueKind::Condition(alternatives) => {
                let all = |tests: &Vec<syntax::Test>| {
                    joined(Operator::And, tests.iter().map(|it| self.test(it)), at)
                };
                joined(Operator::Or, alternatives.iter().map(all), at)
            }
            _ => ExprKind::Unknown.at(at),
        }
    }

    /// The number of a row, as the text that ids are.
    fn id(&self, node: &ValueNode) -> Expr {
        node.int().map_or_else(|| self.value(node), |id| Expr::text(id.to_string(), node.span))
    }

    /// The kind, the id and the amount in a code such as `I12.3` or `G50`.
    fn thing(
        &self,
        form: &'static Form,
        parts: &Group,
        at: Span,
    ) -> Option<(&'static str, Box<[Expr; 2]>)> {
        let amount = parts.get("count").or(parts.get("amount"));
        let amount = amount.map_or(ExprKind::Int(1).at(at), |amount| self.value(amount));
        Some(match &form.gives {
            Some(kind) => (kind, [Expr::text("", at), amount].into()),
            None => {
                (form.fields.get("id")?.to().first()?, [self.id(parts.get("id")?), amount].into())
            }
        })
    }

    fn test(&self, syntax::Test { negated, node }: &syntax::Test) -> Expr {
        let at = node.span;
        let test = match &node.kind {
            ValueKind::Code(code, parts) => {
                let form = &self.schema.vocabularies["conditions"].forms[*code];
                if form.effect == Some(Effect::Has)
                    && let Some((kind, operands)) = self.thing(form, parts, at)
                {
                    ExprKind::Has(kind, operands).at(at)
                } else {
                    Expr::call(code, self.values(parts.nodes()), at)
                }
            }
            _ => ExprKind::Unknown.at(at),
        };
        if *negated { Expr::apply(Operator::Not, [test], at) } else { test }
    }

    fn gift(&self, object: &ValueNode, role: Role) -> Option<Op> {
        let at = object.span;
        let (kind, operands) = match &object.kind {
            ValueKind::Code(code, parts) => {
                self.thing(&self.schema.vocabularies["objects"].forms[*code], parts, at)?
            }
            _ => ("tokens", [ExprKind::Unknown.at(at), ExprKind::Int(1).at(at)].into()),
        };
        Some(Op::Give { kind, operands, takes: role == Role::Takes, may_end: false })
    }

    /// The name of a cookie.
    fn cookie(&self, node: &ValueNode) -> Option<Expr> {
        self.written(node.span).filter(|name| !name.is_empty()).map(template::name)
    }

    fn set(&self, command: &str, form: &Form, arguments: &Group) -> Option<Op> {
        let (at, mut nodes) = (self.line.span, arguments.nodes());
        let mut name = self.cookie(nodes.next()?)?;
        let mut operands = vec![variable(name.clone())];
        operands.extend(self.values(nodes.flat_map(ValueNode::items)));
        let value = match form.operator.as_deref().and_then(Operator::written) {
            Some(Operator::Equal) => operands.into_iter().nth(1).unwrap_or(Expr::text("", at)),
            Some(operator) if operands.len() == 2 => {
                Expr::apply(operator, Vec::from_iter(operands.into_iter().map(number)), at)
            }
            _ => Expr::call(command, operands, at),
        };
        if form.fields.values().next()?.grammar == Some(Grammar::Cookies) {
            let start = name.at;
            name = Expr::apply(Operator::Join, [name, ExprKind::Unknown.at(start)], start);
        }
        Some(Op::Set { scope: Scope::Shared, name: name.into(), value: value.into() })
    }

    fn destination(&self, arguments: &Group) -> Option<Target> {
        if let Some(scene) = arguments.get("scene") {
            return Some(Target::Script(self.id(scene).into()));
        }
        match &arguments.get("target")?.kind {
            ValueKind::Target(target) => self.target(target),
            _ => None,
        }
    }

    fn target(&self, target: &syntax::LabelTarget) -> Option<Target> {
        let label = template::name(self.written(target.label.as_ref()?.span)?);
        let script = target.scene.as_ref().map(|scene| self.id(scene).into());
        Some(Target::Label { script, label: label.into() })
    }

    fn menu(&self, choices: &[ValueNode]) -> Option<Op> {
        let options = choices.iter().filter_map(|choice| {
            let (text, to) = match &choice.kind {
                ValueKind::Choice(text, target) => {
                    (Expr::text(text.clone(), choice.span), self.target(target)?)
                }
                // A cookie holds the text and the label.
                _ => {
                    let unknown = || ExprKind::Unknown.at(choice.span);
                    (unknown(), Target::Label { script: None, label: unknown().into() })
                }
            };
            Some(ChoiceOption { text, condition: None, to })
        });
        Some(Op::Choice { options: options.collect(), may_be_dismissed: true })
    }
}

fn variable(name: Expr) -> Expr {
    match name.kind {
        ExprKind::Text(text) => ExprKind::Variable(text).at(name.at),
        _ => {
            let at = name.at;
            Expr::apply(Operator::Lookup, [name], at)
        }
    }
}

fn joined(operator: Operator, tests: impl Iterator<Item = Expr>, at: Span) -> Expr {
    match <[Expr; 1]>::try_from(Vec::from_iter(tests)) {
        Ok([only]) => only,
        Err(none) if none.is_empty() => ExprKind::Unknown.at(at),
        Err(tests) => Expr::apply(operator, tests, at),
    }
}
