//! The layers that both networks are made of, each with its own gradient.
//!
//! A layer makes one row of activations from earlier ones. To add a kind, implement `Layer` and list it at the end.

use super::vector::{Row, add, add_scaled, dot, when};
use crate::cpu::LANES;
use crate::eval::policy::inputs::WEIGHT_DIVISOR;

/// A row of activations, by its number.
pub type Node = u32;
/// It is all zeros.
pub const ZERO: Node = 0;

/// A stretch of `Reading::indices`.
#[derive(Clone, Copy)]
pub struct List(pub u32, pub u32);

/// What layers read.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub weights: &'a [Row],
    pub values: &'a [Row],
    pub indices: &'a [u16],
}

impl Reading<'_> {
    #[inline(always)]
    pub fn value(&self, node: Node) -> &Row {
        &self.values[node as usize]
    }

    #[inline(always)]
    fn list(&self, List(start, end): List) -> &[u16] {
        &self.indices[start as usize..end as usize]
    }
}

/// What layers add their gradients to.
pub struct Gradients<'a> {
    pub weights: &'a mut [Row],
    pub nodes: &'a mut [Row],
    /// By node: whether any gradient has reached it.
    pub reached: &'a mut [bool],
}

impl Gradients<'_> {
    #[inline(always)]
    pub fn pass_back(&mut self, node: Node, gradient: &Row) {
        if std::mem::replace(&mut self.reached[node as usize], true) {
            add(&mut self.nodes[node as usize], gradient);
        } else {
            self.nodes[node as usize] = *gradient;
        }
    }
}

pub trait Layer: Copy + Into<AnyLayer> {
    fn forward(self, reading: Reading<'_>) -> Row;
    /// `gradient` is the one at this layer's output.
    fn backward(self, reading: Reading<'_>, gradient: &Row, gradients: &mut Gradients<'_>);
}

/// `base`, plus the listed rows of the tensor that starts at `table`.
#[derive(Clone, Copy)]
pub struct Embedding {
    pub base: Node,
    pub table: u32,
    pub rows: List,
}

impl Layer for Embedding {
    #[inline(always)]
    fn forward(self, reading: Reading<'_>) -> Row {
        let (mut sum, table) = (*reading.value(self.base), &reading.weights[self.table as usize..]);
        for &row in reading.list(self.rows) {
            add(&mut sum, &table[row as usize]);
        }
        sum
    }

    #[inline(always)]
    fn backward(self, reading: Reading<'_>, gradient: &Row, gradients: &mut Gradients<'_>) {
        let table = &mut gradients.weights[self.table as usize..];
        for &row in reading.list(self.rows) {
            add(&mut table[row as usize], gradient);
        }
        gradients.pass_back(self.base, gradient);
    }
}

/// `base`, plus `input` times the matrix that has a row for each of its lanes.
#[derive(Clone, Copy)]
pub struct Dense {
    pub base: Node,
    pub input: Node,
    pub matrix: u32,
}

impl Layer for Dense {
    #[inline(always)]
    fn forward(self, reading: Reading<'_>) -> Row {
        let (mut sum, input) = (*reading.value(self.base), reading.value(self.input));
        for (lane, row) in reading.weights[self.matrix as usize..][..LANES].iter().enumerate() {
            add_scaled(&mut sum, row, input[lane]);
        }
        sum
    }

    #[inline(always)]
    fn backward(self, reading: Reading<'_>, gradient: &Row, gradients: &mut Gradients<'_>) {
        let (mut at_input, input) = (Row::ZERO, reading.value(self.input));
        for lane in 0..LANES {
            add_scaled(&mut gradients.weights[self.matrix as usize + lane], gradient, input[lane]);
            at_input[lane] = dot(&reading.weights[self.matrix as usize + lane], gradient);
        }
        gradients.pass_back(self.base, gradient);
        gradients.pass_back(self.input, &at_input);
    }
}

/// `base`, plus `input` times one row, lane by lane, over `WEIGHT_DIVISOR`.
#[derive(Clone, Copy)]
pub struct Depthwise {
    pub base: Node,
    pub input: Node,
    pub row: u32,
}

#[inline(always)]
fn weighted(left: &Row, right: &Row) -> Row {
    left.zip(right, |left, right| left * right / WEIGHT_DIVISOR as f32)
}

impl Layer for Depthwise {
    #[inline(always)]
    fn forward(self, reading: Reading<'_>) -> Row {
        let product = weighted(reading.value(self.input), &reading.weights[self.row as usize]);
        product.zip(reading.value(self.base), |product, base| product + base)
    }

    #[inline(always)]
    fn backward(self, reading: Reading<'_>, gradient: &Row, gradients: &mut Gradients<'_>) {
        add(&mut gradients.weights[self.row as usize], &weighted(gradient, reading.value(self.input)));
        gradients.pass_back(self.base, gradient);
        gradients.pass_back(self.input, &weighted(gradient, &reading.weights[self.row as usize]));
    }
}

#[derive(Clone, Copy)]
pub struct Sum(pub Node, pub Node);

impl Layer for Sum {
    #[inline(always)]
    fn forward(self, reading: Reading<'_>) -> Row {
        reading.value(self.0).zip(reading.value(self.1), |left, right| left + right)
    }

    #[inline(always)]
    fn backward(self, _: Reading<'_>, gradient: &Row, gradients: &mut Gradients<'_>) {
        gradients.pass_back(self.0, gradient);
        gradients.pass_back(self.1, gradient);
    }
}

#[derive(Clone, Copy)]
pub struct Relu(pub Node);

impl Layer for Relu {
    #[inline(always)]
    fn forward(self, reading: Reading<'_>) -> Row {
        reading.value(self.0).zip(&Row::ZERO, |value, _| when(value > 0.0, value))
    }

    #[inline(always)]
    fn backward(self, reading: Reading<'_>, gradient: &Row, gradients: &mut Gradients<'_>) {
        gradients
            .pass_back(self.0, &gradient.zip(reading.value(self.0), |slope, value| when(value > 0.0, slope)));
    }
}

/// Clips to 0 and 1, and squares.
#[derive(Clone, Copy)]
pub struct SquaredClippedRelu(pub Node);

impl Layer for SquaredClippedRelu {
    #[inline(always)]
    fn forward(self, reading: Reading<'_>) -> Row {
        reading.value(self.0).zip(&Row::ZERO, |value, _| value.clamp(0.0, 1.0).powi(2))
    }

    #[inline(always)]
    fn backward(self, reading: Reading<'_>, gradient: &Row, gradients: &mut Gradients<'_>) {
        let through = |slope: f32, value: f32| when((value > 0.0) & (value < 1.0), 2.0 * value * slope);
        gradients.pass_back(self.0, &gradient.zip(reading.value(self.0), through));
    }
}

/// An output: the rectified `input` times one row, added up. It ends the graph, so it is no `Layer`.
#[derive(Clone, Copy)]
pub struct Head {
    pub input: Node,
    pub row: u32,
}

impl Head {
    #[inline(always)]
    pub fn forward(self, reading: Reading<'_>) -> f32 {
        dot(&Relu(self.input).forward(reading), &reading.weights[self.row as usize])
    }

    #[inline(always)]
    pub fn backward(self, reading: Reading<'_>, slope: f32, gradients: &mut Gradients<'_>) {
        add_scaled(&mut gradients.weights[self.row as usize], &Relu(self.input).forward(reading), slope);
        let at_relu = reading.weights[self.row as usize].zip(&Row::ZERO, |weight, _| weight * slope);
        Relu(self.input).backward(reading, &at_relu, gradients);
    }
}

macro_rules! layers {
    ($($name:ident),*) => {
        #[derive(Clone, Copy)]
        pub enum AnyLayer {
            $($name($name)),*
        }

        $(impl From<$name> for AnyLayer {
            #[inline(always)]
            fn from(layer: $name) -> Self {
                Self::$name(layer)
            }
        })*

        impl AnyLayer {
            #[inline(always)]
            pub fn backward(self, reading: Reading<'_>, gradient: &Row, gradients: &mut Gradients<'_>) {
                match self {
                    $(Self::$name(layer) => layer.backward(reading, gradient, gradients)),*
                }
            }
        }
    };
}

layers!(Embedding, Dense, Depthwise, Sum, Relu, SquaredClippedRelu);
