//! Varies the opening at full strength: each move looks a little better or worse than it is.

use rand::RngExt;

use super::skill::dice;
use crate::board::{Move, Position};

/// Later positions differ anyway.
const VARIED_PLIES: u32 = 8;
/// In evaluation units, where 10 is about one point of score in an even game.
const MOST_NOISE: i32 = 20;

pub fn root_noise(seed: u64, position: &Position, mv: Move) -> i32 {
    if position.ply() < VARIED_PLIES { dice(seed, position, mv).random_range(0..=MOST_NOISE) } else { 0 }
}
