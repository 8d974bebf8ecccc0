//! What stands on each square and beside it, as both networks are told it.

use crate::board::bitboard::FILE_A;
use crate::board::{Bitboard, Position};
use crate::cpu::{Plane, Tier};

/// Each square gets `step` for each of the sets that holds it.
#[inline(always)]
pub fn graded<T: Tier, const N: usize>(tier: T, sets: [Bitboard; N], step: u8) -> Plane {
    let mut plane = Plane::default();
    for set in sets {
        plane = plane + tier.plane(set, step);
    }
    plane
}

/// 0 for an empty square and 1 off the board. Pieces are 2 to 5 for the mover and 6 to 9 for the
/// opponent: a lone flat, a wall, a capstone, and a flat on a stack.
#[inline(always)]
pub fn contents<T: Tier>(tier: T, position: &Position) -> Plane {
    let stacked = position.tall() & !position.nobles();
    tier.plane(position.occupied(), 2)
        + tier.plane(position.owned(!position.to_move()), 4)
        + tier.plane(position.walls() | stacked | !position.board(), 1)
        + tier.plane(position.caps() | stacked, 2)
}

/// Along the rank and along the file: each square's two neighbours, as the lower content times ten plus
/// the higher.
#[inline(always)]
pub fn flanking(contents: &Plane) -> [Plane; 2] {
    const OFF_BOARD: u64 = FILE_A;
    let mut ranks = [OFF_BOARD; 10];
    for (rank, bytes) in ranks[1..].iter_mut().zip(contents.0.as_chunks().0) {
        *rank = u64::from_le_bytes(*bytes);
    }
    let mut sides = [Plane([0; 64]); 4];
    for rank in 0..8 {
        let here = ranks[rank + 1];
        let shifted =
            [here << 8 | OFF_BOARD >> 56, here >> 8 | OFF_BOARD << 56, ranks[rank], ranks[rank + 2]];
        for (side, bytes) in sides.iter_mut().zip(shifted) {
            side.0.as_chunks_mut().0[rank] = bytes.to_le_bytes();
        }
    }
    let pair = |one: u8, other: u8| one.min(other).wrapping_mul(10).wrapping_add(one.max(other));
    [sides[0].zip(sides[1], pair), sides[2].zip(sides[3], pair)]
}
