//! What the JavaScript package takes and gives, besides the results that the command line prints too.
//! The comments here become the package's documentation.

use serde::{Deserialize, Serialize};

use crate::board::{Color, Direction, Kind, Move, Opening};
use crate::notation::ptn;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rules {
    pub size: u8,
    pub komi: f64,
    pub opening: Opening,
    pub stones: [u32; 2],
    pub caps: [u32; 2],
}

impl From<crate::board::Rules> for Rules {
    fn from(rules: crate::board::Rules) -> Self {
        let reserves = Color::ALL.map(|color| rules.reserve(color));
        Self {
            size: rules.size(),
            komi: f64::from(rules.half_komi()) / 2.0,
            opening: rules.opening(),
            stones: reserves.map(|reserve| reserve.stones.into()),
            caps: reserves.map(|reserve| reserve.caps.into()),
        }
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// From 3 to 8. The default is 6.
    pub size: Option<i64>,
    /// Flats added to Black's count, in steps of 0.5. The default is 0.
    pub komi: Option<f64>,
    #[cfg_attr(test, ts(as = "Option<Opening>"))]
    pub opening: Option<String>,
    /// White's and Black's.
    pub stones: Option<[u32; 2]>,
    pub caps: Option<[u32; 2]>,
    pub tps: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Piece {
    pub color: Color,
    pub kind: Kind,
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum MoveParts {
    Place { square: String, kind: Kind },
    Spread { square: String, direction: Direction, drops: Vec<u8> },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct ReadOptions {
    /// For the games that give none.
    pub size: Option<u8>,
    /// For all games.
    pub komi: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Variation {
    /// Of a branch.
    label: Option<String>,
    /// Plies from the empty board to its start.
    first_ply: u32,
    /// Those before the first ply.
    comments: Vec<String>,
    plies: Vec<Ply>,
    result: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Ply {
    r#move: Move,
    marks: String,
    comments: Vec<String>,
}

impl Variation {
    pub fn new(label: Option<String>, first_ply: u32, variation: ptn::Variation) -> Self {
        let ply = |ply: ptn::Ply| Ply { r#move: ply.mv, marks: ply.marks, comments: ply.comments };
        let plies = variation.plies.into_iter().map(ply).collect();
        Self { label, first_ply, comments: variation.comments, plies, result: variation.result }
    }
}

/// The first limit reached ends the search. With none, it takes 3 seconds.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SearchOptions {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time_ms: Option<u64>,
    /// What is left on the mover's clock. The search takes a fitting share of it.
    pub clock_ms: Option<u64>,
    /// What that clock gains with each move.
    pub increment_ms: Option<u64>,
    /// How many best lines to find.
    pub lines: Option<usize>,
    /// The only moves to consider.
    pub search_moves: Option<Vec<String>>,
    /// From 1 to 10, which is full strength and the default.
    pub skill: Option<u8>,
    /// Makes the choices of `skill` and `variety` repeatable.
    pub seed: Option<u64>,
    /// Varies the opening at full strength.
    pub variety: Option<bool>,
    /// Uses the weaker classic evaluation, for which nothing is fetched.
    pub classic: Option<bool>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Position,
    Attacks,
    Defences,
}

/// Without `nodes` or `timeMs`, the solver takes up to 10 seconds.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TinueOptions {
    pub nodes: Option<u64>,
    pub time_ms: Option<u64>,
    /// Longer roads do not count.
    pub max_plies: Option<u32>,
    /// Also lists the moves that win, or those that hold.
    pub scope: Option<Scope>,
    /// Writes the tinue out against every defence, in the result's `ptn`.
    pub proof: Option<bool>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ReviewOptions {
    /// For the first look at each position. The result is then repeatable.
    pub nodes: Option<u64>,
    /// The mean for a position, in place of `nodes`.
    pub time_ms: Option<u64>,
}

/// The steps of a review. The total grows as doubts turn up.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}
