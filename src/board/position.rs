//! A position and the questions that can be read straight off it.

use super::{Bitboard, Color, Kind, Opening, Reserve, Rules, Square, bitboard, zobrist};

/// Everything but the insides of the stacks. Taking a move back restores a copy of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    pub(super) owned: [Bitboard; 2],
    pub(super) walls: Bitboard,
    pub(super) caps: Bitboard,
    /// Squares with two pieces or more.
    pub(super) tall: Bitboard,
    pub(super) key: u64,
    pub(super) reserves: [Reserve; 2],
    pub(super) ply: u32,
}

impl Surface {
    pub fn key(&self) -> u64 {
        self.key
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) surface: Surface,
    /// One bit a piece, set for Black, with the top piece in bit 0.
    pub(super) stacks: [u128; 64],
    pub(super) heights: [u8; 64],
    pub(super) board: Bitboard,
    /// The bottom, top, left and right edges.
    pub(super) edges: [Bitboard; 4],
    /// The first ply on which players move their own pieces.
    pub(super) swap_plies: u32,
    pub(super) rules: Rules,
}

impl Position {
    /// The empty board.
    pub fn new(rules: Rules) -> Self {
        let board = bitboard::board(rules.size());
        let last = rules.size() - 1;
        let (rank, file) = (board & bitboard::RANK_1, board & bitboard::FILE_A);
        let reserves = Color::ALL.map(|color| rules.reserve(color));
        let mut position = Self {
            surface: Surface { owned: [0; 2], walls: 0, caps: 0, tall: 0, key: 0, reserves, ply: 0 },
            stacks: [0; 64],
            heights: [0; 64],
            board,
            edges: [rank, rank << (8 * last), file, file << last],
            swap_plies: if rules.opening() == Opening::NoSwap { 0 } else { 2 },
            rules,
        };
        position.surface.key = position.fresh_key();
        position
    }

    pub(super) fn fresh_key(&self) -> u64 {
        let mut key = zobrist::rules(&self.rules);
        for square in bitboard::squares(self.board) {
            key ^= zobrist::stack(square, self.stacks[square.index()], self.heights[square.index()]);
            key ^= zobrist::kind(square, self.top_kind(square));
        }
        key ^= if self.in_swap() { zobrist::SWAP_IN_FORCE } else { 0 };
        key ^ if self.to_move() == Color::Black { zobrist::BLACK_TO_MOVE } else { 0 }
    }

    #[inline(always)]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    #[inline(always)]
    pub fn size(&self) -> u8 {
        self.rules.size()
    }

    /// Plies since the empty board, as the move number implies.
    #[inline(always)]
    pub fn ply(&self) -> u32 {
        self.surface.ply
    }

    #[inline(always)]
    pub fn to_move(&self) -> Color {
        Color::from_bit(self.surface.ply)
    }

    /// Whether the mover must place one of the opponent's flats.
    #[inline(always)]
    pub fn in_swap(&self) -> bool {
        self.surface.ply < self.swap_plies
    }

    /// What `play` would return.
    #[inline(always)]
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// Identifies the stacks, the side to move, and the rules but for the draw rule.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.surface.key
    }

    #[inline(always)]
    pub fn reserve(&self, color: Color) -> Reserve {
        self.surface.reserves[color.index()]
    }

    /// Every square of the board.
    #[inline(always)]
    pub fn board(&self) -> Bitboard {
        self.board
    }

    /// The bottom, top, left and right edges.
    #[inline(always)]
    pub fn edges(&self) -> [Bitboard; 4] {
        self.edges
    }

    /// Squares whose top piece is `color`'s.
    #[inline(always)]
    pub fn owned(&self, color: Color) -> Bitboard {
        self.surface.owned[color.index()]
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.surface.owned[0] | self.surface.owned[1]
    }

    #[inline(always)]
    pub fn empty(&self) -> Bitboard {
        self.board ^ self.occupied()
    }

    #[inline(always)]
    pub fn walls(&self) -> Bitboard {
        self.surface.walls
    }

    #[inline(always)]
    pub fn caps(&self) -> Bitboard {
        self.surface.caps
    }

    /// Walls and capstones.
    #[inline(always)]
    pub fn nobles(&self) -> Bitboard {
        self.surface.walls | self.surface.caps
    }

    /// Squares with two pieces or more.
    #[inline(always)]
    pub fn tall(&self) -> Bitboard {
        self.surface.tall
    }

    #[inline(always)]
    pub fn flats(&self, color: Color) -> Bitboard {
        self.owned(color) & !self.nobles()
    }

    /// Flats and capstones: the squares that count for a road.
    #[inline(always)]
    pub fn road_pieces(&self, color: Color) -> Bitboard {
        self.owned(color) & !self.surface.walls
    }

    /// How many half flats `color` is ahead by, komi included.
    #[inline(always)]
    pub fn half_flat_lead(&self, color: Color) -> i32 {
        let white = self.flats(Color::White).count_ones() as i32;
        let black = self.flats(Color::Black).count_ones() as i32;
        let lead = 2 * (white - black) - self.rules.half_komi();
        if color == Color::White { lead } else { -lead }
    }

    #[inline(always)]
    pub fn height(&self, square: Square) -> u32 {
        self.heights[square.index()] as u32
    }

    /// How many pieces may be lifted from `square`.
    #[inline(always)]
    pub fn hand(&self, square: Square) -> u32 {
        self.height(square).min(self.size() as u32)
    }

    /// How many stones a spread of the stack on `square` can uncover.
    #[inline(always)]
    pub fn beneath(&self, square: Square) -> u32 {
        (self.height(square) - 1).min(self.size() as u32)
    }

    /// How many of those have the colour of its top.
    #[inline(always)]
    pub fn friends(&self, square: Square) -> u32 {
        (self.like_top(square) & ((1 << self.beneath(square)) - 1)).count_ones()
    }

    /// Which stones under the top have its colour, starting just below it. Bits past the stack mean nothing.
    #[inline(always)]
    pub fn like_top(&self, square: Square) -> u32 {
        let stack = self.stacks[square.index()] as u32;
        (stack ^ (stack & 1).wrapping_sub(1)) >> 1
    }

    /// Which of the top 32 pieces are `color`'s, with the top piece in bit 0.
    #[inline(always)]
    pub fn pieces_of(&self, color: Color, square: Square) -> u32 {
        let present = ((1u64 << self.height(square).min(32)) - 1) as u32;
        (self.stacks[square.index()] as u32 ^ (color as u32).wrapping_sub(1)) & present
    }

    /// `Flat` for an empty square.
    #[inline(always)]
    pub fn top_kind(&self, square: Square) -> Kind {
        let standing = if self.surface.walls & square.bit() != 0 { Kind::Wall } else { Kind::Flat };
        std::hint::select_unpredictable(self.surface.caps & square.bit() != 0, Kind::Cap, standing)
    }
}
