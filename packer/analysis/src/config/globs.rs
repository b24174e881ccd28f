use globset::{Glob, GlobBuilder, GlobSet};

/// Patterns as `.gitignore` reads them, but without regard to case, so that every system agrees:
/// one without a slash matches at any depth, and one that matches a folder matches all in it.
pub(crate) struct Globs(GlobSet);

impl Globs {
    /// Passes over a faulty pattern: the config's parser has reported it.
    pub(crate) fn new<'a>(patterns: impl IntoIterator<Item = &'a String>) -> Self {
        let globs = patterns.into_iter().filter_map(|pattern| Self::parse(pattern).ok());
        Self(GlobSet::new(globs.collect::<Vec<_>>()).unwrap_or_default())
    }

    pub(crate) fn of(patterns: &[super::model::Setting<String>]) -> Self {
        Self::new(patterns.iter().map(|pattern| &pattern.value))
    }

    pub(super) fn parse(pattern: &str) -> Result<Glob, globset::Error> {
        let pattern = pattern.replace('\\', "/");
        let pattern = pattern.trim_end_matches('/');
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        Self::anchored(&format!(
            "{anywhere}{}",
            pattern.trim_start_matches("./").trim_start_matches('/')
        ))
    }

    pub(super) fn anchored(pattern: &str) -> Result<Glob, globset::Error> {
        GlobBuilder::new(pattern)
            .case_insensitive(true)
            .literal_separator(true)
            .backslash_escape(false)
            .build()
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        !self.0.is_empty()
            && (self.0.is_match(path) || folders.any(|folder| self.0.is_match(folder)))
    }
}
