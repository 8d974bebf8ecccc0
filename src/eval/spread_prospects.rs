//! How near one colour is to a road that a spread completes. These are estimates: `Position::road_in_one` is exact.

use crate::board::bitboard::{neighbours, shift, steps, tally};
use crate::board::{Bitboard, Color, Direction, Position, Roads};
use crate::cpu::Tier;

/// The squares, empty or not, where a road piece would leave one capture to go: the mover's and the opponent's.
#[inline(always)]
pub fn capture_builders<T: Tier>(tier: T, position: &Position, [ours, theirs]: &[Roads; 2]) -> [Bitboard; 2] {
    let us = position.to_move();
    let far = [past_captures(position, us, ours), past_captures(position, !us, theirs)];
    let joined = tier.floods(far, position.both_road_pieces());
    [builders(ours, far[0], joined[0]), builders(theirs, far[1], joined[1])]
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

/// The squares from which a line of road pieces would complete a road: one of two squares, of three and of four.
/// Each has a set for either player and axis, as that fills a vector.
#[derive(Default)]
pub struct Launches([[Bitboard; 4]; 3]);

impl Launches {
    #[inline(always)]
    pub fn new(position: &Position, roads: &[Roads; 2]) -> Self {
        let (ours, theirs) = (roads[0].frontier, roads[1].frontier);
        let ends = [[ours[0], ours[2], theirs[0], theirs[2]], [ours[1], ours[3], theirs[1], theirs[3]]];
        let (open, mut launches) = (position.board() & !position.nobles(), Self::default());
        // A loop would choose the shift at run time.
        launches.add(ends, open, Direction::Up);
        launches.add(ends, open, Direction::Down);
        launches.add(ends, open, Direction::Right);
        launches.add(ends, open, Direction::Left);
        launches
    }

    #[inline(always)]
    fn add(&mut self, ends: [[Bitboard; 4]; 2], open: Bitboard, direction: Direction) {
        let mut touching = ends;
        for found in &mut self.0 {
            for lane in 0..4 {
                for end in 0..2 {
                    touching[end][lane] = ends[end][lane] | shift(touching[end][lane] & open, direction);
                }
                found[lane] |= touching[0][lane] & touching[1][lane];
            }
        }
    }

    /// `side` is 0 for the mover.
    #[inline(always)]
    pub fn of(&self, side: usize) -> [Bitboard; 3] {
        let either_axis = |length: usize| self.0[length][2 * side] | self.0[length][2 * side + 1];
        [either_axis(0), either_axis(1), either_axis(2)]
    }
}

#[cfg(test)]
mod tests {
    use super::{Launches, capture_builders};
    use crate::board::bitboard::squares;
    use crate::board::testing::rules;
    use crate::board::{Bitboard, Position, Roads};
    use crate::cpu::Portable;
    use crate::notation::tps;

    /// The mover's builders and launches.
    fn ours(text: &str) -> (Bitboard, [Bitboard; 3]) {
        let position = Position::from_setup(&tps::parse(text).unwrap(), rules(5, 0)).unwrap();
        let roads = Roads::both(Portable, &position);
        (capture_builders(Portable, &position, &roads)[0], Launches::new(&position, &roads).of(0))
    }

    fn has(set: Bitboard, name: &str) -> bool {
        squares(set).any(|square| square.to_string() == name)
    }

    #[test]
    fn a_capture_counts_only_with_a_piece_to_spare() {
        // After d1, White's first rank lacks only c1.
        assert!(has(ours("x5/x5/x5/x2,1,x2/1,1,2,x,1 1 6").0, "d1"));
        assert!(!has(ours("x5/x5/x5/x5/1,1,2,x,1 1 6").0, "d1"));
        assert!(!has(ours("x5/x5/x5/x2,1,x2/1,1,2S,x,1 1 6").0, "d1"));
        assert!(has(ours("x5/x5/x5/x2,1C,x2/1,1,2S,x,1 1 6").0, "d1"));
    }

    #[test]
    fn a_launch_needs_a_long_enough_open_line() {
        let lines = |text: &str| ours(text).1.map(|set| has(set, "c1"));
        assert_eq!(lines("x5/x5/x5/x5/1,1,x2,1 1 6"), [true; 3]);
        assert_eq!(lines("x5/x5/x5/x5/1,1,x3 1 6"), [false, true, true]);
        assert_eq!(lines("x5/x5/x5/x5/1,1,x,2S,x 1 6"), [false; 3]);
    }
}
