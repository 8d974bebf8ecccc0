//! What it takes to play a move that comes from elsewhere in place of a search.

use std::time::Duration;

use rand_chacha::ChaCha8Rng;

use super::{Engine, Limits, Line, Report, Style, Wdl, skill};
use crate::board::Move;
use crate::cpu::Portable;
use crate::eval::Evaluator;
use crate::game::Game;
use crate::search::Budget;

/// On each thread. It is about twice the speed in `docs/performance.md`, as too high a guess is the safe one.
const NODES_PER_SECOND: f64 = 1_500_000.0;

impl Engine {
    pub(crate) fn style(&self) -> Style {
        self.style
    }

    /// A generous guess at the nodes of a search within these limits. `None` if it has no end.
    pub(crate) fn expected_nodes(&self, game: &Game, limits: &Limits) -> Option<u64> {
        let within =
            |time: Duration| (time.as_secs_f64() * NODES_PER_SECOND * self.threads.len() as f64) as u64;
        let guesses = [
            limits.nodes,
            limits.soft_nodes.map(|nodes| nodes.saturating_mul(2)),
            // No iteration doubles the nodes on average.
            limits.depth.map(|depth| 2_u64.saturating_pow(depth).saturating_mul(16)),
            limits.time.map(within),
            limits.clock.map(|clock| within(Budget::new(clock, self.move_overhead, game.position()).target)),
        ];
        guesses.into_iter().flatten().min()
    }

    /// Random numbers that depend on the seed and the position alone.
    pub(crate) fn dice(&self, game: &Game) -> ChaCha8Rng {
        skill::dice(self.seed.unwrap_or(self.game_seed), game.position(), Move::NONE)
    }

    /// It has no nodes, and its depth is the length of the line.
    pub(crate) fn report_without_search(&self, game: &Game, moves: Vec<Move>, wdl: Wdl) -> Report {
        let (mut evaluator, depth) = (Evaluator::default(), moves.len() as u32);
        evaluator.start(self.network_for(&game.rules()).as_ref(), 0);
        let lines = vec![Line::new(0, moves, evaluator.expected_flat_lead(Portable, game.position()), wdl)];
        Report { depth, selective_depth: depth, lines, evaluation: evaluator.kind(), ..Report::default() }
    }
}
