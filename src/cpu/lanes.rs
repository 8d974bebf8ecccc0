//! The aligned blocks of numbers that the network kernels work on.

/// An activation of 1.0 in an accumulator, and a weight of 1.0.
pub const ONE: i16 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Lanes<const N: usize>(pub [i16; N]);

impl<const N: usize> Lanes<N> {
    pub const ZERO: Self = Self([0; N]);
}

/// The unit of an accumulator.
pub type Block = Lanes<64>;
/// The unit of the small layers.
pub type Narrow = Lanes<32>;

/// The rows that inputs can add to a block.
pub const ROWS: usize = 2048;

/// One input's row for each of the eight blocks of an accumulator.
pub type Images = [u16; 8];

/// Rows to add to an accumulator and to take from it.
pub struct Change<'a> {
    pub rows: &'a [Block; ROWS],
    pub added: &'a [Images],
    pub removed: &'a [Images],
}
