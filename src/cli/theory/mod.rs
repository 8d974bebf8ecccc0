//! `waystone theory`

mod grow;
mod show;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::common::tidy_on_interrupt;
use super::start::read_theory;
use crate::files::Target;
use crate::theory::{Theory, describe};

const EXAMPLES: &str = "\
Examples:
  waystone theory grow 6x6.theory --size 6 --komi 2 --positions 15000
  waystone theory grow 6x6.theory --positions 20000 --db my.db --min-rating 1600
  waystone theory merge 6x6.theory first.theory second.theory
  waystone theory show 6x6.theory
  waystone theory show";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Search the opening positions that matter most, or go on with a file
    Grow(Box<grow::Args>),
    /// Add theories to another, which is created if need be
    Merge {
        file: PathBuf,
        #[arg(value_name = "THEORY", required = true)]
        others: Vec<PathBuf>,
    },
    /// Print the main lines of theories, and how fair their rules are
    Show(show::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Grow(args) => grow::run(&args),
        Command::Merge { file, others } => merge(&file, &others),
        Command::Show(args) => show::run(&args),
    }
}

fn merge(file: &Path, others: &[PathBuf]) -> Result<()> {
    tidy_on_interrupt()?;
    let mut target = Target::claim(file)?;
    let mut merged = (!target.is_empty()).then(|| read_theory(file)).transpose()?;
    for path in others {
        let other = read_theory(path)?;
        let merged = merged.get_or_insert_with(|| Theory::new(other.rules()));
        let (ours, theirs) = (describe(&merged.rules()), describe(&other.rules()));
        ensure!(ours == theirs, "{} is for {theirs}, but the theory before it is for {ours}", path.display());
        merged.merge(&other);
    }
    merged.map_or(Ok(()), |mut merged| grow::save(&mut target, &mut merged))
}
