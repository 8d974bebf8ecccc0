//! A position's place in the search.

use super::Task;
use super::history::Recent;
use super::score::INFINITE;
use crate::board::Move;
use crate::eval::Risk;

#[derive(Clone, Copy)]
pub struct Node {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub ply: usize,
    /// The move that led here; `Move::NONE` after a pass.
    pub previous: Move,
    /// The two moves before that, the later one first.
    pub earlier: Recent,
    /// Plies since the last placement or pass.
    pub reversible: usize,
    /// Plies to take off the depth, in 1024ths, before the node's own adjustments. `None` for a full search.
    pub reduction: Option<i32>,
    pub on_pv: bool,
    pub expects_cut: bool,
    /// Known in advance: nobody has a road, and the mover has none in one move.
    pub roadless: bool,
}

/// What is known of a node before its moves.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub evaluation: i32,
    /// The part of the evaluation that correction history added.
    pub correction: i32,
    /// The evaluation, or the table's score where that says more.
    pub estimate: i32,
    pub risk: Risk,
    /// It is under no threat.
    pub quiet: bool,
}

/// A move's place among its node's, and what that does to its depth.
#[derive(Clone, Copy)]
pub enum Turn {
    /// In plies.
    First { extension: i32 },
    /// It must beat alpha in a narrow search, reduced by these 1024ths of a ply, to get a full one.
    Later { reduction: Option<i32> },
}

impl Node {
    pub fn root(task: &Task<'_>) -> Self {
        Self {
            alpha: -INFINITE,
            beta: INFINITE,
            depth: 0,
            ply: 0,
            previous: task.previous(),
            earlier: [Move::NONE; 2],
            reversible: task.reversible_plies(),
            reduction: None,
            on_pv: true,
            expects_cut: false,
            roadless: false,
        }
    }

    #[inline(always)]
    pub fn recent(&self) -> Recent {
        [self.previous, self.earlier[0]]
    }

    /// The node after `mv`, with this one's window.
    #[inline(always)]
    pub fn child(&self, mv: Move) -> Self {
        Self {
            alpha: -self.beta,
            beta: -self.alpha,
            depth: self.depth - 1,
            ply: self.ply + 1,
            previous: mv,
            earlier: self.recent(),
            reversible: if mv.is_spread() { self.reversible + 1 } else { 0 },
            reduction: None,
            on_pv: self.on_pv,
            expects_cut: !self.on_pv && !self.expects_cut,
            roadless: false,
        }
    }
}
