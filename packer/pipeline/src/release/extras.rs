//! The patch and the signatures that may stand beside a release. One that no longer fits it is removed.

use modpacker_analysis::{Error, Summary};
use modpacker_format::{Hash, Patch};

use super::claims::{Claims, Owner};
use super::names::MANIFEST;
use crate::options::PackOptions;
use crate::patches::write_for_folder;
use crate::releases::Opened;
use crate::signing::SecretKey;
use crate::stage::{Disk, Stage};

const STALE: &str = "it does not belong to this release";

pub(super) struct Extras<'a> {
    /// The two releases, if a patch is to be written.
    sides: Option<&'a (Opened, Opened)>,
    patch: String,
    key: Option<&'a SecretKey>,
    /// What is to be signed, each with the name of its signature.
    signed: Vec<(String, String)>,
}

impl<'a> Extras<'a> {
    /// `hash` is the new release's. `kept_manifest` is the name of the copy that `--release` keeps.
    pub(super) fn claim(
        (summary, hash): (&Summary, Hash),
        sides: Option<&'a (Opened, Opened)>,
        kept_manifest: Option<String>,
        options: &'a PackOptions,
        claims: &mut Claims,
    ) -> Result<Self, Error> {
        let (patch, manifest) =
            (format!("{}.patch", summary.stem()), format!("{}.{MANIFEST}", summary.stem()));
        let sides = sides.filter(|_| options.patch);
        let patch_holds =
            Patch::open(claims.path(&patch)).is_ok_and(|it| it.new_release().1 == hash);
        let manifest_holds =
            crate::manifests::manifest_of(&claims.path(&manifest)).is_ok_and(|it| it.hash == hash);
        let mut extras =
            Self { sides, patch: patch.clone(), key: options.sign.as_ref(), signed: Vec::new() };
        if sides.is_some() {
            claims.replace(&patch, |file| Patch::open(file).is_ok())?;
        } else if !patch_holds {
            remove_ours(&patch, claims)?;
        }
        let files = [
            (Some(manifest), true, manifest_holds),
            (kept_manifest, true, true),
            (Some(patch), sides.is_some(), patch_holds && sides.is_none()),
        ];
        for (file, is_written, holds) in files {
            let Some(file) = file else { continue };
            let signature = format!("{file}.minisig");
            if extras.key.is_some() && is_written {
                claims.replace(&signature, |_| false)?;
                extras.signed.push((file, signature));
            } else if !holds {
                remove_ours(&signature, claims)?;
            }
        }
        Ok(extras)
    }

    /// For when all else is staged. Gives the names of what it has added.
    pub(super) fn stage(
        self,
        claims: &mut Claims,
        stage: &Stage,
        disk: Disk,
    ) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        if let Some((old, new)) = self.sides {
            let staged = claims.stage(&self.patch, stage);
            write_for_folder(old, new, &disk.create(&staged)?, &claims.path(&self.patch))?;
            names.push(self.patch);
        }
        for ((file, signature), key) in self.signed.into_iter().zip(self.key.into_iter().cycle()) {
            let text = key.sign(&claims.next_content(&file), &claims.path(&file))?;
            disk.write(&claims.stage(&signature, stage), text.as_bytes())?;
            names.push(signature);
        }
        Ok(names)
    }
}

fn remove_ours(name: &str, claims: &mut Claims) -> Result<(), Error> {
    match claims.owner(name)? {
        Owner::Nobody | Owner::Stranger => Ok(()),
        _ => claims.remove(name, STALE),
    }
}
