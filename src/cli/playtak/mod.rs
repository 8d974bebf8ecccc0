//! `waystone playtak`: a bot on playtak.com.

mod connection;
mod offer;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::value_parser;

use super::common;
use crate::board::{Color, Rules};
use crate::engine::Engine;
use crate::game::Game;
use crate::play::Duel;
use crate::playtak::Archive;
use crate::playtak::bot::{Bot, Event, Policy};

const EXAMPLES: &str = "\
Ask the site's staff before you run a bot there.

Examples:
  waystone playtak --size 6 --komi 2 --time 600 --increment 10 --games 1
  waystone playtak --opponent alice --skill 4 --unrated      Play one person
  waystone playtak --accept --size 5 --min-time 300          Take other people's seeks
  waystone playtak --name StoneBot --password-file password --ptnout games.ptn";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Leave after this many games [default: play until stopped]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Add each game to this PTN file when it ends
    #[arg(long, value_name = "FILE")]
    ptnout: Option<PathBuf>,
    #[command(flatten)]
    offer: offer::Args,
    #[command(flatten)]
    strength: Strength,
    #[command(flatten)]
    connection: connection::Args,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The engine")]
struct Strength {
    /// The level, from 1 for a beginner to 10 for full strength
    #[arg(long, value_name = "LEVEL", default_value_t = Engine::FULL_SKILL, value_parser = offer::level_parser())]
    skill: u8,
    /// Threads to search with
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: usize,
    /// The size of the hash table
    #[arg(long, value_name = "MB", default_value_t = Engine::DEFAULT_HASH_MEGABYTES)]
    hash: usize,
    /// Think on the opponent's time too
    #[arg(long)]
    ponder: bool,
    /// Never think longer than this about a move [default: as the clock allows]
    #[arg(long, value_name = "SECONDS", value_parser = common::parse_seconds)]
    move_time: Option<Duration>,
}

pub fn run(args: Args) -> Result<()> {
    let Args { games, ptnout, offer, strength, connection } = args;
    let (server, history) = connection.resolve()?;
    let mut duel = Duel::new(Game::new(Rules::new(6)?), Color::White, strength.skill)?;
    duel.engine_mut().set_threads(strength.threads)?;
    duel.engine_mut().set_hash_megabytes(strength.hash)?;
    let policy = Policy {
        games,
        ponder: strength.ponder,
        longest_move: strength.move_time,
        ..offer.policy(strength.skill)?
    };
    let purpose = policy
        .seek
        .as_ref()
        .map_or("waiting for a seek to accept".to_owned(), |seek| format!("seeking {}", seek.terms));
    let mut archive = ptnout.as_deref().map(Archive::open).transpose()?;
    let (address, mut last_name) = (server.address.clone(), None);
    let stop = common::stop_on_interrupt()?;
    Bot { server, policy, duel, history }.run(&stop, |event| {
        let status = match event {
            Event::LoggedIn(name) if last_name.replace(name.clone()).is_some() => format!("Back as {name}."),
            Event::LoggedIn(name) => format!("Logged in to {address} as {name}, and {purpose}."),
            Event::Disconnected(cause, wait) => {
                format!("{cause}; trying again in {:.1} s.", wait.as_secs_f64())
            }
            Event::Finishing => "Finishing this game. Press Ctrl-C again to leave at once.".to_owned(),
            Event::Finished(game, tally) => {
                let record = game.to_ptn();
                if let Some(Err(error)) = archive.as_mut().map(|archive| archive.add(&record)) {
                    let _ = write!(io::stderr(), "This game could not be stored:\n\n{record}\n");
                    return Err(error);
                }
                return Ok(writeln!(io::stdout(), "{game} So far {tally}.")?);
            }
        };
        // A terminal that has gone is no reason to abandon a game.
        let _ = writeln!(io::stderr(), "{status}");
        Ok(())
    })
}
