//! Errors as C sees them.

use std::ffi::{CString, c_char};
use std::path::Path;

use modpacker_format::Error as Cause;

/// What kind of error it is. Later versions may add kinds.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A file is missing, or the system cannot read it.
    Io = 1,
    /// A file is no pack, or a text is no public key.
    WrongKind,
    /// A later modpacker wrote the pack.
    NewerFormat,
    /// The pack is cut short or altered.
    Damaged,
    /// There is no such table, record or file.
    NotFound,
    /// A record does not fit the type that it is read as.
    Shape,
    /// A mod does not fit the game, or the pack does not fit generated code.
    Refused,
    /// A signature is missing, or does not hold.
    Signature,
    /// A pointer is NULL, or a text is not UTF-8.
    Argument,
    /// A fault in modpacker itself.
    Internal,
}

impl ErrorKind {
    pub(crate) fn of(cause: &Cause) -> Self {
        match cause {
            Cause::Io(_) => Self::Io,
            Cause::WrongKind(_) => Self::WrongKind,
            Cause::NewerFormat(_) => Self::NewerFormat,
            Cause::Damaged(_) | Cause::Path(_) => Self::Damaged,
            Cause::NotFound(_) => Self::NotFound,
            Cause::Shape(_) => Self::Shape,
            Cause::Refused(_) => Self::Refused,
            Cause::Signature(_) => Self::Signature,
            _ => Self::Internal,
        }
    }
}

/// Why a function failed. Free it with `modpacker_error_free`.
#[repr(C)]
pub struct Error {
    /// For your code.
    pub kind: ErrorKind,
    /// For a player: a sentence without its full stop.
    pub message: *const c_char,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: &str) -> Box<Self> {
        let message = CString::new(message.replace('\0', "\u{fffd}")).expect("it has no zero byte");
        Box::new(Self { kind, message: message.into_raw() })
    }

    pub(crate) fn internal() -> Box<Self> {
        Self::new(ErrorKind::Internal, "the game's data cannot be read: modpacker has a fault")
    }

    /// For what happens while the pack at `path` is opened or added. JavaScript gives bytes no path.
    pub(crate) fn at(path: &str) -> impl Fn(Cause) -> Box<Self> {
        let path = if path.is_empty() { None } else { Some(Path::new(path)) };
        move |cause| Self::new(ErrorKind::of(&cause), &cause.for_players(path))
    }
}

impl From<Cause> for Box<Error> {
    fn from(cause: Cause) -> Self {
        Error::new(ErrorKind::of(&cause), &cause.for_players(None))
    }
}

impl Drop for Error {
    fn drop(&mut self) {
        // SAFETY: `new` made it with `into_raw`, and C only reads it.
        drop(unsafe { CString::from_raw(self.message.cast_mut()) });
    }
}

/// Frees an error, and its message.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_error_free(error: Option<Box<Error>>) {
    drop(error);
}
