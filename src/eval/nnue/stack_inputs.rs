//! What the value network is told about each stack, wall and capstone. These rows follow the features of `position_inputs`.

use super::inputs::Inputs;
use super::patterns::Patterns;
use super::position_inputs;
use crate::board::bitboard::{neighbours, squares};
use crate::board::{Bitboard, Position, Square};
use crate::eval::holdings::{Holding, Tops};
use crate::eval::input_groups::input_groups;
use crate::eval::stacks::Stack;
use crate::eval::survey::Survey;

input_groups! {
    ROWS;
    best_swings(side: 2, best: 8, second: 8)
    swing(side: 2, top: 3, swing: 7, attacker: 3, captives: 3)
    contest(side: 2, top: 3, friends: 4, captives: 5, attacker: 3, guard: 3)
    roads(side: 2, top: 3, friends: 3, builds: 4, cuts: 4)
    flanks(side: 2, class: 17, neighbours: 100)
}

const FIRST: usize = position_inputs::FEATURE_ROWS;

/// Tells stacks apart by their top, and roughly by their friends and captives.
#[inline(always)]
fn class(top: u32, friends: u32, captives: u32) -> u32 {
    let (flat, noble) =
        (3 * friends.min(2) + captives.min(2), 5 + 4 * top + 2 * friends.min(1) + captives.min(1));
    if top == 0 { flat } else { noble }
}

/// The strongest kind among `pieces`: 0 for none, 1 for a flat, and 2 for a wall or a capstone.
#[inline(always)]
pub fn force(nobles: Bitboard, pieces: Bitboard) -> u32 {
    (pieces != 0) as u32 + (pieces & nobles != 0) as u32
}

/// Three features of a stack, and the first `flanks` row of its class.
#[inline(always)]
pub fn rows(tops: Tops, holding: &Holding, [builds, cuts]: [u32; 2]) -> [usize; 4] {
    let (Holding { side, top, friends, captives, .. }, around) = (*holding, neighbours(holding.bit));
    let [own, enemy] = tops.sides(holding.bit);
    let able = if top == 0 { enemy } else { enemy & tops.caps } & if top == 2 { 0 } else { around };
    let (attacker, guard) = (force(tops.nobles, able), force(tops.nobles, around & own));
    [
        swing(side, top, holding.swing(), attacker, captives),
        contest(side, top, friends, captives, attacker, guard),
        roads(side, top, friends, builds, cuts),
        flanks(side, class(top, friends, captives), 0),
    ]
}

/// Shows `inputs` the features of the lone walls and capstones, and of the best spreads.
#[inline(always)]
pub fn describe_rest(position: &Position, survey: &Survey, inputs: &mut impl Inputs) {
    for square in squares(position.nobles() & !position.tall()) {
        let side = (position.owned(!position.to_move()) >> square.index() & 1) as u32;
        let first = flanks(side, class(position.top_kind(square) as u32, 0, 0), 0);
        describe_flanks(first, square, &survey.patterns, inputs);
    }
    for side in 0..2 {
        let [best, second] = survey.stacks.best_swings(side);
        inputs.feature(FIRST + best_swings(side, best, second));
    }
}

#[inline(always)]
pub fn describe(stack: &Stack, patterns: &Patterns, inputs: &mut impl Inputs) {
    let [features @ .., flanks] = stack.features;
    for row in features {
        inputs.feature(FIRST + row);
    }
    describe_flanks(flanks, stack.square, patterns, inputs);
}

#[inline(always)]
fn describe_flanks(first: usize, square: Square, patterns: &Patterns, inputs: &mut impl Inputs) {
    for axis in &patterns.views[..2] {
        inputs.feature(FIRST + first + axis.0[square.index()] as usize);
    }
}
