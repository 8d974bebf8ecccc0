//! The one rule for every command that writes a file: check the target before the work, take the lock
//! before reading, refuse a file that another run holds or that changed since it was read, and name the
//! file in every error.
//!
//! A [`Target`] is replaced whole, so that a kill leaves either the old contents or the new. An
//! [`Appender`] grows by one write at a time, and a [`GameFile`] is an appender for PTN. [`Replaceable`]
//! says which games a command's output may take the place of.

mod append;
mod cut;
mod games;
mod guard;
mod lines;
mod lock;
mod place;
mod replace;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;

pub use append::{Appender, open_log};
pub use games::GameFile;
pub use guard::{Inventory, Replaceable, hash};
pub use lines::cut_lines;
pub use lock::remove_working_files;
pub use place::{distinct, is_printed_to, is_same_file};
pub use replace::{Stamp, Target};

/// Replaces a file whose contents took no long work and do not depend on what it held.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    Target::claim(path)?.write(bytes)
}
