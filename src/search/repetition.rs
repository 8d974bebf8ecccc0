//! The draw by repetition, as the search meets it.
//!
//! A proof never needs to pass through a position twice, so of the game's history only the positions
//! that have already stood twice can spoil one. While those are within reach, the transposition table
//! is used under other keys, which keeps proofs made with and without them apart.

use super::Task;
use super::node::Node;
use super::worker::Worker;
use crate::board::Move;
use crate::game::repetition::drawing_keys;

/// The positions that draw when they are next reached.
pub struct Repetitions {
    keys: Vec<u64>,
    salt: u64,
}

impl Repetitions {
    pub fn new(task: &Task<'_>) -> Self {
        // Nothing from before the last placement can return.
        let recent = &task.earlier_keys[task.earlier_keys.len() - task.reversible_plies()..];
        let keys = drawing_keys(recent, task.position.key());
        Self { salt: keys.iter().fold(0, |salt, key| (salt ^ key).wrapping_mul(0xd6e8_feb8_6659_fd93)), keys }
    }

    #[inline(always)]
    pub fn draws(&self, key: u64) -> bool {
        self.keys.contains(&key)
    }

    /// For a position that is `reversible` from the root, by spreads alone.
    #[inline(always)]
    pub fn table_key(&self, key: u64, reversible: bool) -> u64 {
        if reversible { key ^ self.salt } else { key }
    }
}

impl Worker<'_> {
    #[inline(always)]
    pub fn table_key(&self, node: &Node) -> u64 {
        self.shared.repetitions.table_key(self.position.key(), node.reversible >= node.ply)
    }

    /// A third occurrence is a draw. So is a second one within the search path, since whoever chose
    /// to return once can do it again.
    #[inline(always)]
    pub fn is_repetition(&self, node: &Node) -> bool {
        if node.reversible < 4 {
            return false;
        }
        let (key, on_path) = (self.position.key(), node.reversible.min(node.ply - 1));
        node.reversible >= node.ply && self.shared.repetitions.draws(key)
            || (4..=on_path).step_by(2).any(|back| self.keys[self.keys.len() - back] == key)
    }

    /// A move to a third occurrence. It answers any threat, without touching it.
    #[inline(always)]
    pub fn drawing_move(&mut self, node: &Node) -> Option<Move> {
        if self.shared.repetitions.keys.is_empty() || node.reversible < node.ply {
            return None;
        }
        self.find_drawing_move()
    }

    #[cold]
    fn find_drawing_move(&mut self) -> Option<Move> {
        self.position.legal_moves().into_iter().filter(|mv| mv.is_spread()).find(|&mv| {
            let before = self.position.play(mv);
            let draws = self.shared.repetitions.draws(self.position.key());
            self.position.undo(mv, before);
            draws
        })
    }
}
