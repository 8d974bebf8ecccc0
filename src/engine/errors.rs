//! Why a setting is refused.

use crate::eval::network::NetworkError;

/// A setting that was refused. The engine keeps its former value.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct SettingError {
    kind: SettingErrorKind,
    message: String,
}

/// The causes of a [`SettingError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingErrorKind {
    /// The value is too small or too large.
    OutOfRange,
    /// The machine has too little memory for it.
    OutOfMemory,
    /// The network cannot be read, or is for another board size.
    Network,
}

impl SettingError {
    pub(super) fn new(kind: SettingErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    pub(super) fn out_of_memory(what: String) -> Self {
        Self::new(SettingErrorKind::OutOfMemory, format!("there is not enough memory for {what}"))
    }

    /// The cause, for programs. The message is for people.
    pub fn kind(&self) -> SettingErrorKind {
        self.kind
    }
}

impl From<NetworkError> for SettingError {
    fn from(error: NetworkError) -> Self {
        Self::new(SettingErrorKind::Network, error.to_string())
    }
}

pub(super) fn within(what: &str, value: usize, most: usize) -> Result<usize, SettingError> {
    let refusal = || format!("{what} runs from 1 to {most}, and cannot be {value}");
    if (1..=most).contains(&value) {
        Ok(value)
    } else {
        Err(SettingError::new(SettingErrorKind::OutOfRange, refusal()))
    }
}
