//! Tables for spreads: how far a stack can travel, over which squares, in which patterns.

use super::bitboard::FILE_A;
use super::{Bitboard, Direction, Square};

static SEGMENTS: [[[Bitboard; 8]; 4]; 64] = {
    let mut table = [[[0; 8]; 4]; 64];
    let mut entry = 0;
    while entry < 64 * 4 {
        let (square, direction) = (entry / 4, entry % 4);
        let mut tip = 1 << square;
        let mut steps = 1;
        while steps < 8 {
            tip = super::bitboard::shift(tip, Direction::ALL[direction]);
            table[square][direction][steps] = table[square][direction][steps - 1] | tip;
            steps += 1;
        }
        entry += 1;
    }
    table
};

/// The squares entered in `steps` steps (at most 7) from `from`.
#[inline(always)]
pub fn segment(from: Square, direction: Direction, steps: u32) -> Bitboard {
    SEGMENTS[from.index()][direction as usize][steps as usize & 7]
}

static CROSSES: [[Bitboard; 8]; 64] = {
    let mut table = [[0; 8]; 64];
    let mut entry = 0;
    while entry < 64 * 8 {
        let (square, steps) = (entry / 8, entry % 8);
        let [up, down, right, left] = SEGMENTS[square];
        table[square][steps] = 1 << square | up[steps] | down[steps] | right[steps] | left[steps];
        entry += 1;
    }
    table
};

/// `from`, and the squares up to `steps` away along its rank and file.
#[inline(always)]
pub fn cross(from: Square, steps: u32) -> Bitboard {
    CROSSES[from.index()][steps.min(7) as usize]
}

/// For a place in a line of eight and that line's blockers: the free steps upwards and downwards.
static FREE_STEPS: [[[u8; 2]; 256]; 8] = {
    let mut table = [[[0; 2]; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (place, line) = (entry / 256, entry as u32 % 256);
        let upwards = ((line | 256) >> (place + 1)).trailing_zeros();
        let below = ((line << 1 | 1) & ((2 << place) - 1)).ilog2();
        table[place][line as usize] = [upwards as u8, (place as u32 - below) as u8];
        entry += 1;
    }
    table
};

/// How many squares lie before the first of `blockers`, by direction.
#[inline(always)]
pub fn free_steps(from: Square, blockers: Bitboard) -> [u8; 4] {
    // The product gathers one file into the top byte.
    let file = (blockers >> from.file() & FILE_A).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let rank = (blockers >> (from.rank() * 8)) as u8;
    let [up, down] = FREE_STEPS[from.rank() as usize][file as usize];
    let [right, left] = FREE_STEPS[from.file() as usize][rank as usize];
    [up, down, right, left]
}

/// Patterns by their number of drops, in rising order, so that those of a smaller hand come first.
static PATTERNS: [[u8; 70]; 9] = {
    let mut table = [[0; 70]; 9];
    let mut filled = [0; 9];
    let mut pattern = 1usize;
    while pattern < 256 {
        let drops = pattern.count_ones() as usize;
        table[drops][filled[drops]] = pattern as u8;
        filled[drops] += 1;
        pattern += 1;
    }
    table
};

/// Pascal's triangle, padded so that masked indices need no bounds checks.
static CHOOSE: [[u8; 8]; 16] = {
    let mut table = [[1, 0, 0, 0, 0, 0, 0, 0]; 16];
    let mut entry = 8;
    while entry < 9 * 8 {
        let (n, k) = (entry / 8, entry % 8);
        if k > 0 {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
        }
        entry += 1;
    }
    table
};

static PATTERNS_WITHIN: [[u8; 8]; 16] = {
    let mut table = [[0; 8]; 16];
    let mut entry = 0;
    while entry < 9 * 8 {
        let (hand, steps) = (entry / 8, entry % 8);
        if steps > 0 {
            table[hand][steps] = table[hand][steps - 1] + CHOOSE[hand][steps];
        }
        entry += 1;
    }
    table
};

/// The patterns that lift at most `hand` pieces and enter exactly `steps` squares.
#[inline(always)]
pub fn patterns(hand: u32, steps: u32) -> &'static [u8] {
    let steps = steps as usize & 7;
    &PATTERNS[steps][..CHOOSE[hand as usize & 15][steps] as usize]
}

/// How many patterns lift at most `hand` pieces and enter at most `steps` squares.
#[inline(always)]
pub fn patterns_within(hand: u32, steps: u8) -> u32 {
    PATTERNS_WITHIN[hand as usize & 15][steps as usize & 7] as u32
}

/// How many patterns cross `steps` squares and then drop the top piece alone.
#[inline(always)]
pub fn crushing_patterns(hand: u32, steps: u8) -> u32 {
    CHOOSE[(hand - 1) as usize & 15][steps as usize & 7] as u32
}
