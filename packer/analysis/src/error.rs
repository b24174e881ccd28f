use std::io;
use std::path::{Path, PathBuf};

/// A fault of the call or of the machine. A fault in a mod is a finding instead.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    /// The input is at fault, in a way that is no finding in a mod: a damaged pack, say.
    #[error("{0}")]
    Input(String),
    #[error("cannot {action} `{}`: {cause}{}", path.display(), advice(cause))]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("`{}` changed during the build, so nothing was written: build again", .0.display())]
    Changed(PathBuf),
}

impl Error {
    /// The pack or manifest at `path` could not be read.
    pub fn reading(path: &Path, error: modpacker_format::Error) -> Self {
        match error {
            modpacker_format::Error::Io(cause) => {
                Self::Io { action: "read", path: path.into(), cause }
            }
            modpacker_format::Error::Signature(why) => Self::Input(why),
            other => Self::Input(format!("cannot read `{}`: {other}", path.display())),
        }
    }
}

fn advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "; free some space and try again"
        }
        io::ErrorKind::PermissionDenied | io::ErrorKind::ResourceBusy => {
            "; is it read-only, or open in another program?"
        }
        _ => "",
    }
}

pub trait Doing<T> {
    /// Names what failed: "cannot `action` `path`".
    fn doing(self, action: &'static str, path: &Path) -> Result<T, Error>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::Io { action, path: path.into(), cause })
    }
}
