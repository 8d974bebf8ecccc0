//! The moves at the root, and one pass over them.

use std::cmp::Reverse;

use super::MAX_PLY;
use super::node::{Node, Turn};
use super::pruning::Pruning;
use super::root_move::{RootMove, biased};
use super::score::{self, INFINITE, PROVEN, WIN};
use super::worker::Worker;
use crate::board::{Color, Move, Roads, Zones};
use crate::cpu::Tier;
use crate::eval::RoadFeatures;

impl Worker<'_> {
    /// Wins in one come first and moves that lose at once come last, so that even a search that is
    /// cut off at its first node answers sensibly.
    #[inline(always)]
    pub fn root_moves<T: Tier>(&mut self, tier: T) -> Vec<RootMove> {
        let task = self.shared.task;
        let road_features = RoadFeatures::of(tier, &self.position, task.previous());
        self.thread.evaluator.start(task.network, MAX_PLY);
        let (evaluation, _) = self.thread.evaluator.evaluate(tier, &self.position, &road_features);
        self.thread.plies[0].evaluation = evaluation;
        let mut moves = Vec::new();
        self.thread.evaluator.rank(tier, &self.position, &road_features, Zones::EVERYWHERE, &mut moves);
        let chosen = &task.limits.search_moves;
        if moves.iter().any(|ranked| chosen.contains(&ranked.mv())) {
            moves.retain(|ranked| chosen.contains(&ranked.mv()));
        } else if task.lines > 1 && !task.game.has_repeated() {
            // Mirror images share a line.
            let size = self.position.size();
            for symmetry in self.position.symmetries() {
                moves.retain(|ranked| ranked.mv().bits() <= symmetry.apply(ranked.mv(), size).bits());
            }
        }
        let table_move = self.shared.table.probe(self.table_key(&Node::root(task)), 0).map(|entry| entry.mv);

        let best_prior = moves.iter().max().map_or(0, |best| best.prior());
        let (empty, reserves) =
            (self.position.empty(), Color::ALL.map(|color| self.position.reserve(color).total()));
        // Then no placement ends the game, or lets the opponent end it.
        let calm = road_features.threat.is_none()
            && !self.position.in_swap()
            && road_features.ours.gaps & empty == 0
            && reserves.iter().all(|&pieces| pieces > 1)
            && empty.count_ones() > self.position.size() as u32;
        let mut ranked = Vec::with_capacity(moves.len());
        for (mv, prior) in moves.into_iter().map(|ranked| (ranked.mv(), ranked.prior())) {
            let (known, reply) = if calm && !mv.is_spread() { (None, None) } else { self.at_sight(tier, mv) };
            // Until it is searched, a move is taken to keep the position's value.
            let (score, bias) =
                (known.unwrap_or(evaluation), if known.is_none() { (task.bias)(mv) } else { 0 });
            let root = RootMove {
                mv,
                pv: Vec::from_iter(reply),
                score,
                bias,
                rank_gap: best_prior - prior,
                draws: known == Some(0),
                nodes: 0,
                proof: None,
            };
            ranked.push((Reverse((score, Some(mv) == table_move, prior)), root));
        }
        ranked.sort_by_cached_key(|(order, _)| *order);
        ranked.into_iter().map(|(_, root)| root).collect()
    }

    /// The score of a root move that ends the game or lets the opponent win at once, and that reply.
    #[inline(always)]
    fn at_sight<T: Tier>(&mut self, tier: T, mv: Move) -> (Option<i32>, Option<Move>) {
        let us = self.position.to_move();
        let before = self.position.play(mv);
        let found = match self.position.outcome_on(tier) {
            Some(outcome) => (Some(score::of_outcome(outcome, us, 1)), None),
            None if self.shared.draws(&self.position, 1) => (Some(0), None),
            None => {
                let reply = self.position.win_in_one(tier, &Roads::of(tier, &self.position, !us));
                (reply.map(|_| 2 - WIN), reply)
            }
        };
        self.position.undo(mv, before);
        found
    }

    /// Searches `moves` inside the node's window, brings the best to the front, and returns its score.
    #[inline(always)]
    pub fn search_root<T: Tier>(&mut self, tier: T, mut node: Node, moves: &mut [RootMove]) -> i32 {
        let mut best = -INFINITE;
        let pruning = Pruning::at_root(&self.parameters, node.depth);
        let weak = self.shared.task.candidates;
        let count = pruning.late_move_count.max(weak.map_or(0, |weak| weak.count));
        let mut deferred = Vec::new();
        for turn in 0.. {
            // Moves that another thread was searching get their turn after all the others.
            let first_turn = turn < moves.len();
            let index = match deferred.get(turn.wrapping_sub(moves.len())) {
                _ if first_turn => turn,
                Some(&mv) => moves.iter().position(|root| root.mv == mv).unwrap_or(0),
                None => break,
            };
            let root = &mut moves[index];
            let unnatural = weak.is_some_and(|weak| root.rank_gap > weak.widest_gap);
            if first_turn && best > -PROVEN && !root.draws && (index as i32 >= count || unnatural) {
                continue;
            }
            if first_turn && index > 0 && self.is_busy(&node, root.mv) {
                deferred.push(root.mv);
                continue;
            }
            let rank_gap =
                root.rank_gap.min(self.parameters.root_gap_limit) * self.parameters.root_gap_share / 16;
            let (reduction, nodes_before) =
                (pruning.reduction(&self.parameters, index as i32, rank_gap), self.nodes);
            let unbiased =
                Node { alpha: biased(node.alpha, -root.bias), beta: biased(node.beta, -root.bias), ..node };
            let turn = if turn == 0 { Turn::First { extension: 0 } } else { Turn::Later { reduction } };
            let mut score = biased(self.search_move(tier, &unbiased, root.mv, turn), root.bias);
            root.nodes += self.nodes - nodes_before;
            if self.aborted {
                break;
            }
            if let Some((proved, pv)) = &root.proof
                && proved.signum() * score <= proved.abs()
            {
                score = *proved;
                self.thread.plies[1].line.clone_from(pv);
            }
            best = best.max(score);
            if score > node.alpha {
                let line = &self.thread.plies[1].line;
                // A search that fails high leaves no line, and then the old one says more.
                if score < node.beta || !line.is_empty() || score.max(root.score) >= PROVEN {
                    root.pv.clone_from(line);
                }
                root.score = score;
                if let Some(check) = self.tinue_check.as_mut().filter(|_| index > 0 && score < node.beta) {
                    check.watch(root.mv);
                }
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
