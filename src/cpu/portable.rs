//! The primitives in plain Rust: the specification, and the path on every CPU without a tier of its own.

use super::{FIRST_FILE, LANES, LAST_FILE, ONE, Partial, Plane, Row, Tier};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

type Vector = [i16; LANES];

impl Tier for Portable {
    type Vector = Vector;
    type Sums = [i32; LANES];
    const VECTORS: usize = 2;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Vector {
        row.0
    }

    #[inline(always)]
    fn store(self, vector: Vector) -> Row {
        Row(vector)
    }

    #[inline(always)]
    fn add(self, left: Vector, right: Vector) -> Vector {
        zip(left, right, i16::wrapping_add)
    }

    #[inline(always)]
    fn sub(self, left: Vector, right: Vector) -> Vector {
        zip(left, right, i16::wrapping_sub)
    }

    #[inline(always)]
    fn saturating_add(self, left: Vector, right: Vector) -> Vector {
        zip(left, right, i16::saturating_add)
    }

    #[inline(always)]
    fn max(self, left: Vector, right: Vector) -> Vector {
        zip(left, right, i16::max)
    }

    #[inline(always)]
    fn scale(self, values: Vector, fractions: Vector) -> Vector {
        zip(values, fractions, |value, fraction| ((value as i32 * fraction as i32 + 0x4000) >> 15) as i16)
    }

    #[inline(always)]
    fn squared_clipped_relu(self, mut vector: Vector) -> Vector {
        for lane in &mut vector {
            // (x * x + 1024) >> 11, by way of the high half of a 16-bit product, which every CPU has.
            let value = (*lane).clamp(0, ONE) as u16 * 8;
            *lane = (((value as u32 * value as u32) >> 16) as i16 + 1) >> 1;
        }
        vector
    }

    #[inline]
    fn multiply(self, mut sums: [i32; LANES], inputs: &Row, weights: &[[Row; 2]; LANES / 2]) -> [i32; LANES] {
        for (&pair, rows) in inputs.0.as_chunks().0.iter().zip(weights) {
            // The compiler finds the instruction for paired products only if it cannot see that the pairs repeat.
            let pairs: [[i16; 2]; LANES / 2] = std::hint::black_box([pair; LANES / 2]);
            for (sums, row) in sums.chunks_mut(LANES / 2).zip(rows) {
                for ((sum, &[a, b]), [first, second]) in sums.iter_mut().zip(row.0.as_chunks().0).zip(pairs) {
                    *sum = sum.wrapping_add((first as i32 * a as i32).wrapping_add(second as i32 * b as i32));
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn zero_sums(self) -> [i32; LANES] {
        [0; LANES]
    }

    #[inline]
    fn narrow(self, sums: [i32; LANES]) -> Vector {
        sums.map(|sum| (sum >> 8).clamp(i16::MIN.into(), i16::MAX.into()) as i16 >> 1)
    }

    #[inline(always)]
    fn rectified_dot(self, values: Vector, weights: Vector) -> Partial {
        let mut sum = 0i32;
        for (value, weight) in values.into_iter().zip(weights) {
            sum = sum.wrapping_add(value.max(0) as i32 * weight as i32);
        }
        Partial([sum, 0, 0, 0, 0, 0, 0, 0])
    }
}

#[inline(always)]
fn zip(mut left: Vector, right: Vector, combine: impl Fn(i16, i16) -> i16) -> Vector {
    for (left, right) in left.iter_mut().zip(right) {
        *left = combine(*left, right);
    }
    left
}

#[inline]
pub fn plane(set: u64, value: u8) -> Plane {
    let mut plane = Plane([0; 64]);
    for (bytes, rank) in plane.0.as_chunks_mut().0.iter_mut().zip(set.to_le_bytes()) {
        // Spreads the eight bits of the rank over eight bytes.
        let spread = (rank as u64 * FIRST_FILE) & 0x8040_2010_0804_0201;
        *bytes = (((spread + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & FIRST_FILE) * value as u64).to_le_bytes();
    }
    plane
}

#[inline]
pub fn floods<const N: usize>(mut seeds: [[u64; 4]; N], through: [u64; N]) -> [[u64; 4]; N] {
    for (reached, through) in seeds.iter_mut().zip(through) {
        *reached = reached.map(|seed| seed & through);
        loop {
            let grown = reached
                .map(|r| (r | r << 8 | r >> 8 | (r << 1 & !FIRST_FILE) | (r >> 1 & !LAST_FILE)) & through);
            if grown == *reached {
                break;
            }
            *reached = grown;
        }
    }
    seeds
}
