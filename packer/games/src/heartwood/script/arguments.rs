//! Checks arguments against their signatures, and notes the ids that they name. A variable or a
//! constant may be anything, so only what is certain counts.

use modpacker_core::rules::WRONG_KIND;
use modpacker_core::schema::{Form, Role, Severity, TypeName};
use modpacker_core::{
    Draft, Findings, Lookup, Occurrence, Reading, Record, Reference, Span, Spelling, plural,
};
use modpacker_format::Value;

use super::constants::{Constant, Constants};
use super::facts::{BareName, ConstantUse, Facts, IdSource, Named, Script};
use super::operands::{self, KnownType, Operands};
use super::tree::{self, Declared, Expr, ExprKind, StatementKind, Unit};
use super::vocabulary::form;
use crate::aliases::{Context, Key};
use crate::heartwood::rules::{UNKNOWN_FUNCTION, WRONG_ARGUMENTS};

struct Checker<'c> {
    context: &'c Context<'c>,
    record: &'c mut Record,
    facts: &'c mut Facts,
    findings: &'c mut Findings,
}

pub(super) fn check(
    unit: &mut Unit,
    context: &Context,
    facts: &mut Facts,
    findings: &mut Findings,
) {
    let mut checker = Checker { context, record: &mut unit.record, facts, findings };
    for Declared { word, args } in &unit.declared {
        let keys =
            context.signatures.get("instructions", word.text, context.schema).unwrap_or_default();
        checker.signature(word.text, keys.iter().copied(), true, args, word.span);
    }
    tree::visit(&unit.body, &mut |statement| match &statement.kind {
        StatementKind::Instruction { form, written, args, .. } => {
            checker.signature(written, keys(form), form.inferred, args, statement.span)
        }
        kind => {
            if let StatementKind::Go { event, returns, .. } = kind {
                let role = if *returns { Role::Call } else { Role::Goto };
                checker.ids(event, context.schema.kind("events"), role);
            }
            statement.expressions(&mut |expr| {
                checker.infer(expr);
            });
        }
    });
    checker.facts.bare_names.sort_by_key(|name| name.at);
}

/// Notes the ids that the scripts name by way of a constant.
pub(super) fn follow_constants(
    scripts: &[Script],
    constants: &Constants,
    context: &Context,
    reading: &mut Reading,
) {
    for (script, facts) in Script::with_facts(scripts) {
        let owner = Some(script.record);
        for ConstantUse { constant, kinds, role } in &facts.constant_uses {
            for (id, written) in
                constants.get(&constant.name).and_then(Constant::ids).unwrap_or_default()
            {
                let Some(used) = reference(id, constant.at, kinds, context, &mut reading.findings)
                else {
                    continue;
                };
                if let Some(span) = written {
                    reading.references.push(Reference {
                        span,
                        lookup: Lookup::Optional,
                        ..used.clone()
                    });
                }
                let spelling =
                    if written.is_some() { Spelling::Indirect } else { Spelling::Derived };
                reading.references.push(Reference {
                    role: *role,
                    owner,
                    spelling: Some(spelling),
                    ..used
                });
            }
        }
    }
}

/// What to look up for an `id` of one of `kinds`, unless it has its finding already.
fn reference(
    id: &str,
    at: Span,
    kinds: &'static [String],
    context: &Context,
    findings: &mut Findings,
) -> Option<Reference> {
    let schema = context.schema;
    let is_for_battles =
        || schema.ids["battle_effects"].ids.iter().any(|it| it.eq_ignore_ascii_case(id));
    if kinds[0] == "effects" && is_for_battles() && !context.exists_elsewhere("effects", id) {
        findings.push(
            WRONG_KIND
                .at(at, format!("`{id}` is an effect for battles, and is not meant for events")),
        );
        return None;
    }
    Some(match (id.strip_prefix("res:/"), id.strip_prefix('#')) {
        (Some(id), _) => Reference { lookup: Lookup::BaseGame, ..Reference::new(kinds, id, at) },
        (_, Some(constant)) => Reference::new(schema.kind("constants"), constant, at),
        _ => Reference::new(kinds, id, at),
    })
}

fn keys(form: &'static Form) -> impl ExactSizeIterator<Item = Key> + Clone {
    form.fields.iter().map(|(name, field)| Key { name, field })
}

impl Checker<'_> {
    /// `written` is what the author typed, which may be a shorthand for the form that has `fields`.
    fn signature(
        &mut self,
        written: &str,
        fields: impl ExactSizeIterator<Item = Key> + Clone,
        is_inferred: bool,
        args: &[Expr],
        at: Span,
    ) {
        let types: Vec<_> = args.iter().map(|arg| self.infer(arg)).collect();
        let count = fields.len();
        self.argument_count(written, fields.clone(), is_inferred, args, at);

        let placed = args
            .iter()
            .zip(types)
            .take_while(|(arg, _)| !matches!(arg.kind, ExprKind::Prefix("...", _)));
        for (key, (arg, certain)) in fields.zip(placed) {
            let (kinds, choices) = (key.field.to(), key.field.values());
            if matches!(arg.kind, ExprKind::Variable(_)) && kinds.len() + choices.len() > 0 {
                self.facts.bare_names.push(BareName { at: arg.span, kinds, choices });
            }

            let ty = key.field.type_name();
            let wanted = if ty == TypeName::Int { KnownType::Int } else { KnownType::Text };
            // A number shown as text is fine.
            let fits = |found| {
                found == wanted
                    || ty == TypeName::Data
                    || (ty, found) == (TypeName::Text, KnownType::Int)
            };
            if let Some(found) = certain
                && !fits(found)
            {
                let wanted = if ty == TypeName::Ref { "an id in quotes" } else { wanted.noun() };
                let message = format!("`{written}` needs {wanted} here, not {}", found.noun());
                self.findings.push(WRONG_ARGUMENTS.at(arg.span, message));
            } else if ty == TypeName::Ref {
                self.ids(arg, kinds, key.field.role.unwrap_or_default());
            } else if count == 1
                && let Some(name) = self.own_name(written)
            {
                self.literals(Key { name, ..key }, arg);
            } else {
                self.literals(key, arg);
            }
        }
    }

    fn argument_count(
        &mut self,
        written: &str,
        mut fields: impl ExactSizeIterator<Item = Key> + Clone,
        is_inferred: bool,
        args: &[Expr],
        at: Span,
    ) {
        if args.iter().any(Expr::hides_count) {
            return;
        }

        let count = fields.len();
        if let Some(missing) = fields.clone().nth(args.len())
            && missing.field.required
        {
            // An empty `-item:` may be what the game calls `-item`.
            let is_certain = !is_inferred && written != "-item:";
            let finding = WRONG_ARGUMENTS
                .at(at, format!("`{written}` is missing its argument `{}`", missing.name))
                .severity(if is_certain { Severity::Error } else { Severity::Warning });
            self.findings.push(finding.help(format!("`{}`: {}", missing.name, missing.field.doc)));
        } else if let Some(extra) = args.get(count)
            && !fields.any(|key| key.field.is_list())
        {
            let takes = plural(count, "argument");
            let message = format!("`{written}` takes {takes}, and has {}", args.len());
            self.findings.push(WRONG_ARGUMENTS.at(extra.span, message));
        }
    }

    /// `word` as the schema holds it, if it is an instruction or a function of the guide.
    fn own_name(&self, word: &str) -> Option<&'static str> {
        let found = ["instructions", "functions"]
            .into_iter()
            .find_map(|of| form(self.context.schema, of, word));
        found.map(|(name, _)| name)
    }

    /// Checks each literal that `arg` may come to against the range or the choices of `key`.
    fn literals(&mut self, key: Key, arg: &Expr) {
        let value = match &arg.kind {
            ExprKind::Int(int) if key.field.type_name() == TypeName::Int => Value::Int(*int),
            ExprKind::Text(text) if key.field.type_name() == TypeName::Choice => {
                text.as_str().into()
            }
            ExprKind::Select(_, branches) | ExprKind::Pick(_, branches) => {
                return branches.iter().for_each(|branch| self.literals(key, branch));
            }
            _ => return,
        };
        Draft::group(key.field.fields(), "", arg.span).check(key, value, arg.span, self.findings);
    }

    fn ids(&mut self, expr: &Expr, kinds: &'static [String], role: Role) {
        // A function such as `monster_gfx` gives what another record names.
        if matches!(expr.kind, ExprKind::Call(name, _) if name != "rand_entry") {
            return;
        }
        for target in IdSource::all_in(expr) {
            match target {
                IdSource::Id(Named { name, at }) => {
                    if let Some(used) = reference(&name, at, kinds, self.context, self.findings) {
                        self.record.references.push(Reference { role, ..used });
                    }
                }
                IdSource::Constant(constant) => {
                    self.facts.constant_uses.push(ConstantUse { constant, kinds, role })
                }
                IdSource::Computed(Named { name, at }) => {
                    let pattern = |kind: &'static String| {
                        Occurrence::new(kind, name.clone(), at, role).spelt(Spelling::Computed)
                    };
                    self.record.occurrences.extend(kinds.iter().map(pattern));
                }
            }
        }
    }

    /// Checks `expr` and all within it, and gives its type where that is certain.
    fn infer(&mut self, expr: &Expr) -> Option<KnownType> {
        let schema = self.context.schema;
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Decimal(_) => Some(KnownType::Int),
            ExprKind::Text(_) => Some(KnownType::Text),
            ExprKind::Variable(_) | ExprKind::Faulty(_) => None,
            ExprKind::Constant(name) | ExprKind::Regional(name) => {
                let constants = schema.kind("constants");
                self.record.references.push(Reference::new(constants, *name, expr.span));
                None
            }
            ExprKind::List(items) => {
                self.common(items);
                Some(KnownType::List)
            }
            ExprKind::Call(name, args) => self.call(name, args, expr.span),
            ExprKind::Prefix(operator, operand) => {
                let found = self.infer(operand);
                Operands(self.findings).prefix(operator, found, expr.span)
            }
            ExprKind::Chain(operators, operands) => {
                let mut left = self.infer(&operands[0]);
                for (operator, operand) in operators.iter().zip(&operands[1..]) {
                    let (right, at) = (self.infer(operand), operands[0].span.to(operand.span));
                    left = Operands(self.findings).apply(operator, left, right, operand, at);
                }
                left
            }
            ExprKind::Index(list, index) => {
                let (of, found) = (self.infer(list), self.infer(index));
                Operands(self.findings).index(index, found, operands::length(list));
                Operands(self.findings).entry(of, expr.span)
            }
            ExprKind::Select(index, branches) => {
                let found = self.infer(index);
                Operands(self.findings).index(index, found, operands::count(branches));
                self.common(branches)
            }
            ExprKind::Pick(_, branches) => self.common(branches),
        }
    }

    fn call(&mut self, name: &str, args: &[Expr], at: Span) -> Option<KnownType> {
        let Some((name, form)) = form(self.context.schema, "functions", name) else {
            let reference = Reference::new(self.context.schema.kind("functions"), name, at);
            self.record.references.push(Reference { rule: &UNKNOWN_FUNCTION, ..reference });
            match self.context.signatures.get("functions", name, self.context.schema) {
                Some(keys) => self.signature(name, keys.iter().copied(), true, args, at),
                None => {
                    self.common(args);
                }
            }
            return None;
        };
        self.signature(name, keys(form), form.inferred, args, at);
        match form.kind.as_deref() {
            Some("int") => Some(KnownType::Int),
            Some("text") => Some(KnownType::Text),
            _ => None,
        }
    }

    /// Checks each, and gives the type that all of them have.
    fn common(&mut self, items: &[Expr]) -> Option<KnownType> {
        let types = items.iter().map(|item| self.infer(item));
        types.reduce(|a, b| if a == b { a } else { None }).flatten()
    }
}
