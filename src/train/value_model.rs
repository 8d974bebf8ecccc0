//! The value network in floats. The loss is the squared error of the expected score, plus a little for the error
//! of the final flat lead, and a quantile loss for the risk.

use super::dataset::Example;
use super::graph::Graph;
use super::layers::{Dense, Embedding, Head, List, Node, Relu, SquaredClippedRelu, ZERO};
use super::vector::{Row, sigmoid};
use crate::board::Position;
use crate::board::bitboard::squares;
use crate::cpu::{LANES, Tier};
use crate::eval::network::{Layout, Shape, Tensor};
use crate::eval::nnue::position_inputs::Images;
use crate::eval::nnue::tactics::{self, PAIRS};
use crate::eval::nnue::{self, FLAT_SCALE, Inputs, OUTPUTS, USUAL_RISK, position_inputs};
use crate::eval::{RoadFeatures, Survey};

/// The search seldom evaluates a position under a threat, so only one in this many is learned from.
const THREATENED_SHARE: u64 = 4;
/// The doublings of the risk, either way, that still change how much a position's score counts.
const EMPHASIS_LIMIT: f32 = 2.0;
/// The weight of the flat lead's loss, which is quadratic up to `FLAT_KNEE` flats and then straight (Huber).
const FLAT_WEIGHT: f32 = 0.0005;
const FLAT_KNEE: f32 = 2.0;
/// The weight of the risk's loss, and the share of searches that should end within it.
const RISK_WEIGHT: f32 = 0.01;
const RISK_QUANTILE: f32 = 0.85;
/// The doublings past which the risk is pushed no further, as in a decided position it would never settle.
const RISK_LIMIT: f32 = 3.0;

pub struct ValueModel {
    shape: Shape,
    layout: Layout,
    images: [Images; 64],
    /// The position's rows of the transformer under each symmetry, from the mover's view.
    pieces: Vec<[u16; 8]>,
    features: Vec<usize>,
    /// By slice of the transformer and by view.
    pooled: Vec<Node>,
    /// By slice of the hidden layer.
    heads: Vec<[Head; OUTPUTS]>,
}

/// Lists the features, and pools the pattern layer.
struct Description<'a, 'g> {
    graph: &'a mut Graph<'g>,
    features: &'a mut Vec<usize>,
    table: usize,
    patterns: Node,
}

impl Inputs for Description<'_, '_> {
    #[inline(always)]
    fn feature(&mut self, row: usize) {
        self.features.push(row);
    }

    #[inline(always)]
    fn square<const N: usize>(&mut self, rows: [usize; 5], pairs: [usize; PAIRS], stack: [usize; N]) {
        let ([a, b, c, d, e], [[f, g], [h, i], [j, k]]) = (rows, pairs.map(tactics::halves));
        let mut sum = self.graph.embed(ZERO, self.table, [a, b, c, d, e, f, g, h, i, j, k]);
        if N > 0 {
            sum = self.graph.embed(sum, self.table, stack);
        }
        let filters = self.graph.apply(Relu(sum));
        self.patterns = self.graph.sum(self.patterns, filters);
    }
}

impl ValueModel {
    pub fn new(shape: Shape) -> Self {
        let (layout, images) = (shape.layout(), position_inputs::images(shape.size));
        Self { shape, layout, images, pieces: vec![], features: vec![], pooled: vec![], heads: vec![] }
    }

    pub fn learns_from(example: &Example) -> bool {
        example.road_features.threat.is_none() || example.position.key().is_multiple_of(THREATENED_SHARE)
    }

    /// Returns the `OUTPUTS`.
    #[inline(always)]
    pub fn forward<T: Tier>(
        &mut self,
        tier: T,
        graph: &mut Graph<'_>,
        position: &Position,
        road_features: &RoadFeatures,
    ) -> [f32; OUTPUTS] {
        self.transform(graph, position);
        let layout = &self.layout;
        let start = |tensor, slice| layout.slice(tensor, slice).start as u32;

        self.features.clear();
        let table = layout.whole(Tensor::Patterns).start;
        let mut description = Description { graph, features: &mut self.features, table, patterns: ZERO };
        nnue::describe(tier, (position, road_features), &mut Survey::default(), &mut description);
        // The integer network reads the pooled patterns on the scale of the pooled filters, which doubles them.
        let patterns = description.patterns;
        let (patterns, rows) = (graph.sum(patterns, patterns), graph.list(self.features.iter().copied()));

        let (phase, mut outputs) = (nnue::phase(position) as u32, [0.0; OUTPUTS]);
        self.heads.clear();
        for slice in 0..self.shape.hidden_slices {
            let mut base =
                graph.apply(Embedding { base: ZERO, table: start(Tensor::HiddenFromFeatures, slice), rows });
            for (index, &input) in self.pooled.iter().enumerate() {
                let matrix = start(Tensor::HiddenFromTransformer, slice) + (index * LANES) as u32;
                base = graph.apply(Dense { base, input, matrix });
            }
            let input = graph.apply(Dense {
                base,
                input: patterns,
                matrix: start(Tensor::HiddenFromPatterns, slice),
            });
            let heads = Tensor::OUTPUTS.map(|output| Head { input, row: start(output, slice) + phase });
            for (total, head) in outputs.iter_mut().zip(heads) {
                *total += graph.output(head);
            }
            self.heads.push(heads);
        }
        outputs
    }

    /// The feature transformer, pooled over the symmetries.
    #[inline(always)]
    fn transform(&mut self, graph: &mut Graph<'_>, position: &Position) {
        self.pieces.clear();
        for square in squares(position.occupied()) {
            let mut inputs =
                position_inputs::of_square(position, square).rotate_left(16 * position.to_move() as u32);
            while inputs != 0 {
                let row =
                    |image| position_inputs::row_of(inputs.trailing_zeros() as usize, image, position.size());
                self.pieces.push(self.images[square.index()].map(|image| row(image) as u16));
                inputs &= inputs - 1;
            }
        }
        let mut lists = [[List(0, 0); 8]; 2];
        for (index, list) in lists.as_flattened_mut().iter_mut().enumerate() {
            *list = graph.list(self.pieces.iter().map(|rows| usize::from(rows[index % 8]) ^ (index / 8)));
        }
        self.pooled.clear();
        for slice in 0..self.shape.slices {
            let base = graph.embed(ZERO, self.layout.slice(Tensor::TransformerBias, slice).start, [0]);
            let table = self.layout.slice(Tensor::Transformer, slice).start as u32;
            for view in lists {
                let mut pooled = ZERO;
                for rows in view {
                    let sum = graph.apply(Embedding { base, table, rows });
                    let filters = graph.apply(SquaredClippedRelu(sum));
                    pooled = graph.sum(pooled, filters);
                }
                self.pooled.push(pooled);
            }
        }
    }

    /// The squared error, and how far the final flat lead lies from the forecast and from the present lead.
    /// The gradient is added to `gradients`, if there are any.
    #[inline(always)]
    pub fn learn<T: Tier>(
        &mut self,
        tier: T,
        mut graph: Graph<'_>,
        example: &Example,
        gradients: Option<&mut [Row]>,
    ) -> [f32; 3] {
        let [log_odds, flat_gain, risk] =
            self.forward(tier, &mut graph, &example.position, &example.road_features);
        let expected = sigmoid(log_odds);
        let (error, flat_error) =
            (expected - example.target, FLAT_SCALE as f32 * flat_gain - example.flat_gain);
        if let Some(gradients) = gradients {
            // Calm positions have the least noisy labels, and their moves differ by the least.
            let emphasis = libm::exp2f(-0.5 * risk.clamp(-EMPHASIS_LIMIT, EMPHASIS_LIMIT));
            let slopes = [
                2.0 * emphasis * error * expected * (1.0 - expected),
                FLAT_WEIGHT * FLAT_SCALE as f32 * flat_error.clamp(-FLAT_KNEE, FLAT_KNEE),
                risk_slope(risk, log_odds - example.score),
            ];
            graph.backward(self.heads.iter().flat_map(|heads| heads.iter().copied().zip(slopes)), gradients);
        }
        [error * error, flat_error.abs(), example.flat_gain.abs()]
    }
}

/// The slope of the quantile (pinball) loss. It asks only whether the risk was exceeded, so a proved loss
/// weighs no more than any other surprise.
#[inline(always)]
fn risk_slope(doublings: f32, error: f32) -> f32 {
    let exceeded = error > USUAL_RISK * libm::exp2f(doublings);
    let slope = if exceeded { -RISK_QUANTILE } else { 1.0 - RISK_QUANTILE };
    let outwards = doublings.abs() > RISK_LIMIT && doublings * slope < 0.0;
    if outwards { 0.0 } else { RISK_WEIGHT * slope }
}

#[cfg(test)]
mod tests {
    use super::{RISK_LIMIT, RISK_QUANTILE, USUAL_RISK, risk_slope};

    #[test]
    fn the_risk_settles_at_its_quantile_or_its_limit() {
        let settled = |largest: f32| {
            let errors = (0..100_000).map(|step| largest * (step * 37 % 100) as f32 / 100.0);
            errors.fold(0.0, |doublings, error| doublings - risk_slope(doublings, error))
        };
        assert!((USUAL_RISK * settled(1.0).exp2() - RISK_QUANTILE).abs() < 0.03);
        assert!((settled(-1.0) + RISK_LIMIT).abs() < 0.01 && (settled(1000.0) - RISK_LIMIT).abs() < 0.02);
    }
}
