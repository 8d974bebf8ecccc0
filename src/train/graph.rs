//! Records the layers that one position passes through, and takes gradients back through them.

use super::layers::{AnyLayer, Embedding, Gradients, Head, Layer, List, Node, Reading, Sum, ZERO};
use super::vector::Row;

/// A graph's memory, kept from position to position.
#[derive(Default)]
pub struct Tape {
    /// Those that made the nodes after `ZERO`.
    layers: Vec<AnyLayer>,
    values: Vec<Row>,
    indices: Vec<u16>,
    gradients: Vec<Row>,
    reached: Vec<bool>,
}

pub struct Graph<'a> {
    tape: &'a mut Tape,
    weights: &'a [Row],
}

impl<'a> Graph<'a> {
    #[inline(always)]
    pub fn new(tape: &'a mut Tape, weights: &'a [Row]) -> Self {
        tape.layers.clear();
        tape.indices.clear();
        tape.values.clear();
        tape.values.push(Row::ZERO);
        Self { tape, weights }
    }

    #[inline(always)]
    fn reading(&self) -> Reading<'_> {
        Reading { weights: self.weights, values: &self.tape.values, indices: &self.tape.indices }
    }

    #[inline(always)]
    pub fn apply(&mut self, layer: impl Layer) -> Node {
        let value = layer.forward(self.reading());
        self.tape.values.push(value);
        self.tape.layers.push(layer.into());
        self.tape.layers.len() as Node
    }

    #[inline(always)]
    pub fn output(&self, head: Head) -> f32 {
        head.forward(self.reading())
    }

    /// Keeps the numbers of some rows, for any number of embeddings.
    #[inline(always)]
    pub fn list(&mut self, rows: impl IntoIterator<Item = usize>) -> List {
        let start = self.tape.indices.len();
        self.tape.indices.extend(rows.into_iter().map(|row| row as u16));
        List(start as u32, self.tape.indices.len() as u32)
    }

    #[inline(always)]
    pub fn embed(&mut self, base: Node, table: usize, rows: impl IntoIterator<Item = usize>) -> Node {
        let rows = self.list(rows);
        self.apply(Embedding { base, table: table as u32, rows })
    }

    #[inline(always)]
    pub fn sum(&mut self, left: Node, right: Node) -> Node {
        if left == ZERO || right == ZERO { left + right } else { self.apply(Sum(left, right)) }
    }

    /// Adds to `weights` the gradient of a loss that has these `slopes` at the outputs.
    #[inline(always)]
    pub fn backward(self, slopes: impl IntoIterator<Item = (Head, f32)>, weights: &mut [Row]) {
        let Tape { layers, values, indices, gradients: nodes, reached } = self.tape;
        nodes.resize(nodes.len().max(values.len()), Row::ZERO);
        reached.clear();
        reached.resize(values.len(), false);
        let reading = Reading { weights: self.weights, values, indices };
        let mut gradients = Gradients { weights, nodes, reached };
        for (head, slope) in slopes {
            if slope != 0.0 {
                head.backward(reading, slope, &mut gradients);
            }
        }
        for node in (1..values.len()).rev() {
            if gradients.reached[node] {
                let gradient = gradients.nodes[node];
                layers[node - 1].backward(reading, &gradient, &mut gradients);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::{Graph, Head, Node, Row, Tape, ZERO};
    use crate::train::layers::{Dense, Depthwise, Relu, SquaredClippedRelu};

    #[test]
    fn each_layers_gradient_matches_finite_differences() {
        let layers: [fn(&mut Graph<'_>, Node, Node) -> Node; 6] = [
            |graph, base, _| graph.embed(base, 3, [0, 2, 2]),
            |graph, base, input| graph.apply(Dense { base, input, matrix: 3 }),
            |graph, base, input| graph.apply(Depthwise { base, input, row: 3 }),
            |graph, left, right| graph.sum(left, right),
            |graph, input, _| graph.apply(Relu(input)),
            |graph, input, _| graph.apply(SquaredClippedRelu(input)),
        ];
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let weights =
            Vec::from_iter((0..35).map(|_| Row(std::array::from_fn(|_| rng.random_range(-1.5..1.5)))));
        for (kind, layer) in layers.into_iter().enumerate() {
            let run = |weights: &[Row], gradients: &mut [Row]| {
                let mut tape = Tape::default();
                let mut graph = Graph::new(&mut tape, weights);
                let [first, second] = [0, 1].map(|row| graph.embed(ZERO, row, [0]));
                let head = Head { input: layer(&mut graph, first, second), row: 2 };
                let output = graph.output(head);
                graph.backward([(head, 1.0)], gradients);
                output
            };
            let [mut gradients, mut ignored] = [(); 2].map(|()| vec![Row::ZERO; weights.len()]);
            run(&weights, &mut gradients);
            let is_wrong = |&(row, lane): &(usize, usize)| {
                let [above, below] = [0.001, -0.001].map(|step| {
                    let mut moved = weights.clone();
                    moved[row][lane] += step;
                    run(&moved, &mut ignored)
                });
                ((above - below) / 0.002 - gradients[row][lane]).abs() > 0.02
            };
            let wrong =
                Vec::from_iter((0..6).flat_map(|row| (0..32).map(move |lane| (row, lane))).filter(is_wrong));
            assert!(wrong.is_empty() && gradients[0] != Row::ZERO, "layer {kind}: {wrong:?}");
        }
    }
}
