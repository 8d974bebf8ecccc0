//! One entry of the history or the corrections, which all threads share.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

/// A running mean of bonuses. When two threads pull at once, one pull may be lost, which does no harm.
#[derive(Default)]
pub struct Statistic(AtomicI16);

impl Statistic {
    /// No entry is further from zero.
    pub const LIMIT: i32 = 16_384;

    pub const fn zeros<const N: usize>() -> [Self; N] {
        [const { Self(AtomicI16::new(0)) }; N]
    }

    #[inline(always)]
    pub fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    /// Moves it by `bonus`, and by less the nearer it is to `LIMIT`.
    #[inline(always)]
    pub fn pull(&self, bonus: i32) {
        let value = self.get();
        self.0.store((value + bonus - value * bonus.abs() / Self::LIMIT) as i16, Relaxed);
    }
}
