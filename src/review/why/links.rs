//! The square that alone joins two groups of one player's.

use super::claim::{Claim, Fact};
use super::route::Route;
use super::scene::placed;
use super::step::{Aim, Merit, Step, merit};
use crate::board::{Color, Kind, Square, bitboard};
use crate::cpu::{Portable, Tier};

/// The weight of joining the two largest such groups of `color`'s, their names, and the claim.
fn groups(step: &Step<'_>, color: Color) -> Option<(i32, String, Claim)> {
    let (scene, square) = (step.before, placed(step.mv).map(|_| step.mv.square())?);
    let own = scene.road_pieces(color);
    let group = |seed: Square| Portable.flood([seed.bit(); 4], own)[0];
    let ends = || bitboard::squares(scene.around(square) & own);
    let links =
        |left, right| bitboard::neighbours(group(left)) & bitboard::neighbours(group(right)) & scene.empty();
    let (pieces, left, right) = ends()
        .flat_map(|left| ends().map(move |right| (left, right)))
        .filter(|&(left, right)| group(left) < group(right) && links(left, right) == square.bit())
        .map(|(left, right)| ((group(left) | group(right)).count_ones(), left, right))
        .max()?;
    // Groups that lead to no road are not worth joining.
    Route::through(scene, color, square)?;
    let claim = scene.claim(Fact::Link, color).on([square, left, right]);
    Some((20 + 2 * pieces.min(6) as i32, format!("{color}'s groups at {left} and {right}"), claim))
}

pub fn link(step: &Step<'_>) -> Option<Merit> {
    placed(step.mv).filter(|&kind| kind != Kind::Wall)?;
    let (weight, groups, claim) = groups(step, step.us)?;
    let phrase = format!("joins {groups} on the only square that links them");
    merit(Aim::Build, weight, phrase, [claim])
}

pub fn wedge(step: &Step<'_>) -> Option<Merit> {
    let (weight, groups, claim) = groups(step, step.them)?;
    let phrase = format!("keeps {groups} apart, by taking the only square that links them");
    merit(Aim::Block, weight, phrase, [claim])
}
