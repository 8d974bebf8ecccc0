//! A move with its prior, packed so that the better move is the larger number.

use crate::board::Move;

/// A prior is the logarithm of the odds of being the best move, times `SCALE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Ranked(pub u32);

impl Ranked {
    /// Below every move.
    pub const NONE: Self = Self(0);

    /// The clamp leaves room for a bonus.
    #[inline(always)]
    pub fn new(mv: Move, prior: i32) -> Self {
        Self(((prior.clamp(-16_000, 16_000) + 0x8000) as u32) << 16 | mv.bits() as u32)
    }

    #[inline(always)]
    pub fn mv(self) -> Move {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    pub fn prior(self) -> i32 {
        (self.0 >> 16) as i32 - 0x8000
    }

    #[inline(always)]
    pub fn with_bonus(self, bonus: i32) -> Self {
        if self == Self::NONE { self } else { Self(self.0.wrapping_add_signed(bonus << 16)) }
    }
}
