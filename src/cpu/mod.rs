//! Detects CPU features, and holds the SIMD primitives, their portable twins and all `unsafe` code.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
mod memory;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(test)]
mod tests;

pub use lanes::{LANES, ONE, Partial, Plane, Row};
pub use memory::{HugePage, zeroed_words};
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
pub use portable::Portable;
// Such a module loads only where SIMD128 is, so a second copy of the engine would be dead weight in the download.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub use simd128::Simd128 as Portable;

/// A set of CPU features. A value of the type proves that this machine has them.
///
/// Features reach only code that is inlined into [`Tier::run`], so hot functions are
/// `#[inline(always)]` and recursive ones re-enter through `run`. `Portable` is the specification.
/// In WebAssembly, features reach all code, so the large functions that have several callers are not inlined there.
pub trait Tier: Copy + Send + Sync {
    /// A `Row` held in registers.
    type Vector: Copy;
    /// A 32-bit sum for each lane of a `Row`, in an order of the tier's own.
    type Sums: Copy;
    /// How many `Vector`s half of the registers hold.
    const VECTORS: usize;
    /// How many bitboards are worth treating at once, at most 8.
    const BITBOARDS: usize = 1;

    /// Calls `work`, compiled with this tier's features.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn load(self, row: &Row) -> Self::Vector;

    fn store(self, vector: Self::Vector) -> Row;

    /// Wraps, so that `sub` undoes it.
    fn add(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    fn sub(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    fn saturating_add(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    fn max(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    /// Each lane times its fraction, which is in 32,768ths and above -1. The product is rounded.
    fn scale(self, values: Self::Vector, fractions: Self::Vector) -> Self::Vector;

    /// Each lane clamped to `0..=ONE` and squared, on a scale of `ONE / 2`.
    fn squared_clipped_relu(self, vector: Self::Vector) -> Self::Vector;

    /// The product of `inputs` and a matrix, added to `sums`. Each pair of rows in `weights` serves
    /// two inputs: their weights for output 0, then for output 1, and so on.
    fn multiply(self, sums: Self::Sums, inputs: &Row, weights: &[[Row; 2]; LANES / 2]) -> Self::Sums;

    fn zero_sums(self) -> Self::Sums;

    /// The sums on the scale of `ONE`, within 16 either side of zero.
    fn narrow(self, sums: Self::Sums) -> Self::Vector;

    /// The dot product of `weights` with the positive lanes of `values`.
    fn rectified_dot(self, values: Self::Vector, weights: Self::Vector) -> Partial;

    #[inline(always)]
    fn totals(self, partials: &[Partial; 8]) -> [i32; 8] {
        partials.map(Partial::total)
    }

    /// The larger and the smaller number of each lane.
    #[inline(always)]
    fn order(self, left: [u32; 8], right: [u32; 8]) -> [[u32; 8]; 2] {
        [u32::max, u32::min].map(|pick| std::array::from_fn(|lane| pick(left[lane], right[lane])))
    }

    /// Lane `i` of the result is lane `i ^ mask`.
    #[inline(always)]
    fn swap_lanes(self, lanes: [u32; 8], mask: usize) -> [u32; 8] {
        std::array::from_fn(|lane| lanes[(lane ^ mask) % 8])
    }

    /// `value` on the squares of `set`, and 0 elsewhere.
    #[inline(always)]
    fn plane(self, set: u64, value: u8) -> Plane {
        portable::plane(set, value)
    }

    /// Grows each seed orthogonally through the squares of its `through`, until all have stopped.
    #[inline(always)]
    fn floods<const N: usize>(self, seeds: [[u64; 4]; N], through: [u64; N]) -> [[u64; 4]; N] {
        portable::floods(seeds, through)
    }

    #[inline(always)]
    fn flood(self, seeds: [u64; 4], through: u64) -> [u64; 4] {
        self.floods([seeds], [through])[0]
    }

    /// Starts loading `value` into the cache.
    #[inline(always)]
    fn prefetch<T>(self, _value: &T) {}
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
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
}

impl Cpu {
    /// The tiers of this architecture by name, slowest first, with `None` for those that this machine lacks.
    pub fn tiers() -> Vec<(&'static str, Option<Self>)> {
        vec![
            ("portable", Some(Self::Portable)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", avx2::Avx2::detect().map(Self::Avx2)),
            #[cfg(target_arch = "x86_64")]
            ("avx512", avx512::Avx512::detect().map(Self::Avx512)),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            ("neon", Some(Self::Neon)),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            ("simd128", Some(Self::Simd128)),
        ]
    }

    /// The fastest tier this machine can run.
    pub fn detect() -> Self {
        Self::tiers().into_iter().rev().find_map(|(_, tier)| tier).unwrap_or(Self::Portable)
    }

    pub fn dispatch<J: Job>(self, job: J) -> J::Output {
        match self {
            Self::Portable => job.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(tier) => job.run(tier),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(tier) => job.run(tier),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Self::Neon => job.run(neon::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128 => job.run(simd128::Simd128),
        }
    }
}

// A sideways step that lands on these files has wrapped around the board.
const FIRST_FILE: u64 = 0x0101_0101_0101_0101;
const LAST_FILE: u64 = FIRST_FILE << 7;
