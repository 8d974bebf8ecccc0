//! The Adam optimiser, with decoupled weight decay.

use std::ops::Range;

use super::model::Row;
use crate::eval::network::weights::WIDTH;

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;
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

    /// Moves the rows in `range` and clears their gradients. `steps` counts the steps so far, this one included.
    #[inline(always)]
    pub fn step(&mut self, range: Range<usize>, gradients: &mut [Row], rate: f32, decay: f32, steps: f32) {
        let unbiased = (1.0 - libm::powf(MEMORY, steps)).sqrt() / (1.0 - libm::powf(MOMENTUM, steps));
        let rate = rate * unbiased * (steps / WARM_UP_STEPS).min(1.0);
        for row in range {
            let (mut weights, mut means, mut squares) = (self.rows[row], self.means[row], self.squares[row]);
            for lane in 0..WIDTH {
                let gradient = gradients[row][lane];
                // The small constants keep unused rows' moments clear of slow subnormal numbers.
                means[lane] = MOMENTUM * means[lane] + (1.0 - MOMENTUM) * gradient + 1e-20;
                squares[lane] = MEMORY * squares[lane] + (1.0 - MEMORY) * gradient * gradient + 1e-20;
                let pull = means[lane] / (squares[lane].sqrt() + 1e-4) + decay * weights[lane];
                weights[lane] = (weights[lane] - rate * pull).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
            }
            (self.rows[row], self.means[row], self.squares[row], gradients[row]) =
                (weights, means, squares, Row::ZERO);
        }
    }
}
