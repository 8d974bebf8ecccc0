//! Puzzles as the page keeps them, and the tries at them.

use serde::{Deserialize, Serialize};

use super::Cause;
use super::games::{Record, names};
use super::track::{played, read_start, spelled, write_start};
use crate::engine::{Engine, Stop};
use crate::notation::ptn::PtnGame;
use crate::puzzles::{self, Attempt, Puzzle, PuzzleKind};

#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct PuzzleData(pub Puzzle);

/// What browsers have in store, so a new field must have a default.
#[derive(Deserialize, Serialize)]
struct Stored {
    start: String,
    size: u8,
    kind: String,
    solution: Vec<String>,
    difficulty: u8,
    source: Option<String>,
    played: Option<String>,
}

impl From<PuzzleData> for Stored {
    fn from(PuzzleData(puzzle): PuzzleData) -> Self {
        Self {
            start: write_start(&puzzle.start),
            size: puzzle.start.rules().size(),
            kind: puzzle.kind.to_string(),
            solution: spelled(&puzzle.solution),
            difficulty: puzzle.difficulty,
            source: puzzle.source,
            played: puzzle.played.map(|mv| mv.to_string()),
        }
    }
}

impl TryFrom<Stored> for PuzzleData {
    type Error = Cause;

    fn try_from(stored: Stored) -> Result<Self, Cause> {
        let start = read_start(&stored.start)?.truncated(0);
        let kind =
            if stored.kind == PuzzleKind::Tinue.to_string() { PuzzleKind::Tinue } else { PuzzleKind::Best };
        let mut puzzle =
            Puzzle::new(&start, kind, played(start.clone(), &stored.solution)?.moves().to_vec())?;
        puzzle.played = stored.played.map(|mv| start.clone().play_ptn(&mv)).transpose()?;
        Ok(Self(puzzle))
    }
}

#[derive(Serialize)]
pub struct Judged {
    verdict: &'static str,
    answer: Vec<String>,
}

impl PuzzleData {
    /// The puzzle of a record that calls itself one. Any other record is a game to look for puzzles in.
    pub fn stated_in(record: &PtnGame) -> Option<Self> {
        record.tag("TPS").and(record.tag("Event")).filter(|event| event.to_lowercase().contains("puzzle"))?;
        Puzzle::from_ptn(record).ok().map(Self)
    }

    pub fn found_in(puzzle: Puzzle, game: &str) -> Self {
        Self(Puzzle { source: Some(format!("{game}, move {}", puzzle.start.ply() / 2 + 1)), ..puzzle })
    }

    pub fn attempt(&self, moves: &[String], engine: &mut Engine, stop: &Stop) -> Result<Judged, Cause> {
        let game = played(self.0.start.clone(), moves)?;
        let (verdict, answer) = match engine.try_puzzle(&self.0, game.moves(), stop)? {
            Attempt::Solved => ("solved", Vec::new()),
            Attempt::Continues { reply } => ("continues", vec![reply]),
            Attempt::Wrong { refutation } => ("wrong", refutation),
        };
        Ok(Judged { verdict, answer: spelled(&answer) })
    }
}

pub fn find(Record { record, game }: &Record, engine: &mut Engine, stop: &Stop) -> Vec<PuzzleData> {
    let (found, source) =
        (engine.find_puzzles(game, puzzles::DEFAULT_NODES, stop), names(record).join(" vs "));
    found.into_iter().map(|puzzle| PuzzleData::found_in(puzzle, &source)).collect()
}
