//! The Adam optimiser, with decoupled weight decay.

use super::model::Row;
use super::recipe::Recipe;
use crate::cpu::LANES;
use crate::eval::network::{Shape, layout::INPUT_SET};

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.999;
const WARM_UP_STEPS: f32 = 40.0;
/// Leaves the integer network's 16-bit sums room for the positions of real games.
const WEIGHT_LIMIT: f32 = 3.9;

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

    /// In the newest layout, if the rows fit `shape` under any input set.
    pub fn upgraded(self, shape: Shape) -> Option<Self> {
        let stored = (1..=INPUT_SET)
            .map(|set| shape.layout_of_set(set))
            .find(|layout| layout.rows() == self.rows.len())?;
        let [rows, means, squares] = [self.rows, self.means, self.squares]
            .map(|rows| shape.layout().upgraded(&stored, &rows, Row::ZERO));
        Some(Self { rows, means, squares })
    }

    pub fn split_at(&mut self, row: usize) -> (Part<'_>, Part<'_>) {
        let [rows, means, squares] =
            [&mut self.rows, &mut self.means, &mut self.squares].map(|rows| rows.split_at_mut(row));
        (
            Part { rows: rows.0, means: means.0, squares: squares.0 },
            Part { rows: rows.1, means: means.1, squares: squares.1 },
        )
    }
}

/// The rows of one network.
pub struct Part<'a> {
    pub rows: &'a mut [Row],
    means: &'a mut [Row],
    squares: &'a mut [Row],
}

impl Part<'_> {
    /// Moves the rows and clears their gradients. `steps` counts the steps so far, this one included.
    #[inline(always)]
    pub fn step(
        &mut self,
        gradients: &mut [Row],
        rate_of_row: impl Fn(usize) -> f32,
        &Recipe { decay, epsilon, .. }: &Recipe,
        steps: f32,
    ) {
        let unbiased = (1.0 - libm::powf(BETA2, steps)).sqrt() / (1.0 - libm::powf(BETA1, steps));
        let share = unbiased * (steps / WARM_UP_STEPS).min(1.0);
        for (row, gradients) in gradients.iter_mut().enumerate() {
            let rate = rate_of_row(row) * share;
            let (mut weights, mut means, mut squares) = (self.rows[row], self.means[row], self.squares[row]);
            for lane in 0..LANES {
                let gradient = gradients[lane];
                // The small constants keep unused rows' moments clear of slow subnormal numbers.
                means[lane] = BETA1 * means[lane] + (1.0 - BETA1) * gradient + 1e-20;
                squares[lane] = BETA2 * squares[lane] + (1.0 - BETA2) * gradient * gradient + 1e-20;
                let pull = means[lane] / (squares[lane].sqrt() + epsilon) + decay * weights[lane];
                weights[lane] = (weights[lane] - rate * pull).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
            }
            (self.rows[row], self.means[row], self.squares[row], *gradients) =
                (weights, means, squares, Row::ZERO);
        }
    }
}
