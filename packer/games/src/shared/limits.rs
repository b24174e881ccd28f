//! How much text is read, of one file and of a whole mod.

use super::rules::OVER_LIMIT;
use super::{FileId, Finding};

/// The largest text file that is read.
pub const MAX_TEXT: u64 = 32 << 20;
/// All the text that is read of one mod.
pub(super) const MAX_TOTAL: u64 = 64 << 20;

pub(super) fn file_too_large(file: FileId) -> Finding {
    OVER_LIMIT
        .at(file.whole(), format!("this text is past the limit of {} MB", MAX_TEXT >> 20))
        .help("split it, or ship it unchecked by calling it `text` under `[files]`")
}

pub(super) fn mod_too_large(largest: FileId) -> Finding {
    let message = format!("the mod's text as a whole is past the limit of {} MB", MAX_TOTAL >> 20);
    OVER_LIMIT.at(largest.whole(), message).help(
        "this is its largest text file; one that is called `text` under `[files]` does not count",
    )
}
