//! Adds ids to `[known]`, and leaves the rest of the config as it was typed.

use std::ops::Range;

use modpacker_core::adding::{indent_at, line_at};
use toml::de::{DeTable, DeValue};

/// More ids than fit in this many bytes get a line each.
const ON_ONE_LINE: usize = 80;

/// Where to insert which text in `config`. `None` if that is no valid TOML, or would be none then.
pub fn known_entry(config: &str, kind: &str, id: &str) -> Option<(usize, String)> {
    known_entries(config, kind, &[id])
}

/// The same for several ids of one kind.
pub(crate) fn known_entries(config: &str, kind: &str, ids: &[&str]) -> Option<(usize, String)> {
    // JSON's strings are TOML's too.
    let ids: Vec<_> = ids.iter().map(serde_json::to_string).collect::<Result<_, _>>().ok()?;
    let root = DeTable::parse(config).ok()?.into_inner();
    let known = root.get("known");
    let list = known.and_then(|known| known.get_ref().get(kind));

    let (at, text) = match (known, list.map(|list| (list.span(), list.get_ref()))) {
        (_, Some((span, DeValue::Array(listed)))) => match listed.last() {
            Some(last) => after_last(config, last.span(), span.end - 1, &ids),
            None => (span.start + 1, items(&ids)),
        },
        (Some(known), _) => match known.get_ref() {
            DeValue::Table(kinds) if config[known.span()].starts_with('{') => {
                let comma = if kinds.is_empty() { "" } else { "," };
                (known.span().start + 1, format!(" {kind} = [{}]{comma}", items(&ids)))
            }
            _ if config[known.span()].starts_with('[') => {
                let at = line_at(config, known.span().start).end;
                (at, format!("\n{kind} = [{}]", items(&ids)))
            }
            _ => (
                line_at(config, known.span().start).start,
                format!("known.{kind} = [{}]\n", items(&ids)),
            ),
        },
        (None, _) => {
            let gap = match config.chars().last() {
                None => "",
                Some('\n') => "\n",
                Some(_) => "\n\n",
            };
            (config.len(), format!("{gap}[known]\n{kind} = [{}]\n", items(&ids)))
        }
    };

    DeTable::parse(&[&config[..at], &text, &config[at..]].concat()).ok()?;
    Some((at, text))
}

/// What stands between the brackets of a new list.
fn items(ids: &[String]) -> String {
    let on_one_line = ids.join(", ");
    if on_one_line.len() <= ON_ONE_LINE {
        return on_one_line;
    }
    format!("\n  {},\n", ids.join(",\n  "))
}

/// A list that has a line for each id gets more lines, so that a comment stays beside its id.
fn after_last(config: &str, last: Range<usize>, bracket: usize, ids: &[String]) -> (usize, String) {
    let end_of_line = line_at(config, last.end).end;
    if end_of_line < bracket && config[last.end..].trim_start_matches(' ').starts_with(',') {
        let indent = indent_at(config, last.start);
        return (end_of_line, ids.iter().map(|id| format!("\n{indent}{id},")).collect());
    }

    let items = items(ids);
    let blank = if items.starts_with('\n') { "" } else { " " };
    (last.end, format!(",{blank}{}", items.trim_end_matches([',', '\n'])))
}
