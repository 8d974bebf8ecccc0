//! The policy network in floats, with its gradient. The loss is the cross-entropy of the search's move.

use std::ops::Range;

use super::dataset::Example;
use super::model::{Losses, Model, Row, activate, add, add_scaled, rectify, through_activation};
use crate::board::{Move, Position};
use crate::cpu::{LANES, Tier};
use crate::eval::Outlook;
use crate::eval::network::{Layout, Shape};
use crate::eval::policy::inputs::{self, ROWS, RowSums, SLOTS, WEIGHT_DIVISOR};

/// Moves that rank further below the best than this have too small a gradient to be worth writing.
const NEGLIGIBLE: f32 = 8.0;

/// The first layer sees every square of every position, so its gradients are steady enough for long steps.
const NEIGHBOURHOOD_PACE: f32 = 2.0;

/// How a sum came from earlier ones. The first sum is zero.
#[derive(Clone, Copy)]
enum Step {
    /// A sum and a range of `added_rows`.
    PlusRows(u32, u32, u32),
    Plus(u32, u32),
    /// A sum, a term and the row that weights it.
    PlusWeighted(u32, u32, u32),
    Rectified(u32),
}

pub struct Candidate {
    pub mv: Move,
    pub logit: f32,
    sum: u32,
    head: usize,
}

/// A record of the steps that led to each move, to be walked backwards.
pub struct PolicyModel {
    layout: Layout,
    steps: Vec<Step>,
    added_rows: Vec<u16>,
    sums: Vec<Row>,
    at_sums: Vec<Row>,
    /// By sum: whether any gradient has reached it.
    reached: Vec<bool>,
    slots: [u32; SLOTS],
    candidates: Vec<Candidate>,
}

impl PolicyModel {
    pub fn new(shape: Shape) -> Self {
        Self {
            layout: shape.layout(),
            steps: Vec::new(),
            added_rows: Vec::new(),
            sums: Vec::new(),
            at_sums: Vec::new(),
            reached: Vec::new(),
            slots: [0; SLOTS],
            candidates: Vec::new(),
        }
    }

    /// The moves that the search would consider.
    #[inline(always)]
    pub fn forward<T: Tier>(
        &mut self,
        tier: T,
        position: &Position,
        outlook: &Outlook,
        rows: &[Row],
    ) -> &[Candidate] {
        self.steps.clear();
        self.steps.push(Step::Plus(0, 0));
        self.sums.clear();
        self.sums.push(Row::ZERO);
        self.added_rows.clear();
        self.candidates.clear();
        let zones = position.candidate_zones(tier, outlook.threat);
        inputs::describe(tier, position, outlook, zones, &mut Recorder { model: self, rows });
        &self.candidates
    }

    #[inline(always)]
    fn pass_back(&mut self, sum: u32, gradient: &Row) {
        let sum = sum as usize;
        if std::mem::replace(&mut self.reached[sum], true) {
            add(&mut self.at_sums[sum], gradient);
        } else {
            self.at_sums[sum] = *gradient;
        }
    }

    /// Takes the gradients at the moves' sums back to the rows.
    #[inline(always)]
    fn backward(&mut self, rows: &[Row], gradients: &mut [Row]) {
        for index in (1..self.sums.len()).rev() {
            if !self.reached[index] {
                continue;
            }
            let gradient = self.at_sums[index];
            match self.steps[index] {
                Step::PlusRows(sum, start, end) => {
                    for &row in &self.added_rows[start as usize..end as usize] {
                        add(&mut gradients[row as usize], &gradient);
                    }
                    self.pass_back(sum, &gradient);
                }
                Step::Plus(left, right) => {
                    self.pass_back(left, &gradient);
                    self.pass_back(right, &gradient);
                }
                Step::PlusWeighted(sum, term, row) => {
                    add(&mut gradients[row as usize], &weighted(&gradient, &self.sums[term as usize]));
                    self.pass_back(sum, &gradient);
                    self.pass_back(term, &weighted(&gradient, &rows[row as usize]));
                }
                Step::Rectified(sum) => {
                    self.pass_back(sum, &through_activation(&self.sums[index], &gradient, 1.0));
                }
            }
        }
    }
}

impl Model for PolicyModel {
    fn rows(&self) -> Range<usize> {
        self.layout.policy_inputs().start..self.layout.rows()
    }

    #[inline(always)]
    fn pace(&self, row: usize) -> f32 {
        let weights = inputs::weight_rows();
        if weights.contains(&row) {
            NEIGHBOURHOOD_PACE * WEIGHT_DIVISOR as f32
        } else if (weights.end..ROWS).contains(&row) {
            NEIGHBOURHOOD_PACE
        } else {
            1.0
        }
    }

    #[inline(always)]
    fn learn<T: Tier>(
        &mut self,
        tier: T,
        example: &Example,
        rows: &[Row],
        gradients: Option<&mut [Row]>,
    ) -> Option<Losses> {
        // In a lost position the search's move says little, and the search never ranks a win in one.
        if example.target < 0.02 || example.target > 0.99 && example.position.winning_move().is_some() {
            return None;
        }
        let candidates = self.forward(tier, &example.position, &example.outlook, rows);
        let best = candidates.iter().position(|candidate| candidate.mv == example.best)?;
        let highest = candidates.iter().map(|candidate| candidate.logit).fold(f32::MIN, f32::max);
        let (mut total, shortfall) = (0.0, highest - candidates[best].logit);
        for Candidate { logit, .. } in &mut self.candidates {
            *logit = if highest - *logit < NEGLIGIBLE { libm::expf(*logit - highest) } else { 0.0 };
            total += *logit;
        }
        if let Some(gradients) = gradients {
            self.at_sums.resize(self.at_sums.len().max(self.sums.len()), Row::ZERO);
            self.reached.clear();
            self.reached.resize(self.sums.len(), false);
            for index in 0..self.candidates.len() {
                let Candidate { logit: weight, sum, head, .. } = self.candidates[index];
                let slope = weight / total - (index == best) as u8 as f32;
                if slope != 0.0 {
                    let mut hidden = self.sums[sum as usize];
                    activate(&mut hidden, &rows[ROWS + head]);
                    add_scaled(&mut gradients[ROWS + head], &hidden, slope);
                    self.pass_back(sum, &through_activation(&hidden, &rows[ROWS + head], slope));
                }
            }
            self.backward(rows, gradients);
        }
        Some(Losses { main: shortfall + libm::logf(total), ..Losses::default() })
    }
}

#[inline(always)]
fn weighted(term: &Row, weights: &Row) -> Row {
    let mut product = Row::ZERO;
    for lane in 0..LANES {
        product[lane] = term[lane] * weights[lane] / WEIGHT_DIVISOR as f32;
    }
    product
}

struct Recorder<'a> {
    model: &'a mut PolicyModel,
    rows: &'a [Row],
}

impl Recorder<'_> {
    #[inline(always)]
    fn value(&self, sum: u32) -> Row {
        self.model.sums[sum as usize]
    }

    #[inline(always)]
    fn record(&mut self, step: Step, value: Row) -> u32 {
        self.model.steps.push(step);
        self.model.sums.push(value);
        self.model.sums.len() as u32 - 1
    }
}

impl RowSums for Recorder<'_> {
    type Sum = u32;

    fn zero(&self) -> u32 {
        0
    }

    #[inline(always)]
    fn plus_rows<const N: usize>(&mut self, sum: u32, rows: [usize; N]) -> u32 {
        let (start, mut value) = (self.model.added_rows.len() as u32, self.value(sum));
        for row in rows {
            add(&mut value, &self.rows[row]);
        }
        self.model.added_rows.extend(rows.map(|row| row as u16));
        self.record(Step::PlusRows(sum, start, start + N as u32), value)
    }

    #[inline(always)]
    fn plus(&mut self, left: u32, right: u32) -> u32 {
        if left == 0 || right == 0 {
            return left + right;
        }
        let mut value = self.value(left);
        add(&mut value, &self.value(right));
        self.record(Step::Plus(left, right), value)
    }

    #[inline(always)]
    fn plus_weighted(&mut self, sum: u32, term: u32, row: usize) -> u32 {
        let mut value = self.value(sum);
        add(&mut value, &weighted(&self.value(term), &self.rows[row]));
        self.record(Step::PlusWeighted(sum, term, row as u32), value)
    }

    #[inline(always)]
    fn rectified(&mut self, sum: u32) -> u32 {
        let mut value = self.value(sum);
        rectify(&mut value);
        self.record(Step::Rectified(sum), value)
    }

    fn has_neighbourhoods(&self) -> bool {
        true
    }

    #[inline(always)]
    fn keep(&mut self, slot: usize, sum: u32) {
        self.model.slots[slot] = sum;
    }

    #[inline(always)]
    fn kept(&self, slot: usize) -> u32 {
        self.model.slots[slot]
    }

    #[inline(always)]
    fn finish(&mut self, mv: Move, sum: u32, head: usize) {
        let logit = activate(&mut self.value(sum), &self.rows[ROWS + head]);
        self.model.candidates.push(Candidate { mv, logit, sum, head });
    }
}
