//! What the ranking network is told about a move. Changing any of it needs a new input set in `weights`.
//!
//! A move is a sum of rows. Moves that share a square or a path share that part of the sum. No row
//! depends on the board's size or orientation.

use super::Outlook;
use super::input_groups::{centred, countdown, input_groups};
use super::stack_inputs::force;
use crate::board::bitboard::{FILE_A, RANK_1, neighbours, squares};
use crate::board::{Bitboard, Color, Direction, Holding, Kind, Move, Position, Square, rays};

/// One output for each kind placed, then one for each kind on top of a spread.
pub const HEADS: usize = 6;

input_groups! {
    ROWS;
    our_race(reserve: 8, half_flats: 9)
    their_race(reserve: 8, threatened: 2, in_swap: 2)
    road_race(ours: 4, theirs: 4, empty_squares: 8)
    line(ours: 6, theirs: 6, from_edge: 4)
    flanks(lower: 10, higher: 10, ours_in_line: 4)
    road_roles(ours: 4, theirs: 4, from_previous: 4)
    surroundings(our_diagonals: 3, their_diagonals: 3, reached_by: 4, beside_stack_of: 4)
    placed(kind: 3, our_caps: 2, their_caps: 2)
    origin(top: 3, hand: 6, attacked: 3, road_neighbours: 4)
    origin_role(top: 3, their_role: 4, beside_previous: 2, from_edge: 3)
    target(top: 3, content: 10, ours: 4, theirs: 4)
    path(steps: 4, our_role: 4, their_role: 4, covers_previous: 2)
    flat_swing(top: 3, swing: 11, origin_shows: 3, under_top: 3)
    trail(ours_shown: 4, theirs_shown: 3, left_behind: 4, last_drop: 4)
    // Input set 1 ends here.
    best_swings(ours: 5, theirs: 5)
    stakes(their_swing: 3, our_swing: 2, their_friends: 3, their_captives: 3, our_captives: 3)
    origin_stack(top: 3, friends: 4, captives: 4, attacker: 3, their_swing: 3)
    aftermath(captives_at_end: 5, attacker_at_end: 3, ours_left: 4, origin_shows: 3)
}

pub fn rows_in_first_set() -> usize {
    best_swings(0, 0)
}

/// Adds rows up: as numbers in play, and as lists in training.
pub trait RowSums {
    type Sum: Copy;
    fn zero(&self) -> Self::Sum;
    fn plus_row(&self, sum: Self::Sum, row: usize) -> Self::Sum;
    fn plus(&self, left: Self::Sum, right: Self::Sum) -> Self::Sum;
    fn finish(&mut self, mv: Move, sum: Self::Sum, head: usize);
}

/// Describes the placements on the first zone, and the spreads that touch the second.
/// Every sum starts with the same four rows, which describe the position.
#[inline(always)]
pub fn describe<S: RowSums>(
    position: &Position,
    outlook: &Outlook,
    zones: (Bitboard, Bitboard),
    sums: &mut S,
) {
    let us = position.to_move();
    let view = View::new(position, outlook);
    let (ours, theirs) = (position.reserve(us), position.reserve(!us));
    let distances = [outlook.ours.distance() as u32 - 1, outlook.theirs.distance() as u32 - 1];
    let mut context = sums
        .plus_row(sums.zero(), our_race(countdown(ours.total()), centred(position.half_flat_lead(us), 4)));
    context = sums.plus_row(
        context,
        their_race(countdown(theirs.total()), outlook.threat.is_some().into(), position.in_swap().into()),
    );
    context = sums
        .plus_row(context, road_race(distances[0], distances[1], countdown(position.empty().count_ones())));
    context = sums.plus_row(context, best_swings(view.best_swings[0], view.best_swings[1]));

    let movable = if position.in_swap() { 0 } else { position.owned(us) };
    let placements = position.empty() & zones.0;
    let mut by_square = [context; 64];
    for square in squares((placements | neighbours(movable) | view.reached[0]) & position.board()) {
        let [a, b, c, d, e, f, g] = view.rows(square);
        let lines = sums.plus_row(sums.plus_row(sums.plus_row(sums.plus_row(context, a), b), c), d);
        by_square[square.index()] = sums.plus_row(sums.plus_row(sums.plus_row(lines, e), f), g);
    }
    for (kind, available) in Kind::ALL.into_iter().zip(position.placeable_kinds()) {
        let piece = sums.plus_row(sums.zero(), placed(kind as u32, ours.caps.into(), theirs.caps.into()));
        for square in squares(if available { placements } else { 0 }) {
            sums.finish(
                Move::place(square, kind),
                sums.plus(by_square[square.index()], piece),
                kind as usize,
            );
        }
    }
    for from in squares(movable) {
        view.describe_spreads(from, zones.1, &by_square, sums);
    }
}

// A square's content is 0 when empty. Pieces are 2 to 5 for the mover and 6 to 9 for the opponent: a lone flat, a
// wall, a capstone, and a flat on a stack.
const OFF_BOARD: u8 = 1;
const PADDED_WIDTH: usize = 10;

/// Two sets of squares, the second inside the first.
#[derive(Clone, Copy, Default)]
struct Grades([Bitboard; 2]);

impl Grades {
    #[inline(always)]
    fn raise(&mut self, squares: Bitboard, grade: u32) {
        self.0[0] |= if grade >= 1 { squares } else { 0 };
        self.0[1] |= if grade >= 2 { squares } else { 0 };
    }

    #[inline(always)]
    fn at(self, square: Square) -> u32 {
        ((self.0[0] >> square.index() & 1) + (self.0[1] >> square.index() & 1)) as u32
    }
}

/// What the rows of many moves are read from. Pairs are the mover's first.
struct View<'a> {
    position: &'a Position,
    outlook: &'a Outlook,
    /// With a border all round.
    contents: [u8; 128],
    /// For each rank and each file: the mover's road pieces on it, and its `line` row.
    lines: [[(u8, u16); 8]; 2],
    /// The squares that stacks of two or more can reach.
    reached: [Bitboard; 2],
    /// The squares beside flat-topped stacks of three or more.
    beside_big: [Bitboard; 2],
    best_swings: [u32; 2],
    /// The lanes of spreads that win two flats or more, and three or more.
    swept: [Grades; 2],
    /// The squares beside flat-topped stacks with one friend or more, and two or more.
    beside_friends: [Grades; 2],
    /// The same for captives.
    beside_captives: [Grades; 2],
    previous: Square,
}

impl<'a> View<'a> {
    #[inline(always)]
    fn new(position: &'a Position, outlook: &'a Outlook) -> Self {
        let (us, size) = (position.to_move(), position.size() as usize);
        let mut view = Self {
            position,
            outlook,
            contents: [OFF_BOARD; 128],
            lines: [[(0, 0); 8]; 2],
            reached: [0; 2],
            beside_big: [0; 2],
            best_swings: [0; 2],
            swept: Default::default(),
            beside_friends: Default::default(),
            beside_captives: Default::default(),
            previous: outlook.previous.destination(),
        };
        let (ours, theirs) = (position.road_pieces(us), position.road_pieces(!us));
        let stacked = position.tall() & !position.nobles();
        for rank in 0..size {
            // Spreads the eight bits of this rank over eight bytes.
            let bytes = |set: Bitboard| {
                let spread = ((set >> (8 * rank) & 0xff) * FILE_A) & 0x8040_2010_0804_0201;
                (spread + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & FILE_A
            };
            let contents = 2 * bytes(position.occupied())
                + 4 * bytes(position.owned(!us))
                + bytes(position.walls() | stacked)
                + 2 * bytes(position.caps() | stacked)
                + bytes(!position.board());
            view.contents[(rank + 1) * PADDED_WIDTH + 1..][..8].copy_from_slice(&contents.to_le_bytes());
            for (axis, mask) in [RANK_1 << (8 * rank), FILE_A << rank].into_iter().enumerate() {
                let count = (ours & mask).count_ones();
                let row = line(count, (theirs & mask).count_ones(), rank.min(size - 1 - rank) as u32);
                view.lines[axis][rank] = (count as u8, row as u16);
            }
        }
        for from in squares(position.tall()) {
            let side = (position.owned(!us) >> from.index() & 1) as usize;
            let holding = Holding::of(position, Color::from_bit(us as u32 ^ side as u32), from);
            let beside = neighbours(from.bit() & stacked);
            view.reached[side] |= holding.range();
            view.beside_big[side] |= if position.height(from) >= 3 { beside } else { 0 };
            view.best_swings[side] = view.best_swings[side].max(holding.swing());
            for (lane, swing) in holding.lanes {
                view.swept[side].raise(lane, swing.saturating_sub(1));
            }
            view.beside_friends[side].raise(beside, holding.friends);
            view.beside_captives[side].raise(beside, holding.captives);
        }
        view
    }

    #[inline(always)]
    fn content(&self, square: Square, offset: isize) -> u32 {
        let index = (square.rank() as usize + 1) * PADDED_WIDTH + square.file() as usize + 1;
        self.contents[index.wrapping_add_signed(offset) % 128] as u32
    }

    /// The rows of a square that a piece arrives on.
    #[inline(always)]
    fn rows(&self, square: Square) -> [usize; 7] {
        let (position, bit) = (self.position, square.bit());
        let (rank, file) = (self.lines[0][square.rank() as usize], self.lines[1][square.file() as usize]);
        let (left, right) = (self.content(square, -1), self.content(square, 1));
        let (below, above) =
            (self.content(square, -(PADDED_WIDTH as isize)), self.content(square, PADDED_WIDTH as isize));
        let sideways = neighbours(bit) & RANK_1 << (8 * square.rank());
        let diagonals = sideways << 8 | sideways >> 8;
        let count_diagonals = |color: Color| (diagonals & position.owned(color)).count_ones();
        let sides = |sets: [Bitboard; 2]| (sets[0] & bit != 0) as u32 + 2 * (sets[1] & bit != 0) as u32;
        let us = position.to_move();
        [
            rank.1 as usize,
            file.1 as usize,
            flanks(left.min(right), left.max(right), rank.0.into()),
            flanks(below.min(above), below.max(above), file.0.into()),
            road_roles(
                self.outlook.ours.role(bit),
                self.outlook.theirs.role(bit),
                self.steps_from_previous(square),
            ),
            surroundings(
                count_diagonals(us),
                count_diagonals(!us),
                sides(self.reached),
                sides(self.beside_big),
            ),
            stakes(
                self.swept[1].at(square),
                self.swept[0].at(square),
                self.beside_friends[1].at(square),
                self.beside_captives[1].at(square),
                self.beside_captives[0].at(square),
            ),
        ]
    }

    /// After a pass, every square counts as far away.
    #[inline(always)]
    fn steps_from_previous(&self, square: Square) -> u32 {
        let steps =
            square.file().abs_diff(self.previous.file()) + square.rank().abs_diff(self.previous.rank());
        if self.outlook.previous == Move::NONE { 3 } else { steps as u32 }
    }

    #[inline(always)]
    fn describe_spreads<S: RowSums>(
        &self,
        from: Square,
        zone: Bitboard,
        by_square: &[S::Sum; 64],
        sums: &mut S,
    ) {
        let (position, outlook) = (self.position, self.outlook);
        let us = position.to_move();
        let (hand, free, top) =
            (position.hand(from), position.free_steps(from), position.top_kind(from) as u32);
        let (ours, theirs) = (position.pieces_of(us, from) >> 1, position.pieces_of(!us, from) >> 1);
        let (enemies, last) = (neighbours(from.bit()) & position.owned(!us), position.size() - 1);
        let attacked = force(position, enemies);
        let road_neighbours = (neighbours(from.bit()) & position.road_pieces(us)).count_ones();
        let from_edge = from.file().min(from.rank()).min(last - from.file().max(from.rank()));
        let beside_previous = self.steps_from_previous(from) == 1;
        let start = sums.plus_row(sums.zero(), origin(top, hand - 1, attacked, road_neighbours));
        let start = sums.plus_row(
            start,
            origin_role(top, outlook.theirs.role(from.bit()), beside_previous.into(), from_edge.into()),
        );
        let start = sums.plus_row(
            start,
            origin_stack(top, ours.count_ones(), theirs.count_ones(), attacked, self.swept[1].at(from)),
        );
        for direction in Direction::ALL {
            let free = free[direction as usize];
            for steps in 1..position.reach(from, direction, free) + 1 {
                let (entered, to) = (rays::segment(from, direction, steps), from.step(direction, steps));
                if (from.bit() | entered) & zone == 0 {
                    continue;
                }
                let (ours_there, theirs_there) = (position.pieces_of(us, to), position.pieces_of(!us, to));
                let content = self.content(to, 0);
                let our_role = outlook.ours.role(entered & !position.road_pieces(us));
                let covers_previous = outlook.previous != Move::NONE && entered & self.previous.bit() != 0;
                let mut shared = sums.plus(by_square[to.index()], start);
                shared = sums.plus_row(
                    shared,
                    target(top, content, ours_there.count_ones(), theirs_there.count_ones()),
                );
                shared = sums.plus_row(
                    shared,
                    path(steps - 1, our_role, outlook.theirs.role(entered), covers_previous.into()),
                );
                let covered = (entered & position.flats(!us)).count_ones() as i32
                    - (entered & position.flats(us)).count_ones() as i32;
                let attacker_at_end = force(position, neighbours(to.bit()) & position.owned(!us) & !entered)
                    * (top == 0) as u32;
                let lone_top = (steps > free as u32) as u32;
                for &pattern in rays::patterns(hand, steps) {
                    let (mv, pattern) = (Move::spread(from, direction, pattern), pattern as u32);
                    if pattern & lone_top != lone_top {
                        continue;
                    }
                    // Each drop but the last, and the origin, shows the piece under a pattern bit.
                    let (ours_shown, theirs_shown) =
                        ((pattern & ours).count_ones(), (pattern & theirs).count_ones());
                    let swing = centred(covered + ours_shown as i32 - theirs_shown as i32, 5);
                    let origin_shows =
                        (ours >> (mv.carried() - 1) & 1) + 2 * (theirs >> (mv.carried() - 1) & 1);
                    let under_top = if pattern & 1 != 0 {
                        (ours_there & 1) + 2 * (theirs_there & 1)
                    } else {
                        1 + (theirs & 1)
                    };
                    let left_behind = position.height(from) - mv.carried();
                    let sum = sums.plus_row(shared, flat_swing(top, swing, origin_shows, under_top));
                    let sum = sums.plus_row(
                        sum,
                        trail(ours_shown, theirs_shown, left_behind, pattern.trailing_zeros()),
                    );
                    // The last drop is the top and the pieces under it as far as the lowest pattern bit.
                    let captives_at_end =
                        theirs_there.count_ones() + (theirs & (pattern - 1) & !pattern).count_ones();
                    let ours_left = (ours >> (mv.carried() - 1)).count_ones();
                    let sum = sums
                        .plus_row(sum, aftermath(captives_at_end, attacker_at_end, ours_left, origin_shows));
                    sums.finish(mv, sum, 3 + top as usize);
                }
            }
        }
    }
}
