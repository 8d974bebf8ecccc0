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

/// A network's calibration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WdlModel {
    /// What the evaluation's log-odds are multiplied by.
    pub slope: f64,
    /// The log-odds by which a win must clear a draw, at whole and at fractional komi.
    pub draw_margins: [f64; 2],
}

impl WdlModel {
    /// A repetition can draw at any komi.
    pub const LEAST_MARGIN: f64 = 0.01;

    pub fn is_valid(self) -> bool {
        [self.slope, self.draw_margins[0], self.draw_margins[1]]
            .iter()
            .all(|number| (0.0..=100.0).contains(number))
    }

    /// The chances of a loss, a draw and a win.
    pub fn chances(self, evaluation: i32, odd_half_komi: bool) -> [f64; 3] {
        let log_odds = self.slope * evaluation as f64 / SCALE as f64;
        let chance = |lead: f64| 1.0 / (1.0 + libm::exp(self.draw_margins[odd_half_komi as usize] - lead));
        let (loss, win) = (chance(-log_odds), chance(log_odds));
        [loss, 1.0 - loss - win, win]
    }

    pub fn wdl(self, evaluation: i32, rules: &Rules) -> Wdl {
        let chances = self.chances(evaluation, rules.half_komi() % 2 != 0);
        // Certainty is kept for proven results, even after `cp` has rounded.
        let [loss, _, win] = chances.map(|chance| ((1000.0 * chance) as u32).min(994));
        Wdl { win, draw: 1000 - win - loss, loss }
    }
}

impl Wdl {
    /// The same chances from the other player's side.
    pub fn flipped(self) -> Self {
        Self { win: self.loss, draw: self.draw, loss: self.win }
    }

    /// 100 times the win chance minus the loss chance: the scale of `score cp`.
    pub fn cp(self) -> i32 {
        ((self.win as f64 - self.loss as f64) / 10.0).round() as i32
    }
}
