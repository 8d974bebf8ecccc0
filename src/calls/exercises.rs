//! Puzzles as the page keeps them, and the tries at them.

use serde::{Deserialize, Serialize};

use super::error::CallError;
use super::games::{Record, names};
use super::track::{played, write_start};
use crate::board::Move;
use crate::engine::{Engine, Stop};
use crate::notation::ptn::PtnGame;
use crate::puzzles::{self, Attempt, Puzzle, PuzzleKind};

/// Browsers have these in store, so a new field must be optional.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Puzzle"))]
pub struct PuzzleData {
    pub start: String,
    size: u8,
    kind: String,
    solution: Vec<String>,
    /// From 1 to 5.
    difficulty: u8,
    source: Option<String>,
    /// The move of the game that it came from.
    played: Option<String>,
}

impl PuzzleData {
    fn new(puzzle: Puzzle) -> Self {
        Self {
            start: write_start(&puzzle.start),
            size: puzzle.start.rules().size(),
            kind: puzzle.kind.to_string(),
            solution: puzzle.solution.iter().map(Move::to_string).collect(),
            difficulty: puzzle.difficulty,
            source: puzzle.source,
            played: puzzle.played.map(|mv| mv.to_string()),
        }
    }

    /// The puzzle of a record that calls itself one. Any other record is a game to look for puzzles in.
    pub fn stated_in(record: &PtnGame) -> Option<Self> {
        record.tag("TPS").and(record.tag("Event")).filter(|event| event.to_lowercase().contains("puzzle"))?;
        Puzzle::from_ptn(record).ok().map(Self::new)
    }

    pub fn found_in(puzzle: Puzzle, record: &PtnGame) -> Self {
        let source = format!("{}, move {}", names(record).join(" vs "), puzzle.start.ply() / 2 + 1);
        Self { source: Some(source), ..Self::new(puzzle) }
    }

    pub fn puzzle(&self) -> Result<Puzzle, CallError> {
        let start = Record::read(&self.start)?.game.truncated(0);
        let kind =
            if self.kind == PuzzleKind::Tinue.to_string() { PuzzleKind::Tinue } else { PuzzleKind::Best };
        let mut puzzle = Puzzle::new(&start, kind, played(start.clone(), &self.solution)?.moves().to_vec())?;
        puzzle.played = self.played.as_ref().map(|mv| start.clone().play_ptn(mv)).transpose()?;
        Ok(puzzle)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Judged {
    #[cfg_attr(test, ts(type = r#""solved" | "continues" | "wrong""#))]
    verdict: &'static str,
    /// The defence, or the refutation.
    answer: Vec<Move>,
}

pub fn attempt(
    puzzle: &Puzzle,
    moves: &[String],
    engine: &mut Engine,
    stop: &Stop,
) -> Result<Judged, CallError> {
    let game = played(puzzle.start.clone(), moves)?;
    let (verdict, answer) = match engine.try_puzzle(puzzle, game.moves(), stop)? {
        Attempt::Solved => ("solved", Vec::new()),
        Attempt::Continues { reply } => ("continues", vec![reply]),
        Attempt::Wrong { refutation } => ("wrong", refutation),
    };
    Ok(Judged { verdict, answer })
}

pub fn find(Record { record, game }: &Record, engine: &mut Engine, stop: &Stop) -> Vec<PuzzleData> {
    let found = engine.find_puzzles(game, puzzles::DEFAULT_NODES, stop);
    found.into_iter().map(|puzzle| PuzzleData::found_in(puzzle, record)).collect()
}
