//! Writes a game file for the tables in a folder.

use std::path::Path;
use std::sync::Arc;

use modpacker_core::schema::Severity;
use modpacker_core::{Folder, Registry};
use modpacker_tables::{Inferred, Rejected, is_table_file};

use crate::compile::CheckedLoader;
use crate::unread_tables::why_not_inferred;
use crate::{Error, NamedGame, Options, Purpose, Silent, Summary, Vfs, Workspace};

/// What is left out changes the references of the rest, so one check may not be the last.
const MOST_TRIES: usize = 8;

/// It takes the files that would ship, so `exclude` keeps a file out of it too. The result is
/// checked, and a file or a sheet that gives an error is left out.
pub fn infer(vfs: Arc<dyn Vfs>, games: &Registry, folder: &Path) -> Result<Inferred, Error> {
    let mut options = Options::new(games.clone(), Purpose::Check);
    options.game = Some(NamedGame::Known(modpacker_tables::files_only()));
    let mut workspace = Workspace::open(vfs.clone(), folder, options)?;
    let summary = workspace.check(&Silent)?.summary;

    let mut rejected = Vec::new();
    for _ in 0..MOST_TRIES {
        let mut inferred = guess(&summary, &rejected)?;
        let errors = errors_in_tables(&inferred.game_file, &mut workspace, games)?;
        if !errors.is_empty() {
            rejected.extend(errors);
            continue;
        }

        for file in &summary.files {
            if let Some(why) = why_not_inferred(&*vfs, &file.path, &file.source) {
                inferred.not_read.push(format!("`{}` is not read as a table: {why}", file.path));
            }
        }
        return Ok(inferred);
    }

    let last = rejected.last().map(|it| format!("in `{}`, {}", it.path, it.why));
    Err(Error::Input(format!("no guess at these tables passes: {}", last.unwrap_or_default())))
}

fn guess(summary: &Summary, rejected: &[Rejected]) -> Result<Inferred, Error> {
    let (schema, loader) = (modpacker_tables::without_tables(), CheckedLoader::of(&summary.files));
    let folder =
        Folder::new(&schema, loader.entries(), &[], summary.config.encoding, &loader, None);
    let mut letters = summary.name.chars();
    let title: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();

    let inferred = modpacker_tables::infer(&title, &folder, rejected);
    drop(folder);
    loader.finish().map(|()| inferred)
}

fn errors_in_tables(
    game_file: &str,
    workspace: &mut Workspace,
    games: &Registry,
) -> Result<Vec<Rejected>, Error> {
    let game = modpacker_tables::load(game_file, games).map_err(|findings| {
        Error::Input(format!("no game file can describe these tables: {}", findings[0].message))
    })?;
    workspace.set_game(game);

    let summary = workspace.check(&Silent)?.summary;
    let was_read = |path: &str| {
        is_table_file(path) && summary.file(path).is_some_and(|it| it.read_as.is_some())
    };
    // Of several reasons for one file, the later counts.
    let errors = summary
        .verdict
        .findings
        .iter()
        .rev()
        .filter(|it| it.severity == Severity::Error && was_read(&it.at.path));
    let rejected = errors.map(|error| Rejected {
        path: error.at.path.clone(),
        sheet: error.at.cell.as_ref().map(|cell| cell.sheet.clone()),
        why: format!("{}, at {}", error.message, error.at.brief()),
    });
    Ok(rejected.collect())
}
