//! The moves that some thread is searching now. The others put those off, and so split the work
//! (simplified ABDADA). A collision only changes the order of moves.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::board::{Move, Position};

const SLOTS: usize = 1 << 12;

pub struct BusyMoves(Box<[AtomicU32]>);

/// One move in one position.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    slot: &'a AtomicU32,
    check: u32,
}

impl BusyMoves {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU32::new(0)).collect())
    }

    #[inline(always)]
    pub fn claim(&self, position: &Position, mv: Move) -> Claim<'_> {
        let key = position.key() ^ (mv.bits() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Claim { slot: &self.0[(key >> 52) as usize % SLOTS], check: key as u32 | 1 }
    }
}

impl Claim<'_> {
    #[inline(always)]
    pub fn is_taken(self) -> bool {
        self.slot.load(Relaxed) == self.check
    }

    #[inline(always)]
    pub fn set(self, taken: bool) {
        self.slot.store(if taken { self.check } else { 0 }, Relaxed);
    }
}
