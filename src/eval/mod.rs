//! Scores positions and ranks moves, from the side of the player to move.

mod classic;
mod holdings;
mod input_groups;
pub mod network;
pub mod nnue;
pub mod policy;
mod ranked;
mod risk;
mod road_features;
mod spread_prospects;
mod stacks;
mod surroundings;
mod survey;
mod wdl;

use std::sync::Arc;

use network::{Network, embedded};
use nnue::accumulator::Accumulators;
pub use ranked::Ranked;
pub use risk::Risk;
pub use road_features::RoadFeatures;
pub use survey::Survey;
pub use wdl::{Wdl, WdlModel};

use crate::board::{Bitboard, Move, Position, Rules, Zones};
use crate::cpu::Tier;

/// An evaluation is the log-odds of the mover's expected score, times this.
pub const SCALE: i32 = 256;
/// No evaluation is further from zero.
pub const LIMIT: i32 = 8000;

/// How positions are judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluation {
    /// A network where one fits the game, and otherwise the classic evaluation.
    #[default]
    Network,
    /// The hand-written evaluation.
    Classic,
}

impl std::fmt::Display for Evaluation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Network => "network",
            Self::Classic => "classic",
        })
    }
}

impl Wdl {
    /// By the calibration of the shipped network.
    pub(crate) fn from_evaluation(evaluation: i32, rules: &Rules) -> Self {
        embedded::calibration(rules.size()).wdl(evaluation, rules)
    }
}

/// Evaluates the positions along one search path, by a network or else by the classic terms.
#[derive(Default)]
pub struct Evaluator {
    network: Option<Arc<Network>>,
    accumulators: Accumulators,
    survey: Survey,
    scratch: policy::Scratch,
}

impl Evaluator {
    /// Starts a path of at most `plies` moves. The network must be one for the size searched.
    pub fn start(&mut self, network: Option<&Arc<Network>>, plies: usize) {
        self.network = network.cloned();
        self.accumulators.start(network.map_or(&[], |network| &network.nnue.transformer.slices), plies);
    }

    pub fn kind(&self) -> Evaluation {
        if self.network.is_some() { Evaluation::Network } else { Evaluation::Classic }
    }

    pub fn wdl(&self, evaluation: i32, rules: &Rules) -> Wdl {
        match &self.network {
            Some(network) => network.calibration.wdl(evaluation, rules),
            None => Wdl::from_evaluation(evaluation, rules),
        }
    }

    /// Notes a move that changed `touched`.
    #[inline(always)]
    pub fn push(&mut self, touched: Bitboard) {
        self.accumulators.push(touched);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.accumulators.pop();
    }

    #[inline(always)]
    pub fn evaluate<T: Tier>(
        &mut self,
        tier: T,
        position: &Position,
        road_features: &RoadFeatures,
    ) -> (i32, Risk) {
        let [evaluation, _, risk] = match &self.network {
            Some(network) => network.nnue.evaluate(
                tier,
                &mut self.accumulators,
                &mut self.survey,
                (position, road_features),
            ),
            // The classic terms are taken to be twice as unsure as a network usually is.
            None => [classic::evaluate(position, road_features), 0, SCALE],
        };
        (evaluation.clamp(-LIMIT, LIMIT), Risk::new(risk))
    }

    /// The mover's lead at the end of the game, in hundredths of a flat. Without a network, its present lead.
    /// The position need not be on the path, which starts afresh from it.
    #[inline(always)]
    pub fn expected_flat_lead<T: Tier>(&mut self, tier: T, position: &Position) -> i32 {
        let lead = 50 * position.half_flat_lead(position.to_move());
        let Some(network) = &self.network else { return lead };
        self.accumulators.start(&network.nnue.transformer.slices, 0);
        let road_features = RoadFeatures::of(tier, position, Move::NONE);
        let [_, gain, _] =
            network.nnue.evaluate(tier, &mut self.accumulators, &mut self.survey, (position, &road_features));
        lead + gain.clamp(-LIMIT, LIMIT) * nnue::FLAT_SCALE * 100 / SCALE
    }

    /// Spares the positions after this one some work, if it was not evaluated.
    #[inline(always)]
    pub fn refresh<T: Tier>(&mut self, tier: T, position: &Position) {
        if let Some(network) = &self.network
            && !self.accumulators.is_current()
        {
            self.accumulators.update::<T, false>(tier, &network.nnue.transformer, position);
        }
    }

    /// Adds the moves that touch the zones to `ranked`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn rank<T: Tier>(
        &mut self,
        tier: T,
        position: &Position,
        road_features: &RoadFeatures,
        zones: Zones,
        ranked: &mut Vec<Ranked>,
    ) {
        match &self.network {
            Some(network) => {
                let survey = self.survey.for_policy(tier, position, road_features);
                network.policy.rank(tier, (position, road_features), survey, zones, &mut self.scratch, ranked)
            }
            None => {
                classic::rank(position, road_features, zones, |mv, prior| ranked.push(Ranked::new(mv, prior)))
            }
        }
    }
}
