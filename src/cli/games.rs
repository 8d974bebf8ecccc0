//! `waystone games`: a player's games from playtak.com, as PTN.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use jiff::civil::Date;

use super::common;
use super::drawing::counted;
use crate::board::Rules;
use crate::playtak::history::{Api, ApiAddress, Download, Query, Step};
use crate::playtak::wire::Trust;
use crate::playtak::{Archive, Name};

const EXAMPLES: &str = "\
Examples:
  waystone games alice --output alice.ptn       All her games; run it again to add the new ones
  waystone games alice --size 6 --opponent bob --since 2025-01-01
  waystone games alice --count 10 | waystone annotate - --player alice";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The player's name on playtak.com, in any letter case
    name: Name,
    /// Add the games to this file, and fetch only those that it lacks [default: print them]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only games on this board size
    #[arg(short, long, value_name = "N", value_parser = common::parse_size)]
    size: Option<Rules>,
    /// Only games against this player
    #[arg(long, value_name = "NAME")]
    opponent: Option<Name>,
    /// Only games from this day on, as 2025-01-31, in UTC
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    since: Option<Date>,
    /// Only games up to and including this day
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    until: Option<Date>,
    /// Only the newest N games that fit
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// The server's history API
    #[arg(long, value_name = "URL", default_value = ApiAddress::LIVE)]
    api: ApiAddress,
    /// Trust the certificates in this PEM file, instead of the public authorities
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Try a request again when it takes this long
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = common::parse_seconds)]
    timeout: Duration,
}

/// PTN's own form, with dots, is taken too.
fn parse_date(text: &str) -> Result<Date, &'static str> {
    Date::strptime("%Y-%m-%d", text.replace('.', "-")).map_err(|_| "expected a day such as 2025-01-31")
}

pub fn run(args: Args) -> Result<()> {
    let Args { name, opponent, since, until, count, .. } = args;
    ensure!(since.zip(until).is_none_or(|(since, until)| since <= until), "--since is after --until");
    let size = args.size.map(|rules| rules.size());
    let api = Api::new(args.api, &Trust::new(args.ca_file.as_deref())?, args.timeout);
    let new_file = args.output.as_deref().filter(|path| path.symlink_metadata().is_err());
    let mut archive = args.output.as_deref().map(Archive::open).transpose()?;
    let query = Query { player: name.clone(), opponent, size, since, until, count };
    let download = Download::new(query, archive.as_mut())?;

    let bar = common::progress_bar(0, "games");
    let (mut fetched, mut empty) = (0, 0);
    let ending = download.run(&api, |step| {
        match step {
            Step::Progress(done, total) => bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            }),
            Step::Game(record) => {
                match &mut archive {
                    Some(archive) => archive.add(record)?,
                    None => bar.suspend(|| writeln!(io::stdout(), "{record}"))?,
                }
                fetched += 1;
            }
            Step::Empty => empty += 1,
            Step::Unreadable(id, error) => bar.suspend(|| log::warn!("game {id} is left out: {error:#}")),
        }
        Ok(())
    });
    bar.finish_and_clear();
    drop(archive);
    if let Some(path) = new_file.filter(|_| ending.is_err() && fetched == 0) {
        let _ = std::fs::remove_file(path);
    }
    let games = format!("{} of {name}", counted(fetched, "game"));
    let empty = if empty > 0 { format!(", and left out {empty} without moves") } else { String::new() };
    match (&ending, args.output.as_ref().map(|path| path.display())) {
        (Ok(()), Some(path)) => common::note(format_args!("Added {games} to {path}{empty}.")),
        (Ok(()), None) => common::note(format_args!("Fetched {games}{empty}.")),
        (Err(_), Some(path)) if fetched > 0 => {
            common::note(format_args!("Added {games} to {path}. The same command carries on from there."));
        }
        (Err(_), _) => {}
    }
    ending
}
