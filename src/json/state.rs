//! The fields that every result has.

use serde::Serialize;

use crate::game::Game;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct State {
    tps: String,
    result: Option<String>,
    repetition: bool,
}

impl State {
    pub fn of(game: &Game) -> Self {
        let result = game.result().map(|result| result.to_string());
        Self { tps: game.tps(), result, repetition: game.is_drawn_by_repetition() }
    }
}
