//! Writes a game file for the tables in a folder.

use std::path::Path;
use std::sync::Arc;

use modpacker_core::{Folder, Registry};
use modpacker_tables::Inferred;

use crate::compile::CheckedLoader;
use crate::unread_tables::{ADVICE, why_unread};
use crate::{Checked, Error, NamedGame, Options, Purpose, Silent, Vfs, Workspace};

/// It takes the files that would ship, so `exclude` keeps a file out of it too.
pub fn infer(vfs: Arc<dyn Vfs>, games: &Registry, folder: &Path) -> Result<Inferred, Error> {
    let mut options = Options::new(games.clone(), Purpose::Check);
    options.game = Some(NamedGame::Known(modpacker_tables::files_only()));
    let Checked { summary, .. } = Workspace::open(vfs.clone(), folder, options)?.check(&Silent)?;
    // Any game file will do to give the limits that the new one is to have.
    let schema = modpacker_tables::load("", games).unwrap().schema();
    let loader = CheckedLoader::of(&summary.files);
    let folder = Folder::new(schema, loader.entries(), &[], summary.config.encoding, &loader, None);
    let mut letters = summary.name.chars();
    let title: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    let mut inferred = modpacker_tables::infer(&title, &folder);
    drop(folder);

    for file in &summary.files {
        if let Some(why) = why_unread(&*vfs, &file.path, &file.source) {
            inferred.passed_over.push((file.path.to_string(), format!("{why}: {ADVICE}")));
        }
    }
    loader.finish().map(|()| inferred)
}
