//! The one error type.

use std::{fmt, io};

/// The result of every fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call gave no answer. Its text names the cause and, where there is one, the mend.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    source: Option<io::Error>,
}

/// The broad class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The answer is no: no such tour, an unsolvable position, no confirmed recurrence.
    NoSolution,
    /// The question or its input is malformed.
    Input,
    /// The work is past a stated limit, and was refused.
    Limit,
    /// Verification found a difference.
    Mismatch,
    /// The answer could not be written.
    Output,
    /// The observer asked to stop.
    Cancelled,
}

impl Error {
    /// An error of this kind, for callers that add checks of their own.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), source: None }
    }

    /// The broad class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts a place, such as a file name or a line, before the message.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn no_solution(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NoSolution, message)
    }
}

/// A failed write. Failed reads are [`ErrorKind::Input`], and are built where the name is known.
impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        let message = format!("cannot write the answer: {source}");
        Self { kind: ErrorKind::Output, message, source: Some(source) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_ref().map(|source| source as _)
    }
}
