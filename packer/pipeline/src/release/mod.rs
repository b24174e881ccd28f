//! Emit: writes the pack, the zip, the manifest and the synced folders of a mod that passes.
//!
//! Everything is staged first and then renamed into place, the manifest last. So no file is ever
//! torn, and the next build completes a set that was interrupted.

mod archives;
mod blobs;
mod claims;
mod contents;
mod destination;
mod history;
mod ledger;
mod optimize;
mod ordered;
mod players_zip;
mod site;
mod stage;
mod sync;
mod update;

use std::path::{Path, PathBuf};

use modpacker_format::Hash;

use self::archives::Archives;
pub(crate) use self::blobs::stored_size;
use self::claims::Claims;
pub(crate) use self::contents::Contents;
pub(crate) use self::destination::Destination;
pub use self::destination::real_path;
pub(crate) use self::history::{KEPT_MARKER, last_kept};
pub(crate) use self::optimize::Optimized;
pub use self::site::write_site;
use self::stage::{Disk, Stage};
use self::sync::Sync;
use self::update::Update;
use crate::cache::{Cache, CachedRelease};
use crate::releases::manifest_of;
use crate::stamp::Stamp;
use crate::workshop::{self, Upload};
use crate::{Error, Mod, Observer};

const MANIFEST: &str = "manifest.json";
const ZIP: &str = "zip";
const PACK: &str = "pack";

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

/// One mod's release, from the moment that its output folder is locked.
struct Emitter<'a> {
    options: &'a PackOptions,
    out: &'a Path,
    disk: Disk<'a>,
    stage: Stage<'a>,
    old: Cache,
    new: Cache,
    /// The manifest is staged first, and so is moved in last.
    claims: Claims,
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
        claims: Claims::load(out, &checked.name, out),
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
        checked.report(history::check_version(out, checked, &contents.manifest, options.release)?);
        if !checked.passes() {
            return Ok(None);
        }

        let update = update::Plan::new(checked, &contents, options, &mut self.claims, disk)?;
        let own_icon = syncs.first().and_then(|bundle| bundle.own_icon.as_deref());
        let upload = workshop::upload(
            checked,
            bundle.as_deref(),
            own_icon,
            update.note.as_deref(),
            options.new_item,
        )?;
        let mut upload_claims =
            upload.as_ref().map(|upload| claim_upload(upload, checked, out)).transpose()?;
        let names = [MANIFEST, ZIP, PACK].map(|suffix| format!("{}.{suffix}", checked.stem()));
        let outputs = names.each_ref().map(|name| out.join(name));
        let fresh = self.is_fresh(&contents, &outputs);
        if !fresh {
            self.claim_archives(&names)?;
        }
        let to_keep =
            if options.release { history::to_keep(checked, &mut self.claims)? } else { Vec::new() };
        for claims in upload_claims.iter_mut().chain([&mut self.claims]) {
            checked.report(std::mem::take(&mut claims.findings));
        }
        if !checked.passes() {
            return Ok(None);
        }

        if fresh {
            self.new.release.clone_from(&self.old.release);
            blobs::copy_files(checked, None, &syncs, None, &self.stage, disk)?;
        } else {
            self.stage_archives(checked, &contents, &names, &syncs)?;
        }
        let update = update.stage(checked, &mut self.claims, &self.stage, disk)?;
        history::keep(&to_keep, checked, &mut self.claims, &self.stage, disk)?;

        let kept = options.release.then(|| history::kept_pack(out, checked));
        let unchanged = fresh && syncs.iter().all(Sync::is_idle);
        if let (Some(upload), Some(claims), Some(bundle)) =
            (&upload, &mut upload_claims, syncs.first())
        {
            disk.write(
                &claims.stage(&workshop::vdf_name(checked), &bundle.stage),
                upload.text.as_bytes(),
            )?;
            claims.commit(&bundle.stage, disk)?;
        }
        let pruned = Some(syncs.iter().map(|sync| sync.pruned).sum())
            .filter(|count| *count > 0)
            .map(|count| (count, out.join(sync::RESCUED)));
        for sync in syncs {
            self.new.synced.insert(sync.folder.clone(), sync.commit(&checked.files)?);
        }
        self.claims.commit(&self.stage, disk)?;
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

    /// Whether the manifest, the zip and the pack are as this build would write them.
    fn is_fresh(&self, contents: &Contents, outputs: &[PathBuf; 3]) -> bool {
        let stamps = outputs.each_ref().map(|output| Stamp::at(output));
        self.old.release.as_ref().is_some_and(|old| {
            old.key == contents.key && old.stamps == stamps && stamps.iter().all(Option::is_some)
        })
    }

    /// Without a ledger, the three are ours if they agree with one another.
    fn claim_archives(&mut self, [manifest, zip, pack]: &[String; 3]) -> Result<(), Error> {
        let beside = self.out.join(manifest);
        let agrees =
            |file: &Path| crate::verify(file, Some(&beside)).is_ok_and(|it| it.faults.is_empty());
        let is_untouched = |file: &Path| {
            manifest_of(file).is_ok_and(|it| {
                it.hash == it.expected_hash()
                    && std::fs::read(file).is_ok_and(|json| json == it.to_json().as_bytes())
            })
        };
        self.claims.replace(manifest, is_untouched)?;
        self.claims.replace(zip, agrees)?;
        self.claims.replace(pack, agrees)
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

    /// Stages the manifest, the zip and the pack, and each file that a synced folder lacks.
    fn stage_archives(
        &mut self,
        checked: &Mod,
        contents: &Contents,
        names: &[String; 3],
        syncs: &[Sync],
    ) -> Result<(), Error> {
        let [manifest, zip, pack] =
            names.each_ref().map(|name| self.claims.stage(name, &self.stage));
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
        Ok(())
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

/// The file for steamcmd stands beside the bundle, which may be outside the output folder.
fn claim_upload(upload: &Upload, checked: &Mod, out: &Path) -> Result<Claims, Error> {
    let name = workshop::vdf_name(checked);
    let mut claims = Claims::load(upload.vdf.parent().unwrap_or(out), &name, out);
    let new = workshop::fingerprint(upload.text.as_bytes());
    claims.replace(&name, |file| {
        std::fs::read(file).is_ok_and(|old| workshop::fingerprint(&old) == new)
    })?;
    Ok(claims)
}
