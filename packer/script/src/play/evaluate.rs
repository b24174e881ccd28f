//! Works out expressions.

use modpacker_core::{fold, plural, shown};

use super::beat::Stop;
use super::recorder::ForkInput;
use super::{Domain, Machine, Value};
use crate::flow::{Expr, ExprKind, Operator};

const MAX_VALUE: usize = 16 << 10;

fn within_limit(value: Value) -> Result<Value, Stop> {
    if value.size() > MAX_VALUE {
        return Err(too_large());
    }
    Ok(value)
}

/// The game turns the second operand into a number where it can.
fn converted(value: &Value) -> Result<i64, Stop> {
    match value {
        Value::Int(int) => Ok(*int),
        Value::Text(text) => text
            .trim()
            .parse()
            .map_err(|_| Stop::Fault(format!("\"{}\" is not a number", shown(text)))),
        Value::List(_) => Err(Stop::Fault("a number is needed here, and this is a list".into())),
    }
}

impl Machine<'_> {
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Result<Value, Stop> {
        match &expr.kind {
            ExprKind::Int(int) => Ok(Value::Int(*int)),
            ExprKind::Text(text) => Ok(Value::Text(text.as_str().into())),
            ExprKind::Variable(name) => Ok(self.read(name)),
            ExprKind::LastResult => Ok(Value::Int(self.memory.last_result)),
            ExprKind::Has(kind, operands) => {
                let (id, least) = (self.text(&operands[0])?, self.evaluate(&operands[1])?);
                Ok(self.has_at_least(kind, &id, least.number()).into())
            }
            ExprKind::Apply(operator, operands) => within_limit(self.apply(*operator, operands)?),
            ExprKind::Call(name, args) => {
                let args = self.arguments(args)?;
                within_limit(self.call(name, &args))
            }
            ExprKind::Unknown => {
                self.remark("a part of this line is not understood, and counts as 0");
                Ok(Value::Int(0))
            }
        }
    }

    pub(super) fn text(&mut self, expr: &Expr) -> Result<String, Stop> {
        match expr.as_text() {
            Some(text) => Ok(text.into()),
            None => Ok(self.evaluate(expr)?.to_string()),
        }
    }

    /// With each spread list replaced by its entries.
    pub(super) fn arguments(&mut self, list: &[Expr]) -> Result<Vec<Value>, Stop> {
        let (mut values, mut size) = (Vec::with_capacity(list.len()), 0);
        for expr in list {
            let value = self.evaluate(expr)?;
            size += value.size();
            match value {
                _ if size > 4 * MAX_VALUE => return Err(too_large()),
                Value::List(items) if expr.operator() == Some(Operator::Spread) => {
                    values.extend_from_slice(&items)
                }
                value => values.push(value),
            }
        }
        Ok(values)
    }

    fn call(&mut self, name: &str, args: &[Value]) -> Value {
        if let Some(value) = self.story.runtime.function(self, name, args) {
            return value;
        }
        if !name.starts_with('#')
            && let Some(given) = self.read_given(name)
        {
            return given;
        }

        let args = Vec::from_iter(args.iter().map(Value::to_string)).join(", ");
        let name = if name.starts_with('#') { name.into() } else { format!("{name}({args})") };
        self.assume(&name, &Domain::UNKNOWN_RESULT)
    }

    /// The value of a variable, whose name is normalized.
    pub fn read(&mut self, name: &str) -> Value {
        if let Some(value) = self.locals.get(name) {
            return value.clone();
        }
        if let Some(value) = self.variables.get(name)
            && !self.given.contains_key(name)
        {
            return value.clone();
        }

        let story = self.story;
        if story.is_built_in(name) {
            let own = story.runtime.function(self, name, &[]);
            let own = own.unwrap_or_else(|| self.assume(name, &story.domain(name)));
            return self.read_given(name).unwrap_or(own);
        }

        let is_global = self.globals.contains_key(name);
        let allows_unset = story.dialect.allows_unset_variables;
        if !is_global && !allows_unset && !story.assigned.contains(name) {
            return self.assume(name, &Domain::UNKNOWN);
        }

        if !is_global {
            self.note_fork(|| ForkInput::Variable(name.into()));
        }
        match self.read_given(name).or_else(|| self.globals.get(name).cloned()) {
            Some(value) => value,
            None if allows_unset => Value::Text("".into()),
            None => Value::Int(0),
        }
    }

    fn apply(&mut self, operator: Operator, operands: &[Expr]) -> Result<Value, Stop> {
        match (operator, operands) {
            (Operator::And | Operator::Or, _) => {
                let decisive = operator == Operator::Or;
                for operand in operands {
                    if self.evaluate(operand)?.is_true() == decisive {
                        return Ok(decisive.into());
                    }
                }
                Ok((!decisive).into())
            }
            (Operator::List, _) => Ok(Value::List(self.arguments(operands)?.into())),
            (Operator::Join, _) => {
                Ok(String::from_iter(self.arguments(operands)?.iter().map(Value::to_string)).into())
            }
            (Operator::Pick, _) => {
                let picked = self.draw(operands.len());
                self.evaluate(&operands[picked])
            }
            (Operator::Select, [index, branches @ ..]) => self.select(index, branches),
            (_, [operand]) => {
                let value = self.evaluate(operand)?;
                self.unary(operator, value)
            }
            (_, [first, rest @ ..]) => {
                let mut left = self.evaluate(first)?;
                for operand in rest {
                    let right = self.evaluate(operand)?;
                    left = within_limit(self.binary(operator, left, right)?)?;
                }
                Ok(left)
            }
            (_, []) => Ok(Value::Int(0)),
        }
    }

    fn select(&mut self, index: &Expr, branches: &[Expr]) -> Result<Value, Stop> {
        let index = converted(&self.evaluate(index)?)?;
        let has_spread = branches.iter().any(|it| it.operator() == Some(Operator::Spread));
        let spread = if has_spread { Some(self.arguments(branches)?) } else { None };
        let count = spread.as_ref().map_or(branches.len(), Vec::len);
        if count == 0 {
            return Err(Stop::Fault("this select has no entries".into()));
        }

        let position = usize::try_from(index).ok().filter(|it| *it < count).unwrap_or_else(|| {
            let entries = plural(count, "entry");
            let remark = format!("{index} is outside a select of {entries}, so the first is taken");
            self.remark_on_problem(remark, true);
            0
        });
        match spread {
            Some(mut values) => Ok(values.swap_remove(position)),
            None => self.evaluate(&branches[position]),
        }
    }

    fn unary(&mut self, operator: Operator, value: Value) -> Result<Value, Stop> {
        Ok(match (operator, value) {
            (Operator::Number, value) => Value::Int(value.number()),
            (Operator::Lookup, name) => self.read(&self.story.normalize(&name.to_string())),
            (Operator::Not, Value::Int(int)) => (int == 0).into(),
            (Operator::Negate, Value::Int(int)) => {
                Value::Int(Operator::Subtract.calculate(0, int).unwrap_or(0))
            }
            (Operator::Random, limit) => Value::Int(self.draw_number(converted(&limit)?)),
            (Operator::Spread, Value::Text(text)) => {
                Value::List(text.chars().map(|c| Value::Int(c as i64)).collect())
            }
            (Operator::Spread, list @ Value::List(_)) => list,
            (_, value) => {
                let message = format!("this operator does not work on {}", value.noun());
                return Err(Stop::Fault(message));
            }
        })
    }

    fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value, Stop> {
        let order = match (operator, &left, &right) {
            (Operator::Equal, ..) => return Ok((left == right).into()),
            (Operator::NotEqual, ..) => return Ok((left != right).into()),
            (Operator::CompareText, ..) => {
                let order = fold(&left.to_string()).cmp(&fold(&right.to_string()));
                return Ok(Value::Int(order as i64));
            }
            (Operator::Index, ..) => return index(&left, converted(&right)?),
            (Operator::Add, Value::Text(text), _) => return Ok(format!("{text}{right}").into()),
            (Operator::Add, Value::List(items), _) => {
                return Ok(Value::List(items.iter().cloned().chain([right]).collect()));
            }
            (_, Value::Int(int), _) if operator.is_arithmetic() => {
                return self.calculate(operator, *int, converted(&right)?);
            }
            _ if operator.is_arithmetic() => {
                return Err(Stop::Fault(format!("arithmetic does not work on {}", left.noun())));
            }
            (_, Value::Int(a), Value::Int(b)) => a.cmp(b),
            (_, Value::Text(a), Value::Text(b)) => a.cmp(b),
            _ => {
                let message = format!("{} and {} have no order", left.noun(), right.noun());
                return Err(Stop::Fault(message));
            }
        };
        Ok(operator.holds_for(order).unwrap_or(false).into())
    }

    fn calculate(&mut self, operator: Operator, left: i64, right: i64) -> Result<Value, Stop> {
        match operator.calculate(left, right) {
            Some(result) => Ok(Value::Int(result)),
            None if self.story.dialect.ignores_division_by_zero => {
                self.remark_on_problem("this divides by zero, which does nothing".into(), true);
                Ok(Value::Int(left))
            }
            None => Err(Stop::Fault("this divides by zero".into())),
        }
    }
}

fn index(of: &Value, index: i64) -> Result<Value, Stop> {
    let position = usize::try_from(index).unwrap_or(usize::MAX);
    let (found, count) = match of {
        Value::Int(_) => return Err(Stop::Fault("a number cannot be indexed".into())),
        Value::Text(text) => {
            (text.chars().nth(position).map(|c| Value::Int(c as i64)), text.chars().count())
        }
        Value::List(items) => (items.get(position).cloned(), items.len()),
    };
    found.ok_or_else(|| {
        Stop::Fault(format!("the index {index} is outside {}", plural(count, "entry")))
    })
}

fn too_large() -> Stop {
    Stop::Limit(format!("stopped at the limit of {} kB for one value", MAX_VALUE >> 10))
}
