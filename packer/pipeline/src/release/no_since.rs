//! Without the feature `patches`, there is no `--since`. What the command has written with it is
//! removed once the release has changed.

use std::path::Path;

use modpacker_analysis::{Checked, Error, Shipped, Summary};
use modpacker_format::Hash;

use super::names::{MANIFEST, NOTE, PATCH, UPDATE};
use super::signatures::remove_ours;
use super::tracked::TrackedFolder;
use crate::manifests::manifest_of;
use crate::options::PackOptions;
use crate::stage::{Disk, Stage};

pub(super) struct Since;

#[derive(Debug)]
pub struct WrittenSince;

impl WrittenSince {
    pub fn update_files(&self) -> Option<(&Path, &Path)> {
        None
    }
}

impl Since {
    pub(super) fn plan(
        (_, summary): (&Checked, &Summary),
        (_, hash): (&[Shipped], Hash),
        _: &PackOptions,
        _: &Path,
        tracked: &mut TrackedFolder,
        _: Disk,
    ) -> Result<Self, Error> {
        let name = |suffix| format!("{}.{suffix}", summary.stem());
        let mut older = Vec::from([NOTE, UPDATE, PATCH].map(name));
        older.retain(|name| tracked.path(name).exists());

        let manifest = tracked.path(&name(MANIFEST));
        if !older.is_empty() && !manifest_of(&manifest).is_ok_and(|old| old.hash == hash) {
            older.iter().try_for_each(|name| remove_ours(name, tracked))?;
        }
        Ok(Self)
    }

    pub(super) fn note(&self) -> Option<&str> {
        None
    }

    pub(super) fn stage(
        self,
        _: &[Shipped],
        _: &mut TrackedFolder,
        _: &Stage,
        _: Disk,
    ) -> Result<WrittenSince, Error> {
        Ok(WrittenSince)
    }
}
