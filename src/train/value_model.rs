//! The value network in floats, with its gradient. The loss is the squared error of the expected score.

use super::model::{Example, Model, Row, activate, add, add_scaled, dot, sigmoid, through_activation};
use crate::board::bitboard::squares;
use crate::eval::network::weights::{Layout, Shape, WIDTH};
use crate::eval::nnue::accumulator::Images;
use crate::eval::nnue::position_inputs::{self, FACT_ROWS, SQUARE_INPUTS};
use crate::eval::nnue::stack_inputs;

/// A sample is the target, the number of facts, their rows, and then each input as the mover sees it,
/// numbered by square index. The rows of stacks count as facts.
pub struct ValueModel {
    size: u8,
    layout: Layout,
    images: [Images; 64],
    /// By bank, view and symmetry: the first layer's sums, clamped.
    filters: Vec<[[Row; 8]; 2]>,
    pooled: Vec<[Row; 2]>,
    /// The sample's rows under each symmetry, from the mover's view.
    inputs: Vec<[u16; 8]>,
}

impl ValueModel {
    pub fn new(shape: Shape) -> Self {
        Self {
            size: shape.size,
            layout: shape.layout(),
            images: position_inputs::images(shape.size),
            filters: vec![[[Row::ZERO; 8]; 2]; shape.banks],
            pooled: vec![[Row::ZERO; 2]; shape.banks],
            inputs: Vec::new(),
        }
    }

    /// Returns the log-odds and the hidden layer.
    #[inline(always)]
    pub fn forward(&mut self, sample: &[u16], rows: &[Row]) -> (f32, Row) {
        let (facts, inputs) = facts_and_inputs(sample);
        self.inputs.clear();
        for &input in inputs {
            let (square, input) = (input as usize / SQUARE_INPUTS, input as usize % SQUARE_INPUTS);
            self.inputs.push(
                self.images[square].map(|image| position_inputs::row_of(input, image, self.size) as u16),
            );
        }
        let mut hidden = Row::ZERO;
        for &fact in facts {
            add(&mut hidden, &rows[self.layout.facts + fact as usize]);
        }
        for bank in 0..self.filters.len() {
            let (weights, pooled) = (&rows[self.layout.squares(bank)..], &mut self.pooled[bank]);
            *pooled = [Row::ZERO; 2];
            for symmetry in 0..8 {
                let mut views = [rows[self.layout.bias(bank)]; 2];
                for images in &self.inputs {
                    add(&mut views[0], &weights[images[symmetry] as usize]);
                    add(&mut views[1], &weights[opposite(images[symmetry])]);
                }
                for view in 0..2 {
                    for lane in 0..WIDTH {
                        let value = views[view][lane].clamp(0.0, 1.0);
                        self.filters[bank][view][symmetry][lane] = value;
                        pooled[view][lane] += value * value;
                    }
                }
            }
            for (view, pooled) in pooled.iter().enumerate() {
                for (row, &value) in rows[self.layout.hidden(bank, view)..].iter().zip(pooled.iter()) {
                    add_scaled(&mut hidden, row, value);
                }
            }
        }
        (activate(&mut hidden, &rows[self.layout.output]), hidden)
    }

    #[inline(always)]
    fn backward(&self, facts: &[u16], hidden: &Row, slope: f32, rows: &[Row], gradients: &mut [Row]) {
        add_scaled(&mut gradients[self.layout.output], hidden, slope);
        let at_hidden = through_activation(hidden, &rows[self.layout.output], slope);
        for &fact in facts {
            add(&mut gradients[self.layout.facts + fact as usize], &at_hidden);
        }
        for bank in 0..self.filters.len() {
            let mut at_pooled = [Row::ZERO; 2];
            for filter in 0..2 * WIDTH {
                let value = self.pooled[bank][filter / WIDTH][filter % WIDTH];
                let row = self.layout.hidden(bank, 0) + filter;
                add_scaled(&mut gradients[row], &at_hidden, value);
                at_pooled[filter / WIDTH][filter % WIDTH] = dot(&rows[row], &at_hidden);
            }
            for symmetry in 0..8 {
                let mut views = [Row::ZERO; 2];
                for view in 0..2 {
                    for lane in 0..WIDTH {
                        let value = self.filters[bank][view][symmetry][lane];
                        views[view][lane] =
                            if value < 1.0 { 2.0 * value * at_pooled[view][lane] } else { 0.0 };
                    }
                    add(&mut gradients[self.layout.bias(bank)], &views[view]);
                }
                let weights = &mut gradients[self.layout.squares(bank)..];
                for images in &self.inputs {
                    add(&mut weights[images[symmetry] as usize], &views[0]);
                    add(&mut weights[opposite(images[symmetry])], &views[1]);
                }
            }
        }
    }
}

#[inline(always)]
fn facts_and_inputs(sample: &[u16]) -> (&[u16], &[u16]) {
    sample[2..].split_at(sample[1] as usize)
}

/// The same input as the other player sees it.
#[inline(always)]
fn opposite(input: u16) -> usize {
    input as usize ^ 1
}

impl Model for ValueModel {
    #[inline(always)]
    fn encode(&self, example: &Example<'_>, sample: &mut Vec<u16>) {
        let position = example.position;
        sample.push((example.target * u16::MAX as f32) as u16);
        let count = sample.len();
        sample.push(0);
        sample.extend(position_inputs::facts(position, example.outlook).map(|row| row as u16));
        stack_inputs::describe(position, example.outlook, |row| sample.push((FACT_ROWS + row) as u16));
        sample[count] = (sample.len() - count - 1) as u16;
        for square in squares(position.occupied()) {
            let mut inputs =
                position_inputs::of_square(position, square).rotate_left(16 * position.to_move() as u32);
            while inputs != 0 {
                sample.push((square.index() * SQUARE_INPUTS) as u16 + inputs.trailing_zeros() as u16);
                inputs &= inputs - 1;
            }
        }
    }

    #[inline(always)]
    fn learn(&mut self, sample: &[u16], rows: &[Row], gradients: Option<&mut [Row]>) -> f32 {
        let (log_odds, hidden) = self.forward(sample, rows);
        let expected = sigmoid(log_odds);
        let error = expected - sample[0] as f32 / u16::MAX as f32;
        if let Some(gradients) = gradients {
            self.backward(
                facts_and_inputs(sample).0,
                &hidden,
                2.0 * error * expected * (1.0 - expected),
                rows,
                gradients,
            );
        }
        error * error
    }
}
