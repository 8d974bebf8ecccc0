//! What each way of dropping a stack uncovers and leaves behind, whichever way the stack goes.

use super::inputs::{aftermath, flat_swing, trail};
use crate::board::{Position, Square};

/// The patterns that are worked out at once, a byte each, so that the compiler uses vector instructions.
const BATCH: usize = 32;
type Column = [[u8; BATCH]; 256 / BATCH];

/// One pattern's part in the groups of rows that depend on it.
#[derive(Clone, Copy)]
pub struct Drops {
    /// The mover's stones that come to show, less the opponent's, plus `EVEN`.
    pub swing: u8,
    /// The place in `flat_swing`. It lacks what lies under the top if that `lands_alone`.
    pub shown: u8,
    pub lands_alone: bool,
    /// The place in `trail`.
    pub trail: u8,
    /// The opponent's stones in the last drop.
    pub captives: u8,
    /// The place in `aftermath`.
    pub left: u8,
}

impl Drops {
    pub const EVEN: u8 = 8;
    /// The step of a piece with nothing under it.
    pub const LONE: Self =
        Self { swing: Self::EVEN, shown: 0, lands_alone: true, trail: 0, captives: 0, left: 0 };
}

/// By pattern, the `Drops` of one stack.
#[derive(Default)]
pub struct DropTable {
    swing: Column,
    shown: Column,
    trail: Column,
    captives: Column,
    left: Column,
}

/// By pattern, what holds for every stack.
struct Shapes {
    carried: Column,
    /// The bit of the stone that then shows on the origin.
    origin: Column,
    /// Its size less one.
    last_drop: Column,
}

static SHAPES: Shapes = {
    let zeros = [[0; BATCH]; 256 / BATCH];
    let mut shapes = Shapes { carried: zeros, origin: zeros, last_drop: zeros };
    let mut pattern = 1usize;
    while pattern < 256 {
        let (batch, lane) = (pattern / BATCH, pattern % BATCH);
        shapes.carried[batch][lane] = pattern.ilog2() as u8 + 1;
        shapes.origin[batch][lane] = 1 << pattern.ilog2();
        shapes.last_drop[batch][lane] = pattern.trailing_zeros() as u8;
        pattern += 1;
    }
    shapes
};

impl DropTable {
    /// For the mover's stack on `from`.
    #[inline(always)]
    pub fn fill(&mut self, position: &Position, from: Square) {
        const SHOWS: u8 = (flat_swing(0, 0, 1, 0) - flat_swing(0, 0, 0, 0)) as u8;
        const OURS_SHOWN: u8 = (trail(1, 0, 0, 0) - trail(0, 0, 0, 0)) as u8;
        const THEIRS_SHOWN: u8 = (trail(0, 1, 0, 0) - trail(0, 0, 0, 0)) as u8;
        const LEFT_BEHIND: u8 = (trail(0, 0, 1, 0) - trail(0, 0, 0, 0)) as u8;
        const OURS_LEFT: u8 = (aftermath(0, 0, 1, 0) - aftermath(0, 0, 0, 0)) as u8;
        let (us, height) = (position.to_move(), position.height(from) as u8);
        // A bit for each stone under the top, starting just below it.
        let (ours, theirs) = (position.pieces_of(us, from) >> 1, (position.pieces_of(!us, from) >> 1) as u8);
        let (ours, ours_deeper) = (ours as u8, (ours >> 8).count_ones() as u8);
        let count = |bits: u8| bits.count_ones() as u8;
        for batch in 0..(1usize << position.hand(from).min(8)).div_ceil(BATCH) {
            for lane in 0..BATCH {
                let pattern = (batch * BATCH) as u8 | lane as u8;
                let (carried, origin, last_drop) =
                    (SHAPES.carried[batch][lane], SHAPES.origin[batch][lane], SHAPES.last_drop[batch][lane]);
                // Each drop but the last, and the origin, shows the piece under a pattern bit.
                let (ours_shown, theirs_shown) = (count(pattern & ours), count(pattern & theirs));
                let origin_shows = (ours & origin != 0) as u8 + 2 * (theirs & origin != 0) as u8;
                let under_top = if pattern & 1 != 0 { 0 } else { 1 + (theirs & 1) };
                let ours_left = ours_deeper + count(ours & origin.wrapping_neg());
                self.swing[batch][lane] = Drops::EVEN + ours_shown - theirs_shown;
                self.shown[batch][lane] = SHOWS * origin_shows + under_top;
                self.trail[batch][lane] = OURS_SHOWN * ours_shown.min(3)
                    + THEIRS_SHOWN * theirs_shown.min(2)
                    + LEFT_BEHIND * height.saturating_sub(carried).min(3)
                    + last_drop.min(3);
                // The last drop is the top and the pieces under it as far as the lowest pattern bit.
                self.captives[batch][lane] = count(theirs & pattern.wrapping_sub(1) & !pattern);
                self.left[batch][lane] = OURS_LEFT * ours_left.min(3) + origin_shows;
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, pattern: u8) -> Drops {
        let at = |column: &Column| column.as_flattened()[pattern as usize];
        Drops {
            swing: at(&self.swing),
            shown: at(&self.shown),
            lands_alone: pattern & 1 != 0,
            trail: at(&self.trail),
            captives: at(&self.captives),
            left: at(&self.left),
        }
    }
}
