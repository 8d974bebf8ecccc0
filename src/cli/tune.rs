//! `waystone tune`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use serde_json::{Map, json};

use super::common::{self, parse_komi, parse_shard, parse_size};
use crate::board::Rules;
use crate::train::tune::{self, Dimension, Outcome, Settings};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  waystone tune runs/pruning --only rank_gap_base,rank_gap_factor --pairs 2000"
)]
pub struct Args {
    /// The folder for the run's files; the same command goes on from what it holds
    folder: PathBuf,
    /// Board size
    #[arg(long, default_value = "6", value_parser = parse_size)]
    size: Rules,
    /// Komi, in flats
    #[arg(long, default_value = "2", value_parser = parse_komi, allow_hyphen_values = true)]
    komi: i64,
    /// Nodes a move
    #[arg(long, default_value_t = 30_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Pairs of games in the whole run, over all its shards
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    pairs: u64,
    /// Tune these parameters alone [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Chooses the openings and the steps
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play share I of N of the pairs
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (u64, u64),
    /// Games at once [default: every core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the values as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let Args { folder, nodes, pairs, only, seed, shard, .. } = args;
    let (rules, threads) = (args.size.with_half_komi(args.komi)?, common::threads(args.threads));
    let settings = Settings { folder, rules, nodes, pairs, only, seed, shard, threads };
    let bar = common::progress_bar(pairs, "pairs");
    let outcome = tune::run(&settings, &common::stop_on_interrupt()?, &|played| bar.set_position(played));
    bar.finish_and_clear();
    let Outcome { pairs: played, values } = outcome?;
    if args.json {
        let values =
            Map::from_iter(values.into_iter().map(|(dimension, value)| (dimension.name, value.into())));
        return common::print_json(&json!({ "pairs": played, "values": values }));
    }
    let mut out = io::stdout();
    writeln!(out, "// After {played} of {pairs} pairs:")?;
    for (Dimension { name, start, least, most, step }, value) in values {
        writeln!(out, "{name} = {value}, {least}..={most}, step {step}; // was {start}")?;
    }
    Ok(())
}
