//! Whether a wall is needed, and on which side it stands.

use super::case::{Case, Finding, finding};
use super::claim::Fact;
use super::reason::Reason;
use super::scene::placed;
use crate::board::Kind;

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    if placed(case.mv) == Some(Kind::Wall) {
        vec![needless(case), wrong_side(case), by_the_capstone(case)]
    } else {
        Vec::new()
    }
}

fn needless(case: &Case) -> Option<Finding> {
    let (start, best, them) = (case.start(), case.best, case.them);
    let (gain, counts) = start.gain(best);
    (gain > 0).then_some(())?;
    Some(match start.threat(them) {
        Some(threat) => {
            let stopped = case
                .better
                .at(1)
                .threat(them)
                .is_none()
                .then(|| case.better.at(1).claim(Fact::NoThreat, them))?;
            let text = format!(
                "Stops the threat with a wall, which adds nothing to the flat count; {best} stops it too, and does add"
            );
            finding(54, Reason::NeedlessWall, text, [threat, stopped, counts])
        }
        None => {
            let text = "Places a wall with no road threat to stop, and a wall counts for neither a road nor the flat count".to_owned();
            let weight = if best.is_spread() { 30 } else { 47 };
            case.with_better(finding(
                weight,
                Reason::NeedlessWall,
                text,
                [start.gain(case.mv).1, start.claim(Fact::NoThreat, them)],
            ))
        }
    })
}

/// The better wall or capstone faces a stack that this one does not.
fn wrong_side(case: &Case) -> Option<Finding> {
    placed(case.best).filter(|&kind| kind != Kind::Flat)?;
    let (start, square, other) = (case.start(), case.mv.square(), case.best.square());
    let stacks = start.tall() & start.owned(case.them);
    let height = |square| start.tallest(stacks & start.around(square)).map_or(0, |stack| start.height(stack));
    let stack = start.tallest(stacks & start.around(other)).filter(|_| height(other) > height(square))?;
    let text = format!(
        "The wall on {square} does not face {}'s stack on {stack}; {} stands next to it, and shuts that side",
        case.them, case.best
    );
    let claims = [
        start.placed(Fact::Beside, other, stack.bit()),
        start.placed(Fact::Apart, square, stack.bit()),
        start.playable(case.best),
    ];
    Some(finding(46 + 2 * height(other).min(6) as i32, Reason::MisplacedWall, text, claims))
}

fn by_the_capstone(case: &Case) -> Option<Finding> {
    placed(case.best).filter(|&kind| kind == Kind::Wall)?;
    let (start, square) = (case.start(), case.mv.square());
    let capstones = start.caps() & start.owned(case.them);
    let capstone = start
        .tallest(capstones & start.around(square))
        .filter(|_| capstones & start.around(case.best.square()) == 0)?;
    let text = format!(
        "The wall on {square} stands next to {}'s capstone on {capstone}, which can flatten it",
        case.them
    );
    Some(case.with_better(finding(
        36,
        Reason::MisplacedWall,
        text,
        [start.placed(Fact::Beside, square, capstone.bit())],
    )))
}
