//! A mod on the disk that has been checked.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use modpacker_analysis::{Analysis, Error, Summary, Verdict};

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
