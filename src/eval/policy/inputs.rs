//! What the policy network is told about a move. Stored networks rely on each row's meaning.
//!
//! A move is a sum of rows. Moves that share a square or a path share that part of the sum. No row
//! depends on the board's size or orientation.

use crate::eval::input_groups::input_groups;
use crate::eval::nnue::patterns;

/// One output for each kind placed, then one for each kind on top of a spread.
pub const HEADS: usize = 6;
/// The `neighbourhood` rows multiply, where all others are added. They are divided by this, to make fractions.
pub const WEIGHT_DIVISOR: i16 = 4;

input_groups! {
    OWN_ROWS;
    our_race(reserve: 8, half_flats: 9)
    their_race(reserve: 8, threatened: 2, in_swap: 2)
    road_race(ours: 4, theirs: 4, empty_squares: 8)
    line(ours: 6, theirs: 6, from_edge: 4)
    flanks(lower: 10, higher: 10, ours_in_line: 4)
    road_roles(ours: 4, theirs: 4, from_previous: 4)
    surroundings(our_diagonals: 3, their_diagonals: 3, reached_by: 4, beside_stack_of: 4)
    placed(kind: 3, our_caps: 2, their_caps: 2)
    origin(top: 3, hand: 6, attacked: 3, road_neighbours: 4)
    origin_role(top: 3, their_role: 4, beside_previous: 2, from_edge: 3)
    target(top: 3, content: 10, ours: 4, theirs: 4)
    path(steps: 4, our_role: 4, their_role: 4, covers_previous: 2)
    flat_swing(top: 3, swing: 11, origin_shows: 3, under_top: 3)
    trail(ours_shown: 4, theirs_shown: 3, left_behind: 4, last_drop: 4)
    best_swings(ours: 5, theirs: 5)
    stakes(their_swing: 3, our_swing: 2, their_friends: 3, their_captives: 3, our_captives: 3)
    origin_stack(top: 3, friends: 4, captives: 4, attacker: 3, their_swing: 3)
    aftermath(captives_at_end: 5, attacker_at_end: 3, ours_left: 4, origin_shows: 3)
    finish(ender: 2, turns: 8, half_flats: 13)
    place(stage: 5, from_edge: 3, from_corner: 4, in_line_with_previous: 2)
    contact(ours: 4, theirs: 4, our_nobles: 2, their_walls: 2, their_caps: 2)
    long_range(ours_across_gaps: 3, theirs_across_gaps: 3, our_reach: 3, their_reach: 3)
    exposure(top: 3, reached: 2, prize: 3, ours_covered: 3, theirs_covered: 3)
    neighbourhood(end: 2, part: 4)
    threats(our_builder: 2, their_builder: 2, our_role: 4, their_role: 4, occupied: 2)
    tactics(content: 10, our_builder: 2, their_builder: 2, our_reach: 2, their_reach: 2, is_previous: 2)
    launches(content: 10, ours: 4, theirs: 4)
}

/// Where the rows of the moves end, and those of the first layer start. `neighbourhood` and `threats` lie between.
pub const NEIGHBOURHOODS: usize = neighbourhood(0, 0);
pub const THREATS: usize = threats(0, 0, 0, 0, 0);
pub const SQUARES: usize = tactics(0, 0, 0, 0, 0, 0);
pub const ROWS: usize = pattern_row(patterns::ROWS);

/// The policy network has its own copy of the pattern layer's rows.
#[inline(always)]
pub const fn pattern_row(row: usize) -> usize {
    OWN_ROWS + row
}
