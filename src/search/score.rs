//! Scores as the search holds them, and as it reports them.

use super::Parameters;
use crate::board::{Color, Outcome};

/// A win `n` plies from the root scores `WIN - n`.
pub const WIN: i32 = 30_000;
pub const INFINITE: i32 = WIN + 1;
/// Scores at least this far from zero are proven.
pub const PROVEN: i32 = WIN - 1000;

#[inline(always)]
pub fn of_outcome(outcome: Outcome, mover: Color, ply: usize) -> i32 {
    match outcome.winner() {
        None => 0,
        Some(winner) if winner == mover => WIN - ply as i32,
        Some(_) => ply as i32 - WIN,
    }
}

/// A lead counts for less the longer nobody places a piece, so that the leader ends the game
/// instead of shuffling stacks for ever.
#[inline(always)]
pub fn faded(parameters: &Parameters, evaluation: i32, plies_since_placement: usize) -> i32 {
    let idle = plies_since_placement as i32 - parameters.fade_start;
    if idle <= 0 {
        return evaluation;
    }
    evaluation * parameters.fade_plies / (parameters.fade_plies + idle)
}

/// What a line is worth to the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// 100 times the win chance minus the loss chance.
    Estimate(i32),
    /// A proven win within this many plies.
    Win(u32),
    /// A proven loss within this many plies.
    Loss(u32),
    /// A certain draw within this many plies: a level flat count, or the draw rule.
    Draw(u32),
}

impl Score {
    /// From -100 to 100, the ends included for proven results.
    pub fn cp(self) -> i32 {
        match self {
            Self::Estimate(cp) => cp,
            Self::Win(_) => 100,
            Self::Loss(_) => -100,
            Self::Draw(_) => 0,
        }
    }
}
