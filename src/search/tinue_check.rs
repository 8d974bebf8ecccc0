//! The tinue solver, kept in step with the search at the root.
//!
//! A chain of threats often needs moves that look bad, so pruning can hide one from millions of nodes. The solver
//! therefore looks for the mover's tinue, and for the opponent's after each move that leads.

use std::cmp::Reverse;

use super::Task;
use super::root_move::RootMove;
use super::score::{PROVEN, WIN};
use crate::board::{Color, Move};
use crate::tinue::Pursuit;

/// Each question gets one node of the solver's for this many of the search's.
const SHARE: u64 = 200;
/// Shorter searches go unchecked. On the clock only chains of threats are tried, which costs far less.
const FIRST_NODES: u64 = 40_000;
const FIRST_NODES_ON_THE_CLOCK: u64 = 10_000;
/// Moves that have lost the lead often regain it, so the work on this many is kept.
const SPARE_QUESTIONS: usize = 2;
/// For all their tables. It fits in what the server charges for a thread.
const TABLE_BYTES: usize = 10 << 20;

/// Whether this player has a tinue at the root, or after a move there.
type Question = (Color, Option<Move>);

pub struct TinueCheck<'a> {
    task: &'a Task<'a>,
    first_nodes: u64,
    /// Those that were open most lately first.
    pursuits: Vec<(Question, Box<Pursuit>)>,
    open: Vec<Question>,
}

impl<'a> TinueCheck<'a> {
    /// `None` below full strength, and for a search that ends before the check would start.
    pub fn new(task: &'a Task<'a>) -> Option<Self> {
        let first_nodes = if task.limits.clock.is_some() { FIRST_NODES_ON_THE_CLOCK } else { FIRST_NODES };
        let is_wanted = task.candidates.is_none() && task.limits.nodes.is_none_or(|most| most >= first_nodes);
        is_wanted.then(|| Self { task, first_nodes, pursuits: Vec::new(), open: Vec::new() })
    }

    /// Adds a move that has taken the lead in mid-iteration. On the clock, it waits for the iteration's end.
    pub fn watch(&mut self, mv: Move) {
        let question = (!self.task.game.to_move(), Some(mv));
        if self.task.limits.clock.is_none() && !self.open.contains(&question) {
            self.open.truncate(self.task.lines + 1);
            self.open.push(question);
        }
    }

    /// Gives each open question its share of the search's `nodes`.
    pub fn keep_up(&mut self, nodes: u64, stop: &dyn Fn() -> bool) {
        let (task, on_the_clock) = (self.task, self.task.limits.clock.is_some());
        if nodes < self.first_nodes {
            return;
        }
        let most_kept = task.lines + 2 + SPARE_QUESTIONS;
        let most_nodes = task.limits.nodes.map_or(u64::MAX / SHARE, |nodes| nodes.div_ceil(SHARE));
        for (place, &question @ (attacker, mv)) in self.open.iter().enumerate() {
            match self.pursuits.iter().position(|(asked, _)| *asked == question) {
                Some(index) => self.pursuits[place.min(index)..=index].rotate_right(1),
                None => {
                    let mut game = task.game.clone();
                    mv.into_iter().for_each(|mv| game.play(mv).expect("a root move is legal"));
                    let pursuit = Pursuit::new(game, attacker, on_the_clock, TABLE_BYTES / most_kept);
                    self.pursuits.insert(place, (question, Box::new(pursuit)));
                    self.pursuits.truncate(most_kept);
                }
            }
            self.pursuits[place].1.advance(nodes.div_ceil(SHARE), most_nodes, stop);
        }
    }

    /// Checks the first `lines` of `moves`, and each move that replaces a refuted one. Returns whether any did.
    pub fn review(
        &mut self,
        moves: &mut [RootMove],
        lines: usize,
        nodes: u64,
        stop: &dyn Fn() -> bool,
    ) -> bool {
        let us = self.task.game.to_move();
        let leaders = |moves: &[RootMove]| Vec::from_iter(moves[..lines].iter().map(|root| root.mv));
        let (former, last_score) = (leaders(moves), moves[lines - 1].score);
        loop {
            let checked = leaders(moves);
            let unproved = moves[..lines].iter().filter(|root| root.score.abs() < PROVEN);
            let attack = (us, (!self.task.limits.search_moves.is_empty()).then_some(moves[0].mv));
            self.open = [attack].into_iter().chain(unproved.map(|root| (!us, Some(root.mv)))).collect();
            self.keep_up(nodes, stop);
            if !self.hand_over_proofs(moves) {
                break;
            }
            moves.sort_by_key(|root| Reverse(if root.score.abs() < PROVEN { 0 } else { root.score }));
            if leaders(moves) == checked {
                break;
            }
        }
        // The search found these moves worse than the ones that they replace, whatever their last exact scores.
        for root in moves[..lines].iter_mut().filter(|root| !former.contains(&root.mv)) {
            if root.score.abs().max(last_score.abs()) < PROVEN {
                root.score = root.score.min(last_score);
            }
        }
        leaders(moves) != former
    }

    /// Returns whether any of them is news.
    fn hand_over_proofs(&self, moves: &mut [RootMove]) -> bool {
        let (position, mut is_news) = (self.task.game.position(), false);
        for ((attacker, mv), pursuit) in &self.pursuits {
            let Some(line) = pursuit.line() else { continue };
            let line = Vec::from_iter(mv.iter().chain(line));
            let score = (WIN - line.len() as i32) * if *attacker == position.to_move() { 1 } else { -1 };
            // Of moves that are mirror images, the root may have only one.
            for symmetry in position.symmetries() {
                let image = Vec::from_iter(line.iter().map(|&&mv| symmetry.apply(mv, position.size())));
                if let Some(root) = moves.iter_mut().find(|root| root.mv == image[0]) {
                    is_news |= root.adopt_proof(score, &image[1..]);
                }
            }
        }
        is_news
    }
}
