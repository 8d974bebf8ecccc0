//! The value network in floats, with its gradient. The loss is the squared error of the expected score,
//! plus a little for the error of the final flat lead, and a quantile loss for the risk.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::dataset::Example;
use super::model::{Losses, Model, Row, add, add_scaled, dot, rectify, sigmoid, through_activation};
use crate::board::Position;
use crate::board::bitboard::squares;
use crate::cpu::{LANES, Tier};
use crate::eval::Outlook;
use crate::eval::network::{Layout, Shape};
use crate::eval::nnue::accumulator::Images;
use crate::eval::nnue::{self, FLAT_SCALE, Inputs, OUTPUTS, Output, USUAL_RISK, position_inputs};

/// The weight of the flat lead's loss, which is quadratic up to `FLAT_KNEE` flats and then straight (Huber).
const FLAT_WEIGHT: f32 = 0.0005;
const FLAT_KNEE: f32 = 2.0;
/// The weight of the risk's loss, and the share of searches that should end within it.
const RISK_WEIGHT: f32 = 0.01;
const RISK_QUANTILE: f32 = 0.85;
/// The doublings past which the risk is pushed no further, as in a decided position it would never settle.
const RISK_LIMIT: f32 = 3.0;
/// The outputs other than the value start at zero in an older network, and have far to go.
const SIDE_OUTPUT_PACE: f32 = 16.0;

/// The pattern layer sees every square of every position, so its gradients are steady enough for long steps.
const PATTERN_PACE: f32 = 4.0;
/// The integer network reads the pooled patterns on the scale of the pooled filters, which doubles them.
const PATTERN_GAIN: f32 = 2.0;

#[derive(Default)]
struct Lists {
    facts: Vec<u16>,
    squares: Vec<ArrayVec<u16, 7>>,
}

impl Inputs for Lists {
    #[inline(always)]
    fn fact(&mut self, row: usize) {
        self.facts.push(row as u16);
    }

    fn has_patterns(&self) -> bool {
        true
    }

    #[inline(always)]
    fn square<const N: usize>(&mut self, rows: [usize; 5], stack: [usize; N]) {
        self.squares.push(rows.into_iter().chain(stack).map(|row| row as u16).collect());
    }
}

pub struct ValueModel {
    layout: Layout,
    images: [Images; 64],
    /// The position's rows under each symmetry, from the mover's view.
    inputs: Vec<[u16; 8]>,
    lists: Lists,
    /// By square: the sum of its pattern rows. And the rectified sums, pooled.
    squares: Vec<Row>,
    patterns: Row,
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
            lists: Lists::default(),
            squares: Vec::new(),
            patterns: Row::ZERO,
            filters: vec![[[Row::ZERO; 2]; 8]; shape.banks],
            pooled: vec![[Row::ZERO; 2]; shape.banks],
            hidden: vec![Row::ZERO; shape.blocks],
            at_hidden: vec![Row::ZERO; shape.blocks],
        }
    }

    /// Returns each `Output`.
    #[inline(always)]
    pub fn forward<T: Tier>(
        &mut self,
        tier: T,
        position: &Position,
        outlook: &Outlook,
        rows: &[Row],
    ) -> [f32; OUTPUTS] {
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
        let (weights, mut patterns) = (&rows[layout.patterns()], Row::ZERO);
        self.squares.clear();
        for square in &self.lists.squares {
            let mut sum = Row::ZERO;
            for &row in square {
                add(&mut sum, &weights[row as usize]);
            }
            rectify(&mut sum);
            add_scaled(&mut patterns, &sum, PATTERN_GAIN);
            self.squares.push(sum);
        }
        self.patterns = patterns;
        let (phase, mut outputs) = (nnue::phase(position), [0.0; OUTPUTS]);
        for (block, hidden) in self.hidden.iter_mut().enumerate() {
            let (mut sum, facts) = (Row::ZERO, &rows[layout.facts(block)]);
            for &fact in &self.lists.facts {
                add(&mut sum, &facts[fact as usize]);
            }
            for (bank, pooled) in self.pooled.iter().enumerate() {
                add_product(&mut sum, pooled, &rows[layout.hidden(bank, block)]);
            }
            add_product(&mut sum, &[patterns], &rows[layout.patterns_to_hidden(block)]);
            rectify(&mut sum);
            for (total, output) in outputs.iter_mut().zip(Output::ALL) {
                *total += dot(&sum, &rows[layout.outputs(block, output).start + phase]);
            }
            *hidden = sum;
        }
        outputs
    }

    #[inline(always)]
    fn read<T: Tier>(&mut self, tier: T, position: &Position, outlook: &Outlook) {
        self.lists.facts.clear();
        self.lists.squares.clear();
        nnue::describe(tier, position, outlook, &mut self.lists);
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
    fn backward(&mut self, phase: usize, slopes: [f32; OUTPUTS], rows: &[Row], gradients: &mut [Row]) {
        let layout = &self.layout;
        for (block, (hidden, at_hidden)) in self.hidden.iter().zip(&mut self.at_hidden).enumerate() {
            let mut sum = Row::ZERO;
            for (output, slope) in Output::ALL.into_iter().zip(slopes) {
                let row = layout.outputs(block, output).start + phase;
                add_scaled(&mut gradients[row], hidden, slope);
                add(&mut sum, &through_activation(hidden, &rows[row], slope));
            }
            let facts = &mut gradients[layout.facts(block)];
            for &fact in &self.lists.facts {
                add(&mut facts[fact as usize], &sum);
            }
            *at_hidden = sum;
        }
        let [at_patterns] =
            self.through_hidden(&[self.patterns], |block| layout.patterns_to_hidden(block), rows, gradients);
        let weights = &mut gradients[layout.patterns()];
        for (square, sum) in self.lists.squares.iter().zip(&self.squares) {
            let at_sum = through_activation(sum, &at_patterns, PATTERN_GAIN);
            for &row in square {
                add(&mut weights[row as usize], &at_sum);
            }
        }
        for (bank, (filters, pooled)) in self.filters.iter().zip(&self.pooled).enumerate() {
            let at_pooled = self.through_hidden(pooled, |block| layout.hidden(bank, block), rows, gradients);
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

    /// Adds the gradients of each block's `matrix`, and returns those at its `inputs`.
    #[inline(always)]
    fn through_hidden<const N: usize>(
        &self,
        inputs: &[Row; N],
        matrix: impl Fn(usize) -> Range<usize>,
        rows: &[Row],
        gradients: &mut [Row],
    ) -> [Row; N] {
        let mut at_inputs = [Row::ZERO; N];
        for (block, &at_hidden) in self.at_hidden.iter().enumerate() {
            for (input, row) in matrix(block).enumerate() {
                let (part, lane) = (input / LANES % N, input % LANES);
                add_scaled(&mut gradients[row], &at_hidden, inputs[part][lane]);
                at_inputs[part][lane] += dot(&rows[row], &at_hidden);
            }
        }
        at_inputs
    }
}

/// The `matrix` has a row for each number in `inputs`.
#[inline(always)]
fn add_product<const N: usize>(sum: &mut Row, inputs: &[Row; N], matrix: &[Row]) {
    for (input, row) in matrix.iter().enumerate() {
        add_scaled(sum, row, inputs[input / LANES % N][input % LANES]);
    }
}

/// The slope of the quantile (pinball) loss. It asks only whether the risk was exceeded, so a proved loss
/// weighs no more than any other surprise.
#[inline(always)]
fn risk_slope(doublings: f32, error: f32) -> f32 {
    let exceeded = error > USUAL_RISK * libm::exp2f(doublings);
    let slope = if exceeded { -RISK_QUANTILE } else { 1.0 - RISK_QUANTILE };
    let outwards = doublings.abs() > RISK_LIMIT && doublings * slope < 0.0;
    if outwards { 0.0 } else { RISK_WEIGHT * slope }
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
        let layout = &self.layout;
        for block in 0..self.hidden.len() {
            let patterns = layout.patterns_to_hidden(block);
            if (layout.outputs(block, Output::Value).end..patterns.start).contains(&row) {
                return SIDE_OUTPUT_PACE;
            } else if patterns.contains(&row) {
                return PATTERN_PACE;
            }
        }
        if layout.patterns().contains(&row) { PATTERN_PACE } else { 1.0 }
    }

    #[inline(always)]
    fn learn<T: Tier>(
        &mut self,
        tier: T,
        example: &Example,
        rows: &[Row],
        gradients: Option<&mut [Row]>,
    ) -> Option<Losses> {
        let [log_odds, flat_gain, risk] = self.forward(tier, &example.position, &example.outlook, rows);
        let expected = sigmoid(log_odds);
        let (error, flat_error) =
            (expected - example.target, FLAT_SCALE as f32 * flat_gain - example.flat_gain);
        if let Some(gradients) = gradients {
            let slopes = [
                2.0 * error * expected * (1.0 - expected),
                FLAT_WEIGHT * FLAT_SCALE as f32 * flat_error.clamp(-FLAT_KNEE, FLAT_KNEE),
                risk_slope(risk, log_odds - example.score),
            ];
            self.backward(nnue::phase(&example.position), slopes, rows, gradients);
        }
        Some(Losses { main: error * error, flat_errors: [flat_error.abs(), example.flat_gain.abs()] })
    }
}

#[cfg(test)]
mod tests {
    use super::{RISK_LIMIT, RISK_QUANTILE, USUAL_RISK, risk_slope};

    #[test]
    fn the_risk_settles_at_its_quantile_or_its_limit() {
        let settled = |largest: f32| {
            let errors = (0..100_000).map(|step| largest * (step * 37 % 100) as f32 / 100.0);
            errors.fold(0.0, |doublings, error| doublings - risk_slope(doublings, error))
        };
        assert!((USUAL_RISK * settled(1.0).exp2() - RISK_QUANTILE).abs() < 0.03);
        assert!((settled(-1.0) + RISK_LIMIT).abs() < 0.01 && (settled(1000.0) - RISK_LIMIT).abs() < 0.02);
    }
}
