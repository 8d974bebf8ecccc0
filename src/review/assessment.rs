//! What one position is worth.

use crate::board::{Color, Move, Outcome, Rules};
use crate::engine::Wdl;

/// An estimated line is cut to this many plies, as its tail is guesswork.
pub(super) const LONGEST_ESTIMATED_LINE: usize = 6;
/// An evaluation beyond any that a search gives.
const CERTAIN: i32 = 100_000;

/// What a position is worth with best play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// From White's side.
    pub wdl: Wdl,
    /// The flat lead that White can expect at the end, komi included. `None` with a proof.
    pub flats: Option<f64>,
    /// Best play from here, which for a tinue runs to the road. Empty once the game is over.
    pub line: Vec<Move>,
    /// The result, if it is certain.
    pub proof: Option<Proved>,
    /// White's evaluation, which still tells positions apart where `wdl` has run into its ends.
    pub(crate) value: i32,
    /// The depth and nodes of the search that it comes from, if it does.
    pub(crate) effort: Option<(u32, u64)>,
}

/// A certain result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proved {
    /// This player forces a road, or has made one.
    Tinue(Color),
    /// This player wins, though perhaps on flats.
    Win(Color),
    /// Best play draws.
    Draw,
}

impl Proved {
    /// `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Tinue(winner) | Self::Win(winner) => Some(winner),
            Self::Draw => None,
        }
    }
}

impl Assessment {
    pub(crate) fn of_outcome(outcome: Outcome) -> Self {
        let proof = match outcome {
            Outcome::Road(winner) => Proved::Tinue(winner),
            Outcome::Flats(winner) => Proved::Win(winner),
            Outcome::Draw => Proved::Draw,
        };
        Self::proved(proof, Vec::new())
    }

    pub(crate) fn proved(proof: Proved, line: Vec<Move>) -> Self {
        let (wdl, value) = match proof.winner() {
            Some(Color::White) => (Wdl { win: 1000, draw: 0, loss: 0 }, CERTAIN),
            Some(Color::Black) => (Wdl { win: 0, draw: 0, loss: 1000 }, -CERTAIN),
            None => (Wdl { win: 0, draw: 1000, loss: 0 }, 0),
        };
        Self { wdl, flats: None, line, proof: Some(proof), value, effort: None }
    }

    /// `value` and `flats` are White's.
    pub(crate) fn estimate(value: i32, flats: Option<f64>, mut line: Vec<Move>, rules: &Rules) -> Self {
        line.truncate(LONGEST_ESTIMATED_LINE);
        let flats = flats.map(|flats| (100.0 * flats).round() / 100.0);
        Self { wdl: Wdl::from_evaluation(value, rules), flats, line, proof: None, value, effort: None }
    }

    /// The same worth one ply earlier, where `mv` leads here.
    pub(crate) fn preceded_by(&self, mv: Move) -> Self {
        let mut line = [&[mv], &self.line[..]].concat();
        if self.proof.is_none() {
            line.truncate(LONGEST_ESTIMATED_LINE);
        }
        Self { line, ..*self }
    }

    /// As likely as an estimate can be, but no longer called certain.
    pub(super) fn unproved(self, rules: &Rules) -> Self {
        if self.proof.is_none() { self } else { Self::estimate(self.value, None, self.line, rules) }
    }

    /// The expected score of `color` in whole points from 0 to 100, where a draw is half a win.
    pub fn chances(&self, color: Color) -> f64 {
        let white = ((2 * self.wdl.win + self.wdl.draw) as f64 / 20.0).round_ties_even();
        if color == Color::White { white } else { 100.0 - white }
    }

    /// The flat lead that `color` can expect, to a tenth of a flat.
    pub(crate) fn lead(&self, color: Color) -> Option<f64> {
        self.flats.map(|flats| ((10.0 * flats).round() as i32 * sign(color)) as f64 / 10.0)
    }

    /// Orders assessments as `color` likes them: a tinue before another win, and a short win first.
    pub(crate) fn rank(&self, color: Color) -> i64 {
        let premium = match self.proof {
            Some(Proved::Tinue(_)) => 2 * CERTAIN as i64 - self.line.len() as i64,
            Some(Proved::Win(_)) => CERTAIN as i64 - self.line.len() as i64,
            Some(Proved::Draw) | None => 0,
        };
        (self.value as i64 + premium * self.value.signum() as i64) * sign(color) as i64
    }

    pub(crate) fn is_won_by(&self, color: Color) -> bool {
        self.proof.and_then(Proved::winner) == Some(color)
    }

    pub(crate) fn is_tinue_for(&self, color: Color) -> bool {
        self.proof == Some(Proved::Tinue(color))
    }
}

/// Turns a figure of `color`'s into White's, and back.
pub(super) fn sign(color: Color) -> i32 {
    if color == Color::White { 1 } else { -1 }
}
