//! A script as the pack holds it. `docs/games/heartwood.md` describes the shape.
//!
//! It is written straight from the tree. The keys of each map must come in order of name.

use std::collections::BTreeSet;

use modpacker_core::Record;
use modpacker_format::Value;
use modpacker_format::internal::RecordWriter;

use super::tree::{ChoiceOption, Expr, ExprKind, Outcomes, Statement, StatementKind, Unit};

/// The unit's record, with the fields that its body gives it.
pub(super) fn record(Unit { mut record, body, .. }: Unit, sets: BTreeSet<&str>) -> Record {
    let mut bytes = Vec::with_capacity(512);
    let mut script = Script(RecordWriter::new(&mut bytes));
    if let ("globals", [Statement { kind: StatementKind::End(value), .. }]) =
        (record.table, &body[..])
    {
        script.optional(value.as_ref());
        record.encoded = Some(("value", bytes));
        return record;
    }

    script.body(&body);
    record.encoded = Some(("script", bytes));
    record.fields.insert("sets", sets.into_iter().collect::<Value>());
    record
}

struct Script<'a>(RecordWriter<'a>);

impl Script<'_> {
    fn map(&mut self, keys: usize) -> &mut Self {
        self.0.start_map(keys);
        self
    }

    /// A key, or a value that is text.
    fn text(&mut self, text: &str) -> &mut Self {
        self.0.text(text);
        self
    }

    fn field(&mut self, key: &str, text: &str) -> &mut Self {
        self.text(key).text(text)
    }

    fn list<T>(
        &mut self,
        items: &[T],
        write: impl for<'s> Fn(&'s mut Self, &T) -> &'s mut Self,
    ) -> &mut Self {
        self.0.start_list(items.len());
        items.iter().fold(self, write)
    }

    fn body(&mut self, body: &[Statement]) -> &mut Self {
        self.list(body, Self::statement)
    }

    fn args(&mut self, args: &[Expr]) -> &mut Self {
        self.text("args").list(args, Self::expression)
    }

    fn outcomes(&mut self, outcomes: &Outcomes) -> &mut Self {
        self.text("outcomes").list(&outcomes.bodies, |script, body| script.body(body))
    }

    fn statement(&mut self, statement: &Statement) -> &mut Self {
        match &statement.kind {
            StatementKind::Instruction { name, form, args, .. } => {
                let names_id = form.fields.values().any(|field| !field.to().is_empty());
                let argument = if names_id { Self::id } else { Self::expression };
                self.map(2).text("args").list(args, argument).field("do", name)
            }
            StatementKind::Unknown { line, body, .. } => {
                let words = Vec::from_iter(line.text.trim_end_matches('{').split_whitespace());
                self.map(3).text("body").body(body);
                self.field("do", "unknown").field("line", &words.join(" "))
            }
            StatementKind::If { branches, otherwise } => {
                self.map(3).text("branches").list(branches, |script, (condition, body)| {
                    script.map(2).text("body").body(body).text("if").expression(condition)
                });
                self.field("do", "if").text("else").body(otherwise.as_deref().unwrap_or_default())
            }
            StatementKind::While(condition, body) => {
                self.map(3).text("body").body(body);
                self.field("do", "while").text("if").expression(condition)
            }
            StatementKind::Block(body) => self.map(2).text("body").body(body).field("do", "block"),
            StatementKind::End(value) => self.map(2).args(value.as_slice()).field("do", "end"),
            StatementKind::Label(name) => self.map(2).field("do", "label").field("name", name.text),
            StatementKind::Jump(label) => {
                self.map(2).field("do", "jump").text("to").expression(label)
            }
            StatementKind::Go { event, args, returns: false, .. } => {
                self.map(3).args(args).field("do", "goto").text("to").expression(event)
            }
            StatementKind::Go { event, args, result, .. } => {
                self.map(4).args(args).field("do", "call").text("name");
                self.value(result.map(|name| name.text)).text("to").expression(event)
            }
            StatementKind::Set { local, name, value } => {
                let word = if *local { "setlocal" } else { "setvar" };
                self.map(3).args(std::slice::from_ref(value));
                self.field("do", word).field("name", name.text)
            }
            StatementKind::Random { count, outcomes } => {
                self.map(3).args(count.as_slice()).field("do", "rng").outcomes(outcomes)
            }
            StatementKind::Choice { options, outcomes } => {
                self.map(3).field("do", "choice");
                self.text("options").list(options, Self::option).outcomes(outcomes)
            }
        }
    }

    fn option(&mut self, ChoiceOption { text, condition }: &ChoiceOption) -> &mut Self {
        self.map(2).text("if").optional(condition.as_ref()).text("text").expression(text)
    }

    /// The game reads `"#name"` where it wants an id as it reads `#name`.
    fn id(&mut self, expr: &Expr) -> &mut Self {
        match &expr.kind {
            ExprKind::Text(text) if text.starts_with('#') => self.map(1).field("const", &text[1..]),
            _ => self.expression(expr),
        }
    }

    fn optional(&mut self, expr: Option<&Expr>) -> &mut Self {
        match expr {
            Some(expr) => self.expression(expr),
            None => self.value(Value::Null),
        }
    }

    fn value(&mut self, value: impl Into<Value>) -> &mut Self {
        self.0.value(&value.into());
        self
    }

    fn expression(&mut self, expr: &Expr) -> &mut Self {
        match &expr.kind {
            ExprKind::Int(int) => self.value(*int),
            ExprKind::Decimal(decimal) => self.value(*decimal),
            ExprKind::Text(text) => self.text(text),
            ExprKind::List(items) => self.list(items, Self::expression),
            ExprKind::Faulty(_) => self.value(Value::Null),
            ExprKind::Variable(name) => self.map(1).field("var", name),
            ExprKind::Constant(name) => self.map(1).field("const", name),
            ExprKind::Regional(name) => self.map(1).field("regional", name),
            ExprKind::Call(name, _) => self.operands(expr).field("call", name),
            ExprKind::Prefix(operator, _) => self.operands(expr).field("op", operator),
            ExprKind::Index(..) => self.operands(expr).field("op", "index"),
            ExprKind::Select(..) => self.operands(expr).field("op", "select"),
            ExprKind::Chain(operators, _) => {
                self.operands(expr).text("ops").list(operators, |script, sign| script.text(sign))
            }
            ExprKind::Pick(separators, _) => {
                let separators: Value = separators.chars().map(String::from).collect();
                self.operands(expr).text("ops").value(separators)
            }
        }
    }

    /// Starts the map of an operation, which has one more key.
    fn operands(&mut self, expr: &Expr) -> &mut Self {
        self.map(2).text("args").0.start_list(expr.children().count());
        expr.children().fold(self, Self::expression)
    }
}
