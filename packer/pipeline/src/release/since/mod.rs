//! What `--since` adds to a release: a change note, an update zip, and perhaps a patch.

mod patch;
mod update;

use std::path::{Path, PathBuf};

use modpacker_analysis::{Checked, Error, Shipped, Summary};
use modpacker_format::Hash;

use self::patch::PatchPlan;
use self::update::{Update, ZipContents};
use super::tracked::TrackedFolder;
use crate::options::PackOptions;
use crate::releases::OpenRelease;
use crate::stage::{Disk, Stage};

pub(super) struct Since<'a> {
    summary: &'a Summary,
    /// The older release and this one, if there is a `--since`.
    sides: Option<(OpenRelease, OpenRelease)>,
    update: update::Plan,
    patch: PatchPlan<'a>,
}

#[derive(Debug)]
pub struct WrittenSince {
    pub update: Option<Update>,
    pub patch: Option<PathBuf>,
    /// Where the patch from another release went, whose name the new one takes.
    pub earlier_patch: Option<PathBuf>,
}

impl WrittenSince {
    /// The change note and the update zip.
    pub fn update_files(&self) -> Option<(&Path, &Path)> {
        self.update.as_ref().map(|update| (&*update.note, &*update.zip))
    }
}

impl<'a> Since<'a> {
    /// `files` and `hash` are the new release's.
    pub(super) fn plan(
        (checked, summary): (&Checked, &'a Summary),
        (files, hash): (&[Shipped], Hash),
        options: &PackOptions,
        out: &Path,
        tracked: &mut TrackedFolder,
        disk: Disk,
    ) -> Result<Self, Error> {
        let sides = update::sides(checked, files, options, out, disk)?;
        let update = update::Plan::new(summary, hash, sides.as_ref(), options, tracked)?;
        let patch = PatchPlan::plan(summary, hash, sides.as_ref(), options, tracked)?;
        Ok(Self { summary, sides, update, patch })
    }

    /// The change note that holds for this release.
    pub(super) fn note(&self) -> Option<&str> {
        self.update.note.as_deref()
    }

    /// For when the pack and the manifests are staged.
    pub(super) fn stage(
        self,
        files: &[Shipped],
        tracked: &mut TrackedFolder,
        stage: &Stage,
        disk: Disk,
    ) -> Result<WrittenSince, Error> {
        let staged = self.patch.stage(self.sides.as_ref(), tracked, stage, disk)?;
        let zipped = ZipContents { files, beside: staged.for_update_zip.as_ref() };
        Ok(WrittenSince {
            update: self.update.stage(self.summary, zipped, tracked, stage, disk)?,
            patch: staged.patch.map(|name| tracked.path(&name)),
            earlier_patch: staged.earlier.map(|name| tracked.path(&name)),
        })
    }
}
