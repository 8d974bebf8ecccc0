//! The principal variation search (PVS) of one position.
//!
//! Proven scores stay true because nothing is pruned until some move is known not to lose, and no
//! shortcut returns a proven score that a real line has not produced.

use std::ops::ControlFlow::{self, Break, Continue};

use super::MAX_PLY;
use super::busy::Claim;
use super::eval_cache::StaticEval;
use super::move_loop::TableMove;
use super::node::{Node, Outlook, Turn};
use super::pruning;
use super::score::{self, PROVEN, WIN};
use super::shortcuts::table_settles;
use super::worker::Worker;
use crate::board::{Move, Roads};
use crate::cpu::Tier;
use crate::eval::{Risk, RoadFeatures};

/// From this depth, threads avoid each other's moves.
const SHARING_DEPTH: i32 = 2;

impl<'a> Worker<'a> {
    /// Plays `mv` and returns its score: exact inside the window, and a bound outside it.
    #[inline(always)]
    pub fn search_move<T: Tier>(&mut self, tier: T, node: &Node, mv: Move, turn: Turn) -> i32 {
        let claim = self.claim(node, mv);
        if let Some(claim) = claim {
            if let Some(score) = claim.failure(node) {
                return score;
            }
            claim.take();
        }
        let (first, extension, reduction) = match turn {
            Turn::First { extension: 0 } => (true, self.is_obvious(node, mv) as i32, None),
            Turn::First { extension } => (true, extension, None),
            Turn::Later { reduction } => (false, 0, reduction),
        };
        self.keys.push(self.position.key());
        let before = self.position.play(mv);
        if let Some(slot) = self.thread.eval_cache.slot(self.position.key()) {
            tier.prefetch(slot);
        }
        self.thread.evaluator.push(mv.touched());
        // A placement opens no road for the opponent. Only at the root can it complete the mover's own.
        let roadless = node.ply > 0 && !mv.is_spread() && !self.thread.plies[node.ply].threatened;
        let mut full = Node { roadless, ..node.child(mv) };
        full.depth += extension;
        if full.depth > reduction.unwrap_or(0).max(0) >> 10 {
            self.shared.table.prefetch(tier, self.position.key());
        }
        let mut score = node.alpha + 1;
        if !first {
            let mut scout = Node { alpha: full.beta - 1, on_pv: false, expects_cut: true, reduction, ..full };
            score = -self.search(tier, &mut scout);
            if score > node.alpha && scout.depth < full.depth {
                let expects_cut = !node.expects_cut;
                let surprise = score > node.alpha + self.parameters.deeper_margin;
                full.depth += (surprise && node.depth > 2 && self.may_extend(node)) as i32;
                score =
                    -self.search(tier, &mut Node { alpha: full.beta - 1, on_pv: false, expects_cut, ..full });
            }
        }
        if first || (node.on_pv && score > node.alpha) {
            score = -self.search(tier, &mut { full });
        }
        self.thread.evaluator.pop();
        self.position.undo(mv, before);
        self.keys.pop();
        claim.inspect(|claim| claim.release(node, (!self.aborted).then_some(score)));
        score
    }

    /// `None` on one thread, and where moves are too quickly searched to be shared out.
    #[inline(always)]
    fn claim(&self, node: &Node, mv: Move) -> Option<Claim<'a>> {
        let busy = self.shared.busy.as_ref().filter(|_| node.depth >= SHARING_DEPTH)?;
        Some(busy.claim(self.table_key(node), node, mv))
    }

    #[inline(always)]
    pub fn is_busy(&self, node: &Node, mv: Move) -> bool {
        self.claim(node, mv).is_some_and(Claim::is_taken)
    }

    /// Leaves the depth that was really searched in `node`.
    #[inline(always)]
    pub fn search<T: Tier>(&mut self, tier: T, node: &mut Node) -> i32 {
        tier.run(
            #[inline(always)]
            || self.enter(tier, node),
        )
    }

    /// Settles what needs no moves: finished games, wins and draws in one, and quiet positions at the horizon.
    #[inline(always)]
    fn enter<T: Tier>(&mut self, tier: T, node: &mut Node) -> i32 {
        let ply = node.ply;
        if node.on_pv {
            self.thread.plies[ply].line.clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if self.count_node() {
            return 0;
        }
        if self.is_draw(node) {
            return 0;
        }
        self.thread.plies[ply].road_features = None;
        let StaticEval { evaluation, risk, threatened } =
            match self.thread.eval_cache.get(self.position.key()) {
                Some(static_eval) => static_eval,
                None => match self.evaluate(tier, node) {
                    Continue(static_eval) => static_eval,
                    Break(score) => return score,
                },
            };
        let correction = self.shared.corrections.get(&self.parameters, &self.position, node);
        let evaluation = score::faded(&self.parameters, evaluation + correction, node.reversible);
        let outlook = Outlook { evaluation, correction, estimate: evaluation, risk, quiet: !threatened };
        if let Some(reduction) = node.reduction {
            node.depth = pruning::reduced_depth(&self.parameters, node, &outlook, reduction);
        }
        let parent = &self.thread.plies[ply - 1];
        if ply > 1 && !threatened && !parent.threatened && node.previous != Move::NONE {
            let gain = -evaluation - parent.evaluation;
            self.shared.history.observe(&self.parameters, !self.position.to_move(), node.previous, gain);
        }
        let horizon = if threatened { -self.parameters.quiescence_plies } else { 0 };
        let draw = self.position.flat_draw_in_one();
        let score = if draw.is_some() && node.beta <= 0 {
            0
        } else if node.depth <= horizon || ply >= MAX_PLY {
            evaluation
        } else {
            self.thread.plies[ply].threatened = threatened;
            tier.run(
                #[inline(always)]
                || self.expand(tier, *node, outlook),
            )
        };
        // The move that ends the game level may have been pruned, or lie past the horizon.
        let Some(mv) = draw.filter(|_| score <= 0) else { return score };
        if node.on_pv {
            self.thread.plies[ply].line = vec![mv];
        }
        0
    }

    /// Breaks with the score if the game is over or the mover wins at once.
    #[inline(always)]
    fn evaluate<T: Tier>(&mut self, tier: T, node: &Node) -> ControlFlow<i32, StaticEval> {
        let roads @ [ours, theirs] = &Roads::both(tier, &self.position);
        let (position, us, ply) = (&self.position, self.position.to_move(), node.ply);
        if theirs.is_complete() {
            return Break(ply as i32 - WIN);
        }
        if ours.is_complete() {
            return Break(WIN - ply as i32);
        }
        if let Some(outcome) = position.flat_outcome() {
            return Break(score::of_outcome(outcome, us, ply));
        }
        let road = if node.roadless { None } else { position.road_in_one(tier, us, ours) };
        if let Some(win) = road.or_else(
            #[inline(always)]
            || position.flat_win_in_one(),
        ) {
            if node.on_pv {
                self.thread.plies[ply].line.push(win);
            }
            return Break(WIN - ply as i32 - 1);
        }
        let road_features = self.thread.plies[ply].road_features.insert(RoadFeatures::from_roads(
            tier,
            position,
            roads,
            node.previous,
        ));
        if road_features.threat.is_some() && (1 - self.parameters.quiescence_plies..=0).contains(&node.depth)
        {
            // The defences will be searched, and nothing past the horizon looks at this evaluation.
            return Continue(StaticEval { evaluation: 0, risk: Risk::default(), threatened: true });
        }
        let (evaluation, risk) = self.thread.evaluator.evaluate(tier, position, road_features);
        let static_eval = StaticEval { evaluation, risk, threatened: road_features.threat.is_some() };
        self.thread.eval_cache.put(position.key(), static_eval);
        Continue(static_eval)
    }

    #[inline(always)]
    fn expand<T: Tier>(&mut self, tier: T, mut node: Node, mut outlook: Outlook) -> i32 {
        // There is no win in one here, so a win takes two plies at least.
        let fastest_win = WIN - node.ply as i32 - 2;
        if node.alpha >= fastest_win {
            return fastest_win;
        }
        if let Some(slot) = self.thread.policy_cache.slot(self.position.key()) {
            tier.prefetch(slot);
        }
        let entry = self.shared.table.probe(self.table_key(&node), node.ply);
        if let Some(entry) = entry
            && table_settles(&self.parameters, &entry, &node)
        {
            return entry.score;
        }

        let Outlook { evaluation, quiet, .. } = outlook;
        let improving = node.ply >= 2 && evaluation > self.thread.plies[node.ply - 2].evaluation;
        self.thread.plies[node.ply].evaluation = evaluation;
        if let Some(entry) = entry.filter(|entry| entry.score.abs() < PROVEN && entry.settles(evaluation)) {
            outlook.estimate = entry.score;
        }
        if quiet && !node.on_pv && outlook.estimate >= node.beta && node.beta > -PROVEN {
            if let Some(score) = self.reverse_futility_pruning(&node, &outlook, improving) {
                return score;
            }
            if let Some(score) = self.null_move_pruning(tier, &node, outlook.estimate) {
                return score;
            }
        }

        let table_move = entry.map_or(Move::NONE, |entry| entry.mv);
        if table_move == Move::NONE
            && node.depth >= self.parameters.internal_iterative_reduction_depth
            && (node.on_pv || node.expects_cut)
        {
            node.depth -= 1;
        }
        let extension = entry.map_or(0, |entry| self.singular_extension(tier, &node, &outlook, &entry));
        let score = self.search_moves(tier, node, &outlook, table_move, TableMove::First { extension });
        // A proof stands even where pruning keeps the search from finding it again.
        match entry {
            Some(entry) if node.on_pv && entry.score != score && entry.proves(score) => {
                self.thread.plies[node.ply].line.clear();
                entry.score
            }
            _ => score,
        }
    }
}
