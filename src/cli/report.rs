//! `waystone report`

use std::fs::File;
use std::path::PathBuf;

use ahash::{AHashMap, AHashSet};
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
    /// PTN files; a repeat of a game counts once
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Test the first engine, which has White in round 1, against the second: elo0=E elo1=E [alpha=0.05] [beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Rate all games under one name together, even if the engine's files or settings differed
    #[arg(long)]
    mix_builds: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

/// By name, the checksums of the files and of the settings of each engine that has played under it.
#[derive(Default)]
struct Versions(AHashMap<String, Vec<(u32, Option<u32>)>>);

impl Versions {
    /// Numbers a player that is not the first of its name. Older files do not give the settings.
    fn tell_apart(&mut self, result: &mut FinishedGame) {
        for (side, build) in result.builds.into_iter().flatten().enumerate() {
            let settings = result.setup.map(|setup| setup.settings[side]);
            let known = self.0.entry(result.players[side].clone()).or_default();
            let is_same = |other: &(u32, Option<u32>)| {
                other.0 == build && other.1.zip(settings).is_none_or(|(theirs, ours)| theirs == ours)
            };
            let number = known.iter().position(is_same).unwrap_or_else(|| {
                known.push((build, settings));
                known.len() - 1
            });
            if number > 0 {
                result.players[side] += &format!(" ({})", number + 1);
                result.digest = result.digest.wrapping_add((number as u64) << (32 * side));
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
                Ok(Some(mut result)) if seen.insert((result.event.clone(), result.round, result.digest)) => {
                    if !args.mix_builds {
                        versions.tell_apart(&mut result);
                    }
                    tally.add(&result);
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
            log::warn!("{kind} left out: {count}");
        }
    }
    if matches.len() > 1 {
        log::warn!("this table merges {} matches whose rules, openings or limits differ", matches.len());
    }
    if versions.0.values().any(|known| known.len() > 1) {
        common::note(
            "Engines that share a name but not their files or settings are numbered; --mix-builds merges them.",
        );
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
