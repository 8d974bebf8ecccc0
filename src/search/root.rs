//! The moves at the root, and one pass over them.

use std::cmp::Reverse;

use super::node::{Node, late_move_allowance, late_move_reduction};
use super::score::{self, INFINITE, PROVEN, WIN};
use super::threads::Task;
use super::worker::Worker;
use super::{MAX_PLY, parameters};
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
        let outlook = Outlook::of(tier, &self.position, task.previous());
        self.memory.evaluator.start(task.network, MAX_PLY);
        let evaluation = self.memory.evaluator.evaluate(tier, &self.position, &outlook);
        self.memory.plies[0].evaluation = evaluation;
        let (mut moves, everywhere) = (Vec::new(), self.position.board());
        self.memory.evaluator.rank(tier, &self.position, &outlook, (everywhere, everywhere), &mut moves);
        let chosen = &task.limits.search_moves;
        if moves.iter().any(|(mv, _)| chosen.contains(mv)) {
            moves.retain(|(mv, _)| chosen.contains(mv));
        }
        let table_move = self.shared.table.probe(self.position.key(), 0).map(|entry| entry.mv);

        let (us, reversible) = (self.position.to_move(), task.reversible_plies());
        let mut ranked = Vec::with_capacity(moves.len());
        for (mv, prior) in moves {
            self.keys.push(self.position.key());
            let before = self.position.play(mv);
            let (known, reply) = match self.position.outcome_on(tier) {
                Some(outcome) => (Some(score::of_outcome(outcome, us, 1)), None),
                None if mv.is_spread() && self.is_repetition(1, reversible + 1) => (Some(0), None),
                None => {
                    let reply = self.position.win_in_one(tier, &Roads::of(tier, &self.position, !us));
                    (reply.map(|_| 2 - WIN), reply)
                }
            };
            self.position.undo(mv, before);
            self.keys.pop();
            let score = known.unwrap_or(evaluation);
            let root = RootMove { mv, sequel: Vec::from_iter(reply), score, bias: (task.bias)(mv), nodes: 0 };
            ranked.push((Reverse((score, Some(mv) == table_move, prior)), root));
        }
        ranked.sort_by_key(|(order, _)| *order);
        ranked.into_iter().map(|(_, root)| root).collect()
    }

    /// Searches `moves` inside the node's window, brings the best to the front, and returns its score.
    #[inline(always)]
    pub fn search_root<T: Tier>(&mut self, tier: T, mut node: Node, moves: &mut [RootMove]) -> i32 {
        let mut best = -INFINITE;
        self.iteration = node.depth as usize;
        let enough = late_move_allowance(node.depth) * parameters::root_share() / 16;
        for index in 0..moves.len() {
            if index as i32 >= enough && best > -PROVEN {
                break;
            }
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
