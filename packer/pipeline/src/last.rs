//! What `last` stands for, where no newer release says whose it is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::{
    Error, Options, Purpose, Silent, Vfs, Workspace, config, game_in, is_among_mods, packs,
};
use modpacker_core::{Registry, one_of};
use modpacker_format::internal::LayerExt;

use crate::destination::Destination;
use crate::disk::DiskVfs;
use crate::kept::{FOLDER, Kept, newest, packs_in};
use crate::options::PackOptions;

pub(crate) const HOW_TO_KEEP: &str =
    "`pack --release` keeps one there, and `--releases` names another output folder";

/// Whether `path` stands for a kept release. A file or a folder may have that name too.
pub fn is_last(path: &Path) -> bool {
    path == Path::new("last") && !path.exists()
}

/// Where a build of the mod writes, if no option says otherwise.
pub(crate) fn default_out(workspace: &Workspace) -> Result<PathBuf, Error> {
    Ok(Destination::of(&workspace.unread(), &PackOptions::default())?.out)
}

/// Whose release is wanted, where the current folder is a mod.
#[derive(Clone, Copy, PartialEq)]
pub enum ReleaseOf {
    ThisMod,
    ItsGame,
}

/// The pack of the newest release that is kept in `out`, or else where a build of the current folder
/// would write.
pub fn newest_kept(
    whose: ReleaseOf,
    out: Option<&Path>,
    games: &Registry,
) -> Result<PathBuf, Error> {
    let here = Path::new(".");
    let options = Options::new(games.clone(), Purpose::Check);
    let mut workspace = Workspace::open(Arc::new(DiskVfs), here, options)?;
    let folder = match out {
        Some(out) => out.join(FOLDER),
        None => default_out(&workspace)?.join(FOLDER),
    };

    let mut kept = packs_in(&folder, "").collect::<Result<Vec<_>, _>>()?;
    let names = |kept: &[Kept]| BTreeSet::from_iter(kept.iter().map(|(it, _)| it.name.clone()));
    let is_mod =
        config::has_mod_config(&DiskVfs, games, here) || is_among_mods(&workspace.unread().root);

    if whose == ReleaseOf::ItsGame {
        kept.retain(|(_, pack)| !is_of_mod(pack));
    }

    // A folder above a mod has that mod's files too, so they only settle a doubt.
    let mut of_whom = String::new();
    if is_mod || names(&kept).len() > 1 && game_in(&DiskVfs, games, here)?.is_some() {
        // Some games keep the name in the mod's own files.
        let name = &workspace.check(&Silent)?.summary.name;
        if whose == ReleaseOf::ItsGame {
            kept.retain(|(manifest, _)| manifest.name != *name);
        } else if is_mod || names(&kept).contains(name) {
            kept.retain(|(manifest, _)| manifest.name == *name);
            of_whom = format!(" of `{name}`");
        }
    }

    let folder = folder.display();
    if names(&kept).len() > 1 {
        let names = one_of(names(&kept));
        return Err(Error::Usage(format!(
            "`last` could be a release of {names}: name one of the packs in `{folder}`"
        )));
    }
    match newest(kept.into_iter(), games) {
        Some((_, pack)) => Ok(pack),
        None => Err(Error::Usage(format!("`{folder}` holds no release{of_whom}: {HOW_TO_KEEP}"))),
    }
}

fn is_of_mod(pack: &Path) -> bool {
    let vfs: Arc<dyn Vfs> = Arc::new(DiskVfs);
    packs::open_layer(&vfs, pack).is_ok_and(|layer| packs::is_mod(layer.needs()))
}
