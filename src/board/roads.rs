//! How one colour's pieces connect to the edges.

use super::bitboard::neighbours;
use super::{Bitboard, Color, Position, Square};
use crate::cpu::Tier;

#[derive(Clone, Copy, Debug, Default)]
pub struct Roads {
    /// The road pieces joined to the bottom, top, left and right edges.
    pub joined: [Bitboard; 4],
    /// The squares where one more road piece would be joined to each edge, and those that already are.
    pub frontier: [Bitboard; 4],
}

impl Roads {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn of<T: Tier>(tier: T, position: &Position, color: Color) -> Self {
        Self::from_seeds(tier, position, position.edges(), position.road_pieces(color))
    }

    /// Floods `pieces` from `seeds`, which hold the edges or a frontier.
    #[inline(always)]
    pub fn from_seeds<T: Tier>(tier: T, position: &Position, seeds: [Bitboard; 4], pieces: Bitboard) -> Self {
        Self::from_joined(position, tier.flood(seeds, pieces))
    }

    /// The mover's and the opponent's.
    #[inline(always)]
    pub fn both<T: Tier>(tier: T, position: &Position) -> [Self; 2] {
        let [ours, theirs] = tier.floods([position.edges(); 2], position.both_road_pieces());
        [Self::from_joined(position, ours), Self::from_joined(position, theirs)]
    }

    #[inline(always)]
    fn from_joined(position: &Position, joined: [Bitboard; 4]) -> Self {
        let mut frontier = position.edges();
        for (frontier, joined) in frontier.iter_mut().zip(joined) {
            *frontier |= neighbours(joined) & position.board();
        }
        Self { joined, frontier }
    }

    /// What is left at most once `square` is lost.
    #[inline(always)]
    pub fn without(&self, position: &Position, square: Square) -> Self {
        let mut joined = self.joined;
        for side in &mut joined {
            *side &= !square.bit();
        }
        Self::from_joined(position, joined)
    }

    #[inline(always)]
    pub fn is_complete(&self) -> bool {
        spanning(self.joined) != 0
    }

    /// The squares, empty or not, where one more road piece would complete a road.
    #[inline(always)]
    pub fn gaps(&self) -> Bitboard {
        spanning(self.frontier)
    }

    /// Whether new road pieces on `squares` touch two opposite frontiers, as a new road must.
    #[inline(always)]
    pub fn could_be_bridged_by(&self, squares: Bitboard) -> bool {
        let [bottom, top, left, right] = self.frontier;
        (squares & bottom).min(squares & top) | (squares & left).min(squares & right) != 0
    }
}

/// The squares that are in the sets of two opposite edges.
#[inline(always)]
pub fn spanning([bottom, top, left, right]: [Bitboard; 4]) -> Bitboard {
    bottom & top | left & right
}

impl Position {
    /// The mover's and the opponent's.
    #[inline(always)]
    pub fn both_road_pieces(&self) -> [Bitboard; 2] {
        [self.road_pieces(self.to_move()), self.road_pieces(!self.to_move())]
    }

    /// The groups among `pieces` that link opposite edges.
    #[inline(always)]
    pub fn road_among<T: Tier>(&self, tier: T, pieces: Bitboard) -> Bitboard {
        spanning(tier.flood(self.edges(), pieces))
    }

    #[inline(always)]
    pub fn has_road<T: Tier>(&self, tier: T, color: Color) -> bool {
        self.is_road(tier, self.road_pieces(color))
    }

    #[inline(always)]
    pub fn is_road<T: Tier>(&self, tier: T, pieces: Bitboard) -> bool {
        // A road has a piece on every rank or on every file, which few positions do.
        let files = pieces | pieces >> 32;
        let files = files | files >> 16;
        let every_file = (files | files >> 8) as u8 == self.board() as u8;
        let low_bits = 0x7f7f_7f7f_7f7f_7f7f;
        let every_rank = (((pieces & low_bits) + low_bits) | pieces) >> 7 & self.edges[2] == self.edges[2];
        (every_file | every_rank) && self.road_among(tier, pieces) != 0
    }
}
