//! `waystone perft`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::common::print_json;
use super::identity::identified;
use super::input::Input;
use crate::board::perft;
use crate::engine::Engine;
use crate::game::Game;

const EXAMPLES: &str = "\
Examples:
  waystone perft --size 6 --depth 5
  waystone perft \"x5/x5/x2,12C,x2/x5/2,x3,1 2 4\" --depth 4 --divide --threads 2";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The length of the paths, in plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    depth: u32,
    /// Also count the paths under each first move
    #[arg(long)]
    divide: bool,
    /// Threads to count on
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=Engine::MAX_THREADS as i64))]
    threads: u16,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Counted {
    tps: String,
    result: Option<String>,
    depth: u32,
    nodes: u64,
    time_ms: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    divide: Option<BTreeMap<String, u64>>,
}

pub fn run(args: Args) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.into()).build()?;
    args.input.for_each(|loaded| {
        let counted = pool.install(|| count(&loaded.game, &args));
        if args.json {
            print_json(&identified(&loaded, counted)?)?;
        } else {
            for (mv, nodes) in counted.divide.iter().flatten() {
                writeln!(io::stdout(), "{mv}: {nodes}")?;
            }
            writeln!(
                io::stdout(),
                "depth {} in {} ms, nodes: {}",
                counted.depth,
                counted.time_ms,
                counted.nodes
            )?;
        }
        Ok(true)
    })
}

fn count(game: &Game, args: &Args) -> Counted {
    let started = Instant::now();
    let first_moves = if args.depth == 0 { Vec::new() } else { game.legal_moves() };
    let below = |mv| {
        let mut position = game.position().clone();
        position.play(mv);
        (mv.to_string(), perft(&position, args.depth - 1))
    };
    let divide: BTreeMap<String, u64> = first_moves.into_par_iter().with_max_len(1).map(below).collect();
    Counted {
        tps: game.tps(),
        result: game.result().map(|result| result.to_string()),
        depth: args.depth,
        nodes: if args.depth == 0 { 1 } else { divide.values().sum() },
        time_ms: started.elapsed().as_millis(),
        divide: args.divide.then_some(divide),
    }
}
