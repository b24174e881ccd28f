//! Works out a rule's expression for one record. A field that is left out is null.

use std::borrow::Cow;
use std::cmp::Ordering;

use compact_str::ToCompactString;
use modpacker_core::scalar::word;
use modpacker_format::Value;
use modpacker_format::internal::{round_decimal, weight};

use super::expression::{Expression, Function, Loop};
use super::records::Records;
use super::syntax::Operator;

/// Why an expression has no value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    /// It needs something that is left out, or that has its own finding.
    Unknown,
    Fault(&'static str),
    OutOfSteps,
}

type Outcome<'a> = Result<Cow<'a, Value>, Stop>;

pub(super) struct Evaluator<'a, 'r> {
    pub records: &'a Records<'r>,
    pub record: &'a Value,
    pub id: &'a Value,
    pub variables: Vec<Cow<'a, Value>>,
    /// How many are left.
    pub steps: usize,
}

fn owned<'a>(value: impl Into<Value>) -> Outcome<'a> {
    Ok(Cow::Owned(value.into()))
}

fn part<'a>(whole: Cow<'a, Value>, get: impl Fn(&Value) -> Option<&Value>) -> Cow<'a, Value> {
    match whole {
        Cow::Borrowed(whole) => get(whole).map_or_else(Cow::default, Cow::Borrowed),
        Cow::Owned(whole) => Cow::Owned(get(&whole).cloned().unwrap_or_default()),
    }
}

/// A list's items, or a map's keys. Where one value or a list will do, the one is a list of one.
fn items(whole: Cow<'_, Value>) -> Result<Vec<Cow<'_, Value>>, Stop> {
    Ok(match whole {
        Cow::Borrowed(Value::List(items)) => items.iter().map(Cow::Borrowed).collect(),
        Cow::Owned(Value::List(items)) => items.into_iter().map(Cow::Owned).collect(),
        _ if *whole == Value::Null => return Err(Stop::Unknown),
        _ => match whole.as_map() {
            Some(map) => map.iter().map(|(key, _)| Cow::Owned(key_as_value(key))).collect(),
            None => vec![whole],
        },
    })
}

fn key_as_value(key: &str) -> Value {
    match key.parse::<i64>() {
        Ok(number) if number.to_compact_string() == key => number.into(),
        _ => key.into(),
    }
}

fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
        _ => a.as_float()?.partial_cmp(&b.as_float()?),
    }
}

/// A map's key is text, whatever its type.
fn is_equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Int(_), Value::Text(_)) | (Value::Text(_), Value::Int(_)) => word(a) == word(b),
        _ => compare(a, b).map_or_else(|| a == b, Ordering::is_eq),
    }
}

impl<'a> Evaluator<'a, '_> {
    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        let left = self.steps.checked_sub(steps);
        self.steps = left.unwrap_or(0);
        left.map(drop).ok_or(Stop::OutOfSteps)
    }

    pub(super) fn truth(&mut self, expression: &'a Expression) -> Result<bool, Stop> {
        match *self.value(expression)? {
            Value::Bool(truth) => Ok(truth),
            // A switch that is left out is off.
            Value::Null => Ok(false),
            _ => Err(Stop::Unknown),
        }
    }

    /// The same as [`Self::value`], for what is then looked at or copied as a whole.
    fn whole(&mut self, expression: &'a Expression) -> Outcome<'a> {
        let value = self.value(expression)?;
        self.spend(weight(&value) - 1).map(|()| value)
    }

    fn value(&mut self, expression: &'a Expression) -> Outcome<'a> {
        self.spend(1)?;
        match expression {
            Expression::Literal(value) => Ok(Cow::Borrowed(value)),
            Expression::Record => Ok(Cow::Borrowed(self.record)),
            Expression::Id => Ok(Cow::Borrowed(self.id)),
            Expression::Variable(depth) => {
                if let Cow::Owned(value) = &self.variables[*depth] {
                    self.spend(weight(value))?;
                }
                Ok(self.variables[*depth].clone())
            }
            Expression::Table(table) => {
                self.records.ids(table).map(Cow::Borrowed).ok_or(Stop::Unknown)
            }
            Expression::Follow(id, tables) => match self.value(id)? {
                nothing if *nothing == Value::Null => Ok(nothing),
                id if id.as_map().is_some() => Ok(id),
                id => self.records.get(tables, &word(&id)).map(Cow::Borrowed).ok_or(Stop::Unknown),
            },
            Expression::List(items) => {
                let items = items.iter().map(|item| self.whole(item).map(Cow::into_owned));
                owned(items.collect::<Result<Value, _>>()?)
            }
            Expression::Member(whole, name) => {
                let whole = self.value(whole)?;
                // A variant that holds nothing is there, as its name.
                Ok(part(whole, |whole| {
                    whole.get(name).or(Some(whole).filter(|it| it.as_str() == Some(name)))
                }))
            }
            Expression::Index(parts) => {
                let (whole, index) = (self.value(&parts[0])?, self.value(&parts[1])?);
                let position = index.as_int().and_then(|it| usize::try_from(it).ok());
                Ok(part(whole, |whole| {
                    whole.get(&word(&index)).or_else(|| whole.as_list()?.get(position?))
                }))
            }
            Expression::Variant(union, tag) => Ok(match (self.value(union)?, tag) {
                (union, Some(tag)) => part(union, |union| union.get(tag)),
                (union, None) => {
                    items(union).ok().and_then(|mut names| names.pop()).unwrap_or_default()
                }
            }),
            Expression::Not(operand) => owned(!self.truth(operand)?),
            Expression::Binary(operator, sides) => self.binary(*operator, sides),
            Expression::Quotient(sides) => {
                let left = self.value(&sides[0])?.as_float().ok_or(Stop::Unknown)?;
                arithmetic(Operator::Divide, &Value::Float(left), &*self.value(&sides[1])?)
            }
            Expression::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])
            }
            Expression::Call(function, arguments) => self.call(*function, arguments),
            Expression::Matches(text, regex) => {
                let text = self.value(text)?;
                let text = text.as_str().ok_or(Stop::Unknown)?;
                self.spend(text.len() * (1 + regex.as_str().len() / 8))?;
                owned(regex.is_match(text))
            }
            Expression::Loop(kind, parts) => self.each(*kind, parts),
        }
    }

    fn binary(&mut self, operator: Operator, sides: &'a [Expression; 2]) -> Outcome<'a> {
        if let Operator::And | Operator::Or = operator {
            // One side can settle it, though the other has no value.
            let decisive = operator == Operator::Or;
            let left = self.truth(&sides[0]);
            let right = if left == Ok(decisive) { left } else { self.truth(&sides[1]) };
            return if right == Ok(decisive) {
                owned(decisive)
            } else {
                left.and(right).and_then(owned)
            };
        }

        let (left, right) = (self.whole(&sides[0])?, self.whole(&sides[1])?);
        let order = || compare(&left, &right).ok_or(Stop::Unknown);
        let asks_for_null =
            sides.iter().any(|side| matches!(side, Expression::Literal(Value::Null)));
        match operator {
            Operator::Equal | Operator::Unequal
                if *left == Value::Null && *right == Value::Null && !asks_for_null =>
            {
                Err(Stop::Unknown)
            }
            Operator::Equal => owned(is_equal(&left, &right)),
            Operator::Unequal => owned(!is_equal(&left, &right)),
            Operator::Less => owned(order()?.is_lt()),
            Operator::AtMost => owned(order()?.is_le()),
            Operator::Greater => owned(order()?.is_gt()),
            Operator::AtLeast => owned(order()?.is_ge()),
            Operator::In if *right == Value::Null => owned(false),
            Operator::In => owned(items(right)?.iter().any(|item| is_equal(&left, item))),
            _ => arithmetic(operator, &left, &right),
        }
    }

    fn call(&mut self, function: Function, arguments: &'a [Expression]) -> Outcome<'a> {
        let reads_only_the_top = matches!(function, Function::Has | Function::Size);
        let first = if reads_only_the_top {
            self.value(&arguments[0])?
        } else {
            self.whole(&arguments[0])?
        };
        match (function, &*first) {
            (Function::Has, value) => owned(*value != Value::Null),
            (_, Value::Null) => Err(Stop::Unknown),
            (Function::Size, Value::List(items)) => owned(items.len() as i64),
            (Function::Size, Value::Map(parts)) => owned(parts.iter().len() as i64),
            (Function::Size, Value::Text(text)) => {
                self.spend(text.len() / 32).and_then(|()| owned(text.chars().count() as i64))
            }
            (Function::String, value) => owned(word(value).as_str()),
            (Function::Int, Value::Float(number)) => owned(number.trunc()),
            (Function::Int | Function::Double, Value::Int(_) | Value::Float(_)) => Ok(first),
            (Function::Sum, _) => items(first)?
                .iter()
                .try_fold(Cow::Owned(0.into()), |sum, item| arithmetic(Operator::Add, &sum, item)),
            (Function::Min | Function::Max, _) => {
                let numbers = items(first)?.into_iter().filter(|item| item.as_float().is_some());
                let order =
                    |a: &Cow<Value>, b: &Cow<Value>| compare(a, b).unwrap_or(Ordering::Equal);
                let extreme = if function == Function::Min {
                    numbers.min_by(order)
                } else {
                    numbers.max_by(order)
                };
                extreme.ok_or(Stop::Unknown)
            }
            (Function::Contains | Function::StartsWith | Function::EndsWith, Value::Text(text)) => {
                let second = self.whole(&arguments[1])?;
                let part = second.as_str().ok_or(Stop::Unknown)?;
                owned(match function {
                    Function::StartsWith => text.starts_with(part),
                    Function::EndsWith => text.ends_with(part),
                    _ => text.contains(part),
                })
            }
            _ => Err(Stop::Unknown),
        }
    }

    fn each(&mut self, kind: Loop, [list, body]: &'a [Expression; 2]) -> Outcome<'a> {
        let all = items(self.value(list)?)?;
        self.spend(all.len() / 8)?;

        let (mut kept, mut stop) = (Vec::new(), None);
        for item in all {
            self.variables.push(item);
            let outcome =
                if kind == Loop::Map { self.whole(body) } else { self.truth(body).and_then(owned) };
            let item = self.variables.pop().unwrap_or_default();

            match (kind, outcome.as_deref()) {
                (_, Err(Stop::OutOfSteps)) => return Err(Stop::OutOfSteps),
                // A later item may still settle it.
                (_, Err(why)) => stop = stop.or(Some(*why)),
                (Loop::All, Ok(Value::Bool(false))) | (Loop::Exists, Ok(Value::Bool(true))) => {
                    return outcome;
                }
                (Loop::Filter | Loop::ExistsOne, Ok(Value::Bool(true))) => {
                    self.spend(weight(&item))?;
                    kept.push(item.into_owned());
                }
                (Loop::Map, _) => kept.push(outcome?.into_owned()),
                _ => {}
            }
        }

        match (kind, stop) {
            (_, Some(why)) => Err(why),
            (Loop::Filter | Loop::Map, _) => owned(kept),
            (Loop::ExistsOne, _) => owned(kept.len() == 1),
            _ => owned(kind == Loop::All),
        }
    }
}

fn arithmetic<'a>(operator: Operator, left: &Value, right: &Value) -> Outcome<'a> {
    const TOO_LARGE: Stop = Stop::Fault("a number gets too large");
    if let (Operator::Add, Value::Text(left), Value::Text(right)) = (operator, left, right) {
        return owned(format!("{left}{right}"));
    }

    let (a, b) = left.as_float().zip(right.as_float()).ok_or(Stop::Unknown)?;
    if b == 0.0 && matches!(operator, Operator::Divide | Operator::Remainder) {
        return Err(Stop::Fault("it divides by zero"));
    }
    type OfInts = fn(i64, i64) -> Option<i64>;
    let (of_ints, result): (OfInts, f64) = match operator {
        Operator::Add => (i64::checked_add, a + b),
        Operator::Subtract => (i64::checked_sub, a - b),
        Operator::Multiply => (i64::checked_mul, a * b),
        Operator::Divide => (i64::checked_div, a / b),
        _ => (i64::checked_rem, a % b),
    };
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => owned(of_ints(*a, *b).ok_or(TOO_LARGE)?),
        _ if result.is_finite() => owned(round_decimal(result)),
        _ => Err(TOO_LARGE),
    }
}
