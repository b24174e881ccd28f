//! What `last` stands for, where no newer release says whose it is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::{Error, Options, Purpose, Silent, Workspace, config, game_in};
use modpacker_core::{Registry, one_of};

use crate::destination::Destination;
use crate::disk::DiskVfs;
use crate::kept::{FOLDER, newest, packs_in};
use crate::options::PackOptions;

/// Whether `path` stands for a kept release. A file or a folder may have that name too.
pub fn is_last(path: &Path) -> bool {
    path == Path::new("last") && !path.exists()
}

/// The pack of the newest release that is kept in `out`, or else where a build of the current folder
/// would write. Of several mods, it is that of the mod in the current folder.
pub fn newest_kept(out: Option<&Path>, games: &Registry) -> Result<PathBuf, Error> {
    let here = Path::new(".");
    let mut workspace =
        Workspace::open(Arc::new(DiskVfs), here, Options::new(games.clone(), Purpose::Check))?;
    let out = match out {
        Some(out) => out.into(),
        None => Destination::of(&workspace.unread(), &PackOptions::default())?.out,
    };

    let folder = out.join(FOLDER);
    let mut kept = packs_in(&folder, "").collect::<Result<Vec<_>, _>>()?;
    let names = BTreeSet::from_iter(kept.iter().map(|(manifest, _)| manifest.name.clone()));
    let is_in_mod = || {
        Ok::<_, Error>(
            config::find(&DiskVfs, here).is_some() || game_in(&DiskVfs, games, here)?.is_some(),
        )
    };
    if names.len() > 1 && is_in_mod()? {
        let name = &workspace.check(&Silent)?.summary.name;
        if names.contains(name) {
            kept.retain(|(manifest, _)| manifest.name == *name);
        }
    }

    if kept.iter().any(|(manifest, _)| manifest.name != kept[0].0.name) {
        return Err(Error::Usage(format!(
            "`last` could be a release of {}: name one of the packs in `{}`",
            one_of(names),
            folder.display()
        )));
    }
    let why =
        || format!("`{}` holds no release: `pack --release` keeps one there", folder.display());
    newest(kept.into_iter(), games).map(|(_, pack)| pack).ok_or_else(|| Error::Usage(why()))
}
