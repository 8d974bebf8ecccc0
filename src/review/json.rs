//! A review as JSON.

use serde::Serialize;

use super::{Claim, Fact, Reason, Review};
use crate::board::{Color, Move, Square};

/// Serializes as `waystone annotate --json` prints a game, less the fields that say which game it is.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Review"))]
pub struct Json {
    /// White's and Black's.
    accuracy: [Option<f64>; 2],
    /// Indices into `plies`.
    turning_points: Vec<usize>,
    /// The index of the ply with which the game left the shipped theory.
    left_theory: Option<usize>,
    plies: Vec<Ply>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ReviewedPly"))]
struct Ply {
    #[serde(rename = "move")]
    mv: String,
    marks: String,
    /// White's, after the move.
    wdl: [u32; 3],
    /// White's expected final lead.
    flats: Option<f64>,
    /// The points of winning chances that the move gave up.
    loss: f64,
    /// What it gave up in a game that was already decided.
    flats_lost: Option<f64>,
    /// One sentence on a marked move.
    why: Option<String>,
    /// The kind of fault.
    #[cfg_attr(test, ts(as = "Option<String>"))]
    reason: Option<Reason>,
    /// What the sentence says, as data.
    claims: Vec<ClaimJson>,
    refutation: Vec<String>,
    better: Vec<String>,
    missed_tinue: bool,
    allowed_tinue: bool,
}

/// A [`Claim`] as JSON.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Claim"))]
pub struct ClaimJson {
    /// The moves after which it holds, from the position before the move that is explained.
    after: Vec<Move>,
    fact: Fact,
    #[cfg_attr(test, ts(type = r#""white" | "black""#))]
    color: &'static str,
    squares: Vec<Square>,
    /// In order from edge to edge.
    road: Vec<Square>,
    #[serde(rename = "move")]
    mv: Option<Move>,
    /// Where a spread starts and ends.
    arrow: Option<[Square; 2]>,
    count: Option<i32>,
}

impl ClaimJson {
    /// One for each claim.
    pub fn all(claims: &[Claim]) -> Vec<Self> {
        let json = |Claim { after, fact, color, squares, road, mv, count }| Self {
            after,
            fact,
            color: ["white", "black"][color.index()],
            squares,
            road,
            mv,
            arrow: mv.filter(|mv| mv.is_spread()).map(|mv| [mv.square(), mv.destination()]),
            count,
        };
        claims.iter().cloned().map(json).collect()
    }
}

impl Json {
    /// Copies what it needs from `review`.
    pub fn new(review: &Review) -> Self {
        let spelled = |line: &[Move]| line.iter().map(Move::to_string).collect();
        let plies = review.plies.iter().zip(&review.positions[1..]).map(|(judgement, after)| Ply {
            mv: judgement.mv.to_string(),
            marks: judgement.marks(),
            wdl: [after.wdl.win, after.wdl.draw, after.wdl.loss],
            flats: after.lead(Color::White),
            loss: judgement.loss,
            flats_lost: judgement.flats_lost,
            why: judgement.why.as_ref().map(|why| why.text.clone()),
            reason: judgement.why.as_ref().map(|why| why.reason),
            claims: judgement.why.as_ref().map_or_else(Vec::new, |why| ClaimJson::all(&why.claims)),
            refutation: spelled(&judgement.refutation),
            better: spelled(&judgement.better),
            missed_tinue: judgement.missed_tinue,
            allowed_tinue: judgement.allowed_tinue,
        });
        Self {
            accuracy: Color::ALL.map(|color| review.accuracy(color)),
            turning_points: review.turning_points(),
            left_theory: review.left_theory.map(|left| left.ply),
            plies: plies.collect(),
        }
    }
}
