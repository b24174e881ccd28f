//! Which fields of a record changed, down into nested ones.

use std::collections::BTreeSet;

use modpacker_format::Value;
use modpacker_games::Game;
use similar::{Algorithm, ChangeTag};

use crate::FieldChange;

/// Unchanged lines on each side of a change in a script.
const CONTEXT: usize = 2;

pub(crate) fn compare(old: &Value, new: &Value, game: &Game) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    walk("", old, new, game, &mut changes);
    changes
}

fn walk(path: &str, old: &Value, new: &Value, game: &Game, changes: &mut Vec<FieldChange>) {
    let change =
        |lines| FieldChange { field: path.into(), old: old.clone(), new: new.clone(), lines };
    let nested = |items: &[Value]| {
        items.iter().any(|item| item.as_map().is_some() || item.as_list().is_some())
    };
    if old == new {
        return;
    }
    if let Some((old, new)) = game.script(path, old).zip(game.script(path, new)) {
        return changes.push(change(lines(&old, &new)));
    }
    match (old, new) {
        (Value::Map(before), Value::Map(after)) => {
            for name in
                before.iter().chain(after.iter()).map(|(name, _)| name).collect::<BTreeSet<_>>()
            {
                let path = if path.is_empty() { name.into() } else { format!("{path}.{name}") };
                walk(
                    &path,
                    before.get(name).unwrap_or(&Value::Null),
                    after.get(name).unwrap_or(&Value::Null),
                    game,
                    changes,
                );
            }
        }
        (Value::List(before), Value::List(after)) if nested(before) || nested(after) => {
            // An item that is put in or taken out does not change all that follow it.
            let tail =
                before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
            let (before, after) = (&before[..before.len() - tail], &after[..after.len() - tail]);
            for at in 0..before.len().max(after.len()) {
                let item = |items: &[Value]| items.get(at).cloned().unwrap_or_default();
                walk(&format!("{path}[{at}]"), &item(before), &item(after), game, changes);
            }
        }
        _ => changes.push(change(Vec::new())),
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
