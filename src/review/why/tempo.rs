//! Threats, and who must answer them.

use super::case::{Case, Finding, finding};
use super::claim::Fact;
use super::reason::Reason;
use super::route::{self, Route};
use super::scene::{Line, placed};
use super::step::Aim;
use super::words::{self, counted, spaced};
use crate::board::Kind;

/// An answer with a merit of this weight gains more than the threat did.
const STRONG_ANSWER: i32 = 40;

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    vec![empty_threat(case), forced_wall(case), later_threats(case), misjudged_race(case)]
}

/// The move threatens a road, and the answer ends the attack or does more than answer.
fn empty_threat(case: &Case) -> Option<Finding> {
    let (reply, run, answered) = (case.reply()?, case.played.run_of_threats(0), case.played.at(2));
    (!run.is_empty() && answered.outcome().is_none() && answered.threat(case.us).is_none()).then_some(())?;
    let (others, stopped) = (case.better.run_of_threats(0), answered.claim(Fact::NoThreat, case.us));
    let claims = [run.clone(), others.clone(), vec![stopped]].concat();
    let (best, them) = (case.best, case.them);
    if let Some(merit) = case
        .allowed
        .iter()
        .find(|merit| merit.weight >= STRONG_ANSWER)
        .filter(|_| run.len() == 1 || !others.is_empty())
    {
        let which = if others.is_empty() {
            "The road threat".to_owned()
        } else {
            format!("Threatens a road, as {best} does, but this threat")
        };
        let text = format!("{which} only helps {them}: {reply} stops it, and also {}", merit.phrase);
        return Some(finding(
            merit.weight + 5,
            Reason::EmptyThreat,
            text,
            [merit.claims.clone(), claims].concat(),
        ));
    }
    let (plies, end) = (2 * run.len(), case.played.scenes.get(2 * run.len() + 1)?);
    let (over, answers) = (end.claim(Fact::NoThreat, case.us), spaced(&case.played.moves[1..plies]));
    let claims = [claims, vec![over]].concat();
    if let Some(next) = others.get(run.len()) {
        let text = format!(
            "Picks the road threat that runs out: after {answers}, the best next move is no threat; {best} keeps a further threat in hand, as after {}, {} threatens a {}",
            spaced(&case.better.moves[1..plies]),
            case.better.moves[plies],
            words::threatened(next, end.size())
        );
        return Some(finding(52, Reason::EmptyThreat, text, claims));
    }
    (run.len() == 1 && others.is_empty()).then_some(())?;
    let text =
        format!("Spends a road threat too soon: {reply} stops it, and the best next move is no threat");
    Some(case.with_better(finding(36, Reason::EmptyThreat, text, claims)))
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
    let (wall, road) = (case.played.moves[index], words::threatened(&threat, case.start().size()));
    let text = format!(
        "After {}, {} threatens a {road}, and stopping it with {wall} costs a turn that adds no flat",
        spaced(&case.played.moves[1..index]),
        case.them
    );
    let found = finding(
        if index == 2 { 50 } else { 38 },
        Reason::ForcedWall,
        text,
        [threat.clone(), case.played.at(index).gain(wall).1],
    );
    Some(case.with_cut(found, &threat))
}

/// The opponent's threats begin a move later, and do not come at all after the better move.
fn later_threats(case: &Case) -> Option<Finding> {
    let threat = case.played.moves.get(3).and(case.played.at(4).threat(case.them))?;
    (case.better.moves.len() >= 4
        && case.better.scenes.iter().skip(1).all(|scene| scene.threat(case.them).is_none()))
    .then_some(())?;
    let them = case.them;
    let road = words::threatened(&threat, case.start().size());
    let text = format!(
        "Leaves {them} time to build a {road}: after {} it is a threat, and {} must answer",
        spaced(&case.played.moves[1..4]),
        case.us
    );
    Some(case.with_cut(finding(20, Reason::AllowsThreats, text, [threat.clone()]), &threat))
}

/// One move builds and the other blocks, and the count of the two roads says which was due.
fn misjudged_race(case: &Case) -> Option<Finding> {
    let (start, after, us, them) = (case.start(), case.played.at(1), case.us, case.them);
    (start.threat(them).is_none() && after.threat(us).is_none() && placed(case.mv).is_some()).then_some(())?;
    let merit = case.missed.first()?;
    let [(ours, our_gaps), (theirs, their_gaps)] = [us, them].map(|color| route::nearest(start, color));
    let (ours, theirs) = (ours?, theirs?);
    let is_on_their_way = || {
        Route::through(start, them, case.mv.square())
            .is_some_and(|road| road.cost <= route::cost(start, them))
    };
    let builds = route::nearest(after, us).0.is_some_and(|gap| gap < ours);
    let (reason, fault) = match merit.aim {
        Aim::Build if ours <= theirs && theirs > 2 && !builds && is_on_their_way() => {
            (Reason::MissesRoad, "Blocks when there is time to build")
        }
        Aim::Block if ours > theirs && theirs <= 3 && builds => (Reason::AllowsRoad, "Races from behind"),
        _ => return None,
    };
    let text = format!(
        "{fault}: {them}'s shortest road needs {}, and {us}'s needs {}; {} {}",
        counted(theirs, "flat"),
        counted(ours, "flat"),
        case.best,
        merit.phrase
    );
    Some(finding(merit.weight + 6, reason, text, [&merit.claims[..], &our_gaps, &their_gaps].concat()))
}
