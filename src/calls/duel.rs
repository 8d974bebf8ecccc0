//! A person's game against the engine.

use serde::{Deserialize, Serialize};

use super::error::CallError;
use super::reading::Listed;
use super::track::{Choice, Track, played, write_start};
use crate::board::{Color, Rules};
use crate::game::Game;
use crate::notation::ptn::komi_warning;
use crate::play::Duel;

/// A game against the engine. Browsers have these in store, so a new field must be optional.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct SavedGame {
    size: i64,
    half_komi: i64,
    /// 0 for White and 1 for Black.
    person: usize,
    level: u8,
    moves: Vec<String>,
    resigned: Option<bool>,
}

impl SavedGame {
    pub fn duel(&self) -> Result<Duel, CallError> {
        let game = played(Game::new(Rules::new(self.size)?.with_half_komi(self.half_komi)?), &self.moves)?;
        let mut duel =
            Duel::new(game, *Color::ALL.get(self.person).ok_or("the person is player 0 or 1")?, self.level)?;
        if self.resigned == Some(true) {
            duel.resign();
        }
        Ok(duel)
    }
}

/// What the rules say of a saved game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DuelState {
    start: String,
    track: Track,
    /// Empty unless the person is to move.
    choices: Vec<Choice>,
    awaits_engine: bool,
    ending: Option<String>,
    won: bool,
    plies_after_undo: Option<usize>,
    record: Listed,
    /// About the PTN.
    warning: Option<String>,
}

impl DuelState {
    pub fn new(duel: &Duel) -> Self {
        let (game, ending) = (duel.game(), duel.ending());
        Self {
            start: write_start(game),
            track: Track::new(game, 0),
            choices: if ending.is_none() && !duel.awaits_engine() { Choice::all(game) } else { Vec::new() },
            awaits_engine: duel.awaits_engine(),
            won: ending.as_ref().is_some_and(|ending| ending.winner() == Some(duel.person())),
            ending: ending.map(|ending| ending.to_string()),
            plies_after_undo: duel.plies_after_undo(),
            record: Listed::new(&duel.to_ptn(), game),
            warning: komi_warning(game.rules().half_komi()),
        }
    }
}
