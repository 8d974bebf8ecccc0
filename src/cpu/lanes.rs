//! The aligned blocks of numbers that the kernels work on.

/// An activation of 1.0 in an accumulator, and a weight of 1.0.
pub const ONE: i16 = 1024;
/// The numbers in a `Row`. Every layer is a whole number of rows wide.
pub const LANES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Row(pub [i16; LANES]);

impl Row {
    pub const ZERO: Self = Self([0; LANES]);
}

/// A dot product that is not yet added up: only the total of the eight numbers has a meaning.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Partial(pub [i32; 8]);

impl Partial {
    #[inline(always)]
    pub fn total(self) -> i32 {
        self.0.into_iter().fold(0, i32::wrapping_add)
    }
}

/// A byte for each square. The compiler turns its loops into vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Plane(pub [u8; 64]);

impl Default for Plane {
    #[inline(always)]
    fn default() -> Self {
        Self([0; 64])
    }
}

impl Plane {
    #[inline(always)]
    pub fn zip(mut self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        for index in 0..64 {
            self.0[index] = combine(self.0[index], other.0[index]);
        }
        self
    }
}

impl std::ops::Add for Plane {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u8::wrapping_add)
    }
}
