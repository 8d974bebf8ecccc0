//! What one move does for its player's road, and against the other's.

use super::claim::{Claim, Fact};
use super::links::{link, wedge};
use super::route::{self, Route, Way};
use super::scene::{Scene, placed};
use super::step::{Aim, Inquiry, Merit, Step, merit};
use super::words::{self, counted, either, listed, spaced};
use crate::board::{Color, bitboard};

/// The most squares that a road may lack for them to be named or counted.
const NEAR: u32 = 3;

pub fn of(step: &Step<'_>, inquiry: &mut Inquiry<'_, '_>) -> [Option<Merit>; 2] {
    let attack = threat(step).or_else(|| tinue_threat(step, inquiry));
    let block =
        || disarm(step).or_else(|| weightiest([block(step), confront(step), forestall(step), wedge(step)]));
    [
        attack.or_else(|| arm(step)).or_else(|| weightiest([build(step), approach(step), link(step)])),
        step.before.threat(step.them).is_none().then(block).flatten(),
    ]
}

fn weightiest<const N: usize>(merits: [Option<Merit>; N]) -> Option<Merit> {
    merits.into_iter().flatten().min_by_key(|merit| -merit.weight)
}

fn threat(step: &Step<'_>) -> Option<Merit> {
    let &Step { line, index, them, .. } = step;
    let run = line.run_of_threats(index);
    let road = words::threatened(run.first()?, step.before.size());
    if run.len() == 1 {
        let (price, claim) = price(step).unzip();
        let phrase = format!("threatens a {road}, so {them} must answer{}", price.unwrap_or_default());
        return merit(Aim::Threaten, 42, phrase, [run, Vec::from_iter(claim)].concat());
    }
    let sequel = spaced(&line.moves[index + 1..index + 2 * run.len() - 1]);
    let phrase = format!("threatens a {road}, and keeps {them} answering with a new threat after {sequel}");
    merit(Aim::Threaten, 48 + 4 * run.len() as i32, phrase, run)
}

/// What the best answer costs, if it is a turn of the flat race.
fn price(step: &Step<'_>) -> Option<(String, Claim)> {
    let &reply = step.line.moves.get(step.index + 1)?;
    let (gain, claim) = step.after.gain(reply);
    let price = if gain == 0 { "adds no flat".to_owned() } else { words::gains(gain) };
    (gain <= 0).then(|| (format!(", and the best answer, {reply}, {price}"), claim))
}

fn tinue_threat(step: &Step<'_>, inquiry: &mut Inquiry<'_, '_>) -> Option<Merit> {
    let first = inquiry.tinue(step.after, step.us)?;
    let opening = step.after.forcing(step.us, first)?;
    let phrase = format!(
        "sets up a run of threats that would force a road, so {} must defend: the first is {first}, for a {}",
        step.them,
        words::threatened(&opening, step.after.size())
    );
    merit(Aim::Threaten, 56, phrase, [opening, step.after.claim(Fact::Tinue, step.us).by(first)])
}

/// Those of `color`'s forcing flats in `scene` that `other` lacks, as far as they are for one road: the
/// squares, the road, and the claims.
pub fn forcing_only_in(scene: &Scene, other: &Scene, color: Color) -> Option<(String, String, Vec<Claim>)> {
    let (mut claims, others) = (scene.forcing_flats(color), other.forcing_flats(color));
    claims.retain(|claim| others.iter().all(|other| other.mv != claim.mv));
    let road = |claim: &Claim| words::threatened(claim, scene.size());
    let peers = |claim: &Claim| claims.iter().filter(|other| road(other) == road(claim)).count();
    let name = road(claims.iter().max_by_key(|claim| peers(claim))?);
    claims.retain(|claim| road(claim) == name);
    claims.truncate(3);
    Some((either(claims.iter().filter_map(|claim| claim.mv)), name, claims))
}

/// The next flat can come with a threat.
fn arm(step: &Step<'_>) -> Option<Merit> {
    let &Step { before, after, us, them, line, index, .. } = step;
    let (squares, road, claims) = forcing_only_in(after, before, us)?;
    let is_used = line.scenes.iter().skip(index + 3).step_by(2).any(|scene| scene.threat(us).is_some());
    let is_first = before.forcing_flats(us).is_empty();
    let phrase = format!(
        "prepares a forcing move: a flat on {squares} would then threaten a {road}, and make {them} answer"
    );
    merit(Aim::Build, if is_first { 40 } else { 30 } + 6 * i32::from(is_used), phrase, claims)
}

/// The opponent's next flat could have come with a threat.
fn disarm(step: &Step<'_>) -> Option<Merit> {
    let &Step { before, after, them, .. } = step;
    (after.threat(step.us).is_none() && after.forcing_flats(them).is_empty()).then_some(())?;
    let (squares, _, mut claims) = forcing_only_in(before, after, them)?;
    let (road, means) = (words::road(&claims[0].road, before.size()), words::means(&claims[0]));
    let square = *claims[0].road.iter().find(|square| step.won() & square.bit() != 0)?;
    let verb = if before.height(square) == 0 { "blocks" } else { "cuts" };
    let phrase = if claims.iter().any(|claim| claim.mv.is_some_and(|mv| mv.square() == square)) {
        format!(
            "{verb} {them}'s {road} at {square}, where {them}'s next flat would have made it a threat{means}"
        )
    } else {
        format!("{verb} {them}'s {road} at {square}, before a flat on {squares} makes it a threat{means}")
    };
    claims.push(after.tops(step.us, square.bit()));
    merit(Aim::Block, if step.mv.is_spread() { 40 } else { 46 }, phrase, claims)
}

/// How much a road that lacks so many flats matters.
fn urgency(scene: &Scene, gap: u32) -> Option<i32> {
    (gap <= (u32::from(scene.size()) - 2).clamp(2, 5)).then(|| 58 - 8 * gap.max(2) as i32)
}

/// A road that is still far off shows in the pieces that it has, not in those that it lacks: those, and the road.
fn lined_up(scene: &Scene, route: &Route) -> Option<(String, String)> {
    let Claim { color, road, .. } = &route.claim;
    let own = route.squares() & scene.road_pieces(*color);
    let noun = if own.count_ones() == 1 { "piece" } else { "pieces" };
    let pieces = format!("{color}'s {noun} on {}", listed(bitboard::squares(own)));
    (route.gap() > NEAR && own != 0).then(|| (pieces, words::road(road, scene.size())))
}

fn build(step: &Step<'_>) -> Option<Merit> {
    let &Step { before, after, us, .. } = step;
    let merits = Way::BOTH.into_iter().filter_map(|way| {
        let route = Route::open(after, us, way, 0)?;
        let ((was, earlier), gap) = (way.gap(before, us), route.gap());
        was.is_none_or(|was| gap < was).then_some(())?;
        let (bonus, result, claim) = match pressure(step, way, gap) {
            Some((result, claim)) => (4, result, Some(claim)),
            None => (-6, String::new(), None),
        };
        let phrase = match lined_up(before, &route) {
            Some((pieces, road)) => format!("lines up with {pieces} for a {road}{result}"),
            None => {
                format!("brings {} within {} ({}){result}", route.name, counted(gap, "flat"), route.lacks)
            }
        };
        merit(
            Aim::Build,
            urgency(after, gap)? + bonus,
            phrase,
            [route.claim, earlier, way.gap(after, us).1].into_iter().chain(claim).collect::<Vec<_>>(),
        )
    });
    merits.max_by_key(|merit| merit.weight)
}

/// What comes of a shorter road in the line: a threat, or a move spent on blocking it.
fn pressure(step: &Step<'_>, way: Way, gap: u32) -> Option<(String, Claim)> {
    let &Step { line, index, us, them, .. } = step;
    let threat = line.scenes.get(index + 3).and_then(|scene| scene.threat(us));
    if let Some(threat) = threat.filter(|threat| threat.road.contains(&step.mv.destination())) {
        let sequel = spaced(&line.moves[index + 1..index + 3]);
        return Some((format!(", so that after {sequel} it is {them} who has to answer threats"), threat));
    }
    let (&reply, (now, claim)) = (line.moves.get(index + 1)?, way.gap(line.at(index + 2), us));
    let result = format!(", so that {them}'s best reply is to spend a turn blocking it with {reply}");
    now.is_none_or(|now| now > gap).then_some((result, claim))
}

fn block(step: &Step<'_>) -> Option<Merit> {
    let &Step { before, after, us, them, .. } = step;
    let merits = Way::BOTH.into_iter().filter_map(|way| {
        let route = Route::open(before, them, way, step.won())?;
        let square = bitboard::squares(route.squares() & step.won()).next()?;
        let (now, later) = way.gap(after, them);
        let (setback, result) = match now {
            Some(now) if now <= route.gap() => return None,
            Some(now) => (now - route.gap(), format!("any way round needs {}", counted(now, "flat"))),
            None => (3, "placements alone cannot get round".to_owned()),
        };
        // A capture cuts more than a placement blocks, but can often be undone.
        let weight =
            urgency(before, route.gap())? + 3 * setback.min(3) as i32 - 8 * i32::from(step.mv.is_spread());
        let verb = if before.height(square) == 0 { "blocks" } else { "cuts" };
        let phrase = match lined_up(before, &route) {
            Some((pieces, road)) => {
                format!("{verb} the line of {pieces} at {square}, before it grows into a {road}")
            }
            None => format!(
                "{verb} {} at {square} in good time: it needed just {}, and now {result}",
                route.name,
                counted(route.gap(), "flat")
            ),
        };
        let earlier = way.gap(before, them).1;
        merit(Aim::Block, weight, phrase, [route.claim, after.tops(us, square.bit()), earlier, later])
    });
    merits.max_by_key(|merit| merit.weight)
}

/// A capstone or a wall arrives beside the opponent's nearest road, which it can then step onto.
fn confront(step: &Step<'_>) -> Option<Merit> {
    let (after, them, piece) = (step.after, step.them, step.noble()?);
    let routes = Way::BOTH.into_iter().filter_map(|way| Route::open(after, them, way, 0));
    let route = routes.min_by_key(Route::gap).filter(|route| route.gap() <= NEAR)?;
    let targets = after.around(step.mv.square()) & route.squares() & after.flats(them);
    let (cut, capture) = step.next_capture(targets)?;
    let phrase =
        format!("posts {piece} beside {}, ready to cut it at {} with {cut}", route.name, cut.destination());
    let weight = urgency(after, route.gap())?.min(38) - 2;
    merit(Aim::Block, weight, phrase, [route.claim, capture])
}

/// The road that `color` is nearest to in `near`, if it runs through the move's square, needs a capture, and is
/// further off in `far`.
fn by_capture(step: &Step<'_>, color: Color, near: &Scene, far: &Scene) -> Option<(i32, Route)> {
    placed(step.mv)?;
    let route = Route::of(near, color)?;
    let is_at_stake = route.squares() & step.won() != 0 && route.cost < route::cost(far, color);
    (is_at_stake && route.gap() <= NEAR && route.squares() & near.flats(!color) != 0)
        .then(|| (38 - 4 * route.gap().max(2) as i32, route))
}

fn approach(step: &Step<'_>) -> Option<Merit> {
    let (weight, route) = by_capture(step, step.us, step.after, step.before)?;
    let phrase = format!("brings {} within reach: it then lacks only {}", route.name, route.lacks);
    merit(Aim::Build, weight, phrase, [route.claim])
}

fn forestall(step: &Step<'_>) -> Option<Merit> {
    let (weight, route) = by_capture(step, step.them, step.before, step.after)?;
    let phrase = format!("blocks {}, which lacked only {}", route.name, route.lacks);
    merit(Aim::Block, weight, phrase, [route.claim])
}
