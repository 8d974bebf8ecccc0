//! Replays a proof against every legal defence. It uses the rules and nothing of the solver's.

use super::Problem;
use crate::board::{Color, Move, Outcome, Position};
use crate::game::Game;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("after `{}`, {cause}", after.iter().map(Move::to_string).collect::<Vec<_>>().join(" "))]
pub struct Flaw {
    pub after: Vec<Move>,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("the proof plays an illegal move")]
    Illegal,
    #[error("the proof has no answer, and there is no road in one")]
    Unanswered,
    #[error("the game ends without the attacker's road")]
    Ended,
    #[error("the draw rule ends the game")]
    Repeated,
}

/// Checks that `lines`, each from the problem's position, force a road. Returns the most plies it takes.
pub fn check(problem: &Problem, lines: &[&[Move]]) -> Result<usize, Flaw> {
    let mut checker = Checker {
        game: problem.game,
        position: problem.game.position().clone(),
        attacker: problem.attacker,
        keys: Vec::new(),
        played: Vec::new(),
        last_road: Move::NONE,
    };
    checker.plies_left(lines).map_err(|cause| Flaw { after: checker.played, cause })
}

struct Checker<'a> {
    game: &'a Game,
    position: Position,
    attacker: Color,
    keys: Vec<u64>,
    played: Vec<Move>,
    last_road: Move,
}

impl Checker<'_> {
    /// `lines` are what is left of those that reach this position.
    fn plies_left(&mut self, lines: &[&[Move]]) -> Result<usize, Cause> {
        match self.position.outcome() {
            Some(outcome) if outcome == Outcome::Road(self.attacker) => return Ok(0),
            Some(_) => return Err(Cause::Ended),
            None => {}
        }
        let again = self.keys.iter().skip(1).filter(|&&key| key == self.position.key()).count();
        if !self.played.is_empty() && self.game.draws_at(&self.position, self.played.len(), again) {
            return Err(Cause::Repeated);
        }
        let mut given = lines.iter().filter_map(|line| line.first().copied());
        if !given.clone().all(|mv| self.position.is_legal(mv)) {
            return Err(Cause::Illegal);
        }
        let moves = match given.next() {
            _ if self.position.to_move() != self.attacker => self.position.legal_moves(),
            Some(first) => given.filter(|&mv| mv != first).chain([first]).collect(),
            None => return self.has_road_in_one().then_some(1).ok_or(Cause::Unanswered),
        };
        moves.into_iter().try_fold(0, |longest, mv| Ok(longest.max(self.follow(mv, lines)?)))
    }

    fn follow(&mut self, mv: Move, lines: &[&[Move]]) -> Result<usize, Cause> {
        let rest: Vec<&[Move]> = lines.iter().filter_map(|line| line.strip_prefix(&[mv])).collect();
        self.keys.push(self.position.key());
        self.played.push(mv);
        let before = self.position.play(mv);
        let plies = self.plies_left(&rest)?;
        self.position.undo(mv, before);
        self.played.pop();
        self.keys.pop();
        Ok(plies + 1)
    }

    fn has_road_in_one(&mut self) -> bool {
        if self.position.is_legal(self.last_road) && self.makes_road(self.last_road) {
            return true;
        }
        let road = self.position.legal_moves().into_iter().find(|&mv| self.makes_road(mv));
        road.inspect(|&mv| self.last_road = mv).is_some()
    }

    fn makes_road(&mut self, mv: Move) -> bool {
        let before = self.position.play(mv);
        let outcome = self.position.outcome();
        self.position.undo(mv, before);
        outcome == Some(Outcome::Road(self.attacker))
    }
}
