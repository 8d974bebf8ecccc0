//! The draw rule, as the search meets it.
//!
//! A proof never needs to pass through a position twice, so of the game's past only the positions that have
//! already stood twice can spoil one, or else the count towards fifty plies. While such a draw is within reach,
//! the transposition table is used under other keys, which keeps proofs made with and without it apart.

use super::node::Node;
use super::worker::{Shared, Worker};
use crate::board::{Move, Position};

impl Shared<'_> {
    /// Whether the game's past makes a draw of `position`, which is `ply` plies from the root.
    #[inline(always)]
    pub fn draws(&self, position: &Position, ply: usize) -> bool {
        self.is_near_draw && self.task.game.draws_at(position, ply, 0)
    }

    #[inline(always)]
    pub fn table_key(&self, position: &Position, ply: usize) -> u64 {
        position.key() ^ if self.is_near_draw { self.task.game.past_key(position, ply) } else { 0 }
    }
}

impl Worker<'_> {
    #[inline(always)]
    pub fn table_key(&self, node: &Node) -> u64 {
        if node.reversible < node.ply {
            self.position.key()
        } else {
            self.shared.table_key(&self.position, node.ply)
        }
    }

    /// Beside the draws by the rule, a second occurrence within the search path is one, since whoever chose
    /// to return once can do it again.
    #[inline(always)]
    pub fn is_draw(&self, node: &Node) -> bool {
        if node.reversible < 4 {
            return false;
        }
        let (key, on_path) = (self.position.key(), node.reversible.min(node.ply - 1));
        node.reversible >= node.ply && self.shared.draws(&self.position, node.ply)
            || (4..=on_path).step_by(2).any(|back| self.keys[self.keys.len() - back] == key)
    }

    /// A move that draws by the rule. It answers any threat, without touching it.
    #[inline(always)]
    pub fn drawing_move(&mut self, node: &Node) -> Option<Move> {
        if !self.shared.is_near_draw || node.reversible < node.ply {
            return None;
        }
        self.find_drawing_move(node.ply + 1)
    }

    #[cold]
    fn find_drawing_move(&mut self, ply: usize) -> Option<Move> {
        if self.shared.task.game.plies_to_draw().is_some_and(|left| ply < left) {
            return None;
        }
        self.position.legal_moves().into_iter().filter(|mv| mv.is_spread()).find(|&mv| {
            let before = self.position.play(mv);
            let draws = self.shared.draws(&self.position, ply);
            self.position.undo(mv, before);
            draws
        })
    }
}
