//! What adds up the policy network's rows, and the slots in which it keeps sums aside.

use crate::board::Move;

/// The first 64 slots are for the squares arrived on. These are for a lone flat's destination, and any spread's origin.
pub const ARRIVALS: usize = 64;
pub const DEPARTURES: usize = 128;
/// The squares' features, with a rim of zeros, and their sums by rank and by file.
pub const GRID: usize = DEPARTURES + 64;
pub const WIDTH: usize = 10;
pub const RANKS: usize = GRID + WIDTH * WIDTH;
pub const FILES: usize = RANKS + 8;
pub const SLOTS: usize = FILES + 8;

/// Adds rows up: as numbers in play, and as a graph in training.
pub trait RowSums {
    type Sum: Copy;
    fn zero(&self) -> Self::Sum;
    fn plus_rows<const N: usize>(&mut self, sum: Self::Sum, rows: [usize; N]) -> Self::Sum;
    fn plus(&mut self, left: Self::Sum, right: Self::Sum) -> Self::Sum;
    /// `sum` and the product of `term` with one of the `neighbourhood` rows, lane by lane.
    fn plus_weighted(&mut self, sum: Self::Sum, term: Self::Sum, row: usize) -> Self::Sum;
    fn rectified(&mut self, sum: Self::Sum) -> Self::Sum;
    /// Sets a sum aside, in one of `SLOTS`. They start at zero.
    fn keep(&mut self, slot: usize, sum: Self::Sum);
    fn kept(&self, slot: usize) -> Self::Sum;
    fn finish(&mut self, mv: Move, sum: Self::Sum, head: usize);

    #[inline(always)]
    fn total<const N: usize>(&mut self, slots: [usize; N]) -> Self::Sum {
        let mut sum = self.kept(slots[0]);
        for &slot in &slots[1..] {
            sum = self.plus(sum, self.kept(slot));
        }
        sum
    }
}
