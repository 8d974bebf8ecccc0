//! Positions and moves as the page draws them.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::error::{CallError, check_length};
use crate::board::{Color, Move, Reserve, Square};
use crate::game::Game;
use crate::play::Ending;

/// A position, with the moves that led to it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Path {
    /// The PTN tags of the rules and the first position.
    pub start: String,
    moves: Vec<String>,
}

impl Path {
    pub fn game(&self) -> Result<Game, CallError> {
        played(Game::from_ptn(&self.start.parse()?)?, &self.moves)
    }
}

pub fn write_start(game: &Game) -> String {
    game.truncated(0).to_ptn().to_string()
}

pub fn played(mut game: Game, moves: &[String]) -> Result<Game, CallError> {
    check_length(game.moves().len() + moves.len())?;
    for mv in moves {
        game.play_ptn(mv)?;
    }
    Ok(game)
}

/// A legal move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    ptn: Move,
    /// The squares that it touches, from its origin on.
    path: Vec<Square>,
    /// For a spread, the pieces left on each square after the origin.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    drops: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = r#""flat" | "wall" | "capstone""#))]
    piece: Option<&'static str>,
}

impl Choice {
    pub fn new(mv: Move) -> Self {
        let piece = (!mv.is_spread()).then(|| ["flat", "wall", "capstone"][mv.kind() as usize]);
        Self { ptn: mv, path: mv.squares(), drops: mv.drops().collect(), piece }
    }

    pub fn all(game: &Game) -> Vec<Self> {
        game.legal_moves().into_iter().map(Self::new).collect()
    }
}

/// A run of positions. The first has all its stacks, and each later one those that its move touched.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Track {
    size: u8,
    komi: f64,
    steps: Vec<Step>,
}

impl Track {
    /// From the position after `from` moves to the end.
    pub fn new(game: &Game, from: usize) -> Self {
        let (first, rules) = (game.truncated(from), game.rules());
        let occupied = rules.squares().filter(|&square| !first.stack(square).is_empty()).collect();
        let mut steps = vec![Step::new(&first, occupied, from >= game.moves().len())];
        steps.extend(Step::along(first, game.moves().get(from..).unwrap_or_default()));
        Self { size: rules.size(), komi: f64::from(rules.half_komi()) / 2.0, steps }
    }
}

/// A position, given by the stacks that differ from the one before.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Step {
    /// From the empty board, so White is to move when it is even.
    ply: u32,
    /// By square, as TPS spells them: `{"a1": "12C"}`.
    stacks: BTreeMap<String, String>,
    /// White's, then Black's.
    players: Vec<Holdings>,
    /// The move that led here.
    #[serde(skip_serializing_if = "Option::is_none")]
    r#move: Option<Choice>,
    /// The winning road, from edge to edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    road: Option<Vec<Square>>,
    /// A sentence, once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<String>,
    /// Whether the player who has just moved threatens a road.
    #[serde(skip_serializing_if = "Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    threat: bool,
    /// Whether the mover places one of the opponent's flats.
    #[serde(skip_serializing_if = "Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    swap: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Holdings {
    #[serde(flatten)]
    reserve: Reserve,
    flats: u32,
}

impl Step {
    /// The position after each of `moves`, as far as they are legal.
    pub fn along(mut game: Game, moves: &[Move]) -> Vec<Self> {
        let step =
            |(&mv, count)| game.play(mv).ok().map(|()| Self::new(&game, mv.squares(), count == moves.len()));
        moves.iter().zip(1..).map_while(step).collect()
    }

    /// A game that goes on past a draw by repetition was not drawn there.
    fn new(game: &Game, squares: Vec<Square>, is_last: bool) -> Self {
        let stack = |square: Square| {
            let stack = game.stack(square);
            (square.to_string(), if stack.is_empty() { String::new() } else { stack.to_string() })
        };
        let holdings = |color| Holdings { reserve: game.reserve(color), flats: game.flat_count(color) };
        let ending = Ending::seen_in(game, is_last);
        Self {
            ply: game.ply(),
            stacks: squares.into_iter().map(stack).collect(),
            players: Color::ALL.map(holdings).into(),
            r#move: game.moves().last().copied().map(Choice::new),
            road: game.road(),
            threat: ending.is_none() && !game.road_threats(!game.to_move()).is_empty(),
            ending: ending.map(|ending| ending.to_string()),
            swap: game.in_swap(),
        }
    }
}
