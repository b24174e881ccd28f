//! Which fields of a record changed, down into nested ones.

use std::collections::BTreeSet;

use modpacker_format::Value;
use modpacker_games::shown;
use modpacker_schemas::{FieldSet, Table};
use similar::{Algorithm, ChangeTag};

use crate::FieldChange;
use crate::moves::Moves;

/// Unchanged lines on each side of a change in a script.
const CONTEXT: usize = 2;

/// Gives the lines of the record's script on both sides.
type Scripts<'a> = &'a dyn Fn() -> Option<(Vec<String>, Vec<String>)>;

pub(crate) fn compare(
    old: &Value,
    new: &Value,
    table: Option<&'static Table>,
    scripts: Scripts,
    moves: &Moves,
) -> Vec<FieldChange> {
    let schema = table.map(|table| &table.fields);
    let script_field = table.and_then(|table| table.script.as_deref());
    let mut walk = Walk { script_field, scripts, moves, changes: Vec::new() };
    walk.values(&At { schema, is_named: true, ..At::default() }, old, new);
    walk.changes
}

/// A place in a record.
#[derive(Clone, Default)]
struct At {
    path: String,
    label: String,
    /// No number in `label` is a mere place in a list.
    is_named: bool,
    /// The fields that may stand here, and for a list those that an item is known by.
    schema: Option<&'static FieldSet>,
    known_by: &'static [String],
}

impl At {
    fn field(&self, name: &str) -> Self {
        let field = self.schema.and_then(|fields| fields.get(name));
        let below =
            |above: &str| if above.is_empty() { name.into() } else { format!("{above}.{name}") };
        Self {
            path: below(&self.path),
            label: below(&self.label),
            is_named: self.is_named,
            schema: field.map(|field| &field.fields),
            known_by: field.map_or(&[], |field| &field.known_by),
        }
    }

    fn item(&self, number: usize, item: &Value) -> Self {
        let word = |value: &Value| {
            value.as_str().map_or_else(|| value.to_string(), |text| shown(text).into())
        };
        let words: Vec<_> =
            self.known_by.iter().filter_map(|field| item.get(field)).map(word).collect();
        let name = if words.is_empty() { number.to_string() } else { words.join(" ") };
        Self {
            path: format!("{}[{number}]", self.path),
            label: format!("{}[{name}]", self.label),
            is_named: self.is_named && !words.is_empty(),
            ..*self
        }
    }
}

struct Walk<'a> {
    script_field: Option<&'a str>,
    scripts: Scripts<'a>,
    moves: &'a Moves<'a>,
    changes: Vec<FieldChange>,
}

impl Walk<'_> {
    fn values(&mut self, at: &At, old: &Value, new: &Value) {
        let change = |lines| {
            let At { path: field, label, is_named, .. } = at.clone();
            FieldChange { field, label, is_named, old: old.clone(), new: new.clone(), lines }
        };
        let nested = |items: &[Value]| {
            items.iter().any(|item| item.as_map().is_some() || item.as_list().is_some())
        };
        if old == new || self.has_only_moved(old, new) {
            return;
        }
        if self.script_field == Some(&at.path) {
            let lines = match (self.scripts)() {
                Some((old, new)) if old != new => lines(&old, &new),
                Some(_) => {
                    vec!["  (its text is the same; something that it names has changed)".into()]
                }
                None => vec!["  (its text could not be found on both sides)".into()],
            };
            return self.changes.push(change(lines));
        }
        match (old, new) {
            (Value::Map(before), Value::Map(after)) => {
                let names: BTreeSet<_> =
                    before.iter().chain(after.iter()).map(|(name, _)| name).collect();
                for name in names {
                    let [old, new] =
                        [before, after].map(|side| side.get(name).unwrap_or(&Value::Null));
                    self.values(&at.field(name), old, new);
                }
            }
            (Value::List(before), Value::List(after)) if nested(before) || nested(after) => {
                // An item that is put in or taken out does not change all that follow it.
                let tail =
                    before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
                let sides = [&before[..before.len() - tail], &after[..after.len() - tail]];
                for number in 0..sides[0].len().max(sides[1].len()) {
                    let [old, new] = sides.map(|side| side.get(number).unwrap_or(&Value::Null));
                    self.values(
                        &at.item(number, if *new == Value::Null { old } else { new }),
                        old,
                        new,
                    );
                }
            }
            _ => self.changes.push(change(Vec::new())),
        }
    }

    fn has_only_moved(&self, old: &Value, new: &Value) -> bool {
        match (old, new) {
            (Value::Text(old), Value::Text(new)) => old == new || self.moves.follow(old, new),
            (Value::List(old), Value::List(new)) => {
                old.len() == new.len()
                    && old.iter().zip(new).all(|(old, new)| self.has_only_moved(old, new))
            }
            _ => false,
        }
    }
}

fn lines(old: &[String], new: &[String]) -> Vec<String> {
    let stretches = similar::group_diff_ops(
        similar::capture_diff_slices(Algorithm::Patience, old, new),
        CONTEXT,
    );
    let mut lines = Vec::new();
    for stretch in stretches {
        lines.extend((!lines.is_empty()).then(|| "…".into()));
        lines.extend(stretch.iter().flat_map(|op| op.iter_changes(old, new)).map(|line| {
            match line.tag() {
                ChangeTag::Equal => format!("  {}", line.value()),
                ChangeTag::Delete => format!("- {}", line.value()),
                ChangeTag::Insert => format!("+ {}", line.value()),
            }
        }));
    }
    lines
}
