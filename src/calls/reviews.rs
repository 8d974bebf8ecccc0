//! A game's review, for the page and for the report.

use std::time::Duration;

use serde::Serialize;

use super::error::{CallError, STOPPED};
use super::exercises::PuzzleData;
use super::games::Record;
use super::lines::Outlook;
use super::track::Step;
use crate::board::Color;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::notation::ptn::PtnGame;
use crate::puzzles::Puzzle;
use crate::review::{ClaimJson, Effort, Review, Verdict};

/// For each position.
const USUAL_TIME: Duration = Duration::from_millis(250);
const DEEP_TIME: Duration = Duration::from_millis(1250);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewProgress {
    done: usize,
    total: usize,
    chances: Vec<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reviewed {
    review: ReviewData,
    ptn: String,
}

pub fn review(
    Record { mut record, game }: Record,
    deep: bool,
    engine: &mut Engine,
    stop: &Stop,
    mut tell: impl FnMut(ReviewProgress),
) -> Result<Reviewed, CallError> {
    let effort = Effort::Time(if deep { DEEP_TIME } else { USUAL_TIME });
    let review = engine.review(&game, effort, stop, |progress| {
        let chances = progress.positions().iter().map(|position| position.chances(Color::White)).collect();
        tell(ReviewProgress { done: progress.done, total: progress.total, chances });
    });
    let review = review.ok_or(STOPPED)?;
    review.annotate(&mut record);
    Ok(Reviewed { review: ReviewData::with_puzzles(&review, &record, &game), ptn: record.to_string() })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Review"))]
#[serde(rename_all = "camelCase")]
pub struct ReviewData {
    positions: Vec<Position>,
    players: [Player; 2],
    /// Indices of positions.
    turning_points: Vec<usize>,
}

/// The marks and the fault are those of the move that led there.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Position {
    #[serde(flatten)]
    outlook: Outlook,
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    marks: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<Fault>,
    /// A sentence, on the move with which the game left theory.
    #[serde(skip_serializing_if = "Option::is_none")]
    theory: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Fault {
    #[cfg_attr(test, ts(type = r#""blunder" | "mistake" | "inaccuracy""#))]
    grade: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tinue: Option<&'static str>,
    /// Such as `−49%`.
    #[serde(skip_serializing_if = "Option::is_none")]
    loss: Option<String>,
    /// The loss in a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<String>,
    why: String,
    claims: Vec<ClaimJson>,
    /// From before the move.
    better: Vec<Step>,
    /// From after it.
    refutation: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<PuzzleData>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Player {
    accuracy: Option<f64>,
    mistakes: usize,
    blunders: usize,
}

impl ReviewData {
    pub(super) fn with_puzzles(review: &Review, record: &PtnGame, game: &Game) -> Self {
        let mut data = Self::new(review);
        for (ply, position) in data.positions.iter_mut().skip(1).enumerate() {
            if let Some(fault) = &mut position.fault {
                fault.puzzle = Puzzle::from_mistake(game, review, ply)
                    .map(|puzzle| PuzzleData::found_in(puzzle, record));
            }
        }
        data
    }

    pub fn new(review: &Review) -> Self {
        let position = |(index, assessment): (usize, _)| Position {
            outlook: Outlook::new(assessment),
            marks: index.checked_sub(1).map(|ply| review.plies[ply].marks()).unwrap_or_default(),
            fault: index.checked_sub(1).and_then(|ply| Fault::new(review, ply)),
            theory: review.left_theory.filter(|left| left.ply + 1 == index).map(|left| left.remark()),
        };
        let player = |color| Player {
            accuracy: review.accuracy(color),
            mistakes: review.count(color, Verdict::Mistake),
            blunders: review.count(color, Verdict::Blunder),
        };
        Self {
            positions: review.positions.iter().enumerate().map(position).collect(),
            players: Color::ALL.map(player),
            turning_points: review.turning_points().into_iter().map(|ply| ply + 1).collect(),
        }
    }
}

impl Fault {
    fn new(review: &Review, ply: usize) -> Option<Self> {
        let judgement = &review.plies[ply];
        let why = judgement.why.as_ref()?;
        let tinues = [(judgement.missed_tinue, "missed tinue"), (judgement.allowed_tinue, "allowed tinue")];
        Some(Self {
            grade: match judgement.verdict() {
                Some(Verdict::Blunder) => "blunder",
                Some(Verdict::Mistake) => "mistake",
                None => "inaccuracy",
            },
            tinue: tinues.into_iter().find_map(|(is_so, words)| is_so.then_some(words)),
            loss: match judgement.flats_lost {
                Some(flats) => Some(format!("−{flats:.1} flats")),
                None => (judgement.loss > 0.0).then(|| format!("−{}%", judgement.loss)),
            },
            cost: review.cost(ply),
            why: why.text.clone(),
            claims: ClaimJson::all(&why.claims),
            better: Step::along(review.timeline.at(ply), &judgement.better),
            refutation: Step::along(review.timeline.at(ply + 1), &judgement.refutation),
            puzzle: None,
        })
    }
}
