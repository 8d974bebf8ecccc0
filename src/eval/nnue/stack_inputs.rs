//! What the value network is told about each stack, wall and capstone. These rows follow the facts of `position_inputs`.

use super::patterns::{Patterns, stack_roles, stack_rows};
use super::{Inputs, position_inputs};
use crate::board::bitboard::squares;
use crate::board::{Bitboard, Color, Holding, Position, rays};
use crate::eval::Outlook;
use crate::eval::input_groups::input_groups;

input_groups! {
    ROWS;
    best_swings(side: 2, best: 8, second: 8)
    swing(side: 2, top: 3, swing: 7, attacker: 3, captives: 3)
    contest(side: 2, top: 3, friends: 4, captives: 5, attacker: 3, guard: 3)
    roads(side: 2, top: 3, friends: 3, builds: 4, cuts: 4)
    // Input set 2 ends here.
    flanks(side: 2, class: 17, neighbours: 100)
}

pub fn rows_in_second_set() -> usize {
    flanks(0, 0, 0)
}

/// Tells stacks apart by their top, and roughly by their friends and captives.
#[inline(always)]
fn class(top: u32, friends: u32, captives: u32) -> u32 {
    let (flat, noble) =
        (3 * friends.min(2) + captives.min(2), 5 + 4 * top + 2 * friends.min(1) + captives.min(1));
    if top == 0 { flat } else { noble }
}

/// The strongest kind among `pieces`: 0 for none, 1 for a flat, and 2 for a wall or a capstone.
#[inline(always)]
pub fn force(position: &Position, pieces: Bitboard) -> u32 {
    (pieces != 0) as u32 + (pieces & position.nobles() != 0) as u32
}

/// Shows `inputs` the facts, and the patterns of the stacks' squares.
#[inline(always)]
pub fn describe(position: &Position, outlook: &Outlook, patterns: &Patterns, inputs: &mut impl Inputs) {
    const FIRST: usize = position_inputs::FACT_ROWS;
    let us = position.to_move();
    // The pieces that can climb on each kind of top.
    let (beside, able) = (&patterns.views[..2], [Bitboard::MAX, position.caps(), 0]);
    for square in squares(position.nobles() & !position.tall()) {
        let side = (position.owned(!us) >> square.index() & 1) as u32;
        let class = class(position.top_kind(square) as u32, 0, 0);
        for axis in beside {
            inputs.fact(FIRST + flanks(side, class, axis.0[square.index()].into()));
        }
    }
    // A byte for each side, with a bit for each swing that one stack or more can reach, and two or more.
    let (mut once, mut twice) = (0u16, 0u16);
    for square in squares(position.tall()) {
        let side = (position.owned(!us) >> square.index() & 1) as u32;
        let owner = Color::from_bit(us as u32 ^ side);
        let (holding, top) = (Holding::of(position, owner, square), position.top_kind(square) as u32);
        let around = rays::beside(square);
        let able = able[top as usize];
        let attacker = force(position, around & position.owned(!owner) & able);
        let guard = force(position, around & position.owned(owner));
        let [builds, cuts] = stack_roles(position, outlook, owner, square, &holding);
        inputs.fact(FIRST + swing(side, top, holding.swing(), attacker, holding.captives));
        inputs.fact(FIRST + contest(side, top, holding.friends, holding.captives, attacker, guard));
        inputs.fact(FIRST + roads(side, top, holding.friends, builds, cuts));
        let class = class(top, holding.friends, holding.captives);
        for axis in beside {
            inputs.fact(FIRST + flanks(side, class, axis.0[square.index()].into()));
        }
        if inputs.has_patterns() {
            let stack = stack_rows(position, owner, square, &holding, [builds, cuts]);
            inputs.square(patterns.rows(square), stack);
        }
        let reached = ((1 << holding.swing().min(7)) - 1) << (8 * side);
        (once, twice) = (once | reached, twice | once & reached);
    }
    for side in 0..2 {
        let most = |swings: u16| ((swings >> (8 * side)) as u8).count_ones();
        inputs.fact(FIRST + best_swings(side, most(once), most(twice)));
    }
}
