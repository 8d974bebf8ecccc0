//! What the better move would have done, and what the reply now does.

use super::case::{Case, Finding, finding, is_matched};
use super::claim::{Claim, Fact};
use super::merits;
use super::reason::Reason;
use super::route;
use super::scene::{Line, placed};
use super::step::{Aim, Inquiry, Merit};
use super::words::{counted, spaced};
use crate::board::{Kind, Move, bitboard};

pub fn findings(case: &Case, inquiry: &mut Inquiry<'_, '_>) -> [Option<Finding>; 4] {
    [allowed(case, inquiry), missed(case), lost_square(case), lost_flats(case)]
}

pub fn preference(case: &Case) -> Finding {
    finding(0, Reason::Other, format!("The engine prefers {}", case.best), [case.start().playable(case.best)])
}

/// The fault of passing a merit up, and that of allowing it.
fn reasons(aim: Aim) -> (Reason, Reason) {
    match aim {
        Aim::Threaten => (Reason::MissesThreats, Reason::AllowsThreats),
        Aim::Build => (Reason::MissesRoad, Reason::AllowsRoad),
        Aim::Block => (Reason::AllowsRoad, Reason::MissesRoad),
        Aim::Capture | Aim::Attack => (Reason::MissesCapture, Reason::LosesStack),
        Aim::Flatten => (Reason::MissesCapture, Reason::LosesWall),
        Aim::Guard => (Reason::LosesStack, Reason::MissesCapture),
        Aim::Gain => (Reason::MissesSpread, Reason::AllowsSpread),
        Aim::Restrain => (Reason::AllowsSpread, Reason::MissesSpread),
        Aim::Harden => (Reason::SoftCapstone, Reason::SoftCapstone),
    }
}

fn missed(case: &Case) -> Option<Finding> {
    // Preparing a threat is no merit beside a move that makes one.
    let threatens = case.played.at(1).threat(case.us).is_some();
    let mut merits = case.missed.iter().filter(|merit| !(threatens && merit.aim == Aim::Build));
    let merit = merits.next()?;
    let is_fruitless = merit.aim == Aim::Capture && case.swing() < 1;
    let (opening, claims) =
        idle_flat(case, merit).unwrap_or((format!("Misses {}, which", case.best), Vec::new()));
    let found = finding(
        merit.weight - if is_fruitless { 12 } else { 0 },
        reasons(merit.aim).0,
        format!("{opening} {}", merit.phrase),
        [merit.claims.clone(), claims].concat(),
    );
    Some(match merits.next().filter(|second| merits::is_worth_adding(merit, second)) {
        Some(second) => Finding { weight: found.weight + 3, ..found }
            .and(format!("; it also {}", second.phrase), second.claims.clone()),
        None => found,
    })
}

/// Of two flats, the better one does a second job.
fn idle_flat(case: &Case, merit: &Merit) -> Option<(String, Vec<Claim>)> {
    [case.mv, case.best].into_iter().all(|mv| placed(mv) == Some(Kind::Flat)).then_some(())?;
    let (start, after) = (case.start(), case.played.at(1));
    (after.threat(case.us).or(start.threat(case.them)).is_none()).then_some(())?;
    let (color, fault) = match merit.aim {
        Aim::Build => (case.us, format!("brings {} no closer to a road", case.us)),
        Aim::Block => (case.them, format!("leaves {} as close to a road as before", case.them)),
        _ => return None,
    };
    let is_as_forcing = start.forcing_flats(color).len() == after.forcing_flats(color).len();
    let claims = route::unchanged(start, after, color).filter(|_| is_as_forcing)?;
    Some((format!("The flat on {} {fault}; {} scores the same and also", case.mv, case.best), claims))
}

fn takes_the_square(case: &Case, reply: Move) -> bool {
    placed(reply).and(placed(case.best)).is_some()
        && reply.square() == case.best.square()
        && !case.start().in_swap()
}

fn allowed(case: &Case, inquiry: &mut Inquiry<'_, '_>) -> Option<Finding> {
    let (reply, them) = (case.reply()?, case.them);
    // Nearly every reply builds or blocks something, so that counts only on the better move's own square.
    let is_telling = |merit: &&Merit| match merit.aim {
        Aim::Build | Aim::Block => takes_the_square(case, reply),
        aim => !matches!(aim, Aim::Harden | Aim::Restrain | Aim::Guard),
    };
    let merit = case.allowed.iter().find(is_telling)?;
    let found = |bonus, text| finding(merit.weight + bonus, reasons(merit.aim).1, text, merit.claims.clone());
    if takes_the_square(case, reply) {
        let left = found(10, format!("Leaves the key square to {them}, whose {reply} {}", merit.phrase));
        let is_the_same_point = |own: &&Merit| {
            own.phrase == merit.phrase
                || matches!(
                    (own.aim, merit.aim),
                    (Aim::Build, Aim::Block) | (Aim::Block, Aim::Build | Aim::Threaten)
                )
        };
        return Some(
            match case.missed.iter().find(|own| !is_the_same_point(own) && own.weight >= merits::NOTABLE) {
                Some(own) => {
                    left.and(format!("; {}'s own {} {}", case.us, case.best, own.phrase), own.claims.clone())
                }
                None => left
                    .and(format!("; {} should take it first", case.us), [case.start().playable(case.best)]),
            },
        );
    }
    let was_threatened = matches!(merit.aim, Aim::Capture | Aim::Flatten | Aim::Gain)
        && inquiry.choice(case.start(), them).is_some_and(|(_, threat)| threat == reply);
    let found = match was_threatened {
        true => found(4, format!("Overlooks {them}'s threat of {reply}, which {}", merit.phrase))
            .and("", [case.start().claim(Fact::Move, them).by(reply)]),
        false => found(0, format!("Allows {reply}, which {}", merit.phrase)),
    };
    prevention(case, found, merit, inquiry)
}

/// Adds why the same reply would not do against the better move. `None` if it might.
fn prevention(case: &Case, found: Finding, merit: &Merit, inquiry: &mut Inquiry<'_, '_>) -> Option<Finding> {
    let (reply, best, after) = (case.reply()?, case.best, case.better.at(1));
    after.outcome().is_none().then_some(())?;
    if !after.is_legal(reply) {
        let ruled_out = after.claim(Fact::Illegal, case.them).by(reply);
        // The first square on the reply's way that the better move has changed hands, or closed.
        let closed = (after.walls() | after.caps()) & !(case.played.at(1).walls() | case.played.at(1).caps());
        let (how, square) = if case.held() & reply.square().bit() != 0 {
            (if reply.is_spread() { "takes control of" } else { "holds" }, Some(reply.square()))
        } else {
            ("shuts its way at", bitboard::squares(reply.touched() & closed & after.owned(case.us)).next())
        };
        return Some(match square {
            Some(square) => found.and(
                match case.start().stack(square) == after.stack(square) {
                    true => format!(
                        "; the move itself makes that possible by giving up {square}, which {best} keeps"
                    ),
                    false => format!("; {best} {how} {square} before that can happen"),
                },
                [after.tops(case.us, square.bit()), ruled_out],
            ),
            None => case.with_better(found),
        });
    }
    let same = Line::new(case.start(), &[best, reply]);
    if let Some(threat) = same.end().threat(case.us) {
        let text = match after.threat(case.us) {
            Some(_) if case.played.at(1).threat(case.us).is_some() => {
                format!("; {best} makes a different road threat, which {reply} would not stop")
            }
            Some(_) => format!("; {best} instead threatens a road, which leaves no time for that"),
            None => format!("; after {best} instead, {reply} would leave {} a road in one", case.us),
        };
        return Some(found.and(text, [threat]));
    }
    // That short line shows no run of threats, so any threat in it matches one.
    let least = Merit { weight: if merit.aim == Aim::Threaten { 0 } else { merit.weight }, ..merit.clone() };
    if !is_matched(&least, &merits::of(&same, 1, inquiry)) {
        return Some(case.with_cut(found, &merit.claims[0]));
    }
    let (scene, answer) = inquiry.choice(same.end(), case.us)?;
    let square = scene.tallest(scene.taken_by(answer) & reply.touched())?;
    let text = format!("; after {best} {reply}, {answer} would take the {}", scene.name(square));
    Some(found.and(text, [scene.capture(answer, square)]))
}

fn lost_square(case: &Case) -> Option<Finding> {
    let reply = case.reply().filter(|&reply| takes_the_square(case, reply))?;
    let text = format!("Lets {} take {} first", case.them, reply.square());
    let found = finding(2, Reason::LosesSquare, text, [case.played.at(1).playable(reply)]);
    Some(match &case.replied {
        Some(merit) => found.and(format!(", with {reply}, which {}", merit.phrase), merit.claims.clone()),
        None => found,
    })
}

fn lost_flats(case: &Case) -> Option<Finding> {
    let plies = case.plies();
    let count = |line: &Line| {
        let ([ours, theirs], claims) = line.at(plies).flat_counts(case.us);
        (format!("{} to {theirs} after {}", counted(ours, "flat"), spaced(&line.at(plies).after)), claims)
    };
    let [(played, ours), (better, others)] = [&case.played, &case.better].map(count);
    let text = format!("Falls back in the flat race: {} has {played}, but {better}", case.us);
    (case.swing() >= 2).then(|| finding(1, Reason::LosesFlats, text, [ours, others].concat()))
}
