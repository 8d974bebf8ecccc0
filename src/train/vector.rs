//! A row of floats, and its arithmetic.

use std::ops::{Deref, DerefMut};

use crate::cpu::LANES;

/// Aligned, since a row that straddles cache lines is much slower to update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Row(pub [f32; LANES]);

impl Row {
    pub const ZERO: Self = Self([0.0; LANES]);

    /// Combines two rows lane by lane.
    #[inline(always)]
    pub fn zip(mut self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self[lane] = combine(self[lane], other[lane]);
        }
        self
    }
}

impl Deref for Row {
    type Target = [f32; LANES];

    #[inline(always)]
    fn deref(&self) -> &[f32; LANES] {
        &self.0
    }
}

impl DerefMut for Row {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32; LANES] {
        &mut self.0
    }
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

#[inline(always)]
pub fn add(sum: &mut Row, row: &Row) {
    for lane in 0..LANES {
        sum[lane] += row[lane];
    }
}

#[inline(always)]
pub fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    for lane in 0..LANES {
        sum[lane] += row[lane] * factor;
    }
}

/// Summed in eight lanes, since the compiler may not reorder a plain sum of floats.
#[inline(always)]
pub fn dot(left: &Row, right: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for part in 0..LANES / 8 {
        for lane in 0..8 {
            lanes[lane] += left[8 * part + lane] * right[8 * part + lane];
        }
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

/// `value` or zero, by a mask, since the compiler may turn a choice into a branch for each lane.
#[inline(always)]
pub fn when(holds: bool, value: f32) -> f32 {
    f32::from_bits(value.to_bits() & (holds as u32).wrapping_neg())
}
