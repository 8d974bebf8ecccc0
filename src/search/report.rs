//! What a search tells its caller.

use std::time::Duration;

use super::score::{PROVEN, Score, WIN};
use crate::board::Move;
use crate::eval::{Evaluation, Wdl};

/// One candidate move and what follows it, from the side of the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// What it is worth, as an estimate or a proof.
    pub score: Score,
    /// The chances of a win, a draw and a loss.
    pub wdl: Wdl,
    /// Never empty, and legal in sequence. A proved line runs to the end of the game.
    pub moves: Vec<Move>,
    /// The score in the search's own units.
    pub(crate) value: i32,
    /// In hundredths of a flat.
    flat_lead: i32,
}

impl Line {
    /// The `chances` count unless the `value` is a proof.
    pub(crate) fn new(value: i32, moves: Vec<Move>, flat_lead: i32, chances: Wdl) -> Self {
        let plies = (WIN - value.abs()) as u32;
        let (score, wdl) = if value >= PROVEN {
            (Score::Win(plies), Wdl { win: 1000, draw: 0, loss: 0 })
        } else if value <= -PROVEN {
            (Score::Loss(plies), Wdl { win: 0, draw: 0, loss: 1000 })
        } else {
            (Score::Estimate(chances.cp()), chances)
        };
        Self { score, wdl, moves, value, flat_lead }
    }

    pub(super) fn drawn(moves: Vec<Move>, flat_lead: i32) -> Self {
        let (score, wdl) = (Score::Draw(moves.len() as u32), Wdl { win: 0, draw: 1000, loss: 0 });
        Self { score, wdl, moves, value: 0, flat_lead }
    }

    /// The flat lead that the mover can expect at the end of the game, komi included.
    pub fn flats(&self) -> f64 {
        self.flat_lead as f64 / 100.0
    }
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The last completed iteration.
    pub depth: u32,
    /// The longest path followed.
    pub selective_depth: u32,
    /// Positions made and searched, on all threads.
    pub nodes: u64,
    /// Since the search began.
    pub time: Duration,
    /// How much of the hash table this search has used, in thousandths.
    pub hash_full: u32,
    /// The best line first. Empty only when the game is over.
    pub lines: Vec<Line>,
    /// The evaluation that was really used.
    pub evaluation: Evaluation,
}

impl Report {
    /// The move to play; `None` when the game is over.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map(|line| line.moves[0])
    }

    /// On all threads together.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}
