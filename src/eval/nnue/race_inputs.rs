//! What the value network is told about how the game starts and ends.

use crate::board::Position;
use crate::eval::input_groups::{centred, countdown, input_groups};

input_groups! {
    ROWS;
    swap(plies_left: 3)
    last_stone(ender: 2, turns: 8, half_flats: 21)
    last_square(ender: 2, turns: 8, half_flats: 13)
}

/// If both sides only placed flats, and capstones when nothing else was left: who would end the game,
/// after how many turns, and the mover's lead by then. Neither side gets more than `squares` allow.
#[inline(always)]
pub fn plain_race(position: &Position, squares: u32) -> (u32, u32, i32) {
    let us = position.to_move();
    let (ours, theirs) = (position.reserve(us), position.reserve(!us));
    let plies = (2 * ours.total()).saturating_sub(1).min(2 * theirs.total()).min(squares);
    let gain =
        plies.div_ceil(2).min(ours.stones.into()) as i32 - (plies / 2).min(theirs.stones.into()) as i32;
    (!plies & 1, plies.div_ceil(2), position.half_flat_lead(us) + 2 * gain)
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn features(position: &Position) -> [usize; 3] {
    let (ender, turns, lead) = plain_race(position, u32::MAX);
    let (filler, fills, lead_when_full) = plain_race(position, position.empty().count_ones());
    [
        swap(if position.in_swap() { 2 - position.ply() } else { 0 }),
        last_stone(ender, countdown(turns), centred(lead, 10)),
        last_square(filler, countdown(fills), centred(lead_when_full, 6)),
    ]
}
