//! The patches and the signatures that may stand beside a release. One that no longer fits it is removed.

use std::path::{Path, PathBuf};

use modpacker_analysis::{Error, Summary};
use modpacker_diff::Side;
use modpacker_format::{Hash, Patch};

use super::claims::{Claims, Owner};
use super::names::{MANIFEST, PACK};
use super::update::Ends;
use crate::listing::hash_file;
use crate::options::PackOptions;
use crate::patches::{PatchTarget, pack_of, write_for_folder, write_for_pack};
use crate::releases::Opened;
use crate::signing::SecretKey;
use crate::stage::{Disk, Stage};

const PATCH: &str = "patch";
const STALE: &str = "it does not belong to this release";

pub(super) struct Extras<'a> {
    summary: &'a Summary,
    /// The two releases, if there is a `--since`.
    sides: Option<&'a (Opened, Opened)>,
    writes_patch: bool,
    /// Where the patch from another release goes, whose name the new one takes.
    earlier: Option<String>,
    key: Option<&'a SecretKey>,
    /// What is written, and so is to be signed.
    signable: Vec<String>,
}

#[derive(Default)]
pub(super) struct Staged {
    /// The names of the patch and the signatures.
    pub written: Vec<String>,
    pub earlier: Option<String>,
    /// What brings the records that no shipped file has: its name, and where it stands.
    pub for_update_zip: Option<(String, PathBuf)>,
}

impl<'a> Extras<'a> {
    /// `hash` is the new release's. `kept_manifest` is the name of the copy that `--release` keeps.
    pub(super) fn claim(
        (summary, hash): (&'a Summary, Hash),
        sides: Option<&'a (Opened, Opened)>,
        kept_manifest: Option<String>,
        options: &'a PackOptions,
        claims: &mut Claims,
    ) -> Result<Self, Error> {
        let mut extras = Self {
            summary,
            sides,
            writes_patch: false,
            earlier: None,
            key: options.sign.as_ref(),
            signable: Vec::new(),
        };
        extras.signable.push(extras.name(MANIFEST));
        extras.signable.extend(kept_manifest);

        let patch = extras.name(PATCH);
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
                    extras.earlier = Some(earlier);
                }
                claims.replace(&patch, |file| Patch::open(file).is_ok())?;
                extras.writes_patch = true;
                extras.signable.push(patch);
            }
            _ if fitting.is_none() => remove_ours(&patch, claims)?,
            _ => {}
        }

        if extras.key.is_some() {
            for file in &extras.signable {
                claims.replace(&signature_of(file), |_| false)?;
            }
        }
        Ok(extras)
    }

    fn name(&self, suffix: &str) -> String {
        format!("{}.{suffix}", self.summary.stem())
    }

    /// For when the pack and the manifests are staged.
    pub(super) fn stage(
        self,
        claims: &mut Claims,
        stage: &Stage,
        disk: Disk,
    ) -> Result<Staged, Error> {
        let mut staged = Staged { earlier: self.earlier.clone(), ..Staged::default() };
        if let Some((old, new)) = self.sides {
            staged.for_update_zip = self.stage_patch(old, new, claims, stage, disk)?;
        }
        if self.writes_patch {
            staged.written.push(self.name(PATCH));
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

        for file in &self.signable {
            let (content, signature) = (claims.next_content(file), signature_of(file));
            if let Some(key) = self.key {
                let text = key.sign(&content, &claims.path(file))?;
                disk.write(&claims.stage(&signature, stage), text.as_bytes())?;
                staged.written.push(signature);
            } else if claims.path(&signature).is_file()
                && hash_file(&claims.path(file)).ok() != Some(hash_file(&content)?)
            {
                claims.remove(&signature, STALE)?;
            }
        }
        Ok(staged)
    }

    /// Gives [`Staged::for_update_zip`].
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

fn signature_of(name: &str) -> String {
    format!("{name}.minisig")
}

fn ends_of(patch: &Path) -> Option<Ends> {
    let patch = Patch::open(patch).ok()?;
    let side =
        |(version, hash): (Option<&str>, Hash)| Side { version: version.map(Into::into), hash };
    Some(Ends { from: side(patch.old_release()), to: side(patch.new_release()) })
}

/// Removes the patch `name` with its signature, unless someone else has put it there.
fn remove_ours(name: &str, claims: &mut Claims) -> Result<(), Error> {
    if claims.owner(name)? == Owner::Stranger {
        return Ok(());
    }
    claims.remove(name, STALE)?;
    claims.remove(&signature_of(name), STALE)
}
