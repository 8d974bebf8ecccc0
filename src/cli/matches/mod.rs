//! `waystone match`

pub mod keys;
mod play;
pub mod table;
pub mod variant;

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum, value_parser};

use super::common::{self, parse_seconds, parse_shard};
use super::input::warn_of_komi;
use crate::arena::book::{Book, BookFormat, Order};
use crate::arena::{Conditions, Format, Settings};
use crate::board::Rules;
use crate::files::is_same_file;
use variant::Variant;

const KEYS_AND_EXAMPLES: &str = "\
Engine keys:
  path=FILE           The program (required)
  name=TEXT           Its name in the results [default: its file name]
  arg=TEXT            Its arguments, split at spaces
  dir=FOLDER          Where it runs, and where path= is looked for first
  option.NAME=VALUE   A TEI option
  tc=10+0.1           Seconds for the game, plus an increment
  tc=40/1:30+0.1      The same for every 40 moves, here in minutes and seconds
  timemargin=MILLISECONDS
                      How late a move may be without losing on time [default: 0]
  nodes=N  depth=N  movetime=MILLISECONDS
                      Limits for each move, with or without tc=
  cmd=, args=, plies= and st=SECONDS are read as in fastchess.

Examples:
  waystone match -s 6 --komi 2 -g 200 -e path=./new -e path=./old --all-engines tc=10+0.1
  waystone match -g 4000 -c 4 --sprt elo0=0 elo1=10 --ptnout test.ptn --resume \\
      -e path=./new -e path=./old --all-engines nodes=20000";

#[derive(clap::Args)]
#[command(after_help = KEYS_AND_EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    engines: Engines,
    /// Keys for every engine that does not set them itself
    #[arg(long, visible_alias = "each", value_name = "KEY=VALUE", num_args = 0..)]
    all_engines: Vec<String>,
    #[command(flatten)]
    variant: Variant,
    /// Games in the whole match
    #[arg(long, short, value_parser = value_parser!(u64).range(1..=100_000_000))]
    games: u64,
    /// Games at once
    #[arg(long, short, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Who plays whom
    #[arg(long, default_value = "round-robin")]
    format: FormatName,
    /// Test the first engine against the second (Racetrack tests the second), and stop at a verdict:
    /// elo0=E elo1=E [alpha=0.05] [beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Openings, each played with both colours [default: the embedded book, shuffled]
    #[arg(long, short, value_name = "FILE")]
    book: Option<PathBuf>,
    /// How the book is written
    #[arg(long, default_value = "move-list", requires = "book")]
    book_format: BookFormat,
    /// Begin at this opening, counted from 1
    #[arg(long, value_name = "N", conflicts_with = "shuffle_book", value_parser = value_parser!(u32).range(1..))]
    book_start: Option<u32>,
    /// Play the openings in random order
    #[arg(long)]
    shuffle_book: bool,
    /// Chooses the order of a shuffled book
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Add each finished game to this file
    #[arg(long, value_name = "FILE")]
    ptnout: Option<PathBuf>,
    /// Play only the games that --ptnout does not hold yet, also those of a newly listed engine
    #[arg(long, requires = "ptnout")]
    resume: bool,
    /// Resume although an engine's files have changed, because it still plays the same
    #[arg(long, requires = "resume")]
    mix_builds: bool,
    /// Play share I of N of the game pairs
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (u64, u64),
    /// How long an engine may take to answer when no clock is running [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// A game this long is a draw [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=10_000))]
    max_plies: Option<u16>,
    /// End a game when both engines agree on the winner: score=CP [moves=3]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    adjudicate: Vec<String>,
    /// Draw a game when both engines find it level: [score=0] [movecount=1] [movenumber=0]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    draw: Vec<String>,
    /// Add all TEI traffic to this file
    #[arg(long, short, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormatName {
    RoundRobin,
    Gauntlet,
    BookTest,
    Sprt,
}

/// The words after each `--engine`. Clap's derive cannot keep the occurrences of a flag apart.
struct Engines(Vec<Vec<String>>);

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let flag = Arg::new("engine").long("engine").short('e').value_name("KEY=VALUE").required(true);
        command
            .arg(flag.num_args(0..).action(ArgAction::Append).help("An engine and its keys; once for each"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self(occurrences.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

impl Args {
    fn book(&self, rules: Rules) -> Result<Book> {
        let book = match &self.book {
            Some(path) => {
                let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
                Book::read(file, self.book_format, rules).with_context(|| path.display().to_string())?
            }
            None => Book::embedded(rules)?,
        };
        Ok(match self.book_start {
            Some(start) => book.in_order(Order::StartingAt(start as usize - 1)),
            None if self.shuffle_book || self.book.is_none() => book.shuffled(self.seed),
            None => book,
        })
    }

    fn refuse_overwrites(&self) -> Result<()> {
        let files = [("--book", &self.book), ("--ptnout", &self.ptnout), ("--log", &self.log)];
        for (at, (flag, path)) in files.iter().enumerate() {
            for (other_flag, other) in &files[..at] {
                if let Some(path) = path.as_deref().filter(|&path| is_same_file(Some(path), other.as_deref()))
                {
                    bail!("{other_flag} and {flag} both name {}", path.display());
                }
            }
        }
        Ok(())
    }

    fn settings(&self) -> Result<Settings> {
        self.refuse_overwrites()?;
        let usual = Conditions::new(self.variant.rules()?);
        let conditions = Conditions {
            max_plies: self.max_plies.map_or(usual.max_plies, usize::from),
            timeout: self.timeout.unwrap_or(usual.timeout),
            win_rule: keys::win_rule(&self.adjudicate)?,
            draw_rule: keys::draw_rule(&self.draw)?,
            ..usual
        };
        let entrant = |(words, place): (&Vec<String>, u32)| {
            keys::entrant(words, &self.all_engines).with_context(|| format!("engine {place}"))
        };
        let entrants = self.engines.0.iter().zip(1..).map(entrant).collect::<Result<Vec<_>>>()?;
        ensure!(self.format != FormatName::Sprt || entrants.len() == 2, "an SPRT needs exactly 2 engines");
        let plain = Settings::new(conditions, entrants, self.book(conditions.rules)?, self.games);
        Ok(Settings {
            format: match self.format {
                FormatName::RoundRobin | FormatName::Sprt => Format::RoundRobin,
                FormatName::Gauntlet => Format::Gauntlet,
                FormatName::BookTest => Format::BookTest,
            },
            sprt: keys::sprt(&self.sprt)?,
            concurrency: self.concurrency.into(),
            shard: self.shard,
            ptn_file: self.ptnout.clone(),
            resume: self.resume,
            mix_builds: self.mix_builds,
            log_file: self.log.clone(),
            ..plain
        })
    }
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.settings()?;
    if args.format == FormatName::Sprt && settings.sprt.is_some() {
        common::note("note: the SPRT tests the first engine; Racetrack's tests the second");
    }
    if settings.ptn_file.is_some() {
        warn_of_komi(&settings.conditions.rules);
    }
    play::play(settings, args.json)
}
