//! A question about a tinue as a user puts it, and the whole answer.

use std::time::Duration;

use super::check::Flaw;
use super::{Problem, Solver, SolverLimits, TinueProof, TinueVerdict};
use crate::board::{Color, Move};
use crate::game::Game;
use crate::platform::Instant;

/// What to find out about a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TinueScope {
    /// Whether the player to move can force a road.
    #[default]
    Position,
    /// The same, and with which first moves.
    Attacks,
    /// Whether the opponent can force a road, and which moves hold against it.
    Defences,
}

/// The first limit reached ends the work. With none, a position without a tinue may never be settled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TinueQuery {
    /// The question.
    pub scope: TinueScope,
    /// How many positions may have their moves searched. With no other limit, results repeat exactly.
    pub nodes: Option<u64>,
    /// How long the search may take.
    pub time: Option<Duration>,
    /// Roads that take more plies than this, both sides' counted, are no tinue.
    pub max_plies: Option<u32>,
    /// Whether to write a tinue out against every defence, which the limits do not cover.
    pub proof: bool,
}

/// What the solver found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TinueReport {
    /// Whose road was in question.
    pub attacker: Color,
    /// The verdict on the position. A game that is over has no tinue.
    pub verdict: TinueVerdict,
    /// The moves that win, or those that hold, as the scope asks; the best first.
    pub moves: Vec<(Move, TinueVerdict)>,
    /// The other legal moves, the best first. Both lists are empty for [`TinueScope::Position`].
    pub other_moves: Vec<(Move, TinueVerdict)>,
    /// If one was asked for and there is a tinue.
    pub proof: Option<TinueProof>,
    /// Positions whose moves were searched.
    pub nodes: u64,
    /// How long the search took.
    pub time: Duration,
    pub(crate) scope: TinueScope,
    /// Why the checker refused the proof, which would be a fault in the solver.
    pub(crate) flaw: Option<Flaw>,
}

/// Answers `query` with a table that grows to `megabytes` at most.
pub fn examine(game: &Game, query: &TinueQuery, megabytes: usize, stop: &dyn Fn() -> bool) -> TinueReport {
    let TinueQuery { scope, nodes, time, max_plies, proof } = *query;
    let defending = scope == TinueScope::Defences;
    let attacker = if defending { !game.to_move() } else { game.to_move() };
    let limits = SolverLimits { nodes, time, max_plies, shorten: true, stop };
    let (problem, mut solver, started) =
        (Problem::new(game, attacker), Solver::new(megabytes), Instant::now());
    let (verdict, mut moves) = match scope {
        TinueScope::Position => (solver.solve(&problem, &limits), Vec::new()),
        TinueScope::Attacks | TinueScope::Defences => solver.survey(&problem, &limits),
    };
    let (nodes, time) = (solver.nodes(), started.elapsed());

    moves.sort_by_key(|(_, verdict)| if defending { -safety(verdict) } else { safety(verdict) });
    let (moves, other_moves) = moves.into_iter().partition(|(_, verdict)| match verdict {
        TinueVerdict::Tinue(_) => !defending,
        _ => defending && verdict.holds(),
    });
    let checked = match &verdict {
        TinueVerdict::Tinue(win) if proof => Some(TinueProof::checked(&mut solver, &problem, win)),
        _ => None,
    };
    let (proof, flaw) = checked.transpose().map_or_else(|flaw| (None, Some(flaw)), |proof| (proof, None));
    TinueReport { attacker, verdict, moves, other_moves, proof, nodes, time, scope, flaw }
}

/// Larger the better the defender is known to do.
fn safety(verdict: &TinueVerdict) -> i64 {
    match verdict {
        TinueVerdict::Tinue(win) => win.line.len() as i64,
        TinueVerdict::Unknown(ruled_out) => {
            (1 + ruled_out.threat_chains as i64) * 1000 + ruled_out.plies as i64
        }
        TinueVerdict::None => i64::MAX,
    }
}
