//! A network file's weights, and the two networks that are built from them.

mod bounds;
pub mod embedded;
mod file;
pub mod released;
pub mod tensors;
#[cfg(test)]
mod tests;

pub use file::{MAX_FILE_BYTES, NetworkError, Weights};
pub use tensors::{Layout, Shape, Tensor};

use super::WdlModel;
use super::nnue::accumulator::{FeatureTransformer, Slice};
use super::nnue::{HiddenSlice, Matrix, Nnue, PatternRows, position_inputs, tactics};
use super::policy::Policy;
use crate::cpu::{LANES, Row};

/// The evaluation and policy networks for one board size, ready for play.
pub struct Network {
    size: u8,
    pub(super) calibration: WdlModel,
    pub(super) nnue: Nnue,
    pub(super) policy: Policy,
}

impl Network {
    /// Reads the contents of a `.network` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Weights::decode(bytes).map(|weights| Self::new(&weights))
    }

    pub(crate) fn new(weights: &Weights) -> Self {
        let (layout, Shape { size, slices, hidden_slices }) = (weights.shape.layout(), weights.shape);
        let tensor = |tensor, slice| &weights.rows[layout.slice(tensor, slice).start..];
        let slice = |slice: usize| {
            let rows = tensor(Tensor::Transformer, slice);
            let views = |kind: usize, square: usize| {
                let row = position_inputs::row_of(kind, square as u8, size);
                if square < (size as usize).pow(2) { [rows[row], rows[row + 1]] } else { [Row::ZERO; 2] }
            };
            let weights = boxed(|kind| std::array::from_fn(|square| views(kind, square)));
            let mut slice =
                Slice { weights, bias: tensor(Tensor::TransformerBias, slice)[0], offset: Row::ZERO };
            bounds::confine(&mut slice);
            slice
        };
        let hidden = |hidden: usize| {
            let rows = tensor(Tensor::HiddenFromTransformer, hidden);
            let matrices = |slice: usize| [0, 1].map(|view| interleaved(&rows[(2 * slice + view) * LANES..]));
            HiddenSlice {
                matrices: (0..slices).map(matrices).collect(),
                from_patterns: interleaved(tensor(Tensor::HiddenFromPatterns, hidden)),
                features: boxed(|row| tensor(Tensor::HiddenFromFeatures, hidden)[row]),
                outputs: Tensor::OUTPUTS
                    .map(|output| std::array::from_fn(|phase| tensor(output, hidden)[phase])),
            }
        };
        let transformer = FeatureTransformer {
            slices: (0..slices).map(slice).collect(),
            images: position_inputs::images(size),
        };
        let rows = tensor(Tensor::Patterns, 0);
        let pair = |row| {
            let [low, high] = tactics::halves(row).map(|half| &rows[half].0);
            Row(std::array::from_fn(|lane| low[lane].saturating_add(high[lane])))
        };
        let patterns = PatternRows { single: boxed(|row| rows[row]), pairs: boxed(pair) };
        let nnue = Nnue { transformer, patterns, hidden: (0..hidden_slices).map(hidden).collect() };
        let heads = std::array::from_fn(|head| tensor(Tensor::PolicyHeads, 0)[head]);
        let policy = Policy::new(boxed(|row| tensor(Tensor::PolicyMoves, 0)[row]), heads);
        Self { size, calibration: weights.calibration, nnue, policy }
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
