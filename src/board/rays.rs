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

/// The longest segments, side by side so that one cache line serves a square.
static LANES: [[Bitboard; 4]; 64] = {
    let mut table = [[0; 4]; 64];
    let mut entry = 0;
    while entry < 64 * 4 {
        table[entry / 4][entry % 4] = SEGMENTS[entry / 4][entry % 4][7];
        entry += 1;
    }
    table
};

/// Every square in one direction from `from`.
#[inline(always)]
pub fn lane(from: Square, direction: Direction) -> Bitboard {
    LANES[from.index()][direction as usize]
}

/// Padded, so that a mask can stand for the check of an index.
static CROSSES: [[Bitboard; 16]; 64] = {
    let mut table = [[0; 16]; 64];
    let mut entry = 0;
    while entry < 64 * 16 {
        let (square, steps) = (entry / 16, if entry % 16 < 7 { entry % 16 } else { 7 });
        let [up, down, right, left] = SEGMENTS[square];
        table[square][entry % 16] = 1 << square | up[steps] | down[steps] | right[steps] | left[steps];
        entry += 1;
    }
    table
};

/// `from`, and the squares up to `steps` (at most 15) away along its rank and file.
#[inline(always)]
pub fn cross(from: Square, steps: u32) -> Bitboard {
    CROSSES[from.index()][steps as usize & 15]
}

/// The squares that share a side with `square`.
#[inline(always)]
pub fn beside(square: Square) -> Bitboard {
    cross(square, 1) ^ square.bit()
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

/// The squares of `set` on the file of `from` and on its rank, as a byte each.
#[inline(always)]
fn lines(from: Square, set: Bitboard) -> (usize, usize) {
    // The product gathers one file into the top byte.
    let file = (set >> from.file() & FILE_A).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    (file as usize, (set >> (from.rank() * 8)) as u8 as usize)
}

/// How many squares lie before the first of `blockers`, by direction.
#[inline(always)]
pub fn free_steps(from: Square, blockers: Bitboard) -> [u8; 4] {
    let (file, rank) = lines(from, blockers);
    let [up, down] = FREE_STEPS[from.rank() as usize][file];
    let [right, left] = FREE_STEPS[from.file() as usize][rank];
    [up, down, right, left]
}

/// For a place in a line of eight and that line's blockers: the other places, as far as the first blockers.
static SIGHT: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (place, [up, down]) = (entry / 256, FREE_STEPS[entry / 256][entry % 256]);
        let span = ((4usize << (place + up as usize)) - 1) ^ ((1 << (place - down as usize)) - 1) >> 1;
        table[place][entry % 256] = (span ^ 1 << place) as u8;
        entry += 1;
    }
    table
};

/// A byte as squares of the first file.
static FILES: [Bitboard; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        table[byte] = table[byte >> 1] << 8 | byte as u64 & 1;
        byte += 1;
    }
    table
};

/// The squares in line with `from`, up to and including the first of `blockers` in each direction.
#[inline(always)]
pub fn sight(from: Square, blockers: Bitboard) -> Bitboard {
    let (file, rank) = lines(from, blockers);
    FILES[SIGHT[from.rank() as usize][file] as usize] << from.file()
        | (SIGHT[from.file() as usize][rank] as Bitboard) << (8 * from.rank())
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
