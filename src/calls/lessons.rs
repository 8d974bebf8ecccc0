//! What a tried move does or gets wrong, and the themes of a reviewed game's mistakes.

use serde::Serialize;

use super::error::CallError;
use super::games::Record;
use super::track::Choice;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::review::analyst::{Allowance, Analyst};
use crate::review::{ClaimJson, Reason, Review, Verdict, Why};

/// For the move that a tried one is held against.
const BEST_MOVE: Allowance = Allowance::Nodes(if cfg!(test) { 2000 } else { 100_000 });

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explained {
    /// `None` for a sound move in which nothing stands out.
    why: Option<String>,
    claims: Vec<ClaimJson>,
    /// Only if the move is at fault.
    better: Option<Choice>,
}

/// Of the game's last move.
pub fn explain(game: &Game, engine: &mut Engine, stop: &Stop) -> Result<Explained, CallError> {
    let (&mv, earlier) = game.moves().split_last().ok_or("there is no move to explain")?;
    let before = game.truncated(earlier.len());
    let best = Analyst::new(engine, stop).assess(&before, BEST_MOVE).line.first().copied();
    let fault = best
        .filter(|&best| best != mv)
        .and_then(|best| Some((engine.explain(&before, mv, best, stop)?, best)));
    let (said, better) = match fault {
        Some((why, best)) => (Some((why.text, why.claims)), Some(Choice::new(best))),
        None => (engine.purpose(&before, mv, stop).map(|purpose| (purpose.text, purpose.claims)), None),
    };
    let (why, claims) = said.unzip();
    Ok(Explained { why, claims: ClaimJson::all(&claims.unwrap_or_default()), better })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mistakes {
    names: [String; 2],
    /// Those with `?` or `??`. `None` if the PTN holds no review.
    mistakes: Option<Vec<Mistake>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Mistake {
    side: usize,
    /// The index of the position after it.
    ply: usize,
    /// Such as `12... d4??`.
    label: String,
    loss: f64,
    is_blunder: bool,
    /// As a heading.
    theme: String,
    /// `None` for a theme that names nothing to practise.
    advice: Option<&'static str>,
    why: String,
}

pub fn mistakes(Record { record, game }: &Record, engine: &mut Engine, stop: &Stop) -> Mistakes {
    let mut analyst = Analyst::new(engine, stop);
    let mistakes = Review::recall(record, game).map(|review| {
        let mistakes = review.plies.iter().enumerate().filter_map(|(ply, judged)| {
            let verdict = judged.verdict().filter(|_| !stop.is_stopped())?;
            let why = analyst.why_again(&review, ply).or(judged.why.clone());
            let why = why.unwrap_or_else(|| Why::stored(Reason::Other, ""));
            let theme = why.reason.theme();
            Some(Mistake {
                side: judged.mover.index(),
                ply: ply + 1,
                label: judged.label(),
                loss: judged.loss,
                is_blunder: verdict == Verdict::Blunder,
                theme: theme.to_string(),
                advice: theme.can_be_practised().then(|| theme.advice()),
                why: why.text,
            })
        });
        mistakes.collect()
    });
    Mistakes { names: record.names().map(str::to_owned), mistakes }
}
