//! Zobrist keys of positions, equal on every platform and in every run.

use super::{Color, Kind, Rules, Square};

const fn split_mix(seed: u64) -> u64 {
    let mut z = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

pub const BLACK_TO_MOVE: u64 = split_mix(1000);
pub const SWAP_IN_FORCE: u64 = split_mix(1001);

/// Per square: two salts for the stack, then the keys of a wall and a capstone.
const SALTS: [[u64; 4]; 64] = {
    let mut table = [[0; 4]; 64];
    let mut entry = 0;
    while entry < 256 {
        table[entry / 4][entry % 4] = split_mix(entry as u64);
        entry += 1;
    }
    table
};

/// What a lone piece changes in the key of an empty square.
static PLACEMENTS: [[[u64; 4]; 2]; 64] = {
    let mut table = [[[0; 4]; 2]; 64];
    let mut entry = 0;
    while entry < 64 * 6 {
        let (square, color, top) = (Square::from_index(entry / 6), entry % 2, entry % 6 / 2);
        table[square.index()][color][top] =
            stack(square, 0, 0) ^ stack(square, color as u128, 1) ^ kind(square, Kind::ALL[top]);
        entry += 1;
    }
    table
};

/// One multiplication keys a whole stack, where a key per piece would need a loop.
#[inline(always)]
pub const fn stack(square: Square, colors: u128, height: u8) -> u64 {
    let salts = &SALTS[square.index()];
    let low = (colors as u64).wrapping_mul(0xd6e8_feb8_6659_fd93) ^ salts[0];
    let high = (colors >> 64) as u64 ^ salts[1].wrapping_mul(2 * height as u64 + 1);
    let product = low as u128 * high as u128;
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
pub const fn kind(square: Square, kind: Kind) -> u64 {
    SALTS[square.index()][1 + kind as usize] * !matches!(kind, Kind::Flat) as u64
}

#[inline(always)]
pub fn placement(square: Square, color: Color, kind: Kind) -> u64 {
    PLACEMENTS[square.index()][color.index()][kind as usize]
}

/// Keeps games under different rules apart in a shared table.
pub fn rules(rules: &Rules) -> u64 {
    let [white, black] = Color::ALL.map(|color| rules.reserve(color));
    let (size, komi, opening) = (rules.size(), rules.half_komi() as u8, rules.opening() as u8);
    split_mix(u64::from_le_bytes([
        size,
        komi,
        opening,
        white.stones,
        white.caps,
        black.stones,
        black.caps,
        1,
    ]))
}
