//! How a command ends.

use modpacker_analysis::Error;

/// The exit status. Of several, the highest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Success,
    /// The input is at fault.
    Refused,
    /// Wrong usage, or the machine failed us.
    Failed,
}

/// What ends a command early.
pub(super) struct Failure(pub Status, pub String);

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let input = matches!(error, Error::Input(_) | Error::NeedsForce { .. });
        Self(if input { Status::Refused } else { Status::Failed }, error.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::from(&error)
    }
}
