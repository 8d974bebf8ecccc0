//! What the value network is told about a position. Stored networks rely on each row's meaning.

use crate::board::bitboard::{neighbours, shift, squares};
use crate::board::{Color, Direction, Kind, Position, Prospects, Square, Symmetry};
use crate::eval::RoadFeatures;
use crate::eval::input_groups::{centred, countdown, input_groups};

/// A square has 16 inputs for a white top and then 16 for a black one: three for the top's kind,
/// one for a capstone on a friendly stone, and six each for friends and captives, by depth.
pub const SQUARE_INPUTS: usize = 2 * INPUT_KINDS;
pub const INPUT_KINDS: usize = 16;
pub const HARD_CAP: usize = 3;
/// How many stones under the top are seen, and the first input of either owner among them.
pub const DEPTH: usize = 6;
pub const FRIENDS: usize = 4;
pub const CAPTIVES: usize = FRIENDS + DEPTH;

/// A square under each of the eight symmetries, numbered as the rows of a network are.
pub type Images = [u8; 8];

pub fn input_count(size: u8) -> usize {
    (size as usize).pow(2) * SQUARE_INPUTS
}

/// Where an input's row lies among those of its slice, for a square numbered as in `images`. The other
/// player's view of a row is that row with bit 0 flipped.
#[inline(always)]
pub fn row_of(input: usize, image: u8, size: u8) -> usize {
    2 * (input % INPUT_KINDS * (size as usize).pow(2) + image as usize) + input / INPUT_KINDS
}

/// By square, the number of its image under each symmetry.
pub fn images(size: u8) -> [Images; 64] {
    let mut images = [[0; 8]; 64];
    for square in squares(crate::board::bitboard::board(size)) {
        let number = |image: Square| image.rank() * size + image.file();
        images[square.index()] = Symmetry::ALL.map(|symmetry| number(symmetry.square(square, size)));
    }
    images
}

/// The inputs that are on, one bit each.
#[inline(always)]
pub fn of_square(position: &Position, square: Square) -> u32 {
    let owner = Color::from_bit((position.owned(Color::Black) >> square.index()) as u32);
    let (friends, captives) = (position.pieces_of(owner, square), position.pieces_of(!owner, square));
    let top = position.top_kind(square);
    let hard_cap = (top == Kind::Cap) as u32 & friends >> 1;
    let seen = |pieces: u32| pieces >> 1 & ((1 << DEPTH) - 1);
    let inputs = (friends & 1) << top as u32
        | hard_cap << HARD_CAP
        | seen(friends) << FRIENDS
        | seen(captives) << CAPTIVES;
    inputs << (INPUT_KINDS * owner.index())
}

input_groups! {
    FEATURE_ROWS;
    always()
    flat_lead(half_flats: 41)
    stones_left(side: 2, stones: 32)
    race(side: 2, reserve: 8, half_flats: 13)
    reserve_lead(nearer_end: 8, lead: 11)
    empty_squares(squares: 8, half_flats: 13)
    circumstances(our_caps: 3, their_caps: 3, odd_komi: 2, threatened: 2)
    road_distance(side: 2, nearer: 4, further: 4, gaps_under_flats: 3)
    road_options(side: 2, builders: 7, builders_under_flats: 4)
    road_breadth(side: 2, links: 12, gaps_under_nobles: 2)
    adjacent_pairs(side: 2, pairs: 24)
    exposure(side: 2, stacks_beside_nobles: 3, stacks_beside_flats: 3, flats_beside_stacks: 5)
}

pub const FEATURES: usize = 19;

/// The rows that go straight to the hidden layer: counts and road features, from the mover's side.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn features(position: &Position, road_features: &RoadFeatures) -> [usize; FEATURES] {
    let us = position.to_move();
    let (ours, theirs, lead) = (position.reserve(us), position.reserve(!us), position.half_flat_lead(us));
    let [a, b, c, d, e, f, g] = side_facts(position, us, &road_features.ours, lead);
    let [h, i, j, k, l, m, n] = side_facts(position, !us, &road_features.theirs, lead);
    let odd_komi = position.rules().half_komi() as u32 & 1;
    #[rustfmt::skip]
    let rows = [
        always(),
        flat_lead(centred(lead, 20)),
        reserve_lead(countdown(ours.total().min(theirs.total())), centred(ours.total() as i32 - theirs.total() as i32, 5)),
        empty_squares(countdown(position.empty().count_ones()), centred(lead, 6)),
        circumstances(ours.caps.into(), theirs.caps.into(), odd_komi, road_features.threat.is_some().into()),
        a, b, c, d, e, f, g, h, i, j, k, l, m, n,
    ];
    rows
}

#[inline(always)]
fn side_facts(position: &Position, color: Color, prospects: &Prospects, lead: i32) -> [usize; 7] {
    let side = (color != position.to_move()) as u32;
    let (empty, enemy_flats, enemies) = (position.empty(), position.flats(!color), position.owned(!color));
    let (road, stacks) = (position.road_pieces(color), position.flats(color) & position.tall());
    let [up, across] = [prospects.distances[0] as u32 - 1, prospects.distances[1] as u32 - 1];
    let pairs = (road & shift(road, Direction::Up)).count_ones()
        + (road & shift(road, Direction::Right)).count_ones();
    [
        stones_left(side, position.reserve(color).stones.into()),
        race(side, countdown(position.reserve(color).total()), centred(lead, 6)),
        road_distance(side, up.min(across), up.max(across), (prospects.gaps & enemy_flats).count_ones()),
        road_options(
            side,
            (prospects.builders & empty).count_ones(),
            (prospects.builders & enemy_flats).count_ones(),
        ),
        road_breadth(
            side,
            (prospects.links & empty).count_ones(),
            (prospects.gaps & position.nobles() != 0).into(),
        ),
        adjacent_pairs(side, pairs),
        exposure(
            side,
            (stacks & neighbours(enemies & position.nobles())).count_ones(),
            (stacks & neighbours(enemy_flats)).count_ones(),
            (position.flats(color) & neighbours(enemies & position.tall())).count_ones(),
        ),
    ]
}
