//! Turns an evaluation into the chances of a win, a draw and a loss.

use super::SCALE;
use crate::board::Rules;

/// Chances in thousandths. They add up to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wdl {
    pub win: u32,
    pub draw: u32,
    pub loss: u32,
}

/// By size from 3: the slope on the log-odds, and the draw margin at whole and at fractional komi.
const MODELS: [(f64, [f64; 2]); 6] = [(1.0, [0.15, 0.01]); 6];

impl Wdl {
    pub(crate) fn from_evaluation(evaluation: i32, rules: &Rules) -> Self {
        let (slope, margins) = MODELS[rules.size() as usize - 3];
        let margin = margins[rules.half_komi().rem_euclid(2) as usize];
        let log_odds = slope * evaluation as f64 / SCALE as f64;
        // Certainty is kept for proven results.
        let chance = |lead: f64| ((1000.0 / (1.0 + libm::exp(margin - lead))) as u32).min(999);
        let (win, loss) = (chance(log_odds), chance(-log_odds));
        Self { win, draw: 1000 - win - loss, loss }
    }

    /// The same chances from the other player's side.
    pub fn flipped(self) -> Self {
        Self { win: self.loss, draw: self.draw, loss: self.win }
    }

    /// 100 times the win chance minus the loss chance: the scale of `score cp`.
    pub fn cp(self) -> i32 {
        ((self.win as f64 - self.loss as f64) / 10.0).round() as i32
    }
}
