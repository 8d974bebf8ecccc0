//! The policy network's inputs about squares, worked out for the whole board at once.

use super::inputs::{flanks, line, road_roles, stakes, surroundings};
use crate::board::bitboard::{FILE_A, RANK_1, neighbours, shift, squares};
use crate::board::{Bitboard, Color, Direction, Holding, Move, Position, Prospects, Square, rays};
use crate::cpu::{Plane, Tier};
use crate::eval::Outlook;

/// Two sets of squares, the second inside the first.
#[derive(Clone, Copy, Default)]
pub struct Grades([Bitboard; 2]);

impl Grades {
    #[inline(always)]
    fn raise(&mut self, squares: Bitboard, grade: u32) {
        self.0[0] |= if grade >= 1 { squares } else { 0 };
        self.0[1] |= if grade >= 2 { squares } else { 0 };
    }

    /// How many of the diagonal neighbours are among `pieces`.
    #[inline(always)]
    fn diagonals(pieces: Bitboard) -> Self {
        let (left, right) = (shift(pieces, Direction::Left), shift(pieces, Direction::Right));
        let (one, both) = (left | right, left & right);
        Self([one << 8 | one >> 8, both << 8 | both >> 8 | one << 8 & one >> 8])
    }

    #[inline(always)]
    pub fn at(self, square: Square) -> u32 {
        ((self.0[0] >> square.index() & 1) + (self.0[1] >> square.index() & 1)) as u32
    }
}

/// For each square, `step` times the number of `sets` that hold it.
#[inline(always)]
fn count<T: Tier, const N: usize>(tier: T, sets: [Bitboard; N], step: usize) -> Plane {
    let mut plane = Plane([0; 64]);
    for set in sets {
        plane = plane + tier.plane(set, step as u8);
    }
    plane
}

/// What the stacks of two or more mean to the squares around them. Pairs are the mover's first.
#[derive(Default)]
struct Influence {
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
}

impl Influence {
    #[inline(always)]
    fn add(&mut self, position: &Position, side: usize, owner: Color) {
        for from in squares(position.tall() & position.owned(owner)) {
            let holding = Holding::of(position, owner, from);
            let beside = neighbours(from.bit() & !position.nobles());
            self.reached[side] |= holding.range;
            self.beside_big[side] |= if position.height(from) >= 3 { beside } else { 0 };
            self.best_swings[side] = self.best_swings[side].max(holding.swing());
            for (direction, swing) in Direction::ALL.into_iter().zip(holding.swings) {
                self.swept[side].raise(holding.range & rays::lane(from, direction), swing.saturating_sub(1));
            }
            self.beside_friends[side].raise(beside, holding.friends);
            self.beside_captives[side].raise(beside, holding.captives);
        }
    }
}

/// What the rows of many moves are read from. Pairs are the mover's first.
pub struct View<'a> {
    pub position: &'a Position,
    pub outlook: &'a Outlook,
    pub best_swings: [u32; 2],
    pub swept_by_them: Grades,
    /// Where the last move ended; empty after a pass.
    pub previous: Bitboard,
    /// 0 for an empty square and 1 off the board. Pieces are 2 to 5 for the mover and 6 to 9 for the
    /// opponent: a lone flat, a wall, a capstone, and a flat on a stack.
    pub contents: Plane,
    /// Along the rank and along the file: each square's two neighbours, as the lower content times
    /// ten plus the higher.
    flanks: [Plane; 2],
    /// For each rank and each file: its `line` row, and its first `flanks` row.
    lines: [[[u16; 2]; 8]; 2],
    /// Each square's place in the group of that name.
    road_roles: Plane,
    surroundings: Plane,
    stakes: Plane,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new<T: Tier>(tier: T, position: &'a Position, outlook: &'a Outlook) -> Self {
        let us = position.to_move();
        let mut stacks = Influence::default();
        stacks.add(position, 0, us);
        stacks.add(position, 1, !us);
        let stacked = position.tall() & !position.nobles();
        let contents = tier.plane(position.occupied(), 2)
            + tier.plane(position.owned(!us), 4)
            + tier.plane(position.walls() | stacked | !position.board(), 1)
            + tier.plane(position.caps() | stacked, 2);

        let previous = if outlook.previous == Move::NONE { 0 } else { outlook.previous.destination().bit() };
        let near = previous | neighbours(previous);
        let roles = |prospects: &Prospects| [prospects.gaps, prospects.builders, prospects.links];
        let step = |row: usize| row - road_roles(0, 0, 0);
        let road_roles = count(tier, roles(&outlook.ours), step(road_roles(1, 0, 0)))
            + count(tier, roles(&outlook.theirs), step(road_roles(0, 1, 0)))
            + count(tier, [!previous, !near, !(near | neighbours(near))], 1);

        let step = |row: usize| row - surroundings(0, 0, 0, 0);
        let diagonals = |color: Color| Grades::diagonals(position.owned(color)).0;
        let surroundings = count(tier, diagonals(us), step(surroundings(1, 0, 0, 0)))
            + count(tier, diagonals(!us), step(surroundings(0, 1, 0, 0)))
            + count(tier, [stacks.reached[0]], step(surroundings(0, 0, 1, 0)))
            + count(tier, [stacks.reached[1]], step(surroundings(0, 0, 2, 0)))
            + count(tier, [stacks.beside_big[0]], 1)
            + count(tier, [stacks.beside_big[1]], 2);

        let step = |row: usize| row - stakes(0, 0, 0, 0, 0);
        let stakes = count(tier, stacks.swept[1].0, step(stakes(1, 0, 0, 0, 0)))
            + count(tier, [stacks.swept[0].0[0]], step(stakes(0, 1, 0, 0, 0)))
            + count(tier, stacks.beside_friends[1].0, step(stakes(0, 0, 1, 0, 0)))
            + count(tier, stacks.beside_captives[1].0, step(stakes(0, 0, 0, 1, 0)))
            + count(tier, stacks.beside_captives[0].0, 1);

        Self {
            position,
            outlook,
            best_swings: stacks.best_swings,
            swept_by_them: stacks.swept[1],
            previous,
            contents,
            flanks: flanking(&contents),
            lines: lines(position),
            road_roles,
            surroundings,
            stakes,
        }
    }

    /// The rows of a square that a piece arrives on.
    #[inline(always)]
    pub fn rows(&self, square: Square) -> [usize; 7] {
        let (rank, file) = (self.lines[0][square.rank() as usize], self.lines[1][square.file() as usize]);
        let at = |plane: &Plane| plane.0[square.index()] as usize;
        let step = flanks(0, 1, 0) - flanks(0, 0, 0);
        [
            rank[0] as usize,
            file[0] as usize,
            rank[1] as usize + step * at(&self.flanks[0]),
            file[1] as usize + step * at(&self.flanks[1]),
            road_roles(0, 0, 0) + at(&self.road_roles),
            surroundings(0, 0, 0, 0) + at(&self.surroundings),
            stakes(0, 0, 0, 0, 0) + at(&self.stakes),
        ]
    }
}

#[inline(always)]
fn flanking(contents: &Plane) -> [Plane; 2] {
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

#[inline(always)]
fn lines(position: &Position) -> [[[u16; 2]; 8]; 2] {
    let (us, size) = (position.to_move(), position.size() as usize);
    let (ours, theirs) = (position.road_pieces(us), position.road_pieces(!us));
    let mut lines = [[[0; 2]; 8]; 2];
    for (axis, (first, step)) in lines.iter_mut().zip([(RANK_1, 8), (FILE_A, 1)]) {
        for (index, rows) in axis.iter_mut().enumerate() {
            let mask = first << (step * index);
            let count = (ours & mask).count_ones();
            let row =
                line(count, (theirs & mask).count_ones(), index.min(size.wrapping_sub(1 + index)) as u32);
            *rows = [row as u16, flanks(0, 0, count) as u16];
        }
    }
    lines
}
