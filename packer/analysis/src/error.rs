use std::io;
use std::path::{Path, PathBuf};

/// Wrong usage, or a system error. A mistake in a mod is a finding instead.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    /// Bad input that is not a finding in a mod, such as a damaged pack.
    #[error("{0}")]
    Input(String),
    /// A refusal that `--force` overrides, and what the command then does. Other front ends show
    /// the refusal alone.
    #[error("{refusal}; `--force` {effect}")]
    NeedsForce { refusal: String, effect: &'static str },
    #[error("cannot {action} `{}`: {cause}{}", path.display(), advice(cause))]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("`{}` changed during the build, so nothing was written: build again", .0.display())]
    Changed(PathBuf),
    #[error("the work was cancelled")]
    Cancelled,
}

impl Error {
    /// The mod in `folder` has errors that stop a command other than `check`.
    pub fn has_errors(folder: &Path, first: &crate::Finding) -> Self {
        let place =
            if first.at.path == "." { String::new() } else { format!(" at {}", first.at.brief()) };
        Self::Input(format!(
            "`{}` has errors, which `modpacker check` shows; the first is{place}: {}",
            folder.display(),
            first.message
        ))
    }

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

/// Why a path that the config names cannot be used. A missing one reads the same on every system.
pub(crate) fn why_unusable(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => "it does not exist".into(),
        _ => cause.to_string(),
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

pub trait IoContext<T> {
    /// Names what failed: "cannot `action` `path`".
    fn context(self, action: &'static str, path: &Path) -> Result<T, Error>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn context(self, action: &'static str, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::Io { action, path: path.into(), cause })
    }
}
