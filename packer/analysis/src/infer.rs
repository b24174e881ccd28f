//! Writes a game file for the tables in a folder, or finds what an existing one lacks.

use std::path::Path;
use std::sync::Arc;

use modpacker_core::rules::ASSUMED_ENCODING;
use modpacker_core::schema::{Schema, Severity};
use modpacker_core::{Folder, Game, Registry, capitalised, edited};
use modpacker_tables::{Addition, Inferred, MAPS, Rejected};

use crate::compile::CheckedLoader;
use crate::config::assign_tables;
use crate::junk::CONFIG;
use crate::unread_tables::why_not_inferred;
use crate::{Error, NamedGame, Options, Purpose, Shipped, Silent, Summary, Vfs, Workspace};

/// What is left out changes the references of the rest, so one check may not be the last.
const MAX_TRIES: usize = 12;

/// It takes the files that would ship, so `exclude` keeps a file out of it too. The result is
/// checked, and a file or a sheet that gives an error is left out.
pub fn infer(vfs: Arc<dyn Vfs>, games: &Registry, folder: &Path) -> Result<Inferred, Error> {
    let (mut workspace, summary) = files_of(vfs.clone(), games, folder)?;
    let mut rejected = Vec::new();
    for _ in 0..MAX_TRIES {
        let mut inferred = guess(&summary, None, &rejected)?;
        workspace.set_game(load(&inferred.game_file, games)?);
        let checked = workspace.check(&Silent)?.summary;
        let errors = errors_in_tables(&checked);
        if !errors.is_empty() {
            rejected.extend(errors);
            continue;
        }

        for file in checked.files.iter().filter(|file| file.read_as.is_none()) {
            if let Some(why) = why_not_inferred(&*vfs, &file.path, &file.source) {
                inferred.not_read.push(format!("`{}` is not read as a table: {why}", file.path));
            }
        }
        inferred.doubts.extend(assumed_encoding(&checked));
        inferred.errors = checked.verdict.count(Severity::Error);
        return Ok(inferred);
    }

    let last = rejected.last().map(|it| format!("in `{}`, {}", it.path, it.why));
    Err(Error::Input(format!("no guess at these tables passes: {}", last.unwrap_or_default())))
}

/// Gives the [additions](Inferred::additions) for `game`, whose game file stands in `folder`.
pub fn infer_more(
    vfs: Arc<dyn Vfs>,
    games: &Registry,
    folder: &Path,
    game: &dyn Game,
) -> Result<Inferred, Error> {
    let (_, summary) = files_of(vfs, games, folder)?;
    let inferred = guess(&summary, Some(game.schema()), &[])?;

    let text = game.schema().game_file.as_ref().map_or("", |file| &file.text);
    let (bytes, _) =
        edited(text.as_bytes(), None, inferred.additions.iter().map(Addition::as_edit).collect());
    load(&String::from_utf8_lossy(&bytes), games)?;
    Ok(inferred)
}

/// The names of the fields were read in that code page too.
fn assumed_encoding(checked: &Summary) -> Option<String> {
    let finding = checked.verdict.findings.iter().find(|it| *it.rule == ASSUMED_ENCODING)?;
    Some(format!(
        "`{}` is not UTF-8, and was read as Windows-1252. If its letters look wrong in the game file, save it as UTF-8, delete the game file and its line in {CONFIG}, and infer again.",
        finding.at.path
    ))
}

fn files_of(
    vfs: Arc<dyn Vfs>,
    games: &Registry,
    folder: &Path,
) -> Result<(Workspace, Arc<Summary>), Error> {
    let mut options = Options::new(games.clone(), Purpose::Check);
    options.game = Some(NamedGame::Known(modpacker_tables::files_only()));
    let mut workspace = Workspace::open(vfs, folder, options)?;
    let summary = workspace.check(&Silent)?.summary;
    Ok((workspace, summary))
}

fn guess(
    summary: &Summary,
    existing: Option<&Schema>,
    rejected: &[Rejected],
) -> Result<Inferred, Error> {
    let (schema, loader) = (modpacker_tables::without_tables(), CheckedLoader::of(&summary.files));
    let mut entries = loader.entries();
    assign_tables(&mut entries, existing.unwrap_or(&schema));
    for (entry, file) in entries.iter_mut().zip(&summary.files).filter(|(_, it)| it.is_map()) {
        entry.declared.clone_from(&file.read_as);
    }
    let folder = Folder::new(&schema, entries, &[], summary.config.encoding, &loader, None);

    let inferred =
        modpacker_tables::infer(&capitalised(&summary.name), &folder, existing, rejected);
    drop(folder);
    loader.finish().map(|()| inferred)
}

fn load(game_file: &str, games: &Registry) -> Result<Arc<dyn Game>, Error> {
    modpacker_tables::load(game_file, games).map_err(|findings| {
        Error::Input(format!("no game file can describe these tables: {}", findings[0].message))
    })
}

fn errors_in_tables(summary: &Summary) -> Vec<Rejected> {
    let is_table = |file: &Shipped| file.read_as.as_deref().is_some_and(|kind| kind != MAPS);
    let was_read = |path: &str| summary.file(path).is_some_and(is_table);

    // Of several reasons for one file, the later counts.
    let findings = summary.verdict.findings.iter().rev();
    let errors = findings.filter(|it| it.severity == Severity::Error && was_read(&it.at.path));
    let mut rejected = Vec::from_iter(errors.map(|error| Rejected {
        path: error.at.path.clone(),
        sheet: error.at.cell.as_ref().map(|cell| cell.sheet.clone()),
        offset: error.at.range.start,
        why: format!("{}, at {}", error.message, error.at.brief()),
    }));
    rejected.dedup_by(|a, b| (&a.path, a.offset) == (&b.path, b.offset));
    rejected
}
