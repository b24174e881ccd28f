//! Lets one run at a time change a folder. The system ends the lock with its process, and nothing
//! stays in the folder.

use std::fs::File;
use std::io;
use std::path::Path;

/// Held until it is dropped.
#[derive(Debug)]
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Waits for any other holder.
    pub fn wait(folder: &Path) -> io::Result<Self> {
        loop {
            if let Some(lock) = Self::try_take(folder)? {
                return Ok(lock);
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }

    /// `None` if another run holds it.
    #[cfg(not(windows))]
    pub fn try_take(folder: &Path) -> io::Result<Option<Self>> {
        let file = File::open(folder)?;
        match file.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => Ok(None),
            // A file system without locks gives another error, and must still be usable.
            _ => Ok(Some(Self { _file: file })),
        }
    }

    /// `None` if another run holds it. Windows cannot lock a folder, so this is a file in it that
    /// nobody else may open.
    #[cfg(windows)]
    pub fn try_take(folder: &Path) -> io::Result<Option<Self>> {
        use std::os::windows::fs::OpenOptionsExt;

        const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
        const ERROR_SHARING_VIOLATION: i32 = 32;

        let path = folder.join(".modpacker-lock");
        let mut options = File::options();
        options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);

        let mut opened = options.open(&path);
        // Access is also denied for the moment in which the last holder's file is deleted.
        if opened.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
            std::thread::sleep(std::time::Duration::from_millis(200));
            opened = options.open(&path);
        }

        match opened {
            Ok(file) => Ok(Some(Self { _file: file })),
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
