//! `waystone play`: a game against the engine in the terminal.

mod help;
mod prompt;
mod rematch;
mod scoresheet;
mod table;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use prompt::say;
use scoresheet::{Scoresheet, Sighting};
use table::Table;

use super::common::parse_color;
use super::input::{Input, Loaded};
use crate::board::{Color, Rules};
use crate::engine::Engine;
use crate::play::Duel;
use crate::tei::Profile;

const DEFAULT_SIZE: i64 = 5;
const DEFAULT_LEVEL: u8 = 1;

const EXAMPLES: &str = "\
Examples:
  waystone play                                        A first game, on 5x5
  waystone play --size 6 --color black --skill 10      At full strength, moving second
  waystone play game.ptn                               Carry on from the end of a saved game
  waystone play game.ptn --ply 20 --skill 5 --seed 7   Try again from an earlier point";

/// How well the engine plays.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct Strength {
    /// The level, from 1 for a beginner to 10 for full strength [default: 10]
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(1..=i64::from(Engine::FULL_SKILL)))]
    pub skill: Option<u8>,
    /// Makes the levels below 10 repeat their choices [default: they vary]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(Profile::MAX_SEED)))]
    seed: Option<u32>,
}

impl Strength {
    pub fn profile(self) -> Profile {
        Profile { skill: self.skill.unwrap_or(Engine::FULL_SKILL), seed: self.seed, ..Profile::default() }
    }
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("source", |arg| arg.help("A PTN or TPS file, or a TPS, a link or moves in quotes, to carry on from [default: a new 5x5 game]")))]
#[command(mut_arg("skill", |arg| arg.help("The level, from 1 for a beginner to 10 for full strength [default: 1, or that of a saved game]")))]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Your colour: white or black [default: the one to move]
    #[arg(long, value_parser = parse_color)]
    color: Option<Color>,
    #[command(flatten)]
    strength: Strength,
}

pub fn run(mut args: Args) -> Result<()> {
    let source = args.input.file().map(Sighting::of).transpose()?;
    let loaded = load(&mut args.input)?;
    let saved = Duel::opponent_in(&loaded.record);
    let person = args.color.or(saved.map(|(color, _)| !color)).unwrap_or(loaded.game.to_move());
    let level = args.strength.skill.or(saved.map(|(_, level)| level)).unwrap_or(DEFAULT_LEVEL);
    let mut duel = Duel::new(loaded.game, person, level)?;
    duel.set_seed(args.strength.seed.map(u64::from));
    let whole_file = source.filter(|_| !loaded.is_one_of_several && args.input.ply.is_none());
    Table::new(duel, Scoresheet::new(loaded.record, whole_file))?.play()
}

fn load(input: &mut Input) -> Result<Loaded> {
    ensure!(
        input.source.as_deref() != Some(Path::new("-")),
        "your moves come from stdin, so the game cannot"
    );
    if input.source.is_none() && input.size.is_none() {
        input.size = Some(Rules::new(DEFAULT_SIZE)?);
    }
    // `save` may replace a file, so its game is read whole, wherever a link in it points.
    let first =
        input.games(input.file().is_none(), false).next().context("there is no game to carry on from")?;
    let loaded = first?.map_err(|broken| broken.error)?;
    if loaded.is_one_of_several {
        say("The file has several games. This is the first.")?;
    }
    Ok(loaded)
}
