//! The Openings panel: a position's theory, and what was played in it.

use serde::Serialize;

use super::error::CallError;
use super::games::{Record, title};
use super::track::write_start;
use crate::board::{Color, Move};
use crate::explorer::{Count, Exploration, Key, NamedGame, Query, Row, Seats, Table, Verdict, results_named};
use crate::game::Game;
use crate::notation::{excerpt, parse_komi};
use crate::theory::{describe, load_shipped, shipped_rules};

/// More than the panel has fields.
const MOST_FILTERS: usize = 16;

/// Games to explore: a server's database, or those that were dropped on the page.
pub trait Collection {
    /// Also gives the names in `query` that are known to play in no game.
    fn explore(
        &self,
        game: &Game,
        query: &Query,
        verdicts: &[Verdict],
    ) -> Result<(Exploration, Vec<String>), CallError>;
}

/// A collection that holds the games themselves.
pub trait Library: Collection {
    fn ptn(&self, id: u32) -> Result<String, CallError>;
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Sources {
    has_database: bool,
    /// The name and the PTN of each empty board that has theory.
    boards: Vec<[String; 2]>,
}

impl Sources {
    pub fn new(has_database: bool) -> Self {
        let board = |&rules: &_| [describe(&rules).replace('x', "×"), write_start(&Game::new(rules))];
        Self { has_database, boards: shipped_rules().iter().map(board).collect() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Explored {
    key: String,
    /// Whether there is theory for these rules, in this position or not.
    has_theory: bool,
    total: Continuation,
    moves: Vec<Continuation>,
    top_games: Vec<NamedGame>,
    recent_games: Vec<NamedGame>,
    notices: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Continuation {
    r#move: Option<Move>,
    games: u32,
    /// White's wins, the draws and Black's wins.
    results: [u32; 3],
    rating: Option<u32>,
    /// The same three by theory, in thousandths.
    chances: Option<[u32; 3]>,
}

impl Continuation {
    fn new(mv: Option<Move>, count: &Count, chances: Option<[u32; 3]>) -> Self {
        Self { r#move: mv, games: count.games(), results: count.results(), rating: count.rating(), chances }
    }
}

pub fn spell_key(key: u64) -> String {
    format!("{key:016x}")
}

pub fn key(game: &Game) -> String {
    spell_key(Key::of(game.position()).value)
}

/// Each of `filters` is `name=value`, with the name of the command line's flag.
pub fn explore(
    game: &Game,
    filters: &[String],
    games: Option<&dyn Collection>,
) -> Result<Explored, CallError> {
    let mut notices = Vec::new();
    let book = load_shipped(&game.rules()).map_err(|cause| notices.push(cause)).ok().flatten();
    let verdicts = book.map_or(Vec::new(), |book| book.verdicts(game.position()));
    let (found, strangers) = match games {
        Some(games) => games.explore(game, &query(filters)?, &verdicts)?,
        None => {
            (Exploration::new(game, &Table::default(), &verdicts, |_| Ok::<_, CallError>(None))?, Vec::new())
        }
    };
    notices.extend(strangers.iter().map(|name| format!("“{}” plays in none of the games", excerpt(name))));
    let for_white = |Verdict { wdl, .. }| if game.to_move() == Color::White { wdl } else { wdl.flipped() };
    let row = |row: &Row| {
        let chances = row.engine.map(for_white).map(|wdl| [wdl.win, wdl.draw, wdl.loss]);
        Continuation::new(Some(row.mv), &row.count, chances)
    };
    Ok(Explored {
        key: key(game),
        has_theory: book.is_some(),
        total: Continuation::new(None, &found.total, None),
        moves: found.moves.iter().map(row).collect(),
        top_games: found.top_games,
        recent_games: found.recent_games,
        notices,
    })
}

fn query(filters: &[String]) -> Result<Query, CallError> {
    if filters.len() > MOST_FILTERS {
        return Err(format!("there may be {MOST_FILTERS} filters").into());
    }
    let mut query = Query::default();
    for filter in filters {
        let (name, value) = filter.split_once('=').unwrap_or((filter, ""));
        let refusal = || format!("the filter {} cannot be “{}”", excerpt(name), excerpt(value));
        set(&mut query, name, value).ok_or_else(refusal)?;
    }
    Ok(query)
}

fn set(Query { names, bots, rest }: &mut Query, name: &str, value: &str) -> Option<()> {
    let mut seat = |seats| names.push((seats, vec![value.to_owned()]));
    match name {
        "player" => seat(Seats::Either),
        "white" => seat(Seats::White),
        "black" => seat(Seats::Black),
        "min-rating" => rest.min_rating = Some(value.parse().ok()?),
        "max-rating" => rest.max_rating = Some(value.parse().ok()?),
        "since" => rest.since = Some(value.parse().ok()?),
        "until" => rest.until = Some(value.parse().ok()?),
        "result" => rest.results = results_named(value)?,
        "komi" => rest.half_komi = Some(parse_komi(value).ok()?.try_into().ok()?),
        "tournament" => rest.only_tournaments = true,
        "bots" => *bots = Some(if value == "no" { Seats::Neither } else { Seats::Either }),
        _ => return None,
    }
    Some(())
}

/// A game that the panel listed.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Located {
    title: String,
    ptn: String,
    /// Where it first reached the position.
    ply: usize,
}

pub fn locate(ptn: String, wanted: &str) -> Result<Located, CallError> {
    let Record { record, game } = Record::read(&ptn)?;
    let mut walked = game.truncated(0);
    let ply =
        game.moves().iter().take_while(|&&mv| key(&walked) != wanted && walked.play(mv).is_ok()).count();
    Ok(Located { title: title(&record, &game), ptn, ply })
}
