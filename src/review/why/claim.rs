//! What a sentence says of the board, as data that can be checked and drawn.

use serde::Serialize;

use crate::board::{Color, Move, Square};

/// One fact about the position after some moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The moves after which it holds, from the position before the move that is explained.
    pub after: Vec<Move>,
    /// What is claimed. It says what the other fields mean.
    pub fact: Fact,
    /// Whom it is about. A move is this player's, as if it were their turn.
    pub color: Color,
    /// Squares to mark.
    pub squares: Vec<Square>,
    /// A road to draw, in order from edge to edge, or nothing.
    pub road: Vec<Square>,
    /// A move to draw.
    pub mv: Option<Move>,
    /// A number that the fact states.
    pub count: Option<i32>,
}

/// A kind of [`Claim`]. "The square" is the first of its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fact {
    /// The move can be played.
    Move,
    /// The move cannot be played.
    Illegal,
    /// The player has won with the road, `count` plies into a forced line.
    Road,
    /// The player has won on flats.
    FlatWin,
    /// The game is drawn.
    Draw,
    /// The road lacks only the squares, which are empty or hold a flat of the opponent's.
    Route,
    /// The move completes the road. If it is a spread, the squares are its stack and any wall that it flattens.
    Threat,
    /// The player has no road in one.
    NoThreat,
    /// The move starts a tinue.
    Tinue,
    /// The move takes the opponent's stack on the square, which is `count` high.
    Capture,
    /// The move flattens the wall on the square.
    Flatten,
    /// The move changes the player's flat lead by `count`.
    Gain,
    /// The player has `count` flats on top, without komi.
    Flats,
    /// The player's pieces are on top of the squares.
    Tops,
    /// The player's stack on the square holds `count` of the opponent's pieces.
    Captives,
    /// The player's capstone on the square has a flat of its own colour just under it.
    HardCapstone,
    /// The player's capstone on the square has one of the opponent's flats just under it.
    SoftCapstone,
    /// The player's piece on the square can step to `count` squares.
    Exits,
    /// The player has `count` pieces left to place.
    Reserve,
    /// The player has a capstone left to place.
    CapstoneInHand,
    /// The square is next to each of the others.
    Beside,
    /// The square is next to none of the others.
    Apart,
    /// The square is `count` steps in from the nearest edge.
    Ring,
    /// After the move, the player threatens the road, and the opponent has no win in one. The squares are those of that threat.
    Forcing,
    /// A road from the bottom to the top takes the player `count` more flats. Without a count, placements cannot make one.
    GapUp,
    /// The same from left to right.
    GapAcross,
    /// The square is the only empty one that would join the player's separate groups on the two others.
    Link,
    /// The move gains `count` flats, and no spread of the player's gains more.
    BestSpread,
    /// No move of the opponent's takes the player's piece on the square.
    Safe,
    /// The squares are empty.
    Empty,
}

impl Claim {
    pub(super) fn on(self, squares: impl IntoIterator<Item = Square>) -> Self {
        Self { squares: squares.into_iter().collect(), ..self }
    }

    pub(super) fn by(self, mv: Move) -> Self {
        Self { mv: Some(mv), ..self }
    }

    pub(super) fn counting(self, count: impl TryInto<i32>) -> Self {
        Self { count: count.try_into().ok(), ..self }
    }
}
