//! When the capstone comes, where it stands, and what it stands on.

use super::case::{Case, Finding, finding};
use super::claim::Fact;
use super::reason::Reason;
use super::scene::{Scene, placed};
use super::words::counted;
use crate::board::{Bitboard, Color, Kind, Square};

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    let is_capstone = case.played.at(1).top_kind(case.mv.destination()) == Kind::Cap;
    if is_capstone { vec![early(case), shut_in(case), far_off(case), softened(case)] } else { Vec::new() }
}

/// What a capstone of `color`'s can fight for.
fn prey(scene: &Scene, color: Color) -> Bitboard {
    scene.owned(!color) & (scene.tall() | scene.walls()) & !scene.caps()
}

fn early(case: &Case) -> Option<Finding> {
    (placed(case.mv).and(placed(case.best)) == Some(Kind::Flat)).then_some(())?;
    let (start, square, them) = (case.start(), case.mv.square(), case.them);
    (start.around(square) & prey(start, case.us) == 0).then_some(())?;
    let text = format!(
        "Places the capstone too early: on {square} it has no enemy stack or wall beside it, and adds nothing to the flat count"
    );
    let claims = [start.placed(Fact::Apart, square, prey(start, case.us)), start.gain(case.mv).1];
    let found = finding(48, Reason::EarlyCapstone, text, claims);
    Some(if !case.better_has_a_point() && start.reserve(them).caps > 0 {
        found.and(
            format!(", while {them} keeps a capstone in hand to answer it"),
            [start.claim(Fact::CapstoneInHand, them)],
        )
    } else {
        case.with_better(found)
    })
}

/// The squares that a capstone can step to.
fn exits(scene: &Scene, square: Square) -> u32 {
    (scene.around(square) & !scene.caps()).count_ones()
}

fn shut_in(case: &Case) -> Option<Finding> {
    let (square, other, after, instead) =
        (case.mv.destination(), case.best.destination(), case.played.at(1), case.better.at(1));
    let is_freer = instead.top_kind(other) != Kind::Cap || exits(instead, other) > exits(after, square);
    let (ring, on_the_edge) = after.ring(square);
    let was_inside = !case.mv.is_spread() || after.ring(case.mv.square()).0 > 0;
    let text = format!(
        "Puts the capstone on the edge at {square}, with only {} to step to",
        counted(exits(after, square), "square")
    );
    let claims = [after.claim(Fact::Exits, case.us).on([square]).counting(exits(after, square)), on_the_edge];
    (ring == 0 && is_freer && was_inside)
        .then(|| case.with_better(finding(44, Reason::IdleCapstone, text, claims)))
}

/// Both moves bring the capstone somewhere, and only the better one next to the opponent's pieces.
fn far_off(case: &Case) -> Option<Finding> {
    let (square, other, after, instead) =
        (case.mv.destination(), case.best.destination(), case.played.at(1), case.better.at(1));
    (other != square
        && instead.top_kind(other) == Kind::Cap
        && after.around(square) & prey(after, case.us) == 0)
        .then_some(())?;
    let target = instead.tallest(instead.around(other) & prey(instead, case.us))?;
    let text = format!(
        "On {square} the capstone has no enemy stack or wall beside it; {} brings it next to the {}",
        case.best,
        instead.name(target)
    );
    let claims = [
        instead.placed(Fact::Beside, other, target.bit()),
        after.placed(Fact::Apart, square, prey(after, case.us)),
    ];
    Some(finding(44, Reason::IdleCapstone, text, claims))
}

fn softened(case: &Case) -> Option<Finding> {
    let (square, after, instead) = (case.mv.destination(), case.played.at(1), case.better.at(1));
    let own = instead.tallest(instead.caps() & instead.owned(case.us))?;
    (after.height(square) > 1 && !after.is_hard(square) && instead.is_hard(own)).then_some(())?;
    let text = format!(
        "Leaves the capstone soft on {square}: it stands on a flat of {}'s, which it frees if it steps off alone",
        case.them
    );
    Some(case.with_better(finding(
        45,
        Reason::SoftCapstone,
        text,
        [after.claim(Fact::SoftCapstone, case.us).on([square])],
    )))
}
