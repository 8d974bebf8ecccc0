//! `waystone report`

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use ahash::AHashSet;
use anyhow::{Context, Result, ensure};

use super::common;
use super::matches::{keys, table};
use crate::arena::Tally;
use crate::arena::record::{self, Entry};

const EXAMPLES: &str = "\
Examples:
  waystone report shard-*.ptn
  waystone report shard-*.ptn --json --sprt elo0=0 elo1=10";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// PTN files; a game that several of them hold counts once
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Test the first engine, which has White in round 1, against the second: elo0=E elo1=E [alpha=0.05] [beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let sprt = keys::sprt(&args.sprt)?;
    let (mut tally, mut seen) = (Tally::default(), AHashSet::new());
    let mut matches = AHashSet::new();
    let (mut unfinished, mut repeated, mut broken) = (0, 0, 0);
    for path in &args.files {
        let failure = || format!("cannot read {}", path.display());
        for entry in record::read(File::open(path).with_context(failure)?) {
            match entry.with_context(failure)? {
                Entry::Finished { result, digest } if seen.insert(digest) => {
                    tally.add(&result);
                    if result.event.starts_with(record::EVENT) {
                        matches.insert(result.event);
                    }
                }
                Entry::Finished { .. } => repeated += 1,
                Entry::Unfinished => unfinished += 1,
                Entry::Broken(error) => {
                    common::print_error(&error.context(path.display().to_string()));
                    broken += 1;
                }
            }
        }
    }
    for (count, kind) in [(unfinished, "unfinished"), (repeated, "repeated")] {
        if count > 0 {
            writeln!(io::stderr(), "warning: {kind} games left out: {count}")?;
        }
    }
    if matches.len() > 1 {
        let doubt = "their settings may differ, or their games repeat";
        writeln!(io::stderr(), "warning: this table merges {} separate matches; {doubt}", matches.len())?;
    }
    for name in tally.rebuilt() {
        writeln!(io::stderr(), "warning: engine {name} did not have the same files in all these games")?;
    }
    let summary = tally.summary(sprt);
    ensure!(summary.games > 0, "there is no finished game to report on");
    let engines = summary.engines.len();
    ensure!(
        sprt.is_none() || engines == 2,
        "an SPRT needs exactly 2 engines, and these games have {engines}"
    );
    table::print(&summary, args.json)?;
    ensure!(broken == 0, "unreadable games left out: {broken}");
    Ok(())
}
