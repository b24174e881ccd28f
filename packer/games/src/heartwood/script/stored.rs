//! A script as the pack holds it. `docs/games/heartwood.md` describes the shape.

use std::collections::BTreeSet;

use modpacker_core::Record;
use modpacker_format::internal::RecordWriter;
use modpacker_format::{Fields, Value};

use super::tree::{Expr, ExprKind, Kind, Outcomes, Statement, Unit};

/// The unit's record, with the fields that its body gives it.
pub(super) fn record(Unit { mut record, body, .. }: Unit, sets: BTreeSet<&str>) -> Record {
    if let ("globals", [Statement { kind: Kind::End(value), .. }]) = (record.table, &body[..]) {
        record.fields.insert("value", value.as_ref().map(expression));
        return record;
    }
    // One statement at a time, since as values they take a hundred times their text.
    let mut encoded = Vec::with_capacity(512);
    let mut writer = RecordWriter::new(&mut encoded);
    writer.start_list(body.len());
    for each in &body {
        writer.fields(&statement(each));
    }
    record.encoded = Some(("script", encoded));
    record.fields.insert("sets", sets.into_iter().collect::<Value>());
    record
}

fn body(statements: &[Statement]) -> Value {
    statements.iter().map(statement).collect()
}

fn statement(statement: &Statement) -> Fields {
    let of = |word: &str| Fields::new().with("do", word);
    let outcomes =
        |outcomes: &Outcomes| outcomes.bodies.iter().map(|it| body(it)).collect::<Value>();
    match &statement.kind {
        Kind::Instruction { name, form, args, .. } => {
            // The game reads `"#name"` where it wants an id as it reads `#name`.
            let names_id = form.fields.values().any(|field| !field.to().is_empty());
            let args = args.iter().map(|arg| match &arg.kind {
                ExprKind::Text(text) if names_id && text.starts_with('#') => {
                    Fields::new().with("const", &text[1..]).into()
                }
                _ => expression(arg),
            });
            of(name).with("args", args.collect::<Value>())
        }
        Kind::Unknown { line, body: inner, .. } => {
            let words: Vec<_> = line.text.trim_end_matches('{').split_whitespace().collect();
            of("unknown").with("line", words.join(" ")).with("body", body(inner))
        }
        Kind::If { branches, otherwise } => {
            let branch = |(condition, then): &(Expr, Vec<_>)| {
                Fields::new().with("if", expression(condition)).with("body", body(then))
            };
            of("if")
                .with("branches", branches.iter().map(branch).collect::<Value>())
                .with("else", body(otherwise.as_deref().unwrap_or_default()))
        }
        Kind::While(condition, inner) => {
            of("while").with("if", expression(condition)).with("body", body(inner))
        }
        Kind::Block(inner) => of("block").with("body", body(inner)),
        Kind::End(value) => of("end").with("args", list(value)),
        Kind::Label(name) => of("label").with("name", name.text),
        Kind::Jump(label) => of("jump").with("to", expression(label)),
        Kind::Go { event, args, returns: false, .. } => {
            of("goto").with("to", expression(event)).with("args", list(args))
        }
        Kind::Go { event, args, result, .. } => of("call")
            .with("to", expression(event))
            .with("args", list(args))
            .with("name", result.map(|name| name.text)),
        Kind::Set { local, name, value } => of(if *local { "setlocal" } else { "setvar" })
            .with("name", name.text)
            .with("args", list([value])),
        Kind::Random { count, outcomes: all } => {
            of("rng").with("args", list(count)).with("outcomes", outcomes(all))
        }
        Kind::Choice { options, outcomes: all } => {
            let options = options.iter().map(|it| {
                Fields::new()
                    .with("text", expression(&it.text))
                    .with("if", it.condition.as_ref().map(expression))
            });
            of("choice").with("options", options.collect::<Value>()).with("outcomes", outcomes(all))
        }
    }
}

fn list<'s, 'a: 's>(items: impl IntoIterator<Item = &'s Expr<'a>>) -> Value {
    items.into_iter().map(expression).collect()
}

fn expression(expr: &Expr) -> Value {
    let (key, value): (_, Value) = match &expr.kind {
        ExprKind::Int(int) => return (*int).into(),
        ExprKind::Decimal(decimal) => return (*decimal).into(),
        ExprKind::Text(text) => return text.as_str().into(),
        ExprKind::List(items) => return list(items),
        ExprKind::Faulty(_) => return Value::Null,
        ExprKind::Variable(name) => return Fields::new().with("var", *name).into(),
        ExprKind::Constant(name) => return Fields::new().with("const", *name).into(),
        ExprKind::Regional(name) => return Fields::new().with("regional", *name).into(),
        ExprKind::Call(name, _) => ("call", (*name).into()),
        ExprKind::Prefix(operator, _) => ("op", (*operator).into()),
        ExprKind::Index(..) => ("op", "index".into()),
        ExprKind::Select(..) => ("op", "select".into()),
        ExprKind::Chain(operators, _) => ("ops", operators.iter().copied().collect()),
        ExprKind::Pick(separators, _) => ("ops", separators.chars().map(String::from).collect()),
    };
    Fields::new().with(key, value).with("args", list(expr.children())).into()
}
