//! The flag that lets a subcommand's output replace games.

use std::path::Path;

use anyhow::Result;

use super::common::tidy_on_interrupt;
use crate::files::{Replaceable, Target};

/// Flatten this into the arguments of a subcommand that replaces a file.
#[derive(clap::Args)]
pub struct Force {
    /// Replace an output file even if it holds games that would be lost
    #[arg(long)]
    force: bool,
}

impl Force {
    /// Call it before the work, so that a bad target fails at once.
    pub fn claim(&self, path: Option<&Path>, replaceable: Replaceable) -> Result<Option<Target>> {
        let Some(path) = path else { return Ok(None) };
        tidy_on_interrupt()?;
        let target = Target::claim(path)?;
        if !self.force && !target.is_empty() {
            replaceable.check(path)?;
        }
        Ok(Some(target))
    }
}
