//! The kind of piece for a square, and the square for a flat.

use super::case::{Case, Finding, finding};
use super::claim::Fact;
use super::reason::Reason;
use super::route;
use super::scene::placed;
use crate::board::{Kind, Square, bitboard};

pub fn findings(case: &Case) -> Vec<Option<Finding>> {
    if case.start().in_swap() { vec![gift(case)] } else { vec![wrong_piece(case), loose_piece(case)] }
}

fn wrong_piece(case: &Case) -> Option<Finding> {
    let (start, square, best, them) = (case.start(), case.mv.square(), case.best, case.them);
    let kinds = placed(case.mv).zip(placed(best)).filter(|_| square == best.square())?;
    let (after, counts) = (case.played.at(1), start.gain(best).1);
    let in_hand = case.better.at(1).claim(Fact::CapstoneInHand, case.us);
    let taker = || {
        case.reply().filter(|&reply| after.taken_by(reply) & square.bit() != 0).or(after.taker(them, square))
    };
    let (reason, text, claims) = match kinds {
        (Kind::Cap, Kind::Flat) => {
            let text = format!(
                "Spends the capstone where a flat will do: {best} holds the same square, adds to the flat count and keeps the capstone for a later fight"
            );
            return Some(finding(70, Reason::EarlyCapstone, text, [counts, in_hand]));
        }
        (Kind::Cap, _) => (
            Reason::EarlyCapstone,
            format!(
                "Spends the capstone where a wall will do: {best} holds the same square and keeps the capstone for a later fight"
            ),
            vec![in_hand],
        ),
        (Kind::Wall, Kind::Flat) => (
            Reason::NeedlessWall,
            format!(
                "A wall on {square} counts for neither a road nor the flat count, and a flat holds the same square"
            ),
            vec![counts],
        ),
        (Kind::Wall, _) => (
            Reason::WrongPiece,
            format!("A wall on {square} is no part of a road and can be flattened, unlike the capstone"),
            vec![start.playable(best)],
        ),
        (Kind::Flat, kind) => {
            let (taker, piece) = (taker()?, if kind == Kind::Cap { "the capstone" } else { "a wall" });
            let text = format!(
                "A flat on {square} can be captured by {taker}, where {piece} would hold the square against flats"
            );
            (Reason::WrongPiece, text, vec![after.capture(taker, square), start.playable(best)])
        }
    };
    let found = finding(70, reason, text, claims);
    Some(if kinds.0 == Kind::Cap { found } else { case.with_better(found) })
}

/// In the swap, the opponent's flat belongs where it does least.
fn gift(case: &Case) -> Option<Finding> {
    let (start, last) = (case.start(), case.start().size() - 1);
    let is_corner = |square: Square| square.file().is_multiple_of(last) && square.rank().is_multiple_of(last);
    let (given, best) = (case.mv.square(), case.best.square());
    let text = format!(
        "Gives {}'s first flat a better square than it need have: in the corner {best} it has the fewest neighbours to build on",
        case.them
    );
    let claims = [start.placed(Fact::Beside, best, start.around(best)), start.playable(case.best)];
    (is_corner(best) && !is_corner(given)).then(|| finding(30, Reason::AllowsRoad, text, claims))
}

fn loose_piece(case: &Case) -> Option<Finding> {
    [case.mv, case.best].into_iter().all(|mv| placed(mv) == Some(Kind::Flat)).then_some(())?;
    let (start, square, best, us) = (case.start(), case.mv.square(), case.best, case.us);
    let ((ring, outer), (inner_ring, inner)) = (start.ring(square), start.ring(best.square()));
    let (own, after) = (start.road_pieces(us), case.played.at(1));
    // A flat that has a job of its own is not loose, wherever it stands.
    (after.threat(us).or(start.threat(case.them)).is_none()).then_some(())?;
    let friend = bitboard::squares(start.around(best.square()) & own).next();
    if let Some(friend) = friend.filter(|_| start.around(square) & own == 0 && ring <= inner_ring) {
        let text = format!(
            "The flat on {square} touches none of {us}'s road pieces, so it builds on nothing; {best} adds to the group at {friend}"
        );
        let claims = [
            start.placed(Fact::Apart, square, own),
            start.placed(Fact::Beside, best.square(), friend.bit()),
            start.playable(best),
        ];
        return Some(finding(22, Reason::LoosePiece, text, claims));
    }
    let instead = case.better.at(1);
    let gaps = |color| [after, instead].map(|scene| route::nearest(scene, color).0.unwrap_or(u32::MAX));
    let ([ours, with_best], [theirs, against_best]) = (gaps(us), gaps(case.them));
    let text = format!(
        "The flat on {square} hugs the edge, where it has few neighbours; {best} does as much for the road race, and nearer the centre it touches more squares, so it can serve more roads"
    );
    (ring == 0 && inner_ring > 0 && with_best <= ours && against_best >= theirs)
        .then(|| finding(24, Reason::LoosePiece, text, [outer, inner, start.playable(best)]))
}
