//! Names that scripts complete while the game runs, of which only the start is known.

use foldhash::HashSet;

/// Longer starts are cut to this many characters, which bounds the work of a look-up.
const LONGEST: usize = 48;

#[derive(Default)]
pub(crate) struct Prefixes(HashSet<String>);

impl Prefixes {
    pub(crate) fn add(&mut self, start: &str) {
        self.0.insert(start.chars().take(LONGEST).collect());
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Whether one of the names could turn out to be `name`.
    pub(crate) fn cover(&self, name: &str) -> bool {
        let ends = name.char_indices().map(|(at, _)| at).chain([name.len()]);
        !self.0.is_empty() && ends.take(LONGEST + 1).any(|end| self.0.contains(&name[..end]))
    }
}
