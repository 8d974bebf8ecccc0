//! The moves at the root, and one pass over them.

use std::cmp::Reverse;

use super::node::{Node, late_move_reduction};
use super::parameters;
use super::score::{self, INFINITE, PROVEN, WIN};
use super::threads::Task;
use super::worker::Worker;
use crate::board::{Move, Roads};
use crate::cpu::Tier;
use crate::eval::Outlook;

pub struct RootMove {
    pub mv: Move,
    /// What follows `mv`, as far as it is known.
    pub sequel: Vec<Move>,
    /// The last exact score or lower bound, `bias` included.
    pub score: i32,
    /// A misjudgement of this move, added to unproven scores.
    pub bias: i32,
    pub nodes: u64,
}

impl Worker<'_> {
    /// Wins in one come first and moves that lose at once come last, so that even a search that is
    /// cut off at its first node answers sensibly.
    #[inline(always)]
    pub fn root_moves<T: Tier>(&mut self, tier: T, task: &Task<'_>) -> Vec<RootMove> {
        let mut moves = self.position.legal_moves();
        let chosen = &task.limits.search_moves;
        if moves.iter().any(|mv| chosen.contains(mv)) {
            moves.retain(|mv| chosen.contains(mv));
        }
        let outlook = Outlook::of(tier, &self.position, task.previous());
        let evaluation = self.memory.evaluator.evaluate(tier, &self.position, &outlook);
        self.memory.plies[0].evaluation = evaluation;
        let mut priors = vec![0; moves.len()];
        self.memory.evaluator.rank(tier, &self.position, &outlook, &moves, &mut priors);
        let table_move = self.shared.table.probe(self.position.key(), 0).map(|entry| entry.mv);

        let us = self.position.to_move();
        let mut ranked = Vec::with_capacity(moves.len());
        for (mv, prior) in moves.into_iter().zip(priors) {
            let before = self.position.play(mv);
            let (score, reply) = match self.position.outcome_on(tier) {
                Some(outcome) => (score::of_outcome(outcome, us, 1), None),
                None => match self.position.win_in_one(tier, &Roads::of(tier, &self.position, !us)) {
                    Some(reply) => (2 - WIN, Some(reply)),
                    None => (evaluation, None),
                },
            };
            self.position.undo(mv, before);
            let proven = if score.abs() >= PROVEN { score } else { 0 };
            let root = RootMove { mv, sequel: Vec::from_iter(reply), score, bias: (task.bias)(mv), nodes: 0 };
            ranked.push((Reverse((proven, Some(mv) == table_move, prior)), root));
        }
        ranked.sort_by_key(|(order, _)| *order);
        ranked.into_iter().map(|(_, root)| root).collect()
    }

    /// Searches `moves` inside the node's window, brings the best to the front, and returns its score.
    #[inline(always)]
    pub fn search_root<T: Tier>(&mut self, tier: T, mut node: Node, moves: &mut [RootMove]) -> i32 {
        let mut best = -INFINITE;
        for index in 0..moves.len() {
            let root = &mut moves[index];
            let reduction = if index > 0 && node.depth >= 2 {
                late_move_reduction(node.depth, index as i32) - parameters::reduction_on_pv()
            } else {
                0
            };
            let nodes_before = self.nodes;
            let unbiased =
                Node { alpha: biased(node.alpha, -root.bias), beta: biased(node.beta, -root.bias), ..node };
            let score = biased(self.search_move(tier, &unbiased, root.mv, index == 0, reduction), root.bias);
            root.nodes += self.nodes - nodes_before;
            if self.aborted {
                break;
            }
            best = best.max(score);
            if score > node.alpha {
                root.score = score;
                root.sequel.clone_from(&self.memory.plies[1].line);
                moves[..=index].rotate_right(1);
                node.alpha = score;
                if score >= node.beta {
                    break;
                }
            }
        }
        best
    }
}

#[inline(always)]
pub fn biased(score: i32, bias: i32) -> i32 {
    if score.abs() >= PROVEN { score } else { (score + bias).clamp(1 - PROVEN, PROVEN - 1) }
}
