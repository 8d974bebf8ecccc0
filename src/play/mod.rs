//! A person's game against the engine, as the terminal, the page and the playtak bot all conduct it.

mod ending;
mod error;
mod opponent;
mod signature;
#[cfg(test)]
mod tests;

pub use ending::Ending;
pub use error::PlayError;

use crate::board::{Color, Move};
use crate::engine::{Engine, Report};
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

fn check_level(level: u8) -> Result<u8, PlayError> {
    if (1..=Engine::FULL_SKILL).contains(&level) { Ok(level) } else { Err(PlayError::Level) }
}

/// A game between a person and the engine, at a level from 1 to 10.
///
/// The engine is built at the first search, and keeps what it learns from move to move. No search
/// plays its move, so one is cancelled by setting its [`Stop`](crate::Stop) and dropping the answer.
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
    /// Built at the first search, as many callers only ask about the rules.
    engine: Option<Engine>,
    level: u8,
    seed: Option<u64>,
    last_report: Option<Report>,
}

impl Duel {
    /// Carries on from the end of `game`, with the person playing that colour.
    pub fn new(game: Game, person: Color, level: u8) -> Result<Self, PlayError> {
        let (referee, level) = (Referee::Own, check_level(level)?);
        Ok(Self {
            game,
            person,
            referee,
            settlement: None,
            engine: None,
            level,
            seed: None,
            last_report: None,
        })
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
        self.level
    }

    /// Takes effect at the next reply.
    pub fn set_level(&mut self, level: u8) -> Result<(), PlayError> {
        check_level(level).map(|level| self.level = level)
    }

    /// Makes the engine's choices repeatable below level 10; with `None` they differ in every game.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.seed = seed;
        self.engine.iter_mut().for_each(|engine| engine.set_seed(seed));
    }

    /// The default is [`Referee::Own`].
    pub fn set_referee(&mut self, referee: Referee) {
        self.referee = referee;
    }

    /// Starts another game with the same engine and level.
    pub fn new_game(&mut self, game: Game, person: Color) {
        self.engine.iter_mut().for_each(Engine::new_game);
        (self.game, self.person, self.settlement, self.last_report) = (game, person, None, None);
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
        while self.game.moves().len() > plies {
            self.game.undo();
        }
        self.settlement = None;
        true
    }
}
