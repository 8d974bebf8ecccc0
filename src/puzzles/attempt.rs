//! Judges a try at a puzzle, and defends against it.

use super::{Puzzle, PuzzleError, PuzzleKind};
use crate::board::Move;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::review::analyst::{Allowance, Analyst};
use crate::review::{Assessment, Claim, Cost, LOST_GROUND, MISTAKE};

/// The tests try only plain cases, and must be quick.
const SEARCH: Allowance = Allowance::Nodes(if cfg!(test) { 5000 } else { 100_000 });
/// A win other than the solution may be a long one, and must not be refused for that.
const PROOF: Allowance = Allowance::Nodes(1_000_000);
/// A verdict that hangs on fewer points than this gets a search of `DEEPER` times the nodes.
const CLOSE: f64 = 3.0;
const DEEPER: u32 = 4;

/// What becomes of a move that is tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// The move is right, and nothing is left to find.
    Solved,
    /// The move is right, and the puzzle goes on.
    Continues {
        /// The defence that lasts longest.
        reply: Move,
    },
    /// The move does not do what the puzzle asks.
    Wrong {
        /// Best play after it. Empty if it ended the game.
        refutation: Vec<Move>,
    },
}

/// An [`Attempt`] with its explanation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Feedback {
    /// What becomes of the move.
    pub attempt: Attempt,
    /// What is wrong with it, or what it achieves if it solves the puzzle.
    pub text: Option<String>,
    /// The same as data, from the position before the move.
    pub claims: Vec<Claim>,
}

impl Engine {
    /// Judges the last of `moves`, which are all of both sides' moves from the puzzle's start.
    ///
    /// In a tinue, any move is right after which a win is still proved, until the game is won. Otherwise
    /// one move solves a puzzle: the solution's, or one that is about as good and beats the move of the game.
    pub fn try_puzzle(
        &mut self,
        puzzle: &Puzzle,
        moves: &[Move],
        stop: &Stop,
    ) -> Result<Attempt, PuzzleError> {
        let attempt = Try::new(puzzle, moves)?.judge(&mut Analyst::new(self, stop)).0;
        if stop.is_stopped() { Err(PuzzleError::Stopped) } else { Ok(attempt) }
    }

    /// As [`Engine::try_puzzle`], and says why.
    pub fn explain_try(
        &mut self,
        puzzle: &Puzzle,
        moves: &[Move],
        stop: &Stop,
    ) -> Result<Feedback, PuzzleError> {
        let (tried, analyst) = (Try::new(puzzle, moves)?, &mut Analyst::new(self, stop));
        let (attempt, worth) = tried.judge(analyst);
        let said = match attempt {
            Attempt::Continues { .. } => None,
            Attempt::Solved => {
                let worth = worth.unwrap_or_else(|| tried.weigh(tried.mv, SEARCH, analyst));
                if puzzle.kind == PuzzleKind::Tinue && !worth.is_won_by(tried.game.to_move()) {
                    Some((
                        "It should win too, though no forced road was found after it.".to_owned(),
                        Vec::new(),
                    ))
                } else {
                    analyst.purpose(&tried.game, &worth).map(|purpose| (purpose.text, purpose.claims))
                }
            }
            Attempt::Wrong { .. } => worth.and_then(|worth| {
                let best = tried.best(SEARCH, analyst);
                let why =
                    (best.line[0] != tried.mv).then(|| analyst.why(&tried.game, &worth, &best, SEARCH))?;
                Some((why.text, why.claims))
            }),
        };
        let (text, claims) = said.unzip();
        let feedback = Feedback { attempt, text, claims: claims.unwrap_or_default() };
        if stop.is_stopped() { Err(PuzzleError::Stopped) } else { Ok(feedback) }
    }
}

/// A legal move of the solver's.
struct Try<'a> {
    puzzle: &'a Puzzle,
    /// Before the move.
    game: Game,
    mv: Move,
    /// The rest of the solution, if the moves before this one followed it.
    solution: Option<&'a [Move]>,
}

impl<'a> Try<'a> {
    fn new(puzzle: &'a Puzzle, moves: &[Move]) -> Result<Self, PuzzleError> {
        let (&mv, earlier) = moves
            .split_last()
            .filter(|(_, earlier)| earlier.len().is_multiple_of(2))
            .ok_or(PuzzleError::NotTheSolversMove)?;
        puzzle.after(moves)?;
        puzzle.after(&puzzle.solution)?;
        let solution = puzzle.solution.strip_prefix(earlier).filter(|rest| !rest.is_empty());
        Ok(Self { puzzle, game: puzzle.after(earlier)?, mv, solution })
    }

    fn weigh(&self, mv: Move, allowance: Allowance, analyst: &mut Analyst<'_>) -> Assessment {
        analyst.weigh(&self.game, mv, allowance).expect("the move was checked")
    }

    fn best(&self, allowance: Allowance, analyst: &mut Analyst<'_>) -> Assessment {
        match self.solution {
            Some(solution) => self.weigh(solution[0], allowance, analyst),
            None => analyst.assess(&self.game, allowance),
        }
    }

    /// The move of the game, if this is its position and the solution differs.
    fn played(&self) -> Option<Move> {
        let is_other = |&mv: &Move| self.puzzle.solution.first() != Some(&mv) && self.game.check(mv).is_ok();
        self.puzzle.played.filter(|_| self.game.moves().is_empty()).filter(is_other)
    }

    /// The worth of the move comes too, unless it is the solution's.
    fn judge(&self, analyst: &mut Analyst<'_>) -> (Attempt, Option<Assessment>) {
        let is_tinue = self.puzzle.kind == PuzzleKind::Tinue;
        if let Some(solution) = self.solution.filter(|solution| solution[0] == self.mv) {
            return (if is_tinue { Self::defend(solution) } else { Attempt::Solved }, None);
        }
        let is_the_fault = self.puzzle.fault.is_some() && self.played() == Some(self.mv);
        let mut next = self.game.clone();
        let win = next
            .play(self.mv)
            .ok()
            .filter(|()| is_tinue)
            .and_then(|()| analyst.prove(&next, self.game.to_move(), PROOF));
        let mut worth =
            win.map_or_else(|| self.weigh(self.mv, SEARCH, analyst), |win| win.preceded_by(self.mv));
        // A slower win is still a win, unless it is the very move that passed over a road in one.
        if worth.is_won_by(self.game.to_move()) && !(is_the_fault && self.puzzle.solution.len() == 1) {
            return (if is_tinue { Self::defend(&worth.line) } else { Attempt::Solved }, Some(worth));
        }
        if !is_the_fault {
            let mut margin = self.margin(&worth, SEARCH, analyst);
            if margin.abs() < CLOSE {
                worth = self.weigh(self.mv, SEARCH.times(DEEPER), analyst);
                margin = self.margin(&worth, SEARCH.times(DEEPER), analyst);
            }
            if margin > 0.0 {
                return (Attempt::Solved, Some(worth));
            }
        }
        (Attempt::Wrong { refutation: worth.line[1..].to_vec() }, Some(worth))
    }

    /// `line` starts with the move, and wins.
    fn defend(line: &[Move]) -> Attempt {
        // If the best defence ends the game, the solver has no move left to find.
        if let [_, reply, _, ..] = *line { Attempt::Continues { reply } } else { Attempt::Solved }
    }

    /// By how many points the move is good enough, which is none or less if it is not.
    fn margin(&self, tried: &Assessment, allowance: Allowance, analyst: &mut Analyst<'_>) -> f64 {
        let (solver, kind) = (self.game.to_move(), self.puzzle.kind);
        let best = self.best(allowance, analyst);
        let holds_out_as_long = best.is_won_by(!solver) && tried.line.len() >= best.line.len();
        if tried.is_won_by(!solver) && !holds_out_as_long || self.game.position().winning_move().is_some() {
            return f64::NEG_INFINITY;
        }
        let tolerance =
            if matches!(kind, PuzzleKind::Tinue | PuzzleKind::Best) { LOST_GROUND } else { MISTAKE };
        let chances = if kind == PuzzleKind::Tinue { 100.0 } else { best.chances(solver) };
        let margin = tolerance - (chances - tried.chances(solver));
        let Some(played) = self.played().filter(|&played| played != self.mv && margin > -CLOSE) else {
            return margin;
        };
        let played = self.weigh(played, allowance, analyst);
        let cost = Cost::of(solver, &best, &played);
        if cost.flats.is_some() {
            // The game was decided, and the fault was one of flats.
            return margin.min(cost.points.min(tolerance) - Cost::of(solver, &best, tried).points);
        }
        // A move that is as good as the solution need not beat the game's, which may have been good too.
        let is_no_worse = tried.rank(solver) >= played.rank(solver).min(best.rank(solver))
            || self.puzzle.fault.is_none() && kind == PuzzleKind::Tinue;
        let lead = (tried.chances(solver) - played.chances(solver)).abs().max(0.5);
        if is_no_worse { margin } else { margin.min(-lead) }
    }
}
