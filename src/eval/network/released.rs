//! Converts the rows of version 1 networks and checkpoints. What their input set lacks is zero, and so changes nothing.

use super::tensors::{Shape, Tensor};
use crate::cpu::LANES;
use crate::eval::WdlModel;

pub const INPUT_SETS: std::ops::RangeInclusive<u32> = 1..=5;

/// Those files had no calibration, and were played with this one.
pub fn calibration(size: u8) -> WdlModel {
    let fitted = [(3.88, 2.00), (2.57, 2.60), (1.72, 1.01), (1.46, 0.96), (1.47, 0.72), (1.42, 0.68)];
    let (slope, margin) = fitted[size as usize - 3];
    WdlModel { slope, draw_margins: [margin, 0.01] }
}

/// `old` in today's layout, or `None` if it has not the rows of this shape and input set.
pub fn convert<R: Copy>(shape: Shape, input_set: u32, mut old: &[R], zero: R) -> Option<Vec<R>> {
    let by_set = |rows: [usize; 5]| rows[input_set as usize - 1];
    let (layout, from_patterns) = (shape.layout(), by_set([0, 0, 0, LANES, LANES]));
    let mut rows = vec![zero; layout.rows()];
    let start = |tensor, slice| layout.slice(tensor, slice).start;
    let mut take = |start: usize, count: usize| {
        rows[start..start + count].copy_from_slice(old.split_off(..count)?);
        Some(())
    };
    for slice in 0..shape.slices {
        for hidden in 0..shape.hidden_slices {
            take(start(Tensor::HiddenFromTransformer, hidden) + slice * 2 * LANES, 2 * LANES)?;
        }
        take(start(Tensor::TransformerBias, slice), 1)?;
        take(start(Tensor::Transformer, slice), usize::from(shape.size).pow(2) * 32)?;
    }
    for hidden in 0..shape.hidden_slices {
        take(start(Tensor::HiddenFromFeatures, hidden), by_set([880, 2754, 6701, 6701, 6701]))?;
        take(start(Tensor::Value, hidden), by_set([1, 1, 8, 8, 8]))?;
        take(start(Tensor::FlatGain, hidden), by_set([0, 0, 8, 8, 8]))?;
        take(start(Tensor::Risk, hidden), by_set([0, 0, 0, 8, 8]))?;
        take(start(Tensor::HiddenFromPatterns, hidden), from_patterns)?;
    }
    take(start(Tensor::Patterns, 0), by_set([0, 0, 0, 3108, 3108]))?;
    take(start(Tensor::PolicyMoves, 0), by_set([2381, 3180, 3879, 3879, 7603]))?;
    take(start(Tensor::PolicyHeads, 0), 6)?;
    if input_set < 3 {
        // One output served every phase.
        for phases in (0..shape.hidden_slices).map(|hidden| layout.slice(Tensor::Value, hidden)) {
            let first = rows[phases.start];
            rows[phases].fill(first);
        }
    }
    old.is_empty().then_some(rows)
}
