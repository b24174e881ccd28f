//! Which fields of a record changed, down into nested ones.

use std::collections::BTreeSet;

use modpacker_core::schema::{Field, Table, TypeName};
use modpacker_core::shown;
use modpacker_format::Value;

use crate::FieldChange;
use crate::model::Line;
use crate::moves::Moves;

/// Compares the record's script on both sides.
type Scripts<'a> = &'a dyn Fn() -> Option<Vec<Line>>;

pub(crate) fn compare(
    old: &Value,
    new: &Value,
    table: Option<&Table>,
    scripts: Scripts,
    moves: &Moves,
) -> Vec<FieldChange> {
    let script_field = table.and_then(|table| table.script.as_deref());
    let mut walk = Walk { script_field, scripts, moves, changes: Vec::new() };
    walk.values(&FieldPath { table, is_named: true, ..FieldPath::default() }, old, new);
    walk.changes
}

/// A place in a record.
#[derive(Clone, Default)]
struct FieldPath<'s> {
    path: String,
    label: String,
    /// No number in `label` is a mere place in a list.
    is_named: bool,
    table: Option<&'s Table>,
    /// `None` for the record itself, and for what the schema does not describe.
    field: Option<&'s Field>,
    /// The same as `label`, in the schema's words for players.
    words: String,
}

impl FieldPath<'_> {
    /// What `whole`, which stands here, has under `name`.
    fn field(&self, name: &str, whole: &Value) -> Self {
        let field = self.table.and_then(|table| match self.field {
            Some(field) => table.types.part(field, whole, name),
            None if self.path.is_empty() => table.fields.get(name),
            None => None,
        });
        let below =
            |above: &str| if above.is_empty() { name.into() } else { format!("{above}.{name}") };
        Self {
            path: below(&self.path),
            label: below(&self.label),
            is_named: self.is_named,
            table: self.table,
            field,
            words: format!(
                "{} {}",
                self.words,
                field.and_then(|it| it.label.clone()).unwrap_or_else(|| in_words(name))
            ),
        }
    }

    fn item(&self, number: usize, item: &Value, list: &Value) -> Self {
        let field =
            self.table.zip(self.field).map(|(table, field)| table.types.item(field, list, number));
        let definition = self.table.zip(field).map(|(table, field)| table.types.resolve(field));
        let keys = [self.field, field, definition]
            .into_iter()
            .flatten()
            .map(|field| &field.known_by)
            .find(|it| !it.is_empty());
        let word = |value: &Value| {
            value.as_str().map_or_else(|| value.to_string(), |text| shown(text).into())
        };
        let words: Vec<_> =
            keys.into_iter().flatten().filter_map(|field| item.get(field)).map(word).collect();
        let name = if words.is_empty() { number.to_string() } else { words.join(" ") };
        Self {
            path: format!("{}[{number}]", self.path),
            label: format!("{}[{name}]", self.label),
            is_named: self.is_named && !words.is_empty(),
            words: format!("{} ({name})", self.words),
            field,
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
    fn values(&mut self, at: &FieldPath, old: &Value, new: &Value) {
        let change = |own_lines: Vec<Line>| {
            let FieldPath { path: field, label, .. } = at.clone();
            let lines = own_lines.iter().map(|line| line.text.clone()).collect();
            let for_players = for_players(at, old, new);
            FieldChange {
                field,
                label,
                for_players,
                old: old.clone(),
                new: new.clone(),
                lines,
                own_lines,
            }
        };
        let nested = |items: &[Value]| {
            items.iter().any(|item| item.as_map().is_some() || item.as_list().is_some())
        };
        if old == new || self.has_only_moved(old, new) {
            return;
        }
        if self.script_field == Some(&at.path) {
            let lines = match (self.scripts)() {
                Some(lines) if !lines.is_empty() => lines,
                Some(_) => vec![Line::plain(
                    "  (its text is the same; something that it names has changed)",
                )],
                None => vec![Line::plain("  (its text could not be found on both sides)")],
            };
            return self.changes.push(change(lines));
        }
        match (old, new) {
            (Value::Map(before), Value::Map(after)) => {
                let names: BTreeSet<_> =
                    before.iter().chain(after.iter()).map(|(name, _)| name).collect();
                let first = self.changes.len();
                for name in names {
                    let part = at.field(name, if after.get(name).is_some() { new } else { old });
                    let [old, new] =
                        [before, after].map(|side| side.get(name).unwrap_or(&Value::Null));
                    self.values(&part, old, new);
                }
                // To a player, the two ends of a range are one thing.
                if range(old).and(range(new)).is_some() {
                    for end in &mut self.changes[first..] {
                        end.for_players = for_players(at, old, new);
                    }
                }
            }
            (Value::List(before), Value::List(after)) if nested(before) || nested(after) => {
                // An item that is put in or taken out does not change all that follow it.
                let tail =
                    before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
                let sides = [&before[..before.len() - tail], &after[..after.len() - tail]];
                let list = new;
                for number in 0..sides[0].len().max(sides[1].len()) {
                    let [old, new] = sides.map(|side| side.get(number).unwrap_or(&Value::Null));
                    self.values(
                        &at.item(number, if *new == Value::Null { old } else { new }, list),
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

/// `start_gold` and `rewardGold` are "start gold" and "reward gold". `rewardPP` keeps its capitals.
fn in_words(name: &str) -> String {
    let letters = Vec::from_iter(name.chars());
    let mut words = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let starts_a_word = letter.is_uppercase() && at > 0 && letters[at - 1].is_lowercase();
        if starts_a_word {
            words.push(' ');
        }

        if starts_a_word && letters.get(at + 1).is_some_and(|next| next.is_lowercase()) {
            words.extend(letter.to_lowercase());
        } else {
            words.push(if letter == '_' { ' ' } else { letter });
        }
    }
    words
}

fn range(value: &Value) -> Option<String> {
    let (min, max) = (value.get("min")?.as_float()?, value.get("max")?.as_float()?);
    if value.as_map()?.iter().len() != 2 {
        return None;
    }
    Some(if min == max { min.to_string() } else { format!("{min}–{max}") })
}

/// "damage 10–16 → 12–20". A text is never quoted, since it may be part of a story.
fn for_players(at: &FieldPath, old: &Value, new: &Value) -> Option<String> {
    if !at.is_named {
        return None;
    }

    let ty =
        at.table.zip(at.field).map(|(table, field)| table.types.narrow(field, new).type_name());
    let figure = |value: &Value| match value {
        _ if ty == Some(TypeName::Ref) => None,
        Value::Null => Some("none".into()),
        Value::Bool(flag) => Some(if *flag { "yes" } else { "no" }.into()),
        Value::Int(_) | Value::Float(_) => Some(value.to_string()),
        Value::Text(word) if matches!(ty, Some(TypeName::Choice | TypeName::Union)) => {
            Some(shown(word).into_owned())
        }
        Value::List(items)
            if !items.is_empty()
                && items.len() <= 6
                && items.iter().all(|it| it.as_float().is_some()) =>
        {
            Some(Vec::from_iter(items.iter().map(Value::to_string)).join("/"))
        }
        _ => range(value),
    };
    let words = shown(at.words.trim_start());
    Some(match (figure(old).zip(figure(new)), old, new) {
        (Some((old, new)), ..) => format!("{words} {old} → {new}"),
        (_, Value::Null, _) => format!("{words} added"),
        (.., Value::Null) => format!("{words} removed"),
        _ => format!("{words} changed"),
    })
}
