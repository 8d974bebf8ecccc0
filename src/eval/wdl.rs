//! Turns an evaluation into the chances of a win, a draw and a loss.

use super::SCALE;
use crate::board::Rules;

/// Chances in thousandths. They add up to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wdl {
    /// Of a win.
    pub win: u32,
    /// Of a draw.
    pub draw: u32,
    /// Of a loss.
    pub loss: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct WdlModel {
    /// What the evaluation's log-odds are multiplied by.
    pub slope: f64,
    /// The log-odds by which a win must clear a draw, at whole and at fractional komi.
    pub draw_margins: [f64; 2],
}

/// Slope and draw margins for sizes 3 to 8, from `waystone calibrate`. No margin is below 0.01, as a
/// repetition can draw at any komi.
const FITTED: [(f64, [f64; 2]); 6] = [
    (3.88, [2.00, 0.01]),
    (2.57, [2.60, 0.01]),
    (1.72, [1.01, 0.01]),
    (1.46, [0.96, 0.01]),
    (1.47, [0.72, 0.01]),
    (1.42, [0.68, 0.01]),
];

impl WdlModel {
    pub fn for_size(size: u8) -> Self {
        let (slope, draw_margins) = FITTED[size as usize - 3];
        Self { slope, draw_margins }
    }

    /// The chances of a loss, a draw and a win.
    pub fn chances(self, evaluation: i32, odd_half_komi: bool) -> [f64; 3] {
        let log_odds = self.slope * evaluation as f64 / SCALE as f64;
        let chance = |lead: f64| 1.0 / (1.0 + libm::exp(self.draw_margins[odd_half_komi as usize] - lead));
        let (loss, win) = (chance(-log_odds), chance(log_odds));
        [loss, 1.0 - loss - win, win]
    }
}

impl Wdl {
    pub(crate) fn from_evaluation(evaluation: i32, rules: &Rules) -> Self {
        let chances = WdlModel::for_size(rules.size()).chances(evaluation, rules.half_komi() % 2 != 0);
        // Certainty is kept for proven results, even after `cp` has rounded.
        let [loss, _, win] = chances.map(|chance| ((1000.0 * chance) as u32).min(994));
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
