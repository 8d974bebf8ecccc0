//! The primitives for 64-bit ARM. The target itself has NEON, so nothing is detected.

use std::arch::aarch64::{self as arm, int16x8_t, int32x4_t, uint8x16_t, uint32x4_t};
use std::mem::transmute;

use super::{FIRST_FILE, LANES, ONE, Partial, Plane, Row, Tier};

#[derive(Clone, Copy, Debug)]
pub struct Neon;

type Vector = [int16x8_t; 4];

macro_rules! lanewise {
    ($($name:ident = $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, left: Vector, right: Vector) -> Vector {
            // SAFETY: the target has NEON.
            std::array::from_fn(|part| unsafe { arm::$instruction(left[part], right[part]) })
        }
    )*};
}

impl Tier for Neon {
    type Vector = Vector;
    type Sums = [int32x4_t; 8];
    const VECTORS: usize = 4;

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
        add = vaddq_s16;
        sub = vsubq_s16;
        saturating_add = vqaddq_s16;
        max = vmaxq_s16;
        scale = vqrdmulhq_s16;
    }

    #[inline(always)]
    fn squared_clipped_relu(self, vector: Vector) -> Vector {
        // SAFETY: the target has NEON.
        vector.map(|part| unsafe {
            let value = arm::vminq_s16(arm::vmaxq_s16(part, arm::vdupq_n_s16(0)), arm::vdupq_n_s16(ONE));
            arm::vqrdmulhq_s16(arm::vshlq_n_s16::<4>(value), value)
        })
    }

    #[inline(always)]
    fn multiply(self, mut sums: Self::Sums, inputs: &Row, weights: &[[Row; 2]; LANES / 2]) -> Self::Sums {
        for (&[first, second], rows) in inputs.0.as_chunks().0.iter().zip(weights) {
            let blocks = rows.iter().flat_map(|row| row.0.as_chunks::<16>().0);
            for ([low, high], block) in sums.as_chunks_mut().0.iter_mut().zip(blocks) {
                // SAFETY: the target has NEON, and the load reads the 16 numbers of `block`.
                unsafe {
                    // This load parts the weights of the two inputs.
                    let parted = arm::vld2q_s16(block.as_ptr());
                    for (weights, input) in [(parted.0, first), (parted.1, second)] {
                        *low = arm::vmlal_n_s16(*low, arm::vget_low_s16(weights), input);
                        *high = arm::vmlal_high_n_s16(*high, weights, input);
                    }
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn zero_sums(self) -> Self::Sums {
        // SAFETY: the target has NEON.
        [unsafe { arm::vdupq_n_s32(0) }; 8]
    }

    #[inline(always)]
    fn narrow(self, sums: Self::Sums) -> Vector {
        // SAFETY: the target has NEON.
        std::array::from_fn(|part| unsafe {
            let low = arm::vqshrn_n_s32::<8>(sums[2 * part]);
            arm::vshrq_n_s16::<1>(arm::vqshrn_high_n_s32::<8>(low, sums[2 * part + 1]))
        })
    }

    #[inline(always)]
    fn rectified_dot(self, values: Vector, weights: Vector) -> Partial {
        // SAFETY: the target has NEON, and any bits are valid for both transmuted types.
        unsafe {
            let [mut low, mut high] = [arm::vdupq_n_s32(0); 2];
            for (values, weights) in values.into_iter().zip(weights) {
                let positive = arm::vmaxq_s16(values, arm::vdupq_n_s16(0));
                low = arm::vmlal_s16(low, arm::vget_low_s16(positive), arm::vget_low_s16(weights));
                high = arm::vmlal_high_s16(high, positive, weights);
            }
            transmute::<[int32x4_t; 2], Partial>([low, high])
        }
    }

    #[inline(always)]
    fn totals(self, partials: &[Partial; 8]) -> [i32; 8] {
        // SAFETY: the target has NEON, and any bits are valid for all the transmuted types.
        unsafe {
            let halves = transmute::<[Partial; 8], [[int32x4_t; 2]; 8]>(*partials);
            let [a, b, c, d, e, f, g, h] = halves.map(|[low, high]| arm::vaddq_s32(low, high));
            transmute::<[int32x4_t; 2], [i32; 8]>([
                arm::vpaddq_s32(arm::vpaddq_s32(a, b), arm::vpaddq_s32(c, d)),
                arm::vpaddq_s32(arm::vpaddq_s32(e, f), arm::vpaddq_s32(g, h)),
            ])
        }
    }

    #[inline(always)]
    fn order(self, left: [u32; 8], right: [u32; 8]) -> [[u32; 8]; 2] {
        // SAFETY: the target has NEON, and any bits are valid for both transmuted types.
        unsafe {
            let [a, b, c, d] = transmute::<[[u32; 8]; 2], [uint32x4_t; 4]>([left, right]);
            let ordered =
                [arm::vmaxq_u32(a, c), arm::vmaxq_u32(b, d), arm::vminq_u32(a, c), arm::vminq_u32(b, d)];
            transmute::<[uint32x4_t; 4], [[u32; 8]; 2]>(ordered)
        }
    }

    #[inline(always)]
    fn plane(self, set: u64, value: u8) -> Plane {
        // SAFETY: the target has NEON, and any bits are valid for all the transmuted types.
        unsafe {
            let bytes = |words| transmute::<[u64; 2], uint8x16_t>(words);
            let (every, files) = (bytes([set; 2]), bytes([0x8040_2010_0804_0201; 2]));
            transmute::<[uint8x16_t; 4], Plane>([0, 2, 4, 6].map(|rank| {
                let ranks = arm::vqtbl1q_u8(every, bytes([rank * FIRST_FILE, (rank + 1) * FIRST_FILE]));
                arm::vandq_u8(arm::vtstq_u8(ranks, files), arm::vdupq_n_u8(value))
            }))
        }
    }
}
