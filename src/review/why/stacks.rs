//! Captures that the lines differ by, other than the first move's of a stack.

use super::case::{Case, Finding, finding};
use super::claim::{Claim, Fact};
use super::reason::Reason;
use super::scene::{Line, placed};
use super::words::{counted, spaced};
use crate::board::{Square, bitboard};

/// A capture later than this is too far off to blame on the move.
const LAST_PLY: usize = 4;

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    vec![exposed(case), target(case), lost(case), missed(case), flattened(case), open_lane(case)]
}

/// What the move at `index` takes and still holds at the end, where `other` does not.
fn kept(case: &Case, line: &Line, other: &Line, index: usize) -> Option<(Square, Claim)> {
    let (scene, &mv) = (line.at(index), line.moves[..case.plies()].get(index)?);
    let held = |line: &Line| line.at(case.plies()).owned(scene.to_move());
    let square = scene.tallest(scene.taken_by(mv) & held(line) & !held(other))?;
    // One flat in the middle of an exchange says nothing of who wins it.
    let is_in_exchange = index > 1 && line.moves[index % 2..index].iter().any(|mv| mv.is_spread());
    (scene.height(square) > 1 || !is_in_exchange).then(|| (square, scene.capture(mv, square)))
}

/// Adds that the capture at `index` cannot be undone at once, if so.
fn for_good(found: Finding, line: &Line, index: usize, square: Square) -> Finding {
    let after = line.at(index + 1);
    match after.safe(square) {
        Some(safe) => found.and(format!(", and {} cannot take it straight back", after.to_move()), [safe]),
        None => found,
    }
}

/// The reply takes the very piece that was played.
fn exposed(case: &Case) -> Option<Finding> {
    let (square, claim) =
        kept(case, &case.played, &case.better, 1).filter(|&(square, _)| square == case.mv.destination())?;
    let scene = case.played.at(1);
    let text = format!("Puts the {} where {} takes it with {}", scene.name(square), case.them, case.reply()?);
    let weight = 36 + 6 * scene.height(square).min(6) as i32;
    Some(case.with_better(for_good(
        finding(weight, Reason::LosesStack, text, [claim]),
        &case.played,
        1,
        square,
    )))
}

/// The spread piles captives under a flat, and the opponent goes after them.
fn target(case: &Case) -> Option<Finding> {
    let (after, us, them) = (case.played.at(1), case.us, case.them);
    let piles = case.mv.touched() & !case.mv.square().bit() & after.flats(us);
    let found = bitboard::squares(piles).filter_map(|square| {
        let (count, captives) = after.captives(us, square);
        (count > 0 && after.stack(square) != case.better.at(1).stack(square)).then_some(())?;
        let in_line = (1..case.played.moves.len()).step_by(2).find_map(|index| {
            let (scene, mv) = (case.played.at(index), case.played.moves[index]);
            (scene.taken_by(mv) & square.bit() != 0).then_some((34, scene, mv))
        });
        let (weight, scene, taker) = in_line.or_else(|| Some((4, after, after.taker(them, square)?)))?;
        let when = match &scene.after[1..] {
            [] => String::new(),
            first => format!("after {}, ", spaced(first)),
        };
        let text = format!(
            "Builds a target: the stack on {square} holds {} with only a flat on top, and {when}{them} can take it with {taker}",
            counted(count, "captive")
        );
        Some(finding(weight + 2 * count.min(4) as i32, Reason::LosesStack, text, [scene.capture(taker, square), captives]))
    });
    found.max_by_key(|found| found.weight).map(|found| case.with_better(found))
}

fn weight(case: &Case, line: &Line, index: usize, square: Square) -> Option<i32> {
    let height = line.at(index).height(square).min(6) as i32;
    let is_lasting = height > 1 || line.at(index + 1).safe(square).is_some();
    let weight = if is_lasting { 26 } else { 12 } + 4 * height + 3 * case.swing().min(4);
    (case.swing() >= if height > 1 { 1 } else { 2 }).then_some(weight)
}

fn lost(case: &Case) -> Option<Finding> {
    let found = (1..LAST_PLY).step_by(2).filter_map(|index| {
        let (square, claim) = kept(case, &case.played, &case.better, index)?;
        let (name, taker) = (case.played.at(index).name(square), case.played.moves[index]);
        let text = match &case.played.moves[1..index] {
            [] => format!("Leaves the {name} for {} to take with {taker}", case.them),
            first if case.played.at(1).stack(square) == case.played.at(index).stack(square) => format!(
                "Leaves the {name} short of support: after {}, {} takes it with {taker}",
                spaced(first),
                case.them
            ),
            first => format!("After {}, {} takes the {name} with {taker}", spaced(first), case.them),
        };
        let is_open_anyway = index == 1 && case.better.at(1).taker(case.them, square) == Some(taker);
        let weight = weight(case, &case.played, index, square).filter(|_| !is_open_anyway)?;
        let found = finding(weight, Reason::LosesStack, text, [claim]);
        Some(for_good(found, &case.played, index, square))
    });
    found.max_by_key(|found| found.weight).map(|found| case.with_better(found))
}

fn missed(case: &Case) -> Option<Finding> {
    let found = (0..LAST_PLY).step_by(2).filter_map(|index| {
        let (square, claim) = kept(case, &case.better, &case.played, index)?;
        let (name, taker) = (case.better.at(index).name(square), case.better.moves[index]);
        let text = match &case.better.moves[..index] {
            [] => format!("Misses {taker}, which takes the {name}"),
            first => format!(
                "Misses the chance to set up a capture: after {}, {taker} takes the {name}",
                spaced(first)
            ),
        };
        let found = finding(weight(case, &case.better, index, square)?, Reason::MissesCapture, text, [claim]);
        Some(for_good(found, &case.better, index, square))
    });
    found.max_by_key(|found| found.weight)
}

/// The reply spreads a stack along a line that the better wall or capstone would have shut.
fn open_lane(case: &Case) -> Option<Finding> {
    let (reply, best, them, instead) = (case.reply()?, case.best, case.them, case.better.at(1));
    let is_shut = placed(best).is_some() && instead.outcome().is_none() && !instead.is_legal(reply);
    (reply.is_spread() && reply.carried() > 1 && is_shut && reply.touched() & best.square().bit() != 0)
        .then_some(())?;
    let text = format!(
        "Leaves a lane open for {them}'s stack on {}, which spreads along it with {reply}; {best} shuts that lane",
        reply.square()
    );
    let claims = [case.played.at(1).playable(reply), instead.claim(Fact::Illegal, them).by(reply)];
    Some(finding(34, Reason::AllowsSpread, text, claims))
}

fn flattened(case: &Case) -> Option<Finding> {
    let flattened = |line: &Line, index: usize| line.at(index).flattened_by(*line.moves.get(index)?);
    let index = LAST_PLY - 1;
    let (square, claim) = flattened(&case.played, index)
        .filter(|_| [1, 3, 5].iter().all(|&index| flattened(&case.better, index).is_none()))?;
    let text = format!(
        "Lets {1}'s capstone get at a wall: after {0}, it flattens the wall on {square} with {2}",
        spaced(&case.played.moves[1..index]),
        case.them,
        case.played.moves[index]
    );
    Some(case.with_better(finding(45, Reason::LosesWall, text, [claim])))
}
