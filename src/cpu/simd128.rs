//! The primitives for WebAssembly with SIMD128. A module either has it or does not, so nothing is detected.

use std::arch::wasm32::{self as wasm, v128};
use std::mem::transmute;

use super::{FIRST_FILE, LANES, LAST_FILE, ONE, Partial, Plane, Row, Tier};

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

type Vector = [v128; 4];

/// Steps of a flood between tests: a mispredicted exit costs more than a spare step.
const FLOOD_STEPS: usize = 3;

macro_rules! lanewise {
    ($($name:ident = $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, left: Vector, right: Vector) -> Vector {
            std::array::from_fn(|part| wasm::$instruction(left[part], right[part]))
        }
    )*};
}

impl Tier for Simd128 {
    type Vector = Vector;
    type Sums = [v128; 8];
    const VECTORS: usize = 2;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Vector {
        // SAFETY: any bits are valid for both types.
        unsafe { transmute::<Row, Vector>(*row) }
    }

    #[inline(always)]
    fn store(self, vector: Vector) -> Row {
        // SAFETY: any bits are valid for both types.
        unsafe { transmute::<Vector, Row>(vector) }
    }

    lanewise! {
        add = i16x8_add;
        sub = i16x8_sub;
        saturating_add = i16x8_add_sat;
        max = i16x8_max;
        scale = i16x8_q15mulr_sat;
    }

    #[inline(always)]
    fn squared_clipped_relu(self, vector: Vector) -> Vector {
        vector.map(|part| {
            let value = wasm::i16x8_min(wasm::i16x8_max(part, wasm::i16x8_splat(0)), wasm::i16x8_splat(ONE));
            wasm::i16x8_q15mulr_sat(wasm::i16x8_shl(value, 4), value)
        })
    }

    #[inline(always)]
    fn multiply(self, mut sums: Self::Sums, inputs: &Row, weights: &[[Row; 2]; LANES / 2]) -> Self::Sums {
        // Half of the sums at a time, as V8 has too few registers for all of them and their weights.
        for (half, sums) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            for (pairs, rows) in inputs.0.as_chunks::<4>().0.iter().zip(weights.as_chunks::<2>().0) {
                // SAFETY: any bits are valid for both types.
                let [first, second] = unsafe { transmute::<[i16; 4], [i32; 2]>(*pairs) };
                let (left, right) = (self.load(&rows[0][half]), self.load(&rows[1][half]));
                for (part, sum) in sums.iter_mut().enumerate() {
                    let left = wasm::i32x4_dot_i16x8(wasm::i32x4_splat(first), left[part]);
                    let right = wasm::i32x4_dot_i16x8(wasm::i32x4_splat(second), right[part]);
                    *sum = wasm::i32x4_add(*sum, wasm::i32x4_add(left, right));
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn zero_sums(self) -> Self::Sums {
        [wasm::i32x4_splat(0); 8]
    }

    #[inline(always)]
    fn narrow(self, sums: Self::Sums) -> Vector {
        let scaled = |index: usize| wasm::i32x4_shr(sums[index], 8);
        std::array::from_fn(|part| {
            wasm::i16x8_shr(wasm::i16x8_narrow_i32x4(scaled(2 * part), scaled(2 * part + 1)), 1)
        })
    }

    #[inline(always)]
    fn rectified_dot(self, values: Vector, weights: Vector) -> Partial {
        let zero = wasm::i16x8_splat(0);
        let dot = |part: usize| wasm::i32x4_dot_i16x8(wasm::i16x8_max(values[part], zero), weights[part]);
        let sum = wasm::i32x4_add(wasm::i32x4_add(dot(0), dot(1)), wasm::i32x4_add(dot(2), dot(3)));
        // SAFETY: any bits are valid for both types.
        unsafe { transmute::<[v128; 2], Partial>([sum, zero]) }
    }

    #[inline(always)]
    fn totals(self, partials: &[Partial; 8]) -> [i32; 8] {
        let pairwise = |left, right| {
            wasm::i32x4_add(
                wasm::i32x4_shuffle::<0, 2, 4, 6>(left, right),
                wasm::i32x4_shuffle::<1, 3, 5, 7>(left, right),
            )
        };
        // SAFETY: any bits are valid for all the transmuted types.
        unsafe {
            let halves = transmute::<[Partial; 8], [[v128; 2]; 8]>(*partials);
            let [a, b, c, d, e, f, g, h] = halves.map(|[low, high]| wasm::i32x4_add(low, high));
            let low = pairwise(pairwise(a, b), pairwise(c, d));
            transmute::<[v128; 2], [i32; 8]>([low, pairwise(pairwise(e, f), pairwise(g, h))])
        }
    }

    #[inline(always)]
    fn order(self, left: [u32; 8], right: [u32; 8]) -> [[u32; 8]; 2] {
        let ([a, b], [c, d]) = (halves(left), halves(right));
        [
            joined([wasm::u32x4_max(a, c), wasm::u32x4_max(b, d)]),
            joined([wasm::u32x4_min(a, c), wasm::u32x4_min(b, d)]),
        ]
    }

    #[inline(always)]
    fn swap_lanes(self, lanes: [u32; 8], mask: usize) -> [u32; 8] {
        let [low, high] = halves(lanes).map(|half| match mask % 4 {
            0 => half,
            1 => wasm::i32x4_shuffle::<1, 0, 3, 2>(half, half),
            2 => wasm::i32x4_shuffle::<2, 3, 0, 1>(half, half),
            _ => wasm::i32x4_shuffle::<3, 2, 1, 0>(half, half),
        });
        joined(if mask & 4 == 0 { [low, high] } else { [high, low] })
    }

    #[inline(always)]
    fn plane(self, set: u64, value: u8) -> Plane {
        let (every, files) = (wasm::u64x2_splat(set), wasm::u64x2_splat(0x8040_2010_0804_0201));
        let mut quarters = [wasm::u8x16_splat(value); 4];
        for (quarter, ranks) in quarters.iter_mut().zip([
            two_ranks::<0, 1>(every),
            two_ranks::<2, 3>(every),
            two_ranks::<4, 5>(every),
            two_ranks::<6, 7>(every),
        ]) {
            *quarter = wasm::v128_and(*quarter, wasm::i8x16_eq(wasm::v128_and(ranks, files), files));
        }
        // SAFETY: any bits are valid for both types.
        unsafe { transmute::<Vector, Plane>(quarters) }
    }

    #[inline(always)]
    fn floods<const N: usize>(self, mut seeds: [[u64; 4]; N], through: [u64; N]) -> [[u64; 4]; N] {
        for (seeds, through) in seeds.iter_mut().zip(through) {
            let [through, from_left, from_right] =
                [through, through & !FIRST_FILE, through & !LAST_FILE].map(|set| wasm::u64x2_splat(set));
            let grow = |reached| {
                let vertical = wasm::v128_or(wasm::u64x2_shl(reached, 8), wasm::u64x2_shr(reached, 8));
                let sideways = wasm::v128_or(
                    wasm::v128_and(wasm::u64x2_shl(reached, 1), from_left),
                    wasm::v128_and(wasm::u64x2_shr(reached, 1), from_right),
                );
                wasm::v128_or(wasm::v128_or(reached, wasm::v128_and(vertical, through)), sideways)
            };
            let mut reached = [0, 2].map(|at| wasm::v128_and(wasm::u64x2(seeds[at], seeds[at + 1]), through));
            loop {
                let mut before = reached;
                for _ in 0..FLOOD_STEPS {
                    (before, reached) = (reached, reached.map(grow));
                }
                let growth = [0, 1].map(|half| wasm::v128_xor(before[half], reached[half]));
                if !wasm::v128_any_true(wasm::v128_or(growth[0], growth[1])) {
                    break;
                }
            }
            // SAFETY: any bits are valid for both types.
            *seeds = unsafe { transmute::<[v128; 2], [u64; 4]>(reached) };
        }
        seeds
    }
}

/// Eight copies of byte `A`, and eight of byte `B`.
#[inline(always)]
fn two_ranks<const A: usize, const B: usize>(set: v128) -> v128 {
    wasm::i8x16_shuffle::<A, A, A, A, A, A, A, A, B, B, B, B, B, B, B, B>(set, set)
}

#[inline(always)]
fn halves(lanes: [u32; 8]) -> [v128; 2] {
    // SAFETY: any bits are valid for both types.
    unsafe { transmute::<[u32; 8], [v128; 2]>(lanes) }
}

#[inline(always)]
fn joined(halves: [v128; 2]) -> [u32; 8] {
    // SAFETY: any bits are valid for both types.
    unsafe { transmute::<[v128; 2], [u32; 8]>(halves) }
}
