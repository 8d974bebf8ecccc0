//! `waystone explore`

mod text;

use std::path::PathBuf;

use anyhow::Result;

use super::common::print_json;
use super::filters::Selection;
use super::identity::identified;
use super::input::Input;
use super::start::Start;
use super::workers::Workers;
use crate::board::Move;
use crate::database::Database;
use crate::engine::Stop;
use crate::explorer::{Exploration, Key, Table, Verdict};
use crate::game::Game;
use crate::theory::shipped_rules;

const DEFAULT_NODES: u64 = 500_000;
/// How many of its own moves a search adds.
const ENGINE_MOVES: usize = 5;

const EXAMPLES: &str = "\
Examples:
  waystone explore --moves \"a1 f6\"
  waystone explore --db my.db --size 6 --moves \"a1 f6\"
  waystone explore game.ptn --ply 6 --db my.db --black North --min-rating 1600
  waystone explore --theory 6x6.theory --moves \"a1 f6\" --json

--komi is a filter too; without it, games of every komi count.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Count the games of this database
    #[arg(long, value_name = "DB")]
    db: Option<PathBuf>,
    /// Give the verdicts of this file from `waystone theory` [default: the shipped theory]
    #[arg(long, value_name = "FILE")]
    theory: Option<PathBuf>,
    /// Search each move that has no verdict for this many nodes [default: 500000 without --db and --theory]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<()> {
    let query = args.selection.query(args.input.size, args.input.komi)?;
    let database = args.db.as_deref().map(Database::open).transpose()?;
    let games = database.as_ref().map(|database| database.filter(&query).map(|filter| (database, filter)));
    let games = games.transpose()?;
    let nodes = args.nodes.or((args.db.is_none() && args.theory.is_none()).then_some(DEFAULT_NODES));
    let search = nodes.map(|nodes| Workers::new(None).map(|workers| (workers, nodes))).transpose()?;
    let start = Start::new(&args.input, args.theory.as_deref(), || {
        let usual = games.as_ref().map_or(Ok(None), |(database, filter)| database.commonest_board(filter))?;
        Ok(usual.or(args.input.size.is_none().then(|| shipped_rules()[0])))
    })?;
    start.for_each(|loaded| {
        let game = &loaded.game;
        let table = games.as_ref().map(|(database, filter)| database.explore(game.position(), filter));
        let table = table.transpose()?.unwrap_or_default();
        let mut verdicts =
            start.theory(&game.rules()).map_or(Vec::new(), |theory| theory.verdicts(game.position()));
        if let Some((workers, nodes)) = &search {
            verdicts.extend(search_the_rest(workers, game, &table, &verdicts, *nodes));
        }
        let name = |player| database.as_ref().map_or(Ok(None), |database| database.name(player));
        let exploration = Exploration::new(game, &table, &verdicts, name)?;
        if args.json {
            print_json(&identified(&loaded, exploration)?)
        } else {
            Ok(text::print(&loaded, &exploration, database.is_some().then_some(&table))?)
        }
    })
}

/// Verdicts on the played moves that have none, and on the engine's own choices if theory gave none.
fn search_the_rest(
    workers: &Workers,
    game: &Game,
    table: &Table,
    known: &[Verdict],
    nodes: u64,
) -> Vec<Verdict> {
    let search = |jobs: &[Vec<Move>]| {
        let count = |among: &Vec<Move>| if among.is_empty() { ENGINE_MOVES } else { 1 };
        workers.map(jobs, |engine, among| {
            Verdict::search(engine, game, among, count(among), nodes, &Stop::new())
        })
    };
    let mut found = if known.is_empty() { search(&[Vec::new()]).concat() } else { Vec::new() };
    let after = |mv| Key::after(game.position(), mv);
    let judged: Vec<u64> = known.iter().chain(&found).map(|verdict| after(verdict.mv)).collect();
    let rest = table.moves.iter().filter(|(mv, _)| !judged.contains(&after(*mv)));
    found.extend(search(&rest.map(|&(mv, _)| vec![mv]).collect::<Vec<_>>()).concat());
    found
}
