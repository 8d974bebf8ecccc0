//! `waystone show`

use std::io::{self, Write};

use anyhow::Result;

use super::common::print_json;
use super::drawing;
use super::identity::identified;
use super::input::Input;
use crate::json;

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

pub fn run(args: Args) -> Result<()> {
    args.input.for_each(|loaded| {
        if args.json {
            print_json(&identified(&loaded, json::Position::new(&loaded.game))?)?;
        } else {
            writeln!(io::stdout(), "{}TPS: {}", drawing::draw_loaded(&loaded), loaded.game.tps())?;
        }
        Ok(true)
    })
}
