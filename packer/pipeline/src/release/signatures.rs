//! The signatures that may stand beside a release. One that no longer fits its file is removed.

use modpacker_analysis::{Error, Summary};

use super::history;
use super::names::{MANIFEST, PATCH};
use super::tracked::{Owner, TrackedFolder};
use crate::listing::hash_file;
use crate::options::PackOptions;
use crate::signing::SecretKey;
use crate::stage::{Disk, Stage};

pub(super) const STALE: &str = "it does not belong to this release";

pub(super) struct Signatures<'a> {
    key: Option<&'a SecretKey>,
    /// What is written, and so is to be signed.
    files: Vec<String>,
}

impl<'a> Signatures<'a> {
    pub(super) fn plan(
        summary: &Summary,
        options: &'a PackOptions,
        tracked: &mut TrackedFolder,
    ) -> Result<Self, Error> {
        let mut files = vec![format!("{}.{MANIFEST}", summary.stem())];
        if options.release {
            files.push(history::kept_name(summary, MANIFEST));
        }
        if options.patch && options.since.is_some() {
            files.push(format!("{}.{PATCH}", summary.stem()));
        }

        if options.sign.is_some() {
            for file in &files {
                tracked.replace(&signature_of(file), |_| false)?;
            }
        }
        Ok(Self { key: options.sign.as_ref(), files })
    }

    /// For when those files are staged. Gives the names of the signatures.
    pub(super) fn stage(
        self,
        tracked: &mut TrackedFolder,
        stage: &Stage,
        disk: Disk,
    ) -> Result<Vec<String>, Error> {
        let mut written = Vec::new();
        for file in &self.files {
            let (content, signature) = (tracked.next_content(file), signature_of(file));
            if let Some(key) = self.key {
                let text = key.sign(&content, &tracked.path(file))?;
                disk.write(&tracked.stage(&signature, stage), text.as_bytes())?;
                written.push(signature);
            } else if tracked.path(&signature).is_file()
                && hash_file(&tracked.path(file)).ok() != Some(hash_file(&content)?)
            {
                tracked.remove(&signature, STALE)?;
            }
        }
        Ok(written)
    }
}

pub(super) fn signature_of(name: &str) -> String {
    format!("{name}.minisig")
}

/// Removes the file `name` with its signature, unless someone else has put it there.
pub(super) fn remove_ours(name: &str, tracked: &mut TrackedFolder) -> Result<(), Error> {
    if tracked.owner(name)? == Owner::Stranger {
        return Ok(());
    }
    tracked.remove(name, STALE)?;
    tracked.remove(&signature_of(name), STALE)
}
