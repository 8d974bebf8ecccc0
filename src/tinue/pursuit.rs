//! One problem, worked on a little at a time between other work.

use super::hints::Hints;
use super::inquiry::Inquiry;
use super::search::Search;
use super::table::ProofTable;
use super::{Problem, SolverLimits};
use crate::board::{Color, Move};
use crate::game::Game;

/// A first win is shortened for this many times the nodes that it took, and a few more.
const SHORTENING: (u64, u64) = (4, 200);

/// It takes the steps that [`Solver::solve`](super::Solver::solve) does, so after as many nodes it knows as much,
/// unless its table has filled.
pub struct Pursuit {
    game: Game,
    attacker: Color,
    table: ProofTable,
    hints: Hints,
    inquiry: Inquiry,
    nodes: u64,
    enough_nodes: u64,
    line: Option<Vec<Move>>,
}

impl Pursuit {
    /// With `threats_only` it looks at chains of threats alone, which in most positions soon run out.
    pub fn new(game: Game, attacker: Color, threats_only: bool, table_bytes: usize) -> Self {
        let longest = Problem::new(&game, attacker).longest(&SolverLimits::default());
        let inquiry = if threats_only { Inquiry::of_threats(longest) } else { Inquiry::new(longest) };
        let enough_nodes = if game.result().is_some() { 0 } else { u64::MAX };
        let (table, hints) = (ProofTable::new(table_bytes), Hints::new());
        Self { game, attacker, table, hints, inquiry, nodes: 0, enough_nodes, line: None }
    }

    /// The main line of the shortest win found.
    pub fn line(&self) -> Option<&[Move]> {
        self.line.as_deref()
    }

    /// Goes on until it has had `least` nodes in all. It finishes its last round of turns, unless that passes `most`.
    pub fn advance(&mut self, least: u64, most: u64, stop: &dyn Fn() -> bool) {
        while self.nodes < least.min(most).min(self.enough_nodes) && !self.inquiry.is_complete() && !stop() {
            let limits = SolverLimits { nodes: Some(most - self.nodes), stop, ..SolverLimits::default() };
            let mut search = Search::new(&mut self.table, &Problem::new(&self.game, self.attacker), limits);
            std::mem::swap(&mut search.hints, &mut self.hints);
            let known = self.inquiry.win;
            self.inquiry.advance(&mut search);
            self.nodes += search.budget.nodes.max(1);
            if let Some(plies) = self.inquiry.win.filter(|&plies| known != Some(plies)) {
                self.line = Some(search.main_line(plies, false));
                self.enough_nodes = self.enough_nodes.min(self.nodes * SHORTENING.0 + SHORTENING.1);
            }
            std::mem::swap(&mut search.hints, &mut self.hints);
        }
    }
}
