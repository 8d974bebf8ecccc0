//! What is known of each move at the root.

use std::cmp::Reverse;

use super::score::PROVEN;
use crate::board::Move;
use crate::eval::LIMIT;

pub struct RootMove {
    pub mv: Move,
    /// What follows `mv`, as far as it is known.
    pub pv: Vec<Move>,
    /// The last exact score, lower bound or proof of a loss, `bias` included.
    pub score: i32,
    /// A misjudgement of this move, added to unproven scores.
    pub bias: i32,
    /// How far it ranks below the best move, in prior units.
    pub rank_gap: i32,
    pub draws: bool,
    pub nodes: u64,
    /// The tinue solver's score and what follows `mv`, which stand until the search proves more.
    pub proof: Option<(i32, Vec<Move>)>,
}

impl RootMove {
    /// Returns whether the proof says more than was known.
    pub fn adopt_proof(&mut self, score: i32, pv: &[Move]) -> bool {
        let is_news = score.signum() * self.score < score.abs();
        if is_news {
            (self.score, self.pv, self.proof) = (score, pv.to_vec(), Some((score, pv.to_vec())));
        }
        is_news
    }
}

/// Orders `moves` after a pass that was cut off. That the best so far loses says nothing of the moves
/// not yet searched, so one of those takes its place, at no more than the `former` best score.
pub fn salvage(moves: &mut [RootMove], former: i32) {
    if moves.first().is_some_and(|first| first.score <= -PROVEN) {
        moves.sort_by_key(|root| Reverse(root.score.min(1 - PROVEN)));
        if moves[0].score.abs() < PROVEN {
            moves[0].score = moves[0].score.min(former.max(-LIMIT));
        }
    }
}

#[inline(always)]
pub fn biased(score: i32, bias: i32) -> i32 {
    if score.abs() >= PROVEN { score } else { (score + bias).clamp(1 - PROVEN, PROVEN - 1) }
}
