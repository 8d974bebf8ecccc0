//! The moves that some thread is searching now, or has just found wanting. The others put off the
//! former and skip the latter, and so split the work (simplified ABDADA).
//!
//! The transposition table alone would not spare them a finished move: a thread that comes to it later
//! in its order asks for another reduction than the one that was searched.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::node::Node;
use crate::board::Move;

const SLOTS: usize = 1 << 13;
/// A slot holds a score, the depth of its search or this mark, and above them the key's high bits.
const TAKEN: u8 = u8::MAX;
const DATA_BITS: u32 = 24;

pub struct BusyMoves(Box<[AtomicU64]>);

/// One move at one node.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    slot: &'a AtomicU64,
    check: u64,
}

impl BusyMoves {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    /// The ply counts as proven scores depend on it, and the kind of node as reductions do.
    #[inline(always)]
    pub fn claim(&self, table_key: u64, node: &Node, mv: Move) -> Claim<'_> {
        let place = mv.bits() as u64 | (node.on_pv as u64) << 16 | (node.ply as u64) << 17;
        let key = table_key ^ place.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Claim { slot: &self.0[key as usize % SLOTS], check: key >> DATA_BITS }
    }
}

impl Claim<'_> {
    #[inline(always)]
    pub fn is_taken(self) -> bool {
        self.read().is_some_and(|(depth, _)| depth == TAKEN)
    }

    /// The score, if a search as deep as the node's has left the move at or below its alpha.
    #[inline(always)]
    pub fn failure(self, node: &Node) -> Option<i32> {
        let (depth, score) = self.read()?;
        (depth != TAKEN && depth as i32 >= node.depth && score <= node.alpha).then_some(score)
    }

    #[inline(always)]
    pub fn take(self) {
        self.write(TAKEN, 0);
    }

    /// The `score` is `None` if the search was cut off.
    #[inline(always)]
    pub fn release(self, node: &Node, score: Option<i32>) {
        match score {
            Some(score) if score <= node.alpha => self.write(node.depth as u8, score),
            _ => self.slot.store(0, Relaxed),
        }
    }

    #[inline(always)]
    fn read(self) -> Option<(u8, i32)> {
        let word = self.slot.load(Relaxed);
        (word >> DATA_BITS == self.check).then_some(((word >> 16) as u8, word as i16 as i32))
    }

    #[inline(always)]
    fn write(self, depth: u8, score: i32) {
        self.slot.store(self.check << DATA_BITS | (depth as u64) << 16 | score as u16 as u64, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::{BusyMoves, Move, Node};

    #[test]
    fn only_a_failure_that_is_deep_and_low_enough_spares_a_search() {
        let node = Node {
            alpha: -20,
            beta: -19,
            depth: 5,
            ply: 3,
            previous: Move::NONE,
            earlier: [Move::NONE; 2],
            reversible: 0,
            reduction: None,
            on_pv: false,
            expects_cut: false,
            roadless: false,
        };
        let (busy, mv) = (BusyMoves::new(), "c3".parse().unwrap());
        let claim = busy.claim(77, &node, mv);
        claim.take();
        assert_eq!((claim.is_taken(), claim.failure(&Node { alpha: 500, ..node })), (true, None));

        claim.release(&node, Some(-30));
        assert_eq!((claim.is_taken(), claim.failure(&node)), (false, Some(-30)));
        assert_eq!(claim.failure(&Node { depth: 6, ..node }), None);
        assert_eq!(claim.failure(&Node { alpha: -31, ..node }), None);
        assert_eq!(busy.claim(77, &Node { ply: 5, ..node }, mv).failure(&node), None);

        for unfit in [Some(-19), None] {
            claim.take();
            claim.release(&node, unfit);
            assert_eq!((claim.is_taken(), claim.failure(&Node { alpha: 500, ..node })), (false, None));
        }
    }
}
