//! One look at all the stacks of two or more, for both networks: where they reach, and the rows that each brings.

use arrayvec::ArrayVec;

use super::RoadFeatures;
use super::holdings::{BATCH, Holding, Holdings, Tops};
use super::nnue::patterns::{stack_roles, stack_rows};
use super::nnue::tactics;
use crate::board::{Bitboard, Position, Square};
use crate::cpu::Tier;

pub struct Stack {
    pub square: Square,
    /// 0 if it is the mover's, and otherwise 1.
    pub side: u32,
    pub range: Bitboard,
    /// Its `patterns::stack_rows`, and its `tactics::own_rows`.
    pub rows: [u32; 5],
}

/// Pairs are the mover's first.
#[derive(Default)]
pub struct Stacks {
    pub list: ArrayVec<Stack, 64>,
    /// The squares in range, by the top of the stack.
    pub reached: [[Bitboard; 3]; 2],
    /// The lanes of spreads that win one flat or more, two and three.
    pub swept: [[Bitboard; 3]; 2],
    /// The stacks with no captives or more, one or more, and so on.
    pub captives: [Bitboard; 4],
    pub friends: [Bitboard; 3],
    /// In each side's byte, a bit for each flat that one stack or more can win, and that two or more can.
    swings: [u32; 2],
}

/// By lane, what is found out about a batch.
struct Findings<const N: usize> {
    rows: [[u32; BATCH]; 5],
    facts: [[u32; BATCH]; 5],
    swept: [[Bitboard; BATCH]; 3],
    asked: [[u32; BATCH]; N],
}

impl Stacks {
    /// Fills an empty `Stacks`. What the caller would `ask` of each stack and its `stack_roles` is worked
    /// out for a batch at once, and given to `tell`.
    #[inline(always)]
    pub fn survey<T: Tier, const N: usize>(
        &mut self,
        (position, road_features): (&Position, &RoadFeatures),
        ask: impl Fn(&Holding, [u32; 2]) -> [u32; N],
        mut tell: impl FnMut(Square, [u32; N]),
    ) {
        let (tops, prospects) = (Tops::of(position), [road_features.ours, road_features.theirs]);
        let mut left = position.tall();
        while left != 0 {
            let batch = Holdings::take::<T>(position, &mut left);
            let mut found =
                Findings { rows: [[0; _]; _], facts: [[0; _]; _], swept: [[0; _]; _], asked: [[0; _]; N] };
            for lane in 0..T::BITBOARDS {
                let holding @ Holding { side, top, friends, captives, .. } = batch.get(tops, lane);
                let roles = stack_roles(tops, prospects, &holding);
                let ([a, b], [c, d, e]) = (stack_rows(&holding, roles), tactics::own_rows(&holding));
                let swings = ((1 << holding.swing().min(7)) - 1) << (8 * side);
                put(&mut found.rows, lane, [a as u32, b as u32, c as u32, d as u32, e as u32]);
                put(&mut found.facts, lane, [side, top, friends, captives, swings]);
                put(&mut found.swept, lane, [holding.swept(1), holding.swept(2), holding.swept(3)]);
                put(&mut found.asked, lane, ask(&holding, roles));
            }
            for (lane, square) in batch.stacks() {
                tell(square, get(&found.asked, lane));
                let ([side, top, friends, captives, swings], range) =
                    (get(&found.facts, lane), batch.ranges[lane]);
                self.reached[side as usize % 2][top.min(2) as usize] |= range;
                for (all, lanes) in self.swept[side as usize % 2].iter_mut().zip(get(&found.swept, lane)) {
                    *all |= lanes;
                }
                self.captives[captives.min(3) as usize] |= square.bit();
                self.friends[friends.min(2) as usize] |= square.bit();
                self.swings = [self.swings[0] | swings, self.swings[1] | self.swings[0] & swings];
                self.list.push(Stack { square, side, range, rows: get(&found.rows, lane) });
            }
        }
        let ([_, a, b, c], [_, d, e]) = (self.captives, self.friends);
        (self.captives, self.friends) = ([position.tall(), a | b | c, b | c, c], [position.tall(), d | e, e]);
    }

    /// The most flats that a spread wins for `side`, up to 7, and the most that another stack's does.
    #[inline(always)]
    pub fn best_swings(&self, side: u32) -> [u32; 2] {
        let most = |swings: u32| ((swings >> (8 * side)) as u8).count_ones();
        [most(self.swings[0]), most(self.swings[1])]
    }
}

#[inline(always)]
fn put<V: Copy, const N: usize>(columns: &mut [[V; BATCH]; N], lane: usize, values: [V; N]) {
    for (column, value) in columns.iter_mut().zip(values) {
        column[lane] = value;
    }
}

#[inline(always)]
fn get<V: Copy, const N: usize>(columns: &[[V; BATCH]; N], lane: usize) -> [V; N] {
    std::array::from_fn(|column| columns[column][lane])
}
