//! The patches that may stand beside a release. One that no longer fits it is removed.

use std::path::{Path, PathBuf};

use modpacker_analysis::{Error, Summary};
use modpacker_diff::Side;
use modpacker_format::{Hash, Patch};

use super::update::UpdateRange;
use crate::options::PackOptions;
use crate::patches::{PatchTarget, pack_of, write_for_folder, write_for_pack};
use crate::release::names::{PACK, PATCH};
use crate::release::signatures::{STALE, remove_ours, signature_of};
use crate::release::tracked::TrackedFolder;
use crate::releases::OpenRelease;
use crate::stage::{Disk, Stage};

pub(super) struct PatchPlan<'a> {
    summary: &'a Summary,
    writes_patch: bool,
    /// Where the patch from another release goes, whose name the new one takes.
    earlier: Option<String>,
}

#[derive(Default)]
pub(super) struct StagedPatch {
    pub patch: Option<String>,
    pub earlier: Option<String>,
    /// What brings the records that no shipped file has: its name, and where it stands.
    pub for_update_zip: Option<(String, PathBuf)>,
}

impl<'a> PatchPlan<'a> {
    /// `hash` is the new release's.
    pub(super) fn plan(
        summary: &'a Summary,
        hash: Hash,
        sides: Option<&(OpenRelease, OpenRelease)>,
        options: &PackOptions,
        tracked: &mut TrackedFolder,
    ) -> Result<Self, Error> {
        let mut plan = Self { summary, writes_patch: false, earlier: None };

        let patch = plan.name(PATCH);
        for other in &UpdateRange::kept_files(tracked, PATCH, &patch) {
            if range_of(&tracked.path(other)).is_some_and(|range| range.is_outdated(summary, hash))
            {
                remove_ours(other, tracked)?;
            }
        }

        let fitting = range_of(&tracked.path(&patch)).filter(|range| range.to.hash == hash);
        match sides {
            Some((old, new)) if options.patch => {
                if PatchTarget::for_release(new) == PatchTarget::Pack {
                    pack_of(old, new)?;
                }
                if let Some(range) = fitting.filter(|it| it.from.hash != old.release.manifest.hash)
                {
                    let earlier = range.file_name(summary, PATCH);
                    tracked.replace(&earlier, |_| false)?;
                    plan.earlier = Some(earlier);
                }
                tracked.replace(&patch, |file| Patch::open(file).is_ok())?;
                plan.writes_patch = true;
            }
            _ if fitting.is_none() => remove_ours(&patch, tracked)?,
            _ => {}
        }

        Ok(plan)
    }

    fn name(&self, suffix: &str) -> String {
        format!("{}.{suffix}", self.summary.stem())
    }

    /// For when the pack and the manifests are staged.
    pub(super) fn stage(
        self,
        sides: Option<&(OpenRelease, OpenRelease)>,
        tracked: &mut TrackedFolder,
        stage: &Stage,
        disk: Disk,
    ) -> Result<StagedPatch, Error> {
        let mut staged = StagedPatch { earlier: self.earlier.clone(), ..StagedPatch::default() };
        if let Some((old, new)) = sides {
            staged.for_update_zip = self.stage_patch(old, new, tracked, stage, disk)?;
        }
        if self.writes_patch {
            staged.patch = Some(self.name(PATCH));
        }

        // Staged files move in reverse, so this one is safe before its old name is taken.
        if let Some(earlier) = &self.earlier {
            let patch = self.name(PATCH);
            disk.copy_for_good(&tracked.path(&patch), &tracked.stage(earlier, stage))?;
            let (signature, kept) = (tracked.path(&signature_of(&patch)), signature_of(earlier));
            if signature.is_file() {
                tracked.replace(&kept, |_| false)?;
                disk.copy_for_good(&signature, &tracked.stage(&kept, stage))?;
            } else {
                tracked.remove(&kept, STALE)?;
            }
        }

        Ok(staged)
    }

    /// Gives [`StagedPatch::for_update_zip`].
    fn stage_patch(
        &self,
        old: &OpenRelease,
        new: &OpenRelease,
        tracked: &mut TrackedFolder,
        stage: &Stage,
        disk: Disk,
    ) -> Result<Option<(String, PathBuf)>, Error> {
        let (patch, pack) = (self.name(PATCH), self.name(PACK));
        let file = if self.writes_patch { tracked.stage(&patch, stage) } else { stage.path(PATCH) };

        if PatchTarget::for_release(new) == PatchTarget::Folder {
            if self.writes_patch {
                write_for_folder(old, new, &disk.create(&file)?, &tracked.path(&patch))?;
            }
            return Ok(None);
        }

        let new_pack = tracked.next_content(&pack);
        let Some(old_pack) = old.pack() else { return Ok(Some((pack, new_pack))) };
        write_for_pack(old_pack, &new_pack, &disk.create(&file)?, &tracked.path(&patch))?;
        Ok(Some((patch, file)))
    }
}

fn range_of(patch: &Path) -> Option<UpdateRange> {
    let patch = Patch::open(patch).ok()?;
    let side =
        |(version, hash): (Option<&str>, Hash)| Side { version: version.map(Into::into), hash };
    Some(UpdateRange { from: side(patch.old_release()), to: side(patch.new_release()) })
}
