//! `waystone db`

mod add;
mod games;
mod info;

use anyhow::Result;

const EXAMPLES: &str = "\
Examples:
  waystone db add my.db club/ games_anon.db
  waystone games North | waystone db add my.db -
  waystone db games my.db --player North --since 2025-01-01 > north.ptn
  waystone db games my.db game.ptn --ply 30     The games that reached this position
  waystone db info my.db";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add games to a database, which is created if need be
    Add(add::Args),
    /// Print the games that pass the filters, and that reached a position if one is given
    Games(games::Args),
    /// Count the games, and list the commonest players
    Info(info::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Add(args) => add::run(args),
        Command::Games(args) => games::run(args),
        Command::Info(args) => info::run(args),
    }
}
