//! The primitives for x86-64 with AVX2, BMI and POPCNT.

use std::arch::x86_64 as x86;
use std::mem::transmute;

use x86::__m256i;

use super::{FIRST_FILE, LANES, LAST_FILE, ONE, Partial, Plane, Row, Tier};

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("fma");
        present.then_some(Self(()))
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,fma")]
fn with_features<R>(work: impl FnOnce() -> R) -> R {
    work()
}

type Vector = [__m256i; 2];

macro_rules! lanewise {
    ($($name:ident = $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, left: Vector, right: Vector) -> Vector {
            // SAFETY: `self` proves AVX2.
            unsafe { [x86::$instruction(left[0], right[0]), x86::$instruction(left[1], right[1])] }
        }
    )*};
}

impl Tier for Avx2 {
    type Vector = Vector;
    type Sums = [__m256i; 4];
    const VECTORS: usize = 4;
    const BITBOARDS: usize = 4;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: only `detect` makes an `Avx2`, and it saw these features.
        unsafe { with_features(work) }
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
        add = _mm256_add_epi16;
        sub = _mm256_sub_epi16;
        saturating_add = _mm256_adds_epi16;
        max = _mm256_max_epi16;
        scale = _mm256_mulhrs_epi16;
    }

    #[inline(always)]
    fn squared_clipped_relu(self, mut vector: Vector) -> Vector {
        for half in &mut vector {
            // SAFETY: `self` proves AVX2.
            unsafe {
                let positive = x86::_mm256_max_epi16(*half, x86::_mm256_setzero_si256());
                let value = x86::_mm256_min_epi16(positive, x86::_mm256_set1_epi16(ONE));
                *half = x86::_mm256_mulhrs_epi16(x86::_mm256_slli_epi16(value, 4), value);
            }
        }
        vector
    }

    #[inline(always)]
    fn multiply(self, mut sums: Self::Sums, inputs: &Row, weights: &[[Row; 2]; LANES / 2]) -> Self::Sums {
        for (&pair, rows) in inputs.0.as_chunks::<2>().0.iter().zip(weights) {
            // SAFETY: `self` proves AVX2, and any bits are valid for all the transmuted types.
            unsafe {
                let pair = x86::_mm256_set1_epi32(transmute::<[i16; 2], i32>(pair));
                for (sum, row) in sums.iter_mut().zip(transmute::<[Row; 2], [__m256i; 4]>(*rows)) {
                    *sum = x86::_mm256_add_epi32(*sum, x86::_mm256_madd_epi16(pair, row));
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn zero_sums(self) -> Self::Sums {
        // SAFETY: `self` proves AVX2.
        [unsafe { x86::_mm256_setzero_si256() }; 4]
    }

    #[inline(always)]
    fn narrow(self, sums: Self::Sums) -> Vector {
        let mut narrowed = [sums[0]; 2];
        for (half, &[low, high]) in narrowed.iter_mut().zip(sums.as_chunks().0) {
            // SAFETY: `self` proves AVX2.
            unsafe {
                let packed =
                    x86::_mm256_packs_epi32(x86::_mm256_srai_epi32(low, 8), x86::_mm256_srai_epi32(high, 8));
                // Packing interleaves the two sources, and the permutation undoes that.
                *half = x86::_mm256_srai_epi16(x86::_mm256_permute4x64_epi64(packed, 0b11_01_10_00), 1);
            }
        }
        narrowed
    }

    #[inline(always)]
    fn rectified_dot(self, values: Vector, weights: Vector) -> Partial {
        // SAFETY: `self` proves AVX2, and any bits are valid for both transmuted types.
        unsafe {
            let zero = x86::_mm256_setzero_si256();
            transmute::<__m256i, Partial>(x86::_mm256_add_epi32(
                x86::_mm256_madd_epi16(x86::_mm256_max_epi16(values[0], zero), weights[0]),
                x86::_mm256_madd_epi16(x86::_mm256_max_epi16(values[1], zero), weights[1]),
            ))
        }
    }

    #[inline(always)]
    fn totals(self, partials: &[Partial; 8]) -> [i32; 8] {
        // SAFETY: `self` proves AVX2, and any bits are valid for all the transmuted types.
        unsafe {
            let [a, b, c, d, e, f, g, h] = transmute::<[Partial; 8], [__m256i; 8]>(*partials);
            let low = x86::_mm256_hadd_epi32(x86::_mm256_hadd_epi32(a, b), x86::_mm256_hadd_epi32(c, d));
            let high = x86::_mm256_hadd_epi32(x86::_mm256_hadd_epi32(e, f), x86::_mm256_hadd_epi32(g, h));
            transmute::<__m256i, [i32; 8]>(x86::_mm256_add_epi32(
                x86::_mm256_permute2x128_si256(low, high, 0x20),
                x86::_mm256_permute2x128_si256(low, high, 0x31),
            ))
        }
    }

    #[inline(always)]
    fn order(self, left: [u32; 8], right: [u32; 8]) -> [[u32; 8]; 2] {
        // SAFETY: `self` proves AVX2, and any bits are valid for both transmuted types.
        unsafe {
            let [left, right] = transmute::<[[u32; 8]; 2], Vector>([left, right]);
            transmute::<Vector, [[u32; 8]; 2]>([
                x86::_mm256_max_epu32(left, right),
                x86::_mm256_min_epu32(left, right),
            ])
        }
    }

    #[inline(always)]
    fn swap_lanes(self, lanes: [u32; 8], mask: usize) -> [u32; 8] {
        // SAFETY: `self` proves AVX2, and any bits are valid for both transmuted types.
        unsafe {
            let identity = x86::_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            let order = x86::_mm256_xor_si256(identity, x86::_mm256_set1_epi32(mask as i32));
            let lanes = transmute::<[u32; 8], __m256i>(lanes);
            transmute::<__m256i, [u32; 8]>(x86::_mm256_permutevar8x32_epi32(lanes, order))
        }
    }

    #[inline(always)]
    fn plane(self, set: u64, value: u8) -> Plane {
        // SAFETY: `self` proves AVX2, and any bits are valid for both transmuted types.
        unsafe {
            let (every, ones) = (x86::_mm256_set1_epi64x(set as i64), FIRST_FILE as i64);
            let files = x86::_mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
            // The last file's bit is a sign bit, which negates its value.
            let signed = ((FIRST_FILE >> 8) * value as u64) | ((value.wrapping_neg() as u64) << 56);
            let (mut halves, values) = ([every; 2], x86::_mm256_set1_epi64x(signed as i64));
            for (half, first) in halves.iter_mut().zip([0, 4 * ones]) {
                let ranks = x86::_mm256_setr_epi64x(first, first + ones, first + 2 * ones, first + 3 * ones);
                let bits = x86::_mm256_and_si256(x86::_mm256_shuffle_epi8(every, ranks), files);
                *half = x86::_mm256_sign_epi8(values, bits);
            }
            transmute::<Vector, Plane>(halves)
        }
    }

    #[inline(always)]
    fn floods<const N: usize>(self, mut seeds: [[u64; 4]; N], through: [u64; N]) -> [[u64; 4]; N] {
        // SAFETY: `self` proves AVX2, and any bits are valid for both transmuted types.
        unsafe {
            loop {
                let mut growth = x86::_mm256_setzero_si256();
                for (seeds, through) in seeds.iter_mut().zip(through) {
                    let from_left = x86::_mm256_set1_epi64x((through & !FIRST_FILE) as i64);
                    let from_right = x86::_mm256_set1_epi64x((through & !LAST_FILE) as i64);
                    let through = x86::_mm256_set1_epi64x(through as i64);
                    let mut reached = x86::_mm256_and_si256(transmute::<[u64; 4], __m256i>(*seeds), through);
                    let mut before = reached;
                    // Several steps to a test: a mispredicted exit costs more than a spare step.
                    for _ in 0..FLOOD_STEPS {
                        before = reached;
                        let vertical = x86::_mm256_or_si256(
                            x86::_mm256_slli_epi64(before, 8),
                            x86::_mm256_srli_epi64(before, 8),
                        );
                        let sideways = x86::_mm256_or_si256(
                            x86::_mm256_and_si256(x86::_mm256_slli_epi64(before, 1), from_left),
                            x86::_mm256_and_si256(x86::_mm256_srli_epi64(before, 1), from_right),
                        );
                        let kept = x86::_mm256_or_si256(before, x86::_mm256_and_si256(vertical, through));
                        reached = x86::_mm256_or_si256(kept, sideways);
                    }
                    growth = x86::_mm256_or_si256(growth, x86::_mm256_xor_si256(before, reached));
                    *seeds = transmute::<__m256i, [u64; 4]>(reached);
                }
                if x86::_mm256_testz_si256(growth, growth) != 0 {
                    return seeds;
                }
            }
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: a prefetch has no effect on the program, and the address is a live reference.
        unsafe { x86::_mm_prefetch(std::ptr::from_ref(value).cast(), x86::_MM_HINT_T0) }
    }
}

pub const FLOOD_STEPS: usize = 5;
