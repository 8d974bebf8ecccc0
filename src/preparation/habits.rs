//! The tree of the lines that a player keeps choosing.

use std::collections::BinaryHeap;

use ahash::AHashSet;
use anyhow::Result;

use crate::board::{Color, Move};
use crate::database::Database;
use crate::explorer::{Filter, Key};
use crate::game::Game;

pub struct Limits {
    /// The most moves to follow.
    pub positions: usize,
    /// A move that fewer games have is no habit.
    pub min_games: u32,
}

pub struct Habits {
    /// The opponent's colour.
    pub color: Color,
    /// The first is the start, and is its own parent. Each of the others comes after its parent.
    pub steps: Vec<Step>,
}

/// A move by either side.
#[derive(Clone)]
pub struct Step {
    /// Up to and including the move.
    pub game: Game,
    pub parent: usize,
    /// The games with this move, and those with any move in its place.
    pub games: [u32; 2],
    /// How likely we are to see the move if we steer for it.
    pub chance: f64,
}

impl Step {
    pub fn mv(&self) -> Move {
        self.game.moves().last().copied().unwrap_or(Move::NONE)
    }

    pub fn mover(&self) -> Color {
        !self.game.to_move()
    }
}

impl Habits {
    /// `filter` picks the opponent's games as `color`. We may choose any move that was tried against them. The
    /// likeliest lines with the most games come first, and a transposition is followed only once.
    pub fn walk(
        database: &Database,
        filter: &Filter,
        start: &Game,
        color: Color,
        limits: &Limits,
    ) -> Result<Self> {
        let mut steps = vec![Step { game: start.clone(), parent: 0, games: [0; 2], chance: 1.0 }];
        let (mut offers, mut queue, mut seen) = (Vec::new(), BinaryHeap::new(), AHashSet::new());
        while steps.len() <= limits.positions {
            let (parent, step) = (steps.len() - 1, &steps[steps.len() - 1]);
            if step.game.outcome().is_none() && seen.insert(Key::of(step.game.position()).value) {
                let moves = database.explore(step.game.position(), filter)?.moves;
                let all: u32 = moves.iter().map(|(_, count)| count.games()).sum();
                for (mv, games) in moves.into_iter().map(|(mv, count)| (mv, count.games())) {
                    // One game more allows for a move that they have yet to show.
                    let share = if step.game.to_move() == color {
                        f64::from(games) / f64::from(all + 1)
                    } else {
                        1.0
                    };
                    if games >= limits.min_games {
                        // Positive numbers are in the order of their bits.
                        queue.push((
                            (step.chance * share * f64::from(games)).to_bits(),
                            usize::MAX - offers.len(),
                        ));
                        offers.push((parent, mv, [games, all], step.chance * share));
                    }
                }
            }
            let Some((_, offer)) = queue.pop() else { break };
            let (parent, mv, games, chance) = offers[usize::MAX - offer];
            let mut game = steps[parent].game.clone();
            game.play(mv)?;
            steps.push(Step { game, parent, games, chance });
        }
        Ok(Self { color, steps })
    }

    /// The steps from the start, which is left out, to this one.
    pub fn path(&self, step: usize) -> Vec<usize> {
        let back = std::iter::successors(Some(step), |&step| Some(self.steps[step].parent));
        let mut path: Vec<_> = back.take_while(|&step| step != 0).collect();
        path.reverse();
        path
    }

    /// The steps that are the opponent's moves.
    pub fn theirs(&self) -> impl Iterator<Item = usize> {
        (1..self.steps.len()).filter(|&step| self.steps[step].mover() == self.color)
    }
}
