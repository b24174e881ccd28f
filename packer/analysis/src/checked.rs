//! A mod that has been checked.

use std::sync::{Arc, OnceLock};

use modpacker_format::Manifest;

use crate::compile::Compilation;
use crate::layout::{Contents, files_manifest};
use crate::{Analysis, Error, Packable, Purpose, Shipped, Summary, Verdict};

pub struct Checked {
    pub summary: Arc<Summary>,
    /// The summary's, and the findings about the mod's outputs.
    pub verdict: Verdict,
    analysis: OnceLock<Arc<Analysis>>,
    /// In its place, where some tables were skipped.
    partial: Option<Arc<Analysis>>,
}

impl Checked {
    /// One of which only the summary is known.
    pub fn unread(summary: Arc<Summary>) -> Self {
        Self { verdict: summary.verdict.clone(), summary, analysis: OnceLock::new(), partial: None }
    }

    pub(crate) fn of(analysis: Analysis) -> Self {
        let unread = Self::unread(analysis.summary.clone());
        if analysis.model.skipped.is_empty() {
            Self { analysis: Arc::new(analysis).into(), ..unread }
        } else {
            Self { partial: Some(analysis.into()), ..unread }
        }
    }

    /// The manifest of a release of `files`, with the records only where those files do not settle them.
    pub fn manifest_to_compare(&self, files: &[Shipped]) -> Result<Manifest, Error> {
        if self.summary.format() == 1 {
            return Ok(files_manifest(&self.summary, files));
        }
        Ok(Contents::of(&self.packable()?.0, files).entries.to_manifest())
    }

    pub fn packable(&self) -> Result<Packable, Error> {
        match &self.partial {
            Some(partial) => Ok(Packable(partial.clone())),
            None => self.analysis().map(Packable),
        }
    }

    /// Where any of it came from the cache, the mod is read now. That fails if a file has changed.
    pub fn analysis(&self) -> Result<Arc<Analysis>, Error> {
        if let Some(analysis) = self.analysis.get() {
            return Ok(analysis.clone());
        }
        let (_, model) = Compilation::of(&self.summary, Purpose::Check).run()?;
        let analysis = Analysis { summary: self.summary.clone(), model };
        Ok(self.analysis.get_or_init(|| analysis.into()).clone())
    }
}
