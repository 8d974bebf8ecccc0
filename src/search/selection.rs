//! Finds the best of many ranked moves with sorting networks, which need no branches.

use crate::cpu::Tier;
use crate::eval::Ranked;

/// How many moves `best` finds.
pub const BEST: usize = 16;
const WIDTH: usize = 8;
/// The moves that are sorted at once.
pub const BLOCK: usize = BEST * WIDTH;

/// Lists side by side, each down a column.
type Columns = [[u32; WIDTH]; BEST];

/// Puts the larger of each pair of rows first, in every column.
macro_rules! exchange {
    ($tier:ident, $rows:ident: $($high:literal-$low:literal)*) => {$(
        [$rows[$high], $rows[$low]] = $tier.order($rows[$high], $rows[$low]);
    )*};
}

/// Batcher's odd-even merge sort.
#[inline(always)]
fn sorted<T: Tier>(tier: T, block: &[Ranked; BLOCK]) -> Columns {
    let mut rows = [[0; WIDTH]; BEST];
    for (key, ranked) in rows.as_flattened_mut().iter_mut().zip(block) {
        *key = ranked.0;
    }
    exchange!(tier, rows: 0-1 2-3 0-2 1-3 1-2 4-5 6-7 4-6 5-7 5-6 0-4 2-6 2-4 1-5 3-7 3-5 1-2 3-4 5-6);
    exchange!(tier, rows: 8-9 10-11 8-10 9-11 9-10 12-13 14-15 12-14 13-15 13-14);
    exchange!(tier, rows: 8-12 10-14 10-12 9-13 11-15 11-13 9-10 11-12 13-14);
    exchange!(tier, rows: 0-8 4-12 4-8 2-10 6-14 6-10 2-4 6-8 10-12 1-9 5-13 5-9 3-11 7-15 7-11 3-5 7-9 11-13);
    exchange!(tier, rows: 1-2 3-4 5-6 7-8 9-10 11-12 13-14);
    rows
}

/// The better half of two sorted lists, by a bitonic merge. Each column of `left` meets the one `^ turn` of `right`.
#[inline(always)]
fn merged<T: Tier>(tier: T, left: Columns, right: Columns, turn: usize) -> Columns {
    let mut rows = left;
    for row in 0..BEST {
        rows[row] = tier.order(left[row], tier.swap_lanes(right[BEST - 1 - row], turn))[0];
    }
    exchange!(tier, rows: 0-8 4-12 0-4 8-12 2-10 6-14 2-6 10-14 0-2 4-6 8-10 12-14);
    exchange!(tier, rows: 1-9 5-13 1-5 9-13 3-11 7-15 3-7 11-15 1-3 5-7 9-11 13-15);
    exchange!(tier, rows: 0-1 2-3 4-5 6-7 8-9 10-11 12-13 14-15);
    rows
}

/// Best first. `moves` is padded to whole blocks with `Ranked::NONE`.
#[inline(always)]
pub fn best<T: Tier>(tier: T, moves: &[Ranked]) -> [Ranked; BEST] {
    let mut rows = [[0; WIDTH]; BEST];
    for (index, block) in moves.as_chunks().0.iter().enumerate() {
        let block = sorted(tier, block);
        rows = if index == 0 { block } else { merged(tier, rows, block, 0) };
    }
    rows = merged(tier, rows, rows, 4);
    rows = merged(tier, rows, rows, 2);
    merged(tier, rows, rows, 1).map(|row| Ranked(row[0]))
}

/// The best move below `ceiling`, or `Ranked::NONE`. `moves` is padded to a multiple of eight.
#[inline(always)]
pub fn best_below(moves: &[Ranked], ceiling: Ranked) -> Ranked {
    // The subtraction wraps the other moves to the bottom.
    let mut lanes = [0; WIDTH];
    for chunk in moves.as_chunks::<WIDTH>().0 {
        for lane in 0..WIDTH {
            lanes[lane] = chunk[lane].0.wrapping_sub(ceiling.0).max(lanes[lane]);
        }
    }
    let best = Ranked(lanes.into_iter().fold(0, u32::max).wrapping_add(ceiling.0));
    if best < ceiling { best } else { Ranked::NONE }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::{BEST, BLOCK, Ranked, best, best_below};

    #[test]
    fn selection_agrees_with_sorting() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for count in (1..400usize).cycle().take(3000) {
            // Crowding the best moves into one column tests the sort all the way down.
            let crowded = rng.random_bool(0.5);
            let mut key = |index| rng.random_range(1..1 << 30) + (((crowded && index % 8 == 3) as u32) << 30);
            let mut moves: Vec<Ranked> = (0..count).map(|index| Ranked(key(index))).collect();
            moves.resize(count.next_multiple_of(BLOCK), Ranked::NONE);
            let mut sorted = moves.clone();
            sorted.sort_by(|left, right| right.cmp(left));
            assert_eq!(best(crate::cpu::Portable, &moves), sorted[..BEST]);
            assert_eq!(best_below(&moves, sorted[0]), sorted[1]);
        }
    }
}
