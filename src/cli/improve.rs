//! `waystone improve`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::matches::table::one_line;
use super::{common, selfplay, train};
use crate::train::generations::{self, Generation, Settings, Step};
use crate::train::trainer;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  waystone improve runs/6x6 --size 6 --generations 10")]
pub struct Args {
    /// The folder for the games, the candidates, the record and `best.network`
    folder: PathBuf,
    /// How many generations to add; after an interruption, the same command adds only the rest
    #[arg(long, default_value_t = 1)]
    generations: u32,
    #[command(flatten)]
    games: selfplay::Games,
    #[command(flatten)]
    recipe: train::Recipe,
    /// How many generations of games a candidate learns from
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    window: u16,
    /// Nodes a move in the match against the best network
    #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..))]
    test_nodes: u64,
    /// The most games in that match, up to two for each line of the book; without a verdict by then, the candidate is not promoted
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(2..=1_000_000))]
    test_games: u64,
}

pub fn run(args: Args) -> Result<()> {
    let selfplay = args.games.settings(PathBuf::new())?;
    let trainer = args.recipe.settings(Vec::new(), PathBuf::new(), None, 0);
    let settings = Settings {
        folder: args.folder,
        trainer: trainer::Settings { threads: selfplay.threads, ..trainer },
        selfplay,
        window: args.window.into(),
        test_nodes: args.test_nodes,
        test_games: args.test_games,
        program: std::env::current_exe().context("cannot find this executable")?,
    };
    let stop = common::stop_on_interrupt()?;
    let bar = common::progress_bar(settings.selfplay.positions, "positions");
    generations::run(&settings, args.generations as usize, &stop, &|step| {
        match step {
            Step::Playing(totals) => bar.set_position(totals.positions),
            Step::Training(epoch) => bar.set_message(format!("trained epoch {}", epoch.epoch)),
            Step::Testing(summary) => bar.set_message(one_line(summary)),
            Step::Done(Generation { generation, wins, draws, losses, promoted, .. }) => {
                let verdict = if *promoted { "promoted" } else { "not promoted" };
                let score = format!("{wins} wins, {draws} draws, {losses} losses");
                bar.suspend(|| writeln!(io::stdout(), "Generation {generation}: {score}; {verdict}."))?;
                bar.set_message("");
                bar.reset();
            }
        }
        Ok(())
    })
}
