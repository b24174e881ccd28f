//! Patterns of paths.

use fast_glob::{Error, glob_match};
use modpacker_format::internal::parent_folders;

/// One pattern, which ignores letter case so that every system agrees.
pub(super) struct Glob(String);

impl Glob {
    /// It must match a whole path.
    pub(super) fn anchored(pattern: &str) -> Result<Self, Error> {
        let escape = if pattern.starts_with('!') { "\\" } else { "" };
        let pattern = format!("{escape}{}", pattern.to_ascii_lowercase());
        fast_glob::validate(&pattern).map(|()| Self(pattern))
    }

    /// As `.gitignore` reads it: without a slash, it matches at any depth.
    pub(super) fn parse(pattern: &str) -> Result<Self, Error> {
        let pattern = pattern.replace('\\', "/");
        let pattern = pattern.trim_end_matches('/');
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        Self::anchored(&format!(
            "{anywhere}{}",
            pattern.trim_start_matches("./").trim_start_matches('/')
        ))
    }

    pub(super) fn matches_name(&self, name: &std::ffi::OsStr) -> bool {
        glob_match(&self.0, name.as_encoded_bytes().to_ascii_lowercase())
    }
}

/// A pattern that matches a folder matches all in it.
pub(crate) struct Globs(Vec<Glob>);

impl Globs {
    /// Passes over a faulty pattern: the config's parser has reported it.
    pub(crate) fn new<'a>(patterns: impl IntoIterator<Item = &'a String>) -> Self {
        Self(patterns.into_iter().filter_map(|pattern| Glob::parse(pattern).ok()).collect())
    }

    pub(crate) fn of(patterns: &[super::model::Setting<String>]) -> Self {
        Self::new(patterns.iter().map(|pattern| &pattern.value))
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }

        let path = path.to_ascii_lowercase();
        let mut around = parent_folders(&path).chain([&*path]);
        around.any(|path| self.0.iter().any(|glob| glob_match(&glob.0, path)))
    }
}

/// The positions among `paths`, which are sorted, of the files that a game file's pattern takes.
pub(crate) fn matching(pattern: &str, paths: &[&str], is_of_kind: fn(&str) -> bool) -> Vec<usize> {
    first_matching(pattern, paths, is_of_kind, usize::MAX)
}

pub(crate) fn matches_any(pattern: &str, paths: &[&str], is_of_kind: fn(&str) -> bool) -> bool {
    !first_matching(pattern, paths, is_of_kind, 1).is_empty()
}

fn first_matching(
    pattern: &str,
    paths: &[&str],
    is_of_kind: fn(&str) -> bool,
    most: usize,
) -> Vec<usize> {
    let pattern = pattern.replace('\\', "/");
    let pattern = pattern.trim_start_matches("./");
    // A game of many tables names most files plainly, or at least the start of their paths.
    if let Ok(position) = paths.binary_search(&pattern)
        && is_of_kind(pattern)
    {
        return vec![position];
    }

    let start = pattern.trim_matches('/').split(['*', '?', '[', '{']).next().unwrap_or_default();
    let starts_alike =
        |path: &str| path.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    let globs = Globs::new([&format!("/{pattern}")]);
    let matches = |path: &str| starts_alike(path) && is_of_kind(path) && globs.matches(path);
    (0..paths.len()).filter(|at| matches(paths[*at])).take(most).collect()
}
