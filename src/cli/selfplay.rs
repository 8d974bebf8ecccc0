//! `waystone selfplay`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::common::{self, parse_evaluation, parse_komi, parse_shard, parse_size};
use crate::board::Rules;
use crate::engine::{Evaluation, Stop};
use crate::train::selfplay::{self, Settings, Totals};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  waystone selfplay --size 6 --positions 1000000 --output 6x6.games")]
pub struct Args {
    /// Board size
    #[arg(long, default_value = "6", value_parser = parse_size)]
    size: Rules,
    /// The file to create or add to
    #[arg(long, short)]
    output: PathBuf,
    /// How many positions to add
    #[arg(long, default_value_t = 1_000_000)]
    positions: u64,
    /// Nodes a move, checked between iterations
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Play at this komi alone [default: a mix from 0 to 4]
    #[arg(long, value_parser = parse_komi, allow_hyphen_values = true)]
    komi: Option<i64>,
    /// Chooses the games; those that the file already holds are skipped
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play share I of N of the seed's games
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (u64, u64),
    /// Games at once [default: every core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// `network` or `classic`
    #[arg(long, default_value = "network", value_parser = parse_evaluation)]
    evaluation: Evaluation,
    /// Play with this network in place of the embedded one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let settings = Settings {
        rules: args.size.with_half_komi(args.komi.unwrap_or(0))?,
        fixed_komi: args.komi.is_some(),
        output: args.output,
        positions: args.positions,
        nodes: args.nodes,
        seed: args.seed,
        shard: args.shard,
        threads: args.threads.map_or_else(common::all_cores, usize::from),
        evaluation: args.evaluation,
        network: args.network,
    };
    let started = Instant::now();
    let totals = play_with_progress(&settings, &common::stop_on_interrupt()?)?;
    if args.json {
        return common::print_json(&totals);
    }
    let seconds = started.elapsed().as_secs_f64();
    let (Totals { games, positions, nodes }, file) = (totals, settings.output.display());
    let speed = nodes as f64 / seconds / settings.threads as f64;
    let effort = format!("in {seconds:.0} s, at {speed:.0} nodes a second on each thread");
    Ok(writeln!(io::stdout(), "Added {games} games and {positions} positions to {file} {effort}.")?)
}

pub fn play_with_progress(settings: &Settings, stop: &Stop) -> Result<Totals> {
    let bar = common::progress_bar(settings.positions, "positions");
    let totals = selfplay::run(settings, stop, &|totals| bar.set_position(totals.positions));
    bar.finish_and_clear();
    totals
}
