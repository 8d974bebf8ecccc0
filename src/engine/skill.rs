//! Weaker play that errs as people do: it looks less far ahead, and misjudges moves by a little each.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Limits, Line, Network, Report};
use crate::board::{Move, Position, Prospects, Roads, Zones};
use crate::cpu::Portable;
use crate::eval::{Evaluator, RoadFeatures};
use crate::search::Candidates;

#[derive(Clone, Copy)]
struct Level {
    depth: u32,
    /// How many of the most natural moves it weighs up.
    candidates: i32,
    /// The standard deviation of its misjudgements, in evaluation units.
    error: f32,
    /// The chance that on a given turn it thinks only of its own plans.
    absent_minded: f64,
}

const LEVELS: [Level; 9] = [
    Level { depth: 1, candidates: 40, error: 1350.0, absent_minded: 0.7 },
    Level { depth: 1, candidates: 22, error: 420.0, absent_minded: 0.2 },
    Level { depth: 1, candidates: 15, error: 370.0, absent_minded: 0.0 },
    Level { depth: 1, candidates: 11, error: 190.0, absent_minded: 0.0 },
    Level { depth: 1, candidates: 8, error: 100.0, absent_minded: 0.0 },
    Level { depth: 2, candidates: 8, error: 98.0, absent_minded: 0.0 },
    Level { depth: 2, candidates: 8, error: 50.0, absent_minded: 0.0 },
    Level { depth: 3, candidates: 8, error: 36.0, absent_minded: 0.0 },
    Level { depth: 4, candidates: 8, error: 40.0, absent_minded: 0.0 },
];
/// Only the absent-minded levels weigh up a move that ranks this far below the best.
const UNTHINKABLE: i32 = 1200;
/// People soon learn the swap by heart, so the other levels weigh up many moves in it and hardly misjudge them.
const ERROR_IN_THE_SWAP: f32 = 8.0;
/// Bounds the rare position in which even a shallow search explodes.
const MOST_NODES: u64 = 5000;

/// One turn at a level below full strength. It depends on the seed and the position alone.
#[derive(Clone, Copy)]
pub struct Handicap<'a> {
    level: Level,
    seed: u64,
    position: &'a Position,
}

impl<'a> Handicap<'a> {
    /// `None` at full strength.
    pub fn new(skill: u8, seed: u64, position: &'a Position) -> Option<Self> {
        let mut level = *LEVELS.get(skill as usize - 1)?;
        if position.in_swap() && level.absent_minded == 0.0 {
            (level.error, level.candidates) = (ERROR_IN_THE_SWAP, LEVELS[0].candidates);
        }
        Some(Self { level, seed, position })
    }

    pub fn candidates(&self) -> Candidates {
        let widest_gap = if self.level.absent_minded > 0.0 { i32::MAX } else { UNTHINKABLE };
        Candidates { count: self.level.candidates, widest_gap }
    }

    /// How much better than it is the move looks.
    pub fn misjudgement(&self, mv: Move) -> i32 {
        // Three uniform numbers make a bell curve without tails, so no move is wildly misjudged.
        let mut rng = dice(self.seed, self.position, mv);
        ((0..3).map(|_| rng.random_range(-1.0..1.0)).sum::<f32>() * self.level.error) as i32
    }

    /// `limits`, narrowed to what the level can do.
    pub fn narrow(&self, limits: &Limits) -> Limits {
        let depth = limits.depth.unwrap_or(u32::MAX).min(self.level.depth);
        let nodes = limits.nodes.unwrap_or(u64::MAX).min(MOST_NODES);
        Limits { depth: Some(depth), nodes: Some(nodes), ..limits.clone() }
    }

    /// On an absent-minded turn, what someone who has not noticed the opponent's roads would play and
    /// think.
    pub fn careless_turn(&self, network: Option<&Arc<Network>>) -> Option<Report> {
        let position = self.position;
        if !dice(self.seed, position, Move::NONE).random_bool(self.level.absent_minded)
            || position.winning_move().is_some()
        {
            return None;
        }
        let mut evaluator = Evaluator::default();
        evaluator.start(network, 0);
        let unseen = Prospects { distances: [Prospects::FAR; 2], ..Prospects::default() };
        let seen = RoadFeatures::of(Portable, position, Move::NONE);
        let road_features =
            RoadFeatures { roads: [seen.roads[0], Roads::default()], theirs: unseen, threat: None, ..seen };
        let mut moves = Vec::new();
        evaluator.rank(Portable, position, &road_features, Zones::EVERYWHERE, &mut moves);
        let mv = moves.into_iter().max_by_key(|ranked| ranked.prior() + self.misjudgement(ranked.mv()))?.mv();
        let value = evaluator.evaluate(Portable, position, &road_features).0;
        let lines = vec![Line::new(
            value,
            vec![mv],
            evaluator.expected_flat_lead(Portable, position),
            evaluator.wdl(value, position.rules()),
        )];
        Some(Report {
            depth: 1,
            selective_depth: 1,
            nodes: 1,
            lines,
            evaluation: evaluator.kind(),
            ..Report::default()
        })
    }
}

/// Random numbers that depend on the seed, the position and the move alone.
pub(super) fn dice(seed: u64, position: &Position, mv: Move) -> ChaCha8Rng {
    let seed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ position.key() ^ position.ply() as u64;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(mv.bits().into());
    rng
}
