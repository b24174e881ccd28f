//! Whether a value has its type, and keeps within its limits.

use std::fmt;

use super::{FieldShape, FieldShapes, Kind, Parts, TableShape};
use crate::{Fields, Value};

/// Of the values that are looked at to tell which type of an `either` one has. Types that hold
/// themselves could otherwise double the work at each level.
const MAX_STEPS: usize = 5000;

/// What is wrong with a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub kind: ViolationKind,
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViolationKind {
    Type,
    Limit,
    Missing,
    /// A key is no field.
    Unknown,
}

/// Where a value stands in its record.
#[derive(Clone, Copy)]
enum Path<'a> {
    Field(&'a str),
    Part(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => f.write_str(name),
            Self::Part(above, name) => write!(f, "{above}.{name}"),
            Self::Item(above, position) => write!(f, "{above}[{position}]"),
        }
    }
}

/// How well a value must suit one of the types of an `either`. They are tried in this order.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// Not even a default is lacking, as in a value that the type has made.
    Finished,
    Sound,
    /// Only its limits are broken.
    OfType,
}

impl TableShape {
    /// What is wrong with `value`, which the field `name` holds.
    pub fn check(&self, name: &str, shape: &FieldShape, value: &Value) -> Vec<Violation> {
        let mut checker = Checker { table: self, mode: Mode::Report(Vec::new()) };
        checker.value(&Path::Field(name), shape, value);
        match checker.mode {
            Mode::Report(violations) => violations,
            Mode::Try { .. } => unreachable!("the mode stays"),
        }
    }

    /// Whether `shape` could hold `value`, whatever its limits are.
    pub(crate) fn fits(&self, shape: &FieldShape, value: &Value) -> bool {
        self.check("", shape, value).iter().all(|flaw| flaw.kind == ViolationKind::Limit)
    }

    /// The type that `value` has, which is no name. `None` if it has none of an `either`.
    pub fn narrow<'s>(&'s self, shape: &'s FieldShape, value: &Value) -> Option<&'s FieldShape> {
        let shape = self.resolve(shape);
        if shape.ty != Kind::Either {
            return Some(shape);
        }

        let alternatives = self.alternatives(shape);
        [Fit::Finished, Fit::Sound, Fit::OfType].into_iter().find_map(|fit| {
            alternatives.iter().copied().find(|shape| {
                let mode = Mode::Try { fit, steps: MAX_STEPS };
                Checker { table: self, mode }.value(&Path::Field(""), shape, value)
            })
        })
    }

    /// Each union in `record` that is not of the variant which the field beside it names. With the
    /// name of that field.
    pub fn unmatched_variants<'s>(
        &'s self,
        get: impl Fn(&str) -> Option<&'s Value>,
    ) -> Vec<(&'s str, Violation)> {
        let mut violations = Vec::new();
        for (name, field) in &self.fields {
            let Some((by, value)) = field.by.as_ref().zip(get(name)) else { continue };
            let Some(variant) = self.resolve(field).variant_of(value) else { continue };
            let why = match get(by).or_else(|| self.fields.get(by)?.default.as_ref()) {
                Some(Value::Text(wanted)) if wanted != variant => {
                    format!("`{by}` is `{wanted}`, and `{name}` is not for that")
                }
                None => format!("`{name}` needs `{by}` beside it"),
                Some(_) => continue,
            };
            violations.push((by.as_str(), Violation { kind: ViolationKind::Type, why }));
        }
        violations
    }
}

enum Mode {
    Report(Vec<Violation>),
    /// What is left when the steps are used up counts as fitting.
    Try {
        fit: Fit,
        steps: usize,
    },
}

/// Each of its methods tells whether to go on.
struct Checker<'s> {
    table: &'s TableShape,
    mode: Mode,
}

impl Checker<'_> {
    fn violation(&mut self, kind: ViolationKind, why: fmt::Arguments) -> bool {
        match &mut self.mode {
            Mode::Report(violations) => {
                violations.push(Violation { kind, why: why.to_string() });
                true
            }
            Mode::Try { fit, .. } => *fit == Fit::OfType && kind == ViolationKind::Limit,
        }
    }

    fn value(&mut self, path: &Path, written: &FieldShape, value: &Value) -> bool {
        if let Mode::Try { steps, .. } = &mut self.mode {
            let Some(rest) = steps.checked_sub(1) else { return true };
            *steps = rest;
        }

        let (table, shape) = (self.table, self.table.resolve(written));
        match (&shape.ty, value) {
            (_, Value::Null) if written.nullable || shape.nullable => true,
            (Kind::Data, _)
            | (Kind::Bool, Value::Bool(_))
            | (Kind::Ref | Kind::RefToNumbers | Kind::File, Value::Text(_))
            | (Kind::RefToNumbers, Value::Int(_)) => true,

            (Kind::Int | Kind::Number, Value::Int(_)) | (Kind::Number, Value::Float(_)) => {
                self.number(path, shape, value)
            }
            (Kind::Text, Value::Text(text)) => match &shape.pattern {
                Some(pattern) if !pattern.matches(text) => self.violation(
                    ViolationKind::Type,
                    format_args!("`{path}` must match `{}`, and {value} does not", pattern.written),
                ),
                _ => true,
            },
            (Kind::Choice, Value::Text(word)) => {
                shape.values.contains(word)
                    || self
                        .violation(ViolationKind::Type, format_args!("`{path}` cannot be `{word}`"))
            }
            (Kind::Range, Value::Map(ends)) => self.range(path, shape, ends),
            (Kind::List | Kind::Tuple, Value::List(items)) => self.items(path, shape, items),
            (Kind::Group, Value::Map(parts)) => self.group(path, &shape.fields, parts, None),
            (Kind::Map, Value::Map(entries)) => self.map(path, shape, entries),
            (Kind::Union, Value::Map(_) | Value::Text(_)) => self.union(path, shape, value),

            (Kind::Either, _) if matches!(self.mode, Mode::Try { .. }) => {
                table.alternatives(shape).into_iter().any(|shape| self.value(path, shape, value))
            }
            (Kind::Either, _) => match table.narrow(shape, value) {
                Some(shape) => self.value(path, shape, value),
                None => {
                    self.violation(ViolationKind::Type, format_args!("`{path}` cannot be {value}"))
                }
            },
            (kind, _) => self.violation(
                ViolationKind::Type,
                format_args!("`{path}` has the type `{}`, and cannot be {value}", kind.as_str()),
            ),
        }
    }

    fn number(&mut self, path: &Path, shape: &FieldShape, value: &Value) -> bool {
        match value.as_float().and_then(|number| violated_limits(shape, number)) {
            Some(allowed) => self.violation(
                ViolationKind::Limit,
                format_args!("`{path}` must be {allowed}, not {value}"),
            ),
            None => true,
        }
    }

    fn range(&mut self, path: &Path, shape: &FieldShape, ends: &Fields) -> bool {
        let (Some(min @ Value::Int(low)), Some(max @ Value::Int(high))) =
            (ends.get("min"), ends.get("max"))
        else {
            return self
                .violation(ViolationKind::Type, format_args!("`{path}` needs two whole numbers"));
        };

        if low > high {
            let why = format_args!("`{path}` runs backwards, from {min} down to {max}");
            return self.violation(ViolationKind::Limit, why);
        }
        self.number(
            path,
            shape,
            if violated_limits(shape, *low as f64).is_some() { min } else { max },
        )
    }

    fn items(&mut self, path: &Path, shape: &FieldShape, items: &[Value]) -> bool {
        let count = items.len();
        if shape.ty == Kind::Tuple {
            if count > shape.of.len() || shape.of[count..].iter().any(|part| part.always) {
                let why = format_args!("`{path}` takes {} values, not {count}", shape.of.len());
                return self.violation(ViolationKind::Type, why);
            }
        } else if let Some(allowed) = violated_limits(shape, count as f64) {
            let why = format_args!("the length of `{path}` must be {allowed}, not {count}");
            if !self.violation(ViolationKind::Limit, why) {
                return false;
            }
        }

        items.iter().enumerate().all(|(position, item)| {
            let path = Path::Item(path, position);
            shape.item(position).is_none_or(|shape| self.value(&path, shape, item))
        })
    }

    /// The key `tag` need not be a field.
    fn group(
        &mut self,
        path: &Path,
        fields: &FieldShapes,
        parts: &Fields,
        tag: Option<&str>,
    ) -> bool {
        let are_parts_sound = parts.iter().all(|(key, part)| match fields.get(key) {
            Some(field) => self.value(&Path::Part(path, key), field, part),
            None if Some(key) == tag => true,
            None => self
                .violation(ViolationKind::Unknown, format_args!("`{path}` has no field `{key}`")),
        });

        let needs_defaults = matches!(self.mode, Mode::Try { fit: Fit::Finished, .. });
        let is_needed = |field: &FieldShape| field.is_required() || field.always && needs_defaults;
        are_parts_sound
            && fields.iter().filter(|(_, field)| is_needed(field)).all(|(name, _)| {
                parts.get(name).is_some()
                    || self
                        .violation(ViolationKind::Missing, format_args!("`{path}` has no `{name}`"))
            })
    }

    fn map(&mut self, path: &Path, shape: &FieldShape, entries: &Fields) -> bool {
        let [of_key, of_value] = &shape.of[..] else { return true };
        // Such a key is the text of a variant.
        let is_spelt = self.table.resolve(of_key).ty == Kind::Union;
        entries.iter().all(|(key, value)| {
            let path = Path::Part(path, key);
            (is_spelt || self.value(&path, of_key, &self.table.key_as_value(of_key, key)))
                && self.value(&path, of_value, value)
        })
    }

    fn union(&mut self, path: &Path, shape: &FieldShape, value: &Value) -> bool {
        let Some(name) = shape.variant_of(value) else {
            return self.violation(
                ViolationKind::Type,
                format_args!("`{path}` needs the name of a variant"),
            );
        };
        let Some(variant) = shape.fields.get(name) else {
            return self
                .violation(ViolationKind::Type, format_args!("`{path}` cannot be `{name}`"));
        };

        let resolved = self.table.resolve(variant);
        match value.as_map().map(|map| (map, Parts::of(shape, map, self.table))) {
            Some((map, Some(Parts::Fields(fields)))) => {
                self.group(path, fields, map, shape.tag.as_deref())
            }
            Some((map, _)) => {
                map.iter().all(|(_, inner)| self.value(&Path::Part(path, name), variant, inner))
            }
            None if resolved.ty == Kind::Group && resolved.fields.is_empty() => true,
            None => {
                self.violation(ViolationKind::Type, format_args!("`{path}.{name}` needs a value"))
            }
        }
    }
}

/// The limits of `shape` in words, if `number` is outside them.
fn violated_limits(shape: &FieldShape, number: f64) -> Option<String> {
    let is_below = shape.min.is_some_and(|min| number < min);
    let is_above = shape.max.is_some_and(|max| number > max);
    match (shape.min, shape.max) {
        _ if !is_below && !is_above => None,
        (Some(min), Some(max)) if min == max => Some(min.to_string()),
        (Some(min), Some(max)) => Some(format!("from {min} to {max}")),
        (Some(min), None) => Some(format!("at least {min}")),
        (None, max) => max.map(|max| format!("at most {max}")),
    }
}
