//! Why a game cannot be read.

use std::{fmt, io};

use crate::board::IllegalMove;

/// A fault in a game, and the line of the text on which it stands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct PtnError {
    pub(crate) line: usize,
    pub(crate) kind: PtnErrorKind,
    pub(crate) cause: String,
}

/// The kinds of [`PtnError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PtnErrorKind {
    /// The text is not PTN.
    Syntax,
    /// A tag gives rules or a position that cannot be played.
    Tag,
    /// Nothing gives the size of the board.
    NoSize,
    /// The game has this size, and another was asked for.
    OtherSize(u8),
    /// A move breaks the rules.
    Illegal(IllegalMove),
    /// The game has only this many plies, and a later position was asked for.
    PastTheEnd(usize),
    /// The game has no branch with the label that was asked for.
    NoBranch,
    /// A link holds no game, or is damaged.
    Link,
    /// A game is too large to hold, so nothing after it is read.
    TooLarge,
    /// The source failed, so nothing more is read.
    Read(io::ErrorKind),
}

impl PtnError {
    /// A fault of syntax.
    pub(crate) fn new(line: usize, cause: impl ToString) -> Self {
        PtnErrorKind::Syntax.at(line, cause)
    }

    /// The line, counted from 1. `None` if the fault is in something that no text gave.
    pub fn line(&self) -> Option<usize> {
        (self.line > 0).then_some(self.line)
    }

    /// What kind of fault it is. The message says more.
    pub fn kind(&self) -> PtnErrorKind {
        self.kind
    }
}

impl PtnErrorKind {
    pub(crate) fn at(self, line: usize, cause: impl ToString) -> PtnError {
        PtnError { line, kind: self, cause: cause.to_string() }
    }
}

impl fmt::Display for PtnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line() {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// A `Reader` fails with one of its own limits, or with the error of its source.
impl From<io::Error> for PtnError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| PtnErrorKind::Read(error.kind()).at(0, error))
    }
}
