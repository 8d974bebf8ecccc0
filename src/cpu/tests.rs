use std::fmt::Debug;
use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Cpu, Job, Plane, Portable, Row, Tier};

/// Holds every tier that this machine can run to the portable one, and names the others.
fn compare<J: Job<Output: PartialEq + Debug> + Clone>(jobs: impl Iterator<Item = J> + Clone) {
    for (name, tier) in Cpu::tiers() {
        let Some(tier) = tier else {
            eprintln!("not tested: this machine lacks the {name} tier");
            continue;
        };
        for job in jobs.clone() {
            assert_eq!(tier.dispatch(job.clone()), job.run(Portable), "on {name}");
        }
    }
}

#[derive(Clone)]
struct Bitboards(u64);

impl Job for Bitboards {
    type Output = ([[u64; 4]; 2], Plane, [[u32; 8]; 2]);
    fn run<T: Tier>(self, tier: T) -> Self::Output {
        let mut rng = ChaCha8Rng::seed_from_u64(self.0);
        let dense = if self.0 == 0 { u64::MAX } else { rng.random::<u64>() | rng.random::<u64>() };
        let seeds = [1, 1 << 63, 0xff, 1 << rng.random_range(0..64)];
        let ordered = tier.order(rng.random(), tier.swap_lanes(rng.random(), self.0 as usize % 8));
        (tier.floods([seeds; 2], [rng.random(), dense]), tier.plane(dense, rng.random()), ordered)
    }
}

#[test]
fn a_flood_does_not_wrap_around_the_board() {
    assert_eq!(Portable.flood([1 << 7, 1 << 8, 1 << 63, 1], 0x0380 | 1 << 63), [1 << 7, 0x0300, 1 << 63, 0]);
}

#[test]
fn a_plane_marks_the_squares_of_its_set() {
    let marked = |index| if [0, 9, 63].contains(&index) { 200 } else { 0 };
    assert_eq!(Portable.plane(1 | 1 << 9 | 1 << 63, 200), Plane(std::array::from_fn(marked)));
}

#[test]
fn every_tier_treats_bitboards_like_the_portable_one() {
    compare((0..5000).map(Bitboards));
}

/// Runs every network primitive on seeded numbers from a range.
#[derive(Clone)]
struct Primitives(u64, RangeInclusive<i16>);

impl Job for Primitives {
    type Output = ([Row; 7], [i32; 8], i32);
    fn run<T: Tier>(self, tier: T) -> Self::Output {
        let mut rng = ChaCha8Rng::seed_from_u64(self.0);
        let mut row = || Row(std::array::from_fn(|_| rng.random_range(self.1.clone())));
        let (a, b, weights) = (row(), row(), std::array::from_fn(|_| [row(), row()]));
        let (left, right) = (tier.load(&a), tier.load(&b));
        let product = tier.multiply(tier.multiply(tier.zero_sums(), &a, &weights), &b, &weights);
        let vectors = [
            tier.add(left, right),
            tier.sub(left, right),
            tier.saturating_add(left, right),
            tier.max(left, right),
            tier.scale(left, tier.max(right, tier.load(&Row([-i16::MAX; 32])))),
            tier.squared_clipped_relu(left),
            tier.narrow(product),
        ];
        let dots = std::array::from_fn(|_| tier.rectified_dot(tier.load(&row()), right));
        (vectors.map(|vector| tier.store(vector)), tier.totals(&dots), dots[0].total())
    }
}

#[test]
fn every_tier_computes_like_the_portable_one() {
    for range in [-1200..=1200, i16::MIN..=i16::MAX, i16::MIN..=i16::MIN, i16::MAX..=i16::MAX] {
        compare((0..40).map(|seed| Primitives(seed, range.clone())));
    }
}
