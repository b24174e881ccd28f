//! Inlay hints: the name behind an id, and the column before a cell.

use serde_json::{Value, json};

use super::markdown::brief;
use super::{Answer, Query, ready};

const MAX_HINTS: usize = 20_000;
const TYPE: u8 = 1;
const PARAMETER: u8 = 2;

pub(super) fn hints(query: &Query) -> Option<Answer> {
    let ((file, lines), analysis) = (query.text()?, query.view.analysis);
    let (text, wanted) = (lines.text, lines.bytes(query.range()?));
    let names = analysis.name_hints(file, wanted.clone());
    let mut hints = Vec::from_iter(names.iter().map(|(at, name)| (*at, TYPE, brief(name))));

    for row in analysis.syntax(file, text, wanted.clone()).calls.iter().filter(|it| it.is_row) {
        for (key, cell) in row.keys.iter().zip(&row.arguments).filter(|(_, cell)| !cell.is_empty())
        {
            let start = cell.start - usize::from(text[..cell.start].ends_with('"'));
            hints.push((start, PARAMETER, format!("{}:", key.name)));
        }
    }

    hints.retain(|(at, ..)| (wanted.start..=wanted.end).contains(at));
    hints.sort();
    ready(Value::from_iter(hints.into_iter().take(MAX_HINTS).map(|(at, kind, label)| {
        let padding = if kind == TYPE { "paddingLeft" } else { "paddingRight" };
        json!({"position": lines.position(at), "label": label, "kind": kind, padding: true})
    })))
}
