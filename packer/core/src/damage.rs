//! Files that git, a crash or a sync tool has damaged.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Content, Source};

/// What git, a crash or a sync tool has made of a file, whatever its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Damage {
    ConflictMarkers,
    LfsPointer,
    Zeros,
}

impl Damage {
    /// What the file is instead of what it should be, and what to do about it.
    pub fn lost_content(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::LfsPointer => {
                Some(("a Git LFS pointer", "run `git lfs pull`; in CI, check out with `lfs: true`"))
            }
            Self::Zeros => Some((
                "zero bytes only",
                "a crash or a broken copy leaves such a file: restore it from a backup",
            )),
            Self::ConflictMarkers => None,
        }
    }

    pub fn of(bytes: &[u8], content: &Content) -> Option<Self> {
        match content {
            Content::Text if bytes.starts_with(b"version https://git-lfs.github.com/spec/") => {
                Some(Self::LfsPointer)
            }
            Content::Text if has_conflict(bytes) => Some(Self::ConflictMarkers),
            Content::Binary if bytes.iter().all(|byte| *byte == 0) => Some(Self::Zeros),
            _ => None,
        }
    }
}

fn has_conflict(bytes: &[u8]) -> bool {
    // The last is for UTF-16.
    let marks: [&[u8]; 3] = [b"<<<<<<< ", b">>>>>>> ", b"<\0<\0<\0<\0<\0<\0<"];
    marks.iter().any(|mark| memchr::memmem::find(bytes, mark).is_some())
        && !conflicts(&Source::decode(bytes).text).is_empty()
}

/// Each part of `text` from a `<<<<<<<` line to the end of its `>>>>>>>` line. A marker that
/// was left over when the others were removed is a part of its own.
pub(crate) fn conflicts(text: &str) -> Vec<Range<usize>> {
    let is_marker = |line: &str, marker: &str| {
        line.strip_prefix(marker).is_some_and(|label| {
            label.split_whitespace().count() > 0 && !label.contains(['<', '>'])
        })
    };
    let (mut conflicts, mut is_open, mut start) = (Vec::<Range<usize>>::new(), false, 0);
    for line in text.split('\n') {
        let end = start + line.len();
        let (opens, closes) = (is_marker(line, "<<<<<<< "), is_marker(line, ">>>>>>> "));
        match conflicts.last_mut() {
            Some(conflict) if closes && is_open => conflict.end = end,
            _ if opens || closes => conflicts.push(start..end),
            _ => {}
        }
        is_open = opens || is_open && !closes;
        start = end + 1;
    }
    conflicts
}
