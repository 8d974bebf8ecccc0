//! How far the value network expects to overrate a position. The search widens and narrows its margins by it.

use super::SCALE;

/// In steps from the usual risk, which is also that of a network that cannot tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Risk(pub i32);

impl Risk {
    /// It fits in this many bits, with its sign.
    pub const BITS: u32 = 6;
    const STEPS_IN_A_DOUBLING: i32 = 8;

    /// From the network's output.
    #[inline(always)]
    pub fn new(output: i32) -> Self {
        let (steps, limit) =
            ((Self::STEPS_IN_A_DOUBLING * output + SCALE / 2) >> SCALE.ilog2(), 1 << (Self::BITS - 1));
        Self(steps.clamp(-limit, limit - 1))
    }

    /// `margin` times the risk's ratio to the usual one, to the power of `eighths` / 8.
    #[inline(always)]
    pub fn scale(self, margin: i32, eighths: i32) -> i32 {
        // A straight line between powers of two, in 64ths of a doubling.
        let power = (self.0 * eighths).clamp(-4 * 64, 4 * 64);
        (margin * (64 + (power & 63))) >> (6 - (power >> 6))
    }
}

#[cfg(test)]
mod tests {
    use super::{Risk, SCALE};

    #[test]
    fn margins_follow_the_risk() {
        let scaled = |output: i32, eighths: i32| Risk::new(output).scale(400, eighths);
        assert_eq!([0, SCALE, -2 * SCALE].map(|output| scaled(output, 8)), [400, 800, 100]);
        assert_eq!([0, 4, -8].map(|eighths| scaled(2 * SCALE, eighths)), [400, 800, 100]);
        assert_eq!([1 << 20, -1 << 20].map(|output| scaled(output, 16)), [6400, 25]);
    }
}
