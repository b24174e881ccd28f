//! Tells that a file has not changed, without reading it.

use std::fs::{File, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// Longer than the tick of any clock that gives a stamp.
const TICK: Duration = Duration::from_millis(15);

/// A file's identity, size and times. It rests on the change time, which no program can set back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stamp {
    inode: (u64, u64),
    size: u64,
    modified: (i64, i64),
    changed: Duration,
}

impl Stamp {
    /// `None` where the system keeps no fine change time, so that the file must be read again.
    #[cfg(unix)]
    pub(crate) fn of(metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        let changed = Duration::new(
            metadata.ctime().try_into().ok()?,
            metadata.ctime_nsec().try_into().ok()?,
        );
        // Whole milliseconds give away FAT and its like, whose "change time" is another time.
        (!changed.subsec_nanos().is_multiple_of(1_000_000)).then_some(Self {
            inode: (metadata.dev(), metadata.ino()),
            size: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed,
        })
    }

    #[cfg(not(unix))]
    pub(crate) fn of(_: &Metadata) -> Option<Self> {
        None
    }

    pub(crate) fn at(path: &Path) -> Option<Self> {
        Self::of(&path.symlink_metadata().ok()?)
    }

    /// The stamp, if any edit after `read` will change it. One in the same tick might not.
    pub(crate) fn settled_by(self, read: SystemTime) -> Option<Self> {
        (self.settles() < read).then_some(self)
    }

    /// That of a file which we have just written. Another edit in the same tick might get the same
    /// change time. So the file gets a modification time from between two ticks, which no edit gives.
    pub(crate) fn of_new(path: &Path) -> Option<Self> {
        if cfg!(not(unix)) {
            return None;
        }

        let file = File::open(path).ok()?;
        file.set_modified(SystemTime::now()).ok()?;
        Self::of(&file.metadata().ok()?)
    }

    fn settles(self) -> SystemTime {
        SystemTime::UNIX_EPOCH + self.changed + TICK
    }
}
