//! A position's games and verdicts side by side, as `waystone explore --json` prints them.

use serde::Serialize;

use super::counter::{Count, Example, Table, falling};
use super::key::Key;
use super::verdict::Verdict;
use crate::board::Move;
use crate::game::Game;

#[derive(Serialize)]
pub struct Exploration {
    tps: String,
    #[serde(flatten)]
    pub total: Count,
    /// The commonest first, and then those that only the engine knows, best first.
    pub moves: Vec<Row>,
    pub top_games: Vec<NamedGame>,
    pub recent_games: Vec<NamedGame>,
}

#[derive(Serialize)]
pub struct Row {
    #[serde(rename = "move", serialize_with = "spelled")]
    pub mv: Move,
    #[serde(flatten)]
    pub count: Count,
    pub engine: Option<Verdict>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NamedGame {
    pub id: u32,
    pub white: Option<String>,
    pub black: Option<String>,
    pub white_rating: Option<u16>,
    pub black_rating: Option<u16>,
    pub result: Option<String>,
    pub date: Option<String>,
    #[serde(rename = "move")]
    pub next: Option<String>,
}

fn spelled<S: serde::Serializer>(mv: &Move, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(mv)
}

impl Exploration {
    /// `name` gives the name of one of [`super::Facts::players`]. Of two verdicts on one move, the first counts.
    pub fn new<E>(
        game: &Game,
        table: &Table,
        verdicts: &[Verdict],
        name: impl Fn(u32) -> Result<Option<String>, E>,
    ) -> Result<Self, E> {
        let mut moves: Vec<Row> =
            table.moves.iter().map(|&(mv, count)| Row { mv, count, engine: None }).collect();
        let mut keys: Vec<u64> = moves.iter().map(|row| Key::after(game.position(), row.mv)).collect();
        for &verdict in verdicts {
            let key = Key::after(game.position(), verdict.mv);
            match keys.iter().position(|&known| known == key) {
                Some(row) => _ = moves[row].engine.get_or_insert(verdict),
                None => {
                    keys.push(key);
                    moves.push(Row { mv: verdict.mv, count: Count::default(), engine: Some(verdict) });
                }
            }
        }
        let score = |row: &Row| row.engine.map_or(0, |verdict| 2 * verdict.wdl.win + verdict.wdl.draw);
        moves[table.moves.len()..].sort_by_cached_key(|row| falling(score(row), None));
        let named = |Example { id, facts, next }: &Example| {
            let [white_rating, black_rating] = facts.ratings.map(|rating| (rating > 0).then_some(rating));
            Ok(NamedGame {
                id: *id,
                white: name(facts.players[0])?,
                black: name(facts.players[1])?,
                white_rating,
                black_rating,
                result: facts.result.map(|result| result.to_string()),
                date: facts.day.map(|day| day.to_string()),
                next: next.map(|mv| mv.to_string()),
            })
        };
        Ok(Self {
            tps: game.tps(),
            total: table.total,
            moves,
            top_games: table.best_rated.iter().map(named).collect::<Result<_, E>>()?,
            recent_games: table.latest.iter().map(named).collect::<Result<_, E>>()?,
        })
    }
}
