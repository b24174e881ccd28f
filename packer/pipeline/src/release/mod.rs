//! Emit: writes the pack, the zip, the manifest and the synced folders of a mod that passes.
//!
//! Everything is staged first and then renamed into place, the manifest last. So no file is ever
//! torn, and the next build completes a set that was interrupted.

mod archives;
mod blobs;
mod contents;
mod destination;
mod history;
mod ledger;
mod optimize;
mod ordered;
mod players_zip;
mod stage;
mod sync;

use std::path::{Path, PathBuf};

use modpacker_diff::Diff;
use modpacker_format::Hash;

use self::archives::Archives;
pub(crate) use self::contents::Contents;
pub(crate) use self::destination::Destination;
pub use self::destination::{prepare_out, real_path};
pub(crate) use self::optimize::Optimized;
use self::stage::{Disk, Stage};
use self::sync::Sync;
use crate::cache::{Cache, CachedRelease};
use crate::releases::manifest_of;
use crate::stamp::Stamp;
use crate::workshop::{self, Upload};
use crate::{Error, Mod, Observer};

const MANIFEST: &str = "manifest.json";
/// What `--since` writes.
const UPDATE: [&str; 2] = ["changes.txt", "update.zip"];

/// Each is the flag of the same name.
#[derive(Clone, Debug, Default)]
pub struct PackOptions {
    pub out: Option<PathBuf>,
    pub steam_uploads: Option<PathBuf>,
    pub install: Option<PathBuf>,
    pub prune: bool,
    pub no_cache: bool,
    pub optimize: bool,
    pub release: bool,
    pub since: Option<PathBuf>,
    pub new_item: bool,
}

#[derive(Debug)]
pub struct Written {
    pub hash: Hash,
    pub pack: PathBuf,
    pub zip: PathBuf,
    pub manifest: PathBuf,
    pub bundle: Option<PathBuf>,
    pub installed: Option<PathBuf>,
    /// These outputs were as they should be already.
    pub unchanged: bool,
    /// How many files `--prune` removed, and the folder that has their copies.
    pub pruned: Option<(usize, PathBuf)>,
    /// The bytes that `--optimize` saved.
    pub saved: Option<u64>,
    /// The copy that `--release` keeps.
    pub kept: Option<PathBuf>,
    pub update: Option<Update>,
    pub upload: Option<Upload>,
}

/// What `--since` gives.
#[derive(Debug)]
pub struct Update {
    pub diff: Diff,
    pub note: PathBuf,
    pub zip: PathBuf,
}

/// One mod's release, from the moment that its output folder is locked.
struct Emitter<'a> {
    options: &'a PackOptions,
    out: &'a Path,
    disk: Disk<'a>,
    stage: Stage<'a>,
    old: Cache,
    new: Cache,
    /// Staged files, and where they go. They are moved in reverse, so the manifest is last.
    staged: Vec<(PathBuf, PathBuf)>,
}

/// `None` if a finding that only this step can make fails the mod. `sources` are never written to.
pub(crate) fn release(
    checked: &mut Mod,
    destination: &Destination,
    options: &PackOptions,
    sources: &[PathBuf],
    cache: Cache,
    observer: &dyn Observer,
) -> Result<Option<Written>, Error> {
    if options.release && checked.version.is_none() {
        return Err(Error::Usage(format!(
            "`--release` needs a version for `{}`: set one in modpacker.toml, or with `--set-version`",
            checked.name
        )));
    }
    let (disk, out) = (Disk(observer), &destination.out);
    let (bundle, installed) = destination.synced_folders(checked, sources)?;
    destination::mark(out, sources, disk)?;
    let stage = Stage::new(out, &checked.name, "release", disk)?;
    let mut emitter = Emitter {
        options,
        out,
        disk,
        stage,
        old: cache,
        new: Cache::of_sources(checked),
        staged: Vec::new(),
    };
    let written = emitter.emit(checked, bundle, installed)?;
    if let Some(file) =
        destination.cache_file().filter(|_| written.is_some() && emitter.new != emitter.old)
    {
        emitter.keep_cache(&file);
    }
    Ok(written)
}

impl Emitter<'_> {
    fn emit(
        &mut self,
        checked: &mut Mod,
        bundle: Option<PathBuf>,
        installed: Option<PathBuf>,
    ) -> Result<Option<Written>, Error> {
        let Self { options, out, disk, .. } = *self;
        let saved = options.optimize.then(|| self.optimize(checked)).transpose()?;
        let plan = |folder: &PathBuf| {
            Sync::plan(folder, &checked.files, options.prune, out, &self.old, disk)
        };
        let plans = || bundle.iter().chain(&installed).map(plan).collect::<Result<Vec<_>, _>>();
        let (plans, contents) = rayon::join(plans, || Contents::of(checked));
        let (syncs, findings): (Vec<_>, Vec<_>) = plans?.into_iter().unzip();
        checked.report(findings.into_iter().flatten());
        let kept = options.release.then(|| history::kept_pack(out, checked));
        if let Some(kept) = &kept {
            checked.report(history::conflict(kept, checked, &contents.manifest)?);
        }
        if !checked.passes() {
            return Ok(None);
        }

        let diff = options
            .since
            .as_ref()
            .map(|since| history::changes(since, out, checked, &contents, options.release, disk))
            .transpose()?
            .flatten();
        let (note, stale) = match &diff {
            Some(diff) => (Some(modpacker_diff::steam(diff)), None),
            None => self.earlier_update(checked, contents.manifest.hash),
        };
        let upload =
            workshop::upload(checked, bundle.as_deref(), note.as_deref(), options.new_item)?;
        let outputs = [MANIFEST, "zip", "pack"].map(|suffix| self.output(checked, suffix));
        let fresh = self.stage_archives(checked, &contents, &outputs, &syncs)?;
        let update = diff
            .zip(note)
            .map(|(diff, note)| self.stage_update(checked, diff, &note))
            .transpose()?;
        let [.., pack] = &outputs;
        kept.iter()
            .filter(|kept| !kept.exists())
            .try_for_each(|kept| self.stage_copy(pack, kept))?;

        let unchanged = fresh && syncs.iter().all(Sync::is_idle);
        if let Some((upload, bundle)) = upload.as_ref().zip(syncs.first()) {
            bundle.write_beside(&upload.vdf, upload.text.as_bytes())?;
        }
        let pruned = Some(syncs.iter().map(|sync| sync.pruned).sum())
            .filter(|count| *count > 0)
            .map(|count| (count, out.join(sync::RESCUED)));
        stale
            .iter()
            .try_for_each(|file| disk.step("remove", file, || std::fs::remove_file(file)))?;
        for sync in syncs {
            self.new.synced.insert(sync.folder.clone(), sync.commit(&checked.files)?);
        }
        disk.move_in(self.staged.iter().rev())?;
        if let Some(release) = self.new.release.as_mut().filter(|_| !fresh) {
            release.stamps = outputs.each_ref().map(|output| Stamp::at(output));
        }
        let ([manifest, zip, pack], hash) = (outputs, contents.manifest.hash);
        Ok(Some(Written {
            hash,
            pack,
            zip,
            manifest,
            bundle,
            installed,
            unchanged,
            pruned,
            saved,
            kept,
            update,
            upload,
        }))
    }

    fn output(&self, checked: &Mod, suffix: &str) -> PathBuf {
        self.out.join(format!("{}.{suffix}", checked.stem()))
    }

    /// Where to write what will become `output`.
    fn stage(&mut self, output: &Path) -> PathBuf {
        let staged = self.stage.path(&format!("output-{}", self.staged.len()));
        self.staged.push((staged.clone(), output.into()));
        staged
    }

    /// Stages `copy`, a lasting copy of what `output` is about to be.
    fn stage_copy(&mut self, output: &Path, copy: &Path) -> Result<(), Error> {
        let staged = self.staged.iter().find(|(_, to)| to == output).map(|(from, _)| from.clone());
        self.disk.copy_for_good(staged.as_deref().unwrap_or(output), &self.stage(copy))?;
        self.disk.create_folder(copy.parent().unwrap_or(self.out))?;
        let marker = copy.with_file_name(history::KEPT_MARKER);
        self.disk.step("write", &marker, || std::fs::write(&marker, ""))
    }

    /// What an earlier `--since` made holds for as long as the release is the same. Gives its note if
    /// so, and else its zip, which must go. The note stays, since people edit it.
    fn earlier_update(&self, checked: &Mod, hash: Hash) -> (Option<String>, Option<PathBuf>) {
        let [note, zip] = UPDATE.map(|suffix| self.output(checked, suffix));
        let is_same =
            || manifest_of(&self.output(checked, MANIFEST)).is_ok_and(|old| old.hash == hash);
        match zip.exists() {
            true if is_same() => {
                (std::fs::read_to_string(note).ok().map(|note| note.trim_end().into()), None)
            }
            exists => (None, exists.then_some(zip)),
        }
    }

    /// Gives the bytes saved.
    fn optimize(&mut self, checked: &mut Mod) -> Result<u64, Error> {
        let name = format!(".{}.optimized", checked.name);
        let store =
            if self.options.no_cache { self.stage.path(&name) } else { self.out.join(name) };
        let before = checked.size();
        self.new.optimized = optimize::optimize(
            &mut checked.files,
            &store,
            &self.old.optimized,
            &self.stage,
            self.disk,
        )?;
        Ok(before - checked.size())
    }

    /// Stages the manifest, the zip and the pack, and each file that a synced folder lacks. Tells
    /// whether those three were up to date, and so are not staged.
    fn stage_archives(
        &mut self,
        checked: &Mod,
        contents: &Contents,
        outputs: &[PathBuf; 3],
        syncs: &[Sync],
    ) -> Result<bool, Error> {
        let stamps = outputs.each_ref().map(|output| Stamp::at(output));
        let fresh = |old: &CachedRelease| {
            old.key == contents.key && old.stamps == stamps && stamps.iter().all(Option::is_some)
        };
        if self.old.release.as_ref().is_some_and(fresh) {
            self.new.release.clone_from(&self.old.release);
            return blobs::copy_files(checked, None, syncs, None, &self.stage, self.disk)
                .map(|()| true);
        }
        let [manifest, zip, pack] = outputs.each_ref().map(|output| self.stage(output));
        let mut archives = Archives::create(&pack, &zip, checked, self.disk)?;
        let earlier = self.old.release.as_ref().map(|old| (self.out.join(&old.pack), &old.blobs));
        blobs::copy_files(checked, Some(&mut archives), syncs, earlier, &self.stage, self.disk)?;
        let blobs = archives.finish(contents)?;
        self.disk.write(&manifest, contents.manifest.to_json().as_bytes())?;
        self.new.release = Some(CachedRelease {
            key: contents.key,
            pack: format!("{}.pack", checked.stem()),
            stamps: [None; 3],
            blobs,
        });
        Ok(false)
    }

    fn stage_update(&mut self, checked: &Mod, diff: Diff, text: &str) -> Result<Update, Error> {
        let [note, zip] = UPDATE.map(|suffix| self.output(checked, suffix));
        let staged = [&note, &zip].map(|output| self.stage(output));
        self.disk.write(&staged[0], format!("{text}\n").as_bytes())?;
        history::write_update(&staged[1], &diff, checked, &self.stage, self.disk)?;
        Ok(Update { diff, note, zip })
    }

    /// The release is whole by now, so a cache that cannot be written costs only time.
    fn keep_cache(&self, file: &Path) {
        let Some(bytes) = self.new.to_bytes() else { return };
        let of_synced =
            self.new.synced.values().flat_map(|files| files.values().map(|(stamp, _)| *stamp));
        let of_release = self.new.release.iter().flat_map(|release| release.stamps).flatten();
        let _ = self.stage.replace(file, &bytes);
        of_release.chain(of_synced).for_each(Stamp::wait_until_settled);
    }
}
