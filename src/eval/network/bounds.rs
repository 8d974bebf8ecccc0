//! Keeps the feature transformer's 16-bit sums from wrapping on any legal position.
//!
//! No other 16-bit sum can wrap: the pooled activations stay within 4,096, and the rest saturate.

use crate::board::Rules;
use crate::cpu::LANES;
use crate::eval::nnue::accumulator::Slice;
use crate::eval::nnue::position_inputs::{CAPTIVES, DEPTH, FRIENDS, HARD_CAP};

const ROOM: i32 = i16::MAX as i32;
const PRICES: [i32; 9] = [0, 16, 32, 48, 64, 80, 96, 128, 160];

/// Shifts each filter whose sum could leave 16 bits on one side, which changes no evaluation. One that has no
/// room even then is scaled down until it has.
pub fn confine(slice: &mut Slice) {
    for lane in 0..LANES {
        slice.offset.0[lane] = loop {
            if let Some(offset) = offset(slice, lane) {
                break offset;
            }
            let rows =
                slice.weights.as_flattened_mut().as_flattened_mut().iter_mut().chain([&mut slice.bias]);
            rows.for_each(|row| row.0[lane] = (row.0[lane] as i32 * 7 / 8) as i16);
        };
    }
}

/// A number from which the filter's sum never lies further than 16 bits can hold.
fn offset(slice: &Slice, lane: usize) -> Option<i16> {
    if [1, -1].into_iter().all(|sign| bounds(slice, lane, sign).any(|bound| bound <= ROOM)) {
        return Some(0);
    }
    let [above, below] = [1, -1].map(|sign| bounds(slice, lane, sign).fold(i32::MAX, i32::min).max(0));
    (above + below <= 2 * ROOM).then(|| ((above - ROOM).max(0) - (below - ROOM).max(0)) as i16)
}

/// Bounds on one filter's sum times `sign`. Charging a price for each stone, and paying it back for all that
/// there can be, gives a bound whatever the price. Without one, every square could hold a tall stack.
fn bounds(slice: &Slice, lane: usize, sign: i32) -> impl Iterator<Item = i32> {
    PRICES.into_iter().map(move |price| {
        let squares: i32 = (0..64).map(|square| best_stack(slice, square, lane, sign, price)).sum();
        sign * slice.bias.0[lane] as i32 + squares + price * Rules::MAX_STONES as i32
    })
}

/// The most that one square can add, less the price of its stones.
fn best_stack(slice: &Slice, square: usize, lane: usize, sign: i32, price: i32) -> i32 {
    let mut best = 0;
    for owner in 0..2 {
        let weight = |kind: usize| sign * slice.weights[kind][square][owner].0[lane] as i32;
        let mut sum = (weight(0).max(weight(1)) - price).max(weight(2) + weight(HARD_CAP).max(0));
        best = best.max(sum);
        for depth in 0..DEPTH {
            sum += weight(FRIENDS + depth).max(weight(CAPTIVES + depth)) - price;
            best = best.max(sum);
        }
    }
    best
}
