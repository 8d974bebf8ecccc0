//! The command line: one file for each subcommand, and the only code that prints.

mod analysis_ptn;
mod analyze;
mod annotate;
mod bench;
mod calibrate;
mod common;
mod db;
mod drawing;
mod explain;
mod explore;
mod filters;
mod games;
mod identity;
mod improve;
mod input;
mod interrupt;
mod matches;
mod openings;
mod output;
mod perft;
mod play;
mod playtak;
mod prepare;
mod prose;
mod puzzles;
mod report;
mod selfplay;
mod serve;
mod show;
mod sources;
mod start;
mod tei;
mod theory;
mod tinue;
mod train;
mod tune;
mod workers;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::notation::printable;

const EXAMPLES: &str = "\
Examples:
  waystone analyze game.ptn --ply 20        The best moves at one point of a game
  waystone annotate game.ptn --html g.html  Mark a game's mistakes, with a report to click through
  waystone tinue puzzle.ptn                 Look for a forced road
  waystone serve                            Play in a browser, or connect PTN Ninja
  waystone                                  Speak TEI to a GUI or a match runner";

/// A strong engine for the board game Tak, on every board size and komi.
#[derive(Parser)]
#[command(name = "waystone", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Speak TEI on stdin and stdout (the default)
    Tei(tei::Args),
    /// Draw a position with its stacks, reserves, threats and result
    Show(show::Args),
    /// Find the best moves in a position
    Analyze(analyze::Args),
    /// Mark the mistakes and forced roads of whole games
    Annotate(annotate::Args),
    /// Mine games for exercises
    Puzzles(puzzles::Args),
    /// Prove or refute a forced road
    Tinue(tinue::Args),
    /// Keep games in a database, and find them again
    Db(Box<db::Args>),
    /// List what is played in a position, and what is best
    Explore(Box<explore::Args>),
    /// Find where an opponent's openings go wrong, and what to answer
    Prepare(Box<prepare::Args>),
    /// Grow a tree of deeply searched openings
    Theory(theory::Args),
    /// Play against the engine in the terminal
    Play(play::Args),
    /// Serve a board to play on, and TEI over WebSocket
    Serve(serve::Args),
    /// Play on playtak.com as a bot
    Playtak(Box<playtak::Args>),
    /// Download a player's games from playtak.com
    Games(games::Args),
    /// Play TEI engines against each other
    Match(matches::Args),
    /// Merge the PTN files of a match into one table
    Report(report::Args),
    /// Generate a book of balanced openings
    Openings(openings::Args),
    /// Play games against itself to make training data
    Selfplay(selfplay::Args),
    /// Train a network on self-play games
    Train(train::Args),
    /// Play, train and test in a loop, keeping each network that beats the last
    Improve(improve::Args),
    /// Compare the reported winning chances with the results of self-play games
    Calibrate(calibrate::Args),
    /// Tune the search's parameters by games against itself
    Tune(tune::Args),
    /// Count move paths
    Perft(perft::Args),
    /// Search fixed positions, and print the node count and speed
    Bench(bench::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command line.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("WAYSTONE_LOG", "warn"))
        .format(|out, record| {
            let level = record.level().as_str().to_lowercase().replace("warn", "warning");
            writeln!(out, "{level}: {}", printable(&record.args().to_string()))
        })
        .init();
    match run(parse().command.unwrap_or(Command::Tei(tei::Args::default()))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if common::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            common::print_error(&error);
            ExitCode::FAILURE
        }
    }
}

fn parse() -> Cli {
    // The shells of Windows leave wildcards to the program.
    Cli::try_parse_from(wild::args_os()).unwrap_or_else(|error| {
        // The error quotes an argument, which may be the name of any file that a wildcard matched.
        let tamed = wild::args_os().map(|argument| printable(&argument.to_string_lossy()));
        Cli::try_parse_from(tamed).err().unwrap_or(error).exit()
    })
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Tei(args) => tei::run(args),
        Command::Show(args) => show::run(args),
        Command::Analyze(args) => analyze::run(args),
        Command::Annotate(args) => annotate::run(args),
        Command::Puzzles(args) => puzzles::run(args),
        Command::Tinue(args) => tinue::run(args),
        Command::Db(args) => db::run(*args),
        Command::Explore(args) => explore::run(*args),
        Command::Prepare(args) => prepare::run(*args),
        Command::Theory(args) => theory::run(args),
        Command::Play(args) => play::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Playtak(args) => playtak::run(*args),
        Command::Games(args) => games::run(args),
        Command::Match(args) => matches::run(args),
        Command::Report(args) => report::run(args),
        Command::Openings(args) => openings::run(args),
        Command::Selfplay(args) => selfplay::run(args),
        Command::Train(args) => train::run(args),
        Command::Improve(args) => improve::run(args),
        Command::Calibrate(args) => calibrate::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Perft(args) => perft::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Completions { shell } => {
            // The generator panics on a failed write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "waystone", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}
