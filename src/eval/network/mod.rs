//! A network file's weights, and the two networks that are built from them.

pub mod embedded;
#[cfg(test)]
mod tests;
pub mod weights;

pub use weights::{NetworkError, Weights};

use super::nnue::accumulator::{Bank, FeatureTransformer};
use super::nnue::{Matrix, Nnue, position_inputs};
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
        let (layout, size) = (weights.shape.layout(), weights.shape.size);
        let rows: Vec<Row> = weights.values.as_chunks().0.iter().copied().map(Row).collect();
        let bank = |bank: usize| {
            let views = |kind: usize, square: usize| {
                let row = layout.squares(bank) + position_inputs::row_of(kind, square as u8, size);
                if square < (size as usize).pow(2) { [rows[row], rows[row + 1]] } else { [Row::ZERO; 2] }
            };
            let weights = boxed(|kind| std::array::from_fn(|square| views(kind, square)));
            Bank { weights, bias: rows[layout.bias(bank)] }
        };
        let hidden = |bank: usize| [0, 1].map(|view| interleaved(&rows[layout.hidden(bank, view)..]));
        let banks = (0..weights.shape.banks).map(bank).collect();
        let nnue = Nnue {
            transformer: FeatureTransformer { banks, images: position_inputs::images(size) },
            hidden: (0..weights.shape.banks).map(hidden).collect(),
            facts: boxed(|row| rows[layout.facts + row]),
            stack_rows: boxed(|row| rows[layout.stack_rows + row]),
            output: rows[layout.output],
        };
        let policy = Policy {
            rows: boxed(|row| rows[layout.move_rows + row]),
            heads: std::array::from_fn(|head| rows[layout.move_heads + head]),
        };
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
