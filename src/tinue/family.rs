//! A node's children.

use super::status::{Goal, Status};
use crate::board::{Bitboard, Move};

#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub key: u64,
    pub status: Status,
}

/// What the children of one node have in common.
#[derive(Clone, Copy)]
pub struct Family {
    /// Whether the attacker makes the moves.
    pub attacking: bool,
    /// The children's goal.
    pub goal: Goal,
    /// The road in one that the mover must stop.
    pub threat: Option<Move>,
    /// Where a defence against a quiet move is likely to be.
    pub sensitive: Bitboard,
}
