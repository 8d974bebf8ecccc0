//! The positions between the start of a search and its current node.

use crate::board::Move;

#[derive(Clone, Copy)]
struct Step {
    key: u64,
    /// The move played from there; `Move::NONE` for a pass.
    mv: Move,
    /// The keys so far, XORed together.
    sum: u64,
}

#[derive(Default)]
pub struct Path(Vec<Step>);

impl Path {
    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, mv: Move) {
        self.0.push(Step { key, mv, sum: self.sum_before(self.depth()) ^ key });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// The depth at which the position with this key stands on the path.
    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<usize> {
        let mut since_placement = self.0.iter().enumerate().rev().take_while(|(_, step)| step.mv.is_spread());
        since_placement.find(|(_, step)| step.key == key).map(|(depth, _)| depth)
    }

    /// Identifies the set of the last `span` positions, if there are that many.
    #[inline(always)]
    pub fn signature(&self, span: usize) -> Option<u32> {
        let start = self.depth().checked_sub(span)?;
        Some((self.sum_before(self.depth()) ^ self.sum_before(start)) as u32)
    }

    /// The move played `back` plies ago, from 1.
    #[inline(always)]
    pub fn recent_move(&self, back: usize) -> Move {
        self.depth().checked_sub(back).map_or(Move::NONE, |depth| self.0[depth].mv)
    }

    #[inline(always)]
    fn sum_before(&self, depth: usize) -> u64 {
        depth.checked_sub(1).map_or(0, |last| self.0[last].sum)
    }
}
