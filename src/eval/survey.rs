//! What both networks read about a position. It is kept, as the policy network often follows the value network.

use super::RoadFeatures;
use super::nnue::patterns::Patterns;
use super::spread_prospects::Launches;
use super::stacks::Stacks;
use crate::board::Position;
use crate::cpu::Tier;

#[derive(Default)]
pub struct Survey {
    key: Option<u64>,
    pub patterns: Patterns,
    pub stacks: Stacks,
    pub launches: Launches,
}

impl Survey {
    #[inline(always)]
    pub fn for_value<T: Tier>(
        &mut self,
        tier: T,
        position: &Position,
        road_features: &RoadFeatures,
    ) -> &Self {
        self.take::<T, true>(tier, position, road_features);
        self
    }

    /// Reuses the last survey if it was of this position, so the `road_features` must be the same too.
    #[inline(always)]
    pub fn for_policy<T: Tier>(
        &mut self,
        tier: T,
        position: &Position,
        road_features: &RoadFeatures,
    ) -> &Self {
        if self.key != Some(position.key()) {
            self.take::<T, false>(tier, position, road_features);
        }
        self
    }

    #[inline(always)]
    fn take<T: Tier, const FOR_VALUE: bool>(
        &mut self,
        tier: T,
        position: &Position,
        road_features: &RoadFeatures,
    ) {
        self.key = Some(position.key());
        self.patterns = Patterns::new(tier, position, road_features);
        self.launches = Launches::new(position, &road_features.roads);
        self.stacks.survey::<T, FOR_VALUE>(position, road_features);
    }
}
