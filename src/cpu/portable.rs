//! The kernels in plain Rust: the specification, and the path on every CPU without AVX2.

use super::{FIRST_FILE, LAST_FILE, Tier};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Tier for Portable {
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn flood(self, seeds: [u64; 4], through: u64) -> [u64; 4] {
        let mut reached = seeds.map(|seed| seed & through);
        loop {
            let grown = reached
                .map(|r| (r | r << 8 | r >> 8 | (r << 1 & !FIRST_FILE) | (r >> 1 & !LAST_FILE)) & through);
            if grown == reached {
                return reached;
            }
            reached = grown;
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, _value: &T) {}
}
