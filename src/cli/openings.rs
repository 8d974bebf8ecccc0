//! `waystone openings`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::value_parser;

use super::common;
use super::matches::variant::Variant;
use super::output::Force;
use crate::arena::openings::{self, Settings};
use crate::board::Move;
use crate::files::Replaceable;
use crate::review::spaced;

const MOST_PLIES: usize = 20;

const EXAMPLES: &str = "\
Examples:
  waystone openings --size 6 --komi 2 --output book.txt
  waystone openings --size 5 --count 100 --plies 4 --nodes 100000 --margin 5";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    variant: Variant,
    /// How many lines to find
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The length of each line [default: 6, or 3 on size 3]
    #[arg(long, value_parser = value_parser!(u8).range(1..=MOST_PLIES as i64))]
    plies: Option<u8>,
    /// Nodes for the search that judges a line
    #[arg(long, default_value_t = 8000, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    nodes: u64,
    /// The largest gap between the two sides' chances of winning, in percentage points
    /// [default: 30, or 100 on size 3]
    #[arg(long, value_parser = value_parser!(u8).range(0..=100))]
    margin: Option<u8>,
    /// Chooses the lines; a seed gives the same book on any number of threads
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Searches at once [default: every core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write the book to this file in place of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args) -> Result<()> {
    let rules = args.variant.rules()?;
    // The 3x3 board has few lines, and a search soon sees who wins most of them.
    let is_tiny = rules.size() == 3;
    let settings = Settings {
        rules,
        lines: args.count as usize,
        plies: args.plies.unwrap_or(if is_tiny { 3 } else { 6 }).into(),
        nodes: args.nodes,
        margin: args.margin.unwrap_or(if is_tiny { 100 } else { 30 }).into(),
        seed: args.seed,
        threads: common::threads(args.threads),
    };
    let path = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    let output = args.force.claim(path, Replaceable::Lines(is_opening))?;
    let bar = common::progress_bar(100, "per cent");
    let lines =
        openings::generate(&settings, &move |spent, planned| bar.set_position(100 * spent / planned))?;
    let advice =
        if settings.margin < 100 { "try other --plies or a wider --margin" } else { "try other --plies" };
    let worst = lines.iter().map(|line| line.imbalance).max();
    let worst = worst.with_context(|| format!("no line is balanced at this size and komi; {advice}"))?;
    common::note(format_args!("Found {} lines, all within {worst} points of even.", lines.len()));
    if lines.len() < settings.lines {
        log::warn!("that is fewer than {}; {advice}", settings.lines);
    }
    let text: String = lines.iter().map(|line| spaced(&line.moves) + "\n").collect();
    match output {
        Some(mut target) => target.write(text.as_bytes()),
        None => Ok(io::stdout().write_all(text.as_bytes())?),
    }
}

fn is_opening(line: &str) -> bool {
    line.split_whitespace().enumerate().all(|(ply, word)| ply < MOST_PLIES && word.parse::<Move>().is_ok())
}
