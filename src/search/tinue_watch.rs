//! Has the tinue solver check the start of the best line.
//!
//! A chain of threats often needs moves that look bad and are pruned, and the solver finds it in far fewer
//! nodes. What it proves goes into the transposition table, where the search meets it.

use std::iter::once;

use super::lines::Walk;
use super::root::RootMove;
use super::score::{PROVEN, WIN};
use super::worker::Shared;
use super::{MAX_PLY, parameters};
use crate::board::{Color, Move};
use crate::tinue::{ChainFinder, Problem};

/// A look of fewer nodes is not worth setting up.
const LEAST_NODES: u64 = 16;

pub struct TinueWatch<'a> {
    shared: &'a Shared<'a>,
    /// By attacker. A short search never makes them.
    finders: [Option<ChainFinder<'a>>; 2],
    /// The search's nodes at the last check that found nothing.
    checked_at: u64,
}

impl<'a> TinueWatch<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        Self { shared, finders: [None, None], checked_at: 0 }
    }

    /// Checks the line of the first of `moves`, for a share of the search's `nodes` since the last check.
    /// Returns whether it proved something new. A winning move is brought to the front.
    pub fn check(&mut self, moves: &mut [RootMove], nodes: u64) -> bool {
        let shared = self.shared;
        let allowance = (nodes - self.checked_at) / parameters::nodes_per_solver_node() as u64;
        if allowance < LEAST_NODES || moves[0].score.abs() >= PROVEN {
            return false;
        }
        let line: Vec<Move> = once(moves[0].mv).chain(moves[0].pv.iter().copied()).collect();
        for plies in (0..=line.len()).take(parameters::watched_positions() as usize) {
            let Some(walk) = Walk::to_unsettled(shared, &line[..plies]) else { continue };
            let finder = self.finder(walk.position().to_move());
            let Some(win) = finder.find(&line[..plies], allowance, &|| shared.must_stop()) else { continue };
            walk.store_win(&win);
            if let Some(index) = moves.iter().position(|root| plies == 0 && root.mv == win[0]) {
                (moves[index].score, moves[index].pv) = (WIN - win.len() as i32, win[1..].to_vec());
                moves[..=index].rotate_right(1);
            }
            return true;
        }
        // After a proof the share stays unspent, for the move that becomes best.
        self.checked_at = nodes;
        false
    }

    fn finder(&mut self, attacker: Color) -> &mut ChainFinder<'a> {
        let task = self.shared.task;
        let problem = Problem { position: task.position, earlier_keys: task.earlier_keys, attacker };
        self.finders[attacker as usize].get_or_insert_with(|| ChainFinder::new(problem, MAX_PLY as u8 / 2))
    }
}
