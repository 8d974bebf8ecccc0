//! Shares a clock out over the moves of a game.

use std::time::Duration;

use super::Clock;
use crate::board::{Color, Position};

/// A score that falls by this much in an iteration earns half as much time again.
const WORRYING_FALL: f64 = 70.0;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// What a move of ordinary difficulty should take.
    pub target: Duration,
    /// The search is cut off here.
    pub limit: Duration,
}

impl Budget {
    pub fn new(clock: Clock, overhead: Duration, position: &Position) -> Self {
        const DAY: Duration = Duration::from_secs(86_400);
        let remaining = clock.remaining.min(DAY).saturating_sub(overhead);
        let stones = position.reserve(Color::White).total().min(position.reserve(Color::Black).total());
        // Small boards are solved while several stones are left. On the others, games are decided late, in fights
        // that place few stones. Without an increment the clock must outlast even a long one.
        let expected = match (u32::from(position.size()), clock.increment.is_zero()) {
            (..=4, false) => stones / 2 + 2,
            (..=4, true) => stones / 2 + 14,
            (size, false) => stones * 3 / 4 + 2 * size - 2,
            (_, true) => stones / 2 + 20,
        };
        let moves = clock.moves_to_go.map_or(expected, |moves| moves.clamp(1, expected));
        let share = remaining / moves + clock.increment.min(DAY) * 3 / 4;
        // The increment only arrives after the move, so the limit depends on what is on the clock.
        let limit = (share * 7).min(remaining * if moves == 1 { 4 } else { 3 } / 5);
        Self { target: share.min(limit), limit }
    }

    /// Whether to start another iteration. A best move that has stood for `stable` iterations and
    /// took `effort` (0 to 1) of the nodes needs less time, and one whose score had a `fall` needs more.
    pub fn allows_more(&self, elapsed: Duration, stable: u32, effort: f64, fall: i32) -> bool {
        let worry = 1.0 + (0.5 * fall as f64 / WORRYING_FALL).clamp(-0.13, 0.75);
        let unrest = [1.9, 1.3, 0.97, 0.83, 0.7][stable.min(4) as usize];
        elapsed < self.target.mul_f64(0.77 * worry * unrest * (1.75 - 1.35 * effort).max(0.48))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::{Budget, Clock};
    use crate::board::Position;
    use crate::board::testing::rules;

    #[test]
    fn the_limit_stays_inside_the_clock() {
        let overhead = Duration::from_millis(10);
        for remaining in [0, 5, 11, 400, 60_000, u64::MAX].map(Duration::from_millis) {
            for increment in [0, 5000, u64::MAX].map(Duration::from_millis) {
                for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                    let clock = Clock { remaining, increment, moves_to_go };
                    let budget = Budget::new(clock, overhead, &Position::new(rules(6, 4)));
                    assert!(
                        budget.target <= budget.limit && budget.limit <= remaining.saturating_sub(overhead)
                    );
                }
            }
        }
    }
}
