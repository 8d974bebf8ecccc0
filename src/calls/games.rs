//! One game, opened.

use serde::Serialize;

use super::error::{CallError, MOST_PLIES};
use super::track::{Track, write_start};
use crate::game::Game;
use crate::notation::ptn::PtnGame;
use crate::notation::{excerpt, write_komi};
use crate::review::remove_notes;

pub struct Record {
    pub record: PtnGame,
    pub game: Game,
}

impl Record {
    pub fn read(ptn: &str) -> Result<Self, CallError> {
        let record = ptn.parse::<PtnGame>()?;
        if record.main.plies.len() > MOST_PLIES {
            return Err(CallError::TooLong);
        }
        Ok(Self { game: Game::from_ptn(&record)?, record })
    }
}

/// A game to step through.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Game"))]
pub struct GameData {
    names: [String; 2],
    facts: Vec<String>,
    start: String,
    track: Track,
    /// For each position.
    comments: Vec<Vec<String>>,
}

impl GameData {
    pub fn new(mut record: PtnGame, game: &Game) -> Self {
        remove_notes(&mut record);
        let (names, facts) = (names(&record), facts(&record, game));
        let of_plies = record.main.plies.into_iter().map(|ply| ply.comments);
        let comments = std::iter::once(record.main.comments).chain(of_plies).collect();
        Self { names, facts, start: write_start(game), track: Track::new(game, 0), comments }
    }
}

/// A line for a list of games.
pub fn title(record: &PtnGame, game: &Game) -> String {
    let [white, black] = names(record).map(|name| excerpt(&name).to_string());
    let length = match game.moves().len().div_ceil(2) {
        0 => "a position".to_owned(),
        1 => "1 move".to_owned(),
        moves => format!("{moves} moves"),
    };
    let facts =
        [format!("{white} vs {black}")].into_iter().chain(result(record, game)).chain([size(game), length]);
    facts.collect::<Vec<_>>().join(" · ")
}

pub fn names(record: &PtnGame) -> [String; 2] {
    [("Player1", "White"), ("Player2", "Black")].map(|(tag, side)| record.tag(tag).unwrap_or(side).to_owned())
}

fn result(record: &PtnGame, game: &Game) -> Option<String> {
    let stated = record.main.result.as_deref().or(record.tag("Result")).filter(|&result| result != "*");
    let on_board = game.outcome().map(|outcome| outcome.to_string());
    on_board.or(stated.map(str::to_owned)).or(game.result().map(|draw| draw.to_string()))
}

fn size(game: &Game) -> String {
    format!("{0}×{0}", game.rules().size())
}

fn facts(record: &PtnGame, game: &Game) -> Vec<String> {
    let komi = Some(game.rules().half_komi())
        .filter(|&komi| komi != 0)
        .map(|komi| format!("komi {}", write_komi(komi)));
    let tags = ["Event", "Date"].map(|name| record.tag(name).map(str::to_owned));
    [result(record, game), Some(size(game)), komi].into_iter().chain(tags).flatten().collect()
}
