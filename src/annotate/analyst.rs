//! One thread's engine and tinue solver, and the questions that a review puts to them.

use std::time::Duration;

use anyhow::Result;

use super::Assessment;
use crate::board::{Color, Move};
use crate::engine::{Engine, Limits, Stop};
use crate::game::Game;
use crate::tinue::{self, Problem, Solver, Verdict};

const MOST_HASH_MEGABYTES: u64 = 16;
const NODES_PER_MEGABYTE: u64 = 50_000;
/// How many of the engine's favourites are tried, in search of a move that does not lose by force.
const ALTERNATIVES_TRIED: usize = 3;
/// Enough for the short tinues, which any review should see.
const LEAST_SOLVER_NODES: u64 = 200;

/// What one position may cost.
#[derive(Clone, Copy, Debug)]
pub enum Effort {
    Time(Duration),
    Nodes(u64),
}

pub struct Analyst {
    engine: Engine,
    solver: Solver,
    effort: Effort,
    stop: Stop,
}

impl Analyst {
    pub fn new(effort: Effort, stop: Stop) -> Result<Self> {
        let megabytes = match effort {
            Effort::Time(_) => MOST_HASH_MEGABYTES,
            Effort::Nodes(nodes) => nodes.div_ceil(NODES_PER_MEGABYTE).min(MOST_HASH_MEGABYTES),
        } as usize;
        let mut engine = Engine::new();
        engine.set_hash_megabytes(megabytes)?;
        Ok(Self { engine, solver: Solver::new(megabytes), effort, stop })
    }

    pub fn assess(&mut self, game: &Game) -> Assessment {
        let mover = game.to_move();
        if let Some(known) = game.outcome().map(Assessment::of_outcome).or_else(|| self.prove(game, mover, 1))
        {
            return known;
        }
        let searched = self.search(game, Vec::new());
        // A win that the search saw and the solver did not is worth a longer look.
        searched.is_won_by(mover).then(|| self.prove(game, mover, 4)).flatten().unwrap_or(searched)
    }

    /// A tinue against the player to move.
    pub fn prove_lost(&mut self, game: &Game) -> Option<Assessment> {
        self.prove(game, !game.to_move(), 4)
    }

    /// The best move other than `played`, unless all that were tried lose by force.
    ///
    /// It is assessed after it is made, as `played` was, so that like is compared with like.
    pub fn alternative(&mut self, game: &Game, played: Move, before: &Assessment) -> Option<Assessment> {
        let mover = game.to_move();
        let mut favourite = before.line.first().copied().filter(|&mv| mv != played);
        if before.is_won_by(mover) && favourite.is_some() {
            return Some(before.clone());
        }
        let (mut untried, mut rejected) = (game.legal_moves(), played);
        for _ in 0..ALTERNATIVES_TRIED {
            untried.retain(|&mv| mv != rejected);
            if untried.is_empty() {
                break;
            }
            let mv = favourite.take().unwrap_or_else(|| self.search(game, untried.clone()).line[0]);
            let mut next = game.clone();
            next.play(mv).ok()?;
            let after = self.assess(&next);
            if !after.is_won_by(!mover) {
                return Some(after.preceded_by(mv));
            }
            rejected = mv;
        }
        None
    }

    /// Takes four fifths of the time. With no `search_moves`, every move is looked at.
    fn search(&mut self, game: &Game, search_moves: Vec<Move>) -> Assessment {
        let limits = match self.effort {
            Effort::Time(time) => Limits::time(time * 4 / 5),
            Effort::Nodes(nodes) => Limits::nodes(nodes),
        };
        self.engine.new_game();
        let report = self.engine.search(game, &Limits { search_moves, ..limits }, &self.stop, |_| {});
        Assessment::of_search(game.to_move(), report)
    }

    fn prove(&mut self, game: &Game, attacker: Color, fifths: u32) -> Option<Assessment> {
        // One of the solver's nodes costs as much as several of the search's.
        let (time, nodes) = match self.effort {
            Effort::Time(time) => (Some(time * fifths / 5), None),
            Effort::Nodes(nodes) => (None, Some((nodes / 16).max(LEAST_SOLVER_NODES) * fifths as u64)),
        };
        let stop = || self.stop.is_stopped();
        let problem = Problem { position: game.position(), earlier_keys: game.earlier_keys(), attacker };
        match self
            .solver
            .solve(&problem, &tinue::Limits { time, nodes, stop: &stop, ..tinue::Limits::default() })
        {
            Verdict::Tinue(win) => Some(Assessment::tinue(attacker, win.line)),
            Verdict::None | Verdict::Unknown(_) => None,
        }
    }
}
