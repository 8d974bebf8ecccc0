//! How far searches have found the evaluation to be out, in positions that share a trait.

use super::Parameters;
use super::history::outline;
use super::statistic::Statistic;
use crate::board::{Bitboard, Color, Move, Position};

const SLOTS: usize = 1 << 12;
const TRAITS: usize = 4;

pub struct Corrections {
    sides: Box<[[[Statistic; SLOTS]; TRAITS]; 2]>,
}

impl Default for Corrections {
    fn default() -> Self {
        Self { sides: Box::new([const { [const { Statistic::zeros() }; TRAITS] }; 2]) }
    }
}

impl Corrections {
    pub fn clear(&mut self) {
        self.sides.as_flattened_mut().as_flattened_mut().fill_with(Statistic::default);
    }

    #[inline(always)]
    pub fn get(&self, parameters: &Parameters, position: &Position, previous: Move) -> i32 {
        let (tables, slots) = (&self.sides[position.to_move().index()], slots(position, previous));
        let entry = |index: usize| tables[index][slots[index]].get();
        let weighted = (entry(0) + entry(1) + entry(2)) * parameters.correction_weight
            + entry(3) * parameters.move_correction_weight;
        weighted >> Statistic::LIMIT.ilog2()
    }

    #[inline(always)]
    pub fn learn(
        &self,
        parameters: &Parameters,
        position: &Position,
        previous: Move,
        error: i32,
        depth: i32,
    ) {
        let most = Statistic::LIMIT / 4;
        let bonus = (error * depth * parameters.correction_rate).clamp(-most, most);
        for (table, slot) in self.sides[position.to_move().index()].iter().zip(slots(position, previous)) {
            table[slot].pull(bonus);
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
