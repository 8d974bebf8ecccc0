//! Puzzles as the page keeps them, and the tries at them.

use serde::{Deserialize, Serialize};

use super::error::CallError;
use super::games::Record;
use super::track::{played, write_start};
use crate::board::Move;
use crate::engine::{Engine, Stop};
use crate::notation::ptn::PtnGame;
use crate::puzzles::{self, Attempt, Puzzle, PuzzleKind};
use crate::review::{ClaimJson, Reason, Why};

/// Browsers have these in store, so a new field must be optional.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Puzzle"))]
pub struct PuzzleData {
    pub start: String,
    size: u8,
    kind: String,
    /// Such as `stop the threat`.
    #[cfg_attr(test, ts(optional))]
    task: Option<String>,
    solution: Vec<String>,
    /// From 1 to 5.
    difficulty: u8,
    source: Option<String>,
    /// The move of the game that it came from.
    played: Option<String>,
    /// The kind of fault that it was, and the sentence on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "[string, string]"))]
    fault: Option<(Reason, String)>,
}

impl PuzzleData {
    fn new(puzzle: Puzzle) -> Self {
        Self {
            start: write_start(&puzzle.start),
            size: puzzle.start.rules().size(),
            kind: puzzle.kind.to_string(),
            task: Some(puzzle.kind.task().to_owned()),
            solution: puzzle.solution.iter().map(Move::to_string).collect(),
            difficulty: puzzle.difficulty,
            source: puzzle.source,
            played: puzzle.played.map(|mv| mv.to_string()),
            fault: puzzle.fault.map(|why| (why.reason, why.text)),
        }
    }

    /// The puzzle of a record that calls itself one. Any other record is a game to look for puzzles in.
    pub fn stated_in(record: &PtnGame) -> Option<Self> {
        record.tag("TPS").and(record.tag("Event")).filter(|event| event.to_lowercase().contains("puzzle"))?;
        Puzzle::from_ptn(record).ok().map(Self::new)
    }

    pub fn found_in(puzzle: Puzzle, record: &PtnGame) -> Self {
        let source = format!("{}, move {}", record.names().join(" vs "), puzzle.start.ply() / 2 + 1);
        Self { source: Some(source), ..Self::new(puzzle) }
    }

    pub fn puzzle(&self) -> Result<Puzzle, CallError> {
        let start = Record::read(&self.start)?.game.truncated(0);
        let kind = PuzzleKind::ALL
            .into_iter()
            .find(|kind| kind.to_string() == self.kind)
            .unwrap_or(PuzzleKind::Best);
        let mut puzzle = Puzzle::new(&start, kind, played(start.clone(), &self.solution)?.moves().to_vec())?;
        puzzle.played = self.played.as_ref().map(|mv| start.clone().play_ptn(mv)).transpose()?;
        puzzle.fault = self.fault.as_ref().map(|(reason, text)| Why::stored(*reason, text));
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
    /// What is wrong with the move, or what it achieves.
    why: Option<String>,
    claims: Vec<ClaimJson>,
}

pub fn attempt(
    puzzle: &Puzzle,
    moves: &[String],
    engine: &mut Engine,
    stop: &Stop,
) -> Result<Judged, CallError> {
    let game = played(puzzle.start.clone(), moves)?;
    let feedback = engine.explain_try(puzzle, game.moves(), stop)?;
    let (verdict, answer) = match feedback.attempt {
        Attempt::Solved => ("solved", Vec::new()),
        Attempt::Continues { reply } => ("continues", vec![reply]),
        Attempt::Wrong { refutation } => ("wrong", refutation),
    };
    Ok(Judged { verdict, answer, why: feedback.text, claims: ClaimJson::all(&feedback.claims) })
}

pub fn find(Record { record, game }: &Record, engine: &mut Engine, stop: &Stop) -> Vec<PuzzleData> {
    let found = engine.find_puzzles(game, puzzles::DEFAULT_NODES, stop);
    found.into_iter().map(|puzzle| PuzzleData::found_in(puzzle, record)).collect()
}
