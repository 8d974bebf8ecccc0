//! Moves that settled similar positions, and so are tried before any others are generated.

use super::path::Path;
use crate::board::Move;

const REPLIES: usize = 1 << 12;

/// Each array has a half for the defender and a half for the attacker.
pub struct Hints {
    /// By the last two moves.
    replies: [[Move; REPLIES]; 2],
    /// By depth.
    killers: [[Move; 256]; 2],
}

impl Hints {
    pub fn new() -> Self {
        Self { replies: [[Move::NONE; REPLIES]; 2], killers: [[Move::NONE; 256]; 2] }
    }

    /// Two different moves, which may be illegal.
    #[inline(always)]
    pub fn get(&self, attacking: bool, path: &Path) -> [Move; 2] {
        let reply = self.replies[attacking as usize][slot(path)];
        let killer = self.killers[attacking as usize][path.depth()];
        [reply, if killer == reply { Move::NONE } else { killer }]
    }

    #[inline(always)]
    pub fn record(&mut self, attacking: bool, path: &Path, mv: Move) {
        self.replies[attacking as usize][slot(path)] = mv;
        self.killers[attacking as usize][path.depth()] = mv;
    }
}

#[inline(always)]
fn slot(path: &Path) -> usize {
    let moves = (path.recent_move(2).bits() as u32) << 16 | path.recent_move(1).bits() as u32;
    (moves.wrapping_mul(0x9e37_79b1) >> (32 - REPLIES.ilog2())) as usize
}
