//! A position without a past, for programs that search for themselves.

use super::{Game, GameError};
use crate::board::{self, Color, IllegalMove, Move, Outcome, Reserve, Rules, Square, Stack, Surface};
use crate::cpu::{Cpu, Job, Tier};
use crate::notation::tps;

/// The board, the reserves and the player to move. Nothing but [`Position::tps`] and [`Position::stack`] allocates,
/// and moves are played and taken back in constant time. Only a [`Game`] knows of draws by its `DrawRule`.
///
/// ```
/// use waystone::{Position, Rules};
///
/// fn perft(position: &mut Position, depth: u32) -> u64 {
///     if depth == 1 {
///         return position.count_moves().into();
///     }
///     let mut paths = 0;
///     position.clone().for_each_move(|mv| {
///         let undo = position.play(mv).expect("a legal move");
///         paths += perft(position, depth - 1);
///         position.undo(undo);
///     });
///     paths
/// }
///
/// assert_eq!(perft(&mut Position::new(Rules::new(5)?), 3), 43_320);
/// # Ok::<(), waystone::RulesError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    board: board::Position,
    outcome: Option<Outcome>,
    cpu: Cpu,
}

/// What takes one move back.
#[derive(Debug)]
pub struct Undo {
    mv: Move,
    before: Surface,
    key_after: u64,
}

impl Position {
    /// The empty board.
    pub fn new(rules: Rules) -> Self {
        Self::from(&Game::new(rules))
    }

    /// A position from a TPS, with standard reserves. For others, convert a [`Game::from_tps_with`].
    pub fn from_tps(text: &str, half_komi: i64) -> Result<Self, GameError> {
        Game::from_tps(text, half_komi).map(|game| Self::from(&game))
    }

    /// The position as a TPS.
    pub fn tps(&self) -> String {
        tps::write(&self.board)
    }

    /// The rules that it is played under.
    #[inline]
    pub fn rules(&self) -> Rules {
        *self.board.rules()
    }

    /// A Zobrist key of the stacks, the player to move, the size, komi, reserves and opening. It is the same on
    /// every platform.
    #[inline]
    pub fn key(&self) -> u64 {
        self.board.key()
    }

    /// Whose turn it is.
    #[inline]
    pub fn to_move(&self) -> Color {
        self.board.to_move()
    }

    /// Plies since the empty board, as the move number implies.
    #[inline]
    pub fn ply(&self) -> u32 {
        self.board.ply()
    }

    /// The pieces on a square. A square that this board lacks is empty.
    pub fn stack(&self, square: Square) -> Stack {
        self.board.stack(square)
    }

    /// The pieces that `color` has yet to place.
    #[inline]
    pub fn reserve(&self, color: Color) -> Reserve {
        self.board.reserve(color)
    }

    /// How many stacks have a flat of `color`'s on top. Komi is not included.
    #[inline]
    pub fn flat_count(&self, color: Color) -> u32 {
        self.board.flats(color).count_ones()
    }

    /// The result on the board.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Hands each legal move to `visit`. A finished game has none.
    #[inline]
    pub fn for_each_move(&self, visit: impl FnMut(Move)) {
        if self.outcome.is_none() {
            self.board.for_each_move(visit);
        }
    }

    /// How many legal moves there are. This is much quicker than visiting them.
    #[inline]
    pub fn count_moves(&self) -> u32 {
        if self.outcome.is_none() { self.cpu.dispatch(CountMoves(&self.board)) } else { 0 }
    }

    /// Plays a move if it is legal; otherwise the position is unchanged.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<Undo, IllegalMove> {
        if self.outcome.is_some() {
            return Err(IllegalMove::GameOver);
        }
        self.board.check(mv)?;
        let before = self.board.surface();
        self.outcome = self.cpu.dispatch(Play(&mut self.board, mv));
        Ok(Undo { mv, before, key_after: self.key() })
    }

    /// Takes the last move back.
    ///
    /// # Panics
    ///
    /// If `undo` comes from a move that led to some other position.
    #[inline]
    pub fn undo(&mut self, undo: Undo) {
        assert_eq!(undo.key_after, self.key(), "moves are taken back last first");
        self.board.undo(undo.mv, undo.before);
        self.outcome = None;
    }
}

impl From<&Game> for Position {
    fn from(game: &Game) -> Self {
        Self { board: game.position.clone(), outcome: game.outcome(), cpu: Cpu::detect() }
    }
}

impl From<&Position> for Game {
    /// A game that starts there.
    fn from(position: &Position) -> Self {
        Self::from_position(position.board.clone())
    }
}

struct CountMoves<'a>(&'a board::Position);

impl Job for CountMoves<'_> {
    type Output = u32;

    #[inline]
    fn run<T: Tier>(self, tier: T) -> u32 {
        tier.run(
            #[inline(always)]
            || self.0.count_moves(),
        )
    }
}

struct Play<'a>(&'a mut board::Position, Move);

impl Job for Play<'_> {
    type Output = Option<Outcome>;

    #[inline]
    fn run<T: Tier>(self, tier: T) -> Option<Outcome> {
        let Self(board, mv) = self;
        tier.run(
            #[inline(always)]
            || {
                let owner = if board.in_swap() { !board.to_move() } else { board.to_move() };
                board.play(mv);
                // A placement can only complete its owner's road.
                if mv.is_spread() || board.has_road(tier, owner) {
                    board.outcome_on(tier)
                } else {
                    board.flat_outcome()
                }
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::{Game, IllegalMove, Position};
    use crate::board::testing::{random_game, rules};

    #[test]
    fn a_position_follows_a_game_there_and_back() {
        for seed in 0..60 {
            let mut game = Game::new(rules(3 + seed as u8 % 6, 4));
            let (mut position, mut undos) = (Position::from(&game), Vec::new());
            let agree = |position: &Position, game: &Game| {
                let mut moves = Vec::new();
                position.for_each_move(|mv| moves.push(mv));
                assert_eq!(position.count_moves() as usize, moves.len());
                assert_eq!((position.tps(), position.outcome()), (game.tps(), game.outcome()));
                assert_eq!((position.key(), moves), (game.position().key(), game.legal_moves()));
            };
            for mv in random_game(game.rules(), seed) {
                game.play(mv).unwrap();
                undos.push(position.play(mv).unwrap());
                agree(&position, &game);
            }
            assert_eq!(position.play(game.moves()[0]).err(), game.check(game.moves()[0]).err());
            while game.undo().is_some() {
                position.undo(undos.pop().unwrap());
                agree(&position, &game);
            }
            assert_eq!(position.play("Sa1".parse().unwrap()).err(), Some(IllegalMove::Swap));
        }
    }
}
