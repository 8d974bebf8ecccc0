//! The feature transformer's sums along a search path, brought up to date only when asked.

use super::position_inputs::{self, INPUT_KINDS, Images};
use crate::board::bitboard::squares;
use crate::board::{Bitboard, Position};
use crate::cpu::{Row, Tier};

/// White's view of some filters, and then Black's.
pub type Views = [Row; 2];

/// One row's width of the first layer.
pub struct Slice {
    /// By the kind of input and its square: the weights for a top of the viewer's colour, and of the other.
    pub weights: Box<[[Views; 64]; INPUT_KINDS]>,
    pub bias: Row,
    /// The sums are kept less this, so that 16 bits hold them.
    pub offset: Row,
}

/// The first layer.
pub struct FeatureTransformer {
    pub slices: Vec<Slice>,
    pub images: [Images; 64],
}

#[derive(Clone, Copy, Default)]
struct Input {
    images: Images,
    /// Its bit in `position_inputs::of_square`.
    bit: u8,
}

#[derive(Clone)]
struct Frame {
    /// What the move to this frame changed.
    touched: Bitboard,
    current: bool,
    /// By square, the inputs that the sums include.
    inputs: [u32; 64],
}

/// Frame 0 is the empty board, and frame 1 the root.
#[derive(Default)]
pub struct Accumulators {
    frames: Vec<Frame>,
    /// By frame, slice and symmetry.
    sums: Vec<[Views; 8]>,
    top: usize,
    added: Vec<Input>,
    removed: Vec<Input>,
    /// By slice: the activations of the last update, summed over the symmetries.
    pooled: Vec<Views>,
}

impl Accumulators {
    pub fn start(&mut self, slices: &[Slice], plies: usize) {
        self.frames.resize(plies + 2, Frame { touched: 0, current: true, inputs: [0; 64] });
        self.sums.resize(self.frames.len() * slices.len(), [[Row::ZERO; 2]; 8]);
        self.pooled.resize(slices.len(), [Row::ZERO; 2]);
        for (sums, slice) in self.sums.iter_mut().zip(slices) {
            let start =
                Row(std::array::from_fn(|lane| slice.bias.0[lane].wrapping_sub(slice.offset.0[lane])));
            *sums = [[start; 2]; 8];
        }
        self.top = 0;
        self.push(Bitboard::MAX);
    }

    #[inline(always)]
    pub fn push(&mut self, touched: Bitboard) {
        self.top += 1;
        let frame = &mut self.frames[self.top];
        (frame.touched, frame.current) = (touched, false);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    #[inline(always)]
    pub fn is_current(&self) -> bool {
        self.frames[self.top].current
    }

    /// Brings the sums up to `position`, and with `POOL` returns their pooled activations.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn update<T: Tier, const POOL: bool>(
        &mut self,
        tier: T,
        transformer: &FeatureTransformer,
        position: &Position,
    ) -> &[Views] {
        let base = self.list_changes(transformer, position);
        let slices = transformer.slices.len();
        let (earlier, sums) = self.sums.split_at_mut(self.top * slices);
        let frames = earlier[base * slices..].iter().zip(sums);
        for ((slice, pooled), (from, to)) in transformer.slices.iter().zip(&mut self.pooled).zip(frames) {
            let change = Change { slice, added: &self.added, removed: &self.removed };
            *pooled = match T::VECTORS {
                16.. => change.apply::<T, 8, POOL>(tier, from, to),
                4.. => change.apply::<T, 2, POOL>(tier, from, to),
                _ => change.apply::<T, 1, POOL>(tier, from, to),
            };
        }
        &self.pooled
    }

    /// Lists how the top frame's inputs differ from those of the last current frame before it, and
    /// returns that frame's number.
    #[inline(always)]
    fn list_changes(&mut self, transformer: &FeatureTransformer, position: &Position) -> usize {
        let (mut base, mut touched) = (self.top - 1, self.frames[self.top].touched);
        while !self.frames[base].current {
            touched |= self.frames[base].touched;
            base -= 1;
        }
        let (earlier, frames) = self.frames.split_at_mut(self.top);
        let (before, frame) = (&earlier[base].inputs, &mut frames[0]);
        (frame.inputs, frame.current) = (*before, true);
        self.added.clear();
        self.removed.clear();
        for square in squares(touched & position.board()) {
            let (old, new) = (before[square.index()], position_inputs::of_square(position, square));
            frame.inputs[square.index()] = new;
            list(&mut self.added, new & !old, transformer.images[square.index()]);
            list(&mut self.removed, old & !new, transformer.images[square.index()]);
        }
        base
    }
}

#[inline(always)]
fn list(inputs: &mut Vec<Input>, mut bits: u32, images: Images) {
    while bits != 0 {
        inputs.push(Input { images, bit: bits.trailing_zeros() as u8 });
        bits &= bits - 1;
    }
}

struct Change<'a> {
    slice: &'a Slice,
    added: &'a [Input],
    removed: &'a [Input],
}

impl Change<'_> {
    /// Works on `TILE` symmetries at a time, which fill the registers.
    #[inline(always)]
    fn apply<T: Tier, const TILE: usize, const POOL: bool>(
        &self,
        tier: T,
        from: &[Views; 8],
        to: &mut [Views; 8],
    ) -> Views {
        let mut pooled = [tier.load(&Row::ZERO); 2];
        for first in (0..8).step_by(TILE) {
            let mut tile = [pooled; TILE];
            for (sums, [white, black]) in tile.iter_mut().zip(&from[first..]) {
                *sums = [tier.load(white), tier.load(black)];
            }
            for input in self.added {
                for (image, [white, black]) in tile.iter_mut().enumerate() {
                    let rows = self.rows(tier, input, first + image);
                    (*white, *black) = (tier.add(*white, rows[0]), tier.add(*black, rows[1]));
                }
            }
            for input in self.removed {
                for (image, [white, black]) in tile.iter_mut().enumerate() {
                    let rows = self.rows(tier, input, first + image);
                    (*white, *black) = (tier.sub(*white, rows[0]), tier.sub(*black, rows[1]));
                }
            }
            for (sums, stored) in tile.into_iter().zip(&mut to[first..]) {
                for view in 0..2 {
                    stored[view] = tier.store(sums[view]);
                    if POOL {
                        let sum = tier.saturating_add(sums[view], tier.load(&self.slice.offset));
                        pooled[view] = tier.add(pooled[view], tier.squared_clipped_relu(sum));
                    }
                }
            }
        }
        [tier.store(pooled[0]), tier.store(pooled[1])]
    }

    /// For White's view and for Black's.
    #[inline(always)]
    fn rows<T: Tier>(&self, tier: T, input: &Input, symmetry: usize) -> [T::Vector; 2] {
        let (kind, owner) = (input.bit as usize % INPUT_KINDS, input.bit as usize / INPUT_KINDS % 2);
        let rows = &self.slice.weights[kind][input.images[symmetry % 8] as usize % 64];
        [tier.load(&rows[owner]), tier.load(&rows[owner ^ 1])]
    }
}
