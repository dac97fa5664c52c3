//! What a caller gets instead.

use std::fmt;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file or the options are wrong, or past a limit.
    Invalid,
    /// Time or memory ran out.
    Unknown,
    /// A fault in cmodel.
    Internal,
}

/// It displays as the message that the command line gives.
///
/// ```
/// let error = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints: x / 2 == 3").unwrap_err();
/// assert_eq!(error.kind(), cmodel::ErrorKind::Invalid);
/// assert!(error.to_string().starts_with("<text>:2:16: error:"));
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    pub(super) kind: ErrorKind,
    pub(super) message: String,
}

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message.trim_end())
    }
}

impl std::error::Error for Error {}
