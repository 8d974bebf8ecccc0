//! Iterative deepening with aspiration windows, and the decision to stop.

use super::node::Node;
use super::root::{RootMove, biased, salvage};
use super::score::{INFINITE, PROVEN, WIN};
use super::threads::Task;
use super::time::Budget;
use super::worker::Worker;
use super::{Line, MAX_DEPTH, Report, parameters};
use crate::board::Move;
use crate::cpu::{Job, Tier};

/// One thread's whole search.
pub struct Deepening<'a, 'b> {
    pub worker: Worker<'a>,
    pub task: &'a Task<'a>,
    pub budget: Option<Budget>,
    /// Only the main thread reports, and only it decides when to stop.
    pub on_iteration: Option<&'b mut dyn FnMut(&Report)>,
}

impl Job for Deepening<'_, '_> {
    type Output = Report;

    fn run<T: Tier>(mut self, tier: T) -> Report {
        let (worker, task) = (&mut self.worker, self.task);
        let mut moves = tier.run(
            #[inline(always)]
            || worker.root_moves(tier, task),
        );
        let lines = task.lines.clamp(1, moves.len());
        let only_move = moves.get(1).is_none_or(|second| second.score <= -PROVEN);
        let (mut completed, mut stable) = (0, 0);
        for depth in 1..=task.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let former_best = moves[0].mv;
            for line in 0..lines {
                let former = moves[line].score;
                self.aspire(tier, depth as i32, &mut moves[line..]);
                if self.worker.aborted {
                    salvage(&mut moves[line..], former);
                    return self.report(completed, &moves[..lines]);
                }
                moves[..=line].sort_by_key(|root| -root.score);
            }
            completed = depth;
            stable = if moves[0].mv == former_best { stable + 1 } else { 0 };
            if self.on_iteration.is_some() {
                let report = self.report(depth, &moves[..lines]);
                self.on_iteration.iter_mut().for_each(|callback| callback(&report));
                let solved = moves[..lines].iter().all(|root| WIN - root.score.abs() + 2 <= depth as i32);
                let forced = only_move && self.budget.is_some() && depth >= 4;
                if solved || forced || !self.can_afford_more(&report, stable, &moves[0]) {
                    break;
                }
            }
        }
        self.report(completed, &moves[..lines])
    }
}

impl Deepening<'_, '_> {
    /// Finds the best of `moves`, widening a window around the last score until the new one fits.
    fn aspire<T: Tier>(&mut self, tier: T, depth: i32, moves: &mut [RootMove]) {
        let mut width = parameters::aspiration_window();
        let last = moves[0].score;
        let narrow = depth >= 4 && last.abs() < PROVEN;
        let (mut alpha, mut beta) = if narrow { (last - width, last + width) } else { (-INFINITE, INFINITE) };
        loop {
            let (previous, reversible) = (self.task.previous(), self.task.reversible_plies());
            let node = Node {
                alpha,
                beta,
                depth,
                ply: 0,
                previous,
                earlier: [Move::NONE; 2],
                reversible,
                reduction: 0,
                on_pv: true,
                expects_cut: false,
                roadless: false,
            };
            let score = tier.run(
                #[inline(always)]
                || {
                    self.worker.search_root(
                        tier,
                        node,
                        moves,
                        self.task.misjudgement.map_or(0, |weak| weak.candidates),
                    )
                },
            );
            width *= 2;
            if self.worker.aborted || (alpha < score && score < beta) {
                return;
            } else if score <= alpha {
                alpha = if score - width <= -PROVEN { -INFINITE } else { score - width };
            } else {
                beta = if score + width >= PROVEN { INFINITE } else { score + width };
            }
        }
    }

    fn can_afford_more(&self, report: &Report, stable: u32, best: &RootMove) -> bool {
        let effort = best.nodes as f64 / self.worker.nodes.max(1) as f64;
        self.task.limits.soft_nodes.is_none_or(|limit| report.nodes < limit)
            && self.budget.is_none_or(|budget| budget.allows_more(report.time, stable, effort))
    }

    fn report(&mut self, depth: u32, moves: &[RootMove]) -> Report {
        let line = |root: &RootMove| {
            let moves = std::iter::once(root.mv).chain(root.pv.iter().copied()).collect();
            Line::new(biased(root.score, -root.bias), moves, self.task.position)
        };
        Report {
            depth,
            selective_depth: (self.worker.selective_depth as u32).max(depth),
            nodes: self.worker.publish_nodes(),
            time: self.worker.shared.started.elapsed(),
            hash_full: self.worker.shared.table.fullness(),
            lines: moves.iter().map(line).collect(),
            evaluation: self.worker.thread.evaluator.kind(),
        }
    }
}
