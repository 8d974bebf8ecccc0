//! The policy network in floats. The loss is the cross-entropy of the search's move.

use super::dataset::Example;
use super::graph::Graph;
use super::layers::{Depthwise, Head, Node, Relu, ZERO};
use super::vector::Row;
use crate::board::{Move, Position};
use crate::cpu::Tier;
use crate::eval::network::{Shape, Tensor};
use crate::eval::policy::{self, RowSums, SLOTS};
use crate::eval::{RoadFeatures, Survey};

/// Moves that rank further below the best than this have too small a gradient to be worth writing.
const NEGLIGIBLE: f32 = 8.0;

pub struct Candidate {
    pub mv: Move,
    pub logit: f32,
    head: Head,
}

pub struct PolicyModel {
    /// Where its inputs' rows start, and its heads'.
    inputs: usize,
    heads: usize,
    slots: [Node; SLOTS],
    candidates: Vec<Candidate>,
}

impl PolicyModel {
    pub fn new(shape: Shape) -> Self {
        let [inputs, heads] =
            [Tensor::PolicyMoves, Tensor::PolicyHeads].map(|tensor| shape.layout().whole(tensor).start);
        Self { inputs, heads, slots: [ZERO; SLOTS], candidates: Vec::new() }
    }

    /// The moves that the search would consider.
    #[inline(always)]
    pub fn forward<T: Tier>(
        &mut self,
        tier: T,
        graph: &mut Graph<'_>,
        position: &Position,
        road_features: &RoadFeatures,
    ) -> &[Candidate] {
        self.candidates.clear();
        let zones = position.candidate_zones(tier, road_features.threat);
        let mut survey = Survey::default();
        let survey = survey.for_policy(tier, position, road_features);
        policy::describe(
            tier,
            (position, road_features),
            survey,
            zones,
            &mut Recorder { model: self, graph },
        );
        &self.candidates
    }

    /// The loss, or `None` if the example teaches nothing. The gradient is added to `gradients`, if there are any.
    #[inline(always)]
    pub fn learn<T: Tier>(
        &mut self,
        tier: T,
        mut graph: Graph<'_>,
        example: &Example,
        gradients: Option<&mut [Row]>,
    ) -> Option<f32> {
        // In a lost position the search's move says little, and the search never ranks a win in one.
        if example.target < 0.02 || example.target > 0.99 && example.position.winning_move().is_some() {
            return None;
        }
        let candidates = self.forward(tier, &mut graph, &example.position, &example.road_features);
        let best = candidates.iter().position(|candidate| candidate.mv == example.best)?;
        let highest = candidates.iter().map(|candidate| candidate.logit).fold(f32::MIN, f32::max);
        let (mut total, shortfall) = (0.0, highest - candidates[best].logit);
        for Candidate { logit, .. } in &mut self.candidates {
            *logit = if highest - *logit < NEGLIGIBLE { libm::expf(*logit - highest) } else { 0.0 };
            total += *logit;
        }
        if let Some(gradients) = gradients {
            let slope =
                |&Candidate { mv, logit: odds, head }| (head, odds / total - f32::from(mv == example.best));
            graph.backward(self.candidates.iter().map(slope), gradients);
        }
        Some(shortfall + libm::logf(total))
    }
}

struct Recorder<'a, 'g> {
    model: &'a mut PolicyModel,
    graph: &'a mut Graph<'g>,
}

impl RowSums for Recorder<'_, '_> {
    type Sum = Node;

    #[inline(always)]
    fn zero(&self) -> Node {
        ZERO
    }

    #[inline(always)]
    fn plus_rows<const N: usize>(&mut self, sum: Node, rows: [usize; N]) -> Node {
        self.graph.embed(sum, self.model.inputs, rows)
    }

    #[inline(always)]
    fn plus(&mut self, left: Node, right: Node) -> Node {
        self.graph.sum(left, right)
    }

    #[inline(always)]
    fn plus_weighted(&mut self, base: Node, input: Node, row: usize) -> Node {
        self.graph.apply(Depthwise { base, input, row: (self.model.inputs + row) as u32 })
    }

    #[inline(always)]
    fn rectified(&mut self, sum: Node) -> Node {
        self.graph.apply(Relu(sum))
    }

    #[inline(always)]
    fn keep(&mut self, slot: usize, sum: Node) {
        self.model.slots[slot] = sum;
    }

    #[inline(always)]
    fn kept(&self, slot: usize) -> Node {
        self.model.slots[slot]
    }

    #[inline(always)]
    fn finish(&mut self, mv: Move, input: Node, head: usize) {
        let head = Head { input, row: (self.model.heads + head) as u32 };
        self.model.candidates.push(Candidate { mv, logit: self.graph.output(head), head });
    }
}
