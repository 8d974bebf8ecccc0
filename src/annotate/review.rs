//! Judges the moves of a game by the worth of the positions between them.

use std::collections::BTreeSet;

use super::Assessment;
use crate::board::{Color, Move};
use crate::game::Game;

/// Points of winning chances, out of 100, whose loss earns a better line, `?` and `??`.
const LOST_GROUND: f64 = 5.0;
const MISTAKE: f64 = 10.0;
const BLUNDER: f64 = 20.0;
/// A move's accuracy halves with every so many points that it loses.
const ACCURACY_HALF_LIFE: f64 = 10.0;
const TURNING_POINTS_OF_A_KIND: usize = 5;
/// An estimated line is cut to this many plies, as its tail is guesswork.
const LONGEST_ESTIMATED_LINE: usize = 6;

pub struct Review {
    /// The start, and the position after each ply.
    pub positions: Vec<Assessment>,
    pub plies: Vec<Judgement>,
}

pub struct Judgement {
    pub mv: Move,
    pub mover: Color,
    /// The move number, as PTN counts.
    pub number: u32,
    /// Points of winning chances lost, out of 100.
    pub loss: f64,
    /// `'` for a road threat, `''` for a forced road, or nothing.
    pub threat_mark: &'static str,
    /// What to play instead; empty unless the move lost ground or missed or allowed a tinue.
    pub better: Vec<Move>,
    /// `better` is a tinue.
    pub missed_tinue: bool,
    /// The opponent has a tinue now, and none was found after `better`.
    pub allowed_tinue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Mistake,
    Blunder,
}

impl Verdict {
    pub fn mark(self) -> &'static str {
        if self == Self::Mistake { "?" } else { "??" }
    }
}

impl Judgement {
    pub fn verdict(&self) -> Option<Verdict> {
        let earned = [(BLUNDER, Verdict::Blunder), (MISTAKE, Verdict::Mistake)];
        earned.into_iter().find(|&(least, _)| self.loss >= least).map(|(_, verdict)| verdict)
    }

    pub fn marks(&self) -> String {
        format!("{}{}", self.threat_mark, self.verdict().map_or("", Verdict::mark))
    }

    /// Such as `12. c3'` or `12... d4??`.
    pub fn label(&self) -> String {
        let dots = if self.mover == Color::White { "." } else { "..." };
        format!("{}{dots} {}{}", self.number, self.mv, self.marks())
    }
}

pub fn mover_at(game: &Game, ply: usize) -> Color {
    Color::from_bit(game.start().ply() + ply as u32)
}

fn apparent_loss(mover: Color, before: &Assessment, after: &Assessment) -> f64 {
    (before.chances(mover) - after.chances(mover)).max(0.0)
}

fn misses_tinue(mover: Color, before: &Assessment, after: &Assessment) -> bool {
    // A slower win is still a win, but passing over a road in one is worth a word.
    let still_wins = after.is_won_by(mover) && (before.line.len() > 1 || after.line.is_empty());
    before.is_tinue_for(mover) && !still_wins
}

fn allows_tinue(mover: Color, before: &Assessment, after: &Assessment) -> bool {
    after.is_tinue_for(!mover) && !after.line.is_empty() && !before.is_won_by(!mover)
}

/// The plies that look bad enough to be weighed against an alternative.
pub fn doubtful_plies(game: &Game, positions: &[Assessment]) -> Vec<usize> {
    let is_doubtful = |&ply: &usize| {
        let (mover, before, after) = (mover_at(game, ply), &positions[ply], &positions[ply + 1]);
        apparent_loss(mover, before, after) >= LOST_GROUND
            || misses_tinue(mover, before, after)
            || allows_tinue(mover, before, after)
    };
    (0..game.moves().len()).filter(is_doubtful).collect()
}

impl Review {
    /// Each of the `doubtful_plies` must then be weighed.
    pub(super) fn new(game: &Game, positions: Vec<Assessment>) -> Self {
        let mut position = game.start().clone();
        let judge = |(&mv, pair): (&Move, &[Assessment])| {
            let (mover, number, before, after) =
                (position.to_move(), position.ply() / 2 + 1, &pair[0], &pair[1]);
            position.play(mv);
            let threat_mark = match position.outcome() {
                None if after.is_tinue_for(mover) => "''",
                None if position.road_threat(mover).is_some() => "'",
                _ => "",
            };
            let loss =
                if before.line.first() == Some(&mv) { 0.0 } else { apparent_loss(mover, before, after) };
            let better = Vec::new();
            Judgement {
                mv,
                mover,
                number,
                loss,
                threat_mark,
                better,
                missed_tinue: false,
                allowed_tinue: false,
            }
        };
        Self { plies: game.moves().iter().zip(positions.windows(2)).map(judge).collect(), positions }
    }

    /// A move is blamed only for what the `alternative` would have kept.
    pub(super) fn weigh(&mut self, ply: usize, alternative: Option<Assessment>) {
        let (judgement, before, after) =
            (&mut self.plies[ply], &self.positions[ply], &self.positions[ply + 1]);
        let mover = judgement.mover;
        let Some(mut alternative) = alternative else {
            judgement.loss = 0.0;
            return;
        };
        judgement.loss = apparent_loss(mover, before, after).min(apparent_loss(mover, &alternative, after));
        judgement.missed_tinue = misses_tinue(mover, &alternative, after);
        judgement.allowed_tinue = allows_tinue(mover, before, after);
        if judgement.loss >= LOST_GROUND || judgement.missed_tinue || judgement.allowed_tinue {
            if alternative.proof.is_none() {
                alternative.line.truncate(LONGEST_ESTIMATED_LINE);
            }
            judgement.better = alternative.line;
        }
    }

    fn plies_of(&self, color: Color) -> impl Iterator<Item = &Judgement> {
        self.plies.iter().filter(move |judgement| judgement.mover == color)
    }

    /// From 0 to 100, to one decimal; `None` for a player who made no move.
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        let count = self.plies_of(color).count();
        let sum: f64 =
            self.plies_of(color).map(|judgement| libm::exp2(-judgement.loss / ACCURACY_HALF_LIFE)).sum();
        (count > 0).then(|| (1000.0 * sum / count as f64).round() / 10.0)
    }

    pub fn count(&self, color: Color, verdict: Verdict) -> usize {
        self.plies_of(color).filter(|judgement| judgement.verdict() == Some(verdict)).count()
    }

    /// The indices of the costliest plies with a verdict, and of the costliest that missed or allowed
    /// a tinue, in the game's order.
    pub fn turning_points(&self) -> Vec<usize> {
        let mut ranked: Vec<(usize, &Judgement)> = self.plies.iter().enumerate().collect();
        ranked.sort_by(|(_, left), (_, right)| right.loss.total_cmp(&left.loss));
        let kinds: [fn(&Judgement) -> bool; 2] =
            [|ply| ply.verdict().is_some(), |ply| ply.missed_tinue || ply.allowed_tinue];
        let costliest = kinds.into_iter().flat_map(|is_of_kind| {
            ranked.iter().filter(move |(_, ply)| is_of_kind(ply)).take(TURNING_POINTS_OF_A_KIND)
        });
        costliest.map(|&(index, _)| index).collect::<BTreeSet<usize>>().into_iter().collect()
    }

    /// What was wrong with a ply, in sentences that stop short of the better line.
    pub fn fault(&self, ply: usize) -> Option<String> {
        let judgement = Some(&self.plies[ply]).filter(|judgement| !judgement.better.is_empty())?;
        let (mover, after) = (judgement.mover, &self.positions[ply + 1]);
        let mut sentences = Vec::new();
        if judgement.loss >= LOST_GROUND {
            let (from, to) = (self.positions[ply].chances(mover), after.chances(mover));
            sentences.push(format!("{mover}'s chances fall from {from:.0}% to {to:.0}%."));
        }
        if judgement.missed_tinue {
            sentences.push(format!("Missed tinue ({}).", length(&judgement.better)));
        }
        if judgement.allowed_tinue {
            sentences.push(format!("Allowed tinue ({}): {}.", length(&after.line), spaced(&after.line)));
        }
        Some(sentences.join(" "))
    }

    /// `fault`, and then the better line.
    pub fn remark(&self, ply: usize) -> Option<String> {
        self.fault(ply).map(|fault| format!("{fault} Better was {}", spaced(&self.plies[ply].better)))
    }
}

fn length(line: &[Move]) -> String {
    if line.len() == 1 { "a road in one".to_owned() } else { format!("{} plies", line.len()) }
}

pub fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::{Assessment, Color, Game, Review, Verdict, doubtful_plies};
    use crate::engine::Wdl;

    fn estimate(white_wins: u32, best: &str) -> Assessment {
        let wdl = Wdl { win: white_wins, draw: 0, loss: 1000 - white_wins };
        Assessment { wdl, line: vec![best.parse().unwrap()], proof: None, effort: None }
    }

    #[test]
    fn a_move_is_blamed_only_for_what_an_alternative_keeps() {
        let mut game = Game::from_tps("x5/x5/x5/x5/1,2,x3 1 5", 0).unwrap();
        for mv in ["a2", "b2", "a3", "b3"] {
            game.play_ptn(mv).unwrap();
        }
        let positions = [500, 200, 600, 100, 130].map(|white_wins| estimate(white_wins, "e5")).to_vec();
        assert_eq!(doubtful_plies(&game, &positions), [0, 1, 2]);
        let mut review = Review::new(&game, positions);
        review.weigh(0, Some(estimate(300, "e5")));
        review.weigh(1, Some(estimate(100, "e5")));
        review.weigh(2, None);
        assert_eq!(review.plies.iter().map(|ply| ply.loss).collect::<Vec<_>>(), [10.0, 40.0, 0.0, 3.0]);
        assert_eq!(
            (review.plies[0].verdict(), review.plies[1].label()),
            (Some(Verdict::Mistake), "5... b2??".into())
        );
        assert_eq!((review.accuracy(Color::White), review.turning_points()), (Some(75.0), vec![0, 1]));
        assert_eq!(review.remark(1).unwrap(), "Black's chances fall from 80% to 40%. Better was e5");
    }
}
