//! How near one colour is to a road that a spread completes. These are estimates: `Position::road_in_one` is exact.

use crate::board::bitboard::{neighbours, shift, steps, tally};
use crate::board::{Bitboard, Color, Direction, Position, Roads};
use crate::cpu::Tier;

#[derive(Clone, Copy, Debug)]
pub struct SpreadProspects {
    /// Squares, empty or not, where a road piece would leave one capture to go.
    pub builders: Bitboard,
    /// The squares from which a line of road pieces would complete a road: one of two squares, of three and of four.
    pub launches: [Bitboard; 3],
}

impl SpreadProspects {
    /// The mover's and the opponent's.
    #[inline(always)]
    pub fn both<T: Tier>(tier: T, position: &Position, [ours, theirs]: &[Roads; 2]) -> [Self; 2] {
        let us = position.to_move();
        let far = [past_captures(position, us, ours), past_captures(position, !us, theirs)];
        let joined = tier.floods(far, position.both_road_pieces());
        let [our_launches, their_launches] = launches(position, ours.frontier, theirs.frontier);
        [
            Self { builders: builders(ours, far[0], joined[0]), launches: our_launches },
            Self { builders: builders(theirs, far[1], joined[1]), launches: their_launches },
        ]
    }
}

/// The frontiers, one capture further on. The captor must be one that the joined pieces can spare.
#[inline(always)]
fn past_captures(position: &Position, color: Color, roads: &Roads) -> [Bitboard; 4] {
    let (pieces, edges, mut far) = (position.road_pieces(color), position.edges(), roads.frontier);
    let crushed = neighbours(pieces & position.caps()) & position.walls();
    for (side, far) in far.iter_mut().enumerate() {
        let joined = roads.joined[side];
        let [once, twice, _] = tally(steps(joined));
        // A joined piece is spare if another one, or the edge, touches the square too.
        let by_joined = twice | once & edges[side];
        let by_others = neighbours(pieces & !joined & !roads.joined[side ^ 1]);
        *far |= neighbours(*far & ((by_joined | by_others) & position.flats(!color) | crushed));
    }
    far
}

#[inline(always)]
fn builders(roads: &Roads, far: [Bitboard; 4], joined: [Bitboard; 4]) -> Bitboard {
    let mut builders = 0;
    for side in 0..4 {
        builders |= (far[side] | neighbours(joined[side])) & roads.frontier[side ^ 1];
    }
    builders
}

/// Takes both players' frontiers at once, as that fills a vector.
#[inline(always)]
pub fn launches(position: &Position, ours: [Bitboard; 4], theirs: [Bitboard; 4]) -> [[Bitboard; 3]; 2] {
    let ends = [[ours[0], ours[2], theirs[0], theirs[2]], [ours[1], ours[3], theirs[1], theirs[3]]];
    let (open, mut found) = (position.board() & !position.nobles(), [[0; 4]; 3]);
    for direction in Direction::ALL {
        let mut touching = ends;
        for found in &mut found {
            for lane in 0..4 {
                for end in 0..2 {
                    touching[end][lane] = ends[end][lane] | shift(touching[end][lane] & open, direction);
                }
                found[lane] |= touching[0][lane] & touching[1][lane];
            }
        }
    }
    let [two, three, four] = found;
    [
        [two[0] | two[1], three[0] | three[1], four[0] | four[1]],
        [two[2] | two[3], three[2] | three[3], four[2] | four[3]],
    ]
}

#[cfg(test)]
mod tests {
    use super::SpreadProspects;
    use crate::board::bitboard::squares;
    use crate::board::testing::rules;
    use crate::board::{Bitboard, Position, Roads};
    use crate::cpu::Portable;
    use crate::notation::tps;

    fn ours(text: &str) -> SpreadProspects {
        let position = Position::from_setup(&tps::parse(text).unwrap(), rules(5, 0)).unwrap();
        SpreadProspects::both(Portable, &position, &Roads::both(Portable, &position))[0]
    }

    fn has(set: Bitboard, name: &str) -> bool {
        squares(set).any(|square| square.to_string() == name)
    }

    #[test]
    fn a_capture_counts_only_with_a_piece_to_spare() {
        // After d1, White's first rank lacks only c1.
        assert!(has(ours("x5/x5/x5/x2,1,x2/1,1,2,x,1 1 6").builders, "d1"));
        assert!(!has(ours("x5/x5/x5/x5/1,1,2,x,1 1 6").builders, "d1"));
        assert!(!has(ours("x5/x5/x5/x2,1,x2/1,1,2S,x,1 1 6").builders, "d1"));
        assert!(has(ours("x5/x5/x5/x2,1C,x2/1,1,2S,x,1 1 6").builders, "d1"));
    }

    #[test]
    fn a_launch_needs_a_long_enough_open_line() {
        let lines = |text: &str| ours(text).launches.map(|set| has(set, "c1"));
        assert_eq!(lines("x5/x5/x5/x5/1,1,x2,1 1 6"), [true; 3]);
        assert_eq!(lines("x5/x5/x5/x5/1,1,x3 1 6"), [false, true, true]);
        assert_eq!(lines("x5/x5/x5/x5/1,1,x,2S,x 1 6"), [false; 3]);
    }
}
