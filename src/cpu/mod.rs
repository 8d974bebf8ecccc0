//! Detects CPU features and holds the SIMD kernels, their portable twins and all `unsafe` code.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lanes;
mod memory;
mod portable;
#[cfg(test)]
mod tests;

pub use lanes::{Block, Change, Images, Lanes, Narrow, ONE, ROWS};
pub use memory::{HugePage, zeroed_words};
pub use portable::Portable;

/// A set of CPU features. A value of the type proves that this machine has them.
///
/// Features reach only code that is inlined into [`Tier::run`], so hot functions are
/// `#[inline(always)]` and recursive ones re-enter through `run`.
pub trait Tier: Copy + Send + Sync {
    /// Calls `work`, compiled with this tier's features.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Grows each seed orthogonally through the squares of `through`, until it stops.
    fn flood(self, seeds: [u64; 4], through: u64) -> [u64; 4];

    /// Starts loading `value` into the cache.
    fn prefetch<T>(self, value: &T);

    /// Writes `from` plus `change` to `to`. Returns the sum over the eight blocks of each lane
    /// clamped to 0..=1 and squared, on a scale of `ONE / 2`. Sums wrap, here and below.
    fn accumulate(self, from: &[Block; 8], to: &mut [Block; 8], change: &Change<'_>) -> Block;

    /// Adds a matrix product to `sums`. Each row of `weights` serves two inputs, interleaved.
    fn multiply(self, inputs: &[i16; 32], weights: &[Block; 16], sums: &mut [i32; 32]);

    /// A `Narrow` held in registers.
    type Vector: Copy;

    fn load(self, lanes: &Narrow) -> Self::Vector;

    /// The sums of `multiply` on the scale of `ONE`, within 16 either side of zero.
    fn narrow(self, sums: &[i32; 32]) -> Self::Vector;

    fn add(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    /// The dot product of `weights` with the positive lanes of `values`.
    fn rectified_dot(self, values: Self::Vector, weights: &Narrow) -> i32;
}

/// Work that can be done on any tier.
pub trait Job {
    type Output;
    fn run<T: Tier>(self, tier: T) -> Self::Output;
}

/// A tier chosen at run time.
#[derive(Clone, Copy, Debug)]
pub enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Cpu {
    /// The fastest tier this machine can run.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(tier) = avx2::Avx2::detect() {
            return Self::Avx2(tier);
        }
        Self::Portable
    }

    pub fn dispatch<J: Job>(self, job: J) -> J::Output {
        match self {
            Self::Portable => job.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(tier) => job.run(tier),
        }
    }
}

// A sideways step that lands on these files has wrapped around the board.
const FIRST_FILE: u64 = 0x0101_0101_0101_0101;
const LAST_FILE: u64 = FIRST_FILE << 7;
