//! A network file's weights, and the two networks that are built from them.

mod bounds;
pub mod embedded;
mod file;
pub mod layout;
#[cfg(test)]
mod tests;

pub use file::{NetworkError, Weights};
pub use layout::{Layout, Shape};

use super::nnue::accumulator::{Bank, FeatureTransformer};
use super::nnue::{Block, Matrix, Nnue, Output, position_inputs};
use super::policy::Policy;
use crate::cpu::{LANES, Row};

/// The evaluation and policy networks for one board size, ready for play.
pub struct Network {
    size: u8,
    pub(super) nnue: Nnue,
    pub(super) policy: Policy,
}

impl Network {
    /// Reads the contents of a `.network` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Weights::decode(bytes).map(|weights| Self::new(&weights))
    }

    pub(crate) fn new(weights: &Weights) -> Self {
        let (layout, rows) = (weights.shape.layout(), &weights.rows);
        let Shape { size, banks, blocks } = weights.shape;
        let bank = |bank: usize| {
            let views = |kind: usize, square: usize| {
                let row = layout.squares(bank).start + position_inputs::row_of(kind, square as u8, size);
                if square < (size as usize).pow(2) { [rows[row], rows[row + 1]] } else { [Row::ZERO; 2] }
            };
            let weights = boxed(|kind| std::array::from_fn(|square| views(kind, square)));
            let mut bank = Bank { weights, bias: rows[layout.bias(bank)], offset: Row::ZERO };
            bounds::confine(&mut bank);
            bank
        };
        let block = |block: usize| {
            let matrices =
                |bank| [0, LANES].map(|view| interleaved(&rows[layout.hidden(bank, block).start + view..]));
            let outputs = Output::ALL.map(|output| layout.outputs(block, output));
            Block {
                matrices: (0..banks).map(matrices).collect(),
                from_patterns: interleaved(&rows[layout.patterns_to_hidden(block)]),
                facts: boxed(|row| rows[layout.facts(block).start + row]),
                outputs: outputs.map(|outputs| std::array::from_fn(|phase| rows[outputs.start + phase])),
            }
        };
        let transformer = FeatureTransformer {
            banks: (0..banks).map(bank).collect(),
            images: position_inputs::images(size),
        };
        let patterns = weights.has_patterns().then(|| boxed(|row| rows[layout.patterns().start + row]));
        let nnue = Nnue { transformer, patterns, blocks: (0..blocks).map(block).collect() };
        let policy = Policy::new(
            boxed(|row| rows[layout.policy_inputs().start + row]),
            std::array::from_fn(|head| rows[layout.policy_heads().start + head]),
            weights.has_neighbourhoods(),
        );
        Self { size, nnue, policy }
    }

    /// The board size that it plays.
    pub fn size(&self) -> u8 {
        self.size
    }
}

/// The matrix that has the first `LANES` of `rows`, one for each input.
fn interleaved(rows: &[Row]) -> Matrix {
    let weight = |pair: usize, index: usize| rows[2 * pair + index % 2].0[index / 2];
    let half = |pair: usize, half: usize| Row(std::array::from_fn(|lane| weight(pair, half * LANES + lane)));
    std::array::from_fn(|pair| [half(pair, 0), half(pair, 1)])
}

/// Builds a large array without passing it through the stack.
fn boxed<T, const N: usize>(element: impl FnMut(usize) -> T) -> Box<[T; N]> {
    (0..N)
        .map(element)
        .collect::<Box<[T]>>()
        .try_into()
        .unwrap_or_else(|_| unreachable!("the range has N items"))
}
