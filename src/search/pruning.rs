//! Late move pruning and late move reductions: how many of a node's moves are searched, and how deeply.

use super::node::Node;
use super::parameters;
use crate::eval::Risk;

/// How far a node trusts the order of its moves.
#[derive(Clone, Copy)]
pub struct Pruning {
    /// Moves searched before the rest are dropped.
    pub late_move_count: i32,
    /// Moves that rank further than this below the best are dropped.
    pub widest_gap: i32,
    depth: i32,
    base_reduction: i32,
}

impl Pruning {
    /// A `futile` node stands too far below alpha for its depth. The classic priors are rougher than
    /// a network's, so without `has_network` the search is wider.
    #[inline(always)]
    pub fn new(node: &Node, futile: bool, has_network: bool) -> Self {
        let depth = node.depth.max(0);
        let (breadth, relief) =
            if has_network { (16, 0) } else { (parameters::classic_breadth(), parameters::classic_relief()) };
        let share = match (node.on_pv, futile) {
            (true, _) => parameters::pv_share(),
            (false, true) => parameters::futile_share(),
            (false, false) if node.expects_cut => parameters::cut_share(),
            (false, false) => 16,
        };
        let eighths = parameters::late_moves_base() + parameters::late_moves_factor() * depth * depth;
        let gap = parameters::rank_gap_base() + parameters::rank_gap_factor() * (depth + node.on_pv as i32);
        Self {
            // Past the horizon, one defence that holds is enough.
            late_move_count: if depth == 0 { breadth / 16 } else { eighths * share * breadth / 2048 },
            widest_gap: gap * breadth / 16,
            depth,
            base_reduction: parameters::reduction_base()
                - relief
                - node.on_pv as i32 * parameters::reduction_on_pv()
                + node.expects_cut as i32 * parameters::reduction_at_cut(),
        }
    }

    /// The better a quiet node stands, the likelier it is that even an odd move cuts off.
    #[inline(always)]
    pub fn allow_for(&mut self, lead: i32) {
        let most = parameters::most_lead();
        self.widest_gap += lead.clamp(-most, most) * parameters::rank_gap_per_lead() / 16;
    }

    /// In 1024ths of a ply, for the move that comes after `tried` others.
    #[inline(always)]
    pub fn reduction(&self, tried: i32, rank_gap: i32) -> i32 {
        if tried == 0 || self.depth < 2 {
            return 0;
        }
        let lateness = (log(self.depth) * log(tried + 1) * parameters::reduction_factor()) >> 10;
        self.base_reduction + lateness + rank_gap * parameters::reduction_per_rank_gap() / 16
    }
}

/// The depth that is left to a reduced node, now that its position shows what the move there did.
/// `lead` is its evaluation less beta, so the more of it, the worse that move looks. It counts
/// for less where the `risk` is high.
#[inline(always)]
pub fn reduced_depth(node: &Node, threatened: bool, lead: i32, risk: Risk) -> i32 {
    let lead = risk.scale(lead, -parameters::reduction_risk());
    let reduction = node.reduction
        + lead.clamp(-parameters::most_surplus(), parameters::most_shortfall())
            * parameters::reduction_per_lead()
        - threatened as i32 * parameters::reduction_for_threat()
        - node.previous.is_spread() as i32 * parameters::reduction_for_spread();
    (node.depth - (reduction.max(0) >> 10)).max(0)
}

/// 32 times the natural logarithm, from a straight line between powers of two.
#[inline(always)]
fn log(value: i32) -> i32 {
    let whole = value.ilog2();
    ((whole as i32 * 256 + ((value << 8) >> whole) - 256) * 23) >> 8
}
