//! How much text is read, of one file and of a whole mod. Memory follows words and signs, not bytes.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::rules::OVER_LIMIT;
use super::{FileId, Finding};

/// The largest text file that is read.
pub const MAX_TEXT: u64 = FILE.bytes;

const FILE: Limit = Limit { bytes: 32 << 20, tokens: 5_000_000 };
const WHOLE: Limit = Limit { bytes: 256 << 20, tokens: 8_000_000 };

struct Limit {
    bytes: u64,
    /// Words, signs and line ends.
    tokens: u64,
}

impl Limit {
    fn finding(&self, file: FileId, what: &str, help: &str) -> Finding {
        let (megabytes, millions) = (self.bytes >> 20, self.tokens / 1_000_000);
        let message = format!(
            "{what} is past the limit of {megabytes} MB, or {millions} million words and signs"
        );
        OVER_LIMIT.at(file.whole(), message).help(help)
    }
}

pub(super) fn file_too_large(file: FileId) -> Finding {
    let help = "split it, or ship it unchecked by calling it `text` under `[files]`";
    FILE.finding(file, "this text", help)
}

pub(super) fn mod_too_large(largest: FileId) -> Finding {
    let help =
        "this is its largest text file; one that is called `text` under `[files]` does not count";
    WHOLE.finding(largest, "the mod's text as a whole", help)
}

/// What has been read of one mod so far.
pub(super) struct Allowance {
    /// A mod with fewer bytes than any limit has tokens needs no counting.
    counts: bool,
    bytes: AtomicU64,
    tokens: AtomicU64,
}

impl Allowance {
    pub(super) fn for_text_of(bytes: u64) -> Self {
        Self { counts: bytes > FILE.tokens, bytes: 0.into(), tokens: 0.into() }
    }

    /// Counts a file's `text`, and tells whether it may be read.
    pub(super) fn admits(&self, text: &str) -> bool {
        let tokens = if self.counts { tokens(text) } else { 0 };
        if tokens > FILE.tokens {
            return false;
        }
        self.bytes.fetch_add(text.len() as u64, Relaxed);
        self.tokens.fetch_add(tokens, Relaxed);
        !self.is_spent()
    }

    /// If so, which files were read is a matter of chance.
    pub(super) fn is_spent(&self) -> bool {
        self.bytes.load(Relaxed) > WHOLE.bytes || self.tokens.load(Relaxed) > WHOLE.tokens
    }
}

fn tokens(text: &str) -> u64 {
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let starts =
        |pair: &&[u8]| !(matches!(pair[1], b' ' | b'\t') || in_word(pair[0]) && in_word(pair[1]));
    text.as_bytes().windows(2).filter(starts).count() as u64
}
