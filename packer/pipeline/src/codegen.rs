//! Writes Rust for the game file of a mod or of a pack.

use std::path::{Path, PathBuf};

use modpacker_analysis::game_file::{self, of_folder};
use modpacker_analysis::{Doing, Error, NamedGame};
use modpacker_games::own::{NOTICE, codegen};

use crate::disk::DiskVfs;
use crate::manifests::open_pack;
use crate::sources::write_own;

/// Gives the files that the code was made from. An `out` that has this code already is not touched.
pub fn write_code(
    from: &Path,
    game: Option<&NamedGame>,
    out: &Path,
) -> Result<Vec<PathBuf>, Error> {
    let (game, sources) = if from.metadata().doing("open", from)?.is_dir() {
        of_folder(&DiskVfs, from, game)?
    } else {
        let unreadable = |why| Error::Input(format!("cannot read `{}`: {why}", from.display()));
        (game_file::of_pack(&mut open_pack(from)?).map_err(unreadable)?, vec![from.into()])
    };
    let schema = game.map(|game| game.schema()).filter(|schema| schema.game_file.is_some());
    let schema = schema.ok_or_else(|| {
        Error::Input(format!(
            "`{}` has no game file to write code for: `modpacker new --infer` makes one",
            from.display()
        ))
    })?;
    let code = codegen(schema);
    if std::fs::read(out).ok().is_none_or(|old| old != code.as_bytes()) {
        write_own(out, code.as_bytes(), "generated code", |old| {
            old.starts_with(NOTICE.as_bytes())
        })?;
    }
    Ok(sources)
}
