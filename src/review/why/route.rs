//! The road that a player is nearest to, and what it lacks.

use super::claim::{Claim, Fact};
use super::scene::Scene;
use super::words::{self, listed};
use crate::board::{Bitboard, Color, Square, bitboard};

/// What it costs to fill an empty square, to capture a flat with a piece to spare, and to capture it without.
pub const PLACEMENT: u32 = 2;
const EASY_CAPTURE: u32 = 3;
const CAPTURE: u32 = 4;
/// Costs are scaled, so that a preferred square and then the length settle ties.
const SCALE: u32 = 128;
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

pub fn cost(scene: &Scene, color: Color) -> u32 {
    Route::of(scene, color, 0).map_or(NONE, |route| route.cost.min(NONE))
}

impl Route {
    /// Of the cheapest, one through an empty square among `preferred`.
    pub fn of(scene: &Scene, color: Color, preferred: Bitboard) -> Option<Self> {
        let own = scene.road_pieces(color);
        let hard: Bitboard =
            bitboard::squares(own).filter(|&square| scene.is_hard(square)).map(Square::bit).sum();
        let prey = |takers| scene.flats(!color) & bitboard::neighbours(takers);
        let tolls = [(own, 0), (scene.empty(), PLACEMENT), (prey(hard), EASY_CAPTURE), (prey(own), CAPTURE)];
        let toll =
            |square: Square| tolls.iter().find(|(set, _)| set & square.bit() != 0).map(|&(_, toll)| toll);
        let weight = |square: Square| {
            let is_preferred = preferred & scene.empty() & square.bit() != 0;
            Some(toll(square)? * SCALE + 1 - if is_preferred { PREFERENCE } else { 0 })
        };
        let [bottom, top, left, right] = scene.edges();
        let paths = [(bottom, top), (left, right)].map(|(from, to)| cheapest(scene, from, to, weight));
        let (_, road) = paths.into_iter().flatten().min()?;
        let lacking = road.iter().copied().filter(|square| own & square.bit() == 0);
        let (empty, held): (Vec<Square>, Vec<Square>) =
            lacking.clone().partition(|&square| scene.height(square) == 0);
        let captures = held.iter().map(|square| format!("a capture on {square}"));
        let claim = scene.claim(Fact::Route, color).on(lacking);
        Some(Self {
            cost: road.iter().copied().filter_map(toll).sum(),
            name: format!("{color}'s {}", words::road(&road, scene.size())),
            lacks: listed(empty.iter().map(Square::to_string).chain(captures)),
            claim: Claim { road, ..claim },
        })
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
) -> Option<(u32, Vec<Square>)> {
    let mut reached: [Option<(u32, Option<Square>)>; 64] = [None; 64];
    for square in bitboard::squares(to) {
        reached[square.index()] = weight(square).map(|weight| (weight, None));
    }
    let mut open = scene.board();
    loop {
        let (cost, square) =
            bitboard::squares(open).filter_map(|square| Some((reached[square.index()]?.0, square))).min()?;
        if from & square.bit() != 0 {
            return Some((
                cost,
                std::iter::successors(Some(square), |square| reached[square.index()]?.1).collect(),
            ));
        }
        open ^= square.bit();
        for next in bitboard::squares(scene.around(square) & open) {
            // Weights belong to squares, so the first way to one is its cheapest.
            let slot = &mut reached[next.index()];
            *slot = slot.or(weight(next).map(|weight| (cost + weight, Some(square))));
        }
    }
}
