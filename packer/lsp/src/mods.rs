//! The mods that the editor has open, by way of its folders or of a file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use modpacker_analysis::junk::CONFIG;
use modpacker_analysis::{Analysis, Shipped, mod_of, mods_in};
use modpacker_core::Registry;
use modpacker_pipeline::DiskVfs;

use crate::documents::Documents;
use crate::worker::{Job, Revision};

#[derive(Default)]
pub(crate) struct Mod {
    /// The last that was finished. It is of the latest text only if the mod [is settled](Self::is_settled).
    pub analysis: Option<Arc<Analysis>>,
    /// Why the last analysis failed, if it did.
    pub failure: Option<String>,
    latest: Arc<AtomicU64>,
    pub finished: u64,
}

/// By the real path of the folder.
pub(crate) type Mods = BTreeMap<PathBuf, Mod>;

impl Mod {
    pub(crate) fn is_settled(&self) -> bool {
        self.finished == self.latest.load(Relaxed)
    }

    /// Cancels the work so far, and gives the job that takes its place. `number` is higher than
    /// any before.
    pub(crate) fn next_job(
        &self,
        root: &Path,
        number: u64,
        documents: &Documents,
        has_disk_changed: bool,
    ) -> Job {
        self.latest.store(number, Relaxed);
        let own = documents.iter().filter(|(path, _)| self.reads(root, path));
        Job::Analyze {
            revision: Revision { number, latest: self.latest.clone() },
            documents: own.map(|(path, document)| (path.clone(), document.clone())).collect(),
            has_disk_changed,
        }
    }

    /// Whether the file at `path` may bear on the analysis of this mod, which stands in `root`.
    pub(crate) fn reads(&self, root: &Path, path: &Path) -> bool {
        let is_config_above =
            path.ends_with(CONFIG) && path.parent().is_some_and(|it| root.starts_with(it));
        let is_included =
            |analysis: &Arc<Analysis>| analysis.summary.inputs().any(|it| path.starts_with(it));
        path.starts_with(root) || is_config_above || self.analysis.as_ref().is_some_and(is_included)
    }

    pub(crate) fn file(&self, path: &Path) -> Option<&Shipped> {
        self.analysis
            .as_ref()?
            .summary
            .files
            .iter()
            .find(|file| file.source.as_os_str() == path.as_os_str())
    }
}

/// The mods in the editor's `folders`.
pub(crate) fn in_folders(folders: &BTreeSet<PathBuf>, games: &Registry) -> BTreeSet<PathBuf> {
    folders.iter().flat_map(|folder| mods_in(&DiskVfs, games, folder)).collect()
}

/// The mod that an open file brings with it, unless that is one of those that are `known`.
pub(crate) fn of_file(path: &Path, known: &BTreeSet<PathBuf>, games: &Registry) -> Option<PathBuf> {
    let is_known = known.iter().any(|root| path.starts_with(root));
    if is_known { None } else { mod_of(&DiskVfs, games, path) }
}
