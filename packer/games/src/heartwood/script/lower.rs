//! Lowers an event's tree to the steps of the shared flow graph.

use std::sync::Arc;

use modpacker_core::Span;
use modpacker_core::schema::{Effect, Form, Role};
use modpacker_script::flow::{
    ChoiceOption, Expr, ExprKind, LabelKind, Op, Operator, Scope, Step, Target, inert,
};

use super::tree::{self, Outcomes, Statement, StatementKind, Unit};
use crate::aliases::Context;

/// A long run of mixed operators nests by one level for each change. Past this, it is unknown.
const MAX_DEPTH: usize = 2 * tree::MAX_NESTING;
/// Stands for a target until that is known.
const LATER: Target = Target::Step(0);

#[derive(Clone)]
pub(super) struct Lowered {
    /// Of an inert script, only those that matter to others, and not the return at its end.
    pub steps: Arc<[Step]>,
    pub is_uncertain: bool,
    pub is_inert: bool,
}

struct Lowering<'c> {
    /// Each with its place, and whether it is written there.
    ops: Vec<(Op, Span, bool)>,
    is_uncertain: bool,
    context: &'c Context<'c>,
}

/// Unless it is for playing, what only shows or sounds is left out.
pub(super) fn lower(unit: &Unit, context: &Context) -> Lowered {
    let at = unit.record.span;
    let mut lowering = Lowering { ops: Vec::new(), is_uncertain: false, context };
    match (unit.record.table, &unit.body[..]) {
        ("globals", [Statement { kind: StatementKind::End(value), .. }]) => {
            let value = value.as_ref().map_or(ExprKind::Unknown.at(at), expression);
            let name = Expr::text(&unit.record.id, at);
            lowering
                .push(Op::Set { scope: Scope::Global, name: name.into(), value: value.into() }, at);
        }
        _ => lowering.body(&unit.body),
    }
    lowering.ops.push((Op::Return([].into()), at, false));
    let skip = Arc::new(Op::Skip);
    let steps = lowering.ops.into_iter().map(|(op, at, is_written)| {
        let op = if matches!(op, Op::Skip) { skip.clone() } else { Arc::new(op) };
        Step { at, op, template: None, is_written }
    });
    let mut steps: Vec<_> = steps.collect();
    let is_inert = !context.is_for_playing && inert::is_inert(&steps, "items");
    if is_inert {
        steps.retain(inert::matters_to_others);
    }
    let steps = if steps.is_empty() { Arc::default() } else { steps.into() };
    Lowered { steps, is_uncertain: lowering.is_uncertain, is_inert }
}

impl Lowering<'_> {
    fn push(&mut self, op: Op, at: Span) -> usize {
        self.ops.push((op, at, true));
        self.ops.len() - 1
    }

    fn here(&self) -> Target {
        Target::Step(self.ops.len() as u32)
    }

    /// Adds a jump that stands in no line.
    fn jump(&mut self, to: Target, at: Span) -> usize {
        self.ops.push((Op::Jump { to, args: [].into() }, at, false));
        self.ops.len() - 1
    }

    /// Has the jump or the branch at `position` lead to the next step that is added.
    fn land(&mut self, position: usize) {
        let here = self.here();
        if let Op::Jump { to, .. } | Op::Branch { to, .. } = &mut self.ops[position].0 {
            *to = here;
        }
    }

    fn unless(&mut self, condition: &tree::Expr, at: Span) -> usize {
        self.is_uncertain |= matches!(condition.kind, tree::ExprKind::Faulty(_));
        self.push(
            Op::Branch { condition: expression(condition).into(), when: false, to: LATER },
            at,
        )
    }

    fn body(&mut self, body: &[Statement]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        let at = statement.span;
        let (op, at) = match &statement.kind {
            StatementKind::Block(body) => return self.body(body),
            StatementKind::If { branches, otherwise } => {
                return self.conditional(branches, otherwise, at);
            }
            StatementKind::While(condition, body) => {
                let (top, at) = (self.here(), at.to(condition.span));
                let test = self.unless(condition, at);
                self.body(body);
                self.jump(top, at);
                return self.land(test);
            }
            StatementKind::Random { outcomes, .. } => {
                let position = self.push(Op::GARBLED, at);
                let targets = self.outcomes(outcomes, outcomes.bodies.len(), at);
                if !targets.is_empty() {
                    self.ops[position].0 = Op::Random(targets.into());
                }
                return;
            }
            StatementKind::Choice { options, outcomes } => {
                return self.choice(options, outcomes, at);
            }
            StatementKind::Unknown { line, meant, body } => {
                // One word after an exit may be a label without its `@`.
                let follows_exit =
                    matches!(self.ops.last(), Some((Op::Jump { .. } | Op::Return(_), ..)));
                self.is_uncertain |= !body.is_empty()
                    || matches!(meant, Some("}" | "choice" | "rng" | "label"))
                    || follows_exit && !line.text.contains(' ');
                let word = line.until(|c| c.is_whitespace() || c == ':' || c == '(').0.text;
                let is_listed = self.context.exists_elsewhere("instructions", word);
                self.push(
                    Op::Unknown { is_garbled: !is_listed && !word.starts_with(['+', '-']) },
                    at,
                );
                return self.body(body);
            }
            StatementKind::Instruction { name, form, args, .. } => {
                (self.instruction(name, form, args, at), at)
            }
            StatementKind::End(value) => (Op::Return(value.iter().map(expression).collect()), at),
            StatementKind::Label(name) => {
                (Op::Label(name.text.into(), LabelKind::Plain), name.span)
            }
            StatementKind::Jump(label) => {
                let to = Target::Label { script: None, label: expression(label).into() };
                (Op::Jump { to, args: [].into() }, at.to(label.span))
            }
            StatementKind::Go { event, args, returns, result } => {
                let (to, args) = (Target::Script(expression(event).into()), expressions(args, 0));
                let result = result.map(|name| Expr::text(name.text, name.span).into());
                let op =
                    if *returns { Op::Call { to, args, result } } else { Op::Jump { to, args } };
                (op, at.to(event.span))
            }
            StatementKind::Set { local, name, value } => {
                let scope = if *local { Scope::Local } else { Scope::Shared };
                let name = Expr::text(name.text, name.span).into();
                (Op::Set { scope, name, value: expression(value).into() }, at)
            }
        };
        self.push(op, at);
    }

    fn conditional(
        &mut self,
        branches: &[(tree::Expr, tree::Body)],
        otherwise: &Option<tree::Body>,
        at: Span,
    ) {
        let mut exits = Vec::new();
        for (number, (condition, body)) in branches.iter().enumerate() {
            let test = self.unless(condition, if number == 0 { at } else { condition.span });
            self.body(body);
            if number + 1 < branches.len() || otherwise.is_some() {
                exits.push(self.jump(LATER, at));
            }
            self.land(test);
        }
        self.body(otherwise.as_deref().unwrap_or_default());
        exits.into_iter().for_each(|exit| self.land(exit));
    }

    /// Where each of `count` outcomes starts. One that is missing does nothing.
    fn outcomes(&mut self, outcomes: &Outcomes, count: usize, at: Span) -> Vec<Target> {
        self.is_uncertain |= !outcomes.complete || outcomes.maybe_more > 0;
        let (mut targets, mut exits) = (Vec::with_capacity(count), Vec::new());
        for body in &outcomes.bodies {
            targets.push(self.here());
            self.body(body);
            if targets.len() < outcomes.bodies.len() {
                exits.push(self.jump(LATER, at));
            }
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        targets.resize_with(count, || self.here());
        targets
    }

    fn choice(&mut self, options: &[tree::ChoiceOption], outcomes: &Outcomes, at: Span) {
        let position = self.push(Op::GARBLED, at);
        let mut lowered = Vec::with_capacity(options.len());
        for (option, to) in options.iter().zip(self.outcomes(outcomes, options.len(), at)) {
            let text = match &option.text.kind {
                tree::ExprKind::Text(text) if text == "-" => continue,
                tree::ExprKind::Text(_) if !self.context.is_for_playing => ExprKind::Unknown.at(at),
                _ => expression(&option.text),
            };
            let condition = option.condition.as_ref().map(|it| expression(it).into());
            lowered.push(ChoiceOption { text, condition, to });
        }
        self.ops[position].0 = Op::Choice { options: lowered.into(), may_be_dismissed: false };
    }

    fn instruction(
        &self,
        name: &'static str,
        form: &'static Form,
        args: &[tree::Expr],
        at: Span,
    ) -> Op {
        let may_end = tree::may_end(form, args);
        let first = form.fields.values().next();
        let role = first.and_then(|field| field.role);
        let is_logic = form.effect.is_some_and(Effect::bears_on_logic)
            || role.is_some()
            || may_end
            || args.iter().any(reads_variable);
        if !is_logic && !self.context.is_for_playing {
            return Op::Skip;
        }

        let gift = |kind, operands: [Expr; 2]| Op::Give {
            kind,
            operands: operands.into(),
            takes: role == Some(Role::Takes),
            may_end,
        };
        match (form.gives.as_deref(), first, args) {
            (Some(kind), _, [amount]) => gift(kind, [Expr::text("", at), expression(amount)]),
            (Some(kind), _, [id, amount]) => gift(kind, [expression(id), expression(amount)]),
            (_, Some(field), [id])
                if matches!(role, Some(Role::Gives | Role::Takes)) && form.effect.is_none() =>
            {
                gift(&field.to()[0], [expression(id), ExprKind::Int(1).at(at)])
            }
            (_, _, [local]) if form.effect == Some(Effect::Set) => {
                let value = Expr::call(name, [], at).into();
                Op::Set { scope: Scope::Local, name: expression(local).into(), value }
            }
            _ => Op::Do { name, form, args: expressions(args, 0), may_end },
        }
    }
}

fn reads_variable(expr: &tree::Expr) -> bool {
    matches!(expr.kind, tree::ExprKind::Variable(_)) || expr.children().any(reads_variable)
}

fn expression(expr: &tree::Expr) -> Expr {
    nested(expr, 0)
}

fn expressions(list: &[tree::Expr], depth: usize) -> Box<[Expr]> {
    list.iter().map(|expr| nested(expr, depth)).collect()
}

fn nested(expr: &tree::Expr, depth: usize) -> Expr {
    use tree::ExprKind as Tree;
    let (at, inner) = (expr.span, |expr| nested(expr, depth + 1));
    let of_children = |operator| ExprKind::Apply(operator, expr.children().map(inner).collect());
    let kind = match &expr.kind {
        Tree::Int(int) => ExprKind::Int(*int),
        Tree::Decimal(decimal) => ExprKind::Int(*decimal as i64),
        Tree::Text(text) => ExprKind::Text(text.into()),
        Tree::Variable(name) => ExprKind::Variable((*name).into()),
        // One that the mod defines has been expanded, so only the game knows this one.
        Tree::Constant(name) | Tree::Regional(name) => {
            return Expr::call(&format!("#{name}"), [], at);
        }
        Tree::Faulty(_) => ExprKind::Unknown,
        Tree::List(_) => of_children(Operator::List),
        Tree::Index(..) => of_children(Operator::Index),
        Tree::Select(..) => of_children(Operator::Select),
        Tree::Pick(..) => of_children(Operator::Pick),
        Tree::Prefix("-", _) => of_children(Operator::Negate),
        Tree::Prefix("!", _) => of_children(Operator::Not),
        Tree::Prefix(..) => of_children(Operator::Spread),
        Tree::Call(name, args) => match (*name, &args[..]) {
            ("rand", [limit]) if !limit.hides_count() => of_children(Operator::Random),
            ("rand_entry", [tree::Expr { kind: Tree::List(items), .. }])
                if !items.is_empty() && !items.iter().any(tree::Expr::hides_count) =>
            {
                ExprKind::Apply(Operator::Pick, expressions(items, depth + 1))
            }
            _ => return Expr::call(name, expressions(args, depth + 1), at),
        },
        Tree::Chain(signs, operands) => match (&signs[..], &operands[..]) {
            (["?", ":"], [condition, yes, no]) => {
                let index = Expr::apply(Operator::Not, [inner(condition)], condition.span);
                ExprKind::Apply(Operator::Select, [index, inner(yes), inner(no)].into())
            }
            _ => chain(signs, operands, depth),
        },
    };
    kind.at(at)
}

/// `a + b + c - d` is `(a + b + c) - d`.
fn chain(signs: &[&str], operands: &[tree::Expr], depth: usize) -> ExprKind {
    let runs = signs.chunk_by(|a, b| a == b);
    let depth = depth + runs.clone().count();
    if depth > MAX_DEPTH {
        return ExprKind::Unknown;
    }
    let (mut left, mut rest) = (nested(&operands[0], depth), operands[1..].iter());
    for run in runs {
        let Some(operator) = Operator::written(run[0]) else { return ExprKind::Unknown };
        let mut all = Vec::with_capacity(run.len() + 1);
        all.push(left);
        all.extend(rest.by_ref().take(run.len()).map(|operand| nested(operand, depth)));
        let at = all[0].at.to(all[run.len()].at);
        left = Expr::apply(operator, all, at);
    }
    left.kind
}
