//! The moves at the root, and one pass over them.

use std::cmp::Reverse;

use super::MAX_PLY;
use super::node::Node;
use super::pruning::Pruning;
use super::score::{self, INFINITE, PROVEN, WIN};
use super::threads::Task;
use super::worker::Worker;
use crate::board::{Move, Roads, Zones};
use crate::cpu::Tier;
use crate::eval::{LIMIT, Outlook};

pub struct RootMove {
    pub mv: Move,
    /// What follows `mv`, as far as it is known.
    pub pv: Vec<Move>,
    /// The last exact score, lower bound or proof of a loss, `bias` included.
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
        self.thread.evaluator.start(task.network, MAX_PLY);
        let evaluation = self.thread.evaluator.evaluate(tier, &self.position, &outlook);
        self.thread.plies[0].evaluation = evaluation;
        let mut moves = Vec::new();
        self.thread.evaluator.rank(tier, &self.position, &outlook, Zones::EVERYWHERE, &mut moves);
        let chosen = &task.limits.search_moves;
        if moves.iter().any(|ranked| chosen.contains(&ranked.mv())) {
            moves.retain(|ranked| chosen.contains(&ranked.mv()));
        }
        let table_move = self.shared.table.probe(self.position.key(), 0).map(|entry| entry.mv);

        let (us, reversible) = (self.position.to_move(), task.reversible_plies());
        let mut ranked = Vec::with_capacity(moves.len());
        // Ties keep the order of the move generator.
        moves.sort_by_key(|ranked| match ranked.mv() {
            mv if mv.is_spread() => {
                (3 + mv.square().index(), mv.direction() as usize, mv.distance(), mv.pattern())
            }
            mv => (mv.kind() as usize, mv.square().index(), 0, 0),
        });
        for (mv, prior) in moves.into_iter().map(|ranked| (ranked.mv(), ranked.prior())) {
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
            let bias = task.misjudgement.map_or(0, |weak| (weak.bias)(mv));
            let root = RootMove { mv, pv: Vec::from_iter(reply), score, bias, nodes: 0 };
            ranked.push((Reverse((score, Some(mv) == table_move, prior)), root));
        }
        ranked.sort_by_key(|(order, _)| *order);
        ranked.into_iter().map(|(_, root)| root).collect()
    }

    /// Searches `at_least` that many of `moves` inside the node's window, brings the best to the front,
    /// and returns its score.
    #[inline(always)]
    pub fn search_root<T: Tier>(
        &mut self,
        tier: T,
        mut node: Node,
        moves: &mut [RootMove],
        at_least: i32,
    ) -> i32 {
        let mut best = -INFINITE;
        let pruning = Pruning::new(&node, false, self.thread.evaluator.has_network());
        for index in 0..moves.len() {
            if index as i32 >= pruning.late_move_count.max(at_least) && best > -PROVEN {
                break;
            }
            let (root, reduction) = (&mut moves[index], pruning.reduction(index as i32, 0));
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
                root.pv.clone_from(&self.thread.plies[1].line);
                moves[..=index].rotate_right(1);
                node.alpha = score;
                if score >= node.beta {
                    break;
                }
            } else if score <= -PROVEN && root.score > -PROVEN {
                root.score = score;
                root.pv.clear();
            }
        }
        best
    }
}

/// Orders `moves` after a pass that was cut off. That the best so far loses says nothing of the moves
/// not yet searched, so one of those takes its place, at no more than the `former` best score.
pub fn salvage(moves: &mut [RootMove], former: i32) {
    if moves.first().is_some_and(|first| first.score <= -PROVEN) {
        moves.sort_by_key(|root| Reverse(root.score.min(1 - PROVEN)));
        if moves[0].score.abs() < PROVEN {
            moves[0].score = moves[0].score.min(former.max(-LIMIT));
        }
    }
}

#[inline(always)]
pub fn biased(score: i32, bias: i32) -> i32 {
    if score.abs() >= PROVEN { score } else { (score + bias).clamp(1 - PROVEN, PROVEN - 1) }
}
