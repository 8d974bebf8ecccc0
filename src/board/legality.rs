//! Whether any given move is legal, and if not, why.

use super::{Color, Kind, Move, Position, Square, bitboard, rays};

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game has ended on the board.
    #[error("the game is over")]
    GameOver,
    /// The move starts on a square that this board lacks.
    #[error("{0} is not on the board")]
    OffTheBoard(Square),
    /// The opening allows only a flat.
    #[error("each player's first move places one of the opponent's flats")]
    Swap,
    /// A piece is placed on this occupied square.
    #[error("{0} is occupied")]
    Occupied(Square),
    /// This player has no stone to place.
    #[error("{0} has no stones left")]
    NoStones(Color),
    /// This player has no capstone to place.
    #[error("{0} has no capstone left")]
    NoCaps(Color),
    /// A spread starts on this empty square.
    #[error("there is nothing on {0} to move")]
    Empty(Square),
    /// A spread starts on this stack of the opponent's.
    #[error("the stack on {0} belongs to the opponent")]
    NotOwned(Square),
    /// More pieces are lifted than this limit.
    #[error("at most {0} pieces may be carried")]
    CarryLimit(u8),
    /// More pieces are lifted than the height of this stack.
    #[error("the stack on {0} is only {1} high")]
    TooShort(Square, u8),
    /// The spread runs off the board.
    #[error("the spread would leave the board")]
    OverTheEdge,
    /// The spread runs into the capstone on this square.
    #[error("nothing may land on the capstone on {0}")]
    Capstone(Square),
    /// The spread runs into the wall on this square, and cannot flatten it.
    #[error("only a capstone, alone and as the last drop, may enter the wall on {0}")]
    Wall(Square),
    /// The value stands for no move.
    #[error("it is not a move")]
    Malformed,
}

impl Position {
    /// Checks `mv` against an unfinished position; whether the game is over is not looked at.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn check(&self, mv: Move) -> Result<(), IllegalMove> {
        let square = mv.square();
        if self.board & square.bit() == 0 {
            Err(IllegalMove::OffTheBoard(square))
        } else if self.in_swap() && mv != Move::place(square, Kind::Flat) {
            Err(IllegalMove::Swap)
        } else if mv.is_spread() {
            self.check_spread(mv)
        } else {
            self.check_placement(mv)
        }
    }

    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        self.check(mv).is_ok()
    }

    #[inline(always)]
    fn check_placement(&self, mv: Move) -> Result<(), IllegalMove> {
        let color = if self.in_swap() { !self.to_move() } else { self.to_move() };
        let reserve = self.reserve(color);
        match mv.kind() {
            kind if mv != Move::place(mv.square(), kind) => Err(IllegalMove::Malformed),
            _ if self.occupied() & mv.square().bit() != 0 => Err(IllegalMove::Occupied(mv.square())),
            Kind::Cap if reserve.caps == 0 => Err(IllegalMove::NoCaps(color)),
            Kind::Flat | Kind::Wall if reserve.stones == 0 => Err(IllegalMove::NoStones(color)),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn check_spread(&self, mv: Move) -> Result<(), IllegalMove> {
        let (from, direction) = (mv.square(), mv.direction());
        if self.owned(self.to_move()) & from.bit() == 0 {
            return Err(if self.height(from) == 0 {
                IllegalMove::Empty(from)
            } else {
                IllegalMove::NotOwned(from)
            });
        }
        if mv.carried() > self.size() as u32 {
            return Err(IllegalMove::CarryLimit(self.size()));
        }
        if mv.carried() > self.height(from) {
            return Err(IllegalMove::TooShort(from, self.height(from) as u8));
        }
        let free = self.free_steps(from)[direction as usize] as u32;
        if mv.distance() <= free {
            return Ok(());
        }
        let obstacle = bitboard::shift(from.step(direction, free).bit(), direction);
        let lone_cap = self.caps() & from.bit() != 0 && mv.pattern() & 1 != 0;
        if obstacle & self.caps() != 0 {
            Err(IllegalMove::Capstone(bitboard::first(obstacle)))
        } else if obstacle & self.walls() == 0 {
            Err(IllegalMove::OverTheEdge)
        } else if lone_cap && mv.distance() == free + 1 {
            Ok(())
        } else {
            Err(IllegalMove::Wall(bitboard::first(obstacle)))
        }
    }

    /// By direction, the squares that a stack on `from` can enter before a wall, a capstone or the edge.
    #[inline(always)]
    pub fn free_steps(&self, from: Square) -> [u8; 4] {
        rays::free_steps(from, self.nobles() | !self.board)
    }
}
