//! Inlay hints: the name behind an id, and the column before a cell.

use lsp_types::{InlayHint, InlayHintKind};

use super::markdown::brief;
use super::{Answer, Query, ready};

const MAX_HINTS: usize = 20_000;

/// In the order that two at one place are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shows {
    Name,
    Column,
}

pub(super) fn hints(query: &Query) -> Option<Answer> {
    let ((file, lines), analysis) = (query.text()?, query.view.analysis);
    let (text, wanted) = (lines.text, lines.bytes(query.params.range?));
    let names = analysis.name_hints(file, wanted.clone());
    let mut hints = Vec::from_iter(names.iter().map(|(at, name)| (*at, Shows::Name, brief(name))));

    let syntax = analysis.syntax(file, text, wanted.clone());
    for row in syntax.calls.iter().filter(|it| it.is_row) {
        for (column, (key, cell)) in row.keys.iter().zip(&row.arguments).enumerate() {
            if cell.is_empty() {
                continue;
            }
            let heading = syntax.headings.get(column).map_or(key.name, |at| &text[at.clone()]);
            let start = cell.start - usize::from(text[..cell.start].ends_with('"'));
            hints.push((start, Shows::Column, format!("{}:", brief(heading))));
        }
    }

    hints.retain(|(at, ..)| (wanted.start..=wanted.end).contains(at));
    hints.sort();
    let hint = |(at, shows, label): (usize, Shows, String)| InlayHint {
        position: lines.position(at),
        label: label.into(),
        kind: Some(if shows == Shows::Name {
            InlayHintKind::Type
        } else {
            InlayHintKind::Parameter
        }),
        padding_left: Some(shows == Shows::Name),
        padding_right: Some(shows == Shows::Column),
        text_edits: None,
        tooltip: None,
        data: None,
    };
    ready(Vec::from_iter(hints.into_iter().take(MAX_HINTS).map(hint)))
}
