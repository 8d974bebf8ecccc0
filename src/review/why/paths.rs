//! Which of two squares lies on a road that is growing, and which of them cannot wait.

use super::case::{Case, Finding, finding};
use super::claim::Claim;
use super::reason::Reason;
use super::route::{self, Route};
use super::scene::{Line, placed};
use super::words::{self, listed, spaced};
use crate::board::{Bitboard, Color, Kind, Square, bitboard};

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    if case.start().in_swap() { Vec::new() } else { vec![crossing(case), delayed(case), unblocked(case)] }
}

/// A road that a player has begun, which runs through the better square and not through the move's.
struct Stake {
    /// The move's square is on no road of that player's that is as near.
    is_nearest: bool,
    pieces: Bitboard,
    road: String,
    claim: Claim,
}

impl Stake {
    fn of(case: &Case, color: Color) -> Option<Self> {
        let (start, square) = (case.start(), case.best.square());
        let route = Route::through(start, color, square)?;
        let other = placed(case.mv).and_then(|_| Route::through(start, color, case.mv.square()));
        let pieces = route.squares() & start.road_pieces(color);
        let is_begun = pieces.count_ones() >= 2 && (route.squares() & start.flats(!color)).count_ones() <= 1;
        (is_begun && route.squares() & case.mv.touched() == 0).then(|| Self {
            is_nearest: other.is_none_or(|other| other.cost > route.cost),
            pieces,
            road: words::road(&route.claim.road, start.size()),
            claim: route.claim,
        })
    }

    fn pieces(&self) -> String {
        listed(bitboard::squares(self.pieces))
    }
}

/// The index of the opponent's move that puts a piece on `square`.
fn reply_on(line: &Line, square: Square) -> Option<usize> {
    let is_there =
        |&index: &usize| placed(line.moves[index]).is_some() && line.moves[index].square() == square;
    (1..line.moves.len()).step_by(2).find(is_there)
}

fn crossing(case: &Case) -> Option<Finding> {
    let (kind, square, us, them, best) =
        (placed(case.best)?, case.best.square(), case.us, case.them, case.best);
    (square != case.mv.square() && case.start().threat(them).is_none()).then_some(())?;
    let stakes = [Stake::of(case, us).filter(|_| kind != Kind::Wall), Stake::of(case, them)];
    let is_clear = stakes.iter().flatten().any(|stake| stake.is_nearest);
    let [ours, theirs] = stakes.map(|stake| stake.filter(|stake| stake.is_nearest || !is_clear));
    let (reason, text) = match (&ours, &theirs) {
        (Some(ours), Some(theirs)) => (
            Reason::AllowsRoad,
            format!(
                "Misses the square that both sides need: {best} works on {us}'s {}, and stands in the way of {them}'s {}",
                ours.road, theirs.road
            ),
        ),
        (None, Some(theirs)) => (
            Reason::AllowsRoad,
            format!(
                "Lets {them}'s pieces on {} grow towards a {}; {best} gets in their way early",
                theirs.pieces(),
                theirs.road
            ),
        ),
        (Some(ours), None) => (
            Reason::MissesRoad,
            format!(
                "Starts elsewhere, when {us}'s pieces on {} are on their way to a {}; {best} adds to that road while the square is free",
                ours.pieces(),
                ours.road
            ),
        ),
        (None, None) => return None,
    };
    let stakes = Vec::from_iter(theirs.into_iter().chain(ours));
    let pieces = stakes.iter().map(|stake| stake.pieces.count_ones().min(4) as i32).sum::<i32>();
    let claims = stakes.into_iter().map(|stake| stake.claim).chain([case.start().playable(best)]);
    let found = finding(if is_clear { 24 } else { 10 } + pieces, reason, text, Vec::from_iter(claims));
    let Some(index) = reply_on(&case.played, square) else { return Some(found) };
    let when = if index == 1 {
        "at once".to_owned()
    } else {
        format!("after {}", spaced(&case.played.moves[1..index]))
    };
    let taken = case.played.at(index).playable(case.played.moves[index]);
    Some(
        Finding { weight: found.weight + 8, ..found }
            .and(format!(". Now {them} takes {square} {when}"), [taken]),
    )
}

/// The better move comes a turn later anyway, and the better line does without the move.
fn delayed(case: &Case) -> Option<Finding> {
    let (reply, mv, best) = (case.reply()?, case.mv, case.best);
    (case.played.moves.get(2) == Some(&best) && !case.better.moves.contains(&mv)).then_some(())?;
    let text = format!(
        "Puts off the urgent move: after {reply}, {} does best to play {best} anyway, so {mv} only lets {} prepare for it",
        case.us, case.them
    );
    let claims = [case.played.at(2).playable(best)];
    Some(case.with_better(finding(23, Reason::AllowsThreats, text, claims)))
}

/// The spread empties a square that the opponent's nearest road then runs through.
fn unblocked(case: &Case) -> Option<Finding> {
    let ((from, kept), after, them) = (case.vacated()?, case.played.at(1), case.them);
    let route =
        Route::of(after, them).filter(|route| route.squares() & from.bit() != 0 && route.gap() <= 3)?;
    (route.cost < route::cost(case.better.at(1), them)).then_some(())?;
    let is_used = case.reply().is_some_and(|reply| route.squares() & reply.destination().bit() != 0);
    let text = format!(
        "Moves a blocker out of the way: with {from} empty, {} lacks only {}; {} keeps that square",
        route.name, route.lacks, case.best
    );
    let claims = [route.claim, kept, case.start().playable(case.best)];
    Some(finding(if is_used { 47 } else { 30 }, Reason::VacatesSquare, text, claims))
}
