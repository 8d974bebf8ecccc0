//! Positions and moves as the page draws them.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::Cause;
use crate::board::{Color, Move, Outcome, Square};
use crate::game::Game;
use crate::notation::ptn::PtnGame;

/// Bounds the size of an answer.
pub const MOST_PLIES: usize = 2000;

/// A game, sent as the PTN of its start and the moves from there.
#[derive(Deserialize)]
#[serde(try_from = "PathFields")]
pub struct Path(pub Game);

#[derive(Deserialize)]
struct PathFields {
    start: String,
    moves: Vec<String>,
}

impl TryFrom<PathFields> for Path {
    type Error = Cause;

    fn try_from(PathFields { start, moves }: PathFields) -> Result<Self, Cause> {
        played(read_start(&start)?, &moves).map(Self)
    }
}

pub fn read_start(start: &str) -> Result<Game, Cause> {
    Ok(Game::from_ptn(&start.parse::<PtnGame>()?)?)
}

pub fn write_start(game: &Game) -> String {
    game.truncated(0).to_ptn().to_string()
}

pub fn played(mut game: Game, moves: &[String]) -> Result<Game, Cause> {
    if game.moves().len() + moves.len() > MOST_PLIES {
        return Err(Cause::TooLong);
    }
    for mv in moves {
        game.play_ptn(mv)?;
    }
    Ok(game)
}

pub fn spelled(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

fn named(squares: Vec<Square>) -> Vec<String> {
    squares.iter().map(Square::to_string).collect()
}

#[derive(Serialize)]
pub struct Choice {
    ptn: String,
    path: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    drops: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    piece: Option<&'static str>,
}

impl Choice {
    pub fn new(mv: Move) -> Self {
        let piece = (!mv.is_spread()).then(|| ["flat", "wall", "capstone"][mv.kind() as usize]);
        Self { ptn: mv.to_string(), path: named(mv.squares()), drops: mv.drops().collect(), piece }
    }

    /// None once the game is over, by repetition too.
    pub fn all(game: &Game) -> Vec<Self> {
        if game.result().is_some() {
            Vec::new()
        } else {
            game.legal_moves().into_iter().map(Self::new).collect()
        }
    }
}

/// A run of positions. The first has all its stacks, and each later one those that its move touched.
#[derive(Serialize)]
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
        let mut steps = vec![Step::new(&first, occupied)];
        steps.extend(Step::along(first, game.moves().get(from..).unwrap_or_default()));
        Self { size: rules.size(), komi: f64::from(rules.half_komi()) / 2.0, steps }
    }
}

#[derive(Serialize)]
pub struct Step {
    ply: u32,
    stacks: BTreeMap<String, String>,
    players: [Player; 2],
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    last: Option<Choice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    road: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    threat: bool,
    #[serde(skip_serializing_if = "Not::not")]
    swap: bool,
}

#[derive(Serialize)]
struct Player {
    stones: u8,
    caps: u8,
    flats: u32,
}

impl Step {
    /// The position after each of `moves`, as far as they are legal.
    pub fn along(mut game: Game, moves: &[Move]) -> Vec<Self> {
        moves.iter().map_while(|&mv| game.play(mv).ok().map(|()| Self::new(&game, mv.squares()))).collect()
    }

    fn new(game: &Game, squares: Vec<Square>) -> Self {
        let stack = |square| {
            Some(game.stack(square)).filter(|stack| !stack.is_empty()).map(|stack| stack.to_string())
        };
        let player = |color| {
            let reserve = game.reserve(color);
            Player { stones: reserve.stones, caps: reserve.caps, flats: game.flat_count(color) }
        };
        Self {
            ply: game.ply(),
            stacks: squares
                .into_iter()
                .map(|square| (square.to_string(), stack(square).unwrap_or_default()))
                .collect(),
            players: Color::ALL.map(player),
            last: game.moves().last().copied().map(Choice::new),
            road: game.road().map(named),
            ending: ending(game),
            threat: game.result().is_none() && !game.road_threats(!game.to_move()).is_empty(),
            swap: game.in_swap(),
        }
    }
}

fn ending(game: &Game) -> Option<String> {
    Some(match game.result()? {
        Outcome::Road(winner) => format!("{winner} wins with a road."),
        Outcome::Flats(winner) => format!("{winner} wins on flats."),
        Outcome::Draw if game.outcome().is_some() => "A draw on flats.".to_owned(),
        Outcome::Draw => "A draw: the same position has come up three times.".to_owned(),
    })
}
