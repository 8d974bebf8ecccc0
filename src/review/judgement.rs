//! Judges the moves of a game by the worth of the positions between them.

use std::collections::BTreeSet;

use super::assessment::LONGEST_ESTIMATED_LINE;
use super::hindsight::Hindsight;
use super::{Assessment, Timeline, Why, spaced};
use crate::board::{Color, Move};
use crate::theory::{Departure, Trail};

/// Points, out of 100, whose loss earns a better line, `?` and `??`.
pub(crate) const LOST_GROUND: f64 = 5.0;
pub(crate) const MISTAKE: f64 = 10.0;
const BLUNDER: f64 = 20.0;
/// A game is decided while one player's chances are no more than this.
const DECIDED: f64 = 10.0;
/// What a flat of the expected result is worth in a decided game.
const POINTS_PER_FLAT: f64 = 4.0;
/// A move's accuracy halves with every so many points that it loses.
const ACCURACY_HALF_LIFE: f64 = 10.0;
const TURNING_POINTS_OF_A_KIND: usize = 5;

/// A reviewed game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// The start, and the position after each ply.
    pub positions: Vec<Assessment>,
    /// One for each move of the game.
    pub plies: Vec<Judgement>,
    /// The costliest move of each player who did not win on the board.
    lessons: Vec<usize>,
    pub(crate) timeline: Timeline,
    pub(crate) left_theory: Option<Departure>,
}

/// What a review says of one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Judgement {
    /// The move that was played.
    pub mv: Move,
    /// Who played it.
    pub mover: Color,
    /// The move number, as PTN counts.
    pub number: u32,
    /// Whole points lost, out of 100: the fall in the mover's chances, or the worth of `flats_lost`.
    /// The mark and the accuracy follow from it alone.
    pub loss: f64,
    /// In a decided game, the fall in the mover's expected flat lead, if that is what `loss` counts.
    pub flats_lost: Option<f64>,
    /// What to play instead. Empty unless the move is at fault.
    pub better: Vec<Move>,
    /// Best play after a move that is at fault. Empty if it is not, or if it ended the game.
    pub refutation: Vec<Move>,
    /// What is wrong with a move that has a `better` line.
    pub why: Option<Why>,
    /// `better` is a tinue.
    pub missed_tinue: bool,
    /// The opponent has a tinue now, and none was found after `better`.
    pub allowed_tinue: bool,
    /// `'` for a road threat, `''` for a forced road, or nothing.
    pub(crate) threat_mark: &'static str,
}

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It loses 10 points or more.
    Mistake,
    /// It loses 20 points or more.
    Blunder,
}

impl Verdict {
    /// `?` or `??`.
    pub fn mark(self) -> &'static str {
        if self == Self::Mistake { "?" } else { "??" }
    }
}

impl Judgement {
    /// `None` for a move that loses less than 10 points.
    pub fn verdict(&self) -> Option<Verdict> {
        let earned = [(BLUNDER, Verdict::Blunder), (MISTAKE, Verdict::Mistake)];
        earned.into_iter().find(|&(least, _)| self.loss >= least).map(|(_, verdict)| verdict)
    }

    /// `'` for a road threat or `''` for a tinue, and then the verdict's mark.
    pub fn marks(&self) -> String {
        format!("{}{}", self.threat_mark, self.verdict().map_or("", Verdict::mark))
    }

    /// Such as `12. c3'` or `12... d4??`.
    pub fn label(&self) -> String {
        let dots = if self.mover == Color::White { "." } else { "..." };
        format!("{}{dots} {}{}", self.number, self.mv, self.marks())
    }

    /// From 0 to 100.
    pub(crate) fn accuracy(&self) -> f64 {
        100.0 * libm::exp2(-self.loss / ACCURACY_HALF_LIFE)
    }
}

/// What is lost between two positions.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub points: f64,
    pub flats: Option<f64>,
}

impl Cost {
    pub fn of(mover: Color, before: &Assessment, after: &Assessment) -> Self {
        let (from, to) = (before.chances(mover), after.chances(mover));
        let fall = Self { points: (from - to).max(0.0), flats: None };
        let is_decided = from <= DECIDED || to >= 100.0 - DECIDED;
        let flats = before.lead(mover).zip(after.lead(mover)).filter(|_| is_decided);
        let flats = flats.map(|(from, to)| (10.0 * (from - to)).round() / 10.0);
        // A blunder changes the likely result, which a few flats in a decided game do not.
        let points = flats.map_or(0.0, |flats| (POINTS_PER_FLAT * flats).round().min(BLUNDER - 1.0));
        if points > fall.points { Self { points, flats } } else { fall }
    }

    fn at(hindsight: &Hindsight<'_>, ply: usize) -> Self {
        let (before, after) = (&hindsight.positions[ply], &hindsight.positions[ply + 1]);
        if hindsight.has_better_move(ply) {
            Self::of(hindsight.mover(ply), before, after)
        } else {
            Self::default()
        }
    }
}

pub(super) fn misses_tinue(mover: Color, before: &Assessment, after: &Assessment) -> bool {
    // A slower win is still a win, but passing over a road in one is worth a word.
    let still_wins = after.is_won_by(mover) && (before.line.len() > 1 || after.line.is_empty());
    before.is_tinue_for(mover) && !still_wins
}

pub(super) fn allows_tinue(mover: Color, before: &Assessment, after: &Assessment) -> bool {
    after.is_tinue_for(!mover) && !after.line.is_empty() && !before.is_won_by(!mover)
}

/// Whether a move earns a reason beside a better one. Both lines start before it.
pub(crate) fn is_at_fault(mover: Color, better: &Assessment, played: &Assessment) -> bool {
    let after = Assessment { line: played.line[1..].to_vec(), ..*played };
    Cost::of(mover, better, &after).points >= LOST_GROUND
        || misses_tinue(mover, better, &after)
        || allows_tinue(mover, better, &after)
}

/// The costliest ply of each player who did not win on the board, so that a slow slide has a turning point too.
pub(super) fn lessons(hindsight: &Hindsight<'_>) -> Vec<usize> {
    let winner = hindsight.game.outcome().and_then(|outcome| outcome.winner());
    let costliest = |color| {
        let plies = (0..hindsight.positions.len() - 1).filter(|&ply| hindsight.mover(ply) == color);
        let costs =
            plies.map(|ply| (ply, Cost::at(hindsight, ply).points)).filter(|&(_, points)| points > 0.0);
        costs.min_by(|left, right| right.1.total_cmp(&left.1)).map(|(ply, _)| ply)
    };
    Color::ALL.into_iter().filter(|&color| Some(color) != winner).filter_map(costliest).collect()
}

impl Review {
    /// Every `why` is left for the caller to fill in.
    pub(super) fn new(hindsight: Hindsight<'_>) -> Self {
        let lessons = lessons(&hindsight);
        let mut position = hindsight.game.start().clone();
        let judge = |(ply, &mv): (usize, &Move)| {
            let (before, after) = (&hindsight.positions[ply], &hindsight.positions[ply + 1]);
            let (mover, number, cost) =
                (position.to_move(), position.ply() / 2 + 1, Cost::at(&hindsight, ply));
            position.play(mv);
            let has_better = hindsight.has_better_move(ply);
            let mut judgement = Judgement {
                mv,
                mover,
                number,
                loss: cost.points,
                flats_lost: cost.flats,
                better: Vec::new(),
                refutation: Vec::new(),
                why: None,
                missed_tinue: has_better && misses_tinue(mover, before, after),
                allowed_tinue: has_better && allows_tinue(mover, before, after),
                threat_mark: match position.outcome() {
                    None if after.is_tinue_for(mover) => "''",
                    None if position.road_threat(mover).is_some() => "'",
                    _ => "",
                },
            };
            if cost.points >= LOST_GROUND
                || judgement.missed_tinue
                || judgement.allowed_tinue
                || lessons.contains(&ply)
            {
                judgement.better.clone_from(&before.line);
                judgement.refutation.clone_from(&after.line);
                if after.proof.is_none() {
                    judgement.refutation.truncate(LONGEST_ESTIMATED_LINE - 1);
                }
            }
            judgement
        };
        let plies = hindsight.game.moves().iter().enumerate().map(judge).collect();
        let (timeline, left_theory) = (Timeline::new(hindsight.game), Trail::of(hindsight.game).departure);
        Self { plies, timeline, left_theory, positions: hindsight.positions, lessons }
    }

    fn plies_of(&self, color: Color) -> impl Iterator<Item = &Judgement> {
        self.plies.iter().filter(move |judgement| judgement.mover == color)
    }

    /// From 0 to 100, to one decimal; `None` for a player who made no move.
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        let count = self.plies_of(color).count();
        let sum: f64 = self.plies_of(color).map(Judgement::accuracy).sum();
        (count > 0).then(|| (10.0 * sum / count as f64).round() / 10.0)
    }

    /// How many of `color`'s moves got this verdict.
    pub fn count(&self, color: Color, verdict: Verdict) -> usize {
        self.plies_of(color).filter(|judgement| judgement.verdict() == Some(verdict)).count()
    }

    /// The plies most worth a look, in the game's order: the five costliest with a verdict, the five
    /// costliest that missed or allowed a tinue, and the costliest of each player who did not win.
    pub fn turning_points(&self) -> Vec<usize> {
        let mut ranked: Vec<(usize, &Judgement)> = self.plies.iter().enumerate().collect();
        ranked.sort_by(|(_, left), (_, right)| right.loss.total_cmp(&left.loss));
        let kinds: [fn(&Judgement) -> bool; 2] =
            [|ply| ply.verdict().is_some(), |ply| ply.missed_tinue || ply.allowed_tinue];
        let costliest = kinds.into_iter().flat_map(|is_of_kind| {
            ranked.iter().filter(move |(_, ply)| is_of_kind(ply)).take(TURNING_POINTS_OF_A_KIND)
        });
        let points = costliest.map(|&(index, _)| index).chain(self.lessons.iter().copied());
        points.collect::<BTreeSet<usize>>().into_iter().collect()
    }

    /// A ply's `loss` as a sentence, unless it lost nothing.
    pub fn cost(&self, ply: usize) -> Option<String> {
        let judgement = self.plies.get(ply).filter(|judgement| judgement.loss > 0.0)?;
        let mover = judgement.mover;
        Some(match judgement.flats_lost {
            Some(flats) => format!("{mover}'s expected flat count at the end falls by {flats:.1}."),
            None => {
                let [from, to] = [ply, ply + 1].map(|ply| self.positions[ply].chances(mover));
                format!("{mover}'s chances fall from {from}% to {to}%.")
            }
        })
    }

    /// Why a ply is at fault, and what it cost.
    pub(crate) fn fault(&self, ply: usize) -> Option<String> {
        let why = &self.plies.get(ply)?.why.as_ref()?.text;
        Some(self.cost(ply).map_or_else(|| why.clone(), |cost| format!("{why} {cost}")))
    }

    /// All that is said of a ply that is at fault: why, the cost, the refutation and the better line.
    pub fn remark(&self, ply: usize) -> Option<String> {
        let (fault, judgement) = (self.fault(ply)?, &self.plies[ply]);
        let sequel = match &judgement.refutation[..] {
            [] => String::new(),
            line => format!(" Best play goes on {}.", spaced(line)),
        };
        Some(format!("{fault}{sequel} Better was {}", spaced(&judgement.better)))
    }
}
