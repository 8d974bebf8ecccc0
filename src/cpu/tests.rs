use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Block, Change, Cpu, Images, Job, Lanes, Portable, ROWS, Tier};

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

/// Runs every network kernel on seeded numbers from a range.
struct Kernels(u64, std::ops::RangeInclusive<i16>);

impl Job for Kernels {
    type Output = ([Block; 8], Block, [i32; 32], i32);
    fn run<T: Tier>(self, tier: T) -> Self::Output {
        let mut rng = ChaCha8Rng::seed_from_u64(self.0);
        let images: [Images; 7] =
            std::array::from_fn(|_| std::array::from_fn(|_| rng.random_range(0..ROWS as u16)));
        let rows: Vec<Block> =
            (0..ROWS).map(|_| Lanes(std::array::from_fn(|_| rng.random_range(self.1.clone())))).collect();
        let narrow = |row: usize| Lanes(*rows[row].0.first_chunk().unwrap());
        let change = Change { rows: rows.first_chunk().unwrap(), added: &images[..4], removed: &images[4..] };
        let (mut to, mut sums) = ([Block::ZERO; 8], [7; 32]);
        let pooled = tier.accumulate(rows.first_chunk().unwrap(), &mut to, &change);
        tier.multiply(&narrow(9).0, rows.last_chunk().unwrap(), &mut sums);
        (
            to,
            pooled,
            sums,
            tier.rectified_dot(tier.add(tier.load(&narrow(10)), tier.narrow(&sums)), &narrow(12)),
        )
    }
}

#[test]
fn the_detected_network_kernels_equal_the_portable_ones() {
    for range in [-600..=600, i16::MIN..=i16::MAX, i16::MIN..=i16::MIN, i16::MAX..=i16::MAX] {
        for seed in 0..8 {
            assert_eq!(
                Cpu::detect().dispatch(Kernels(seed, range.clone())),
                Kernels(seed, range.clone()).run(Portable)
            );
        }
    }
}
