//! Changing part of a record.

use crate::shape::{FieldShape, Kind, Parts, TableShape};
use crate::sorted::sort_by;
use crate::{Fields, Value};

/// In the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Remove,
    Add,
    Increase,
    Multiply,
}

/// How a record differs from an earlier one. Its parts are made in this order.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// The keys that lead to each value that is taken away.
    pub unset: Vec<Vec<String>>,
    pub set: Fields,
    /// Each with the field that it is made on, and what that is changed by.
    pub edits: Vec<(Operation, String, Value)>,
    /// By field, the items that earlier mods add too. A list that has one does not get it again.
    /// This is worked out at load.
    pub agreed: Vec<(String, Value)>,
}

/// A part of a change that could not be made.
#[derive(Debug, PartialEq, Eq)]
pub struct Failure {
    pub part: ChangePart,
    pub why: String,
}

/// A position in one of the lists of a [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangePart {
    Unset(usize),
    Edit(usize),
}

impl Change {
    /// Whether it only sets fields.
    pub fn only_sets(&self) -> bool {
        self.unset.is_empty() && self.edits.is_empty()
    }

    /// The field that one of its parts is about.
    pub fn field_of(&self, part: ChangePart) -> &str {
        match part {
            ChangePart::Unset(position) => &self.unset[position][0],
            ChangePart::Edit(position) => &self.edits[position].1,
        }
    }

    /// The fields that it is about. One may come several times.
    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        let unset = self.unset.iter().map(|path| path[0].as_str());
        let edited = self.edits.iter().map(|(_, name, _)| name.as_str());
        self.set.iter().map(|(name, _)| name).chain(unset).chain(edited)
    }
}

/// Lays what `parent`, a record of `of`, gives its children under `record`, which is one of
/// `table`. Gives the parent's fields that such a record cannot hold.
pub fn inherit<'p>(
    record: &mut Fields,
    table: &TableShape,
    parent: impl Iterator<Item = (&'p str, &'p Value)>,
    of: &TableShape,
) -> Vec<&'p str> {
    let mut lost = Vec::new();
    for (name, value) in parent.filter(|(name, _)| !of.not_inherited.iter().any(|it| it == name)) {
        let fits = std::ptr::eq(table, of)
            || table.fields.get(name).is_some_and(|field| table.fits(field, value));
        match record.get_mut(name) {
            Some(upper @ Value::Map(_)) if fits => {
                let mut lower = Fields::new().with(name.to_owned(), value.clone());
                let set = Fields::new().with(name.to_owned(), std::mem::take(upper));
                set_parts(&mut lower, &set, Parts::Fields(&table.fields), table);
                *upper = lower.remove(name).expect("it has been set");
            }
            Some(_) => {}
            None if fits => record.insert(name.to_owned(), value.clone()),
            None if of.is_default(name, value) => {}
            None => lost.push(name),
        }
    }
    lost
}

/// Makes all of `change` that can be made. What `record` lacks counts as having its default.
pub fn merge(record: &mut Fields, change: &Change, table: &TableShape) -> Vec<Failure> {
    let mut failures = Vec::new();
    for (position, path) in change.unset.iter().enumerate() {
        if unset(record, path).is_none() {
            let why = format!("there is no `{}` to take away", path.join("."));
            failures.push(Failure { part: ChangePart::Unset(position), why });
        }
    }

    set_parts(record, &change.set, Parts::Fields(&table.fields), table);

    let mut edits = Vec::from_iter(change.edits.iter().enumerate());
    sort_by(&mut edits, |(_, (one, ..)), (_, (other, ..))| one.cmp(other));
    for (position, (operation, name, operand)) in edits {
        let agreed = change.agreed.iter().filter(|(field, _)| field == name).map(|(_, item)| item);
        let mut edit =
            Edit { operation: *operation, table, agreed: agreed.collect(), failures: Vec::new() };
        edit.part(record, name, name, operand, table.fields.get(name));
        let part = ChangePart::Edit(position);
        failures.extend(edit.failures.into_iter().map(|why| Failure { part, why }));
    }
    failures
}

fn unset(fields: &mut Fields, path: &[String]) -> Option<Value> {
    match path {
        [name] => fields.remove(name),
        _ => match fields.get_mut(path.first()?)? {
            Value::Map(inner) => unset(inner, &path[1..]),
            _ => None,
        },
    }
}

fn set_parts(old: &mut Fields, new: &Fields, parts: Parts, table: &TableShape) {
    for (key, new) in new.iter() {
        if let Value::Map(_) = new {
            start_from_default(old, key, parts.get(key));
        }
        if let (Some(Value::Map(old)), Value::Map(new)) = (old.get_mut(key), new)
            && let Some(shape) = parts.get(key).map(|shape| table.resolve(shape))
            && is_same_variant(shape, old, new)
            && let Some(inner) = Parts::of(shape, old, table)
        {
            set_parts(old, new, inner, table);
        } else {
            old.set(key.into(), new.clone());
        }
    }
}

fn start_from_default(fields: &mut Fields, key: &str, shape: Option<&FieldShape>) {
    if let Some(shape) = shape {
        shape.give_default(fields, key);
    }
}

/// True of anything that is no union.
fn is_same_variant(shape: &FieldShape, old: &Fields, new: &Fields) -> bool {
    match &shape.tag {
        _ if shape.ty != Kind::Union => true,
        Some(tag) => old.get(tag) == new.get(tag),
        None => new.iter().all(|(variant, _)| old.get(variant).is_some()),
    }
}

/// One operation on one field. Within `data` there is no shape, and the values say what is meant.
struct Edit<'s> {
    operation: Operation,
    table: &'s TableShape,
    agreed: Vec<&'s Value>,
    failures: Vec<String>,
}

impl<'s> Edit<'s> {
    /// Changes what `fields` hold under `key`, which messages call `path`.
    fn part(
        &mut self,
        fields: &mut Fields,
        key: &str,
        path: &str,
        operand: &Value,
        shape: Option<&'s FieldShape>,
    ) {
        start_from_default(fields, key, shape);
        match (fields.get_mut(key), self.operation) {
            (None | Some(Value::Null), Operation::Add) => {
                fields.insert(key.to_owned(), operand.clone())
            }
            (None | Some(Value::Null), _) => {
                self.failures.push(format!("there is no `{path}` to change"))
            }
            (Some(old), _) => self.value(old, path, operand, shape),
        }
    }

    fn value(
        &mut self,
        old: &mut Value,
        path: &str,
        operand: &Value,
        written: Option<&'s FieldShape>,
    ) {
        use Operation::{Add, Increase, Multiply, Remove};
        let shape = written.map(|shape| self.narrow(shape, old));
        match (self.operation, &mut *old, operand) {
            (_, Value::Map(old), Value::Map(by)) => self.map(old, path, by, shape),
            (Add, Value::List(items), _) => self.add(items, operand, known_by(written, shape)),
            (Remove, Value::List(items), _) => {
                self.remove(items, path, operand, known_by(written, shape))
            }
            (Remove, Value::Map(old), _)
                if shape.is_none_or(|shape| !matches!(shape.ty, Kind::Group | Kind::Union)) =>
            {
                for key in one_or_many(operand) {
                    self.remove_key(old, path, &key.word());
                }
            }
            // Where one value or a list will do, the one is a list of one.
            (Add | Remove, ..) if operand.as_list().is_some() && self.may_be_list(written) => {
                *old = Value::List(vec![std::mem::take(old)]);
                self.value(old, path, operand, written);
            }
            (Add | Remove, ..) => self.failures.push(format!("`{path}` is not a list or a map")),

            (Increase | Multiply, Value::List(items), _) => {
                self.amounts(items, path, operand, shape, known_by(written, shape));
            }
            (Increase | Multiply, Value::Map(ends), _)
                if shape.is_some_and(|it| it.ty == Kind::Range) =>
            {
                let by = Fields::new().with("min", operand.clone()).with("max", operand.clone());
                self.map(ends, path, &by, shape);
            }
            (Increase | Multiply, ..) => {
                self.amount(old, path, operand, shape.is_some_and(is_whole))
            }
        }
    }

    fn may_be_list(&self, shape: Option<&'s FieldShape>) -> bool {
        shape.is_some_and(|shape| {
            self.table.alternatives(shape).iter().any(|it| it.ty == Kind::List)
        })
    }

    /// Of an `either`, the first type that holds such values.
    fn narrow(&self, shape: &'s FieldShape, value: &Value) -> &'s FieldShape {
        let shape = self.table.resolve(shape);
        if shape.ty != Kind::Either {
            return shape;
        }

        let holds = |shape: &&FieldShape| {
            matches!(
                (value, &shape.ty),
                (Value::List(_), Kind::List | Kind::Tuple)
                    | (Value::Map(_), Kind::Group | Kind::Map | Kind::Union | Kind::Range)
                    | (Value::Int(_), Kind::Int | Kind::Number)
                    | (Value::Float(_), Kind::Number)
            )
        };
        self.table.alternatives(shape).into_iter().find(holds).unwrap_or(shape)
    }

    fn map(&mut self, old: &mut Fields, path: &str, by: &Fields, shape: Option<&'s FieldShape>) {
        if shape.is_some_and(|shape| !is_same_variant(shape, old, by)) {
            return self.failures.push(format!("`{path}` is of another variant"));
        }

        let parts = shape.and_then(|shape| Parts::of(shape, old, self.table));
        let is_range = shape.is_some_and(|shape| shape.ty == Kind::Range);
        let has_free_keys = matches!(parts, None | Some(Parts::Values(_)));
        for (key, operand) in by.iter() {
            let inner = format!("{path}.{key}");
            let is_nested = matches!(old.get(key), Some(Value::List(_) | Value::Map(_)));
            // A word only says which one is meant.
            let is_label =
                old.get(key) == Some(operand) && !is_nested && amounts_in(operand).is_none();
            match self.operation {
                Operation::Add if has_free_keys && !is_nested => {
                    old.insert(key.to_owned(), operand.clone())
                }
                Operation::Remove if has_free_keys && !is_nested => self.remove_key(old, path, key),
                _ if is_label => {}
                _ if is_range => self.part(old, key, &inner, operand, shape),
                _ => self.part(old, key, &inner, operand, parts.and_then(|parts| parts.get(key))),
            }
        }
    }

    fn remove_key(&mut self, map: &mut Fields, path: &str, key: &str) {
        if map.remove(key).is_none() {
            self.failures.push(format!("`{path}` has no key `{key}` to remove"));
        }
    }

    /// An item takes the place of one that is known by the same key.
    fn add(&mut self, items: &mut Vec<Value>, new: &Value, known_by: &[String]) {
        for new in one_or_many(new) {
            if self.agreed.contains(&new) && items.contains(new) {
                continue;
            }
            match items.iter_mut().find(|item| has_same_key(item, new, known_by)) {
                Some(item) => *item = new.clone(),
                None => items.push(new.clone()),
            }
        }
    }

    fn remove(
        &mut self,
        items: &mut Vec<Value>,
        path: &str,
        unwanted: &Value,
        known_by: &[String],
    ) {
        for unwanted in one_or_many(unwanted) {
            let count = items.len();
            items.retain(|item| {
                !has_same_key(item, unwanted, known_by) && !is_part_of(unwanted, item)
            });
            if items.len() == count {
                self.failures.push(format!("`{path}` has no `{}` to remove", unwanted.word()));
            }
        }
    }

    /// Changes the numbers in a list: all by one amount, a tuple's by position, and those of the
    /// groups that a key or their words pick out.
    fn amounts(
        &mut self,
        items: &mut [Value],
        path: &str,
        by: &Value,
        shape: Option<&'s FieldShape>,
        known_by: &[String],
    ) {
        let shape_of = |position: usize| match shape {
            Some(shape) if matches!(shape.ty, Kind::Tuple | Kind::List) => shape.item(position),
            _ => shape,
        };

        if one_or_many(by).iter().all(|it| it.as_map().is_some()) {
            for by in one_or_many(by).iter().filter_map(Value::as_map) {
                let mut amounts = by.clone();
                for key in known_by {
                    amounts.remove(key);
                }
                let labels = by.iter().filter(|(key, it)| {
                    amounts.get(key).is_none() || it.as_str().is_some() && amounts_in(it).is_none()
                });
                let labels =
                    Value::Map(labels.map(|(key, it)| (key.to_owned(), it.clone())).collect());

                if !items.iter().any(|item| is_part_of(&labels, item)) {
                    self.failures.push(format!("`{path}` has no `{labels}` to change"));
                }
                for item in items.iter_mut().filter(|item| is_part_of(&labels, item)) {
                    self.value(item, path, &amounts.clone().into(), shape_of(0));
                }
            }
            return;
        }

        let is_tuple = shape.is_some_and(|shape| shape.ty == Kind::Tuple);
        if by.as_list().is_some_and(|by| !is_tuple || by.len() != items.len()) {
            return self.failures.push(format!("`{path}` cannot be changed by position"));
        }
        for (position, item) in items.iter_mut().enumerate() {
            let by = by.as_list().map_or(by, |by| &by[position]);
            if item != by || amounts_in(by).is_some() {
                self.value(item, &format!("{path}[{position}]"), by, shape_of(position));
            }
        }
    }

    fn amount(&mut self, old: &mut Value, path: &str, by: &Value, is_whole: bool) {
        match changed_amount(self.operation, old, by, is_whole) {
            Some(new) => *old = new,
            None => {
                let verb =
                    if self.operation == Operation::Increase { "increased" } else { "multiplied" };
                self.failures.push(format!(
                    "`{path}` is `{}`, which cannot be {verb} by `{}`",
                    old.word(),
                    by.word()
                ));
            }
        }
    }
}

fn is_whole(shape: &FieldShape) -> bool {
    matches!(shape.ty, Kind::Int | Kind::Range)
}

fn known_by<'s>(written: Option<&'s FieldShape>, narrowed: Option<&'s FieldShape>) -> &'s [String] {
    let mut keys = [written, narrowed].into_iter().flatten().map(|shape| &shape.known_by[..]);
    keys.find(|keys| !keys.is_empty()).unwrap_or(&[])
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_list().unwrap_or(std::slice::from_ref(value))
}

fn has_same_key(a: &Value, b: &Value, known_by: &[String]) -> bool {
    !known_by.is_empty()
        && known_by.iter().all(|key| a.get(key).is_some() && a.get(key) == b.get(key))
}

/// Whether `whole` is `part`, or is a map that has all which `part` has.
fn is_part_of(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Map(part), Value::Map(whole)) => {
            part.iter().all(|(key, part)| whole.get(key).is_some_and(|it| is_part_of(part, it)))
        }
        _ => part == whole,
    }
}

/// The number and the unit of `1.5`, or of a text such as `750 g`.
fn amounts_in(value: &Value) -> Option<(f64, &str)> {
    let Value::Text(text) = value else { return Some((value.as_float()?, "")) };
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && !"+-.".contains(c))?);
    if unit.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    Some((number.parse().ok()?, unit))
}

/// `None` if they are no amounts, if their units differ, or if the result is too large.
fn changed_amount(operation: Operation, old: &Value, by: &Value, is_whole: bool) -> Option<Value> {
    if let (Value::Int(old), Value::Int(by)) = (old, by) {
        let exact = if operation == Operation::Increase {
            old.checked_add(*by)
        } else {
            old.checked_mul(*by)
        };
        return exact.map(Value::Int);
    }

    let ((number, unit), (amount, its_unit)) = (amounts_in(old)?, amounts_in(by)?);
    let result = match operation {
        Operation::Increase if its_unit.trim() == unit.trim() => number + amount,
        Operation::Multiply if its_unit.is_empty() => number * amount,
        _ => return None,
    };

    let result = round_decimal(result);
    if !result.is_finite() {
        return None;
    }
    match old {
        Value::Text(_) => Some(format!("{result}{unit}").into()),
        _ if is_whole => Value::from(result.round()).as_int().map(Value::Int),
        _ => Some(result.into()),
    }
}

/// A result as a person would work it out, for whom 0.1 and 0.2 make 0.3.
pub fn round_decimal(result: f64) -> f64 {
    if result.fract() == 0.0 { result } else { format!("{result:.14e}").parse().unwrap_or(result) }
}
