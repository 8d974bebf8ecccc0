//! The policy network in floats, with its gradient. The loss is the cross-entropy of the search's move.

use std::ops::Range;

use super::dataset::Example;
use super::model::{Losses, Model, Row, activate, add, add_scaled, through_activation};
use crate::board::{Move, Position};
use crate::cpu::Tier;
use crate::eval::Outlook;
use crate::eval::network::{Layout, Shape};
use crate::eval::policy::inputs::{self, ROWS, RowSums, SLOTS};

/// Moves that rank further below the best than this have too small a gradient to be worth writing.
const NEGLIGIBLE: f32 = 8.0;

/// One sum: that of two earlier ones and of some rows. The first is zero.
#[derive(Clone, Default)]
struct Addition {
    terms: [usize; 2],
    rows: Range<usize>,
    /// Whether any gradient has reached it.
    reached: bool,
}

pub struct Candidate {
    pub mv: Move,
    pub logit: f32,
    sum: usize,
    head: usize,
}

/// A record of the additions that led to each move, to be walked backwards.
pub struct PolicyModel {
    layout: Layout,
    additions: Vec<Addition>,
    added_rows: Vec<u16>,
    sums: Vec<Row>,
    at_sums: Vec<Row>,
    slots: [usize; SLOTS],
    candidates: Vec<Candidate>,
}

impl PolicyModel {
    pub fn new(shape: Shape) -> Self {
        Self {
            layout: shape.layout(),
            additions: Vec::new(),
            added_rows: Vec::new(),
            sums: Vec::new(),
            at_sums: Vec::new(),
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
        self.additions.clear();
        self.additions.push(Addition::default());
        self.sums.clear();
        self.sums.push(Row::ZERO);
        self.added_rows.clear();
        self.candidates.clear();
        let zones = position.candidate_zones(tier, outlook.threat);
        inputs::describe(tier, position, outlook, zones, &mut Recorder { model: self, rows });
        &self.candidates
    }

    #[inline(always)]
    fn pass_back(&mut self, sum: usize, gradient: &Row) {
        if std::mem::replace(&mut self.additions[sum].reached, true) {
            add(&mut self.at_sums[sum], gradient);
        } else {
            self.at_sums[sum] = *gradient;
        }
    }
}

impl Model for PolicyModel {
    fn rows(&self) -> Range<usize> {
        self.layout.policy_inputs().start..self.layout.rows()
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
            for index in 0..self.candidates.len() {
                let Candidate { logit: weight, sum, head, .. } = self.candidates[index];
                let slope = weight / total - (index == best) as u8 as f32;
                if slope != 0.0 {
                    let mut hidden = self.sums[sum];
                    activate(&mut hidden, &rows[ROWS + head]);
                    add_scaled(&mut gradients[ROWS + head], &hidden, slope);
                    self.pass_back(sum, &through_activation(&hidden, &rows[ROWS + head], slope));
                }
            }
            for sum in (1..self.sums.len()).rev() {
                let Addition { terms, rows, reached: true } = self.additions[sum].clone() else { continue };
                let gradient = self.at_sums[sum];
                for &row in &self.added_rows[rows] {
                    add(&mut gradients[row as usize], &gradient);
                }
                for term in terms.into_iter().filter(|&term| term != 0) {
                    self.pass_back(term, &gradient);
                }
            }
        }
        Some(Losses { main: shortfall + libm::logf(total), ..Losses::default() })
    }
}

struct Recorder<'a> {
    model: &'a mut PolicyModel,
    rows: &'a [Row],
}

impl Recorder<'_> {
    #[inline(always)]
    fn record<const N: usize>(&mut self, terms: [usize; 2], rows: [usize; N]) -> usize {
        let (start, model) = (self.model.added_rows.len(), &mut *self.model);
        let mut sum = model.sums[terms[0]];
        add(&mut sum, &model.sums[terms[1]]);
        for row in rows {
            add(&mut sum, &self.rows[row]);
        }
        model.added_rows.extend(rows.map(|row| row as u16));
        model.additions.push(Addition { terms, rows: start..start + N, reached: false });
        model.sums.push(sum);
        model.sums.len() - 1
    }
}

impl RowSums for Recorder<'_> {
    type Sum = usize;

    fn zero(&self) -> usize {
        0
    }

    #[inline(always)]
    fn plus_rows<const N: usize>(&mut self, sum: usize, rows: [usize; N]) -> usize {
        self.record([sum, 0], rows)
    }

    #[inline(always)]
    fn plus(&mut self, left: usize, right: usize) -> usize {
        self.record([left, right], [])
    }

    #[inline(always)]
    fn keep(&mut self, slot: usize, sum: usize) {
        self.model.slots[slot] = sum;
    }

    #[inline(always)]
    fn kept(&self, slot: usize) -> usize {
        self.model.slots[slot]
    }

    #[inline(always)]
    fn finish(&mut self, mv: Move, sum: usize, head: usize) {
        let logit = activate(&mut self.model.sums[sum].clone(), &self.rows[ROWS + head]);
        self.model.candidates.push(Candidate { mv, logit, sum, head });
    }
}
