//! Says what is wrong with a move, as the difference between its line and a better one.
//!
//! Each file of ideas offers the findings that it sees, and the weightiest is told. A finding's
//! sentence is made from its [`Claim`]s, which are read off the board.

mod capstones;
mod case;
mod claim;
mod contrast;
mod defences;
mod endgame;
mod links;
mod merits;
mod paths;
mod placements;
mod reason;
mod results;
mod road_merits;
mod route;
mod scene;
mod spreads;
mod stack_merits;
mod stacks;
mod step;
mod tempo;
#[cfg(test)]
pub(super) mod tests;
mod walls;
mod words;

use case::{Case, Finding};
pub use claim::{Claim, Fact};
pub use reason::{Reason, Theme};
use scene::Line;
pub(crate) use step::Inquiry;
pub(crate) use words::spaced;

use super::Assessment;
use crate::board::Position;

/// What is wrong with a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Why {
    /// The kind of fault, by which faults can be counted.
    pub reason: Reason,
    /// A plain sentence or two.
    pub text: String,
    /// What the sentence says, as data. The first matters most.
    pub claims: Vec<Claim>,
}

impl Why {
    /// As it was stored, which is without its claims.
    pub(crate) fn stored(reason: Reason, text: &str) -> Self {
        Self { reason, text: text.to_owned(), claims: Vec::new() }
    }
}

/// What a good move does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Purpose {
    /// One plain sentence, which starts with "It".
    pub text: String,
    /// What the sentence says, as data.
    pub claims: Vec<Claim>,
}

/// The lines of `played` and `better` both start at `start`.
pub(crate) fn explain(
    start: &Position,
    played: &Assessment,
    better: &Assessment,
    inquiry: &mut Inquiry<'_, '_>,
) -> Why {
    let proved = results::fault(
        &Line::new(start, &played.line),
        played.proof,
        &Line::new(start, &better.line),
        better.proof,
    );
    let Finding { reason, text, claims, .. } = proved.unwrap_or_else(|| {
        let case = Case::new(start, &played.line, &better.line, inquiry);
        let weightiest = findings(&case, inquiry).into_iter().min_by_key(|finding| -finding.weight);
        weightiest.map_or_else(|| contrast::preference(&case), |found| defences::framed(&case, found))
    });
    Why { reason, text: text + ".", claims }
}

fn findings(case: &Case, inquiry: &mut Inquiry<'_, '_>) -> Vec<Finding> {
    let ideas = [
        placements::findings,
        spreads::findings,
        capstones::findings,
        walls::findings,
        stacks::findings,
        tempo::findings,
        defences::findings,
        endgame::findings,
        paths::findings,
    ];
    ideas.into_iter().flat_map(|idea| idea(case)).chain(contrast::findings(case, inquiry)).flatten().collect()
}

/// What the first move of `best`'s line does, if anything stands out.
pub(crate) fn purpose(start: &Position, best: &Assessment, inquiry: &mut Inquiry<'_, '_>) -> Option<Purpose> {
    let line = Line::new(start, &best.line);
    let (phrase, claims) = results::success(&line, best.proof).or_else(|| {
        let merits = merits::of(&line, 0, inquiry);
        let weightiest = merits.first()?;
        let second = merits.get(1).filter(|second| merits::is_worth_adding(weightiest, second));
        let both = || [Some(weightiest), second].into_iter().flatten();
        let phrases: Vec<&str> = both().map(|merit| &*merit.phrase).collect();
        Some((phrases.join("; it also "), both().flat_map(|merit| merit.claims.clone()).collect()))
    })?;
    Some(Purpose { text: format!("It {phrase}."), claims })
}
