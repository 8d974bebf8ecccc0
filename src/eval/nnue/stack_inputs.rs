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
const fn class(top: u32, friends: u32, captives: u32) -> u32 {
    const fn capped(count: u32, most: u32) -> u32 {
        if count < most { count } else { most }
    }
    match top {
        0 => 3 * capped(friends, 2) + capped(captives, 2),
        _ => 5 + 4 * top + 2 * capped(friends, 1) + capped(captives, 1),
    }
}

/// What a stack's stones add to its place in each group. Working that out in play would cost mispredicted branches.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Places {
    swing: u8,
    contest: u8,
    roads: u8,
    /// By its top.
    classes: [u8; 3],
}

/// By friends and by captives.
static PLACES: [[Places; 16]; 16] = {
    let mut table = [[Places { swing: 0, contest: 0, roads: 0, classes: [0; 3] }; 16]; 16];
    let mut entry = 0;
    while entry < 16 * 16 {
        let (friends, captives) = (entry as u32 / 16, entry as u32 % 16);
        table[entry / 16][entry % 16] = Places {
            swing: (swing(0, 0, 0, 0, captives) - swing(0, 0, 0, 0, 0)) as u8,
            contest: (contest(0, 0, friends, captives, 0, 0) - contest(0, 0, 0, 0, 0, 0)) as u8,
            roads: (roads(0, 0, friends, 0, 0) - roads(0, 0, 0, 0, 0)) as u8,
            classes: [
                class(0, friends, captives) as u8,
                class(1, friends, captives) as u8,
                class(2, friends, captives) as u8,
            ],
        };
        entry += 1;
    }
    table
};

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
        let class = class(1 + (position.caps() >> square.index() & 1) as u32, 0, 0);
        for axis in beside {
            inputs.fact(FIRST + flanks(side, class, 0) + axis.0[square.index()] as usize);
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
        let places = &PLACES[holding.friends as usize % 16][holding.captives as usize % 16];
        // A bit for each flat that it can win, up to 7.
        let reached = holding.swing_bits() as u16 & 0x7f;
        inputs.fact(FIRST + swing(side, top, (reached & 0x3f).count_ones(), attacker, 0) + places.swing as usize);
        inputs.fact(FIRST + contest(side, top, 0, 0, attacker, guard) + places.contest as usize);
        inputs.fact(FIRST + roads(side, top, 0, builds, cuts) + places.roads as usize);
        for axis in beside {
            let first = flanks(side, places.classes[top as usize].into(), 0);
            inputs.fact(FIRST + first + axis.0[square.index()] as usize);
        }
        if inputs.has_patterns() {
            let stack = stack_rows(position, [side, top], square, &holding, [builds, cuts]);
            inputs.square(patterns.rows(square), stack);
        }
        (once, twice) = (once | reached << (8 * side), twice | once & reached << (8 * side));
    }
    for side in 0..2 {
        let most = |swings: u16| ((swings >> (8 * side)) as u8).count_ones();
        inputs.fact(FIRST + best_swings(side, most(once), most(twice)));
    }
}
