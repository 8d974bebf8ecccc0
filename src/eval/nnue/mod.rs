//! The value network, an efficiently updatable neural network (NNUE).
//!
//! Its feature transformer is shown all sixteen images of the board (eight symmetries, two colours)
//! and the results are pooled, so it is exactly symmetric and every game teaches it sixteen times.
//! The pooled patterns of the squares, and features about the position, join those at the hidden layer.

pub mod accumulator;
mod inputs;
pub mod patterns;
pub mod position_inputs;
pub mod race_inputs;
pub mod stack_inputs;
pub mod tactics;

use accumulator::{Accumulators, FeatureTransformer};
pub use inputs::{Inputs, PHASES, phase};
use tactics::{PAIRS, PairRows, Tactics};

use super::{RoadFeatures, Survey};
use crate::board::Position;
use crate::board::bitboard::squares;
use crate::cpu::{LANES, Partial, Row, Tier};

const RACE_FEATURES: usize = position_inputs::FEATURE_ROWS + stack_inputs::ROWS;
pub const FEATURE_ROWS: usize = RACE_FEATURES + race_inputs::ROWS;
/// The flats that an output of 1 stands for.
pub const FLAT_SCALE: i32 = 4;

/// From the mover's side.
#[inline(always)]
pub fn describe<T: Tier>(
    tier: T,
    (position, road_features): (&Position, &RoadFeatures),
    survey: &mut Survey,
    inputs: &mut impl Inputs,
) {
    for row in position_inputs::features(position, road_features) {
        inputs.feature(row);
    }
    for row in race_inputs::features(position) {
        inputs.feature(RACE_FEATURES + row);
    }
    let survey @ Survey { patterns, stacks, .. } = survey.for_value(tier, position, road_features);
    stack_inputs::describe_rest(position, survey, inputs);
    let tactics = Tactics::new(tier, position, road_features, survey);
    for stack in stacks.iter() {
        stack_inputs::describe(&stack, patterns, inputs);
        let pairs = tactics.pair_rows(&patterns.contents, stack.square);
        inputs.square(patterns.rows(stack.square), pairs, tactics.stack_rows(&stack));
    }
    for square in squares(position.board() & !position.tall()) {
        inputs.square(patterns.rows(square), tactics.pair_rows(&patterns.contents, square), []);
    }
}

/// A row of inputs to a row of outputs, as `Tier::multiply` takes it.
pub type Matrix = [[Row; 2]; LANES / 2];

/// One row's width of the hidden layer.
pub struct HiddenSlice {
    /// By slice: from the mover's view and from the opponent's.
    pub matrices: Vec<[Matrix; 2]>,
    pub from_patterns: Matrix,
    pub features: Box<[Row; FEATURE_ROWS]>,
    /// By output and by phase.
    pub outputs: [[Row; PHASES]; OUTPUTS],
}

/// The log-odds of the mover's expected score; the flats that it will add to its lead by the end of the game, over
/// `FLAT_SCALE`; and the risk: how far below the first a search may end, in doublings of `USUAL_RISK`.
pub const OUTPUTS: usize = 3;
/// In log-odds.
pub const USUAL_RISK: f32 = 0.375;

pub struct PatternRows {
    pub single: Box<[Row; patterns::ROWS + tactics::ROWS]>,
    pub pairs: Box<PairRows>,
}

pub struct Nnue {
    pub(super) transformer: FeatureTransformer,
    pub(super) patterns: PatternRows,
    /// One or two.
    pub(super) hidden: Vec<HiddenSlice>,
}

impl Nnue {
    /// The outputs, times `SCALE`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn evaluate<T: Tier>(
        &self,
        tier: T,
        accumulators: &mut Accumulators,
        survey: &mut Survey,
        (position, road_features): (&Position, &RoadFeatures),
    ) -> [i32; OUTPUTS] {
        let pooled = accumulators.update::<T, true>(tier, &self.transformer, position);
        let patterns = &self.patterns;
        match self.hidden.as_chunks::<2>() {
            ([pair], _) => outputs(tier, (pair, patterns), pooled, survey, (position, road_features)),
            _ => outputs(
                tier,
                (std::array::from_ref(&self.hidden[0]), patterns),
                pooled,
                survey,
                (position, road_features),
            ),
        }
    }
}

struct Sums<'a, T: Tier, const N: usize> {
    tier: T,
    hidden: &'a [HiddenSlice; N],
    patterns: &'a PatternRows,
    features: [T::Vector; N],
    squares: T::Vector,
}

impl<T: Tier, const N: usize> Inputs for Sums<'_, T, N> {
    #[inline(always)]
    fn feature(&mut self, row: usize) {
        for (sum, part) in self.features.iter_mut().zip(self.hidden) {
            *sum = self.tier.saturating_add(*sum, self.tier.load(&part.features[row]));
        }
    }

    #[inline(always)]
    fn square<const M: usize>(
        &mut self,
        [first, rows @ ..]: [usize; 5],
        pairs: [usize; PAIRS],
        stack: [usize; M],
    ) {
        let (tier, patterns) = (self.tier, &self.patterns.single);
        let mut sum = tier.load(&patterns[first]);
        for row in rows {
            sum = tier.saturating_add(sum, tier.load(&patterns[row]));
        }
        for row in pairs {
            sum = tier.saturating_add(sum, tier.load(&self.patterns.pairs[row]));
        }
        for row in stack {
            sum = tier.saturating_add(sum, tier.load(&patterns[row]));
        }
        self.squares = tier.saturating_add(self.squares, tier.max(sum, tier.load(&Row::ZERO)));
    }
}

/// All `N` slices of the hidden layer at once, which share the work of finding the inputs.
#[inline(always)]
fn outputs<T: Tier, const N: usize>(
    tier: T,
    (hidden, patterns): (&[HiddenSlice; N], &PatternRows),
    pooled: &[accumulator::Views],
    survey: &mut Survey,
    (position, road_features): (&Position, &RoadFeatures),
) -> [i32; OUTPUTS] {
    let (zero, mover) = (tier.load(&Row::ZERO), position.to_move().index());
    let mut inputs = Sums { tier, hidden, patterns, features: [zero; N], squares: zero };
    describe(tier, (position, road_features), survey, &mut inputs);
    let mut totals = [0; OUTPUTS];
    for (features, part) in inputs.features.into_iter().zip(hidden) {
        let mut sums = tier.zero_sums();
        for (views, matrices) in pooled.iter().zip(&part.matrices) {
            sums = tier.multiply(sums, &views[mover], &matrices[0]);
            sums = tier.multiply(sums, &views[mover ^ 1], &matrices[1]);
        }
        sums = tier.multiply(sums, &tier.store(inputs.squares), &part.from_patterns);
        let (layer, mut dots) = (tier.saturating_add(features, tier.narrow(sums)), [Partial::default(); 8]);
        for (dot, weights) in dots.iter_mut().zip(&part.outputs) {
            *dot = tier.rectified_dot(layer, tier.load(&weights[phase(position)]));
        }
        for (total, dot) in totals.iter_mut().zip(tier.totals(&dots)) {
            *total += dot >> 12;
        }
    }
    totals
}
