//! Late move pruning and late move reductions: how many of a node's moves are searched, and how deeply.

use super::Parameters;
use super::node::{Node, Outlook};
use crate::board::Kind;

/// How far a node trusts the order of its moves.
#[derive(Clone, Copy)]
pub struct Pruning {
    /// Moves searched before the rest are dropped.
    pub late_move_count: i32,
    /// How far below the best a move may rank, before its lateness is taken off.
    allowance: i32,
    gap_per_lateness: i32,
    gap_per_crowding: i32,
    depth: i32,
    base_reduction: i32,
}

impl Pruning {
    #[inline(always)]
    pub fn new(parameters: &Parameters, node: &Node, outlook: &Outlook, has_table_move: bool) -> Self {
        let &Outlook { evaluation, estimate, risk, quiet, .. } = outlook;
        let depth = node.depth.max(0);
        let (allowance, gap_per_lateness, gap_per_crowding) = if node.on_pv {
            (parameters.pv_gap_base + parameters.pv_gap_factor * depth, 0, 0)
        } else {
            // A move's log-odds of a cut-off are nearly linear in its gap, its lateness and the node's lead.
            let value = evaluation + (estimate - evaluation) * parameters.table_share_of_lead / 16;
            let (lead, most) = (risk.scale(value - node.beta, -8), parameters.most_lead);
            let allowance = parameters.rank_gap_base
                + parameters.rank_gap_factor * depth
                + (depth <= 2) as i32 * parameters.rank_gap_near_horizon
                + lead.clamp(-most, most) * parameters.rank_gap_per_lead / 16
                - node.expects_cut as i32 * parameters.rank_gap_at_cut;
            (allowance.max(0), parameters.rank_gap_per_lateness, parameters.rank_gap_per_crowding)
        };
        let eighths = late_eighths(parameters, depth) + !quiet as i32 * parameters.late_moves_under_threat;
        Self {
            // Past the horizon, one defence that holds is enough.
            late_move_count: if depth == 0 { 1 } else { eighths / 8 },
            allowance,
            gap_per_lateness,
            gap_per_crowding,
            depth,
            base_reduction: parameters.reduction_base - node.on_pv as i32 * parameters.reduction_on_pv
                + node.expects_cut as i32 * parameters.reduction_at_cut
                - node.ply.min(14) as i32 * parameters.reduction_per_ply
                - has_table_move as i32 * parameters.reduction_with_table_move,
        }
    }

    /// The root drops moves by their number alone.
    #[inline(always)]
    pub fn at_root(parameters: &Parameters, depth: i32) -> Self {
        Self {
            late_move_count: late_eighths(parameters, depth) / 8,
            allowance: i32::MAX,
            gap_per_lateness: 0,
            gap_per_crowding: 0,
            depth,
            base_reduction: parameters.reduction_base
                - parameters.reduction_on_pv
                - parameters.reduction_at_root,
        }
    }

    /// How far below the best the move after `tried` others may rank. It is negative once no move may follow.
    #[inline(always)]
    pub fn widest_gap(&self, tried: i32, crowding: i32) -> i32 {
        let crowding = if tried == 0 { 0 } else { crowding };
        let gap = self.allowance
            - self.gap_per_lateness * log(tried + 1) / 32
            - self.gap_per_crowding * crowding / 8;
        if tried < self.late_move_count { gap } else { -1 }
    }

    /// In 1024ths of a ply, for the move that comes after `tried` others.
    #[inline(always)]
    pub fn reduction(&self, parameters: &Parameters, tried: i32, rank_gap: i32) -> Option<i32> {
        if tried == 0 || self.depth < 2 {
            return None;
        }
        let lateness = (log(self.depth) * log(tried + 1) * parameters.reduction_factor) >> 10;
        Some(self.base_reduction + lateness + rank_gap * parameters.reduction_per_rank_gap / 16)
    }
}

/// How many moves a quiet node searches, in eighths.
#[inline(always)]
fn late_eighths(parameters: &Parameters, depth: i32) -> i32 {
    parameters.late_moves_base + parameters.late_moves_factor * depth * depth
}

/// The depth that is left to a reduced node, now that its position shows what the move there did.
/// The further its evaluation lies above beta, the worse that move looks, and the less so where the risk is high.
#[inline(always)]
pub fn reduced_depth(parameters: &Parameters, node: &Node, outlook: &Outlook, reduction: i32) -> i32 {
    let (mv, threatened) = (node.previous, !outlook.quiet as i32);
    let lead = outlook.risk.scale(outlook.evaluation - node.beta, -parameters.reduction_risk);
    let for_kind = if mv.is_spread() {
        parameters.reduction_for_spread + threatened * parameters.reduction_for_threatening_spread
    } else {
        (mv.kind() == Kind::Wall) as i32 * parameters.reduction_for_wall
    };
    let reduction = reduction
        + lead.clamp(-parameters.most_surplus, parameters.most_shortfall) * parameters.reduction_per_lead
        - threatened * parameters.reduction_for_threat
        - for_kind;
    (node.depth - (reduction.max(0) >> 10)).max(0)
}

/// 32 times the natural logarithm, from a straight line between powers of two.
#[inline(always)]
fn log(value: i32) -> i32 {
    let whole = value.ilog2();
    ((whole as i32 * 256 + ((value << 8) >> whole) - 256) * 23) >> 8
}
