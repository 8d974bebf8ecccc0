//! The kernels for x86-64 with AVX2, BMI and POPCNT.

use std::arch::x86_64 as x86;
use std::mem::transmute;

use x86::__m256i;

use super::{FIRST_FILE, LAST_FILE, Tier};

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
}
