//! Scores positions and ranks moves, from the side of the player to move.

mod classic;
mod outlook;
mod wdl;

pub use outlook::Outlook;
pub use wdl::Wdl;

use crate::board::{Bitboard, Move, Position};
use crate::cpu::Tier;

/// An evaluation is the log-odds of the mover's expected score, times this.
pub const SCALE: i32 = 256;
/// No evaluation is further from zero.
pub const LIMIT: i32 = 8000;

/// Evaluates the positions along one search path.
#[derive(Default)]
pub struct Evaluator {}

impl Evaluator {
    /// Notes a move that changed `touched`.
    #[inline(always)]
    pub fn push(&mut self, _touched: Bitboard) {}

    #[inline(always)]
    pub fn pop(&mut self) {}

    #[inline(always)]
    pub fn evaluate<T: Tier>(&mut self, _tier: T, position: &Position, outlook: &Outlook) -> i32 {
        classic::evaluate(position, outlook).clamp(-LIMIT, LIMIT)
    }

    /// Gives each move a prior: the logarithm of its odds of being best, times `SCALE`.
    #[inline(always)]
    pub fn rank<T: Tier>(
        &self,
        _tier: T,
        position: &Position,
        outlook: &Outlook,
        moves: &[Move],
        priors: &mut [i32],
    ) {
        for (prior, &mv) in priors.iter_mut().zip(moves) {
            *prior = classic::prior(position, outlook, mv);
        }
    }
}
