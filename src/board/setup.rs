//! A position as plain data, and its validation.

use super::{Color, Kind, Opening, Position, Rules, Square, bitboard};

/// The pieces on one square. It displays as in a TPS, such as `12C` or `x`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stack {
    pub(crate) colors: Vec<Color>,
    pub(crate) top: Kind,
}

impl Stack {
    /// The owner of each piece, from the bottom up.
    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    /// The top piece, whose owner controls the stack.
    pub fn top(&self) -> Option<(Color, Kind)> {
        self.colors.last().map(|&color| (color, self.top))
    }

    /// How many pieces there are.
    pub fn height(&self) -> usize {
        self.colors.len()
    }

    /// Whether there is no piece.
    pub fn is_empty(&self) -> bool {
        self.colors.is_empty()
    }
}

/// What a TPS says: it knows nothing of komi, reserves or the opening.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub size: u8,
    /// The occupied squares, each once.
    pub stacks: Vec<(Square, Stack)>,
    pub ply: u32,
}

/// A position that does not fit the rules of its game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The board has another size.
    #[error("the position is {found}x{found}, but the game is {expected}x{expected}")]
    Size {
        /// The size of the position.
        found: u8,
        /// The size in the rules.
        expected: u8,
    },
    /// This player has more stones on the board than the number that they start with.
    #[error("{0} has more stones on the board than the {1} that the reserve holds")]
    TooManyStones(Color, u8),
    /// The same for capstones.
    #[error("{0} has more capstones on the board than the {1} that the reserve holds")]
    TooManyCaps(Color, u8),
}

impl Position {
    pub fn from_setup(setup: &Setup, rules: Rules) -> Result<Self, SetupError> {
        if setup.size != rules.size() {
            return Err(SetupError::Size { found: setup.size, expected: rules.size() });
        }
        let mut position = Self::new(rules);
        for (square, stack) in &setup.stacks {
            position.put_stack(*square, stack)?;
        }
        position.surface.ply = setup.ply;
        if position.is_past_the_swap() {
            position.swap_plies = 0;
        }
        position.surface.key = position.fresh_key();
        Ok(position)
    }

    fn put_stack(&mut self, square: Square, stack: &Stack) -> Result<(), SetupError> {
        let Some(&owner) = stack.colors.last() else { return Ok(()) };
        for (level, &color) in stack.colors.iter().enumerate() {
            let (reserve, full) = (&mut self.surface.reserves[color.index()], self.rules.reserve(color));
            let (left, excess) = if stack.top == Kind::Cap && level + 1 == stack.colors.len() {
                (&mut reserve.caps, SetupError::TooManyCaps(color, full.caps))
            } else {
                (&mut reserve.stones, SetupError::TooManyStones(color, full.stones))
            };
            *left = left.checked_sub(1).ok_or(excess)?;
            self.stacks[square.index()] = self.stacks[square.index()] << 1 | color as u128;
        }
        self.heights[square.index()] = stack.colors.len() as u8;
        self.surface.owned[owner.index()] |= square.bit();
        self.surface.walls |= if stack.top == Kind::Wall { square.bit() } else { 0 };
        self.surface.caps |= if stack.top == Kind::Cap { square.bit() } else { 0 };
        self.surface.tall |= if stack.colors.len() > 1 { square.bit() } else { 0 };
        Ok(())
    }

    /// Puzzles are often numbered 1 although both colours are on the board. A swap for which there
    /// are no stones left cannot be meant either.
    fn is_past_the_swap(&self) -> bool {
        let double = self.rules.opening() == Opening::DoubleBlackStack;
        let both_placed = Color::ALL.iter().all(|&color| self.reserve(color) != self.rules.reserve(color));
        let needed = [1, if self.ply() == 0 { 1 + double as u8 } else { 0 }];
        let lacks_stones = Color::ALL.iter().any(|&color| self.reserve(color).stones < needed[color.index()]);
        self.in_swap() && (both_placed || lacks_stones)
    }

    pub fn stack(&self, square: Square) -> Stack {
        let color_at = |depth| Color::from_bit((self.stacks[square.index()] >> depth) as u32);
        Stack { colors: (0..self.height(square)).rev().map(color_at).collect(), top: self.top_kind(square) }
    }

    pub fn to_setup(&self) -> Setup {
        let stacks = bitboard::squares(self.occupied()).map(|square| (square, self.stack(square))).collect();
        Setup { size: self.size(), stacks, ply: self.ply() }
    }
}
