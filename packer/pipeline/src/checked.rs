//! A mod on the disk that has been checked.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use modpacker_analysis::layout::{Contents, files_manifest};
use modpacker_analysis::{Analysis, Error, Shipped, Summary, Verdict};
use modpacker_format::Manifest;

pub struct Checked {
    pub summary: Arc<Summary>,
    /// The summary's, and the findings about the mod's outputs.
    pub verdict: Verdict,
    analysis: OnceLock<Arc<Analysis>>,
}

impl Checked {
    pub(crate) fn new(summary: Arc<Summary>, analysis: Option<Analysis>) -> Self {
        let analysis = analysis.map(Arc::new).map_or_else(OnceLock::new, OnceLock::from);
        Self { verdict: summary.verdict.clone(), summary, analysis }
    }

    /// The manifest of a release of `files`, with the records only where those files do not settle them.
    pub fn manifest_to_compare(&self, files: &[Shipped]) -> Result<Manifest, Error> {
        if self.summary.format() == 1 {
            return Ok(files_manifest(&self.summary, files));
        }
        Ok(Contents::of(&*self.analysis()?, files).entries.to_manifest())
    }

    /// Where the summary came from the cache, the mod is read now.
    pub fn analysis(&self) -> Result<Arc<Analysis>, Error> {
        if let Some(analysis) = self.analysis.get() {
            return Ok(analysis.clone());
        }
        let analysis = Analysis::of(self.summary.clone())?;
        Ok(self.analysis.get_or_init(|| analysis.into()).clone())
    }
}

/// A mod whose build could not go on.
pub struct Aborted {
    pub folder: PathBuf,
    /// If it got as far as being checked.
    pub checked: Option<Box<Checked>>,
    pub error: Error,
}

impl From<Aborted> for Error {
    fn from(aborted: Aborted) -> Self {
        aborted.error
    }
}
