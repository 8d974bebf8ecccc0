//! What one position is worth.

use crate::board::{Color, Move, Outcome};
use crate::engine::{Report, Score, Wdl};

#[derive(Clone, Debug)]
pub struct Assessment {
    /// From White's side.
    pub wdl: Wdl,
    /// Best play from here. For a tinue it runs to the road.
    pub line: Vec<Move>,
    pub proof: Option<Proof>,
    /// The depth and nodes of the search, if the assessment comes from one.
    pub effort: Option<(u32, u64)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Proof {
    pub winner: Color,
    /// Whether the win is known to be a forced road.
    pub is_tinue: bool,
}

impl Assessment {
    pub(super) fn of_outcome(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Road(winner) => Self::tinue(winner, Vec::new()),
            Outcome::Flats(winner) => Self::proved(Proof { winner, is_tinue: false }, Vec::new()),
            Outcome::Draw => {
                Self { wdl: Wdl { win: 0, draw: 1000, loss: 0 }, line: Vec::new(), proof: None, effort: None }
            }
        }
    }

    pub(super) fn tinue(winner: Color, line: Vec<Move>) -> Self {
        Self::proved(Proof { winner, is_tinue: true }, line)
    }

    fn proved(proof: Proof, line: Vec<Move>) -> Self {
        Self {
            wdl: for_white(Wdl { win: 1000, draw: 0, loss: 0 }, proof.winner),
            line,
            proof: Some(proof),
            effort: None,
        }
    }

    /// `report` is that of an unfinished game.
    pub(super) fn of_search(mover: Color, mut report: Report) -> Self {
        let best = report.lines.swap_remove(0);
        let winner = match best.score {
            Score::Estimate(_) | Score::Draw(_) => None,
            Score::Win(_) => Some(mover),
            Score::Loss(_) => Some(!mover),
        };
        Self {
            wdl: for_white(best.wdl, mover),
            line: best.moves,
            proof: winner.map(|winner| Proof { winner, is_tinue: false }),
            effort: Some((report.depth, report.nodes)),
        }
    }

    /// The same worth one ply earlier, where `mv` leads here.
    pub(super) fn preceded_by(&self, mv: Move) -> Self {
        Self { line: [&[mv], &self.line[..]].concat(), ..self.clone() }
    }

    /// The expected score of `color`, from 0 to 100: a draw counts as half a win.
    pub fn chances(&self, color: Color) -> f64 {
        let wdl = for_white(self.wdl, color);
        (2 * wdl.win + wdl.draw) as f64 / 20.0
    }

    pub fn is_won_by(&self, color: Color) -> bool {
        self.proof.is_some_and(|proof| proof.winner == color)
    }

    /// A finished road counts, as a tinue with an empty line.
    pub fn is_tinue_for(&self, color: Color) -> bool {
        self.proof.is_some_and(|proof| proof.winner == color && proof.is_tinue)
    }
}

/// Turns the chances of `side` into White's, and back.
fn for_white(wdl: Wdl, side: Color) -> Wdl {
    if side == Color::White { wdl } else { wdl.flipped() }
}
