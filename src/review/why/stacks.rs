//! Captures that the lines differ by, other than the first move's of a stack.

use super::case::{Case, Finding, finding};
use super::claim::Claim;
use super::reason::Reason;
use super::scene::Line;
use super::words::spaced;
use crate::board::Square;

/// A capture later than this is too far off to blame on the move.
const LAST_PLY: usize = 4;

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    vec![exposed(case), lost(case), missed(case), flattened(case)]
}

/// What the move at `index` takes and still holds at the end, where `other` does not.
fn kept(case: &Case, line: &Line, other: &Line, index: usize) -> Option<(Square, Claim)> {
    let (scene, &mv) = (line.at(index), line.moves[..case.plies()].get(index)?);
    let held = |line: &Line| line.at(case.plies()).owned(scene.to_move());
    let square = scene.tallest(scene.taken_by(mv) & held(line) & !held(other))?;
    Some((square, scene.capture(mv, square)))
}

/// The reply takes the very piece that was played.
fn exposed(case: &Case) -> Option<Finding> {
    let (square, claim) =
        kept(case, &case.played, &case.better, 1).filter(|&(square, _)| square == case.mv.destination())?;
    let scene = case.played.at(1);
    let text = format!(
        "Puts the {} where {} takes it with {} and keeps it",
        scene.name(square),
        case.them,
        case.reply()?
    );
    let weight = 36 + 6 * scene.height(square).min(6) as i32;
    Some(case.with_better(finding(weight, Reason::LosesStack, text, [claim])))
}

fn weight(case: &Case, line: &Line, index: usize, square: Square) -> Option<i32> {
    let height = line.at(index).height(square).min(6) as i32;
    (case.swing() >= if height > 1 { 1 } else { 2 }).then_some(26 + 4 * height + 3 * case.swing().min(4))
}

fn lost(case: &Case) -> Option<Finding> {
    let found = (1..LAST_PLY).step_by(2).filter_map(|index| {
        let (square, claim) = kept(case, &case.played, &case.better, index)?;
        let (name, taker) = (case.played.at(index).name(square), case.played.moves[index]);
        let text = match &case.played.moves[1..index] {
            [] => format!("Leaves the {name} for {} to take with {taker}", case.them),
            first if case.played.at(1).stack(square) == case.played.at(index).stack(square) => format!(
                "Leaves the {name} short of support: after {}, {} takes it with {taker} and keeps it",
                spaced(first),
                case.them
            ),
            first => format!("After {}, {} takes the {name} with {taker}", spaced(first), case.them),
        };
        Some(finding(weight(case, &case.played, index, square)?, Reason::LosesStack, text, [claim]))
    });
    found.max_by_key(|found| found.weight).map(|found| case.with_better(found))
}

fn missed(case: &Case) -> Option<Finding> {
    let found = (0..LAST_PLY).step_by(2).filter_map(|index| {
        let (square, claim) = kept(case, &case.better, &case.played, index)?;
        let (name, taker) = (case.better.at(index).name(square), case.better.moves[index]);
        let text = match &case.better.moves[..index] {
            [] => format!("Misses {taker}, which takes the {name} and keeps it"),
            first => format!(
                "Misses the chance to set up a capture: after {}, {taker} takes the {name} and keeps it",
                spaced(first)
            ),
        };
        Some(finding(weight(case, &case.better, index, square)?, Reason::MissesCapture, text, [claim]))
    });
    found.max_by_key(|found| found.weight)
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
