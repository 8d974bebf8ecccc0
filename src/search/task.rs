//! What to search, and for how long.

use std::sync::Arc;
use std::time::Duration;

use super::{Limits, Parameters, Stop};
use crate::board::Move;
use crate::cpu::Cpu;
use crate::eval::network::Network;
use crate::game::Game;
use crate::platform::Instant;

pub struct Task<'a> {
    /// It is not over on the board.
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub stop: &'a Stop,
    pub started: Instant,
    pub move_overhead: Duration,
    /// How many best lines to find.
    pub lines: usize,
    /// How much better than it is each move at the root looks.
    pub bias: &'a (dyn Fn(Move) -> i32 + Sync),
    /// Set to play below full strength.
    pub candidates: Option<Candidates>,
    /// `None` for the classic evaluation.
    pub network: Option<&'a Arc<Network>>,
    pub cpu: Cpu,
    pub parameters: &'a Parameters,
}

/// The moves that a weak player weighs up, unless they all lose.
#[derive(Clone, Copy)]
pub struct Candidates {
    /// How many of the best-ranked moves.
    pub count: i32,
    /// How far below the best one they may rank, in prior units.
    pub widest_gap: i32,
}

impl Task<'_> {
    pub(super) fn previous(&self) -> Move {
        self.game.moves().last().copied().unwrap_or(Move::NONE)
    }

    /// By the most that are counted, the evaluation has long faded.
    pub(super) fn reversible_plies(&self) -> usize {
        self.game.moves().iter().rev().take(500).take_while(|mv| mv.is_spread()).count()
    }
}
