//! The policy network's inputs about squares, worked out for the whole board at once.

use super::influence::Influence;
use super::inputs::{contact, flanks, line, long_range, place, road_roles, stakes, surroundings};
use crate::board::bitboard::{FILE_A, RANK_1, neighbours, shift, steps, tally};
use crate::board::{Bitboard, Color, Direction, Move, Position, Square, rays};
use crate::cpu::{Plane, Tier};
use crate::eval::RoadFeatures;
use crate::eval::nnue::patterns::Patterns;
use crate::eval::survey::Survey;

/// What the rows of many moves are read from.
pub struct View<'a> {
    pub position: &'a Position,
    pub road_features: &'a RoadFeatures,
    pub stacks: Influence,
    /// Where the last move ended; empty after a pass.
    pub previous: Bitboard,
    pub patterns: &'a Patterns,
    /// The squares off the edge, and those further in still.
    pub inland: [Bitboard; 2],
    /// The `tally` of the mover's road pieces beside each square.
    pub road_contacts: [Bitboard; 3],
    /// For each rank and each file: its places in the groups `line` and `flanks`.
    lines: [[[u8; 2]; 8]; 2],
    /// Each square's place in the groups that `rows` names, in that order.
    places: [Plane; 6],
}

/// Each square's place in an input group. An index is the number of its sets that hold the square, and is
/// named by the group's row for an index of 1 there and 0 elsewhere.
macro_rules! places {
    ($tier:ident, $first:expr; $($row:expr => $sets:expr,)*) => {
        Plane::default() $(+ $crate::eval::surroundings::graded($tier, $sets, ($row - $first) as u8))*
    };
}

pub(super) use places;

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new<T: Tier>(
        tier: T,
        position: &'a Position,
        road_features: &'a RoadFeatures,
        survey: &'a Survey,
    ) -> Self {
        let (us, stacks) = (position.to_move(), Influence::of(position, &survey.stacks));
        let previous =
            if road_features.previous == Move::NONE { 0 } else { road_features.previous.destination().bit() };
        let in_line = if previous == 0 { 0 } else { rays::cross(road_features.previous.destination(), 7) };
        let [bottom, top, left, right] = position.edges();
        let [off_edge, central, _] = further_than(bottom | top | left | right);
        let (inland, road_contacts) = ([off_edge, central], tally(steps(position.road_pieces(us))));
        let filled = position.occupied().count_ones() * 4 / position.board().count_ones();
        let stage = if position.in_swap() { position.ply() } else { 2 + filled };
        let places = [
            places! { tier, road_roles(0, 0, 0);
                road_roles(1, 0, 0) => road_features.ours.roles(),
                road_roles(0, 1, 0) => road_features.theirs.roles(),
                road_roles(0, 0, 1) => further_than(previous),
            },
            places! { tier, surroundings(0, 0, 0, 0);
                surroundings(1, 0, 0, 0) => diagonals(position.owned(us)),
                surroundings(0, 1, 0, 0) => diagonals(position.owned(!us)),
                surroundings(0, 0, 1, 0) => [stacks.reached[0].0[0]],
                surroundings(0, 0, 2, 0) => [stacks.reached[1].0[0]],
                surroundings(0, 0, 0, 1) => [stacks.beside_big[0]],
                surroundings(0, 0, 0, 2) => [stacks.beside_big[1]],
            },
            places! { tier, stakes(0, 0, 0, 0, 0);
                stakes(1, 0, 0, 0, 0) => stacks.swept[1].0,
                stakes(0, 1, 0, 0, 0) => [stacks.swept[0].0[0]],
                stakes(0, 0, 1, 0, 0) => stacks.beside_friends[1].0,
                stakes(0, 0, 0, 1, 0) => stacks.beside_captives[1].0,
                stakes(0, 0, 0, 0, 1) => stacks.beside_captives[0].0,
            },
            places! { tier, place(0, 0, 0, 0);
                place(stage, 0, 0, 0) => [Bitboard::MAX],
                place(0, 1, 0, 0) => inland,
                place(0, 0, 1, 0) => further_than((bottom | top) & (left | right)),
                place(0, 0, 0, 1) => [in_line],
            },
            places! { tier, contact(0, 0, 0, 0, 0);
                contact(1, 0, 0, 0, 0) => road_contacts,
                contact(0, 1, 0, 0, 0) => tally(steps(position.road_pieces(!us))),
                contact(0, 0, 1, 0, 0) => [neighbours(position.owned(us) & position.nobles())],
                contact(0, 0, 0, 1, 0) => [neighbours(position.owned(!us) & position.walls())],
                contact(0, 0, 0, 0, 1) => [neighbours(position.owned(!us) & position.caps())],
            },
            places! { tier, long_range(0, 0, 0, 0);
                long_range(1, 0, 0, 0) => across_gaps(position, us),
                long_range(0, 1, 0, 0) => across_gaps(position, !us),
                long_range(0, 0, 1, 0) => stacks.reached[0].0,
                long_range(0, 0, 0, 1) => stacks.reached[1].0,
            },
        ];
        let (patterns, lines) = (&survey.patterns, lines(position));
        Self { position, road_features, stacks, previous, patterns, inland, road_contacts, lines, places }
    }

    /// The rows of a square that a piece arrives on.
    #[inline(always)]
    pub fn rows(&self, square: Square) -> [usize; 10] {
        let (rank, file) = (self.lines[0][square.rank() as usize], self.lines[1][square.file() as usize]);
        let at = |plane: &Plane| plane.0[square.index()] as usize;
        let step = flanks(0, 1, 0) - flanks(0, 0, 0);
        [
            line(0, 0, 0) + rank[0] as usize,
            line(0, 0, 0) + file[0] as usize,
            flanks(0, 0, 0) + rank[1] as usize + step * at(&self.patterns.views[0]),
            flanks(0, 0, 0) + file[1] as usize + step * at(&self.patterns.views[1]),
            road_roles(0, 0, 0) + at(&self.places[0]),
            surroundings(0, 0, 0, 0) + at(&self.places[1]),
            stakes(0, 0, 0, 0, 0) + at(&self.places[2]),
            place(0, 0, 0, 0) + at(&self.places[3]),
            contact(0, 0, 0, 0, 0) + at(&self.places[4]),
            long_range(0, 0, 0, 0) + at(&self.places[5]),
        ]
    }
}

/// The squares more than none, one and two steps from `set`.
#[inline(always)]
fn further_than(set: Bitboard) -> [Bitboard; 3] {
    let near = set | neighbours(set);
    [!set, !near, !(near | neighbours(near))]
}

/// The squares with one of `pieces` or more on a diagonal, and two or more.
#[inline(always)]
fn diagonals(pieces: Bitboard) -> [Bitboard; 2] {
    let [_, _, right, left] = steps(pieces);
    let [one, two, _] = tally([left << 8, left >> 8, right << 8, right >> 8]);
    [one, two]
}

/// The squares that one empty square parts from one of `color`'s road pieces or more, and two or more.
#[inline(always)]
fn across_gaps(position: &Position, color: Color) -> [Bitboard; 2] {
    let mut sets = steps(position.road_pieces(color));
    for (set, direction) in sets.iter_mut().zip(Direction::ALL) {
        *set = shift(*set & position.empty(), direction);
    }
    let [one, two, _] = tally(sets);
    [one, two]
}

#[inline(always)]
fn lines(position: &Position) -> [[[u8; 2]; 8]; 2] {
    let (us, size) = (position.to_move(), position.size() as usize);
    let (ours, theirs) = (position.road_pieces(us), position.road_pieces(!us));
    let mut lines = [[[0; 2]; 8]; 2];
    for (axis, (first, step)) in lines.iter_mut().zip([(RANK_1, 8), (FILE_A, 1)]) {
        for (index, rows) in axis.iter_mut().enumerate() {
            let mask = first << (step * index);
            let count = (ours & mask).count_ones();
            let row =
                line(count, (theirs & mask).count_ones(), index.min(size.wrapping_sub(1 + index)) as u32);
            *rows = [(row - line(0, 0, 0)) as u8, (flanks(0, 0, count) - flanks(0, 0, 0)) as u8];
        }
    }
    lines
}
