//! The principal variation search (PVS) of one position.
//!
//! Proven scores stay true because nothing is pruned until some move is known not to lose, and no
//! shortcut returns a proven score that a real line has not produced.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;

use super::MAX_PLY;
use super::busy::Claim;
use super::eval_cache::StaticEval;
use super::node::Node;
use super::picker::Sources;
use super::pruning::{self, Pruning};
use super::score::{self, INFINITE, PROVEN, WIN};
use super::shortcuts::table_settles;
use super::transposition::{Bound, Entry};
use super::worker::{Ply, ThreadData, Worker};
use crate::board::{Move, Roads};
use crate::cpu::Tier;
use crate::eval::{Risk, RoadFeatures};

/// From this depth, threads avoid each other's moves.
const SHARING_DEPTH: i32 = 2;
/// From this depth, a node brings the network up to date for its children.
const REFRESH_DEPTH: i32 = 2;

impl<'a> Worker<'a> {
    /// Plays `mv` and returns its score: exact inside the window, and a bound outside it.
    /// All but a node's `first` move must beat alpha in a narrow, reduced search to get a full one.
    #[inline(always)]
    pub fn search_move<T: Tier>(
        &mut self,
        tier: T,
        node: &Node,
        mv: Move,
        first: bool,
        reduction: i32,
    ) -> i32 {
        let claim = self.claim(node, mv);
        if let Some(claim) = claim {
            if let Some(score) = claim.failure(node) {
                return score;
            }
            claim.take();
        }
        let extended =
            first && node.ply > 0 && node.depth >= 2 && self.may_extend(node) && self.is_obvious(mv);
        self.keys.push(self.position.key());
        let before = self.position.play(mv);
        if let Some(slot) = self.thread.eval_cache.slot(self.position.key()) {
            tier.prefetch(slot);
        }
        self.thread.evaluator.push(mv.touched());
        // A placement opens no road for the opponent. Only at the root can it complete the mover's own.
        let roadless = node.ply > 0 && !mv.is_spread() && !self.thread.plies[node.ply].threatened;
        let mut full = Node { roadless, ..node.child(mv) };
        full.depth += extended as i32;
        if full.depth > reduction >> 10 {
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

    #[inline(always)]
    fn may_extend(&self, node: &Node) -> bool {
        node.ply as i32 + node.depth < self.longest_path
    }

    /// Whether the policy network is known to rank `mv` far above every other move.
    #[inline(always)]
    fn is_obvious(&self, mv: Move) -> bool {
        let Some([best, second, ..]) = self.thread.policy_cache.get(self.position.key()) else {
            return false;
        };
        best.mv() == mv && best.prior() - second.prior() > self.parameters.obvious_gap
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
        let corrected =
            evaluation + self.shared.corrections.get(&self.parameters, &self.position, node.previous);
        let evaluation = score::faded(&self.parameters, corrected, node.reversible);
        if node.reduction > 0 {
            node.depth =
                pruning::reduced_depth(&self.parameters, node, threatened, evaluation - node.beta, risk);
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
                || self.expand(tier, *node, evaluation, risk, !threatened),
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

    /// A `quiet` node is under no threat.
    #[inline(always)]
    fn expand<T: Tier>(&mut self, tier: T, mut node: Node, evaluation: i32, risk: Risk, quiet: bool) -> i32 {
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

        let improving = node.ply >= 2 && evaluation > self.thread.plies[node.ply - 2].evaluation;
        self.thread.plies[node.ply].evaluation = evaluation;
        let estimate = match entry {
            Some(entry) if entry.score.abs() < PROVEN && entry.settles(evaluation) => entry.score,
            _ => evaluation,
        };
        if quiet && !node.on_pv && estimate >= node.beta && node.beta > -PROVEN {
            if let Some(score) = self.reverse_futility_pruning(&node, estimate, risk, improving) {
                return score;
            }
            if let Some(score) = self.null_move_pruning(tier, &node, estimate) {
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
        let lead = risk.scale((estimate + evaluation) / 2 - node.beta, -8);
        let pruning = Pruning::new(&self.parameters, &node, lead);
        let score = self.search_moves(tier, node, pruning, table_move, evaluation, quiet);
        // A proof stands even where pruning keeps the search from finding it again.
        match entry {
            Some(entry) if node.on_pv && entry.score != score && entry.proves(score) => {
                self.thread.plies[node.ply].line.clear();
                entry.score
            }
            _ => score,
        }
    }

    /// A move to try against a threat in the hope of a cut-off that spares the ranking, or `Move::NONE`.
    #[inline(always)]
    fn likely_defence(&self, node: &Node, table_move: Move) -> Move {
        let may_cut = !node.on_pv && (node.expects_cut || node.depth <= 0);
        if !may_cut || table_move != Move::NONE || self.thread.policy_cache.get(self.position.key()).is_some()
        {
            return Move::NONE;
        }
        self.shared.history.defence(self.position.to_move(), node.previous)
    }

    #[inline(always)]
    fn search_moves<T: Tier>(
        &mut self,
        tier: T,
        mut node: Node,
        pruning: Pruning,
        table_move: Move,
        evaluation: i32,
        quiet: bool,
    ) -> i32 {
        let (ply, depth) = (node.ply, node.depth);
        if depth >= REFRESH_DEPTH {
            self.thread.evaluator.refresh(tier, &self.position);
        }
        let defence = if quiet { Move::NONE } else { self.likely_defence(&node, table_move) };
        let killer = self.thread.plies[ply].killer.filter(|_| quiet);
        self.thread.plies[ply].picker.start(table_move, killer.unwrap_or(defence));

        let mut best = Entry { mv: Move::NONE, score: -INFINITE, depth, bound: Bound::Upper };
        let mut failed = ArrayVec::<Move, 32>::new();
        let mut tried = 0;
        // Moves that another thread was searching wait here, with their reductions, until the picker is done.
        let (mut deferred, mut picking) = (ArrayVec::<(Move, i32), 16>::new(), true);
        loop {
            let (must_go_on, widest_gap) = (best.score <= -PROVEN, pruning.widest_gap(tried));
            picking &= widest_gap >= 0 || must_go_on;
            let ThreadData { policy_cache, plies, evaluator, .. } = &mut *self.thread;
            let (Ply { picker, road_features, .. }, position) = (&mut plies[ply], &self.position);
            let (history, parameters) = (self.shared.history, &self.parameters);
            let mut sources = Sources {
                position,
                road_features,
                recent: node.recent(),
                evaluator,
                history,
                parameters,
                policy_cache,
            };
            if must_go_on {
                picker.forget_best();
            }
            let pick = if picking { picker.next(tier, &mut sources) } else { None };
            let (mv, reduction) = match pick {
                Some(pick) if pick.rank_gap <= widest_gap || must_go_on => {
                    let choice = (pick.mv, pruning.reduction(&self.parameters, tried, pick.rank_gap));
                    if !must_go_on && self.is_busy(&node, pick.mv) && deferred.try_push(choice).is_ok() {
                        tried += 1;
                        continue;
                    }
                    choice
                }
                _ if deferred.is_empty() => break,
                _ => {
                    picking = false;
                    deferred.remove(0)
                }
            };
            let score = self.search_move(tier, &node, mv, best.score == -INFINITE, reduction);
            if self.aborted {
                return 0;
            }
            // Neither a move that loses on the spot nor a guessed defence counts as tried.
            tried += (score > ply as i32 + 2 - WIN && mv != defence) as i32;
            best.score = best.score.max(score);
            if score > node.alpha {
                (best.mv, best.bound, node.alpha) = (mv, Bound::Exact, score);
                if node.on_pv {
                    self.extend_line(ply, mv);
                }
                if score >= node.beta {
                    best.bound = Bound::Lower;
                    if quiet {
                        self.thread.plies[ply].killer = Some(mv);
                    } else {
                        self.shared.history.note_defence(self.position.to_move(), node.previous, mv);
                    }
                    self.shared.history.update(
                        &self.parameters,
                        self.position.to_move(),
                        node.recent(),
                        mv,
                        &failed,
                        depth.max(1),
                    );
                    break;
                }
            }
            let _ = failed.try_push(mv);
        }
        if best.bound == Bound::Lower && depth > 0 && best.score.abs().max(node.beta.abs()) < PROVEN {
            // A shallow search overstates how far it cleared beta.
            best.score -= (best.score - node.beta) * self.parameters.cut_off_doubt / (16 * (depth + 1));
        }
        if best.bound == Bound::Upper && depth > 0 && ply >= 2 && node.previous != Move::NONE {
            self.shared.history.reward_unanswered(
                &self.parameters,
                !self.position.to_move(),
                node.earlier,
                node.previous,
                depth,
            );
        }
        if !quiet {
            // The moves that were left out lose to the threat, unless they draw by the rule.
            best.score = best.score.max(ply as i32 + 2 - WIN);
            if best.score < 0
                && best.bound != Bound::Lower
                && let Some(mv) = self.drawing_move(&node)
            {
                let bound = if node.beta <= 0 {
                    Bound::Lower
                } else if node.alpha < 0 {
                    Bound::Exact
                } else {
                    Bound::Upper
                };
                best = Entry { mv, score: 0, depth, bound };
                self.thread.plies[ply].line = vec![mv];
            }
        } else if best.score.abs() < PROVEN && best.settles(evaluation) {
            self.shared.corrections.learn(
                &self.parameters,
                &self.position,
                node.previous,
                best.score - evaluation,
                depth,
            );
        }
        self.shared.table.store(self.table_key(&node), ply, best);
        best.score
    }
}
