//! Weaker play that errs as people do: it looks less far ahead, and misjudges moves by a little each.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Limits;
use crate::board::{Move, Position, Prospects};
use crate::cpu::Portable;
use crate::eval::{Evaluator, Outlook};

#[derive(Clone, Copy)]
struct Level {
    depth: u32,
    nodes: u64,
    /// The standard deviation of its misjudgements, in evaluation units.
    error: f32,
    /// The chance that on a given turn it thinks only of its own plans.
    absent_minded: f64,
}

const LEVELS: [Level; 9] = [
    Level { depth: 1, nodes: 100, error: 700.0, absent_minded: 0.55 },
    Level { depth: 1, nodes: 100, error: 560.0, absent_minded: 0.2 },
    Level { depth: 1, nodes: 100, error: 420.0, absent_minded: 0.0 },
    Level { depth: 1, nodes: 100, error: 240.0, absent_minded: 0.0 },
    Level { depth: 2, nodes: 400, error: 160.0, absent_minded: 0.0 },
    Level { depth: 2, nodes: 400, error: 90.0, absent_minded: 0.0 },
    Level { depth: 3, nodes: 1000, error: 55.0, absent_minded: 0.0 },
    Level { depth: 5, nodes: 2500, error: 35.0, absent_minded: 0.0 },
    Level { depth: 7, nodes: 8000, error: 15.0, absent_minded: 0.0 },
];

/// One turn at a level below full strength. It depends on the seed and the position alone.
#[derive(Clone, Copy)]
pub struct Handicap {
    level: Level,
    seed: u64,
}

impl Handicap {
    /// `None` at full strength.
    pub fn new(skill: u8, seed: u64, position: &Position) -> Option<Self> {
        let seed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ position.key() ^ position.ply() as u64;
        LEVELS.get(skill as usize - 1).map(|&level| Self { level, seed })
    }

    /// How much better than it is the move looks.
    pub fn misjudgement(&self, mv: Move) -> i32 {
        // Three uniform numbers make a bell curve without tails, so no move is wildly misjudged.
        let mut rng = self.dice(mv);
        ((0..3).map(|_| rng.random_range(-1.0..1.0)).sum::<f32>() * self.level.error) as i32
    }

    /// `limits`, narrowed to what the level can do. `evaluator` has been started for the position.
    pub fn narrow(&self, limits: &Limits, position: &Position, evaluator: &Evaluator) -> Limits {
        let mut narrowed = limits.clone();
        narrowed.depth = Some(limits.depth.unwrap_or(u32::MAX).min(self.level.depth));
        narrowed.nodes = Some(limits.nodes.unwrap_or(u64::MAX).min(self.level.nodes));
        // A clock may only cut the search off, or the choice of move would depend on the machine's speed.
        narrowed.steady = true;
        if limits.search_moves.is_empty() && self.dice(Move::NONE).random_bool(self.level.absent_minded) {
            narrowed.search_moves.extend(self.own_plan(position, evaluator));
        }
        narrowed
    }

    /// The move that looks best to someone who has not noticed the opponent's roads.
    fn own_plan(&self, position: &Position, evaluator: &Evaluator) -> Option<Move> {
        let unseen = Prospects { distances: [Prospects::FAR; 2], ..Prospects::default() };
        let outlook = Outlook { theirs: unseen, threat: None, ..Outlook::of(Portable, position, Move::NONE) };
        let mut moves = Vec::new();
        evaluator.rank(Portable, position, &outlook, (position.board(), position.board()), &mut moves);
        let liked = moves.into_iter().max_by_key(|&(mv, prior)| prior + self.misjudgement(mv) / 2);
        position.winning_move().or(liked.map(|(mv, _)| mv))
    }

    fn dice(&self, mv: Move) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(mv.bits().into());
        rng
    }
}
