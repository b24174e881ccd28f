//! Renames, as `modpacker rename` works them out.

use lsp_types::{PrepareRenamePlaceholder, TextEdit};
use modpacker_analysis::Rename;
use modpacker_core::index::FILES;

use super::{Answer, Query, View, ready};
use crate::client::Client;
use crate::edits::Edits;
use crate::worker::{RenameJob, Writer};

pub(super) fn prepare(query: &Query) -> Option<Answer> {
    let ((range, symbols), (_, lines)) = (query.symbols()?, query.text()?);
    let (written, symbol) = (&lines.text[range.clone()], symbols.first()?);
    // Where the game ignores letter case, the id has lost it.
    let is_as_written = symbol.kind.name != FILES && written.eq_ignore_ascii_case(symbol.id);
    let placeholder = if is_as_written { written } else { symbol.id };
    ready(PrepareRenamePlaceholder { range: lines.range(range), placeholder: placeholder.into() })
}

pub(super) fn in_editor(query: &Query) -> Option<Answer> {
    rename(query, Writer::Editor)
}

pub(super) fn on_disk(query: &Query) -> Option<Answer> {
    rename(query, Writer::Server)
}

fn rename(query: &Query, writer: Writer) -> Option<Answer> {
    let (_, symbols) = query.symbols()?;
    let (kind, old) = (symbols.first()?.kind, symbols.first()?.id.into());
    // A label in a file that several scripts include must change in all of them.
    let kind = (kind.name.into(), if symbols.len() > 1 { None } else { kind.script });
    Some(Answer::Rename(RenameJob { kind, old, new: query.params.new_name.clone()?, writer }))
}

pub(crate) fn edits_of(rename: &Rename, view: &View) -> Edits {
    let mut edits = Edits::default();
    for (at, text) in &rename.edits {
        edits.add(view.path_of(at), TextEdit::new(view.range_of(at), text.clone()));
    }
    edits.moved.clone_from(&rename.moved);
    edits
}

pub(crate) fn warn_of_what_stays(rename: &Rename, client: &Client) {
    for (places, words) in [
        (&rename.computed, "A script computes a name that may still be the old one"),
        (&rename.possible, "The old name also stands where nothing checks it"),
    ] {
        if !places.is_empty() {
            let places = Vec::from_iter(places.iter().take(3).map(|at| at.brief())).join(", ");
            client.warn(&format!("{words}: {places}"));
        }
    }
    if rename.is_saved {
        client.warn("Saved games may hold the old name, and the rename does not change them.");
    }
}
