use std::io::ErrorKind;
use std::path::Path;

use crate::FORMAT;

/// Why a pack, a manifest or a part of one could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read or write.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is of some other kind. Holds the kind that was expected.
    #[error("it is not a {0}")]
    WrongKind(&'static str),
    /// A later modpacker wrote the file. Holds its format version.
    #[error("it has format {0}, but this version reads up to format {FORMAT}: update modpacker")]
    NewerFormat(u32),
    /// The file is cut short or altered. Says where.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// The pack holds no such record or file. Says which.
    #[error("it holds no {0}")]
    NotFound(String),
    /// A record is whole, but does not fit the type that was asked for.
    #[error("the record does not fit the type: {0}")]
    Shape(String),
    /// A path that not every system can hold. Says why.
    #[error("{0}")]
    Path(String),
    /// A mod cannot be laid on a game, or a pack does not fit generated code. Says why.
    #[error("{0}")]
    Refused(String),
    /// A patch's target is another release, or was edited. Holds each file that is in the way, and why.
    #[error("it is not the release that the patch updates, or it was edited: {}", .0.join("; "))]
    Conflict(Vec<String>),
    /// A signature is missing, or does not hold. Says why.
    #[error("{0}")]
    Signature(String),
}

pub(crate) const PUBLIC_KEY: &str = "public key";

impl Error {
    /// A sentence to show. `path` is that of the pack which was being opened or added, if any.
    pub fn for_players(&self, path: Option<&Path>) -> String {
        let subject = path.map_or("the game's data".into(), |it| format!("“{}”", it.display()));
        match self {
            Self::Refused(why) | Self::Signature(why) => why.clone(),
            Self::WrongKind(PUBLIC_KEY) => format!("the key for {subject} is not a {PUBLIC_KEY}"),
            Self::NotFound(what) => format!("{subject} has no {what}"),
            Self::Io(error) if error.kind() == ErrorKind::NotFound => {
                format!("{subject} is missing")
            }
            error => format!("{subject} cannot be read: {error}"),
        }
    }
}

/// Refuses a format version that this crate does not know.
pub(crate) fn readable(format: u32) -> Result<(), Error> {
    match format {
        0 => Err(Error::Damaged("its format version is 0".into())),
        1..=FORMAT => Ok(()),
        _ => Err(Error::NewerFormat(format)),
    }
}
