//! Minimax over every legal move, as the reference for short wins.

use crate::board::{Color, Move, Outcome, Position};
use crate::game::Game;

pub struct BruteForce {
    position: Position,
    winner: Color,
    roads_only: bool,
    /// Earlier positions that spreads could bring back.
    keys: Vec<u64>,
    /// By plies left, the move that last decided a node. It only changes the order of the moves.
    deciders: [Move; 16],
}

impl BruteForce {
    pub fn roads(game: &Game, winner: Color) -> Self {
        let spreads = game.moves().iter().rev().take_while(|mv| mv.is_spread()).count();
        let keys = game.earlier_keys().skip(game.moves().len() - spreads).collect();
        Self { position: game.position().clone(), winner, roads_only: true, keys, deciders: [Move::NONE; 16] }
    }

    pub fn any_win(game: &Game, winner: Color) -> Self {
        Self { roads_only: false, ..Self::roads(game, winner) }
    }

    /// The length of the fastest win within `plies`.
    pub fn fastest(&mut self, plies: usize) -> Option<usize> {
        let first = if self.position.to_move() == self.winner { 1 } else { 2 };
        (first..=plies).step_by(2).find(|&plies| self.wins_within(plies))
    }

    pub fn fastest_after(&mut self, mv: Move, plies: usize) -> Option<usize> {
        (1..=plies).find(|&plies| self.move_wins_within(mv, plies))
    }

    pub fn wins_within(&mut self, plies: usize) -> bool {
        let winner_moves = self.position.to_move() == self.winner;
        match plies {
            0 => return false,
            1 if winner_moves && self.roads_only => return self.position.road_threat(self.winner).is_some(),
            1 if winner_moves => return self.position.winning_move().is_some(),
            _ => {}
        }
        let likely = self.deciders[plies];
        if self.position.is_legal(likely) && self.move_wins_within(likely, plies) == winner_moves {
            return winner_moves;
        }
        let mut others = self.position.legal_moves().into_iter().filter(|&mv| mv != likely);
        let decider = others.find(|&mv| self.move_wins_within(mv, plies) == winner_moves);
        decider.inspect(|&mv| self.deciders[plies] = mv).is_some() == winner_moves
    }

    fn move_wins_within(&mut self, mv: Move, plies: usize) -> bool {
        self.keys.push(self.position.key());
        let before = self.position.play(mv);
        let wins = match self.position.outcome() {
            Some(outcome) if self.roads_only => outcome == Outcome::Road(self.winner),
            Some(outcome) => outcome.winner() == Some(self.winner),
            None if self.keys.iter().filter(|&&key| key == self.position.key()).count() >= 2 => false,
            None => self.wins_within(plies - 1),
        };
        self.position.undo(mv, before);
        self.keys.pop();
        wins
    }
}
