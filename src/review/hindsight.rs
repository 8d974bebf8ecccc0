//! Joins what was found in single positions into one account of the game, from its end backwards.

use super::{Assessment, Proved};
use crate::board::Color;
use crate::game::Game;
use crate::theory::Trail;

/// A certain draw is followed back through the game only so far, or each line would hold all later moves.
const LONGEST_DRAW: usize = 256;

/// What has been found in one position.
#[derive(Clone, Debug)]
pub(super) struct Findings {
    /// The first look, or a proof found since.
    pub own: Assessment,
    /// The deepest look so far, as an index into `LOOKS`.
    pub look: usize,
    /// The best move other than the one played, if a second look found one that holds.
    pub rival: Option<Assessment>,
    pub tried_as_lost: bool,
}

impl Findings {
    pub fn new(own: Assessment) -> Self {
        Self { own, look: 0, rival: None, tried_as_lost: false }
    }
}

/// Each list has an entry for the start and for the position after each ply.
pub(super) struct Hindsight<'a> {
    pub game: &'a Game,
    pub findings: Vec<&'a Findings>,
    pub positions: Vec<Assessment>,
    /// The ply whose search gave the position its worth: its own, or a later one if the move played was best.
    pub sources: Vec<usize>,
}

impl<'a> Hindsight<'a> {
    /// `findings` may stop short of the end of the game.
    pub fn new(game: &'a Game, findings: Vec<&'a Findings>) -> Self {
        let positions = findings.iter().map(|findings| findings.own.clone()).collect();
        let mut hindsight = Self { game, positions, sources: (0..findings.len()).collect(), findings };
        hindsight.carry_proofs_forward();
        let theory = Trail::of(game);
        for ply in (0..hindsight.positions.len()).rev() {
            hindsight.back_up(ply, theory.is_best(ply));
        }
        hindsight
    }

    pub fn mover(&self, ply: usize) -> Color {
        Color::from_bit(self.game.start().ply() + ply as u32)
    }

    /// Whether the position is worth what another move than the one played would keep.
    pub fn has_better_move(&self, ply: usize) -> bool {
        let here = &self.positions[ply];
        here.line.first() != self.game.moves().get(ply) && !here.is_won_by(!self.mover(ply))
    }

    /// While the game follows the line of a win, the rest of that line is one too.
    fn carry_proofs_forward(&mut self) {
        for (ply, mv) in (1..self.positions.len()).zip(self.game.moves()) {
            let (before, after) = (&self.positions[ply - 1], &self.positions[ply]);
            if let Some(proof) = before.proof
                && let Some(winner) = proof.winner()
                && let Some(rest @ [_, ..]) = before.line.strip_prefix(&[*mv])
                && (after.proof.is_none()
                    || proof == Proved::Tinue(winner) && after.proof == Some(Proved::Win(winner)))
            {
                self.positions[ply] = Assessment::proved(proof, rest.to_vec());
            }
        }
    }

    fn back_up(&mut self, ply: usize, is_best_in_theory: bool) {
        let (mover, own, findings) = (self.mover(ply), &self.positions[ply], self.findings[ply]);
        if own.is_won_by(!mover) {
            return;
        }
        let Some(after) = self.positions.get(ply + 1) else {
            if let Some(deeper) = findings.rival.as_ref().filter(|_| own.proof.is_none()) {
                self.positions[ply] = deeper.clone();
            }
            return;
        };
        let mv = self.game.moves()[ply];
        let is_current = findings.look == 0 || own.is_won_by(mover);
        let rival =
            Some(own).filter(|own| is_current && own.line.first() != Some(&mv)).or(findings.rival.as_ref());
        // Theory has searched far longer than a review can, so only a proof outranks it.
        let rival = rival.filter(|rival| !is_best_in_theory || rival.is_won_by(mover));
        let played = after.preceded_by(mv);
        (self.positions[ply], self.sources[ply]) = match rival {
            Some(rival) if rival.rank(mover) > played.rank(mover) => (rival.clone(), ply),
            // That the move played loses, or draws, says nothing certain of the others.
            _ if !played.is_won_by(mover) && rival.is_none_or(|rival| rival.proof.is_none()) => {
                let is_known = played.proof == own.proof && played.line.len() <= LONGEST_DRAW;
                (if is_known { played } else { played.unproved(&self.game.rules()) }, self.sources[ply + 1])
            }
            _ => (played, self.sources[ply + 1]),
        };
    }
}
