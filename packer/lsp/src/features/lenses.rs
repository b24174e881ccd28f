//! The links above a script or a translation. Only our extension can run their commands.

use lsp_types::{CodeLens, Command, Range};
use modpacker_analysis::language_of_file;

use super::outline::records;
use super::{Answer, Query, ready};

pub(super) fn lenses(query: &Query) -> Option<Answer> {
    if !query.support.is_our_extension {
        return None;
    }
    ready(translate(query).map(|lens| vec![lens]).or_else(|| play(query))?)
}

/// The command gets the mod's folder, and then `arguments`.
fn lens(at: Range, title: String, command: &str, arguments: &[&str], query: &Query) -> CodeLens {
    let root = query.view.uris.uri(&query.view.analysis.summary.root);
    let arguments = [root.as_ref()].into_iter().chain(arguments.iter().copied());
    let arguments = Some(arguments.map(Into::into).collect());
    CodeLens::new(
        at,
        Some(Command { title, command: command.into(), arguments, tooltip: None }),
        None,
    )
}

/// "Play from here" above each script, and the same for each hero of the config.
fn play(query: &Query) -> Option<Vec<CodeLens>> {
    let ((_, lines), analysis) = (query.text()?, query.view.analysis);
    let scripts = analysis.table(&query.view.schema()?.settings.scripts.as_ref()?.table);

    let mut lenses = Vec::new();
    for (id, record) in records(query).into_iter().filter(|(_, it)| scripts.contains(it)) {
        let (at, id) = (lines.range(id), analysis.records()[record].id.as_str());
        lenses.push(lens(at, "Play from here".into(), "modpacker.play", &[id], query));
        for hero in analysis.summary.config.heroes.keys() {
            lenses.push(lens(at, format!("as {hero}"), "modpacker.play", &[id, hero], query));
        }
    }
    Some(lenses)
}

fn translate(query: &Query) -> Option<CodeLens> {
    let analysis = query.view.analysis;
    let language = language_of_file(&analysis.file(query.file?).path)?;
    let progress = analysis.summary.languages.get(&language)?;
    let title =
        format!("Update this file ({} of {} translated)", progress.translated, progress.total());
    Some(lens(Range::default(), title, "modpacker.translate", &[&language], query))
}
