//! One move of a line, and the form in which its merits are told.

use super::claim::Claim;
use super::route::{self, PLACEMENT};
use super::scene::{Line, Scene, placed};
use crate::board::{Bitboard, Color, Kind, Move};
use crate::game::Game;
use crate::review::analyst::{Allowance, Analyst};

/// A road that costs more than this is too far off for a tinue to be looked for.
const NEAR_ROAD: u32 = 3 * PLACEMENT;

/// The engine, for the short questions that an explanation asks.
pub struct Inquiry<'a, 'b> {
    pub analyst: &'a mut Analyst<'b>,
    pub allowance: Allowance,
}

impl Inquiry<'_, '_> {
    /// What `color` would play, given the turn.
    pub(super) fn choice(&mut self, scene: &Scene, color: Color) -> Option<(Scene, Move)> {
        let given = scene.given_to(color)?;
        let best = self.analyst.search(&Game::from_position((*given).clone()), Vec::new(), self.allowance);
        Some((given, best.line[0]))
    }

    /// The first move of a tinue that `color` would have, given the turn.
    pub(super) fn tinue(&mut self, scene: &Scene, color: Color) -> Option<Move> {
        let given = scene.given_to(color).filter(|_| route::cost(scene, color) <= NEAR_ROAD)?;
        Some(self.analyst.prove(&Game::from_position((*given).clone()), color, self.allowance)?.line[0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Threaten,
    Build,
    Block,
    Capture,
    Flatten,
    Attack,
    Guard,
    Gain,
    /// To spoil a spread that would gain flats.
    Restrain,
    Harden,
}

#[derive(Clone)]
pub struct Merit {
    pub aim: Aim,
    /// How much of a move's worth it is likely to explain, up to about 80.
    pub weight: i32,
    /// It follows "which" or the move's name.
    pub phrase: String,
    pub claims: Vec<Claim>,
}

pub fn merit(aim: Aim, weight: i32, phrase: String, claims: impl Into<Vec<Claim>>) -> Option<Merit> {
    Some(Merit { aim, weight, phrase, claims: claims.into() })
}

pub struct Step<'a> {
    pub line: &'a Line,
    pub index: usize,
    pub before: &'a Scene,
    pub mv: Move,
    pub after: &'a Scene,
    pub us: Color,
    pub them: Color,
}

impl<'a> Step<'a> {
    /// `None` in the swap, and for a move that ends the game.
    pub fn new(line: &'a Line, index: usize) -> Option<Self> {
        let (&mv, before, after) = (line.moves.get(index)?, line.at(index), line.at(index + 1));
        let us = before.to_move();
        let step = Self { line, index, before, mv, after, us, them: !us };
        (!before.in_swap() && after.outcome().is_none()).then_some(step)
    }

    /// The name of the wall or capstone that the move places.
    pub fn noble(&self) -> Option<&'static str> {
        let kind = placed(self.mv).filter(|&kind| kind != Kind::Flat)?;
        Some(if kind == Kind::Cap { "the capstone" } else { "a wall" })
    }

    /// A move with which the piece just placed could step onto one of `targets` next, and that it takes it.
    pub fn next_capture(&self, targets: Bitboard) -> Option<(Move, Claim)> {
        let given = self.after.given_to(self.us)?;
        let takes = |mv: &Move| mv.square() == self.mv.square() && mv.touched() & targets != 0;
        let mv = given.legal_moves().into_iter().find(takes)?;
        Some((mv, given.capture(mv, mv.destination())))
    }

    /// The squares that the move has made ours.
    pub fn won(&self) -> Bitboard {
        self.after.owned(self.us) & !self.before.owned(self.us)
    }
}
