//! Searches a node's moves in turn, and stores what they teach.

use arrayvec::ArrayVec;

use super::node::{Node, Outlook, Turn};
use super::picker::Sources;
use super::pruning::Pruning;
use super::score::{INFINITE, PROVEN, WIN};
use super::transposition::{Bound, Entry};
use super::worker::{Ply, ThreadData, Worker};
use crate::board::Move;
use crate::cpu::Tier;

/// From this depth, a node brings the network up to date for its children.
const REFRESH_DEPTH: i32 = 2;

/// What becomes of the transposition table's move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableMove {
    First {
        extension: i32,
    },
    /// The score is then that of the other moves, and is not stored.
    Excluded,
}

impl Worker<'_> {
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

    /// Teaches the move order that `mv` cut off after others had `failed`.
    #[inline(always)]
    fn note_cut_off(&mut self, node: &Node, quiet: bool, mv: Move, failed: &[Move]) {
        let (history, us) = (self.shared.history, self.position.to_move());
        if quiet {
            self.thread.plies[node.ply].killer = Some(mv);
            history.note_reply(us, node.recent(), mv);
        } else {
            history.note_defence(us, node.previous, mv);
        }
        history.update(&self.parameters, us, node.recent(), mv, failed, node.depth.max(1));
    }

    #[inline(always)]
    pub fn search_moves<T: Tier>(
        &mut self,
        tier: T,
        node: Node,
        outlook: &Outlook,
        table_move: Move,
        role: TableMove,
    ) -> i32 {
        tier.run(
            #[inline(always)]
            || self.move_loop(tier, node, outlook, table_move, role),
        )
    }

    #[inline(always)]
    fn move_loop<T: Tier>(
        &mut self,
        tier: T,
        mut node: Node,
        outlook: &Outlook,
        table_move: Move,
        role: TableMove,
    ) -> i32 {
        let &Outlook { evaluation, quiet, .. } = outlook;
        let pruning = Pruning::new(&self.parameters, &node, outlook, table_move != Move::NONE);
        let (ply, depth) = (node.ply, node.depth);
        if depth >= REFRESH_DEPTH {
            self.thread.evaluator.refresh(tier, &self.position);
        }
        let defence = if quiet { Move::NONE } else { self.likely_defence(&node, table_move) };
        // A killer is worth trying only where its cut-off would spare the ranking.
        let killer = self.thread.plies[ply].killer.filter(|_| quiet && depth <= self.parameters.killer_depth);
        self.thread.plies[ply].picker.start(table_move, killer.unwrap_or(defence));
        let earlier_killer =
            ply.checked_sub(2).and_then(|ply| self.thread.plies[ply].killer).unwrap_or(Move::NONE);

        let mut best = Entry { mv: Move::NONE, score: -INFINITE, depth, bound: Bound::Upper };
        let mut failed = ArrayVec::<Move, 32>::new();
        let mut tried = 0;
        // Moves that another thread was searching wait here, with their reductions, until the picker is done.
        let (mut deferred, mut picking) = (ArrayVec::<(Move, Option<i32>), 16>::new(), true);
        loop {
            let must_go_on = best.score <= -PROVEN;
            let widest_gap = pruning.widest_gap(tried, self.thread.plies[ply].picker.crowding);
            picking &= widest_gap >= 0 || must_go_on;
            let ThreadData { policy_cache, plies, evaluator, .. } = &mut *self.thread;
            let (Ply { picker, road_features, .. }, position) = (&mut plies[ply], &self.position);
            let (history, parameters) = (self.shared.history, &self.parameters);
            let mut sources = Sources {
                position,
                road_features,
                recent: node.recent(),
                depth,
                earlier_killer,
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
            let turn = match role {
                TableMove::Excluded if mv == table_move => continue,
                TableMove::First { extension } if mv == table_move => Turn::First { extension },
                _ if best.score == -INFINITE => Turn::First { extension: 0 },
                _ => Turn::Later { reduction },
            };
            let score = self.search_move(tier, &node, mv, turn);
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
                    self.note_cut_off(&Node { depth, ..node }, quiet, mv, &failed);
                    break;
                }
                // A second improvement is less likely than the first.
                node.depth -= (node.depth > 2 && score.abs() < PROVEN && mv != table_move) as i32;
            }
            let _ = failed.try_push(mv);
        }
        if best.bound == Bound::Upper && depth > 0 && best.score.abs().max(node.alpha.abs()) < PROVEN {
            // The moves that were pruned may have come closer.
            best.score += (node.alpha - best.score) * self.parameters.fail_low_doubt / (16 * (depth + 1));
        }
        if role == TableMove::Excluded {
            return best.score;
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
                &node,
                best.score - evaluation,
                depth,
            );
        }
        self.shared.table.store(self.table_key(&node), ply, best);
        best.score
    }
}
