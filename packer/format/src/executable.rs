//! The executable bit of a file on the disk. Windows has none.

use std::io;
use std::path::Path;

/// Lets everyone who may read the file at `path` run it.
#[cfg(unix)]
pub fn make_executable(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = path.metadata()?.permissions().mode();
    let wanted = mode | (mode & 0o444) >> 2;
    if wanted == mode {
        return Ok(());
    }

    match std::fs::set_permissions(path, PermissionsExt::from_mode(wanted)) {
        // A disk that was formatted for Windows keeps no modes.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(()),
        result => result,
    }
}

/// Does nothing here.
#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
