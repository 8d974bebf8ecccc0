//! A fixed search whose node count is the engine's signature: equal on every platform and CPU tier.

use super::{Engine, Limits, Report, Stop};
use crate::game::Game;

pub const DEFAULT_DEPTH: u32 = 14;

/// From our own games: a TPS and its half komi.
const POSITIONS: &[(&str, i64)] = &[
    ("2,x2/x3/x2,1 1 2", 0),
    ("x,1,x,2/2,x3/1,x,2,x/1,2,1,x 1 5", 0),
    ("x3,2/x,1,21,x/2,2,2,x/112,1,x,1 1 9", 0),
    ("x4,2/2,x4/x,2,x3/1,1C,2C,x2/x,2,1,1,1 1 6", 4),
    ("x4,2/2,x4/x,2,x3/1,1C,112C,x2/1,x,12,x,1 1 9", 4),
    ("x4,2/x,1221C,x3/x,1,x,2,x/1,1,2,2,x/12C,12,1,1,1 2 13", 4),
    ("2,x5/x2,2,x3/x2,2,x3/x,2,1C,1,1,x/x,2,1,x3/1,1,2,x3 1 7", 4),
    ("x4,2,2/x,1221C,x4/1,x,2C,12,1,1/x,2,1,1,x2/x,2,2,1,x2/1,2,x4 1 13", 4),
    ("2,2,x4/x,2,x4/x,2,12,1,x2/1,222221C,12,1,1,1/1,2C,x,1,x2/1,12,x4 1 19", 4),
    ("2,x,2,1,1,2/1,1,1,1,x,2/1,2,12,12,22221S,2/2,x,1,1,2C,2/1,1,1,2S,221C,221/2,1,x2,2,2 1 28", 4),
    ("2,x6/x4,2,x2/x2,2,x,1,x2/x3,2,1,2,x/x,2,1,1,1,2,x/x2,1,x4/1,x6 1 8", 4),
    ("1,x3,1,x2/x4,1,x2/x3,12,x,2,x/x2,1,1,112,x2/x3,121,1C,2,2/2,2,2,x,121C,x2/x4,1,x,2 1 17", 4),
    ("x6,2/x,1,1,2,1,1,2/x,1C,1,1C,x,221,21/x4,21,1,2C/x2,2,22,2C,1112,1/x,2,12,2,2,1,1/x6,1 2 25", 4),
    ("1,x7/x4,1,2,x2/x4,1,1,2,x/x4,1,1,x2/x,2,2,2,2C,1,x2/x4,2,1,x2/x8/x7,2 1 9", 4),
    (
        "x6,21,1/x2,2,1,1,1,2C,2/x,1,2,2,21C,2,2,2/x,1,1,2,2,1,2,2/x2,1,1,2,1,1,2/x3,1,x2,2,2/x4,1,1,2,1C/1,x5,2,2 1 22",
        4,
    ),
    (
        "x,2,x,1,x3,2/x,2,x,1,1,x3/x,2,x2,112,x3/x,2,2,2,1,1,x2/x,2221C,x,2,x,12,1,x/x,2,1,x,221C,x,121,x/21,221,1,12C,x,1,21,x/1,2,x4,1,2 1 33",
        4,
    ),
];

pub fn games() -> impl Iterator<Item = Game> {
    POSITIONS.iter().map(|&(tps, half_komi)| Game::from_tps(tps, half_komi).expect("a valid bench position"))
}

/// Searches one of `games` from a clean state.
pub fn search(engine: &mut Engine, game: &Game, depth: u32) -> Report {
    engine.new_game();
    engine.search(game, &Limits::depth(depth), &Stop::new(), |_| {})
}
