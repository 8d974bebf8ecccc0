//! `waystone db info`

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use ahash::AHashMap;
use anyhow::Result;
use console::style;
use serde::Serialize;

use crate::board::Rules;
use crate::cli::common::{parse_komi, parse_size, print_json};
use crate::cli::drawing::counted;
use crate::cli::filters::Selection;
use crate::database::Database;
use crate::explorer::{Count, Day};
use crate::notation::excerpt;

#[derive(clap::Args)]
pub struct Args {
    db: PathBuf,
    /// How many of the commonest players to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Only games on this board size
    #[arg(long, value_name = "N", value_parser = parse_size, help_heading = "Filters")]
    size: Option<Rules>,
    /// Only games with this komi
    #[arg(long, value_parser = parse_komi, allow_hyphen_values = true, help_heading = "Filters")]
    komi: Option<i64>,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Info {
    #[serde(flatten)]
    total: Count,
    first_date: Option<String>,
    last_date: Option<String>,
    player_count: usize,
    boards: Vec<Board>,
    players: Vec<Player>,
}

#[derive(Serialize)]
struct Board {
    size: u8,
    komi: f64,
    #[serde(flatten)]
    count: Count,
}

#[derive(Serialize)]
struct Player {
    name: String,
    games: u32,
}

pub fn run(args: Args) -> Result<()> {
    let database = Database::open(&args.db)?;
    let filter = database.filter(&args.selection.query(args.size, args.komi)?)?;
    let (mut total, mut boards) = (Count::default(), BTreeMap::<_, Count>::new());
    let (mut players, mut days) = (AHashMap::<u32, u32>::new(), None::<[Day; 2]>);
    database.find(None, &filter, |_, facts| {
        total.add(facts);
        boards.entry((facts.size, facts.half_komi)).or_default().add(facts);
        let [white, black] = facts.players;
        *players.entry(white).or_default() += 1;
        *players.entry(black).or_default() += u32::from(white != black);
        if let Some(day) = facts.day {
            days = Some(days.map_or([day; 2], |[first, last]| [first.min(day), last.max(day)]));
        }
    })?;
    let mut players: Vec<_> = players.into_iter().filter(|&(id, _)| id != 0).collect();
    players.sort_unstable_by_key(|&(id, games)| (Reverse(games), id));
    let named =
        |&(id, games): &(u32, u32)| Ok(Player { name: database.name(id)?.unwrap_or_default(), games });
    let info = Info {
        total,
        first_date: days.map(|days| days[0].to_string()),
        last_date: days.map(|days| days[1].to_string()),
        player_count: players.len(),
        boards: (boards.into_iter())
            .map(|((size, half_komi), count)| Board { size, komi: f64::from(half_komi) / 2.0, count })
            .collect(),
        players: players.iter().take(args.top).map(named).collect::<Result<_>>()?,
    };
    if args.json { print_json(&info) } else { Ok(print(&info)?) }
}

fn print(info: &Info) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let days = info.first_date.as_ref().zip(info.last_date.as_ref());
    let days = days.map(|(first, last)| format!(", from {first} to {last}")).unwrap_or_default();
    let (games, players) = (counted(info.total.games(), "game"), counted(info.player_count as u32, "player"));
    writeln!(out, "{games} of {players}{days}")?;
    if !info.boards.is_empty() {
        writeln!(out, "\n{}", style("Size  Komi     Games     White     Draws     Black").dim())?;
    }
    for Board { size, komi, count } in &info.boards {
        let (games, [white, draws, black]) = (count.games(), count.results());
        writeln!(out, "{size}x{size} {komi:>6} {games:>9} {white:>9} {draws:>9} {black:>9}")?;
    }
    if !info.players.is_empty() {
        writeln!(out, "\n{}", style("    Games  Player").dim())?;
    }
    info.players.iter().try_for_each(|player| writeln!(out, "{:>9}  {}", player.games, excerpt(&player.name)))
}
