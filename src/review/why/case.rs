//! A move beside a better one, as each idea gets to see them.

use super::claim::{Claim, Fact};
use super::merits;
use super::reason::Reason;
use super::route::Way;
use super::scene::{Line, Scene};
use super::step::{Aim, Inquiry, Merit};
use crate::board::{Bitboard, Color, Move, Position, Square, bitboard};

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
    /// The most that the reply does.
    pub replied: Option<Merit>,
}

impl Case {
    pub fn new(start: &Position, played: &[Move], better: &[Move], inquiry: &mut Inquiry<'_, '_>) -> Self {
        let (played, better) = (Line::new(start, played), Line::new(start, better));
        let replies = merits::of(&played, 1, inquiry);
        let (replied, own) = (replies.first().cloned(), merits::of(&better, 0, inquiry));
        let mut surplus = |mut merits: Vec<Merit>, other, index| {
            let others = if merits.is_empty() { Vec::new() } else { merits::of(other, index, inquiry) };
            merits.retain(|merit| !is_matched(merit, &others));
            merits
        };
        let (mut missed, allowed) = (surplus(own, &played, 0), surplus(replies, &better, 1));
        let us = start.to_move();
        // A threat is no difference if the move makes one too, and a slow plan is none between two defences.
        let both_threaten = [&played, &better].iter().all(|line| line.at(1).threat(us).is_some());
        missed.retain(|merit| !(both_threaten && merit.aim == Aim::Threaten));
        missed.retain(|merit| !merit.claims.iter().any(|claim| is_shared(claim, &played)));
        if played.at(0).threat(!us).is_some() {
            missed.iter_mut().filter(|merit| merit.aim == Aim::Build).for_each(|merit| merit.weight -= 16);
        }
        missed.iter_mut().filter(|merit| is_idle(merit, &played)).for_each(|merit| merit.weight -= 14);
        missed.sort_by_key(|merit| -merit.weight);
        Self {
            us,
            them: !us,
            mv: played.moves[0],
            best: better.moves[0],
            played,
            better,
            missed,
            allowed,
            replied,
        }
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

    /// The squares that are ours after the better move, and not after the move.
    pub fn held(&self) -> Bitboard {
        self.better.at(1).owned(self.us) & !self.played.at(1).owned(self.us)
    }

    /// The first of these squares that only the better move holds, and that it does.
    pub fn cut(&self, squares: impl IntoIterator<Item = Square>) -> Option<(Square, Claim)> {
        let square = squares.into_iter().find(|square| self.held() & square.bit() != 0)?;
        Some((square, self.better.at(1).tops(self.us, square.bit())))
    }

    /// The square that the move empties, if the better move keeps it.
    pub fn vacated(&self) -> Option<(Square, Claim)> {
        self.cut([self.mv.square()]).filter(|&(square, _)| self.played.at(1).height(square) == 0)
    }

    /// Goes on to say which square that the opponent's `threat` needs the better move holds, or else what it does.
    pub fn with_cut(&self, finding: Finding, threat: &Claim) -> Finding {
        let (us, best) = (self.us, self.best);
        let way = threat.mv.filter(|_| threat.fact == Fact::Threat).map_or(0, Move::touched);
        let Some((square, held)) = self.cut(threat.road.iter().copied().chain(bitboard::squares(way))) else {
            return self.with_better(finding);
        };
        let text = match self.start().owned(us) & square.bit() {
            0 => format!("; {best} first takes {square}, which that threat needs"),
            _ => format!("; that threat needs {square}, which {us} has just given up and {best} keeps"),
        };
        Finding { weight: finding.weight.max(40), ..finding }.and(text, [held])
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

/// Whether the claim is of what the better move does to a road, and the `played` one does as much.
fn is_shared(claim: &Claim, played: &Line) -> bool {
    let (after, is_ours) = (played.at(1), claim.color == played.at(0).to_move());
    let way = match claim.fact {
        Fact::Forcing => {
            let is_forcing = after.forcing_flats(claim.color).iter().any(|other| other.mv == claim.mv);
            return after.threat(claim.color).is_none() && is_ours == is_forcing;
        }
        Fact::GapUp if claim.after.len() == 1 => Way::Up,
        Fact::GapAcross if claim.after.len() == 1 => Way::Across,
        _ => return false,
    };
    let [gap, claimed] =
        [way.gap(after, claim.color).1.count, claim.count].map(|gap| gap.unwrap_or(i32::MAX));
    if is_ours { gap <= claimed } else { gap >= claimed }
}

/// Whether the merit is a precaution against a spread that the opponent does not go on to make.
fn is_idle(merit: &Merit, played: &Line) -> bool {
    let claim = &merit.claims[0];
    let stack = claim.mv.map(Move::square).or(claim.squares.first().copied()).map_or(0, Square::bit);
    let mut replies = played.moves.iter().skip(1).step_by(2);
    matches!(merit.aim, Aim::Guard | Aim::Restrain)
        && !replies.any(|mv| mv.is_spread() && mv.touched() & stack != 0)
}

pub fn is_matched(merit: &Merit, others: &[Merit]) -> bool {
    others.iter().any(|other| other.aim == merit.aim && other.weight > merit.weight - MARGIN)
}
