//! A review in the making: what has been found so far, and what to ask next.
//!
//! The questions of one round do not depend on each other, so they may be answered in any order, or at once.

use super::analyst::{Allowance, Analyst};
use super::hindsight::{Findings, Hindsight};
use super::suspects::{self, LOOKS};
use super::{Assessment, Effort, Review, Timeline, Why};
use crate::game::Game;

/// A first look takes this part of the time for a position, which leaves the rest for second looks.
const FIRST_LOOKS_IN_THE_TIME: u32 = 9;
/// With a time limit, no second look starts once they have cost this many first looks for each position.
const MOST_SECOND_LOOKS: u32 = 8;
/// Real games settle in about ten. Each round reads the whole game, so their number must not grow with it.
const MOST_ROUNDS: u32 = 64;

pub(crate) struct Draft<'a> {
    pub(super) game: &'a Game,
    pub(super) timeline: Timeline,
    effort: Effort,
    /// For the start, and the position after each ply; `None` before the first look.
    pub(super) findings: Vec<Option<Findings>>,
    /// What the second looks have cost, in first looks.
    spent: u32,
    rounds: u32,
    /// Once the findings are complete, and only the reasons are left to ask for.
    judged: Option<Review>,
}

/// About the position after `ply` plies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    ply: usize,
    topic: Topic,
}

#[derive(Clone, Copy, Debug)]
enum Topic {
    FirstLook,
    /// Is the player to move lost to a tinue?
    Lost,
    /// What is the best move other than the one played? It indexes `LOOKS`.
    SecondLook(usize),
    /// What is wrong with the move played?
    Why,
}

pub(crate) enum Answer {
    Position(Assessment),
    Rival(Option<Assessment>),
    Why(Why),
    Nothing,
}

impl<'a> Draft<'a> {
    pub fn new(game: &'a Game, effort: Effort) -> Self {
        let findings = vec![None; game.moves().len() + 1];
        Self { game, timeline: Timeline::new(game), effort, findings, spent: 0, rounds: 0, judged: None }
    }

    /// The next round, which is empty once the review is complete.
    pub fn questions(&mut self) -> Vec<Question> {
        if self.judged.is_none() {
            self.rounds += 1;
            let searches = self.searches();
            if !searches.is_empty() {
                return searches;
            }
            self.judge();
        }
        let plies = self.judged.iter().flat_map(|review| review.plies.iter().enumerate());
        let unexplained = plies.filter(|(_, judged)| !judged.better.is_empty() && judged.why.is_none());
        unexplained.map(|(ply, _)| Question { ply, topic: Topic::Why }).collect()
    }

    /// Takes the findings to be complete.
    pub(super) fn judge(&mut self) {
        self.judged = Some(Review::new(self.hindsight()));
    }

    fn searches(&self) -> Vec<Question> {
        let about = |topic| move |ply| Question { ply, topic };
        let unseen = (0..self.findings.len()).filter(|&ply| self.findings[ply].is_none());
        let questions: Vec<Question> = unseen.map(about(Topic::FirstLook)).collect();
        if !questions.is_empty() || self.rounds > MOST_ROUNDS {
            return questions;
        }
        let hindsight = self.hindsight();
        let lost = suspects::perhaps_lost(&hindsight);
        if !lost.is_empty() {
            return lost.into_iter().map(about(Topic::Lost)).collect();
        }
        let mut left = match self.effort {
            // A short game may still have a few moves to look into.
            Effort::Time(_) => {
                (MOST_SECOND_LOOKS * self.findings.len().max(20) as u32).saturating_sub(self.spent)
            }
            Effort::Nodes(_) => u32::MAX,
        };
        let affordable = suspects::second_looks(&hindsight).into_iter().map_while(|(ply, look)| {
            left = left.checked_sub(LOOKS[look])?;
            Some(Question { ply, topic: Topic::SecondLook(look) })
        });
        affordable.collect()
    }

    pub fn answer(&self, question: Question, analyst: &mut Analyst<'_>) -> Answer {
        let (game, played) = (self.timeline.at(question.ply), self.game.moves().get(question.ply));
        let allowance = match self.effort {
            Effort::Time(time) => Allowance::Time(time / FIRST_LOOKS_IN_THE_TIME),
            Effort::Nodes(nodes) => Allowance::Nodes(nodes),
        };
        match (question.topic, played) {
            // A game that went on past a third repetition was played without that rule.
            (Topic::FirstLook, None) if self.game.result().is_some() => {
                self.game.result().map(Assessment::of_outcome).map_or(Answer::Nothing, Answer::Position)
            }
            (Topic::FirstLook, _) => Answer::Position(analyst.assess(&game, allowance)),
            (Topic::Why, played) => {
                self.judged.as_ref().zip(played).map_or(Answer::Nothing, |(review, &mv)| {
                    let (better, after) =
                        (&review.positions[question.ply], &review.positions[question.ply + 1]);
                    Answer::Why(analyst.why(&game, &after.preceded_by(mv), better, allowance))
                })
            }
            (Topic::Lost, _) => {
                let proof = analyst.prove(&game, !game.to_move(), allowance.times(8));
                proof.map_or(Answer::Nothing, Answer::Position)
            }
            (Topic::SecondLook(look), played) => {
                let allowance = allowance.times(LOOKS[look]);
                match analyst.prove(&game, game.to_move(), allowance) {
                    Some(tinue) => Answer::Position(tinue),
                    None => Answer::Rival(analyst.best_other(&game, played.copied().as_slice(), allowance)),
                }
            }
        }
    }

    pub fn record(&mut self, question: Question, answer: Answer) {
        let slot = &mut self.findings[question.ply];
        match (slot.as_mut(), answer) {
            (None, Answer::Position(first)) => *slot = Some(Findings::new(first)),
            (Some(findings), Answer::Position(proof)) => findings.own = proof,
            (Some(findings), Answer::Rival(rival)) => findings.rival = rival,
            (_, Answer::Why(why)) => {
                if let Some(review) = &mut self.judged {
                    review.plies[question.ply].why = Some(why);
                }
            }
            _ => {}
        }
        match (slot, question.topic) {
            (Some(findings), Topic::Lost) => findings.tried_as_lost = true,
            (Some(findings), Topic::SecondLook(look)) => {
                findings.look = look;
                self.spent = self.spent.saturating_add(LOOKS[look]);
            }
            _ => {}
        }
    }

    /// As far as the first looks have come.
    pub fn positions(&self) -> Vec<Assessment> {
        self.hindsight().positions
    }

    /// Only once there are no more questions.
    pub fn review(self) -> Review {
        self.judged.expect("a draft without questions has been judged")
    }

    fn hindsight(&self) -> Hindsight<'_> {
        Hindsight::new(self.game, self.findings.iter().map_while(Option::as_ref).collect())
    }
}
