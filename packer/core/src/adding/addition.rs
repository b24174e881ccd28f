//! Text to put into a mod's files. Nothing that is there is changed or removed.

use std::ops::Range;

#[derive(Default)]
pub struct Addition {
    /// No two are at one place.
    pub insertions: Vec<Insertion>,
    /// How many records of the wanted table they hold.
    pub records: usize,
    /// The fields whose values only stand in for those that the modder will give.
    pub to_fill: Vec<String>,
    /// What was passed over, and why.
    pub remarks: Vec<String>,
}

pub struct Insertion {
    /// From the mod's folder. A file that the mod lacks is made.
    pub path: String,
    /// A byte of the file's decoded text.
    pub at: usize,
    /// Its line ends are `\n`.
    pub text: String,
}

impl Addition {
    /// It goes after what was inserted there before.
    pub fn insert(&mut self, path: &str, at: usize, text: impl Into<String>) {
        let text = text.into();
        match self.insertions.iter_mut().find(|it| it.path == path && it.at == at) {
            Some(earlier) => earlier.text.push_str(&text),
            None => self.insertions.push(Insertion { path: path.into(), at, text }),
        }
    }

    /// Puts `lines` below the line of `old` that holds the byte `at`. The line end goes before them,
    /// so a file that ends without one still does.
    pub fn insert_below(&mut self, path: &str, old: &str, at: usize, lines: &str) {
        self.insert(path, line_at(old, at).end, format!("\n{lines}"));
    }

    /// Puts `lines` below all that `old` says, with an empty line between if they `stand_apart`.
    pub fn append(&mut self, path: &str, old: &str, lines: &str, stand_apart: bool) {
        match old.trim_end().len() {
            0 => self.insert(path, 0, format!("{lines}\n")),
            end if stand_apart => self.insert_below(path, old, end, &format!("\n{lines}")),
            end => self.insert_below(path, old, end, lines),
        }
    }

    pub fn leave_to_fill(&mut self, field: &str) {
        if !self.to_fill.iter().any(|other| other == field) {
            self.to_fill.push(field.into());
        }
    }
}

/// The line that holds the byte `at`, without its line end.
pub fn line_at(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |before| before + 1);
    start..text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// The blanks that start that line.
pub fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[line_at(text, at)];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
