//! One road picked out of its group, for showing to people.

use super::bitboard::{first, neighbours};
use super::{Bitboard, Color, Position, Square};

impl Position {
    /// A shortest road of `color`'s, in order from rank 1 or from file a.
    pub fn shortest_road(&self, color: Color) -> Option<Vec<Square>> {
        let ([bottom, top, left, right], pieces) = (self.edges(), self.road_pieces(color));
        let roads = [shortest_path(pieces, bottom, top), shortest_path(pieces, left, right)];
        roads.into_iter().flatten().min_by_key(Vec::len)
    }
}

/// Searches breadth first from `goal`, and walks back through the waves.
fn shortest_path(pieces: Bitboard, start: Bitboard, goal: Bitboard) -> Option<Vec<Square>> {
    let (mut waves, mut wave, mut unseen) = (Vec::new(), pieces & goal, pieces);
    while wave & start == 0 {
        if wave == 0 {
            return None;
        }
        waves.push(wave);
        unseen &= !wave;
        wave = neighbours(wave) & unseen;
    }
    let step = |square: &Square| Some(first(waves.pop()? & neighbours(square.bit())));
    Some(std::iter::successors(Some(first(wave & start)), step).collect())
}
