//! How two answers to one road threat differ.

use super::case::{Case, Finding, finding};
use super::claim::{Claim, Fact};
use super::reason::Reason;
use super::road_merits::forcing_only_in;
use super::route::{self, PLACEMENT, Route};
use super::words::{self, gains};

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    if stopped(case).is_some() { vec![weak(case), renewable(case), costly(case)] } else { Vec::new() }
}

/// The threat that both moves stop, and that they do.
fn stopped(case: &Case) -> Option<[Claim; 3]> {
    let threat = case.start().threat(case.them)?;
    let [played, better] = [&case.played, &case.better].map(|line| {
        line.at(1).threat(case.them).is_none().then(|| line.at(1).claim(Fact::NoThreat, case.them))
    });
    Some([threat, played?, better?])
}

/// Puts the threat before a finding that does not speak of it, since it is why the move was played.
pub fn framed(case: &Case, found: Finding) -> Finding {
    let Some(claims) = stopped(case).filter(|[threat, ..]| !found.claims.contains(threat)) else {
        return found;
    };
    if found.text.contains(", but ") {
        return found;
    }
    let road = words::threatened(&claims[0], case.start().size());
    let (mv, best) = (case.mv, case.best);
    let clause = found.text[..1].to_lowercase() + &found.text[1..];
    // A finding starts with a whole clause, or with a verb that the move is the subject of.
    let clause = match clause.strip_prefix(&format!("misses {best}, which ")) {
        Some(merit) => format!("{best} does a second job: it {merit}"),
        None if clause.split(' ').next().is_some_and(|word| word.ends_with('s')) => format!("{mv} {clause}"),
        None => clause,
    };
    let text = format!("Both {mv} and {best} stop {}'s threat of a {road}, but {clause}", case.them);
    Finding { text, ..found }.and("", claims)
}

/// Only the better move sets the road back.
fn weak(case: &Case) -> Option<Finding> {
    let (them, after, instead) = (case.them, case.played.at(1), case.better.at(1));
    let route = Route::of(after, them)
        .filter(|route| route.cost < route::cost(instead, them) && route.cost <= 4 * PLACEMENT)?;
    let square = instead.tallest(route.squares() & instead.owned(case.us))?;
    let text = format!(
        "Stops the threat only for now, as {} still lacks only {}; {} instead takes {square} out of it",
        route.name, route.lacks, case.best
    );
    let claims = [route.claim, instead.tops(case.us, square.bit())];
    let weight = if route.cost <= 2 * PLACEMENT { 50 } else { 32 };
    Some(finding(weight, Reason::AllowsRoad, text, claims).and("", stopped(case)?))
}

/// The opponent can threaten again with a flat, along a road that the better move breaks.
fn renewable(case: &Case) -> Option<Finding> {
    let (them, after, instead) = (case.them, case.played.at(1), case.better.at(1));
    instead.forcing_flats(them).is_empty().then_some(())?;
    let (squares, road, claims) = forcing_only_in(after, instead, them)?;
    let (square, held) = case.cut(claims[0].road.iter().copied())?;
    let text = format!(
        "Stops the threat only for now, as {them}'s flat on {squares} would threaten again, with a {road}; {} instead takes {square} out of it",
        case.best
    );
    let found = finding(49, Reason::AllowsRoad, text, claims);
    Some(found.and("", [held]).and("", stopped(case)?))
}

/// The better defence also scores.
fn costly(case: &Case) -> Option<Finding> {
    let ((gain, ours), (more, theirs)) = (case.start().gain(case.mv), case.start().gain(case.best));
    let text = format!("Pays more for the defence: it {}, where {} {}", gains(gain), case.best, gains(more));
    (more > gain).then(|| finding(38 + 4 * (more - gain).min(3), Reason::LosesFlats, text, [ours, theirs]))
}
