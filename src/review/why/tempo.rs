//! Threats, and who must answer them.

use super::case::{Case, Finding, finding};
use super::claim::Fact;
use super::reason::Reason;
use super::route::{self, PLACEMENT, Route};
use super::scene::{Line, placed};
use super::words::{self, spaced};
use crate::board::Kind;

/// An answer with a merit of this weight gains more than the threat did.
const STRONG_ANSWER: i32 = 40;

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    vec![empty_threat(case), weak_defence(case), forced_wall(case), later_threats(case)]
}

fn empty_threat(case: &Case) -> Option<Finding> {
    let (reply, run, answered) = (case.reply()?, case.played.run_of_threats(0), case.played.at(2));
    (run.len() == 1 && case.better.at(1).threat(case.us).is_none() && answered.threat(case.us).is_none())
        .then_some(())?;
    let merit = case.allowed.iter().find(|merit| merit.weight >= STRONG_ANSWER)?;
    let text =
        format!("The road threat only helps {}: {reply} stops it, and also {}", case.them, merit.phrase);
    let claims = [merit.claims.clone(), run, vec![answered.claim(Fact::NoThreat, case.us)]].concat();
    Some(finding(merit.weight + 5, Reason::EmptyThreat, text, claims))
}

/// Both moves stop a threat, and only the better one sets the road back.
fn weak_defence(case: &Case) -> Option<Finding> {
    let (them, after, instead) = (case.them, case.played.at(1), case.better.at(1));
    let threat =
        case.start().threat(them).filter(|_| after.threat(them).or(instead.threat(them)).is_none())?;
    let route = Route::of(after, them)
        .filter(|route| route.cost < route::cost(instead, them) && route.cost <= 2 * PLACEMENT)?;
    let square = instead.tallest(route.squares() & instead.owned(case.us))?;
    let text = format!(
        "Stops the threat only for now, as {} still lacks only {}; {} instead takes {square} out of it",
        route.name, route.lacks, case.best
    );
    let claims =
        [route.claim, threat, after.claim(Fact::NoThreat, them), instead.tops(case.us, square.bit())];
    Some(finding(50, Reason::AllowsRoad, text, claims))
}

fn forced_wall(case: &Case) -> Option<Finding> {
    let spent = |line: &Line| {
        [2, 4].into_iter().find_map(|index| {
            placed(*line.moves.get(index)?).filter(|&kind| kind == Kind::Wall)?;
            Some((index, line.at(index).threat(case.them)?))
        })
    };
    let (index, threat) =
        spent(&case.played).filter(|_| spent(&case.better).is_none() && case.swing() >= 1)?;
    let (wall, road) = (case.played.moves[index], words::road(&threat.road, case.start().size()));
    let text = format!(
        "After {}, {} threatens a {road}, and stopping it with {wall} costs a turn that adds no flat",
        spaced(&case.played.moves[1..index]),
        case.them
    );
    let found = finding(
        if index == 2 { 50 } else { 38 },
        Reason::ForcedWall,
        text,
        [threat, case.played.at(index).gain(wall).1],
    );
    Some(case.with_better(found))
}

/// The opponent's threats begin a move later, and do not come at all after the better move.
fn later_threats(case: &Case) -> Option<Finding> {
    let threat = case.played.moves.get(3).and(case.played.at(4).threat(case.them))?;
    (case.better.moves.len() >= 4
        && case.better.scenes.iter().skip(1).all(|scene| scene.threat(case.them).is_none()))
    .then_some(())?;
    let (after, them) = (case.played.at(1), case.them);
    let lacking = threat.road.iter().filter(|square| after.road_pieces(them) & square.bit() == 0);
    let road = words::road(&threat.road, case.start().size());
    let text = format!(
        "Leaves {them} time to build a {road}: after {} it is a threat, and {} must answer",
        spaced(&case.played.moves[1..4]),
        case.us
    );
    let instead = case.better.at(1);
    let taken =
        lacking.copied().find(|square| instead.owned(case.us) & !after.owned(case.us) & square.bit() != 0);
    let found = finding(30, Reason::AllowsThreats, text, [threat]);
    Some(match taken {
        Some(square) => Finding { weight: 40, ..found }.and(
            format!("; {} takes {square} out of that road first", case.best),
            [instead.tops(case.us, square.bit())],
        ),
        None => case.with_better(found),
    })
}
