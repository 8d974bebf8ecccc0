//! How far searches have found the evaluation to be out, in positions that share a trait.

use super::Parameters;
use super::history::outline;
use super::node::Node;
use super::statistic::Statistic;
use crate::board::{Bitboard, Color, Position};

const SLOTS: usize = 1 << 12;
const TRAITS: usize = 7;
/// A larger error comes of one position's tactics, which say little of the others.
const MOST_ERROR: i32 = 400;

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
    pub fn get(&self, parameters: &Parameters, position: &Position, node: &Node) -> i32 {
        let (tables, slots) = (&self.sides[position.to_move().index()], slots(position, node));
        let entry = |index: usize| tables[index][slots[index]].get();
        let weighted = (entry(0) + entry(1) + entry(2)) * parameters.correction_weight
            + entry(3) * parameters.blocker_correction_weight
            + entry(4) * parameters.move_correction_weight
            + (entry(5) + entry(6)) * parameters.pair_correction_weight;
        weighted >> Statistic::LIMIT.ilog2()
    }

    #[inline(always)]
    pub fn learn(&self, parameters: &Parameters, position: &Position, node: &Node, error: i32, depth: i32) {
        let (most, rate) =
            (Statistic::LIMIT / 4, parameters.correction_base + parameters.correction_rate * depth);
        let bonus = (error.clamp(-MOST_ERROR, MOST_ERROR) * rate / 4).clamp(-most, most);
        for (table, slot) in self.sides[position.to_move().index()].iter().zip(slots(position, node)) {
            table[slot].pull(bonus);
        }
    }
}

/// The traits: where the walls, capstones and stacks stand, each colour's road pieces, the capstones with the
/// mover's walls, the last move, the last two, and the opponent's last two in either order.
///
/// Broader traits do harm: an entry that most positions share shifts their scores while they are being compared.
#[inline(always)]
fn slots(position: &Position, node: &Node) -> [usize; TRAITS] {
    let slot = |set: Bitboard| (set.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - SLOTS.ilog2())) as usize;
    let [last, own, earlier] = [node.previous, node.earlier[0], node.earlier[1]].map(|mv| outline(mv) as u64);
    let fixed = position.nobles() | position.tall();
    [
        slot(fixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ fixed & position.owned(Color::White)),
        slot(position.road_pieces(Color::White)),
        slot(position.road_pieces(Color::Black)),
        slot(position.caps() ^ (position.walls() & position.owned(position.to_move())).rotate_left(23)),
        last as usize,
        slot(last << 16 | own),
        slot(last.min(earlier) << 16 | last.max(earlier)),
    ]
}
