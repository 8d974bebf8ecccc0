//! Which first moves are searched more deeply than their node asks, or less.

use super::move_loop::TableMove;
use super::node::{Node, Outlook};
use super::score::PROVEN;
use super::transposition::{Bound, Entry};
use super::worker::Worker;
use crate::board::Move;
use crate::cpu::Tier;

impl Worker<'_> {
    #[inline(always)]
    pub fn may_extend(&self, node: &Node) -> bool {
        node.ply as i32 + node.depth < self.longest_path
    }

    /// Whether `mv` earns a ply because the policy network is known to rank it far above every other move.
    #[inline(always)]
    pub fn is_obvious(&self, node: &Node, mv: Move) -> bool {
        if node.ply == 0 || node.depth < 2 || !self.may_extend(node) {
            return false;
        }
        let Some([best, second, ..]) = self.thread.policy_cache.get(self.position.key()) else {
            return false;
        };
        best.mv() == mv && best.prior() - second.prior() > self.parameters.obvious_gap
    }

    /// The plies to add to the entry's move: one or two if no other comes near its score in a much shallower search,
    /// and minus one if another does where a cut-off is likely.
    #[inline(always)]
    pub fn singular_extension<T: Tier>(
        &mut self,
        tier: T,
        node: &Node,
        outlook: &Outlook,
        entry: &Entry,
    ) -> i32 {
        let is_trusted = entry.mv != Move::NONE
            && entry.bound != Bound::Upper
            && entry.depth >= node.depth - 2
            && entry.score.abs() < PROVEN;
        if node.depth < self.parameters.singular_depth || !is_trusted || !self.may_extend(node) {
            return 0;
        }
        let beta = entry.score - outlook.risk.scale(self.parameters.singular_margin, 6);
        let others =
            Node { alpha: beta - 1, beta, depth: ((node.depth - 1) * 3 / 8).max(1), on_pv: false, ..*node };
        let score = self.search_moves(tier, others, outlook, entry.mv, TableMove::Excluded);
        if score >= beta {
            return -((node.expects_cut || entry.score >= node.beta || score >= node.beta && !node.on_pv)
                as i32);
        }
        let is_alone = !node.on_pv && score < beta - self.parameters.double_extension_margin;
        1 + (is_alone && self.may_extend(&Node { depth: node.depth + 1, ..*node })) as i32
    }
}
