//! The kernels in plain Rust: the specification, and the path on every CPU without AVX2.

use super::{Block, Change, FIRST_FILE, LAST_FILE, Narrow, ONE, ROWS, Tier};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Tier for Portable {
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn flood(self, seeds: [u64; 4], through: u64) -> [u64; 4] {
        let mut reached = seeds.map(|seed| seed & through);
        loop {
            let grown = reached
                .map(|r| (r | r << 8 | r >> 8 | (r << 1 & !FIRST_FILE) | (r >> 1 & !LAST_FILE)) & through);
            if grown == reached {
                return reached;
            }
            reached = grown;
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, _value: &T) {}

    #[inline]
    fn accumulate(self, from: &[Block; 8], to: &mut [Block; 8], change: &Change<'_>) -> Block {
        let mut pooled = Block::ZERO;
        for image in 0..8 {
            let mut block = from[image];
            for (inputs, sign) in [(change.added, 1), (change.removed, -1)] {
                for images in inputs {
                    for (lane, weight) in
                        block.0.iter_mut().zip(&change.rows[images[image] as usize % ROWS].0)
                    {
                        *lane = lane.wrapping_add(weight.wrapping_mul(sign));
                    }
                }
            }
            to[image] = block;
            for (sum, lane) in pooled.0.iter_mut().zip(block.0) {
                let value = lane.clamp(0, ONE) as i32;
                *sum += ((value * value + 1024) >> 11) as i16;
            }
        }
        pooled
    }

    #[inline]
    fn multiply(self, inputs: &[i16; 32], weights: &[Block; 16], sums: &mut [i32; 32]) {
        for (&[first, second], row) in inputs.as_chunks().0.iter().zip(weights) {
            for (sum, &[a, b]) in sums.iter_mut().zip(row.0.as_chunks().0) {
                *sum = sum.wrapping_add(first as i32 * a as i32).wrapping_add(second as i32 * b as i32);
            }
        }
    }

    type Vector = [i16; 32];

    #[inline(always)]
    fn load(self, lanes: &Narrow) -> [i16; 32] {
        lanes.0
    }

    #[inline(always)]
    fn narrow(self, sums: &[i32; 32]) -> [i16; 32] {
        sums.map(|sum| (sum >> 8).clamp(i16::MIN.into(), i16::MAX.into()) as i16 >> 1)
    }

    #[inline(always)]
    fn add(self, mut left: [i16; 32], right: [i16; 32]) -> [i16; 32] {
        for (left, right) in left.iter_mut().zip(right) {
            *left = left.wrapping_add(right);
        }
        left
    }

    #[inline(always)]
    fn rectified_dot(self, values: [i16; 32], weights: &Narrow) -> i32 {
        let mut sum = 0i32;
        for (value, weight) in values.into_iter().zip(weights.0) {
            sum = sum.wrapping_add(value.max(0) as i32 * weight as i32);
        }
        sum
    }
}
