use std::io;
use std::path::Path;

use modpacker_analysis::{Progress, Silent};

/// Hears what a build is doing, from any of its threads.
pub trait Observer: Progress {
    /// Another build holds the destination, and this one waits for it.
    fn waiting(&self) {}

    /// The build is about to create, change or remove `path`. An error fails that step as the
    /// disk would, which is how tests reach every step.
    fn before_write(&self, _path: &Path) -> io::Result<()> {
        Ok(())
    }
}

impl Observer for Silent {}
