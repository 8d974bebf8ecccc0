//! Late move pruning and late move reductions: how many of a node's moves are searched, and how deeply.

use super::Parameters;
use super::node::Node;
use crate::eval::Risk;

/// How far a node trusts the order of its moves.
#[derive(Clone, Copy)]
pub struct Pruning {
    /// Moves searched before the rest are dropped.
    pub late_move_count: i32,
    /// How far below the best a move may rank, before its lateness is taken off.
    allowance: i32,
    gap_per_lateness: i32,
    depth: i32,
    base_reduction: i32,
}

impl Pruning {
    /// `lead` is the node's value at sight less beta, scaled by its risk.
    #[inline(always)]
    pub fn new(parameters: &Parameters, node: &Node, lead: i32) -> Self {
        let depth = node.depth.max(0);
        let eighths = parameters.late_moves_base + parameters.late_moves_factor * depth * depth;
        let (allowance, gap_per_lateness) = if node.on_pv {
            (parameters.pv_gap_base + parameters.pv_gap_factor * depth, 0)
        } else {
            // A move's log-odds of a cut-off are nearly linear in its gap, its lateness and the lead.
            let most = parameters.most_lead;
            let allowance = parameters.rank_gap_base
                + parameters.rank_gap_factor * depth
                + lead.clamp(-most, most) * parameters.rank_gap_per_lead / 16
                - node.expects_cut as i32 * parameters.rank_gap_at_cut;
            (allowance.max(0), parameters.rank_gap_per_lateness)
        };
        Self {
            // Past the horizon, one defence that holds is enough.
            late_move_count: if depth == 0 { 1 } else { eighths / 8 },
            allowance,
            gap_per_lateness,
            depth,
            base_reduction: parameters.reduction_base - node.on_pv as i32 * parameters.reduction_on_pv
                + node.expects_cut as i32 * parameters.reduction_at_cut,
        }
    }

    /// How far below the best the move after `tried` others may rank. It is negative once no move may follow.
    #[inline(always)]
    pub fn widest_gap(&self, tried: i32) -> i32 {
        let gap = self.allowance - self.gap_per_lateness * log(tried + 1) / 32;
        if tried < self.late_move_count { gap } else { -1 }
    }

    /// In 1024ths of a ply, for the move that comes after `tried` others.
    #[inline(always)]
    pub fn reduction(&self, parameters: &Parameters, tried: i32, rank_gap: i32) -> i32 {
        if tried == 0 || self.depth < 2 {
            return 0;
        }
        let lateness = (log(self.depth) * log(tried + 1) * parameters.reduction_factor) >> 10;
        self.base_reduction + lateness + rank_gap * parameters.reduction_per_rank_gap / 16
    }
}

/// The depth that is left to a reduced node, now that its position shows what the move there did.
/// `lead` is its evaluation less beta, so the more of it, the worse that move looks. It counts
/// for less where the `risk` is high.
#[inline(always)]
pub fn reduced_depth(parameters: &Parameters, node: &Node, threatened: bool, lead: i32, risk: Risk) -> i32 {
    let lead = risk.scale(lead, -parameters.reduction_risk);
    let reduction = node.reduction
        + lead.clamp(-parameters.most_surplus, parameters.most_shortfall) * parameters.reduction_per_lead
        - threatened as i32 * parameters.reduction_for_threat
        - node.previous.is_spread() as i32 * parameters.reduction_for_spread;
    (node.depth - (reduction.max(0) >> 10)).max(0)
}

/// 32 times the natural logarithm, from a straight line between powers of two.
#[inline(always)]
fn log(value: i32) -> i32 {
    let whole = value.ilog2();
    ((whole as i32 * 256 + ((value << 8) >> whole) - 256) * 23) >> 8
}
