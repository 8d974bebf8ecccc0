//! Who can end the game, and when.

use super::case::{Case, Finding, finding};
use super::claim::Fact;
use super::reason::Reason;
use super::scene::placed;
use super::words::{counted, gains};
use crate::board::Kind;

/// The end is in sight once a player has so few pieces left.
const LAST_PIECES: u32 = 4;

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    vec![race(case)]
}

fn race(case: &Case) -> Option<Finding> {
    let (start, after, us, them, best) = (case.start(), case.played.at(1), case.us, case.them, case.best);
    let left = |color| after.reserve(color).total();
    let first = if left(us) < left(them) { us } else { them };
    (left(first) <= LAST_PIECES && !start.in_swap()).then_some(())?;
    let flats = |color| after.flats(color).count_ones();
    let komi = if start.rules().half_komi() == 0 { "" } else { " before komi" };
    let state = format!(
        "{first} has only {} left to place, and {us} has {} flats to {}{komi}",
        counted(left(first), "piece"),
        flats(us),
        flats(them)
    );
    let ((gain, ours), (more, theirs)) = (start.gain(case.mv), start.gain(best));
    let lead = after.half_flat_lead(us);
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
    let count = |color| after.claim(Fact::Flats, color).counting(flats(color));
    let claims =
        [after.claim(Fact::Reserve, first).counting(left(first)), count(us), count(them), ours, theirs];
    Some(finding(55, Reason::MisjudgesEnd, text, claims))
}
