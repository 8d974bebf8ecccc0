//! Looks for chains of threats a few nodes at a time, for the alpha-beta search.

use super::search::Search;
use super::status::{Goal, Quiet, Status};
use super::table::Table;
use super::{Problem, SolverLimits};
use crate::board::Move;

/// Few enough that the table seldom drops a proof, as reading a win back proves those again past any limit.
const MOST_NODES: u64 = 30_000;
const TABLE_BYTES: usize = 2 << 20;

/// One attacker's chains, in the positions that follow from one problem. Each look carries on from the last.
pub struct ChainFinder<'a> {
    problem: Problem<'a>,
    goal: Goal,
    table: Table,
    nodes_left: u64,
}

impl<'a> ChainFinder<'a> {
    pub fn new(problem: Problem<'a>, max_plies: u8) -> Self {
        let goal = Goal::new(max_plies, Quiet::NONE);
        Self { problem, goal, table: Table::new(TABLE_BYTES), nodes_left: MOST_NODES }
    }

    /// The main line of a win for the attacker, who is to move after `path`, in an unfinished game.
    pub fn find(&mut self, path: &[Move], nodes: u64, stop: &dyn Fn() -> bool) -> Option<Vec<Move>> {
        let limits = SolverLimits { nodes: Some(self.nodes_left), stop, ..SolverLimits::default() };
        let mut search = Search::new(&mut self.table, &self.problem, limits);
        for &mv in path {
            search.position.play(mv);
        }
        let line = match search.attempt(self.goal, nodes) {
            Status::Won { plies } => Some(search.main_line(plies, false)),
            _ => None,
        };
        self.nodes_left = self.nodes_left.saturating_sub(search.budget.nodes);
        line
    }
}
