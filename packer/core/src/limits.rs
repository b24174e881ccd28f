//! How much text is read, of one file and of a whole mod.

use super::rules::OVER_LIMIT;
use super::{FileId, Finding};
use crate::schema::Schema;

/// The largest text file that is read, unless it holds rows for a game file.
pub const MAX_TEXT: u64 = 32 << 20;

#[derive(Clone, Copy)]
pub(crate) struct TextLimits {
    pub file: u64,
    pub total: u64,
}

impl TextLimits {
    /// Rows and maps take far less memory than scripts do.
    pub(crate) fn of(schema: &Schema) -> Self {
        if schema.settings.loads_any_file {
            Self { file: 128 << 20, total: 256 << 20 }
        } else {
            Self { file: MAX_TEXT, total: 64 << 20 }
        }
    }

    pub(super) fn file_too_large(self, file: FileId) -> Finding {
        OVER_LIMIT
            .at(file.whole(), format!("this text is past the limit of {} MB", self.file >> 20))
            .help("split it, or ship it unchecked by marking it as `text` under `[files]`")
    }

    pub(super) fn mod_too_large(self, largest: FileId) -> Finding {
        let message =
            format!("the mod's text as a whole is past the limit of {} MB", self.total >> 20);
        OVER_LIMIT.at(largest.whole(), message).help(
            "this is its largest text file; one that is marked as `text` under `[files]` does not count",
        )
    }
}
