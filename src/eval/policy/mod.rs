//! The policy network: gives each move a prior, by which the search orders, reduces and prunes.

mod drops;
mod influence;
pub mod inputs;
mod moves;
mod neighbourhoods;
mod paths;
mod spreads;
mod sums;
mod view;

use inputs::{HEADS, NEIGHBOURHOODS, ROWS, THREATS, WEIGHT_DIVISOR};
pub use moves::describe;
pub use sums::{RowSums, SLOTS};

use super::{Ranked, RoadFeatures, Survey};
use crate::board::{Move, Position, Zones};
use crate::cpu::{ONE, Partial, Row, Tier};

pub struct Policy {
    rows: Box<[Row; ROWS]>,
    heads: [Row; HEADS],
}

/// Working memory, kept from call to call.
pub struct Scratch {
    slots: Box<[Row; SLOTS]>,
    moves: Vec<u16>,
    logits: Vec<Partial>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { slots: Box::new([Row::ZERO; SLOTS]), moves: Vec::new(), logits: Vec::new() }
    }
}

impl Policy {
    pub fn new(mut rows: Box<[Row; ROWS]>, heads: [Row; HEADS]) -> Self {
        let (limit, to_fraction) = (WEIGHT_DIVISOR * ONE - 1, i16::MAX / (WEIGHT_DIVISOR * ONE) + 1);
        for row in &mut rows[NEIGHBOURHOODS..THREATS] {
            row.0 = row.0.map(|weight| weight.clamp(-limit, limit) * to_fraction);
        }
        Self { rows, heads }
    }

    /// Adds the moves that touch the zones to `ranked`.
    #[inline(always)]
    pub fn rank<T: Tier>(
        &self,
        tier: T,
        (position, road_features): (&Position, &RoadFeatures),
        survey: &Survey,
        zones: Zones,
        scratch: &mut Scratch,
        ranked: &mut Vec<Ranked>,
    ) {
        let room = position.most_moves().next_multiple_of(8);
        if scratch.moves.len() < room {
            scratch.moves.resize(room, 0);
            scratch.logits.resize(room, Partial::default());
        }
        let (slots, moves, logits) =
            (&mut *scratch.slots, &mut scratch.moves[..room], &mut scratch.logits[..room]);
        let (rows, heads) = (&self.rows, &self.heads);
        let mut sums = Logits { tier, rows, heads, slots, moves, logits, count: 0 };
        describe(tier, (position, road_features), survey, zones, &mut sums);

        // Eight dot products are added up at once.
        let (count, end) = (sums.count, ranked.len() + sums.count);
        let batches = moves.as_chunks::<8>().0.iter().zip(logits.as_chunks().0).take(count.div_ceil(8));
        for (moves, logits) in batches {
            let mut batch = [Ranked::NONE; 8];
            for (lane, logit) in tier.totals(logits).into_iter().enumerate() {
                batch[lane] = Ranked::new(Move::from_bits(moves[lane]), logit >> 12);
            }
            ranked.extend_from_slice(&batch);
        }
        ranked.truncate(end);
    }
}

struct Logits<'a, T> {
    tier: T,
    rows: &'a [Row; ROWS],
    heads: &'a [Row; HEADS],
    slots: &'a mut [Row; SLOTS],
    moves: &'a mut [u16],
    logits: &'a mut [Partial],
    count: usize,
}

impl<T: Tier> RowSums for Logits<'_, T> {
    type Sum = T::Vector;

    #[inline(always)]
    fn zero(&self) -> T::Vector {
        self.tier.load(&Row::ZERO)
    }

    #[inline(always)]
    fn plus_rows<const N: usize>(&mut self, mut sum: T::Vector, rows: [usize; N]) -> T::Vector {
        for row in rows {
            sum = self.plus(sum, self.tier.load(&self.rows[row]));
        }
        sum
    }

    #[inline(always)]
    fn plus(&mut self, left: T::Vector, right: T::Vector) -> T::Vector {
        self.tier.saturating_add(left, right)
    }

    #[inline(always)]
    fn plus_weighted(&mut self, sum: T::Vector, term: T::Vector, row: usize) -> T::Vector {
        self.plus(sum, self.tier.scale(term, self.tier.load(&self.rows[row])))
    }

    #[inline(always)]
    fn rectified(&mut self, sum: T::Vector) -> T::Vector {
        self.tier.max(sum, self.zero())
    }

    #[inline(always)]
    fn keep(&mut self, slot: usize, sum: T::Vector) {
        self.slots[slot] = self.tier.store(sum);
    }

    #[inline(always)]
    fn kept(&self, slot: usize) -> T::Vector {
        self.tier.load(&self.slots[slot])
    }

    #[inline(always)]
    fn finish(&mut self, mv: Move, sum: T::Vector, head: usize) {
        self.logits[self.count] = self.tier.rectified_dot(sum, self.tier.load(&self.heads[head]));
        self.moves[self.count] = mv.bits();
        self.count += 1;
    }
}
