//! A move beside a better one, as each idea gets to see them.

use super::claim::Claim;
use super::merits;
use super::reason::Reason;
use super::scene::{Line, Scene};
use super::step::{Aim, Inquiry, Merit};
use crate::board::{Color, Move, Position};

/// Two merits of one aim differ only if their weights do by this much.
const MARGIN: i32 = 4;
/// A lighter merit of the better move would only distract from the fault.
const WORTH_ADDING: i32 = 28;

/// One thing that could be said of a move.
pub struct Finding {
    /// On the scale of a [`Merit`]'s.
    pub weight: i32,
    pub reason: Reason,
    /// A sentence without its full stop.
    pub text: String,
    pub claims: Vec<Claim>,
}

pub fn finding(weight: i32, reason: Reason, text: String, claims: impl Into<Vec<Claim>>) -> Finding {
    Finding { weight, reason, text, claims: claims.into() }
}

impl Finding {
    pub fn and(mut self, text: impl AsRef<str>, claims: impl IntoIterator<Item = Claim>) -> Self {
        self.text += text.as_ref();
        self.claims.extend(claims);
        self
    }
}

pub struct Case {
    pub us: Color,
    pub them: Color,
    pub mv: Move,
    pub best: Move,
    /// The move and its refutation.
    pub played: Line,
    pub better: Line,
    /// What the better move does and the move does not, the weightiest first.
    pub missed: Vec<Merit>,
    /// What the reply does, and the reply to the better move does not.
    pub allowed: Vec<Merit>,
}

impl Case {
    pub fn new(start: &Position, played: &[Move], better: &[Move], inquiry: &mut Inquiry<'_, '_>) -> Self {
        let (played, better) = (Line::new(start, played), Line::new(start, better));
        let mut surplus = |line, other, index| {
            let mut merits = merits::of(line, index, inquiry);
            let others = if merits.is_empty() { Vec::new() } else { merits::of(other, index, inquiry) };
            merits.retain(|merit| !is_matched(merit, &others));
            merits
        };
        let (mut missed, allowed) = (surplus(&better, &played, 0), surplus(&played, &better, 1));
        let us = start.to_move();
        // A threat is no difference if the move makes one too, and a slow plan is none between two defences.
        let both_threaten = [&played, &better].iter().all(|line| line.at(1).threat(us).is_some());
        missed.retain(|merit| !(both_threaten && merit.aim == Aim::Threaten));
        if played.at(0).threat(!us).is_some() {
            missed.iter_mut().filter(|merit| merit.aim == Aim::Build).for_each(|merit| merit.weight -= 16);
            missed.sort_by_key(|merit| -merit.weight);
        }
        Self { us, them: !us, mv: played.moves[0], best: better.moves[0], played, better, missed, allowed }
    }

    pub fn start(&self) -> &Scene {
        self.played.at(0)
    }

    pub fn reply(&self) -> Option<Move> {
        self.played.moves.get(1).copied()
    }

    pub fn better_has_a_point(&self) -> bool {
        self.missed.first().is_some_and(|merit| merit.weight >= WORTH_ADDING)
    }

    /// Goes on to say what the better move does, if that is worth adding.
    pub fn with_better(&self, finding: Finding) -> Finding {
        match self.missed.first().filter(|_| self.better_has_a_point()) {
            Some(merit) => {
                finding.and(format!("; {} instead {}", self.best, merit.phrase), merit.claims.clone())
            }
            None => finding,
        }
    }

    /// The plies at which both lines can be compared.
    pub fn plies(&self) -> usize {
        self.played.moves.len().min(self.better.moves.len())
    }

    /// By how many flats the better line ends ahead. It is 0 if the last ply alone makes the difference,
    /// as the lines may stop in the middle of an exchange.
    pub fn swing(&self) -> i32 {
        let at = |plies| {
            (self.better.at(plies).half_flat_lead(self.us) - self.played.at(plies).half_flat_lead(self.us))
                / 2
        };
        if self.plies() >= 2 && at(self.plies() - 1) > 0 { at(self.plies()) } else { 0 }
    }
}

pub fn is_matched(merit: &Merit, others: &[Merit]) -> bool {
    others.iter().any(|other| other.aim == merit.aim && other.weight > merit.weight - MARGIN)
}
