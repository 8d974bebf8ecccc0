//! What the trainer needs of a network, and the row arithmetic that both networks use.

use std::ops::{Deref, DerefMut, Range};

use super::dataset::Example;
use crate::cpu::{LANES, Tier};

/// Aligned, since a row that straddles cache lines is much slower to update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Row(pub [f32; LANES]);

impl Row {
    pub const ZERO: Self = Self([0.0; LANES]);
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

pub trait Model: Send {
    /// Its part of a network's rows. `learn` is given these alone.
    fn rows(&self) -> Range<usize>;

    /// What the learning rate is multiplied by for one of those rows.
    fn pace(&self, _row: usize) -> f32 {
        1.0
    }

    /// The losses on one example, or `None` if it teaches nothing. The gradient is added to `gradients`,
    /// if there are any.
    fn learn<T: Tier>(
        &mut self,
        tier: T,
        example: &Example,
        rows: &[Row],
        gradients: Option<&mut [Row]>,
    ) -> Option<Losses>;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub main: f32,
    /// How far the final flat lead lies from the network's forecast, and from the present lead.
    pub flat_errors: [f32; 2],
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

#[inline(always)]
pub fn rectify(layer: &mut Row) {
    for value in layer.iter_mut() {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
}

/// Rectifies the layer, and returns its product with `weights`.
#[inline(always)]
pub fn activate(layer: &mut Row, weights: &Row) -> f32 {
    rectify(layer);
    dot(layer, weights)
}

/// The gradient at the inputs of `activate`, where `slope` is the one at its result.
#[inline(always)]
pub fn through_activation(layer: &Row, weights: &Row, slope: f32) -> Row {
    let mut gradient = Row::ZERO;
    for lane in 0..LANES {
        // As a mask, since the compiler may turn a choice into a branch for each lane.
        let mask = ((layer[lane] > 0.0) as u32).wrapping_neg();
        gradient[lane] = f32::from_bits((weights[lane] * slope).to_bits() & mask);
    }
    gradient
}
