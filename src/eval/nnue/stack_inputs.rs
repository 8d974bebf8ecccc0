//! What the value network is told about each stack, wall and capstone. These rows follow the features of `position_inputs`.

use super::inputs::Inputs;
use super::patterns::{Patterns, stack_roles, stack_rows};
use super::position_inputs;
use crate::board::bitboard::{neighbours, squares};
use crate::board::{Bitboard, Position};
use crate::cpu::Tier;
use crate::eval::RoadFeatures;
use crate::eval::holdings::{BATCH, Holding, Holdings, Tops};
use crate::eval::input_groups::input_groups;

input_groups! {
    ROWS;
    best_swings(side: 2, best: 8, second: 8)
    swing(side: 2, top: 3, swing: 7, attacker: 3, captives: 3)
    contest(side: 2, top: 3, friends: 4, captives: 5, attacker: 3, guard: 3)
    roads(side: 2, top: 3, friends: 3, builds: 4, cuts: 4)
    flanks(side: 2, class: 17, neighbours: 100)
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
pub fn force(nobles: Bitboard, pieces: Bitboard) -> u32 {
    (pieces != 0) as u32 + (pieces & nobles != 0) as u32
}

/// By lane, what is shown of a batch of stacks.
#[derive(Default)]
struct Shown {
    features: [[u32; BATCH]; 3],
    /// The first `flanks` row of its class.
    flanks: [u32; BATCH],
    patterns: [[u32; BATCH]; 2],
    /// In its side's byte, a bit for each flat that it can win, up to 7.
    swings: [u32; BATCH],
}

impl Shown {
    #[inline(always)]
    fn of<T: Tier>(position: &Position, road_features: &RoadFeatures, batch: &Holdings) -> Self {
        let (tops, prospects, mut shown) =
            (Tops::of(position), [road_features.ours, road_features.theirs], Self::default());
        for lane in 0..T::BITBOARDS {
            let holding = batch.get(tops, lane);
            let (Holding { side, top, friends, captives, .. }, around) = (holding, neighbours(holding.bit));
            let [own, enemy] = tops.sides(holding.bit);
            let able = if top == 0 { enemy } else { enemy & tops.caps } & if top == 2 { 0 } else { around };
            let (attacker, guard) = (force(tops.nobles, able), force(tops.nobles, around & own));
            let roles @ [builds, cuts] = stack_roles(tops, prospects, &holding);
            let [pile, power] = stack_rows(&holding, roles);
            shown.features[0][lane] = swing(side, top, holding.swing(), attacker, captives) as u32;
            shown.features[1][lane] = contest(side, top, friends, captives, attacker, guard) as u32;
            shown.features[2][lane] = roads(side, top, friends, builds, cuts) as u32;
            shown.flanks[lane] = flanks(side, class(top, friends, captives), 0) as u32;
            (shown.patterns[0][lane], shown.patterns[1][lane]) = (pile as u32, power as u32);
            shown.swings[lane] = ((1 << holding.swing().min(7)) - 1) << (8 * side);
        }
        shown
    }
}

/// Shows `inputs` the features, and the patterns of the stacks' squares.
#[inline(always)]
pub fn describe<T: Tier>(
    position: &Position,
    road_features: &RoadFeatures,
    patterns: &Patterns,
    inputs: &mut impl Inputs,
) {
    const FIRST: usize = position_inputs::FEATURE_ROWS;
    let beside = &patterns.views[..2];
    for square in squares(position.nobles() & !position.tall()) {
        let side = (position.owned(!position.to_move()) >> square.index() & 1) as u32;
        let class = class(position.top_kind(square) as u32, 0, 0);
        for axis in beside {
            inputs.feature(FIRST + flanks(side, class, 0) + axis.0[square.index()] as usize);
        }
    }
    // The swings that one stack or more can reach, and two or more.
    let (mut once, mut twice, mut stacks) = (0, 0, position.tall());
    while stacks != 0 {
        let batch = Holdings::take::<T>(position, &mut stacks);
        let shown = Shown::of::<T>(position, road_features, &batch);
        for (lane, square) in batch.stacks() {
            for rows in &shown.features {
                inputs.feature(FIRST + rows[lane] as usize);
            }
            for axis in beside {
                inputs.feature(FIRST + shown.flanks[lane] as usize + axis.0[square.index()] as usize);
            }
            let [pile, power] = &shown.patterns;
            inputs.square(patterns.rows(square), [pile[lane] as usize, power[lane] as usize]);
            (once, twice) = (once | shown.swings[lane], twice | once & shown.swings[lane]);
        }
    }
    for side in 0..2 {
        let most = |swings: u32| ((swings >> (8 * side)) as u8).count_ones();
        inputs.feature(FIRST + best_swings(side, most(once), most(twice)));
    }
}
