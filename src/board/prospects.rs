//! How near one colour is to a road, counted in placements on empty squares.

use super::bitboard::neighbours;
use super::roads::spanning;
use super::{Bitboard, Color, Position, Roads};
use crate::cpu::Tier;

#[derive(Clone, Copy, Debug, Default)]
pub struct Prospects {
    /// Squares, empty or not, where one road piece would complete a road.
    pub gaps: Bitboard,
    /// Squares, empty or not, where a road piece would leave one placement to go.
    pub builders: Bitboard,
    /// Squares, empty or not, in the middle of a road that needs them and two placements.
    pub links: Bitboard,
    /// Placements needed, up and across. `FAR` stands for that many or more.
    pub distances: [u8; 2],
}

impl Prospects {
    pub const FAR: u8 = 4;

    #[inline(always)]
    pub fn of<T: Tier>(tier: T, position: &Position, color: Color, roads: &Roads) -> Self {
        let far = beyond(roads, position.empty());
        Self::from_floods(position, roads, far, tier.flood(far, position.road_pieces(color)))
    }

    /// The mover's and the opponent's, if each could place on its `open` squares.
    #[inline(always)]
    pub fn both<T: Tier>(
        tier: T,
        position: &Position,
        [ours, theirs]: &[Roads; 2],
        open: [Bitboard; 2],
    ) -> [Self; 2] {
        let far = [beyond(ours, open[0]), beyond(theirs, open[1])];
        let joined = tier.floods(far, position.both_road_pieces());
        [
            Self::from_floods(position, ours, far[0], joined[0]),
            Self::from_floods(position, theirs, far[1], joined[1]),
        ]
    }

    #[inline(always)]
    fn from_floods(
        position: &Position,
        roads: &Roads,
        mut far: [Bitboard; 4],
        joined: [Bitboard; 4],
    ) -> Self {
        let (near, empty) = (roads.frontier, position.empty());
        for (side, joined) in far.iter_mut().zip(joined) {
            *side = (*side | neighbours(joined)) & position.board();
        }
        let builders = [near[0] & far[1] | far[0] & near[1], near[2] & far[3] | far[2] & near[3]];
        let mut distances = [Self::FAR; 2];
        for (axis, distance) in distances.iter_mut().enumerate() {
            let (from, to) = (2 * axis, 2 * axis + 1);
            for squares in [near[from] & near[to], builders[axis], far[from] & far[to]] {
                *distance -= (squares & empty != 0) as u8;
            }
        }
        Self { gaps: roads.gaps(), builders: builders[0] | builders[1], links: spanning(far), distances }
    }

    /// The sets that `role` counts.
    #[inline(always)]
    pub fn roles(&self) -> [Bitboard; 3] {
        [self.gaps, self.builders, self.links]
    }

    /// How near the best of `squares` is to making a road: 3 completes one, and 0 is far off.
    #[inline(always)]
    pub fn role(&self, squares: Bitboard) -> u32 {
        // Each of these sets holds the one before it.
        (squares & self.gaps != 0) as u32
            + (squares & self.builders != 0) as u32
            + (squares & self.links != 0) as u32
    }

    #[inline(always)]
    pub fn distance(&self) -> u8 {
        self.distances[0].min(self.distances[1])
    }
}

/// The frontiers, one placement further on.
#[inline(always)]
fn beyond(roads: &Roads, open: Bitboard) -> [Bitboard; 4] {
    let mut far = roads.frontier;
    for side in &mut far {
        *side |= neighbours(*side & open);
    }
    far
}
