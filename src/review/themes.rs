//! What one player's mistakes cost over many games, by theme.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{ClaimJson, Reason, Review, Theme, Verdict};
use crate::board::Color;

const EXAMPLES: usize = 3;
const TO_WORK_ON: usize = 3;

/// Gathers the mistakes and blunders of reviewed games. Each counts for exactly one theme.
#[derive(Clone, Debug, Default)]
pub struct Themes(BTreeMap<Theme, ThemeCost>);

/// The mistakes and blunders of one theme.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ThemeCost {
    /// Which theme.
    pub theme: Theme,
    /// What to look for next time.
    pub advice: &'static str,
    /// The sum of their losses.
    pub points: f64,
    /// How many moves got `?`.
    pub mistakes: u32,
    /// How many got `??`.
    pub blunders: u32,
    /// How many had each reason.
    pub reasons: BTreeMap<Reason, u32>,
    /// The three costliest, the worst first.
    pub positions: Vec<Example>,
}

/// One mistake, with the position before it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// The game, in words.
    pub source: String,
    /// The plies played in it before the move.
    pub ply: usize,
    /// Such as `12... d4??`.
    pub label: String,
    /// The position.
    pub tps: String,
    /// In flats.
    pub komi: f64,
    /// The points lost.
    pub loss: f64,
    /// The move to play instead.
    pub better: String,
    /// What is wrong, in one sentence.
    pub why: String,
    /// The same as data.
    pub claims: Vec<ClaimJson>,
}

impl Themes {
    /// Adds the moves of `color`, from the game that `source` names.
    pub fn add(&mut self, review: &Review, color: Color, source: &str) {
        for (ply, judged) in review.plies.iter().enumerate().filter(|(_, judged)| judged.mover == color) {
            let Some((verdict, why)) = judged.verdict().zip(judged.why.as_ref()) else { continue };
            let theme = why.reason.theme();
            let cost = self.0.entry(theme).or_insert_with(|| ThemeCost {
                theme,
                advice: theme.advice(),
                points: 0.0,
                mistakes: 0,
                blunders: 0,
                reasons: BTreeMap::new(),
                positions: Vec::new(),
            });
            cost.points += judged.loss;
            *if verdict == Verdict::Blunder { &mut cost.blunders } else { &mut cost.mistakes } += 1;
            *cost.reasons.entry(why.reason).or_default() += 1;
            let game = review.timeline.at(ply);
            let example = Example {
                source: source.to_owned(),
                ply,
                label: judged.label(),
                tps: game.tps(),
                komi: f64::from(game.rules().half_komi()) / 2.0,
                loss: judged.loss,
                better: judged.better[0].to_string(),
                why: why.text.clone(),
                claims: ClaimJson::all(&why.claims),
            };
            cost.positions.insert(cost.positions.partition_point(|other| other.loss >= judged.loss), example);
            cost.positions.truncate(EXAMPLES);
        }
    }

    /// The costliest first.
    pub fn ranked(&self) -> Vec<&ThemeCost> {
        let mut ranked: Vec<&ThemeCost> = self.0.values().collect();
        ranked.sort_by(|left, right| right.points.total_cmp(&left.points));
        ranked
    }

    /// The three costliest that name something to practise.
    pub fn to_work_on(&self) -> Vec<&ThemeCost> {
        self.ranked().into_iter().filter(|cost| cost.theme.can_be_practised()).take(TO_WORK_ON).collect()
    }
}
