//! Names that cookies complete while the game runs, of which only the start is known.

use foldhash::HashSet;

/// Longer starts are cut to this many characters, which bounds the work of a look-up.
const LONGEST: usize = 48;

#[derive(Default)]
pub(super) struct Prefixes(HashSet<String>);

impl Prefixes {
    pub(super) fn add(&mut self, start: &str) {
        self.0.insert(start.chars().take(LONGEST).collect());
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Whether one of the names could turn out to be `name`.
    pub(super) fn cover(&self, name: &str) -> bool {
        let ends = name.char_indices().map(|(at, _)| at).chain([name.len()]);
        !self.0.is_empty() && ends.take(LONGEST + 1).any(|end| self.0.contains(&name[..end]))
    }
}

/// What stands before the first cookie or percent code of `text`, if it has one.
pub(super) fn known_start(text: &str) -> Option<&str> {
    let at = text.as_bytes().windows(2).position(|pair| match pair {
        [b'%', code] => code.is_ascii_alphanumeric(),
        pair => pair == b"#<",
    })?;
    Some(text[..at].trim_end_matches('*'))
}

pub(super) fn is_dynamic(text: &str) -> bool {
    known_start(text).is_some()
}
