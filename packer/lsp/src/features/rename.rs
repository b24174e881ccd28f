//! Renames, as `modpacker rename` works them out.

use std::collections::BTreeMap;

use modpacker_analysis::Rename;
use modpacker_games::index::FILES;
use serde_json::{Value, json};

use super::{Answer, Query, View, ready};
use crate::client::Client;

pub(super) fn prepare(query: &Query) -> Option<Answer> {
    let ((range, symbols), (_, lines)) = (query.symbols()?, query.text()?);
    let (written, symbol) = (&lines.text[range.clone()], symbols.first()?);
    // Where the game ignores letter case, the id has lost it.
    let is_as_written = symbol.kind.name != FILES && written.eq_ignore_ascii_case(symbol.id);
    let placeholder = if is_as_written { written } else { symbol.id };
    ready(json!({"range": lines.range(range), "placeholder": placeholder}))
}

pub(super) fn rename(query: &Query) -> Option<Answer> {
    let (_, symbols) = query.symbols()?;
    let (kind, old) = (symbols.first()?.kind, symbols.first()?.id.into());
    // A label in a file that several scripts include must change in all of them.
    let kind = if symbols.len() > 1 { kind.in_script(None) } else { kind };
    Some(Answer::Rename { kind, old, new: query.params["newName"].as_str()?.into() })
}

pub(crate) fn rename_edit(view: &View, rename: &Rename, client: &Client) -> Value {
    let mut changes = BTreeMap::<_, Vec<_>>::new();
    for (at, text) in &rename.edits {
        let edit = json!({"range": view.range_of(at), "newText": text});
        changes.entry(view.uris.uri(&view.path_of(at))).or_default().push(edit);
    }
    changes.values_mut().for_each(Vec::dedup);
    if !rename.computed.is_empty() {
        let places = Vec::from_iter(rename.computed.iter().take(3).map(|at| at.brief())).join(", ");
        client.warn(&format!("A script computes a name that may still be the old one: {places}"));
    }
    if rename.is_saved {
        client.warn("Saved games may hold the old name, and the rename does not change them.");
    }
    let Some((from, to)) = &rename.moved else { return json!({"changes": changes}) };
    let edit =
        |(uri, edits)| json!({"textDocument": {"uri": uri, "version": null}, "edits": edits});
    let moving =
        json!({"kind": "rename", "oldUri": view.uris.uri(from), "newUri": view.uris.uri(to)});
    json!({"documentChanges": Vec::from_iter(changes.into_iter().map(edit).chain([moving]))})
}
