//! Emit: writes the pack, the zip, the manifest and the synced folders of a mod that passes.
//!
//! Everything is staged first and then renamed into place, the manifest last. So no file is ever
//! torn, and the next build completes a set that was interrupted.

mod archives;
mod blobs;
mod earlier;
mod history;
mod names;
#[cfg(feature = "optimize")]
mod optimize;
mod signatures;
#[cfg_attr(not(feature = "patches"), path = "no_since.rs")]
mod since;
mod site;
mod sync;
mod tracked;

use std::borrow::Cow;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use modpacker_analysis::layout::Contents;
use modpacker_analysis::{Checked, Error, IoContext, Shipped, Summary};
use modpacker_format::Hash;
use modpacker_format::internal::{self, deflate};

use self::archives::{Archives, BUFFER};
use self::earlier::Earlier;
use self::names::{MANIFEST, PACK, RESCUED, ZIP};
use self::signatures::Signatures;
use self::since::{Since, WrittenSince};
use self::sync::FolderSync;
use self::tracked::TrackedFolder;
use crate::cache::{Cache, CachedRelease};
use crate::checking::Pending;
use crate::destination;
use crate::manifests::manifest_of;
use crate::observer::Observer;
use crate::options::PackOptions;
use crate::stage::{Disk, Stage};
use crate::stamp::Stamp;
use crate::verify::{Expected, verify};
use crate::workshop::{self, Upload};

pub use self::site::write_site;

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
    pub since: WrittenSince,
    pub upload: Option<Upload>,
    pub signatures: Vec<PathBuf>,
}

/// How the manifest, the zip and the pack in the output folder stand to what a build would write.
enum Outputs<'a> {
    Fresh(CachedRelease),
    Stale(Contents<'a>),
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
    tracked: TrackedFolder,
}

/// `None` if a finding that only this step can make fails the mod. `sources` are never written to.
pub(crate) fn release(
    checked: &mut Checked,
    Pending { destination, old, workspace }: Pending,
    options: &PackOptions,
    sources: &[PathBuf],
    observer: &dyn Observer,
) -> Result<Option<Written>, Error> {
    let summary = checked.summary.clone();
    if options.release && summary.version.is_none() {
        return Err(Error::Usage(format!(
            "`--release` needs a version for `{}`: set one in modpacker.toml, or with `--set-version`",
            summary.name
        )));
    }
    let (disk, out) = (Disk(observer), &destination.out);
    let (bundle, installed) = destination.synced_folders(&summary, sources)?;
    destination::mark(out, sources, disk)?;
    let stage = Stage::new(out, &summary.name, "release", disk)?;
    let mut emitter = Emitter {
        options,
        out,
        disk,
        stage,
        old,
        new: Cache { workspace, ..Cache::default() },
        tracked: TrackedFolder::load(out, &summary.name, out),
    };
    let written = emitter.emit(checked, bundle, installed)?;
    if let Some(file) = destination.cache_file()
        && written.is_some()
        && emitter.new != emitter.old
    {
        emitter.keep_cache(&file);
    }
    Ok(written)
}

impl Emitter<'_> {
    fn emit(
        &mut self,
        checked: &mut Checked,
        bundle: Option<PathBuf>,
        installed: Option<PathBuf>,
    ) -> Result<Option<Written>, Error> {
        let Self { options, out, disk, .. } = *self;
        let summary = &*checked.summary.clone();
        disk.0.begin_step("records");
        let (files, saved) = self.files(summary)?;
        let names = [MANIFEST, ZIP, PACK].map(|suffix| format!("{}.{suffix}", summary.stem()));
        let outputs = names.each_ref().map(|name| out.join(name));

        // Where the outputs were made from these very inputs, the records are not needed.
        let inputs = inputs_key(summary, &files);
        let intact = self.old.release.as_ref().filter(|old| old.is_intact(&outputs));
        let same_inputs = intact.filter(|old| inputs.is_some() && old.inputs == inputs);
        let packable = if same_inputs.is_some() { None } else { Some(checked.packable()?) };
        let plan = |folder: &PathBuf| {
            FolderSync::plan(folder, &files, options.prune, out, &self.old, disk)
        };
        let plans = || bundle.iter().chain(&installed).map(plan).collect::<Result<Vec<_>, _>>();
        let contents = |packable| Contents::to_pack(packable, &files, &self.old.tables, deflate);
        let (plans, contents) = rayon::join(plans, || packable.as_ref().map(contents));
        self.new.tables = match &contents {
            Some(contents) if !options.no_cache => contents.kept_tables().into(),
            _ => self.old.tables.clone(),
        };
        let outputs_are = match (contents, intact) {
            (Some(contents), old) if old.is_none_or(|old| old.key != contents.key) => {
                Outputs::Stale(contents)
            }
            (_, old) => Outputs::Fresh(CachedRelease {
                inputs,
                ..old.expect("only fresh outputs need no contents").clone()
            }),
        };
        let (hash, fresh) = match &outputs_are {
            Outputs::Fresh(old) => (old.hash, true),
            Outputs::Stale(contents) => (contents.hash, false),
        };

        let (syncs, findings): (Vec<_>, Vec<_>) = plans?.into_iter().unzip();
        checked.verdict.report(findings.into_iter().flatten());
        checked.verdict.report(history::check_version(checked, out, &files, options.release)?);
        if !checked.verdict.passes() {
            return Ok(None);
        }

        let since =
            Since::plan((checked, summary), (&files, hash), options, out, &mut self.tracked, disk)?;
        let signatures = Signatures::plan(summary, options, &mut self.tracked)?;
        let own_icon = syncs.first().and_then(|bundle| bundle.own_icon.as_deref());
        let upload =
            workshop::upload(summary, bundle.as_deref(), own_icon, since.note(), options.new_item)?;
        let mut upload_folder =
            upload.as_ref().map(|upload| plan_upload(upload, summary, out)).transpose()?;
        if !fresh {
            self.plan_archives(&names)?;
        }
        let to_keep = if options.release {
            history::to_keep(summary, &mut self.tracked)?
        } else {
            Vec::new()
        };
        for tracked in upload_folder.iter_mut().chain([&mut self.tracked]) {
            checked.verdict.report(std::mem::take(&mut tracked.findings));
        }
        if !checked.verdict.passes() {
            return Ok(None);
        }

        disk.0.begin_step("files");
        let mut release = match outputs_are {
            Outputs::Fresh(old) => {
                blobs::copy_files(&files, None, &syncs, None, &self.stage, disk)?;
                old
            }
            Outputs::Stale(contents) => CachedRelease {
                inputs,
                ..self.stage_archives(summary, &files, &contents, &names, &syncs)?
            },
        };
        history::keep(&to_keep, summary, &mut self.tracked, &self.stage, disk)?;
        let since = since.stage(&files, &mut self.tracked, &self.stage, disk)?;
        let signatures = signatures.stage(&mut self.tracked, &self.stage, disk)?;
        // Only now is it known which signatures no longer fit.
        checked.verdict.report(std::mem::take(&mut self.tracked.findings));
        if !checked.verdict.passes() {
            return Ok(None);
        }

        disk.0.begin_step("commit");
        let kept = options.release.then(|| history::kept_pack(out, summary));
        let unchanged = fresh && syncs.iter().all(FolderSync::is_idle);
        if let (Some(upload), Some(tracked), Some(bundle)) =
            (&upload, &mut upload_folder, syncs.first())
        {
            disk.write(
                &tracked.stage(&workshop::vdf_name(summary), &bundle.stage),
                upload.text.as_bytes(),
            )?;
            tracked.commit(&bundle.stage, disk)?;
        }
        let pruned = Some(syncs.iter().map(|sync| sync.pruned).sum())
            .filter(|count| *count > 0)
            .map(|count| (count, out.join(RESCUED)));
        for sync in syncs {
            self.new.synced.insert(sync.folder.clone(), sync.commit(&files, !options.no_cache)?);
        }
        self.tracked.commit(&self.stage, disk)?;
        if !fresh {
            release.stamps = outputs.each_ref().map(|output| Stamp::of_new(output));
        }
        self.new.release = Some(release);

        let [manifest, zip, pack] = outputs;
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
            since,
            upload,
            signatures: signatures.iter().map(|name| out.join(name)).collect(),
        }))
    }

    /// Without a ledger, the three are ours if they agree with one another.
    fn plan_archives(&mut self, [manifest, zip, pack]: &[String; 3]) -> Result<(), Error> {
        let beside = self.out.join(manifest);
        let agrees = |file: &Path| {
            verify(file, Expected::File(&beside), None).is_ok_and(|it| it.faults.is_empty())
        };
        let is_untouched = |file: &Path| {
            manifest_of(file).is_ok_and(|it| {
                it.hash == it.expected_hash()
                    && std::fs::read(file).is_ok_and(|json| json == it.to_json().as_bytes())
            })
        };
        self.tracked.replace(manifest, is_untouched)?;
        self.tracked.replace(zip, agrees)?;
        self.tracked.replace(pack, agrees)
    }

    /// Those that ship, and the bytes that `--optimize` has saved in them.
    fn files<'s>(
        &mut self,
        summary: &'s Summary,
    ) -> Result<(Cow<'s, [Shipped]>, Option<u64>), Error> {
        #[cfg(feature = "optimize")]
        if self.options.optimize {
            let name = format!(".{}.optimized", summary.name);
            let store =
                if self.options.no_cache { self.stage.path(&name) } else { self.out.join(name) };
            let mut files = summary.shipped().to_vec();
            self.new.optimized = optimize::optimize(
                &mut files,
                &store,
                &self.old.optimized,
                &self.stage,
                self.disk,
            )?;

            let saved = summary.size() - files.iter().map(|file| file.facts.size).sum::<u64>();
            return Ok((files.into(), Some(saved)));
        }
        Ok((summary.shipped().into(), None))
    }

    /// Stages the manifest, the zip and the pack, and each file that a synced folder lacks.
    fn stage_archives(
        &mut self,
        summary: &Summary,
        files: &[Shipped],
        contents: &Contents,
        names: &[String; 3],
        syncs: &[FolderSync],
    ) -> Result<CachedRelease, Error> {
        let [manifest, zip, pack] =
            names.each_ref().map(|name| self.tracked.stage(name, &self.stage));
        let earlier = self.old.release.as_ref().map(|old| Earlier::of(old, self.out));
        let earlier = earlier.as_ref();
        let mut archives = Archives::create(&pack, &zip, summary, earlier, self.disk)?;
        blobs::copy_files(files, Some(&mut archives), syncs, earlier, &self.stage, self.disk)?;

        self.disk.0.begin_step("index");
        let mut json = BufWriter::with_capacity(BUFFER, self.disk.create(&manifest)?);
        let write_manifest =
            || contents.entries.write_json(contents.hash, &mut json).and_then(|()| json.flush());
        let (blobs, written) = rayon::join(|| archives.finish(contents), write_manifest);
        written.context("write", &manifest)?;
        let Contents { key, hash, .. } = *contents;
        Ok(CachedRelease {
            key,
            inputs: None,
            hash,
            pack: format!("{}.{PACK}", summary.stem()),
            stamps: [None; 3],
            blobs: blobs?,
        })
    }

    /// The release is whole by now, so a cache that cannot be written costs only time.
    fn keep_cache(&self, file: &Path) {
        let Some(bytes) = self.new.to_bytes() else { return };
        let _ = self.stage.replace(file, &bytes);
    }
}

/// Covers all that the outputs depend on, if that can be told without the records.
fn inputs_key(summary: &Summary, files: &[Shipped]) -> Option<Hash> {
    let optimized: Vec<_> =
        files.iter().filter_map(|file| Some((file.made_from?, file.facts.hash))).collect();
    Some(Hash::of(&internal::serialize(&(
        summary.key?,
        &summary.name,
        &summary.version,
        optimized,
    ))))
}

/// The file for steamcmd stands beside the bundle, which may be outside the output folder.
fn plan_upload(upload: &Upload, summary: &Summary, out: &Path) -> Result<TrackedFolder, Error> {
    let name = workshop::vdf_name(summary);
    let mut tracked = TrackedFolder::load(upload.vdf.parent().unwrap_or(out), &name, out);
    let new = workshop::fingerprint(upload.text.as_bytes());
    tracked.replace(&name, |file| {
        std::fs::read(file).is_ok_and(|old| workshop::fingerprint(&old) == new)
    })?;
    Ok(tracked)
}
