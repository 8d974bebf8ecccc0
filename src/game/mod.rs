//! A checked game: its rules, its start, and legal moves from there.

pub mod replay;

use crate::board::{Color, IllegalMove, Move, Opening, Outcome, Position, Rules, RulesError, SetupError};
use crate::notation::ParseMoveError;
use crate::notation::tps::{self, TpsError};

/// A position or a move that was refused. Its message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct GameError(Cause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Tps(#[from] TpsError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Spelling(#[from] ParseMoveError),
    #[error("{0} is illegal: {1}")]
    Illegal(Move, IllegalMove),
}

fn refused(cause: impl Into<Cause>) -> GameError {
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
    /// The key of the position before each move.
    earlier_keys: Vec<u64>,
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
        Self { position: start.clone(), start, moves: Vec::new(), earlier_keys: Vec::new() }
    }

    /// Plays a move if it is legal; otherwise the game is unchanged.
    pub fn play(&mut self, mv: Move) -> Result<(), GameError> {
        let verdict =
            if self.outcome().is_some() { Err(IllegalMove::GameOver) } else { self.position.check(mv) };
        verdict.map_err(|cause| refused(Cause::Illegal(mv, cause)))?;
        self.earlier_keys.push(self.position.key());
        self.moves.push(mv);
        self.position.play(mv);
        Ok(())
    }

    /// Plays a move written in PTN, and returns it.
    pub fn play_ptn(&mut self, text: &str) -> Result<Move, GameError> {
        // Files spell the first ply of the double black stack opening `2a1`.
        let double = self.position.ply() == 0 && self.rules().opening() == Opening::DoubleBlackStack;
        let mv =
            text.strip_prefix('2').filter(|_| double).unwrap_or(text).parse::<Move>().map_err(refused)?;
        self.play(mv).map(|()| mv)
    }

    /// The game as it stood after its first `plies` moves.
    pub fn truncated(&self, plies: usize) -> Self {
        let kept = plies.min(self.moves.len());
        let mut position = self.start.clone();
        for &mv in &self.moves[..kept] {
            position.play(mv);
        }
        let (moves, earlier_keys) = (self.moves[..kept].to_vec(), self.earlier_keys[..kept].to_vec());
        Self { start: self.start.clone(), position, moves, earlier_keys }
    }

    pub fn rules(&self) -> Rules {
        *self.position.rules()
    }

    pub fn to_move(&self) -> Color {
        self.position.to_move()
    }

    /// The moves played since the start.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Empty once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.outcome().is_some() { Vec::new() } else { self.position.legal_moves() }
    }

    /// The result on the board. Repetition is left to the referee, as not all of them apply it.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }

    /// How often the current position has occurred, this time included.
    pub fn occurrences(&self) -> usize {
        1 + self.earlier_keys.iter().filter(|&&key| key == self.position.key()).count()
    }

    pub fn tps(&self) -> String {
        tps::write(&self.position)
    }

    pub(crate) fn start(&self) -> &Position {
        &self.start
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn earlier_keys(&self) -> &[u64] {
        &self.earlier_keys
    }
}
