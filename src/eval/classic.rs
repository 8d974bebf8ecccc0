//! The hand-written evaluation and move ranking, for any size and reserves.

use super::RoadFeatures;
use crate::board::bitboard::{FILE_A, RANK_1, neighbours, shift, squares};
use crate::board::{Bitboard, Color, Direction, Kind, Move, Position, Prospects, Zones, rays};

const TEMPO: i32 = 55;
const WALL: i32 = 45;
const CAPSTONE: i32 = 75;
const HARD_CAPSTONE: i32 = 30;
const INNER_SQUARE: i32 = 9;
const ADJACENT_PAIR: i32 = 7;
/// By the kind on top: each friendly stone under it, and each captive.
const SUPPORT: [i32; 3] = [48, 58, 66];
const CAPTIVE: [i32; 3] = [-26, -8, -4];
/// A flat-topped stack beside an enemy piece, for each stone that could be taken with it.
const EXPOSED: i32 = -14;
/// By placements to a road: for the mover, and for the opponent.
const ROAD_DISTANCE: [[i32; 5]; 2] = [[0, 400, 85, 30, 0], [0, 130, 50, 20, 0]];
const BUILDER: i32 = 8;
const GAP_UNDER_A_FLAT: i32 = 30;

#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn evaluate(position: &Position, road_features: &RoadFeatures) -> i32 {
    let us = position.to_move();
    let roads = road_score(position, us, &road_features.ours, 0)
        - road_score(position, !us, &road_features.theirs, 1);
    flat_race(position) + piece_score(position, us) - piece_score(position, !us) + roads + TEMPO
}

/// The flat count weighs more as the end nears, and whoever leads wants to be the one who can end it.
#[inline(always)]
fn flat_race(position: &Position) -> i32 {
    let us = position.to_move();
    let [ours, theirs] = [us, !us].map(|color| position.reserve(color).total() as i32);
    let left = ours.min(theirs).min(2 * position.empty().count_ones() as i32).min(16);
    let lead = position.half_flat_lead(us);
    let per_half_flat = 55 + (16 - left) * (16 - left) / 4;
    lead * per_half_flat + (per_half_flat - 55) + (theirs - ours).clamp(-4, 4) * (16 - left) / 2
}

#[inline(always)]
fn road_score(position: &Position, color: Color, prospects: &Prospects, side: usize) -> i32 {
    let [up, across] = prospects.distances.map(|distance| ROAD_DISTANCE[side][distance.min(4) as usize]);
    up.max(across)
        + up.min(across) / 2
        + BUILDER * count(prospects.builders & position.empty()).min(6)
        + GAP_UNDER_A_FLAT * count(prospects.gaps & position.flats(!color)).min(2)
}

#[inline(always)]
fn piece_score(position: &Position, color: Color) -> i32 {
    let (own, road) = (position.owned(color), position.road_pieces(color));
    let (inner, core) = centre(position);
    let caps = own & position.caps();
    let pairs = count(road & shift(road, Direction::Up)) + count(road & shift(road, Direction::Right));
    let mut score = WALL * count(own & position.walls())
        + CAPSTONE * count(caps)
        + INNER_SQUARE
            * (count(own & inner) + count(own & core) / 2 + 2 * count(caps & inner) + count(caps & core))
        + ADJACENT_PAIR * pairs;
    for line in 0..position.size() {
        let (file, rank) = (count(road & FILE_A << line), count(road & RANK_1 << (8 * line)));
        score += (file * file + rank * rank) * 9 / position.size() as i32;
    }
    let attacked = neighbours(position.owned(!color)) & !position.nobles();
    for square in squares(own & position.tall()) {
        let within_reach = (2 << position.size()) - 2;
        let supports = position.pieces_of(color, square) & within_reach;
        let captives = (position.pieces_of(!color, square) & within_reach).count_ones() as i32;
        let top = position.top_kind(square);
        score += SUPPORT[top as usize] * supports.count_ones() as i32 + CAPTIVE[top as usize] * captives;
        score += if top == Kind::Cap && supports & 2 != 0 { HARD_CAPSTONE } else { 0 };
        score += if attacked & square.bit() != 0 { EXPOSED * captives } else { 0 };
    }
    score
}

/// The squares off the edge, and those two or more steps from it.
#[inline(always)]
fn centre(position: &Position) -> (Bitboard, Bitboard) {
    let [bottom, top, left, right] = position.edges();
    let rim = bottom | top | left | right;
    let inner = position.board() & !rim;
    (inner, inner & !neighbours(rim))
}

/// Shows `add` the moves that touch the zones, each with its prior.
#[inline(always)]
pub fn rank(position: &Position, road_features: &RoadFeatures, zones: Zones, mut add: impl FnMut(Move, i32)) {
    let us = position.to_move();
    let (inner, theirs) = (centre(position).0, position.owned(!us));
    let (beside_ours, beside_theirs) = (neighbours(position.road_pieces(us)), neighbours(theirs));
    let beside_prize = neighbours(position.flats(!us) & position.tall());
    let [flat, wall, cap] = position.placeable_kinds();
    for square in squares(position.empty() & zones.placements) {
        let on = |set: Bitboard| (set >> square.index() & 1) as i32;
        let blocks = 90 * on(road_features.theirs.builders) + 40 * on(road_features.theirs.links);
        let builds = 160 * on(road_features.ours.builders)
            + 60 * on(road_features.ours.links)
            + 50 * on(inner)
            + 60 * on(beside_ours);
        if flat {
            add(Move::place(square, Kind::Flat), blocks + builds);
        }
        if wall {
            add(
                Move::place(square, Kind::Wall),
                blocks + 140 * on(beside_prize) + 70 * on(beside_theirs) - 450,
            );
        }
        if cap {
            add(Move::place(square, Kind::Cap), blocks + builds + 140 * on(beside_prize) - 200);
        }
    }
    if position.in_swap() {
        return;
    }
    let (our_flats, their_flats) = (position.flats(us), position.flats(!us));
    let (wanted, prizes) =
        (road_features.ours.builders & !position.road_pieces(us), theirs & position.tall());
    let tempting = |path: Bitboard, to: Bitboard| {
        260 * (count(path & their_flats) - count(path & our_flats)) - 480
            + 160 * (path & wanted != 0) as i32
            + 90 * ((to & road_features.theirs.builders != 0) as i32 + (to & prizes != 0) as i32)
            + 250 * (to & position.walls() != 0) as i32
    };
    let lone = position.owned(us) & !position.tall() & !position.caps();
    for direction in Direction::ALL {
        for to in squares(shift(lone, direction) & position.board() & !position.nobles()) {
            let from = to.step(direction, u32::MAX);
            if (from.bit() | to.bit()) & zones.spreads != 0 {
                add(Move::spread(from, direction, 1), tempting(to.bit(), to.bit()));
            }
        }
    }
    for from in squares(position.owned(us) & !lone) {
        let (hand, free) = (position.hand(from), position.free_steps(from));
        let (ours, theirs) = (position.pieces_of(us, from) >> 1, position.pieces_of(!us, from) >> 1);
        for direction in Direction::ALL {
            let free = free[direction as usize];
            for steps in 1..position.reach(from, direction, free) + 1 {
                let path = rays::segment(from, direction, steps);
                if (from.bit() | path) & zones.spreads == 0 {
                    continue;
                }
                let (base, lone_top) =
                    (tempting(path, from.step(direction, steps).bit()), (steps > free as u32) as u8);
                for &pattern in rays::patterns(hand, steps) {
                    // Each drop but the last, and the origin, shows the piece under a pattern bit.
                    let shown =
                        count((pattern as u32 & ours).into()) - count((pattern as u32 & theirs).into());
                    if pattern & lone_top == lone_top {
                        add(Move::spread(from, direction, pattern), base + 260 * shown);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn count(set: Bitboard) -> i32 {
    set.count_ones() as i32
}
