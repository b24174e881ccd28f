//! The patches that may stand beside a release. One that no longer fits it is removed.

use std::path::{Path, PathBuf};

use modpacker_analysis::{Error, Summary};
use modpacker_diff::Side;
use modpacker_format::{Hash, Patch};

use super::update::Ends;
use crate::options::PackOptions;
use crate::patches::{PatchTarget, pack_of, write_for_folder, write_for_pack};
use crate::release::claims::Claims;
use crate::release::names::{PACK, PATCH};
use crate::release::signatures::{STALE, remove_ours, signature_of};
use crate::releases::Opened;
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
    pub(super) fn claim(
        summary: &'a Summary,
        hash: Hash,
        sides: Option<&(Opened, Opened)>,
        options: &PackOptions,
        claims: &mut Claims,
    ) -> Result<Self, Error> {
        let mut plan = Self { summary, writes_patch: false, earlier: None };

        let patch = plan.name(PATCH);
        for other in &Ends::kept_files(claims, PATCH, &patch) {
            if ends_of(&claims.path(other)).is_some_and(|ends| ends.is_outdated(summary, hash)) {
                remove_ours(other, claims)?;
            }
        }

        let fitting = ends_of(&claims.path(&patch)).filter(|ends| ends.to.hash == hash);
        match sides {
            Some((old, new)) if options.patch => {
                if PatchTarget::for_release(new) == PatchTarget::Pack {
                    pack_of(old, new)?;
                }
                if let Some(ends) = fitting.filter(|it| it.from.hash != old.release.manifest.hash) {
                    let earlier = ends.file_name(summary, PATCH);
                    claims.replace(&earlier, |_| false)?;
                    plan.earlier = Some(earlier);
                }
                claims.replace(&patch, |file| Patch::open(file).is_ok())?;
                plan.writes_patch = true;
            }
            _ if fitting.is_none() => remove_ours(&patch, claims)?,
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
        sides: Option<&(Opened, Opened)>,
        claims: &mut Claims,
        stage: &Stage,
        disk: Disk,
    ) -> Result<StagedPatch, Error> {
        let mut staged = StagedPatch { earlier: self.earlier.clone(), ..StagedPatch::default() };
        if let Some((old, new)) = sides {
            staged.for_update_zip = self.stage_patch(old, new, claims, stage, disk)?;
        }
        if self.writes_patch {
            staged.patch = Some(self.name(PATCH));
        }

        // Staged files move in reverse, so this one is safe before its old name is taken.
        if let Some(earlier) = &self.earlier {
            let patch = self.name(PATCH);
            disk.copy_for_good(&claims.path(&patch), &claims.stage(earlier, stage))?;
            let (signature, kept) = (claims.path(&signature_of(&patch)), signature_of(earlier));
            if signature.is_file() {
                claims.replace(&kept, |_| false)?;
                disk.copy_for_good(&signature, &claims.stage(&kept, stage))?;
            } else {
                claims.remove(&kept, STALE)?;
            }
        }

        Ok(staged)
    }

    /// Gives [`StagedPatch::for_update_zip`].
    fn stage_patch(
        &self,
        old: &Opened,
        new: &Opened,
        claims: &mut Claims,
        stage: &Stage,
        disk: Disk,
    ) -> Result<Option<(String, PathBuf)>, Error> {
        let (patch, pack) = (self.name(PATCH), self.name(PACK));
        let file = if self.writes_patch { claims.stage(&patch, stage) } else { stage.path(PATCH) };

        if PatchTarget::for_release(new) == PatchTarget::Folder {
            if self.writes_patch {
                write_for_folder(old, new, &disk.create(&file)?, &claims.path(&patch))?;
            }
            return Ok(None);
        }

        let new_pack = claims.next_content(&pack);
        let Some(old_pack) = old.pack() else { return Ok(Some((pack, new_pack))) };
        write_for_pack(old_pack, &new_pack, &disk.create(&file)?, &claims.path(&patch))?;
        Ok(Some((patch, file)))
    }
}

fn ends_of(patch: &Path) -> Option<Ends> {
    let patch = Patch::open(patch).ok()?;
    let side =
        |(version, hash): (Option<&str>, Hash)| Side { version: version.map(Into::into), hash };
    Some(Ends { from: side(patch.old_release()), to: side(patch.new_release()) })
}
