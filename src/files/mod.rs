//! The one rule for every command that writes a file: check the target before the work, take the lock
//! before reading, refuse a file that another run holds or that changed since it was read, and name the
//! file in every error.
//!
//! A [`Target`] is replaced whole, so that a kill leaves either the old contents or the new. An
//! [`Appender`] grows by one write at a time, and a [`GameFile`] is an appender for PTN.

#![allow(dead_code, unused_imports)]

mod append;
mod games;
mod lock;
mod place;
mod replace;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::path::Path;

use anyhow::Result;

pub use append::{Appender, open_log};
pub use games::GameFile;
pub use lock::remove_working_files;
pub use place::{distinct, is_same_file};
pub use replace::Target;
pub use replace::{Draft, Stamp};

/// Replaces a file whose contents took no long work and do not depend on what it held.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    Target::claim(path)?.write(bytes)
}

pub fn replace_with<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut target = Target::claim(path)?;
    let mut draft = target.draft()?;
    let value = write(&mut draft)?;
    draft.commit().map(|()| value)
}

pub fn check_target(path: &Path) -> Result<()> {
    Target::claim(path).map(drop)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
