//! Adds an id to `[known]`, and leaves the rest of the config as it was typed.

use toml::de::{DeTable, DeValue};

/// Where to insert which text in `config`. `None` if that is no valid TOML, or would be none then.
pub fn known_entry(config: &str, kind: &str, id: &str) -> Option<(usize, String)> {
    // JSON's strings are TOML's too.
    let id = serde_json::to_string(id).ok()?;
    let root = DeTable::parse(config).ok()?.into_inner();
    let known = root.get("known");
    let list = known.and_then(|known| known.get_ref().get(kind));
    let (at, text) = match (known, list.map(|list| (list.span(), list.get_ref()))) {
        (_, Some((span, DeValue::Array(ids)))) => match ids.last() {
            Some(last) => (last.span().end, format!(", {id}")),
            None => (span.start + 1, id),
        },
        (Some(known), _) => {
            let line_end = config[known.span().start..].find('\n');
            let at = line_end.map_or(config.len(), |end| known.span().start + end);
            let table = if config[known.span()].starts_with('[') { "" } else { "known." };
            (at, format!("\n{table}{kind} = [{id}]"))
        }
        (None, _) => {
            let gap = match config.chars().last() {
                None => "",
                Some('\n') => "\n",
                Some(_) => "\n\n",
            };
            (config.len(), format!("{gap}[known]\n{kind} = [{id}]\n"))
        }
    };
    DeTable::parse(&[&config[..at], &text, &config[at..]].concat()).ok()?;
    Some((at, text))
}
