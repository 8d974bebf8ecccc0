//! The ways to settle a node without searching its moves: transposition table cut-offs, reverse
//! futility pruning and null move pruning.

use super::Parameters;
use super::node::{Node, Outlook};
use super::score::PROVEN;
use super::transposition::Entry;
use super::worker::Worker;
use crate::board::Move;
use crate::cpu::Tier;

/// How many plies too shallow an entry may be, if its score is far enough from beta.
const MOST_SHORTFALL: i32 = 2;
/// The usual size of a correction, and the largest that widens a margin.
const USUAL_CORRECTION: i32 = 25;
const MOST_CORRECTION: i32 = 120;

/// Whether the entry's score can stand for a search of the node.
#[inline(always)]
pub fn table_settles(parameters: &Parameters, entry: &Entry, node: &Node) -> bool {
    if node.on_pv {
        return entry.proves(if entry.score > 0 { node.beta } else { node.alpha });
    }
    let shortfall = node.depth - entry.depth;
    let proof = if entry.score >= node.beta { entry.score >= PROVEN } else { entry.score <= -PROVEN };
    let clear = shortfall <= MOST_SHORTFALL
        && entry.score.abs().max(node.beta.abs()) < PROVEN
        && (entry.score - node.beta).abs() > parameters.table_margin * shortfall;
    entry.settles(node.beta) && (shortfall <= 0 || proof || clear)
}

impl Worker<'_> {
    /// The score of a node whose `estimate` lies so far above beta that it needs no moves.
    #[inline(always)]
    pub fn reverse_futility_pruning(
        &self,
        node: &Node,
        &Outlook { correction, estimate, risk, .. }: &Outlook,
        improving: bool,
    ) -> Option<i32> {
        // Evaluations are the less sure the more lopsided they are, and the more they had to be corrected.
        let margin = self.parameters.reverse_futility_base
            + self.parameters.reverse_futility_margin * node.depth.min(2)
            + self.parameters.reverse_futility_deep_margin * (node.depth - 2).max(0)
            + estimate.abs().min(1000) * self.parameters.lopsided_margin / 256
            + (correction.abs().min(MOST_CORRECTION) - USUAL_CORRECTION) * self.parameters.correction_margin
                / 16
            + node.previous.is_spread() as i32 * self.parameters.spread_margin
            - improving as i32 * self.parameters.improving_margin;
        let margin = risk.scale(margin, self.parameters.reverse_futility_risk);
        let is_clear = node.depth <= self.parameters.reverse_futility_depth && estimate - margin >= node.beta;
        is_clear.then_some((estimate + node.beta) / 2)
    }

    /// A position that holds beta even after a pass needs no full search.
    #[inline(always)]
    pub fn null_move_pruning<T: Tier>(&mut self, tier: T, node: &Node, estimate: i32) -> Option<i32> {
        // With the end in sight, having to move can be what loses.
        let unsafe_to_pass = self.position.in_swap() || self.position.could_end_on_flats();
        if node.depth < self.parameters.null_move_depth || node.previous == Move::NONE || unsafe_to_pass {
            return None;
        }
        let surplus = ((estimate - node.beta) / self.parameters.null_move_surplus).min(3);
        let depth = (node.depth - self.parameters.null_move_reduction - node.depth / 4 - surplus).max(0);
        self.position.pass();
        let score = -self.search(tier, &mut Node { depth, roadless: true, ..node.child(Move::NONE) });
        self.position.undo_pass();
        (score >= node.beta).then_some(if score >= PROVEN { node.beta } else { score })
    }
}
