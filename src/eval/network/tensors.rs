//! The architecture's tensors: their names and sizes, and where each lies among a network's rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::cpu::LANES;
use crate::eval::nnue::{self, OUTPUTS, PHASES, patterns, position_inputs, tactics};
use crate::eval::policy::inputs as policy;

pub const MAX_SLICES: usize = 16;
pub const MAX_HIDDEN_SLICES: usize = 2;

/// A layer is cut into slices of 32 units, so that one row holds an input's weights for a whole slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub size: u8,
    /// Of the feature transformer.
    pub slices: usize,
    /// Of the value network's hidden layer.
    pub hidden_slices: usize,
}

/// Declares the tensors in the order of their rows. Each has some slices, and in each a row for every input.
macro_rules! tensors {
    ($shape:ident; $($(#[$doc:meta])* $name:ident: [$slices:expr, $inputs:expr],)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Tensor {
            $($(#[$doc])* $name),*
        }

        impl Tensor {
            pub const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            /// Its slices, and the rows in each.
            pub fn dimensions(self, $shape: Shape) -> [usize; 2] {
                match self {
                    $(Self::$name => [$slices, $inputs]),*
                }
            }
        }
    };
}

tensors! {
    shape;
    /// As White sees the board.
    Transformer: [shape.slices, position_inputs::input_count(shape.size)],
    TransformerBias: [shape.slices, 1],
    /// This and the next are numbered as one.
    Patterns: [1, patterns::ROWS],
    Tactics: [1, tactics::ROWS],
    /// By the transformer's slice: its filters in the mover's view, and then in the opponent's.
    HiddenFromTransformer: [shape.hidden_slices, shape.slices * 2 * LANES],
    HiddenFromPatterns: [shape.hidden_slices, LANES],
    HiddenFromFeatures: [shape.hidden_slices, nnue::FEATURE_ROWS],
    Value: [shape.hidden_slices, PHASES],
    FlatGain: [shape.hidden_slices, PHASES],
    Risk: [shape.hidden_slices, PHASES],
    /// This and the next three are numbered as one, in `policy::inputs`.
    PolicyMoves: [1, policy::NEIGHBOURHOODS],
    PolicyNeighbourhoods: [1, policy::THREATS - policy::NEIGHBOURHOODS],
    PolicyThreats: [1, policy::SQUARES - policy::THREATS],
    PolicySquares: [1, policy::ROWS - policy::SQUARES],
    PolicyHeads: [1, policy::HEADS],
}

impl Tensor {
    /// In the order of `nnue::OUTPUTS`.
    pub const OUTPUTS: [Self; OUTPUTS] = [Self::Value, Self::FlatGain, Self::Risk];

    pub fn is_policy(self) -> bool {
        self as usize >= Self::PolicyMoves as usize
    }
}

/// Where each tensor starts, and the rows in each of its slices.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    places: [(usize, usize); Tensor::ALL.len() + 1],
}

impl Shape {
    pub fn layout(self) -> Layout {
        let mut places = [(0, 0); _];
        for (index, [slices, inputs]) in
            Tensor::ALL.map(|tensor| tensor.dimensions(self)).into_iter().enumerate()
        {
            (places[index].1, places[index + 1].0) = (inputs, places[index].0 + slices * inputs);
        }
        Layout { places }
    }

    /// What a file lists, so that a later architecture can tell what it holds.
    pub fn tensors(self) -> Vec<(Tensor, [usize; 2])> {
        Tensor::ALL.map(|tensor| (tensor, tensor.dimensions(self))).into()
    }

    pub fn is_valid(self) -> bool {
        (3..=8).contains(&self.size)
            && (1..=MAX_SLICES).contains(&self.slices)
            && (1..=MAX_HIDDEN_SLICES).contains(&self.hidden_slices)
    }
}

impl Layout {
    #[inline(always)]
    pub fn whole(&self, tensor: Tensor) -> Range<usize> {
        self.places[tensor as usize].0..self.places[tensor as usize + 1].0
    }

    #[inline(always)]
    pub fn slice(&self, tensor: Tensor, slice: usize) -> Range<usize> {
        let (start, inputs) = self.places[tensor as usize];
        start + slice * inputs..start + (slice + 1) * inputs
    }

    pub fn rows(&self) -> usize {
        self.places[Tensor::ALL.len()].0
    }
}
