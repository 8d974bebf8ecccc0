//! The weights that training starts from: random, or carried over from a network of any shape.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::vector::Row;
use crate::cpu::{self, ONE};
use crate::eval::network::{Shape, Tensor, Weights, embedded};
use crate::eval::nnue::position_inputs::{self, SQUARE_INPUTS, row_of};

/// What the weights that lead out of a new part are multiplied by, so that it hardly disturbs the parent.
const NEARLY_SILENT: f32 = 0.05;

pub struct Start {
    pub rows: Vec<Row>,
    /// By row: whether it joins a parent that lacks it.
    pub is_added: Vec<bool>,
}

impl Start {
    pub fn new(shape: Shape, parent: Option<&Weights>, rng: &mut ChaCha8Rng) -> Self {
        let layout = shape.layout();
        let mut start =
            Self { rows: vec![Row::ZERO; layout.rows()], is_added: vec![parent.is_some(); layout.rows()] };
        for tensor in Tensor::ALL {
            for slice in 0..tensor.dimensions(shape)[0] {
                scatter(tensor, slice, parent, &mut start.rows[layout.slice(tensor, slice)], rng);
            }
            parent.into_iter().for_each(|parent| start.inherit(tensor, shape, parent));
        }
        start
    }

    /// On another board size, each square takes the weights of the one that lies as far from the edges.
    fn inherit(&mut self, tensor: Tensor, shape: Shape, parent: &Weights) {
        let (layout, old) = (shape.layout(), parent.shape.layout());
        // Such a tensor was missing from the parent's file. Left at zero, its layer might never learn.
        if parent.rows[old.whole(tensor)].iter().all(|&row| row == cpu::Row::ZERO) {
            return;
        }
        let (size, old_size) = (shape.size, parent.shape.size);
        let counterpart = |line: u8| {
            let from_edge = line.min(size - 1 - line).min((old_size - 1) / 2);
            if 2 * line < size { from_edge } else { old_size - 1 - from_edge }
        };
        let ([slices, inputs], [old_slices, old_inputs]) =
            (tensor.dimensions(shape), tensor.dimensions(parent.shape));
        let pairs: Vec<(usize, usize)> = if tensor == Tensor::Transformer {
            let rows = |square: u8| {
                let source = counterpart(square / size) * old_size + counterpart(square % size);
                (0..SQUARE_INPUTS)
                    .map(move |input| (row_of(input, square, size), row_of(input, source, old_size)))
            };
            (0..size * size).flat_map(rows).collect()
        } else {
            (0..inputs).zip(0..old_inputs).collect()
        };
        for slice in 0..slices.min(old_slices) {
            for &(to, from) in &pairs {
                let (to, from) =
                    (layout.slice(tensor, slice).start + to, old.slice(tensor, slice).start + from);
                self.rows[to] = Row(parent.rows[from].0.map(|value| value as f32 / ONE as f32));
                self.is_added[to] = false;
            }
        }
    }
}

fn scatter(tensor: Tensor, slice: usize, parent: Option<&Weights>, rows: &mut [Row], rng: &mut ChaCha8Rng) {
    let loudness = if parent.is_some() { NEARLY_SILENT } else { 1.0 };
    let is_heard = parent.is_some_and(|parent| slice < parent.shape.hidden_slices);
    let (centre, spread) = match tensor {
        Tensor::Transformer => (0.0, 0.05),
        Tensor::TransformerBias => (0.2, 0.1),
        Tensor::Patterns => (0.0, 0.025),
        Tensor::HiddenFromTransformer => (0.0, if is_heard { 0.1 * loudness } else { 0.1 }),
        Tensor::HiddenFromPatterns => (0.0, 0.01),
        Tensor::HiddenFromFeatures => (0.02, 0.03),
        Tensor::Value => (0.0, 0.3 * loudness),
        Tensor::Tactics | Tensor::FlatGain | Tensor::Risk => return,
        Tensor::PolicyMoves => (0.01, 0.08),
        Tensor::PolicyNeighbourhoods | Tensor::PolicyThreats => (0.01 * loudness, 0.08 * loudness),
        Tensor::PolicySquares => (0.0, 0.1),
        Tensor::PolicyHeads => (0.0, 0.4),
    };
    // The features of stacks vary in number, so only those that every position has give the hidden layer its bias.
    let count = if tensor == Tensor::HiddenFromFeatures { position_inputs::FEATURE_ROWS } else { rows.len() };
    rows[..count].iter_mut().for_each(|row| row.fill_with(|| centre + rng.random_range(-spread..spread)));
    if tensor == Tensor::Value {
        // The phases start alike.
        rows.fill(rows[0]);
    }
}

/// Until it is calibrated, a network has the calibration of a parent of its size, or else the shipped one's.
pub fn quantised(shape: Shape, rows: &[Row], note: String, parent: Option<&Weights>) -> Weights {
    let integers = |row: &Row| cpu::Row(row.map(|value| (value * ONE as f32).round() as i16));
    let inherited = parent.filter(|parent| parent.shape.size == shape.size).map(|parent| parent.calibration);
    let calibration = inherited.unwrap_or_else(|| embedded::calibration(shape.size));
    Weights::new(shape, note, calibration, rows.iter().map(integers).collect())
}
