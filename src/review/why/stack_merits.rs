//! What one move does to the stacks and the flat count.

use super::claim::Fact;
use super::scene::placed;
use super::step::{Aim, Inquiry, Merit, Step, merit};
use super::words::{counted, gains};
use crate::board::{Kind, bitboard};

pub fn of(step: &Step<'_>, inquiry: &mut Inquiry<'_, '_>) -> [Option<Merit>; 6] {
    [
        flatten(step).or_else(|| capture(step)),
        attack(step, inquiry).or_else(|| besiege(step)),
        guard(step),
        gain(step),
        restrain(step),
        harden(step),
    ]
}

fn flatten(step: &Step<'_>) -> Option<Merit> {
    let (square, claim) = step.before.flattened_by(step.mv)?;
    let (ours, captives) = step.before.captives(step.them, square);
    let result = match ours {
        0 => format!("so that the square counts for {}'s roads", step.us),
        _ => format!("winning back {} from under it", counted(ours, "captive")),
    };
    let phrase = format!("drops the capstone alone on the wall on {square} and flattens it, {result}");
    merit(Aim::Flatten, 58, phrase, [claim, captives])
}

fn capture(step: &Step<'_>) -> Option<Merit> {
    let &Step { before, after, mv, us, them, .. } = step;
    let kept = before.taken_by(mv) & step.line.at(step.index + 2).owned(us);
    let square = before.tallest(kept & before.tall())?;
    let (ours, captives) = before.captives(them, square);
    let mut phrase = format!("takes the stack on {square}");
    let mut claims = vec![before.capture(mv, square), captives];
    if let Some(safe) = after.safe(square) {
        phrase += &format!(", where {them} cannot take it straight back");
        claims.push(safe);
    }
    if ours > 0 {
        phrase += &format!(", and wins back {}", counted(ours, "captive"));
    }
    merit(Aim::Capture, 42 + 4 * before.height(square).min(7) as i32, phrase, claims)
}

/// The piece that has just arrived would take something next, and the engine would do it.
fn attack(step: &Step<'_>, inquiry: &mut Inquiry<'_, '_>) -> Option<Merit> {
    let (after, square) = (step.after, step.mv.destination());
    let walls = if after.top_kind(square) == Kind::Cap { after.owned(step.them) & after.walls() } else { 0 };
    let prey = after.around(square) & (after.flats(step.them) & after.tall() | walls);
    let (given, next) =
        (prey != 0 && after.threat(step.us).is_none()).then(|| inquiry.choice(after, step.us))??;
    let target = after.tallest(given.taken_by(next) & prey).filter(|_| next.square() == square)?;
    let phrase = format!("attacks the {}, threatening to take it with {next}", after.name(target));
    merit(Aim::Attack, 38 + 3 * after.height(target).min(6) as i32, phrase, [given.capture(next, target)])
}

/// A new wall or capstone could take a stack, and no flat could take it back.
fn besiege(step: &Step<'_>) -> Option<Merit> {
    let (after, piece) = (step.after, step.noble()?);
    let stack = after.tallest(after.around(step.mv.square()) & after.flats(step.them) & after.tall())?;
    let (taker, capture) = step.next_capture(stack.bit())?;
    let phrase = format!(
        "puts {piece} beside the stack on {stack}, which has only a flat on top, ready to take it with {taker}"
    );
    merit(Aim::Attack, 20 + 3 * after.height(stack).min(6) as i32, phrase, [capture])
}

/// A new piece stands by a stack of ours that the opponent can take, ready to take it back.
fn guard(step: &Step<'_>) -> Option<Merit> {
    let (after, square, them) = (step.after, placed(step.mv).map(|_| step.mv.square())?, step.them);
    let takers = bitboard::neighbours(after.flats(them));
    let stack = after.tallest(after.around(square) & after.flats(step.us) & after.tall() & takers)?;
    let taker = bitboard::first(after.around(stack) & after.flats(them));
    let phrase =
        format!("guards the stack on {stack}, ready to take it back if {them} captures from {taker}");
    let claims =
        [after.placed(Fact::Beside, stack, square.bit() | taker.bit()), after.tops(them, taker.bit())];
    merit(Aim::Guard, 24 + 3 * after.height(stack).min(6) as i32, phrase, claims)
}

fn gain(step: &Step<'_>) -> Option<Merit> {
    let (gain, claim) = Some(step.before.gain(step.mv)).filter(|&(gain, _)| gain >= 2)?;
    merit(Aim::Gain, 26 + 9 * gain.min(6), format!("{} in a single spread", gains(gain)), [claim])
}

fn restrain(step: &Step<'_>) -> Option<Merit> {
    // Beside a road in one, the flats that a spread gains do not matter.
    step.before.threat(step.them).is_none().then_some(())?;
    let (gain, spread, claim) = step.before.best_spread(step.them)?;
    let (left, _, later) = step.after.best_spread(step.them)?;
    let phrase = format!(
        "spoils {}'s spread {spread}, which stood ready to gain {} in a turn",
        step.them,
        counted(gain, "flat")
    );
    merit(Aim::Restrain, 16 + 5 * gain.min(5), phrase, [claim, later]).filter(|_| gain > left.max(1))
}

fn harden(step: &Step<'_>) -> Option<Merit> {
    let (from, to, after) = (step.mv.square(), step.mv.destination(), step.after);
    (step.mv.is_spread()
        && after.top_kind(to) == Kind::Cap
        && after.is_hard(to)
        && !step.before.is_hard(from))
    .then_some(())?;
    let phrase = format!(
        "makes the capstone hard on {to}, so that it can step off to capture and still keep that square"
    );
    merit(Aim::Harden, 34, phrase, [after.claim(Fact::HardCapstone, step.us).on([to])])
}
