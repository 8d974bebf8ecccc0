//! A review from the notes that it left in a PTN, without a search.

use super::{EVALUATION_PREFIX, REMARK_PREFIX};
use crate::board::{Color, Move};
use crate::engine::Wdl;
use crate::game::Game;
use crate::notation::ptn::PtnGame;
use crate::review::assessment::sign;
use crate::review::hindsight::Hindsight;
use crate::review::{Assessment, Proved, Reason, Review, Why};

/// What [`Review::remark`] wrote.
#[derive(Default)]
struct Remark<'a> {
    why: &'a str,
    flats_lost: f64,
    refutation: Vec<Move>,
    better: Vec<Move>,
}

impl Review {
    /// Whether a review wrote this comment.
    pub(crate) fn is_note(comment: &str) -> bool {
        comment.starts_with(EVALUATION_PREFIX) || comment.starts_with(REMARK_PREFIX)
    }

    /// `None` unless every position has its evaluation. The notes do not hold the kinds of fault, nor the
    /// flats that unmarked moves gave away in a decided game, so the accuracy can come out higher.
    pub(crate) fn recall(record: &PtnGame, game: &Game) -> Option<Self> {
        // Only the changes in the flat lead are noted, so it is counted from 0 while the moves are judged.
        let (mut walked, mut lead) = (game.truncated(0), 0.0);
        let (mut positions, mut remarks) =
            (vec![assessment(&record.main.comments, &walked, lead)?], Vec::new());
        for ply in &record.main.plies {
            let remark = Remark::among(&ply.comments, walked.to_move()).unwrap_or_default();
            lead -= remark.flats_lost * f64::from(sign(walked.to_move()));
            walked.play(ply.mv).ok()?;
            positions.push(assessment(&ply.comments, &walked, lead)?);
            remarks.push(remark);
        }
        let mut review = Self::new(Hindsight { game, positions, findings: Vec::new(), sources: Vec::new() });
        review.positions.iter_mut().for_each(|position| position.flats = None);
        for (ply, Remark { why, refutation, better, .. }) in review.plies.iter_mut().zip(remarks) {
            let why = Why::stored(Reason::Other, why);
            (ply.why, ply.refutation, ply.better) = ((!better.is_empty()).then_some(why), refutation, better);
        }
        Some(review)
    }
}

impl<'a> Remark<'a> {
    fn among(comments: &'a [String], mover: Color) -> Option<Self> {
        let text = comments.iter().find_map(|comment| comment.strip_prefix(REMARK_PREFIX))?;
        let (text, better) = text.rsplit_once(" Better was ")?;
        let last = |text: &'a str, words: &str| text.rsplit_once(words).unwrap_or((text, ""));
        let (text, refutation) = last(text, " Best play goes on ");
        let (text, flats) = last(text, &format!(" {mover}'s expected flat count at the end falls by "));
        let flats = flats.trim_end_matches('.').parse().ok().filter(|flats| (0.0..1000.0).contains(flats));
        Some(Self {
            why: last(text, &format!(" {mover}'s chances fall from ")).0,
            flats_lost: flats.unwrap_or(0.0),
            refutation: line(refutation.trim_end_matches('.')),
            better: line(better),
        })
    }
}

fn line(text: &str) -> Vec<Move> {
    text.split_whitespace().map_while(|mv| mv.parse().ok()).collect()
}

fn assessment(comments: &[String], game: &Game, lead: f64) -> Option<Assessment> {
    let note = comments.iter().find(|comment| comment.starts_with(EVALUATION_PREFIX))?;
    let field = |name| note.split_whitespace().find_map(|word| word.strip_prefix(name));
    let shares: Vec<u16> = field("wdl:")?.split(',').map_while(|share| share.parse().ok()).collect();
    let [win, draw, loss] = <[u16; 3]>::try_from(shares).ok()?.map(u32::from);
    let line = line(note.split_once("pv> ").map_or("", |(_, moves)| moves));
    if line.is_empty() {
        return game.result().map(Assessment::of_outcome);
    }
    let mut end = Game::from_position(game.position().clone());
    if win + draw + loss != 1000 || line.iter().any(|&mv| end.play(mv).is_err()) {
        return None;
    }
    let winner = if win > loss { Color::White } else { Color::Black };
    Some(match field("score:").and_then(|score| score.chars().next()) {
        Some('R') => Assessment::proved(Proved::Tinue(winner), line),
        Some('D') => Assessment::proved(Proved::Draw, line),
        // Another win has no field of its own, but is certain and is played to its end.
        _ if win.max(loss) == 1000 && end.outcome().is_some() => {
            Assessment::proved(Proved::Win(winner), line)
        }
        _ => Assessment {
            wdl: Wdl { win, draw, loss },
            ..Assessment::estimate(0, Some(lead), line, &game.rules())
        },
    })
}
