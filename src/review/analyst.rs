//! An engine and a tinue solver, and the questions that reviews and puzzles put to them.
//!
//! Each question starts from a cleared engine, so with a node limit no answer depends on another.

use std::time::Duration;

use super::assessment::sign;
use super::{Assessment, Proved};
use crate::board::{Color, Move};
use crate::engine::{Engine, Limits, Line, Report, Score, Stop, Style};
use crate::game::Game;
use crate::tinue::{self, Problem, Solver};

const SOLVER_MEGABYTES: usize = 16;
/// How many of the engine's favourites are tried, in search of a move that does not lose to a tinue.
const ALTERNATIVES_TRIED: usize = 4;
/// One of the solver's nodes costs as much as several of the search's, and it gets less of the time.
const NODES_PER_SOLVER_NODE: u64 = 32;
/// Enough for the short tinues, which any review should see.
const LEAST_SOLVER_NODES: u64 = 64;
/// Two iterations whose chances differ by more than this have not wavered: the later saw something new.
const WAVERING: f64 = 20.0;

/// What a review may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// About this long for each position on average, second looks included.
    Time(Duration),
    /// This many nodes for the first look at each position; doubtful moves get several times as many.
    /// On an engine with one thread, the result is repeatable.
    Nodes(u64),
}

impl Default for Effort {
    /// About 30 seconds for 100 plies on two cores.
    fn default() -> Self {
        Self::Time(Duration::from_millis(400))
    }
}

/// What one search may cost.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Allowance {
    Time(Duration),
    Nodes(u64),
}

impl Allowance {
    pub fn part(self, divisor: u32) -> Self {
        match self {
            Self::Time(time) => Self::Time(time / divisor),
            Self::Nodes(nodes) => Self::Nodes((nodes / u64::from(divisor)).max(1)),
        }
    }

    pub fn times(self, factor: u32) -> Self {
        match self {
            Self::Time(time) => Self::Time(time.saturating_mul(factor)),
            Self::Nodes(nodes) => Self::Nodes(nodes.saturating_mul(factor.into())),
        }
    }
}

pub(crate) struct Analyst<'a> {
    engine: &'a mut Engine,
    solver: Solver,
    stop: &'a Stop,
}

impl<'a> Analyst<'a> {
    pub fn new(engine: &'a mut Engine, stop: &'a Stop) -> Self {
        Self { engine, solver: Solver::new(SOLVER_MEGABYTES), stop }
    }

    /// The worth of a position in which the game goes on.
    pub fn assess(&mut self, game: &Game, allowance: Allowance) -> Assessment {
        let mover = game.to_move();
        self.prove(game, mover, allowance).unwrap_or_else(|| {
            let searched = self.search(game, Vec::new(), allowance);
            // A win that the search saw and the solver did not is worth a longer look.
            let tinue = searched.is_won_by(mover).then(|| self.prove(game, mover, allowance.times(4)));
            tinue.flatten().unwrap_or(searched)
        })
    }

    /// The best move apart from `excluded`. `None` if there is no other, or all that were tried lose to a tinue.
    pub fn best_other(&mut self, game: &Game, excluded: &[Move], allowance: Allowance) -> Option<Assessment> {
        let mut untried = game.legal_moves();
        untried.retain(|mv| !excluded.contains(mv));
        for _ in 0..ALTERNATIVES_TRIED {
            if untried.is_empty() {
                break;
            }
            let best = self.search(game, untried.clone(), allowance);
            let mut next = game.clone();
            next.play(best.line[0]).ok()?;
            if best.proof.is_some() || self.prove(&next, !game.to_move(), allowance).is_none() {
                return Some(best);
            }
            untried.retain(|&mv| mv != best.line[0]);
        }
        None
    }

    /// With no `search_moves`, every move is looked at.
    pub fn search(&mut self, game: &Game, search_moves: Vec<Move>, allowance: Allowance) -> Assessment {
        let limits = match allowance {
            Allowance::Time(time) => Limits::time(time),
            Allowance::Nodes(nodes) => Limits::nodes(nodes),
        };
        let (limits, mut iterations) = (Limits { search_moves, ..limits }, Vec::new());
        self.engine.new_game();
        let note = |report: &Report| iterations.push(report.lines[0].clone());
        let mut report = self.engine.search_with(Style::default(), game, &limits, self.stop, note);
        let best = report.lines.swap_remove(0);
        iterations.pop_if(|last| last.value == best.value);
        Assessment { effort: Some((report.depth, report.nodes)), ..steadied(game, best, iterations.pop()) }
    }

    /// A tinue for `attacker`, whichever side is to move.
    pub fn prove(&mut self, game: &Game, attacker: Color, allowance: Allowance) -> Option<Assessment> {
        let (time, nodes) = match allowance {
            Allowance::Time(time) => (Some(time / 4), None),
            Allowance::Nodes(nodes) => (None, Some((nodes / NODES_PER_SOLVER_NODE).max(LEAST_SOLVER_NODES))),
        };
        let stop = || self.stop.is_stopped();
        let limits = tinue::SolverLimits { time, nodes, stop: &stop, ..Default::default() };
        match self.solver.solve(&Problem::new(game, attacker), &limits) {
            tinue::TinueVerdict::Tinue(win) => Some(Assessment::proved(Proved::Tinue(attacker), win.line)),
            _ => None,
        }
    }

    /// The moves that are proved to start a tinue, within so many of the solver's nodes.
    pub fn tinue_starts(&mut self, game: &Game, nodes: u64) -> Vec<Move> {
        let stop = || self.stop.is_stopped();
        let limits =
            tinue::SolverLimits { nodes: Some(nodes), shorten: false, stop: &stop, ..Default::default() };
        let (_, moves) = self.solver.survey(&Problem::new(game, game.to_move()), &limits);
        let wins = moves.into_iter().filter(|(_, verdict)| matches!(verdict, tinue::TinueVerdict::Tinue(_)));
        wins.map(|(mv, _)| mv).collect()
    }
}

/// Estimates swing with the side that has the last move, so the last two iterations are averaged.
fn steadied(game: &Game, last: Line, before: Option<Line>) -> Assessment {
    let mover = game.to_move();
    let proof = match last.score {
        Score::Win(_) => Proved::Win(mover),
        Score::Loss(_) => Proved::Win(!mover),
        Score::Draw(_) => Proved::Draw,
        Score::Estimate(cp) => {
            let wavers = |before: &&Line| matches!(before.score, Score::Estimate(other) if cp.abs_diff(other) as f64 <= 2.0 * WAVERING);
            let before = before.as_ref().filter(wavers).unwrap_or(&last);
            let value = sign(mover) * (last.value + before.value) / 2;
            let flats = sign(mover) as f64 * (last.flats() + before.flats()) / 2.0;
            return Assessment::estimate(value, Some(flats), last.moves, &game.rules());
        }
    };
    Assessment::proved(proof, last.moves)
}
