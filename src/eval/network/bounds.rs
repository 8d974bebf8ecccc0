//! Keeps the feature transformer's 16-bit sums from wrapping on any legal position.
//!
//! No other 16-bit sum can wrap: the pooled activations stay within 4,096, and the rest saturate.

use crate::board::Rules;
use crate::cpu::LANES;
use crate::eval::nnue::accumulator::Bank;
use crate::eval::nnue::position_inputs::{CAPTIVES, DEPTH, FRIENDS, HARD_CAP};

const MOST_PIECES: i32 = (Rules::MAX_STONES + 2 * Rules::MAX_CAPS) as i32;

/// Scales down each filter whose sum could leave 16 bits, until it cannot.
pub fn confine(bank: &mut Bank) {
    for lane in 0..LANES {
        while reach(bank, lane) > i16::MAX.into() {
            let rows = bank.weights.as_flattened_mut().as_flattened_mut().iter_mut().chain([&mut bank.bias]);
            rows.for_each(|row| row.0[lane] = (row.0[lane] as i32 * 7 / 8) as i16);
        }
    }
}

/// A bound on how far from zero one filter's sum can lie.
pub fn reach(bank: &Bank, lane: usize) -> i32 {
    let bound = |sign: i32| {
        // Charging a price for each piece, and paying it back for all that there can be, bounds the sum whatever
        // the price. Without one, every square could hold a tall stack.
        let priced = |price: i32| {
            let squares: i32 = (0..64).map(|square| best_stack(bank, square, lane, sign, price)).sum();
            sign * bank.bias.0[lane] as i32 + squares + price * MOST_PIECES
        };
        let mut bounds = [0, 16, 32, 48, 64, 96, 128].into_iter().map(priced);
        bounds.find(|&bound| bound <= i16::MAX.into()).unwrap_or(i32::MAX)
    };
    bound(1).max(bound(-1))
}

/// The most that one square can add, less the price of its pieces.
fn best_stack(bank: &Bank, square: usize, lane: usize, sign: i32, price: i32) -> i32 {
    let mut best = 0;
    for owner in 0..2 {
        let weight = |kind: usize| sign * bank.weights[kind][square][owner].0[lane] as i32;
        let mut sum = weight(0).max(weight(1)).max(weight(2) + weight(HARD_CAP).max(0)) - price;
        best = best.max(sum);
        for depth in 0..DEPTH {
            sum += weight(FRIENDS + depth).max(weight(CAPTIVES + depth)) - price;
            best = best.max(sum);
        }
    }
    best
}
