use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Cpu, Job, Portable, Tier};

struct Flood([u64; 4], u64);

impl Job for Flood {
    type Output = [u64; 4];
    fn run<T: Tier>(self, tier: T) -> [u64; 4] {
        tier.run(|| tier.flood(self.0, self.1))
    }
}

#[test]
fn a_flood_does_not_wrap_around_the_board() {
    assert_eq!(Portable.flood([1 << 7, 1 << 8, 1 << 63, 1], 0x0380 | 1 << 63), [1 << 7, 0x0300, 1 << 63, 0]);
}

#[test]
fn the_detected_tier_floods_like_the_portable_one() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for case in 0..5000 {
        let through = if case == 0 { u64::MAX } else { rng.random::<u64>() | rng.random::<u64>() };
        let seeds = [1, 1 << 63, 0xff, 1 << rng.random_range(0..64)];
        assert_eq!(Cpu::detect().dispatch(Flood(seeds, through)), Portable.flood(seeds, through));
    }
}
