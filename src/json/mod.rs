//! Results as the command line prints them with `--json`. Each type implements `serde::Serialize`, and
//! the manual of its command describes the fields.

mod analysis;
mod position;
mod tinue;

pub use analysis::Analysis;
pub use position::Position;
use serde::Serialize;
pub use tinue::Tinue;

use crate::board::Move;
use crate::game::Game;

/// The fields that every result has.
#[derive(Clone, Debug, Serialize)]
struct State {
    tps: String,
    result: Option<String>,
    repetition: bool,
}

impl State {
    fn of(game: &Game) -> Self {
        let result = game.result().map(|result| result.to_string());
        Self { tps: game.tps(), result, repetition: game.is_drawn_by_repetition() }
    }
}

fn spelled(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}
