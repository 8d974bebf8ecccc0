//! The networks: one that values positions, updated incrementally, and one that ranks moves.
//!
//! The value network shows one small layer all sixteen images of the board (eight symmetries, two
//! colours) and pools the results, so it is exactly symmetric and every game teaches it sixteen times.

mod accumulators;
pub mod embedded;
mod input_groups;
pub mod move_inputs;
pub mod position_inputs;
pub mod stack_inputs;
#[cfg(test)]
mod tests;
pub mod weights;

pub use accumulators::Accumulators;
use move_inputs::{HEADS, RowSums};
use weights::WIDTH;
pub use weights::{NetworkError, Weights};

use super::{MoveSink, Outlook};
use crate::board::{Bitboard, Move, Position};
use crate::cpu::{Block, Images, Lanes, Narrow, ROWS, Tier};

/// The evaluation and policy networks for one board size, ready for play.
pub struct Network {
    size: u8,
    images: [Images; 64],
    banks: Vec<Bank>,
    facts: Box<[Narrow; position_inputs::FACT_ROWS]>,
    stack_rows: Box<[Narrow; stack_inputs::ROWS]>,
    output: Narrow,
    move_rows: Box<[Narrow; move_inputs::ROWS]>,
    move_heads: [Narrow; HEADS],
}

/// `WIDTH` filters. A block holds White's view of them and then Black's.
struct Bank {
    rows: Box<[Block; ROWS]>,
    bias: Block,
    /// From the mover's view and from the opponent's to the hidden layer.
    hidden: [[Block; WIDTH / 2]; 2],
}

impl Network {
    /// Reads the contents of a `.network` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Weights::decode(bytes).map(|weights| Self::new(&weights))
    }

    pub(crate) fn new(weights: &Weights) -> Self {
        let layout = weights.shape.layout();
        let rows: &[[i16; WIDTH]] = weights.values.as_chunks().0;
        let side_by_side = |left: usize, right: usize| {
            Lanes(std::array::from_fn(|lane| rows[[left, right][lane / WIDTH]][lane % WIDTH]))
        };
        let interleaved = |first: usize| Lanes(std::array::from_fn(|lane| rows[first + lane % 2][lane / 2]));
        let bank = |bank: usize| {
            let first = layout.squares(bank);
            let used = position_inputs::input_count(weights.shape.size);
            let row = |input: usize| {
                if input < used { side_by_side(first + input, first + (input ^ 1)) } else { Block::ZERO }
            };
            Bank {
                rows: boxed(row),
                bias: side_by_side(layout.bias(bank), layout.bias(bank)),
                hidden: [0, 1].map(|view| {
                    std::array::from_fn(|pair| interleaved(layout.hidden(bank, view) + 2 * pair))
                }),
            }
        };
        Self {
            size: weights.shape.size,
            images: position_inputs::images(weights.shape.size),
            banks: (0..weights.shape.banks).map(bank).collect(),
            facts: boxed(|row| Lanes(rows[layout.facts + row])),
            stack_rows: boxed(|row| Lanes(rows[layout.stack_rows + row])),
            output: Lanes(rows[layout.output]),
            move_rows: boxed(|row| Lanes(rows[layout.move_rows + row])),
            move_heads: std::array::from_fn(|head| Lanes(rows[layout.move_heads + head])),
        }
    }

    /// The board size that it plays.
    pub fn size(&self) -> u8 {
        self.size
    }

    #[inline(always)]
    pub(super) fn rank<T: Tier>(
        &self,
        tier: T,
        position: &Position,
        outlook: &Outlook,
        zones: (Bitboard, Bitboard),
        sink: &mut impl MoveSink,
    ) {
        move_inputs::describe(position, outlook, zones, &mut Priors { tier, network: self, sink });
    }
}

/// Builds a large array without passing it through the stack.
fn boxed<T, const N: usize>(element: impl FnMut(usize) -> T) -> Box<[T; N]> {
    (0..N)
        .map(element)
        .collect::<Box<[T]>>()
        .try_into()
        .unwrap_or_else(|_| unreachable!("the range has N items"))
}

struct Priors<'a, T, S> {
    tier: T,
    network: &'a Network,
    sink: &'a mut S,
}

impl<T: Tier, S: MoveSink> RowSums for Priors<'_, T, S> {
    type Sum = T::Vector;

    #[inline(always)]
    fn zero(&self) -> T::Vector {
        self.tier.load(&Narrow::ZERO)
    }

    #[inline(always)]
    fn plus_row(&self, sum: T::Vector, row: usize) -> T::Vector {
        self.tier.add(sum, self.tier.load(&self.network.move_rows[row]))
    }

    #[inline(always)]
    fn plus(&self, left: T::Vector, right: T::Vector) -> T::Vector {
        self.tier.add(left, right)
    }

    #[inline(always)]
    fn finish(&mut self, mv: Move, sum: T::Vector, head: usize) {
        // The clamp leaves room for history in the picker's 16-bit ranks.
        let prior = self.tier.rectified_dot(sum, &self.network.move_heads[head]) >> 12;
        self.sink.add(mv, prior.clamp(-16_000, 16_000));
    }
}
