//! A position and its moves.

use serde::Serialize;

use super::state::State;
use crate::board::Move;
use crate::game::Game;

/// What `waystone show --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Position {
    size: u8,
    komi: serde_json::Number,
    #[serde(flatten)]
    state: State,
    legal_moves: Vec<Move>,
}

impl Position {
    /// The position at the end of `game`.
    pub fn new(game: &Game) -> Self {
        let half_komi = game.rules().half_komi();
        let fractional = serde_json::Number::from_f64(half_komi as f64 / 2.0).filter(|_| half_komi % 2 != 0);
        Self {
            size: game.rules().size(),
            komi: fractional.unwrap_or((half_komi / 2).into()),
            state: State::of(game),
            legal_moves: game.legal_moves(),
        }
    }
}
