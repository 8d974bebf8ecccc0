//! The value network, an efficiently updatable neural network (NNUE).
//!
//! Its feature transformer is shown all sixteen images of the board (eight symmetries, two colours)
//! and the results are pooled, so it is exactly symmetric and every game teaches it sixteen times.
//! The pooled patterns of the squares, and facts about the position, join those at the hidden layer.

pub mod accumulator;
pub mod patterns;
pub mod position_inputs;
pub mod race_inputs;
pub mod stack_inputs;

use accumulator::{Accumulators, FeatureTransformer};
use patterns::Patterns;

use super::Outlook;
use super::input_groups::countdown;
use crate::board::Position;
use crate::board::bitboard::squares;
use crate::cpu::{LANES, Partial, Row, Tier};

/// The outputs are chosen by how near the game is to its end.
pub const PHASES: usize = 8;
const RACE_FACTS: usize = position_inputs::FACT_ROWS + stack_inputs::ROWS;
pub const FACT_ROWS: usize = RACE_FACTS + race_inputs::ROWS;
/// The flats that an output of 1 stands for.
pub const FLAT_SCALE: i32 = 4;

pub fn fact_rows(input_set: u32) -> usize {
    let first_set = position_inputs::FACT_ROWS;
    match input_set {
        1 => first_set,
        2 => first_set + stack_inputs::rows_in_second_set(),
        _ => FACT_ROWS,
    }
}

#[inline(always)]
pub fn phase(position: &Position) -> usize {
    let us = position.to_move();
    let reserve = position.reserve(us).total().min(position.reserve(!us).total());
    countdown(reserve.min(position.empty().count_ones() + 2)) as usize
}

/// Takes the inputs that are worked out afresh for each position: as sums in play, and as lists in training.
pub trait Inputs {
    /// A row that goes straight to the hidden layer.
    fn fact(&mut self, row: usize);
    /// Whether to call `square` at all.
    fn has_patterns(&self) -> bool;
    /// One square's rows of the pattern layer.
    fn square<const N: usize>(&mut self, rows: [usize; 5], stack: [usize; N]);
}

/// From the mover's side.
#[inline(always)]
pub fn describe<T: Tier>(tier: T, position: &Position, outlook: &Outlook, inputs: &mut impl Inputs) {
    let patterns = Patterns::new(tier, position, outlook, inputs.has_patterns());
    for row in position_inputs::facts(position, outlook) {
        inputs.fact(row);
    }
    stack_inputs::describe::<T>(position, outlook, &patterns, inputs);
    for row in race_inputs::facts(position) {
        inputs.fact(RACE_FACTS + row);
    }
    if inputs.has_patterns() {
        for square in squares(position.board() & !position.tall()) {
            inputs.square(patterns.rows(square), []);
        }
    }
}

/// A row of inputs to a row of outputs, as `Tier::multiply` takes it.
pub type Matrix = [[Row; 2]; LANES / 2];

/// One row's width of the hidden layer.
pub struct Block {
    /// By bank: from the mover's view and from the opponent's.
    pub matrices: Vec<[Matrix; 2]>,
    pub from_patterns: Matrix,
    pub facts: Box<[Row; FACT_ROWS]>,
    /// By `Output` and by phase.
    pub outputs: [[Row; PHASES]; OUTPUTS],
}

#[derive(Clone, Copy)]
pub enum Output {
    /// The log-odds of the mover's expected score.
    Value,
    /// The flats that the mover will add to its lead by the end of the game, over `FLAT_SCALE`.
    FlatGain,
    /// How far below the value a search may end, in doublings of `USUAL_RISK`.
    Risk,
}

pub const OUTPUTS: usize = 3;
/// In log-odds.
pub const USUAL_RISK: f32 = 0.375;

impl Output {
    pub const ALL: [Self; OUTPUTS] = [Self::Value, Self::FlatGain, Self::Risk];
}

pub type PatternRows = [Row; patterns::ROWS];

pub struct Nnue {
    pub(super) transformer: FeatureTransformer,
    /// `None` in a network that never learned them.
    pub(super) patterns: Option<Box<PatternRows>>,
    /// One or two.
    pub(super) blocks: Vec<Block>,
}

impl Nnue {
    /// The outputs, times `SCALE`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn evaluate<T: Tier>(
        &self,
        tier: T,
        accumulators: &mut Accumulators,
        (position, outlook): (&Position, &Outlook),
    ) -> [i32; OUTPUTS] {
        let pooled = accumulators.update::<T, true>(tier, &self.transformer, position);
        let patterns = self.patterns.as_deref();
        match self.blocks.as_chunks::<2>() {
            ([pair], _) => outputs(tier, (pair, patterns), pooled, (position, outlook)),
            _ => {
                outputs(tier, (std::array::from_ref(&self.blocks[0]), patterns), pooled, (position, outlook))
            }
        }
    }
}

struct Sums<'a, T: Tier, const N: usize> {
    tier: T,
    blocks: &'a [Block; N],
    patterns: Option<&'a PatternRows>,
    facts: [T::Vector; N],
    squares: T::Vector,
}

impl<T: Tier, const N: usize> Inputs for Sums<'_, T, N> {
    #[inline(always)]
    fn fact(&mut self, row: usize) {
        for (sum, block) in self.facts.iter_mut().zip(self.blocks) {
            *sum = self.tier.saturating_add(*sum, self.tier.load(&block.facts[row]));
        }
    }

    #[inline(always)]
    fn has_patterns(&self) -> bool {
        self.patterns.is_some()
    }

    #[inline(always)]
    fn square<const M: usize>(&mut self, [first, rows @ ..]: [usize; 5], stack: [usize; M]) {
        let (tier, Some(patterns)) = (self.tier, self.patterns) else { return };
        let mut sum = tier.load(&patterns[first]);
        for row in rows {
            sum = tier.saturating_add(sum, tier.load(&patterns[row]));
        }
        for row in stack {
            sum = tier.saturating_add(sum, tier.load(&patterns[row]));
        }
        self.squares = tier.saturating_add(self.squares, tier.max(sum, tier.load(&Row::ZERO)));
    }
}

/// All `N` blocks at once, which share the work of finding the inputs.
#[inline(always)]
fn outputs<T: Tier, const N: usize>(
    tier: T,
    (blocks, patterns): (&[Block; N], Option<&PatternRows>),
    pooled: &[accumulator::Views],
    (position, outlook): (&Position, &Outlook),
) -> [i32; OUTPUTS] {
    let (zero, mover) = (tier.load(&Row::ZERO), position.to_move().index());
    let mut inputs = Sums { tier, blocks, patterns, facts: [zero; N], squares: zero };
    describe(tier, position, outlook, &mut inputs);
    let mut totals = [0; OUTPUTS];
    for (facts, block) in inputs.facts.into_iter().zip(blocks) {
        let mut sums = tier.zero_sums();
        for (views, matrices) in pooled.iter().zip(&block.matrices) {
            sums = tier.multiply(sums, &views[mover], &matrices[0]);
            sums = tier.multiply(sums, &views[mover ^ 1], &matrices[1]);
        }
        if patterns.is_some() {
            sums = tier.multiply(sums, &tier.store(inputs.squares), &block.from_patterns);
        }
        let (hidden, mut dots) = (tier.saturating_add(facts, tier.narrow(sums)), [Partial::default(); 8]);
        for (dot, weights) in dots.iter_mut().zip(&block.outputs) {
            *dot = tier.rectified_dot(hidden, tier.load(&weights[phase(position)]));
        }
        for (total, dot) in totals.iter_mut().zip(tier.totals(&dots)) {
            *total += dot >> 12;
        }
    }
    totals
}
