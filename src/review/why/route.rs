//! The roads that a player is nearest to, and what they lack.

use std::fmt;

use super::claim::{Claim, Fact};
use super::scene::Scene;
use super::words::listed;
use crate::board::{Bitboard, Color, Square, bitboard};

/// What it costs to fill an empty square, to capture a flat with a piece to spare, and to capture it without.
pub const PLACEMENT: u32 = 2;
const EASY_CAPTURE: u32 = 3;
const CAPTURE: u32 = 4;
/// Costs are scaled, so that a preferred square and then the length settle ties.
const SCALE: u32 = 512;
const PREFERENCE: u32 = 64;
/// The cost of no road at all.
const NONE: u32 = 16;

pub struct Route {
    pub cost: u32,
    pub claim: Claim,
    /// Such as "White's road from a3 across to f4".
    pub name: String,
    /// Such as "a3, b3 and a capture on e4".
    pub lacks: String,
}

/// The pair of edges that a road joins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Up,
    Across,
}

impl Way {
    pub const BOTH: [Self; 2] = [Self::Up, Self::Across];

    /// The fewest flats that complete such a road, if placements can.
    pub fn gap(self, scene: &Scene, color: Color) -> (Option<u32>, Claim) {
        let gap = Route::open(scene, color, self, 0).map(|route| route.gap());
        let claim = scene.claim([Fact::GapUp, Fact::GapAcross][self as usize], color);
        (gap, Claim { count: gap.map(|gap| gap as i32), ..claim })
    }
}

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["up", "across"][*self as usize])
    }
}

pub fn cost(scene: &Scene, color: Color) -> u32 {
    Route::of(scene, color).map_or(NONE, |route| route.cost.min(NONE))
}

/// The smaller of the two gaps, and both as claims.
pub fn nearest(scene: &Scene, color: Color) -> (Option<u32>, [Claim; 2]) {
    let [(up, first), (across, second)] = Way::BOTH.map(|way| way.gap(scene, color));
    (up.into_iter().chain(across).min(), [first, second])
}

/// That a move has left both of `color`'s gaps as they were, if it has.
pub fn unchanged(before: &Scene, after: &Scene, color: Color) -> Option<Vec<Claim>> {
    let [was, now] = [before, after].map(|scene| Way::BOTH.map(|way| way.gap(scene, color).1));
    was.iter().zip(&now).all(|(was, now)| was.count == now.count).then(|| [was, now].concat())
}

impl Route {
    /// The cheapest, by placements and captures.
    pub fn of(scene: &Scene, color: Color) -> Option<Self> {
        Self::past(scene, color, 0)
    }

    /// The cheapest that runs through the empty `square`, which costs nothing. `None` if that is a long way round.
    pub fn through(scene: &Scene, color: Color, square: Square) -> Option<Self> {
        Self::past(scene, color, square.bit())
    }

    fn past(scene: &Scene, color: Color, free: Bitboard) -> Option<Self> {
        let own = scene.road_pieces(color);
        let hard: Bitboard =
            bitboard::squares(own).filter(|&square| scene.is_hard(square)).map(Square::bit).sum();
        let prey = |takers| scene.flats(!color) & bitboard::neighbours(takers);
        let tolls =
            [(own | free, 0), (scene.empty(), PLACEMENT), (prey(hard), EASY_CAPTURE), (prey(own), CAPTURE)];
        let routes = Way::BOTH.into_iter().filter_map(|way| Self::by(scene, color, way, &tolls, 0));
        routes
            .filter(|route| free & !route.squares() == 0)
            .min_by_key(|route| (route.cost, route.claim.road.len()))
    }

    /// Of the shortest by placements alone, one through a square among `preferred`.
    pub fn open(scene: &Scene, color: Color, way: Way, preferred: Bitboard) -> Option<Self> {
        Self::by(scene, color, way, &[(scene.road_pieces(color), 0), (scene.empty(), PLACEMENT)], preferred)
    }

    fn by(
        scene: &Scene,
        color: Color,
        way: Way,
        tolls: &[(Bitboard, u32)],
        preferred: Bitboard,
    ) -> Option<Self> {
        let toll =
            |square: Square| tolls.iter().find(|(set, _)| set & square.bit() != 0).map(|&(_, toll)| toll);
        let weight = |square: Square| {
            let is_preferred = preferred & scene.empty() & square.bit() != 0;
            Some(toll(square)? * SCALE + 1 - if is_preferred { PREFERENCE } else { 0 })
        };
        let [bottom, top, left, right] = scene.edges();
        let (from, to) = [(bottom, top), (left, right)][way as usize];
        let road = cheapest(scene, from, to, weight)?;
        let lacking = road.iter().copied().filter(|square| scene.road_pieces(color) & square.bit() == 0);
        let (empty, held): (Vec<Square>, Vec<Square>) =
            lacking.clone().partition(|&square| scene.height(square) == 0);
        let captures = held.iter().map(|square| format!("a capture on {square}"));
        let claim = scene.claim(Fact::Route, color).on(lacking);
        Some(Self {
            cost: road.iter().copied().filter_map(toll).sum(),
            name: format!("{color}'s road from {} {way} to {}", road[0], road[road.len() - 1]),
            lacks: listed(empty.iter().map(Square::to_string).chain(captures)),
            claim: Claim { road, ..claim },
        })
    }

    /// How many squares it lacks.
    pub fn gap(&self) -> u32 {
        self.claim.squares.len() as u32
    }

    pub fn squares(&self) -> Bitboard {
        self.claim.road.iter().map(|square| square.bit()).sum()
    }
}

/// Dijkstra's search, from `to` so that the path reads forwards.
fn cheapest(
    scene: &Scene,
    from: Bitboard,
    to: Bitboard,
    weight: impl Fn(Square) -> Option<u32>,
) -> Option<Vec<Square>> {
    let mut reached: [Option<(u32, Option<Square>)>; 64] = [None; 64];
    for square in bitboard::squares(to) {
        reached[square.index()] = weight(square).map(|weight| (weight, None));
    }
    let mut open = scene.board();
    loop {
        let (cost, square) =
            bitboard::squares(open).filter_map(|square| Some((reached[square.index()]?.0, square))).min()?;
        if from & square.bit() != 0 {
            return Some(std::iter::successors(Some(square), |square| reached[square.index()]?.1).collect());
        }
        open ^= square.bit();
        for next in bitboard::squares(scene.around(square) & open) {
            // Weights belong to squares, so the first way to one is its cheapest.
            let slot = &mut reached[next.index()];
            *slot = slot.or(weight(next).map(|weight| (cost + weight, Some(square))));
        }
    }
}
