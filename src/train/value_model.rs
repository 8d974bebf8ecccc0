//! The value network in floats, with its gradient. The loss is the squared error of the expected score,
//! plus a little for the error of the final flat lead.

use std::ops::Range;

use super::dataset::Example;
use super::model::{Losses, Model, Row, activate, add, add_scaled, dot, sigmoid, through_activation};
use crate::board::Position;
use crate::board::bitboard::squares;
use crate::cpu::{LANES, Tier};
use crate::eval::Outlook;
use crate::eval::network::{Layout, Shape};
use crate::eval::nnue::accumulator::Images;
use crate::eval::nnue::{self, FLAT_SCALE, position_inputs};

/// The weight of the flat lead's loss, which is quadratic up to `FLAT_KNEE` flats and then straight (Huber).
const FLAT_WEIGHT: f32 = 0.0005;
const FLAT_KNEE: f32 = 2.0;
/// The flat lead's weights start at zero in an older network, and play does not depend on them.
const FLAT_PACE: f32 = 16.0;

pub struct ValueModel {
    layout: Layout,
    images: [Images; 64],
    /// The position's rows under each symmetry, from the mover's view.
    inputs: Vec<[u16; 8]>,
    facts: Vec<u16>,
    /// By bank, symmetry and view: the first layer's sums, clamped.
    filters: Vec<[[Row; 2]; 8]>,
    pooled: Vec<[Row; 2]>,
    /// By block.
    hidden: Vec<Row>,
    at_hidden: Vec<Row>,
}

impl ValueModel {
    pub fn new(shape: Shape) -> Self {
        Self {
            layout: shape.layout(),
            images: position_inputs::images(shape.size),
            inputs: Vec::new(),
            facts: Vec::new(),
            filters: vec![[[Row::ZERO; 2]; 8]; shape.banks],
            pooled: vec![[Row::ZERO; 2]; shape.banks],
            hidden: vec![Row::ZERO; shape.blocks],
            at_hidden: vec![Row::ZERO; shape.blocks],
        }
    }

    /// Returns the log-odds and the flats still to be gained.
    #[inline(always)]
    pub fn forward<T: Tier>(
        &mut self,
        tier: T,
        position: &Position,
        outlook: &Outlook,
        rows: &[Row],
    ) -> [f32; 2] {
        self.read(tier, position, outlook);
        let layout = &self.layout;
        for (bank, (filters, pooled)) in self.filters.iter_mut().zip(&mut self.pooled).enumerate() {
            let weights = &rows[layout.squares(bank)];
            *pooled = [Row::ZERO; 2];
            for (symmetry, filters) in filters.iter_mut().enumerate() {
                let mut views = [rows[layout.bias(bank)]; 2];
                for images in &self.inputs {
                    add(&mut views[0], &weights[images[symmetry] as usize]);
                    add(&mut views[1], &weights[opposite(images[symmetry])]);
                }
                for view in 0..2 {
                    for lane in 0..LANES {
                        let value = views[view][lane].clamp(0.0, 1.0);
                        filters[view][lane] = value;
                        pooled[view][lane] += value * value;
                    }
                }
            }
        }
        let (phase, mut outputs) = (nnue::phase(position), [0.0; 2]);
        for (block, hidden) in self.hidden.iter_mut().enumerate() {
            let (mut sum, facts) = (Row::ZERO, &rows[layout.facts(block)]);
            for &fact in &self.facts {
                add(&mut sum, &facts[fact as usize]);
            }
            for (bank, pooled) in self.pooled.iter().enumerate() {
                for (filter, row) in rows[layout.hidden(bank, block)].iter().enumerate() {
                    add_scaled(&mut sum, row, pooled[filter / LANES % 2][filter % LANES]);
                }
            }
            outputs[0] += activate(&mut sum, &rows[layout.outputs(block).start + phase]);
            outputs[1] += FLAT_SCALE as f32 * dot(&sum, &rows[layout.flat_outputs(block).start + phase]);
            *hidden = sum;
        }
        outputs
    }

    #[inline(always)]
    fn read<T: Tier>(&mut self, tier: T, position: &Position, outlook: &Outlook) {
        self.facts.clear();
        nnue::facts(tier, position, outlook, |row| self.facts.push(row as u16));
        self.inputs.clear();
        for square in squares(position.occupied()) {
            let mut inputs =
                position_inputs::of_square(position, square).rotate_left(16 * position.to_move() as u32);
            while inputs != 0 {
                let row =
                    |image| position_inputs::row_of(inputs.trailing_zeros() as usize, image, position.size());
                self.inputs.push(self.images[square.index()].map(|image| row(image) as u16));
                inputs &= inputs - 1;
            }
        }
    }

    #[inline(always)]
    fn backward(&mut self, phase: usize, slopes: [f32; 2], rows: &[Row], gradients: &mut [Row]) {
        let layout = &self.layout;
        for (block, (hidden, at_hidden)) in self.hidden.iter().zip(&mut self.at_hidden).enumerate() {
            let mut sum = Row::ZERO;
            for (outputs, slope) in
                [layout.outputs(block), layout.flat_outputs(block)].into_iter().zip(slopes)
            {
                add_scaled(&mut gradients[outputs.start + phase], hidden, slope);
                add(&mut sum, &through_activation(hidden, &rows[outputs.start + phase], slope));
            }
            let facts = &mut gradients[layout.facts(block)];
            for &fact in &self.facts {
                add(&mut facts[fact as usize], &sum);
            }
            *at_hidden = sum;
        }
        for (bank, (filters, pooled)) in self.filters.iter().zip(&self.pooled).enumerate() {
            let mut at_pooled = [Row::ZERO; 2];
            for (block, &at_hidden) in self.at_hidden.iter().enumerate() {
                for (filter, row) in layout.hidden(bank, block).enumerate() {
                    let (view, lane) = (filter / LANES % 2, filter % LANES);
                    add_scaled(&mut gradients[row], &at_hidden, pooled[view][lane]);
                    at_pooled[view][lane] += dot(&rows[row], &at_hidden);
                }
            }
            for (symmetry, filters) in filters.iter().enumerate() {
                let mut views = [Row::ZERO; 2];
                for view in 0..2 {
                    for lane in 0..LANES {
                        let value = filters[view][lane];
                        views[view][lane] =
                            if value < 1.0 { 2.0 * value * at_pooled[view][lane] } else { 0.0 };
                    }
                    add(&mut gradients[layout.bias(bank)], &views[view]);
                }
                let weights = &mut gradients[layout.squares(bank)];
                for images in &self.inputs {
                    add(&mut weights[images[symmetry] as usize], &views[0]);
                    add(&mut weights[opposite(images[symmetry])], &views[1]);
                }
            }
        }
    }
}

/// The same input as the other player sees it.
#[inline(always)]
fn opposite(input: u16) -> usize {
    input as usize ^ 1
}

impl Model for ValueModel {
    fn rows(&self) -> Range<usize> {
        0..self.layout.policy_inputs().start
    }

    #[inline(always)]
    fn pace(&self, row: usize) -> f32 {
        let mut flat_outputs = (0..self.hidden.len()).map(|block| self.layout.flat_outputs(block));
        if flat_outputs.any(|rows| rows.contains(&row)) { FLAT_PACE } else { 1.0 }
    }

    #[inline(always)]
    fn learn<T: Tier>(
        &mut self,
        tier: T,
        example: &Example,
        rows: &[Row],
        gradients: Option<&mut [Row]>,
    ) -> Option<Losses> {
        let [log_odds, flat_gain] = self.forward(tier, &example.position, &example.outlook, rows);
        let expected = sigmoid(log_odds);
        let (error, flat_error) = (expected - example.target, flat_gain - example.flat_gain);
        if let Some(gradients) = gradients {
            let slopes = [
                2.0 * error * expected * (1.0 - expected),
                FLAT_WEIGHT * FLAT_SCALE as f32 * flat_error.clamp(-FLAT_KNEE, FLAT_KNEE),
            ];
            self.backward(nnue::phase(&example.position), slopes, rows, gradients);
        }
        Some(Losses { main: error * error, flat_errors: [flat_error.abs(), example.flat_gain.abs()] })
    }
}
