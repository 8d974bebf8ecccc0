//! The primitives for x86-64 with AVX-512. Its neural network instructions (VNNI) are used if they are there.

use std::arch::x86_64 as x86;
use std::mem::transmute;

use x86::{__m256i, __m512i};

use super::avx2::{Avx2, FLOOD_STEPS};
use super::{FIRST_FILE, LANES, LAST_FILE, ONE, Partial, Plane, Row, Tier};

#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| present).map(Self)
    }

    /// `Tier::multiply`, where `step` adds the products of a pair of inputs and a row to a sum.
    #[inline(always)]
    fn multiply_by(
        self,
        (mut sums, inputs, weights): (Sums, &Row, &Matrix),
        step: impl Fn(__m512i, __m512i, __m512i) -> __m512i,
    ) -> Sums {
        // Each step waits for the last one on its sum, so there are four sets of sums.
        let mut chains = [self.zero_sums(); 4];
        // SAFETY: `self` proves AVX-512, and any bits are valid for both transmuted types.
        unsafe {
            for (index, (&pair, rows)) in inputs.0.as_chunks::<2>().0.iter().zip(weights).enumerate() {
                let pair = x86::_mm512_set1_epi32(transmute::<[i16; 2], i32>(pair));
                for (sum, row) in chains[index % 4].iter_mut().zip(rows) {
                    *sum = step(*sum, pair, self.load(row));
                }
            }
            for [low, high] in chains {
                sums = [x86::_mm512_add_epi32(sums[0], low), x86::_mm512_add_epi32(sums[1], high)];
            }
        }
        sums
    }
}

type Sums = [__m512i; 2];
type Matrix = [[Row; 2]; LANES / 2];

/// A call for each product costs less than a second copy of the engine would.
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
fn multiply_with_vnni(tier: Avx512, sums: Sums, inputs: &Row, weights: &Matrix) -> Sums {
    tier.multiply_by((sums, inputs, weights), |sum, pair, row| x86::_mm512_dpwssd_epi32(sum, pair, row))
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,fma,avx512f,avx512bw,avx512dq,avx512vl")]
fn with_features<R>(work: impl FnOnce() -> R) -> R {
    work()
}

macro_rules! lanewise {
    ($($name:ident = $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, left: __m512i, right: __m512i) -> __m512i {
            // SAFETY: `self` proves AVX-512.
            unsafe { x86::$instruction(left, right) }
        }
    )*};
}

impl Tier for Avx512 {
    type Vector = __m512i;
    type Sums = Sums;
    const VECTORS: usize = 16;
    const BITBOARDS: usize = 8;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: only `detect` makes an `Avx512`, and it saw these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn load(self, row: &Row) -> __m512i {
        // SAFETY: any bits are valid for both types.
        unsafe { transmute::<Row, __m512i>(*row) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i) -> Row {
        // SAFETY: any bits are valid for both types.
        unsafe { transmute::<__m512i, Row>(vector) }
    }

    lanewise! {
        add = _mm512_add_epi16;
        sub = _mm512_sub_epi16;
        saturating_add = _mm512_adds_epi16;
        max = _mm512_max_epi16;
        scale = _mm512_mulhrs_epi16;
    }

    #[inline(always)]
    fn squared_clipped_relu(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let positive = x86::_mm512_max_epi16(vector, x86::_mm512_setzero_si512());
            let value = x86::_mm512_min_epi16(positive, x86::_mm512_set1_epi16(ONE));
            x86::_mm512_mulhrs_epi16(x86::_mm512_slli_epi16(value, 4), value)
        }
    }

    #[inline(always)]
    fn multiply(self, sums: Sums, inputs: &Row, weights: &Matrix) -> Sums {
        // SAFETY: `self` proves AVX-512, and VNNI is used only once it is detected.
        unsafe {
            if is_x86_feature_detected!("avx512vnni") {
                return multiply_with_vnni(self, sums, inputs, weights);
            }
            self.multiply_by(
                (sums, inputs, weights),
                #[inline(always)]
                |sum, pair, row| x86::_mm512_add_epi32(sum, x86::_mm512_madd_epi16(pair, row)),
            )
        }
    }

    #[inline(always)]
    fn zero_sums(self) -> Self::Sums {
        [self.load(&Row::ZERO); 2]
    }

    #[inline(always)]
    fn narrow(self, [low, high]: Self::Sums) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let packed =
                x86::_mm512_packs_epi32(x86::_mm512_srai_epi32(low, 8), x86::_mm512_srai_epi32(high, 8));
            // Packing interleaves the two sources, and the permutation undoes that.
            let order = x86::_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
            x86::_mm512_srai_epi16(x86::_mm512_permutexvar_epi64(order, packed), 1)
        }
    }

    #[inline(always)]
    fn rectified_dot(self, values: __m512i, weights: __m512i) -> Partial {
        // SAFETY: `self` proves AVX-512, and any bits are valid for all the transmuted types.
        unsafe {
            let positive = x86::_mm512_max_epi16(values, x86::_mm512_setzero_si512());
            let [low, high] = transmute::<__m512i, [__m256i; 2]>(x86::_mm512_madd_epi16(positive, weights));
            transmute::<__m256i, Partial>(x86::_mm256_add_epi32(low, high))
        }
    }

    #[inline(always)]
    fn totals(self, partials: &[Partial; 8]) -> [i32; 8] {
        self.0.totals(partials)
    }

    #[inline(always)]
    fn order(self, left: [u32; 8], right: [u32; 8]) -> [[u32; 8]; 2] {
        self.0.order(left, right)
    }

    #[inline(always)]
    fn swap_lanes(self, lanes: [u32; 8], mask: usize) -> [u32; 8] {
        self.0.swap_lanes(lanes, mask)
    }

    #[inline(always)]
    fn plane(self, set: u64, value: u8) -> Plane {
        // SAFETY: `self` proves AVX-512, and any bits are valid for both transmuted types.
        unsafe { transmute::<__m512i, Plane>(x86::_mm512_maskz_set1_epi8(set, value as i8)) }
    }

    #[inline(always)]
    fn floods<const N: usize>(self, seeds: [[u64; 4]; N], through: [u64; N]) -> [[u64; 4]; N] {
        let (Ok(&pair), &[first, second]) = (<&[[u64; 4]; 2]>::try_from(&seeds[..]), &through[..]) else {
            return self.0.floods(seeds, through);
        };
        // SAFETY: `self` proves AVX-512, and any bits are valid for all the transmuted types.
        unsafe {
            let through = transmute::<[[u64; 4]; 2], __m512i>([[first; 4], [second; 4]]);
            let from_left = x86::_mm512_and_si512(through, x86::_mm512_set1_epi64(!FIRST_FILE as i64));
            let from_right = x86::_mm512_and_si512(through, x86::_mm512_set1_epi64(!LAST_FILE as i64));
            let mut reached = x86::_mm512_and_si512(transmute::<[[u64; 4]; 2], __m512i>(pair), through);
            loop {
                let mut before = reached;
                for _ in 0..FLOOD_STEPS {
                    before = reached;
                    for (moved, open) in [
                        (x86::_mm512_slli_epi64(before, 8), through),
                        (x86::_mm512_srli_epi64(before, 8), through),
                        (x86::_mm512_slli_epi64(before, 1), from_left),
                        (x86::_mm512_srli_epi64(before, 1), from_right),
                    ] {
                        reached = x86::_mm512_or_si512(reached, x86::_mm512_and_si512(moved, open));
                    }
                }
                if x86::_mm512_cmpneq_epi64_mask(before, reached) == 0 {
                    let pair = transmute::<__m512i, [[u64; 4]; 2]>(reached);
                    return std::array::from_fn(|side| pair[side]);
                }
            }
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        self.0.prefetch(value);
    }
}
