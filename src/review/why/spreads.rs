//! What a spread wins, and what it leaves behind.

use super::case::{Case, Finding, finding};
use super::claim::Fact;
use super::reason::Reason;
use super::scene::{Scene, placed};
use super::words::{counted, gains, listed};
use crate::board::{Kind, Square, bitboard};

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    if case.mv.is_spread() {
        vec![wrong_drops(case), freed_captives(case), needless(case), smaller_gain(case), vacated(case)]
    } else {
        Vec::new()
    }
}

/// Both moves lift from one stack.
fn wrong_drops(case: &Case) -> Option<Finding> {
    let (mv, best, us, them) = (case.mv, case.best, case.us, case.them);
    (best.is_spread() && best.square() == mv.square()).then_some(())?;
    let (after, instead) = (case.played.at(1), case.better.at(1));
    let ((gain, ours), (more, theirs)) = (case.start().gain(mv), case.start().gain(best));
    let fault =
        if mv.direction() == best.direction() { "with the wrong drops" } else { "in the wrong direction" };
    let start = format!("Spreads the right stack {fault}");
    let given = after.owned(them) & instead.owned(us);
    let found = |text, claims: Vec<_>| finding(60, Reason::WrongDrops, text, claims);
    if given != 0 && more >= gain && mv.direction() == best.direction() {
        let squares = listed(bitboard::squares(given));
        let text = format!("{start}: {them} is left on top of {squares}, where {best} leaves {us}");
        return Some(found(text, vec![after.tops(them, given), instead.tops(us, given)]));
    }
    if more > gain {
        let found =
            found(format!("{start}: it {}, where {best} {}", gains(gain), gains(more)), vec![ours, theirs]);
        let freed = after.owned(them) & !case.start().owned(them) & !instead.owned(them);
        return Some(match freed {
            0 => found,
            _ => found.and(
                format!(" and does not hand {them} {}", listed(bitboard::squares(freed))),
                [after.tops(them, freed)],
            ),
        });
    }
    let Some(merit) = case.missed.first() else {
        let exposed = |scene: &Scene, square: Square| {
            Some(scene.captives(us, square)).filter(|_| scene.flats(us) & square.bit() != 0)
        };
        let (square, (count, claim)) = bitboard::squares(mv.touched()).find_map(|square| {
            let least = exposed(instead, square).map_or(0, |(count, _)| count);
            Some((square, exposed(after, square).filter(|&(count, _)| count > least)?))
        })?;
        let text = format!(
            "{start}: it leaves {} with only a flat on top on {square}, which {best} avoids",
            counted(count, "captive")
        );
        return Some(finding(25, Reason::WrongDrops, text, [claim, case.start().playable(best)]));
    };
    let text = format!("{start}: {best} {}", merit.phrase);
    Some(finding(merit.weight + 8, Reason::WrongDrops, text, merit.claims.clone()))
}

fn freed_captives(case: &Case) -> Option<Finding> {
    let (start, after, them) = (case.start(), case.played.at(1), case.them);
    let freed = after.owned(them) & !start.owned(them) & !case.better.at(1).owned(them);
    let ((gain, claim), (better, _)) = (start.gain(case.mv), start.gain(case.best));
    let captives = if freed.count_ones() == 1 { "captive" } else { "captives" };
    let text = format!(
        "Frees {them}'s {captives} on {}, so the spread {}",
        listed(bitboard::squares(freed)),
        gains(gain)
    );
    let found =
        finding(46 + 4 * (better - gain), Reason::FreesCaptives, text, [after.tops(them, freed), claim]);
    (freed != 0 && gain < better).then(|| case.with_better(found))
}

fn needless(case: &Case) -> Option<Finding> {
    placed(case.best).filter(|&kind| kind == Kind::Flat)?;
    let (start, after, best) = (case.start(), case.played.at(1), case.best);
    let ((gain, claim), (_, placement)) = (start.gain(case.mv), start.gain(best));
    let found = if gain <= 0 {
        let text = format!("Spends a turn on a spread that {}, when any new flat gains one", gains(gain));
        finding(46, Reason::NeedlessSpread, text, [claim, placement])
    } else {
        (gain == 1).then_some(())?;
        let (reason, fault) = (Reason::NeedlessSpread, "it gains one flat, as a placement does");
        let covered = after.tallest(start.taken_by(case.mv));
        let from = case.mv.square();
        match covered.and_then(|square| Some((square, after.taker(case.them, square)?))) {
            Some((square, taker)) => {
                let (count, captives) = after.captives(case.us, square);
                let text = format!(
                    "Captures too soon: {fault}, and leaves {} on {square} for {} to win back with {taker}",
                    counted(count, "captive"),
                    case.them
                );
                finding(42, reason, text, [after.capture(taker, square), captives, claim, placement])
            }
            None if covered.is_some() && after.height(from) == 0 => {
                let text = format!(
                    "Captures too soon: {fault}, but gives up {from} and brings no new piece onto the board"
                );
                finding(38, reason, text, [after.claim(Fact::Empty, case.us).on([from]), claim, placement])
            }
            None => {
                let text = format!("Spreads too soon: {fault}, but brings no new piece onto the board");
                finding(26, reason, text, [claim, placement])
            }
        }
    };
    Some(case.with_better(found))
}

/// The better move spreads another stack, for more.
fn smaller_gain(case: &Case) -> Option<Finding> {
    let ((gain, ours), (more, theirs)) = (case.start().gain(case.mv), case.start().gain(case.best));
    let text = format!(
        "Moves the wrong stack for the flat count: counting what each covers and leaves behind, it {}, where {} {}",
        gains(gain),
        case.best,
        gains(more)
    );
    (case.best.is_spread() && more > gain).then(|| finding(30, Reason::MissesSpread, text, [ours, theirs]))
}

/// The opponent moves into the square that the spread has emptied.
fn vacated(case: &Case) -> Option<Finding> {
    let ((from, kept), after) = (case.vacated()?, case.played.at(1));
    let reply = case.reply().filter(|_| case.played.at(2).owned(case.them) & from.bit() != 0)?;
    let merit = case.allowed.first().or(case.replied.as_ref());
    let does = merit.map_or("takes it over".to_owned(), |merit| merit.phrase.clone());
    let text = format!(
        "The spread leaves {from} empty, and {}'s {reply} {does}; {} keeps that square",
        case.them, case.best
    );
    let claims = vec![after.playable(reply), kept];
    let claims = [merit.map_or(Vec::new(), |merit| merit.claims.clone()), claims].concat();
    // A defender has few squares to spare.
    let least = if case.start().threat(case.them).is_some() { 48 } else { 28 };
    Some(finding(
        case.allowed.first().map_or(least, |merit| least.max(merit.weight + 8)),
        Reason::VacatesSquare,
        text,
        claims,
    ))
}
