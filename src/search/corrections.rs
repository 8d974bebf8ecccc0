//! How far searches have found the evaluation to be out, in positions that share a trait.

use super::history::{LIMIT, outline, pull};
use super::parameters;
use crate::board::{Bitboard, Color, Move, Position};

const SLOTS: usize = 1 << 12;
const TRAITS: usize = 4;

pub struct Corrections {
    sides: Box<[[[i16; SLOTS]; TRAITS]; 2]>,
}

impl Default for Corrections {
    fn default() -> Self {
        Self { sides: Box::new([[[0; SLOTS]; TRAITS]; 2]) }
    }
}

impl Corrections {
    pub fn clear(&mut self) {
        self.sides.as_flattened_mut().as_flattened_mut().fill(0);
    }

    #[inline(always)]
    pub fn get(&self, position: &Position, previous: Move) -> i32 {
        let (tables, slots) = (&self.sides[position.to_move().index()], slots(position, previous));
        let entry = |index: usize| tables[index][slots[index]] as i32;
        let weighted = (entry(0) + entry(1) + entry(2)) * parameters::correction_weight()
            + entry(3) * parameters::move_correction_weight();
        weighted >> LIMIT.ilog2()
    }

    #[inline(always)]
    pub fn learn(&mut self, position: &Position, previous: Move, error: i32, depth: i32) {
        let bonus = (error * depth * parameters::correction_rate()).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, slot) in self.sides[position.to_move().index()].iter_mut().zip(slots(position, previous))
        {
            pull(&mut table[slot], bonus);
        }
    }
}

/// The traits: where the walls, capstones and stacks stand, each colour's road pieces, and the last move.
#[inline(always)]
fn slots(position: &Position, previous: Move) -> [usize; TRAITS] {
    let slot = |set: Bitboard| (set.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - SLOTS.ilog2())) as usize;
    let fixed = position.nobles() | position.tall();
    [
        slot(fixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ fixed & position.owned(Color::White)),
        slot(position.road_pieces(Color::White)),
        slot(position.road_pieces(Color::Black)),
        outline(previous),
    ]
}
