//! Who can end the game, and when.

use super::case::{Case, Finding, finding};
use super::claim::Fact;
use super::reason::Reason;
use super::scene::placed;
use super::words::{counted, gains, listed};
use crate::board::{Kind, bitboard};

/// The end is in sight once a player has so few pieces left.
const LAST_PIECES: u32 = 4;
/// Or once so few squares are empty.
const LAST_SQUARES: u32 = 3;
/// In half flats. With a wider gap, the game is about something else.
const CLOSE_RACE: i32 = 8;

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    vec![race(case), filling(case)]
}

fn race(case: &Case) -> Option<Finding> {
    let (start, after, us, them, best) = (case.start(), case.played.at(1), case.us, case.them, case.best);
    let left = |color| after.reserve(color).total();
    let first = if left(us) < left(them) { us } else { them };
    (left(first) <= LAST_PIECES && !start.in_swap()).then_some(())?;
    let (score, counts) = after.score(us, " flats");
    let state =
        format!("{first} has only {} left to place, and {us} has {score}", counted(left(first), "piece"));
    let ((gain, ours), (more, theirs)) = (start.gain(case.mv), start.gain(best));
    let lead = after.half_flat_lead(us);
    (lead.abs() <= CLOSE_RACE).then_some(())?;
    let text = match (placed(case.mv), placed(best)) {
        _ if more > gain => {
            format!("Every flat counts now, as {state}: this {}, where {best} {}", gains(gain), gains(more))
        }
        (None, Some(Kind::Flat)) if first == us && lead >= 0 => {
            format!("Puts off the end: {state}, so placing with {best} brings the win nearer")
        }
        (Some(_), None) if first == us && lead <= 2 => {
            format!("Hurries the end without a safe lead: {state}; {best} keeps a piece in hand")
        }
        _ => return None,
    };
    let claims = [after.claim(Fact::Reserve, first).counting(left(first)), ours, theirs];
    Some(finding(55, Reason::MisjudgesEnd, text, [&claims[..], &counts].concat()))
}

/// The move brings a full board nearer than the better one does, without the lead that would make that good.
fn filling(case: &Case) -> Option<Finding> {
    let (after, instead, us, best) = (case.played.at(1), case.better.at(1), case.us, case.best);
    let empty = after.empty().count_ones();
    ((1..=LAST_SQUARES).contains(&empty) && instead.empty().count_ones() > empty).then_some(())?;
    (-CLOSE_RACE..=2).contains(&after.half_flat_lead(us)).then_some(())?;
    let (score, counts) = after.score(us, " flats");
    let text = format!(
        "Leaves the board nearly full without a safe lead: with only {} empty, the game can soon be ended, and {us} has {score}; {best} keeps more squares open",
        listed(bitboard::squares(after.empty()))
    );
    let open =
        [after, instead].map(|scene| scene.claim(Fact::Empty, us).on(bitboard::squares(scene.empty())));
    Some(finding(56, Reason::MisjudgesEnd, text, [open, counts].concat()))
}
