//! `waystone show`

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use super::common::print_json;
use super::drawing;
use super::input::Input;
use crate::board::Move;
use crate::game::Game;

const EXAMPLES: &str = "\
Examples:
  waystone show game.ptn --ply 20
  waystone show \"x5/x5/x2,12C,x2/x5/2,x3,1 2 4\" --json
  waystone show --size 6 --komi 2 --moves \"a1 f6 c3\"";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Shown {
    size: u8,
    komi: serde_json::Number,
    tps: String,
    result: Option<String>,
    legal_moves: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    args.input.for_each(|loaded| {
        if args.json {
            print_json(&shown(&loaded.game))?;
        } else {
            writeln!(io::stdout(), "{}TPS: {}", drawing::draw_loaded(&loaded), loaded.game.tps())?;
        }
        Ok(true)
    })
}

fn shown(game: &Game) -> Shown {
    let half_komi = game.rules().half_komi();
    let fractional = serde_json::Number::from_f64(half_komi as f64 / 2.0).filter(|_| half_komi % 2 != 0);
    Shown {
        size: game.rules().size(),
        komi: fractional.unwrap_or((half_komi / 2).into()),
        tps: game.tps(),
        result: game.outcome().map(|outcome| outcome.to_string()),
        legal_moves: game.legal_moves().iter().map(Move::to_string).collect(),
    }
}
