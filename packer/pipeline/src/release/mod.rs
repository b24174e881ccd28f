//! Emit: writes the pack, the zip, the manifest and the synced folders of a mod that passes.
//!
//! Everything is staged first and then renamed into place, the manifest last. So no file is ever
//! torn, and the next build completes a set that was interrupted.

mod archives;
mod blobs;
mod contents;
mod destination;
mod ledger;
mod ordered;
mod stage;
mod sync;

use std::collections::HashMap;
use std::path::PathBuf;

use modpacker_format::Hash;

use self::archives::Archives;
use self::contents::Contents;
pub(crate) use self::destination::Destination;
use self::stage::{Disk, Stage};
use self::sync::Sync;
use crate::cache::{Cache, CachedRelease};
use crate::stamp::Stamp;
use crate::{Error, Mod, Observer};

#[derive(Clone, Debug, Default)]
pub struct PackOptions {
    pub out: Option<PathBuf>,
    pub steam_uploads: Option<PathBuf>,
    pub install: Option<PathBuf>,
    pub prune: bool,
    pub no_cache: bool,
}

#[derive(Debug)]
pub struct Written {
    pub hash: Hash,
    pub pack: PathBuf,
    pub zip: PathBuf,
    pub manifest: PathBuf,
    pub bundle: Option<PathBuf>,
    pub installed: Option<PathBuf>,
    /// Every output was as it should be already.
    pub unchanged: bool,
}

/// `None` if what was found in a synced folder is denied. `sources` must not be written to.
pub(crate) fn release(
    checked: &mut Mod,
    destination: &Destination,
    options: &PackOptions,
    sources: &[PathBuf],
    cache: Option<Cache>,
    observer: &dyn Observer,
) -> Result<Option<Written>, Error> {
    let disk = Disk(observer);
    let (bundle, installed) = destination.synced_folders(checked, sources)?;
    destination.prepare(sources, disk)?;
    let stage = Stage::new(&destination.out, &checked.name, "release", disk)?;
    let old = cache.unwrap_or_default();

    let mut syncs = Vec::new();
    for folder in bundle.iter().chain(&installed) {
        let (sync, findings) =
            Sync::plan(folder, &checked.files, options.prune, &destination.out, &old, disk)?;
        checked.report(findings);
        syncs.push(sync);
    }
    if !checked.passes() {
        return Ok(None);
    }

    let contents = Contents::of(checked);
    let names =
        ["pack", "zip", "manifest.json"].map(|suffix| format!("{}.{suffix}", checked.stem()));
    let outputs = names.each_ref().map(|name| destination.out.join(name));
    let stamps = || outputs.each_ref().map(|path| Stamp::at(path));
    let current = old.release.as_ref().filter(|old| {
        old.key == contents.key && old.stamps.iter().all(Option::is_some) && old.stamps == stamps()
    });

    let staged = names.each_ref().map(|name| stage.path(name));
    let mut archives = current
        .is_none()
        .then(|| Archives::create(&staged[0], &staged[1], checked, disk))
        .transpose()?;
    let earlier = old.release.as_ref().map(|old| (destination.out.join(&old.pack), &old.blobs));
    blobs::copy_files(checked, archives.as_mut(), &syncs, earlier, &stage, disk)?;
    let blobs = archives.map(|archives| archives.finish(&contents)).transpose()?;
    if blobs.is_some() {
        disk.write(&staged[2], contents.manifest.to_json().as_bytes())?;
    }

    let unchanged = blobs.is_none() && syncs.iter().all(Sync::is_idle);
    let mut synced = HashMap::new();
    for sync in syncs {
        synced.insert(sync.folder.clone(), sync.commit(&checked.files)?);
    }
    let release = match blobs {
        Some(blobs) => {
            staged
                .iter()
                .zip(&outputs)
                .try_for_each(|(staged, output)| disk.rename(staged, output))?;
            Some(CachedRelease {
                key: contents.key,
                pack: names[0].clone(),
                stamps: stamps(),
                blobs,
            })
        }
        None => current.cloned(),
    };
    if let Some(file) = destination.cache_file() {
        let sources = checked
            .files
            .iter()
            .map(|file| (file.path.to_string(), (file.stamp, file.facts.clone())));
        let new = Cache { sources: sources.collect(), synced, release };
        if new != old {
            keep(&new, &file, &stage);
        }
    }
    let [pack, zip, manifest] = outputs;
    Ok(Some(Written {
        hash: contents.manifest.hash,
        pack,
        zip,
        manifest,
        bundle,
        installed,
        unchanged,
    }))
}

/// The release is whole by now, so a cache that cannot be written costs only time.
fn keep(cache: &Cache, file: &std::path::Path, stage: &Stage) {
    let Some(bytes) = cache.to_bytes() else { return };
    let of_synced = cache.synced.values().flat_map(|files| files.values().map(|(stamp, _)| *stamp));
    let of_release = cache.release.iter().flat_map(|release| release.stamps).flatten();
    of_release.chain(of_synced).for_each(Stamp::wait_until_settled);
    let _ = stage.replace(file, &bytes);
}
