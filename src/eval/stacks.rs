//! One look at all the stacks of two or more, for both networks: where they reach, and the rows that each brings.

use super::RoadFeatures;
use super::holdings::{BATCH, Holding, Holdings, Tops};
use super::nnue::patterns::{stack_roles, stack_rows};
use super::nnue::{stack_inputs, tactics};
use crate::board::bitboard::squares;
use crate::board::{Bitboard, Position, Square};
use crate::cpu::Tier;

pub struct Stack {
    pub square: Square,
    /// 0 if it is the mover's, and otherwise 1.
    pub side: usize,
    pub range: Bitboard,
    /// Its `patterns::stack_rows`.
    pub patterns: [usize; 2],
    /// Its `tactics::own_rows` and its `stack_inputs::rows`, if the survey was for the value network.
    pub tactics: [usize; 3],
    pub features: [usize; 4],
}

/// A number for each stack, in the order of their squares. A batch fills a stretch of it at once.
type Column = [u32; 64];

/// Pairs are the mover's first.
pub struct Stacks {
    theirs: Bitboard,
    ranges: [Bitboard; 64],
    patterns: [Column; 2],
    tactics: [Column; 3],
    features: [Column; 4],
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

/// By lane, what is found out about a batch. A loop that wrote straight to `Stacks` would not be vectorised.
#[derive(Default)]
struct Findings {
    patterns: [[u32; BATCH]; 2],
    tactics: [[u32; BATCH]; 3],
    features: [[u32; BATCH]; 4],
    facts: [[u32; BATCH]; 5],
    swept: [[Bitboard; BATCH]; 3],
}

impl Default for Stacks {
    fn default() -> Self {
        let (ranges, patterns, tactics, features) = ([0; _], [[0; _]; _], [[0; _]; _], [[0; _]; _]);
        let (reached, swept, captives, friends, swings) = Default::default();
        Self { theirs: 0, ranges, patterns, tactics, features, reached, swept, captives, friends, swings }
    }
}

impl Stacks {
    #[inline(always)]
    pub fn survey<T: Tier, const FOR_VALUE: bool>(
        &mut self,
        position: &Position,
        road_features: &RoadFeatures,
    ) {
        let (tops, prospects) = (Tops::of(position), [road_features.ours, road_features.theirs]);
        (self.reached, self.swept, self.captives, self.friends, self.swings) = Default::default();
        self.theirs = tops.theirs;
        let mut left = position.tall();
        for first in (0..64).step_by(T::BITBOARDS) {
            if left == 0 {
                break;
            }
            let batch = Holdings::take::<T>(position, &mut left);
            let mut found = Findings::default();
            for lane in 0..T::BITBOARDS {
                let holding @ Holding { side, top, friends, captives, .. } = batch.get(tops, lane);
                let roles = stack_roles(tops, prospects, &holding);
                let [a, b] = stack_rows(&holding, roles);
                put(&mut found.patterns, lane, [a as u32, b as u32]);
                if FOR_VALUE {
                    let ([a, b, c], [d, e, f, g]) =
                        (tactics::own_rows(&holding), stack_inputs::rows(tops, &holding, roles));
                    put(&mut found.tactics, lane, [a as u32, b as u32, c as u32]);
                    put(&mut found.features, lane, [d as u32, e as u32, f as u32, g as u32]);
                }
                let swings = ((1 << holding.swing().min(7)) - 1) << (8 * side);
                put(&mut found.facts, lane, [side, top, friends, captives, swings]);
                put(&mut found.swept, lane, [holding.swept(1), holding.swept(2), holding.swept(3)]);
            }
            store::<T, _, _>(std::array::from_mut(&mut self.ranges), first, &[batch.ranges]);
            store::<T, _, _>(&mut self.patterns, first, &found.patterns);
            if FOR_VALUE {
                store::<T, _, _>(&mut self.tactics, first, &found.tactics);
                store::<T, _, _>(&mut self.features, first, &found.features);
            }
            for (lane, square) in batch.stacks() {
                let [side, top, friends, captives, swings] = get(&found.facts, lane);
                self.reached[side as usize % 2][top.min(2) as usize] |= batch.ranges[lane];
                for (all, lanes) in self.swept[side as usize % 2].iter_mut().zip(get(&found.swept, lane)) {
                    *all |= lanes;
                }
                self.captives[captives.min(3) as usize] |= square.bit();
                self.friends[friends.min(2) as usize] |= square.bit();
                self.swings = [self.swings[0] | swings, self.swings[1] | self.swings[0] & swings];
            }
        }
        let ([_, a, b, c], [_, d, e]) = (self.captives, self.friends);
        (self.captives, self.friends) = ([position.tall(), a | b | c, b | c, c], [position.tall(), d | e, e]);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Stack> {
        squares(self.friends[0]).enumerate().map(
            #[inline(always)]
            |(index, square)| Stack {
                square,
                side: (self.theirs >> square.index() & 1) as usize,
                range: self.ranges[index % 64],
                patterns: get_rows(&self.patterns, index % 64),
                tactics: get_rows(&self.tactics, index % 64),
                features: get_rows(&self.features, index % 64),
            },
        )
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

#[inline(always)]
fn store<T: Tier, V: Copy, const N: usize>(
    columns: &mut [[V; 64]; N],
    first: usize,
    batch: &[[V; BATCH]; N],
) {
    for (column, lanes) in columns.iter_mut().zip(batch) {
        column[first..][..T::BITBOARDS].copy_from_slice(&lanes[..T::BITBOARDS]);
    }
}

#[inline(always)]
fn get_rows<const N: usize>(columns: &[Column; N], index: usize) -> [usize; N] {
    std::array::from_fn(|column| columns[column][index] as usize)
}
