//! `waystone selfplay`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::common::{self, parse_evaluation, parse_fraction, parse_komi, parse_shard, parse_size};
use crate::board::Rules;
use crate::engine::Evaluation;
use crate::notation::printable;
use crate::train::selfplay::{self, Settings, Totals};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  waystone selfplay --size 6 --positions 1000000 --output 6x6.games")]
pub struct Args {
    /// The file to create or add to
    #[arg(long, short)]
    output: PathBuf,
    #[command(flatten)]
    games: Games,
    /// Play share I of N of the seed's games
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (u64, u64),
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

#[derive(clap::Args)]
pub struct Games {
    /// Board size
    #[arg(long, default_value = "6", value_parser = parse_size)]
    size: Rules,
    /// How many positions to add
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    positions: u64,
    /// Nodes a move
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The chance, from 0 to 1, that a side which is well ahead plays another plausible move
    #[arg(long, default_value_t = 0.0, value_parser = parse_fraction)]
    slips: f32,
    /// Play at this komi alone [default: a mix from 0 to 4]
    #[arg(long, value_parser = parse_komi, allow_hyphen_values = true)]
    komi: Option<i64>,
    /// Chooses the games; those that the file already holds are skipped
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Games at once [default: every core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Games {
    pub fn settings(&self, output: PathBuf) -> Result<Settings> {
        Ok(Settings {
            rules: self.size.with_half_komi(self.komi.unwrap_or(0))?,
            fixed_komi: self.komi.is_some(),
            output,
            positions: self.positions,
            nodes: self.nodes,
            slips: self.slips.into(),
            seed: self.seed,
            shard: (0, 1),
            threads: common::threads(self.threads),
            evaluation: Evaluation::Network,
            network: None,
        })
    }
}

pub fn run(args: Args) -> Result<()> {
    let Args { shard, evaluation, network, .. } = args;
    let settings = Settings { shard, evaluation, network, ..args.games.settings(args.output)? };
    let (started, bar) = (Instant::now(), common::progress_bar(settings.positions, "positions"));
    let stop = common::stop_on_interrupt()?;
    let totals = selfplay::run(&settings, &stop, &move |totals| bar.set_position(totals.positions))?;
    if args.json {
        return common::print_json(&totals);
    }
    let seconds = started.elapsed().as_secs_f64();
    let (Totals { games, positions, nodes }, file) = (totals, printable(&settings.output.to_string_lossy()));
    let speed = nodes as f64 / seconds / settings.threads as f64;
    let effort = format!("in {seconds:.0} s, at {speed:.0} nodes a second on each thread");
    Ok(writeln!(io::stdout(), "Added {games} games and {positions} positions to {file} {effort}.")?)
}
