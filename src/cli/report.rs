//! `waystone report`

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::PathBuf;

use ahash::AHashSet;
use anyhow::{Context, Result, ensure};

use super::common;
use super::matches::{keys, table};
use crate::arena::Tally;
use crate::arena::record::{self, FinishedGame};
use crate::notation::ptn::Reader;

const EXAMPLES: &str = "\
Examples:
  waystone report shard-*.ptn
  waystone report shard-*.ptn --json --sprt elo0=0 elo1=10";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// PTN files; an exact repeat of a game counts once
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Test the first engine, which has White in round 1, against the second: elo0=E elo1=E [alpha=0.05] [beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

/// The checksums that each engine's files and settings have had.
#[derive(Default)]
struct Versions(BTreeMap<(String, &'static str), BTreeSet<u32>>);

impl Versions {
    fn add(&mut self, result: &FinishedGame) {
        for (kind, checksums) in
            [("files", result.builds), ("settings", result.setup.map(|setup| setup.settings))]
        {
            for (name, checksum) in result.players.iter().zip(checksums.into_iter().flatten()) {
                self.0.entry((name.clone(), kind)).or_default().insert(checksum);
            }
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let sprt = keys::sprt(&args.sprt)?;
    let (mut tally, mut seen, mut matches) = (Tally::default(), AHashSet::new(), AHashSet::new());
    let mut versions = Versions::default();
    let (mut unfinished, mut copies, mut broken) = (0, 0, 0);
    for path in &args.files {
        let failure = || format!("cannot read {}", path.display());
        for entry in Reader::new(File::open(path).with_context(failure)?) {
            let game = entry.with_context(failure)?.game.map_err(anyhow::Error::from);
            match game.and_then(|game| record::result(&game)) {
                Ok(Some(result)) if seen.insert((result.event.clone(), result.round, result.digest)) => {
                    tally.add(&result);
                    versions.add(&result);
                    matches.extend(record::parse_event(&result.event).map(|(fingerprint, _)| fingerprint));
                }
                Ok(Some(_)) => copies += 1,
                Ok(None) => unfinished += 1,
                Err(error) => {
                    common::print_error(&error.context(path.display().to_string()));
                    broken += 1;
                }
            }
        }
    }
    for (count, kind) in [(unfinished, "unfinished games"), (copies, "second copies of games")] {
        if count > 0 {
            common::note(format_args!("warning: {kind} left out: {count}"));
        }
    }
    if matches.len() > 1 {
        common::note(format_args!(
            "warning: this table merges {} matches whose rules, openings or limits differ",
            matches.len()
        ));
    }
    for ((name, kind), _) in versions.0.iter().filter(|(_, checksums)| checksums.len() > 1) {
        common::note(format_args!("warning: engine {name} did not have the same {kind} in all these games"));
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
