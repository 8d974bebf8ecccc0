//! The Adam optimiser, with decoupled weight decay.

use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSliceMut};

use super::vector::{Row, add};
use crate::cpu::{Cpu, Job, LANES, Tier};

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.999;
const WARM_UP_STEPS: f32 = 40.0;
/// Leaves the integer network's 16-bit sums room for the positions of real games.
const WEIGHT_LIMIT: f32 = 3.9;

const ROWS_IN_A_SHARE: usize = 1024;

/// How one row learns. A rate of zero leaves it as it is.
#[derive(Clone, Copy)]
pub struct RowSettings {
    pub rate: f32,
    pub epsilon: f32,
}

#[derive(Clone, Copy)]
pub struct Step {
    /// From 1.
    pub number: u64,
    /// Of each row's rate.
    pub share: f32,
    pub decay: f32,
}

/// The weights and their moments, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Adam {
    pub rows: Vec<Row>,
    pub means: Vec<Row>,
    pub squares: Vec<Row>,
}

impl Adam {
    pub fn new(rows: Vec<Row>) -> Self {
        let zeros = vec![Row::ZERO; rows.len()];
        Self { rows, means: zeros.clone(), squares: zeros }
    }

    /// Moves the rows by the sum of the threads' `gradients`.
    pub fn step(&mut self, step: Step, settings: &[RowSettings], gradients: &[&[Row]]) {
        let (steps, cpu) = (step.number as f32, Cpu::detect());
        let unbiased = (1.0 - libm::powf(BETA2, steps)).sqrt() / (1.0 - libm::powf(BETA1, steps));
        let step = Step { share: step.share * unbiased * (steps / WARM_UP_STEPS).min(1.0), ..step };
        let [rows, means, squares] = [&mut self.rows, &mut self.means, &mut self.squares]
            .map(|rows| rows.par_chunks_mut(ROWS_IN_A_SHARE));
        rows.zip(means).zip(squares).enumerate().for_each(|(index, ((rows, means), squares))| {
            cpu.dispatch(Share {
                step,
                settings,
                gradients,
                first: index * ROWS_IN_A_SHARE,
                rows,
                means,
                squares,
            });
        });
    }
}

/// A step for the rows from `first` on.
struct Share<'a> {
    step: Step,
    settings: &'a [RowSettings],
    gradients: &'a [&'a [Row]],
    first: usize,
    rows: &'a mut [Row],
    means: &'a mut [Row],
    squares: &'a mut [Row],
}

impl Share<'_> {
    #[inline(always)]
    fn take(self) {
        for row in 0..self.rows.len() {
            let RowSettings { rate, epsilon } = self.settings[self.first + row];
            if rate == 0.0 {
                continue;
            }
            let (rate, mut gradients) = (rate * self.step.share, Row::ZERO);
            for thread in self.gradients {
                add(&mut gradients, &thread[self.first + row]);
            }
            let (mut weights, mut means, mut squares) = (self.rows[row], self.means[row], self.squares[row]);
            for lane in 0..LANES {
                let gradient = gradients[lane];
                // The small constants keep unused rows' moments clear of slow subnormal numbers.
                means[lane] = BETA1 * means[lane] + (1.0 - BETA1) * gradient + 1e-20;
                squares[lane] = BETA2 * squares[lane] + (1.0 - BETA2) * gradient * gradient + 1e-20;
                let pull = means[lane] / (squares[lane].sqrt() + epsilon) + self.step.decay * weights[lane];
                weights[lane] = (weights[lane] - rate * pull).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
            }
            (self.rows[row], self.means[row], self.squares[row]) = (weights, means, squares);
        }
    }
}

impl Job for Share<'_> {
    type Output = ();

    fn run<T: Tier>(self, tier: T) {
        tier.run(
            #[inline(always)]
            || self.take(),
        );
    }
}
