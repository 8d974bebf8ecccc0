//! Turns a player's own faults into puzzles. A quick review finds them, and deep searches confirm them.

use super::mining::{BEST_LINE, LEAST_GAP, graded};
use super::{Puzzle, PuzzleKind};
use crate::board::Color;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::review::analyst::{Allowance, Analyst};
use crate::review::{Assessment, Cost, Effort, Judgement, MISTAKE, Reason, Why};

/// The review's first looks get this part of the confirming nodes.
const REVIEW_DIVISOR: u64 = 25;
/// A solution that leaves less than these chances only puts the loss off.
const HOPELESS: f64 = 2.0;

impl Engine {
    /// An exercise for each mistake, blunder, and missed or allowed tinue of `sides` in `game` that searches
    /// of `nodes` nodes confirm. It returns none once `stop` is set. Their `source` is left for the caller.
    pub fn find_exercises(&mut self, game: &Game, sides: &[Color], nodes: u64, stop: &Stop) -> Vec<Puzzle> {
        let effort = Effort::Nodes((nodes / REVIEW_DIVISOR).max(1));
        let Some(review) = self.review(game, effort, stop, |_| {}) else { return Vec::new() };
        let mut analyst = Analyst::new(self, stop);
        let faults = review.plies.iter().enumerate().filter(|(_, judged)| {
            sides.contains(&judged.mover)
                && (judged.verdict().is_some() || judged.missed_tinue || judged.allowed_tinue)
        });
        let exercises = faults.filter_map(|(ply, judged)| {
            // A puzzle is only a position, so it must hold without the game's history.
            let start = Game::from_position(review.timeline.at(ply).position().clone());
            let proof = Some(&review.positions[ply]).filter(|_| judged.missed_tinue);
            confirm(&start, judged, proof, Allowance::Nodes(nodes), &mut analyst)
        });
        Some(exercises.collect()).filter(|_| !stop.is_stopped()).unwrap_or_default()
    }
}

fn confirm(
    start: &Game,
    judged: &Judgement,
    tinue: Option<&Assessment>,
    allowance: Allowance,
    analyst: &mut Analyst<'_>,
) -> Option<Puzzle> {
    let (mover, played) = (judged.mover, analyst.weigh(start, judged.mv, allowance)?);
    let best = match tinue.cloned().or_else(|| analyst.prove(start, mover, allowance)) {
        Some(tinue) => tinue,
        None => analyst.best_other(start, &[judged.mv], allowance)?,
    };
    let misses_tinue = best.is_tinue_for(mover) && (!played.is_won_by(mover) || best.line.len() == 1);
    let allows_win = played.is_won_by(!mover) && !best.is_won_by(!mover);
    if best.line[0] == judged.mv
        || best.chances(mover) < HOPELESS
        || !(misses_tinue || allows_win || Cost::of(mover, &best, &played).points >= MISTAKE)
    {
        return None;
    }
    let why = analyst.why(start, &played, &best, allowance);
    let (kind, plies) = match misses_tinue {
        true => (PuzzleKind::Tinue, best.line.len()),
        false => (kind(start, &why, &best, allowance, analyst), best.line.len().min(BEST_LINE)),
    };
    let puzzle = Puzzle::new(start, kind, best.line[..plies].to_vec()).ok()?;
    Some(graded(Puzzle { played: Some(judged.mv), fault: Some(why), ..puzzle }, analyst))
}

fn kind(
    start: &Game,
    why: &Why,
    best: &Assessment,
    allowance: Allowance,
    analyst: &mut Analyst<'_>,
) -> PuzzleKind {
    use Reason::{
        AllowsDraw, AllowsSpread, AllowsThreats, AllowsTinue, AllowsWin, EmptyThreat, EndsTheGame,
        LosesStack, LosesWall,
    };
    let (mover, glance) = (start.to_move(), allowance.part(4));
    let mut passed = start.position().clone();
    passed.pass();
    if !start.in_swap() && analyst.prove(&Game::from_position(passed), !mover, glance).is_some() {
        return PuzzleKind::Defend;
    }
    if [
        AllowsDraw,
        AllowsSpread,
        AllowsThreats,
        AllowsTinue,
        AllowsWin,
        EmptyThreat,
        EndsTheGame,
        LosesStack,
        LosesWall,
    ]
    .contains(&why.reason)
    {
        return PuzzleKind::Trap;
    }
    let other = analyst.best_other(start, &best.line[..1], glance);
    let stands_alone = other.is_none_or(|other| best.chances(mover) - other.chances(mover) >= LEAST_GAP);
    if stands_alone { PuzzleKind::Best } else { PuzzleKind::Good }
}
