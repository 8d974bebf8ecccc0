//! The kernels for x86-64 with AVX2, BMI and POPCNT.

use std::arch::x86_64 as x86;
use std::mem::transmute;

use x86::__m256i;

use super::{Block, Change, FIRST_FILE, LAST_FILE, Narrow, ONE, ROWS, Tier};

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

impl Tier for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: only `detect` makes an `Avx2`, and it saw these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn flood(self, seeds: [u64; 4], through: u64) -> [u64; 4] {
        // SAFETY: `self` proves AVX2, and any bits are valid for both transmuted types.
        unsafe {
            let from_left = x86::_mm256_set1_epi64x((through & !FIRST_FILE) as i64);
            let from_right = x86::_mm256_set1_epi64x((through & !LAST_FILE) as i64);
            let through = x86::_mm256_set1_epi64x(through as i64);
            macro_rules! grow {
                ($r:expr) => {{
                    let r = $r;
                    let vertical =
                        x86::_mm256_or_si256(x86::_mm256_slli_epi64(r, 8), x86::_mm256_srli_epi64(r, 8));
                    let sideways = x86::_mm256_or_si256(
                        x86::_mm256_and_si256(x86::_mm256_slli_epi64(r, 1), from_left),
                        x86::_mm256_and_si256(x86::_mm256_srli_epi64(r, 1), from_right),
                    );
                    x86::_mm256_or_si256(
                        x86::_mm256_or_si256(r, x86::_mm256_and_si256(vertical, through)),
                        sideways,
                    )
                }};
            }
            let mut reached = x86::_mm256_and_si256(transmute::<[u64; 4], __m256i>(seeds), through);
            loop {
                // Several steps to a test: a mispredicted exit costs more than a spare step.
                let before = grow!(grow!(grow!(reached)));
                reached = grow!(before);
                if x86::_mm256_testc_si256(before, reached) != 0 {
                    return transmute::<__m256i, [u64; 4]>(reached);
                }
            }
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: a prefetch has no effect on the program, and the address is a live reference.
        unsafe { x86::_mm_prefetch(std::ptr::from_ref(value).cast(), x86::_MM_HINT_T0) }
    }

    #[inline(always)]
    fn accumulate(self, from: &[Block; 8], to: &mut [Block; 8], change: &Change<'_>) -> Block {
        // SAFETY: `self` proves AVX2, and any bits are valid for both transmuted types.
        unsafe {
            let (zero, one) = (x86::_mm256_setzero_si256(), x86::_mm256_set1_epi16(ONE));
            let mut pooled = [zero; 4];
            // Two blocks at a time fill the registers.
            for image in [0, 2, 4, 6] {
                let mut blocks = [*registers(&from[image]), *registers(&from[image + 1])];
                macro_rules! apply {
                    ($inputs:expr, $operation:path) => {
                        for images in $inputs {
                            for half in 0..2 {
                                let row = registers(&change.rows[images[image + half] as usize % ROWS]);
                                for part in 0..4 {
                                    blocks[half][part] = $operation(blocks[half][part], row[part]);
                                }
                            }
                        }
                    };
                }
                apply!(change.added, x86::_mm256_add_epi16);
                apply!(change.removed, x86::_mm256_sub_epi16);
                for half in 0..2 {
                    to[image + half] = transmute::<[__m256i; 4], Block>(blocks[half]);
                    for part in 0..4 {
                        let value =
                            x86::_mm256_min_epi16(x86::_mm256_max_epi16(blocks[half][part], zero), one);
                        let square = x86::_mm256_mulhrs_epi16(x86::_mm256_slli_epi16(value, 4), value);
                        pooled[part] = x86::_mm256_add_epi16(pooled[part], square);
                    }
                }
            }
            transmute::<[__m256i; 4], Block>(pooled)
        }
    }

    #[inline(always)]
    fn multiply(self, inputs: &[i16; 32], weights: &[Block; 16], sums: &mut [i32; 32]) {
        // SAFETY: `self` proves AVX2, and any bits are valid for all the transmuted types.
        unsafe {
            let mut totals = transmute::<[i32; 32], [__m256i; 4]>(*sums);
            for (index, row) in weights.iter().enumerate() {
                let pair = transmute::<[i16; 2], i32>([inputs[2 * index], inputs[2 * index + 1]]);
                let (pair, row) = (x86::_mm256_set1_epi32(pair), registers(row));
                for part in 0..4 {
                    totals[part] =
                        x86::_mm256_add_epi32(totals[part], x86::_mm256_madd_epi16(pair, row[part]));
                }
            }
            *sums = transmute::<[__m256i; 4], [i32; 32]>(totals);
        }
    }

    type Vector = [__m256i; 2];

    #[inline(always)]
    fn load(self, lanes: &Narrow) -> [__m256i; 2] {
        // SAFETY: the types have one size, `Narrow` is the more aligned, and any bits are valid.
        unsafe { *std::ptr::from_ref(lanes).cast() }
    }

    #[inline(always)]
    fn narrow(self, sums: &[i32; 32]) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2, and any bits are valid for both transmuted types.
        unsafe {
            let sums = transmute::<[i32; 32], [[__m256i; 2]; 2]>(*sums);
            let mut narrowed = [x86::_mm256_setzero_si256(); 2];
            for half in 0..2 {
                let [low, high] = sums[half];
                let packed =
                    x86::_mm256_packs_epi32(x86::_mm256_srai_epi32(low, 8), x86::_mm256_srai_epi32(high, 8));
                // Packing interleaves the two sources, and the permutation undoes that.
                narrowed[half] =
                    x86::_mm256_srai_epi16(x86::_mm256_permute4x64_epi64(packed, 0b11_01_10_00), 1);
            }
            narrowed
        }
    }

    #[inline(always)]
    fn add(self, left: [__m256i; 2], right: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe { [x86::_mm256_add_epi16(left[0], right[0]), x86::_mm256_add_epi16(left[1], right[1])] }
    }

    #[inline(always)]
    fn rectified_dot(self, values: [__m256i; 2], weights: &Narrow) -> i32 {
        let weights = self.load(weights);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let zero = x86::_mm256_setzero_si256();
            let sum = x86::_mm256_add_epi32(
                x86::_mm256_madd_epi16(x86::_mm256_max_epi16(values[0], zero), weights[0]),
                x86::_mm256_madd_epi16(x86::_mm256_max_epi16(values[1], zero), weights[1]),
            );
            let sum =
                x86::_mm_add_epi32(x86::_mm256_castsi256_si128(sum), x86::_mm256_extracti128_si256(sum, 1));
            let sum = x86::_mm_add_epi32(sum, x86::_mm_shuffle_epi32(sum, 0b01_00_11_10));
            x86::_mm_cvtsi128_si32(x86::_mm_add_epi32(sum, x86::_mm_shuffle_epi32(sum, 0b10_11_00_01)))
        }
    }
}

#[inline(always)]
fn registers(block: &Block) -> &[__m256i; 4] {
    // SAFETY: the types have one size, `Block` is the more aligned, and any bits are valid.
    unsafe { &*std::ptr::from_ref(block).cast() }
}
