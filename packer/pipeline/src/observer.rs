use std::io;
use std::path::Path;

/// Hears what a build is doing, from any of its threads.
pub trait Observer: Sync {
    /// A stretch of work starts that will handle `bytes`.
    fn begin(&self, _work: &str, _bytes: u64) {}

    fn advance(&self, _bytes: u64) {}

    /// Another build holds the destination, and this one waits for it.
    fn waiting(&self) {}

    /// The build is about to create, change or remove `path`. An error fails that step as the
    /// disk would, which is how tests reach every step.
    fn before_write(&self, _path: &Path) -> io::Result<()> {
        Ok(())
    }
}

pub struct Silent;

impl Observer for Silent {}
