//! The policy network's first layer. Each square gets features of its own, and a move sees those around its
//! two ends.

use super::inputs::{launches, neighbourhood, pattern_row, tactics, threats};
use super::sums::{FILES, GRID, RANKS, RowSums, WIDTH};
use super::view::{View, places};
use crate::board::Square;
use crate::board::bitboard::squares;
use crate::cpu::{Plane, Tier};
use crate::eval::spread_prospects::capture_builders;
use crate::eval::stacks::Stack;
use crate::eval::survey::Survey;

#[derive(Clone, Copy)]
pub enum End {
    Origin,
    Destination,
}

/// The features themselves are in the slots of the `RowSums`.
pub struct Neighbourhoods {
    /// Each square's place in the group `threats`.
    threats: Plane,
}

#[inline(always)]
fn slot(square: Square) -> usize {
    GRID + WIDTH + 1 + square.index() + (WIDTH - 8) * square.rank() as usize
}

impl Neighbourhoods {
    #[inline(always)]
    pub fn new<T: Tier, S: RowSums>(tier: T, view: &View<'_>, survey: &Survey, sums: &mut S) -> Self {
        let (position, road_features) = (view.position, view.road_features);
        let [ours, theirs] = capture_builders(tier, position, &road_features.roads);
        let tactical = places! { tier, tactics(0, 0, 0, 0, 0, 0);
            tactics(0, 1, 0, 0, 0, 0) => [ours],
            tactics(0, 0, 1, 0, 0, 0) => [theirs],
            tactics(0, 0, 0, 1, 0, 0) => [view.stacks.reached[0].0[0]],
            tactics(0, 0, 0, 0, 1, 0) => [view.stacks.reached[1].0[0]],
            tactics(0, 0, 0, 0, 0, 1) => [view.previous],
        };
        let launching = places! { tier, launches(0, 0, 0);
            launches(0, 1, 0) => survey.launches.of(0),
            launches(0, 0, 1) => survey.launches.of(1),
        };
        let threats = places! { tier, threats(0, 0, 0, 0, 0);
            threats(1, 0, 0, 0, 0) => [ours],
            threats(0, 1, 0, 0, 0) => [theirs],
            threats(0, 0, 1, 0, 0) => road_features.ours.roles(),
            threats(0, 0, 0, 1, 0) => road_features.theirs.roles(),
            threats(0, 0, 0, 0, 1) => [position.occupied()],
        };
        let moment = sums.plus_rows(sums.zero(), [pattern_row(view.patterns.moment)]);
        for square in squares(position.board() & !position.tall()) {
            let sum = sums.plus_rows(moment, rows(view, [&tactical, &launching], square));
            let features = sums.rectified(sum);
            sums.keep(slot(square), features);
        }
        for Stack { square, patterns: [pile, power], .. } in survey.stacks.iter() {
            let sum = sums.plus_rows(moment, rows(view, [&tactical, &launching], square));
            let sum = sums.plus_rows(sum, [pattern_row(pile), pattern_row(power)]);
            let features = sums.rectified(sum);
            sums.keep(slot(square), features);
        }
        frame(position.size() as usize, sums);
        Self { threats }
    }

    /// `sum` and what surrounds `square`, each part of it weighted lane by lane.
    #[inline(always)]
    pub fn added<S: RowSums>(&self, mut sum: S::Sum, square: Square, end: End, sums: &mut S) -> S::Sum {
        let here = slot(square);
        let (below, above) = (here - WIDTH, here + WIDTH);
        let parts = [
            sums.kept(here),
            sums.total([here - 1, here + 1, below, above]),
            sums.total([below - 1, below + 1, above - 1, above + 1]),
            sums.total([RANKS + square.rank() as usize, FILES + square.file() as usize]),
        ];
        for (index, part) in parts.into_iter().enumerate() {
            sum = sums.plus_weighted(sum, part, neighbourhood(end as u32, index as u32));
        }
        match end {
            End::Origin => sum,
            End::Destination => {
                sums.plus_rows(sum, [threats(0, 0, 0, 0, 0) + self.threats.0[square.index()] as usize])
            }
        }
    }
}

#[inline(always)]
fn rows(view: &View<'_>, [tactical, launching]: [&Plane; 2], square: Square) -> [usize; 6] {
    let [_, rank, file, roads, nobles] = view.patterns.rows(square);
    let at = |plane: &Plane| plane.0[square.index()] as usize;
    let content = at(&view.patterns.contents) as u32;
    [
        pattern_row(rank),
        pattern_row(file),
        pattern_row(roads),
        pattern_row(nobles),
        tactics(content, 0, 0, 0, 0, 0) + at(tactical),
        launches(content, 0, 0) + at(launching),
    ]
}

/// Sums the ranks and the files, and clears what a larger board left past the edges.
#[inline(always)]
fn frame<S: RowSums>(size: usize, sums: &mut S) {
    let (size, zero) = (size.min(8), sums.zero());
    for line in 0..size {
        let (mut rank, mut file) = (zero, zero);
        for step in 0..size {
            rank = sums.plus(rank, sums.kept(GRID + (line + 1) * WIDTH + step + 1));
            file = sums.plus(file, sums.kept(GRID + (step + 1) * WIDTH + line + 1));
        }
        sums.keep(RANKS + line, rank);
        sums.keep(FILES + line, file);
    }
    for step in 1..=size + 1 {
        sums.keep(GRID + (size + 1) * WIDTH + step, zero);
        sums.keep(GRID + step * WIDTH + size + 1, zero);
    }
}
