//! Iterative deepening with aspiration windows, and the decision to stop.

use std::cmp::Reverse;
use std::time::Duration;

use super::lines::Walk;
use super::node::Node;
use super::root_move::{RootMove, salvage};
use super::score::{INFINITE, PROVEN, WIN};
use super::time::Budget;
use super::worker::Worker;
use super::{Line, MAX_DEPTH, Report};
use crate::cpu::{Job, Tier};

/// How long a move that leads when time runs out may still be checked for a tinue.
const LAST_CHECK: Duration = Duration::from_millis(3);

/// One thread's whole search.
pub struct Deepening<'a, 'b> {
    pub worker: Worker<'a>,
    pub budget: Option<Budget>,
    /// Only the main thread reports, and only it decides when to stop.
    pub is_main: bool,
    pub on_iteration: Option<&'b mut dyn FnMut(&Report)>,
}

impl Job for Deepening<'_, '_> {
    type Output = Report;

    fn run<T: Tier>(mut self, tier: T) -> Report {
        let task = self.worker.shared.task;
        let mut moves = tier.run(
            #[inline(always)]
            || self.worker.root_moves(tier),
        );
        let lines = task.lines.clamp(1, moves.len());
        let only_move = moves.get(1).is_none_or(|second| second.score <= -PROVEN);
        let (mut completed, mut stable) = (0, 0);
        let last_depth = task.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        'deepening: for depth in 1..=last_depth {
            let (former_best, former_score) = (moves[0].mv, moves[0].score);
            loop {
                if !self.find_lines(tier, depth as i32, &mut moves, lines) {
                    break 'deepening;
                }
                if !self.check_tinues(&mut moves, lines, Duration::ZERO) {
                    break;
                }
            }
            completed = depth;
            stable = if moves[0].mv == former_best { stable + 1 } else { 0 };
            if let Some(callback) = self.on_iteration.take() {
                callback(&self.report(depth, 0, &mut moves[..lines]));
                self.on_iteration = Some(callback);
            }
            let solved = moves[..lines].iter().all(|root| WIN - root.score.abs() + 2 <= depth as i32);
            let forced = only_move && self.budget.is_some() && depth >= 4;
            if self.is_main && (solved || forced || !self.can_afford_more(stable, former_score, &moves[0])) {
                break;
            }
        }
        if self.worker.aborted {
            self.check_tinues(&mut moves, lines, LAST_CHECK);
        }
        // Unless the search ran out of depth, what the report proves must stay a small part of the effort.
        let nodes = self.worker.publish_nodes();
        let spare_steps = if completed == last_depth { u64::MAX } else { nodes / 8 };
        if self.is_main {
            self.report(completed, spare_steps, &mut moves[..lines])
        } else {
            Report::default()
        }
    }
}

impl Deepening<'_, '_> {
    /// Brings the best `lines` of `moves` to the front. Returns `false` if the search was cut off.
    fn find_lines<T: Tier>(&mut self, tier: T, depth: i32, moves: &mut [RootMove], lines: usize) -> bool {
        for line in 0..lines {
            let former = moves[line].score;
            self.aspire(tier, depth, &mut moves[line..]);
            if self.worker.aborted {
                salvage(&mut moves[line..], former);
                return false;
            }
            moves[..=line].sort_by_key(|root| Reverse(root.score));
        }
        true
    }

    /// Returns whether the solver's proofs have changed which moves lead. No interruption counts for `grace`.
    fn check_tinues(&mut self, moves: &mut [RootMove], lines: usize, grace: Duration) -> bool {
        let (shared, nodes) = (self.worker.shared, self.worker.publish_nodes());
        let safe_until = shared.task.started.elapsed() + grace;
        let stop = || shared.task.started.elapsed() >= safe_until && shared.is_interrupted();
        self.worker.tinue_check.as_mut().is_some_and(|check| check.review(moves, lines, nodes, &stop))
    }

    /// Finds the best of `moves`, widening a window around the last score until the new one fits.
    fn aspire<T: Tier>(&mut self, tier: T, depth: i32, moves: &mut [RootMove]) {
        let mut width = self.worker.parameters.aspiration_window;
        let (leader, last) = (moves[0].mv, moves[0].score);
        let narrow = depth >= 4 && last.abs() < PROVEN;
        let (mut alpha, mut beta) = if narrow { (last - width, last + width) } else { (-INFINITE, INFINITE) };
        self.worker.longest_path = depth + depth * self.worker.parameters.extension_share / 16;
        // A score that keeps rising is followed at less depth.
        let mut rises = 0;
        loop {
            let node = Node { alpha, beta, depth: depth - rises, ..Node::root(self.worker.shared.task) };
            let score = tier.run(
                #[inline(always)]
                || self.worker.search_root(tier, node, moves),
            );
            width += width * self.worker.parameters.aspiration_growth / 16;
            if self.worker.aborted || (alpha < score && score < beta) {
                return;
            } else if score <= alpha {
                if alpha > -PROVEN && beta < PROVEN {
                    beta = (alpha + beta) / 2 + 1;
                }
                alpha = if score - width <= -PROVEN { -INFINITE } else { score - width };
                rises = 0;
            } else if moves[0].mv == leader && self.is_past_target() {
                // How much better the same move has become would not change what is played.
                return;
            } else {
                beta = if score + width >= PROVEN { INFINITE } else { score + width };
                rises = (rises + (score < PROVEN) as i32).min(2);
            }
        }
    }

    fn is_past_target(&self) -> bool {
        self.budget.is_some_and(|budget| self.worker.shared.task.started.elapsed() > budget.target)
    }

    fn can_afford_more(&mut self, stable: u32, former_score: i32, best: &RootMove) -> bool {
        let (task, effort) = (self.worker.shared.task, best.nodes as f64 / self.worker.nodes.max(1) as f64);
        let fall = former_score - best.score;
        task.limits.soft_nodes.is_none_or(|limit| self.worker.publish_nodes() < limit)
            && self
                .budget
                .is_none_or(|budget| budget.allows_more(task.started.elapsed(), stable, effort, fall))
    }

    fn report(&mut self, depth: u32, spare_steps: u64, moves: &mut [RootMove]) -> Report {
        let (shared, evaluator) = (self.worker.shared, &mut self.worker.thread.line_evaluator);
        evaluator.start(shared.task.network, 0);
        moves.sort_by_key(|root| Reverse(root.score));
        let mut lines: Vec<Line> =
            moves.iter().map(|root| Walk::new(shared).line(root, depth, spare_steps, evaluator)).collect();
        if shared.task.candidates.is_none() {
            lines.sort_by_key(|line| Reverse(line.value));
        }
        Report {
            depth,
            selective_depth: (self.worker.selective_depth as u32).max(depth),
            evaluation: evaluator.kind(),
            nodes: self.worker.publish_nodes(),
            time: shared.task.started.elapsed(),
            hash_full: shared.table.fullness(),
            lines,
        }
    }
}
