//! `waystone play`: a game against the engine in the terminal.

mod scoresheet;

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use console::style;
use scoresheet::Scoresheet;

use super::common::{is_closed_pipe, print_error};
use super::drawing::{LEGEND, draw};
use super::input::{Input, Loaded};
use crate::board::{Color, Move, Rules};
use crate::engine::{Engine, Stop};
use crate::play::Duel;
use crate::tei::Profile;

const DEFAULT_SIZE: i64 = 5;
const MAX_LINE_BYTES: u64 = 4096;

const EXAMPLES: &str = "\
Examples:
  waystone play --skill 1                              A first game, on 5x5
  waystone play --size 6 --komi 2 --color black        At full strength, moving second
  waystone play game.ptn                               Carry on from the end of a saved game
  waystone play game.ptn --ply 20 --skill 5 --seed 7   Try again from an earlier point";

const HELP: &str = "\
Join two opposite edges with a road of your flats and capstones, or have more flats on top when the
board fills up or a player runs out of pieces.

  c3          Place a flat on c3; Sc3 places a wall and Cc3 a capstone
  c3>         Move the top piece of c3 to the right; < is left, + is up and - is down
  3c3+12      Lift 3 pieces from c3 and go up, dropping 1 and then 2 from the bottom
  hint        Suggest a move
  undo        Take back your last move
  resign      Give up the game
  save FILE   Write the game as PTN; `save!` also replaces a file that holds something else
  board       Show the board again
  quit        Leave";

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
#[command(mut_arg("source", |arg| arg.help("A PTN or TPS file, or a TPS in quotes, to carry on from [default: a new 5x5 game]")))]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Your colour: white or black [default: the one to move]
    #[arg(long, alias = "colour", value_parser = parse_color)]
    color: Option<Color>,
    #[command(flatten)]
    strength: Strength,
}

fn parse_color(text: &str) -> Result<Color, &'static str> {
    Color::ALL
        .into_iter()
        .find(|color| color.to_string().eq_ignore_ascii_case(text))
        .ok_or("expected `white` or `black`")
}

pub fn run(mut args: Args) -> Result<()> {
    let loaded = load(&mut args.input)?;
    let saved = Duel::opponent_in(&loaded.record);
    let person = args.color.or(saved.map(|(color, _)| !color)).unwrap_or(loaded.game.to_move());
    let level = args.strength.skill.or(saved.map(|(_, level)| level)).unwrap_or(Engine::FULL_SKILL);
    let whole_file = args.input.file().filter(|_| !loaded.is_one_of_several && args.input.ply.is_none());
    let sheet = Scoresheet::new(loaded.record, whole_file);
    let mut table = Table { duel: Duel::new(loaded.game, person, level)?, sheet };
    table.duel.set_seed(args.strength.seed.map(u64::from));

    say(format_args!(
        "You play {person} against Waystone at level {level} of 10. Type `help` for the moves and commands."
    ))?;
    say(style(LEGEND).dim())?;
    table.advance()?;
    while let Some(line) = prompt()? {
        if ["quit", "exit"].contains(&line.to_ascii_lowercase().as_str()) {
            break;
        }
        match table.obey(&line) {
            Err(error) if !is_closed_pipe(&error) => print_error(&error),
            done => done?,
        }
    }
    if table.sheet.lacks_moves_of(&table.duel) {
        say(format_args!("\nThe game was not saved, so here it is:\n\n{}", table.sheet.record(&table.duel)))?;
    }
    Ok(())
}

fn load(input: &mut Input) -> Result<Loaded> {
    ensure!(
        input.source.as_deref() != Some(Path::new("-")),
        "your moves come from stdin, so the game cannot"
    );
    if input.source.is_none() && input.size.is_none() {
        input.size = Some(Rules::new(DEFAULT_SIZE)?);
    }
    let loaded = input
        .games()?
        .next()
        .context("there is no game to carry on from")??
        .map_err(|broken| broken.error)?;
    if loaded.is_one_of_several {
        say("The file has several games. This is the first.")?;
    }
    Ok(loaded)
}

fn say(text: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// The next line, trimmed, or `None` at the end of input.
fn prompt() -> Result<Option<String>> {
    write!(io::stdout(), "{} ", style(">").bold())?;
    io::stdout().flush()?;
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 == MAX_LINE_BYTES
        && !line.ends_with(b"\n")
    {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty())
        .then(|| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned()))
}

struct Table {
    duel: Duel,
    sheet: Scoresheet,
}

impl Table {
    fn obey(&mut self, line: &str) -> Result<()> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match word.to_ascii_lowercase().as_str() {
            "" => Ok(()),
            "help" | "?" => say(format_args!("{HELP}\n\n{LEGEND}")),
            "board" => self.show(),
            "undo" => self.undo(),
            command @ ("save" | "save!") => {
                let path =
                    self.sheet.save(&self.duel, rest.trim().trim_matches(['"', '\'']), command == "save!")?;
                say(format_args!("Saved to {}.", path.display()))
            }
            _ if self.duel.ending().is_some() => bail!("the game is over; you can `undo`, `save` or `quit`"),
            "hint" => say(format_args!("Try {}.", self.duel.hint(&Stop::new()).context("there is no move")?)),
            "resign" => {
                self.duel.resign();
                self.show_ending()
            }
            _ => {
                if let Err(error) = self.duel.play_ptn(line) {
                    let pointer =
                        if line.parse::<Move>().is_err() { ". Type `help` for examples" } else { "" };
                    bail!("{error}{pointer}");
                }
                self.advance()
            }
        }
    }

    fn undo(&mut self) -> Result<()> {
        ensure!(self.duel.undo(), "you have made no move to take back");
        self.show()
    }

    /// Lets the engine move if it is its turn, and shows where the game stands.
    fn advance(&mut self) -> Result<()> {
        if self.duel.awaits_engine() {
            write!(io::stdout(), "Waystone plays ")?;
            io::stdout().flush()?;
            let mv = self.duel.reply(None, &Stop::new()).context("there is no move")?;
            self.duel.play(mv)?;
            say(style(mv).bold())?;
        }
        self.show()
    }

    fn show(&self) -> Result<()> {
        write!(io::stdout(), "\n{}", draw(self.duel.game()))?;
        self.show_ending()
    }

    fn show_ending(&self) -> Result<()> {
        let Some(ending) = self.duel.ending() else { return Ok(()) };
        say(format_args!("{} You can `undo`, `save` or `quit`.", style(ending).bold()))
    }
}
