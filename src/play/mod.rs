//! A person's game against the engine, as the terminal, the page and the playtak bot all conduct it.

mod ending;
mod error;
mod opponent;
mod signature;
#[cfg(test)]
mod tests;

pub use ending::Ending;
pub use error::PlayError;
use opponent::Opponent;

use crate::board::{Color, Move};
use crate::engine::{Clock, Engine, Report, Stop};
use crate::game::Game;

/// Who says when a game is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Referee {
    /// The [`Duel`] itself: the game's [`DrawRule`](crate::DrawRule) ends it.
    #[default]
    Own,
    /// Someone else, such as a server. Play goes on past the draw rule.
    Outside,
}

/// A game between a person and the engine, at a level from 1 to 10.
///
/// The engine is built at the first search, and keeps what it learns from move to move. No search
/// plays its move, so one is cancelled by setting its [`Stop`] and dropping the answer.
///
/// ```
/// use waystone::{Color, Duel, Game, Rules, Stop};
///
/// let mut duel = Duel::new(Game::new(Rules::new(5)?), Color::White, 3)?;
/// duel.play_ptn("a1")?;
/// let reply = duel.reply(None, &Stop::new()).unwrap();
/// duel.play(reply)?;
/// duel.resign();
/// assert_eq!(duel.ending().unwrap().result(), "0-1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Duel {
    game: Game,
    person: Color,
    referee: Referee,
    /// An end that the players chose.
    settlement: Option<Ending>,
    opponent: Opponent,
}

impl Duel {
    /// Carries on from the end of `game`, with the person playing that colour.
    pub fn new(game: Game, person: Color, level: u8) -> Result<Self, PlayError> {
        Ok(Self { game, person, referee: Referee::Own, settlement: None, opponent: Opponent::new(level)? })
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The person's colour.
    pub fn person(&self) -> Color {
        self.person
    }

    /// From 1 to 10, where 10 is full strength.
    pub fn level(&self) -> u8 {
        self.opponent.level()
    }

    /// Takes effect at the next reply.
    pub fn set_level(&mut self, level: u8) -> Result<(), PlayError> {
        self.opponent.set_level(level)
    }

    /// Makes the engine's choices repeatable below level 10; with `None` they differ in every game.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.opponent.set_seed(seed);
    }

    /// The default is [`Referee::Own`].
    pub fn set_referee(&mut self, referee: Referee) {
        self.referee = referee;
    }

    /// For its settings, and for analysis. The level and variety apply only within [`Duel::reply`].
    pub fn engine_mut(&mut self) -> &mut Engine {
        self.opponent.engine()
    }

    /// Starts another game with the same engine and level.
    pub fn new_game(&mut self, game: Game, person: Color) {
        self.opponent.forget();
        (self.game, self.person, self.settlement) = (game, person, None);
    }

    /// Plays a move for whichever side is to move.
    pub fn play(&mut self, mv: Move) -> Result<(), PlayError> {
        Ok(self.unfinished()?.play(mv)?)
    }

    /// Plays a move written in PTN, and returns it.
    pub fn play_ptn(&mut self, text: &str) -> Result<Move, PlayError> {
        Ok(self.unfinished()?.play_ptn(text)?)
    }

    fn unfinished(&mut self) -> Result<&mut Game, PlayError> {
        if self.is_over() { Err(PlayError::Over) } else { Ok(&mut self.game) }
    }

    /// `None` while the game goes on.
    pub fn ending(&self) -> Option<Ending> {
        let wins = |winner| if winner == self.person { "You win" } else { "Waystone wins" }.to_owned();
        Ending::of(&self.game, self.referee == Referee::Own, wins).or_else(|| self.settlement.clone())
    }

    fn is_over(&self) -> bool {
        self.ending().is_some()
    }

    /// Whether the game goes on, with the engine to move.
    pub fn awaits_engine(&self) -> bool {
        !self.is_over() && self.game.to_move() != self.person
    }

    /// The engine's move at its level, or `None` if the game is over. Without a clock, level 10
    /// takes two seconds, or none for a move of the shipped theory. Setting `stop` gives the best move so far.
    pub fn reply(&mut self, clock: Option<Clock>, stop: &Stop) -> Option<Move> {
        if self.is_over() { None } else { self.opponent.reply(&self.game, clock, stop) }
    }

    /// The search behind the latest reply of this game.
    pub fn last_report(&self) -> Option<&Report> {
        self.opponent.last_report()
    }

    /// The best move after a second at full strength, whatever the level.
    pub fn hint(&mut self, stop: &Stop) -> Option<Move> {
        if self.is_over() { None } else { opponent::hint(self.opponent.engine(), &self.game, stop) }
    }

    /// [`Duel::reply`] on the caller's engine, for a host that shares engines between games.
    pub fn reply_with(&self, engine: &mut Engine, clock: Option<Clock>, stop: &Stop) -> Option<Move> {
        if self.is_over() {
            return None;
        }
        // Otherwise a rematch would get the same choices as the game before.
        if self.game.moves().len() < 2 {
            engine.new_game();
        }
        opponent::reply(engine, self.level(), &self.game, clock, stop).best_move()
    }

    /// [`Duel::hint`] on the caller's engine.
    pub fn hint_with(&self, engine: &mut Engine, stop: &Stop) -> Option<Move> {
        if self.is_over() { None } else { opponent::hint(engine, &self.game, stop) }
    }

    /// Thinks on the person's time, until `stop` is set or the position is solved. It returns at once
    /// on the engine's turn, and below level 10.
    pub fn ponder(&mut self, stop: &Stop) {
        if !self.is_over() && self.game.to_move() == self.person {
            self.opponent.ponder(&self.game, stop);
        }
    }

    /// Whether the engine would take a draw: after the opening, when a short search at full strength
    /// expects at most 45% of the points, or sees next to no chance of winning.
    pub fn accepts_draw(&mut self, stop: &Stop) -> bool {
        !self.is_over() && self.opponent.accepts_draw(&self.game, !self.person, stop)
    }

    /// The person gives up, unless the game is over already.
    pub fn resign(&mut self) {
        self.settle(Ending::by_resignation(self.person));
    }

    /// Ends the game in a draw, unless it is over already.
    pub fn agree_draw(&mut self) {
        self.settle(Ending::by_agreement());
    }

    fn settle(&mut self, settlement: Ending) {
        if !self.is_over() {
            self.settlement = Some(settlement);
        }
    }

    /// How many plies stay if the person's last move is taken back, with any reply to it.
    pub fn plies_after_undo(&self) -> Option<usize> {
        self.game.moves().len().checked_sub(if self.game.to_move() == self.person { 2 } else { 1 })
    }

    /// Takes back a resignation or an agreed draw, or else the person's last move with any reply to
    /// it. False if there is nothing to take back.
    pub fn undo(&mut self) -> bool {
        self.settlement.take().is_some() || self.keep(self.plies_after_undo())
    }

    /// Takes back one ply, whoever made it. False if there is none.
    pub fn undo_ply(&mut self) -> bool {
        self.keep(self.game.moves().len().checked_sub(1))
    }

    fn keep(&mut self, plies: Option<usize>) -> bool {
        let Some(plies) = plies else { return false };
        (self.game, self.settlement) = (self.game.truncated(plies), None);
        true
    }
}
