//! What the value network's pattern layer, and the policy network's first layer, are told about each square.
//!
//! A square's rows are added up and rectified before the squares are pooled, so the layer can learn what they mean
//! together. No row depends on the board's size or orientation. Stored networks rely on each row's meaning.

use std::hint::select_unpredictable;

use super::inputs::phase;
use crate::board::bitboard::neighbours;
use crate::board::{Bitboard, Position, Prospects, Square};
use crate::cpu::{Plane, Tier};
use crate::eval::RoadFeatures;
use crate::eval::holdings::{Holding, Tops};
use crate::eval::input_groups::input_groups;
use crate::eval::surroundings::{contents, flanking, graded};

input_groups! {
    ROWS;
    moment(phase: 8, threatened: 2)
    surroundings(content: 10, view: 197)
    pile(side: 2, top: 3, friends: 5, captives: 5, friends_on_top: 3)
    power(side: 2, top: 3, swing: 7, builds: 4, cuts: 4)
}

/// A square's views are 100 of its two neighbours on a line, 16 of its part in either side's roads, and 81 of how
/// near either side's walls and capstones are.
const FIRST_ROAD_VIEW: u8 = 100;
const FIRST_NOBLE_VIEW: u8 = FIRST_ROAD_VIEW + 16;

/// The rows that every square has, worked out for the whole board at once.
#[derive(Default)]
pub struct Patterns {
    pub moment: usize,
    pub contents: Plane,
    /// The first two are those of `flanking`.
    pub views: [Plane; 4],
}

impl Patterns {
    #[inline(always)]
    pub fn new<T: Tier>(tier: T, position: &Position, road_features: &RoadFeatures) -> Self {
        let contents = contents(tier, position);
        let [rank, file] = flanking(&contents);
        let moment = moment(phase(position) as u32, road_features.threat.is_some().into());
        let [roads, nobles] = Self::roads_and_nobles(tier, position, road_features);
        Self { moment, contents, views: [rank, file, roads, nobles] }
    }

    #[inline(always)]
    fn roads_and_nobles<T: Tier>(tier: T, position: &Position, road_features: &RoadFeatures) -> [Plane; 2] {
        let mut roads = Plane([FIRST_ROAD_VIEW; 64]);
        for (prospects, step) in [(&road_features.ours, 4), (&road_features.theirs, 1)] {
            roads = roads + graded(tier, prospects.roles(), step);
        }
        let (ours, theirs) = (position.owned(position.to_move()), position.owned(!position.to_move()));
        let (caps, walls, mut nobles) = (position.caps(), position.walls(), Plane([FIRST_NOBLE_VIEW; 64]));
        for (pieces, step) in [(caps & ours, 27), (caps & theirs, 9), (walls & ours, 3), (walls & theirs, 1)]
        {
            nobles = nobles + graded(tier, within_two_steps(pieces), step);
        }
        [roads, nobles]
    }

    #[inline(always)]
    pub fn rows(&self, square: Square) -> [usize; 5] {
        // Any byte leads to a row that exists, so no view needs a clamp or a check.
        let first = surroundings(self.contents.0[square.index()].into(), 0);
        let row = |view: usize| first + self.views[view].0[square.index()] as usize;
        [self.moment, row(0), row(1), row(2), row(3)]
    }
}

/// The most that a spread of a stack can do for its owner's road, and against the other's. The `prospects` are
/// the mover's and the opponent's.
#[inline(always)]
pub fn stack_roles(tops: Tops, prospects: [Prospects; 2], holding: &Holding) -> [u32; 2] {
    let road_pieces = tops.sides(holding.bit)[0] & (tops.caps | !tops.nobles);
    let (built, touched, is_ours) =
        (holding.range & !road_pieces, holding.range | holding.bit, holding.side == 0);
    let ours = prospects[0].role(select_unpredictable(is_ours, built, touched));
    let theirs = prospects[1].role(select_unpredictable(is_ours, touched, built));
    let builds = select_unpredictable(is_ours, ours, theirs);
    [builds, ours + theirs - builds]
}

/// The rows that a stack has beside those of every square.
#[inline(always)]
pub fn stack_rows(holding: &Holding, [builds, cuts]: [u32; 2]) -> [usize; 2] {
    let Holding { side, top, friends, captives, like_top, .. } = *holding;
    let friends_on_top = ((like_top & 1) + (like_top & like_top >> 1 & 1)).min(friends);
    [pile(side, top, friends, captives, friends_on_top), power(side, top, holding.swing(), builds, cuts)]
}

/// The squares beside `pieces`, and those up to two steps away.
#[inline(always)]
fn within_two_steps(pieces: Bitboard) -> [Bitboard; 2] {
    let beside = neighbours(pieces);
    [beside, beside | neighbours(beside) & !pieces]
}
