//! A fixed search whose node count is the engine's signature: equal on every platform and CPU tier.

use super::{Engine, Limits, Report, Stop};
use crate::game::Game;

pub const DEFAULT_DEPTH: u32 = 10;

/// From our own games: a TPS and its half komi.
const POSITIONS: &[(&str, i64)] = &[
    ("2,x2/x3/x2,1 1 2", 0),
    ("2,x3/x4/x4/x3,1 1 2", 4),
    ("2,x4/x5/x5/x5/x4,1 1 2", 4),
    ("2,x5/x6/x6/x6/x6/x5,1 1 2", 4),
    ("2,x6/x7/x7/x7/x7/x7/x6,1 1 2", 4),
    ("2,x7/x8/x8/x8/x8/x8/x8/x7,1 1 2", 4),
];

pub fn games() -> impl Iterator<Item = Game> {
    POSITIONS.iter().map(|&(tps, half_komi)| Game::from_tps(tps, half_komi).expect("a valid bench position"))
}

/// Searches one of `games` from a clean state.
pub fn search(engine: &mut Engine, game: &Game, depth: u32) -> Report {
    engine.new_game();
    engine.search(game, &Limits::depth(depth), &Stop::new(), |_| {})
}
