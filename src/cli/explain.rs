//! `analyze --explain`: what the best move does, and what is wrong with its rivals.

use serde::Serialize;

use super::prose::wrapped;
use crate::board::Move;
use crate::engine::{Engine, Report, Stop};
use crate::game::Game;
use crate::json::Analysis;
use crate::review::{ClaimJson, Reason};

/// Without other lines, so many of the most natural moves are the rivals.
const NATURAL_MOVES: usize = 3;

#[derive(Serialize)]
pub struct Explained {
    #[serde(flatten)]
    pub analysis: Analysis,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanations: Option<Vec<Explanation>>,
}

#[derive(Serialize)]
pub struct Explanation {
    #[serde(rename = "move")]
    mv: Move,
    why: String,
    /// `None` for the best move.
    reason: Option<Reason>,
    claims: Vec<ClaimJson>,
}

/// A rival in which a review would find no fault is left out.
pub fn explain(engine: &mut Engine, game: &Game, report: &Report, stop: &Stop) -> Vec<Explanation> {
    let Some(best) = report.best_move() else { return Vec::new() };
    let rivals: Vec<Move> = match &report.lines[1..] {
        [] => engine.moves_by_prior(game).into_iter().take(NATURAL_MOVES).filter(|&mv| mv != best).collect(),
        lines => lines.iter().map(|line| line.moves[0]).collect(),
    };
    let purpose = engine.purpose(game, best, stop).map(|purpose| (best, purpose.text, None, purpose.claims));
    let faults = rivals.into_iter().filter_map(|mv| {
        engine.explain(game, mv, best, stop).map(|why| (mv, why.text, Some(why.reason), why.claims))
    });
    let explanations = purpose.into_iter().chain(faults).map(|(mv, why, reason, claims)| Explanation {
        mv,
        why,
        reason,
        claims: ClaimJson::all(&claims),
    });
    // Searches that were cut short explain nothing.
    explanations.take_while(|_| !stop.is_stopped()).collect()
}

pub fn text(explanations: &[Explanation]) -> String {
    let row = |each: &Explanation| wrapped(&each.why, &format!("{:<9} ", each.mv), &" ".repeat(10));
    match explanations {
        [] => "\nNothing concrete sets the best move apart.\n".to_owned(),
        _ => format!("\n{}", explanations.iter().map(row).collect::<String>()),
    }
}
