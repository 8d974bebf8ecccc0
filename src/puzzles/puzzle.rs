//! One exercise.

use std::fmt;

use crate::board::{Move, Outcome};
use crate::game::{Game, GameError};
use crate::notation::ptn::PtnError;
use crate::review::{Review, Why};

pub(super) const HARDEST: u8 = 5;

/// A position, and what the player to move should find in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzle {
    /// The position, as a game without moves.
    pub start: Game,
    /// What is asked for.
    pub kind: PuzzleKind,
    /// Both sides' moves, and never none. For a tinue they run to the road.
    pub solution: Vec<Move>,
    /// From 1, the easiest, to 5.
    pub difficulty: u8,
    /// The game that it came from, in words.
    pub source: Option<String>,
    /// The move that was made in that game.
    pub played: Option<Move>,
    /// What was wrong with that move, in an exercise that was made from a fault.
    pub fault: Option<Why>,
}

/// What a puzzle asks for. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PuzzleKind {
    /// Force a road.
    Tinue,
    /// Find the best move.
    Best,
    /// Stop a threat.
    Defend,
    /// Avoid a natural move that has a sharp answer.
    Trap,
    /// Find any of several good moves.
    Good,
}

impl PuzzleKind {
    pub(crate) const ALL: [Self; 5] = [Self::Tinue, Self::Best, Self::Defend, Self::Trap, Self::Good];

    /// What to do, such as "force a road".
    pub fn task(self) -> &'static str {
        ["force a road", "find the best move", "stop the threat", "avoid the trap", "find a good move"]
            [self as usize]
    }
}

impl fmt::Display for PuzzleKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["tinue", "best", "defend", "trap", "good"][*self as usize])
    }
}

/// A puzzle, or a try at one, that was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The PTN is not a legal game.
    #[error(transparent)]
    Ptn(#[from] PtnError),
    /// A move is illegal.
    #[error(transparent)]
    Move(#[from] GameError),
    /// There are no moves to serve as the solution.
    #[error("the puzzle has no solution")]
    NoSolution,
    /// The solution of a tinue does not end in the solver's road.
    #[error("the solution of a tinue must end in a road")]
    NoRoad,
    /// There is no move to judge, or the last is the defender's.
    #[error("the last move tried must be the solver's")]
    NotTheSolversMove,
    /// The search was stopped before it could judge.
    #[error("stopped")]
    Stopped,
}

impl Puzzle {
    /// A puzzle in the present position of `game`, without that game's history. Its difficulty goes by
    /// the solution alone.
    pub fn new(game: &Game, kind: PuzzleKind, solution: Vec<Move>) -> Result<Self, PuzzleError> {
        if solution.is_empty() {
            return Err(PuzzleError::NoSolution);
        }
        let start = Game::from_position(game.position().clone());
        let mut puzzle =
            Self { start, kind, solution, difficulty: 1, source: None, played: None, fault: None };
        let end = puzzle.after(&puzzle.solution)?;
        if kind == PuzzleKind::Tinue && end.outcome() != Some(Outcome::Road(game.to_move())) {
            return Err(PuzzleError::NoRoad);
        }
        puzzle.difficulty = puzzle.rated(0);
        Ok(puzzle)
    }

    /// The position before `review.plies[ply]` as an exercise, if that move has a better line.
    pub fn from_mistake(game: &Game, review: &Review, ply: usize) -> Option<Self> {
        let judgement = review.plies.get(ply).filter(|judged| game.moves().get(ply) == Some(&judged.mv))?;
        let kind = if judgement.missed_tinue { PuzzleKind::Tinue } else { PuzzleKind::Best };
        let puzzle = Self::new(&review.timeline.at(ply), kind, judgement.better.clone()).ok()?;
        Some(Self { played: Some(judgement.mv), fault: judgement.why.clone(), ..puzzle })
    }

    /// Whether the move that was played overlooked a road in one, of either side's.
    pub fn is_about_a_road_in_one(&self) -> bool {
        let has_one =
            |game: &Game| game.outcome().is_none() && game.position().road_threat(game.to_move()).is_some();
        has_one(&self.start)
            || self.played.is_some_and(|mv| self.after(&[mv]).is_ok_and(|game| has_one(&game)))
    }

    pub(super) fn after(&self, moves: &[Move]) -> Result<Game, GameError> {
        let mut game = self.start.clone();
        moves.iter().try_for_each(|&mv| game.play(mv))?;
        Ok(game)
    }

    /// The difficulty, where `misses` quick searches pick another move.
    pub(super) fn rated(&self, misses: u8) -> u8 {
        let first = self.solution[0];
        let points = match self.kind {
            PuzzleKind::Tinue => {
                let threatens = |game: Game| game.position().road_threat(self.start.to_move()).is_some();
                let is_quiet = self.solution.len() > 1 && !self.after(&[first]).is_ok_and(threatens);
                (self.solution.len() / 2).min(4) as u8 + u8::from(is_quiet) + misses / 2
            }
            _ => 1 + u8::from(first.distance() > 1) + misses,
        };
        points.clamp(1, HARDEST)
    }
}
