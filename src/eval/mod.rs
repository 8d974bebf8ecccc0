//! Scores positions and ranks moves, from the side of the player to move.

mod classic;
pub mod network;
mod outlook;
mod wdl;

use std::sync::Arc;

use network::{Accumulators, Network};
pub use outlook::Outlook;
pub use wdl::{Wdl, WdlModel};

use crate::board::{Bitboard, Move, Position};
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

/// Receives moves with their priors: the logarithm of the odds of being best, times `SCALE`.
pub trait MoveSink {
    fn add(&mut self, mv: Move, prior: i32);
}

impl MoveSink for Vec<(Move, i32)> {
    #[inline(always)]
    fn add(&mut self, mv: Move, prior: i32) {
        self.push((mv, prior));
    }
}

/// Evaluates the positions along one search path, by a network or else by the classic terms.
#[derive(Default)]
pub struct Evaluator {
    network: Option<Arc<Network>>,
    accumulators: Accumulators,
}

impl Evaluator {
    /// Starts a path of at most `plies` moves. The network must be one for the size searched.
    pub fn start(&mut self, network: Option<&Arc<Network>>, plies: usize) {
        self.network = network.cloned();
        self.accumulators.start(network.map(Arc::as_ref), plies);
    }

    #[inline(always)]
    pub fn has_network(&self) -> bool {
        self.network.is_some()
    }

    pub fn kind(&self) -> Evaluation {
        if self.has_network() { Evaluation::Network } else { Evaluation::Classic }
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
    pub fn evaluate<T: Tier>(&mut self, tier: T, position: &Position, outlook: &Outlook) -> i32 {
        let evaluation = match &self.network {
            Some(network) => self.accumulators.evaluate(tier, network, position, outlook),
            None => classic::evaluate(position, outlook),
        };
        evaluation.clamp(-LIMIT, LIMIT)
    }

    /// Spares the positions after this one some work, if it was not evaluated.
    #[inline(always)]
    pub fn refresh<T: Tier>(&mut self, tier: T, position: &Position) {
        if let Some(network) = &self.network {
            self.accumulators.refresh(tier, network, position);
        }
    }

    /// Shows `sink` the placements on the first zone, and the spreads that touch the second.
    #[inline(always)]
    pub fn rank<T: Tier>(
        &self,
        tier: T,
        position: &Position,
        outlook: &Outlook,
        zones: (Bitboard, Bitboard),
        sink: &mut impl MoveSink,
    ) {
        match &self.network {
            Some(network) => network.rank(tier, position, outlook, zones, sink),
            None => classic::rank(position, outlook, zones, sink),
        }
    }
}
