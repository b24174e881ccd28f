//! Names that scripts complete while the game runs, of which only the start is known.

use foldhash::HashSet;

/// Longer starts are cut to this many characters, which bounds the work of a look-up.
const LONGEST: usize = 48;

#[derive(Default)]
pub struct Prefixes {
    starts: HashSet<String>,
    /// A bit for each number of characters that a start has.
    lengths: u64,
}

impl Prefixes {
    pub fn add(&mut self, start: &str) {
        let start = String::from_iter(start.chars().take(LONGEST));
        self.lengths |= 1 << start.chars().count();
        self.starts.insert(start);
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// Whether one of the names could turn out to be `name`.
    pub fn cover(&self, name: &str) -> bool {
        let ends = name.char_indices().map(|(at, _)| at).chain([name.len()]);
        let is_start = |(length, end): (usize, usize)| {
            self.lengths & (1 << length) != 0 && self.starts.contains(&name[..end])
        };
        !self.is_empty() && (0..=LONGEST).zip(ends).any(is_start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(start: &str) -> Prefixes {
        let mut prefixes = Prefixes::default();
        prefixes.add(start);
        prefixes
    }

    #[test]
    fn a_start_covers_the_names_that_have_it() {
        assert!(of("página").cover("página") && of("página").cover("página2"));
        assert!(!of("página").cover("págin") && !of("página").cover("pagina2"));
        assert!(of("").cover("any") && !Prefixes::default().cover(""));
    }

    #[test]
    fn a_long_start_is_cut() {
        let long = "é".repeat(LONGEST);
        assert!(of(&format!("{long}a")).cover(&format!("{long}b")));
        assert!(!of(&format!("{long}a")).cover(&long[2..]));
    }
}
