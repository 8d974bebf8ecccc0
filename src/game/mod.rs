//! A checked game: its rules, its start, and legal moves from there.

mod history;
mod input;
mod position;
mod reading;
mod replay;
mod result;
mod tree;

use history::History;
pub use input::{InputError, InputGame, InputGames, InputOptions, read_games};
pub use position::{Position as CheckedPosition, Undo};
pub use result::{GameResult, KOMI_REMARK};
pub use tree::Tree;

use crate::board::{Color, IllegalMove, Move, Outcome, Position, Rules, RulesError, SetupError};
use crate::notation::ParseMoveError;
use crate::notation::tps::{self, TpsError};

/// A position or a move that was refused. Its message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct GameError(GameErrorKind);

/// The causes of a [`GameError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameErrorKind {
    /// The rules cannot be played.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// The text is not a TPS.
    #[error(transparent)]
    Tps(#[from] TpsError),
    /// The position does not fit the rules.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The text is not a move.
    #[error(transparent)]
    Spelling(#[from] ParseMoveError),
    /// The move breaks the rules.
    #[error("{0} is illegal: {1}")]
    Illegal(Move, IllegalMove),
}

impl GameError {
    /// Why it was refused.
    pub fn kind(&self) -> &GameErrorKind {
        &self.0
    }
}

fn refused(cause: impl Into<GameErrorKind>) -> GameError {
    GameError(cause.into())
}

impl From<RulesError> for GameError {
    fn from(error: RulesError) -> Self {
        refused(error)
    }
}

/// A game of Tak on any board size.
///
/// ```
/// use waystone::{Game, Rules};
///
/// let mut game = Game::new(Rules::new(3)?);
/// for mv in ["c3", "a1", "a2", "c2", "a3"] {
///     game.play_ptn(mv)?;
/// }
/// assert_eq!(game.outcome().unwrap().to_string(), "R-0");
/// # Ok::<(), waystone::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    history: History,
}

impl Game {
    /// A game from the empty board.
    pub fn new(rules: Rules) -> Self {
        Self::from_position(Position::new(rules))
    }

    /// A game from a TPS, with standard reserves.
    pub fn from_tps(text: &str, half_komi: i64) -> Result<Self, GameError> {
        Self::from_tps_with(text, |rules| rules.with_half_komi(half_komi))
    }

    /// A game from a TPS. `adjust` is given the standard rules for the size of that TPS.
    pub fn from_tps_with(
        text: &str,
        adjust: impl FnOnce(Rules) -> Result<Rules, RulesError>,
    ) -> Result<Self, GameError> {
        let setup = tps::parse(text).map_err(refused)?;
        let rules = adjust(Rules::new(setup.size.into())?)?;
        Ok(Self::from_position(Position::from_setup(&setup, rules).map_err(refused)?))
    }

    pub(crate) fn from_position(start: Position) -> Self {
        Self { position: start.clone(), start, moves: Vec::new(), history: History::default() }
    }

    /// Why `mv` cannot be played, if it cannot.
    pub fn check(&self, mv: Move) -> Result<(), IllegalMove> {
        if self.outcome().is_some() { Err(IllegalMove::GameOver) } else { self.position.check(mv) }
    }

    /// Plays a move if it is legal; otherwise the game is unchanged.
    pub fn play(&mut self, mv: Move) -> Result<(), GameError> {
        self.check(mv).map_err(|cause| refused(GameErrorKind::Illegal(mv, cause)))?;
        self.push(mv);
        Ok(())
    }

    fn push(&mut self, mv: Move) {
        self.history.play(&mut self.position, mv);
        self.moves.push(mv);
    }

    /// Takes back the last move, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        self.moves.pop().inspect(|&mv| self.history.undo(&mut self.position, mv))
    }

    /// The game as it stood after its first `plies` moves, which are played again.
    pub fn truncated(&self, plies: usize) -> Self {
        let mut game = Self::from_position(self.start.clone());
        self.moves.iter().take(plies).for_each(|&mv| game.push(mv));
        game
    }

    /// The size, komi, reserves, opening and draw rule.
    pub fn rules(&self) -> Rules {
        *self.position.rules()
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Color {
        self.position.to_move()
    }

    /// The moves played since the start.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Empty once the game is over on the board.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.outcome().is_some() { Vec::new() } else { self.position.legal_moves() }
    }

    /// The result on the board. Not every referee applies the draw rule, which [`Game::result`] adds.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }

    /// The position as a TPS.
    pub fn tps(&self) -> String {
        tps::write(&self.position)
    }

    pub(crate) fn start(&self) -> &Position {
        &self.start
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }
}
