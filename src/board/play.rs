//! Making moves and taking them back.

use super::position::Surface;
use super::{Color, Kind, Move, Opening, Position, Square, zobrist};

impl Position {
    /// Plays a legal move, and returns what `undo` needs.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) -> Surface {
        self.play_keyed::<true>(mv)
    }

    /// As `play`, but without `KEYED` the key is stale until the move is taken back.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn play_keyed<const KEYED: bool>(&mut self, mv: Move) -> Surface {
        debug_assert_eq!(self.check(mv), Ok(()));
        let before = self.surface;
        if mv.is_spread() {
            self.spread::<KEYED>(mv);
        } else if self.in_swap() {
            self.place_for_opponent(mv.square());
        } else {
            self.place::<KEYED>(mv.square(), self.to_move(), mv.kind());
        }
        self.pass();
        before
    }

    /// Takes back `mv`, the last move played.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn undo(&mut self, mv: Move, before: Surface) {
        self.surface = before;
        let from = mv.square().index();
        if !mv.is_spread() {
            self.stacks[from] = 0;
            self.heights[from] = 0;
            return;
        }
        let (mut square, mut rest, mut held, mut hand) = (mv.destination(), mv.pattern() as u32, 0, 0);
        while rest != 0 {
            let count = (rest.trailing_zeros() + 1 - held) & 15;
            hand |= self.lift(square, count) << held;
            held += count;
            rest &= rest - 1;
            square = square.step(mv.direction(), u32::MAX);
        }
        self.lay(mv.square(), hand, held);
    }

    /// Hands the turn over, which the rules forbid but searches use. Not for use during the swap.
    #[inline(always)]
    pub fn pass(&mut self) {
        self.surface.ply += 1;
        self.surface.key ^= zobrist::BLACK_TO_MOVE;
    }

    #[inline(always)]
    pub fn undo_pass(&mut self) {
        self.surface.ply -= 1;
        self.surface.key ^= zobrist::BLACK_TO_MOVE;
    }

    #[inline(always)]
    fn place<const KEYED: bool>(&mut self, square: Square, color: Color, kind: Kind) {
        let surface = &mut self.surface;
        surface.owned[color.index()] |= square.bit();
        surface.walls |= ((kind == Kind::Wall) as u64) << square.index();
        surface.caps |= ((kind == Kind::Cap) as u64) << square.index();
        let reserve = &mut surface.reserves[color.index()];
        reserve.stones -= (kind != Kind::Cap) as u8;
        reserve.caps -= (kind == Kind::Cap) as u8;
        if KEYED {
            surface.key ^= zobrist::placement(square, color, kind);
        }
        self.stacks[square.index()] = color as u128;
        self.heights[square.index()] = 1;
    }

    #[cold]
    fn place_for_opponent(&mut self, square: Square) {
        self.place::<true>(square, !self.to_move(), Kind::Flat);
        if self.ply() == 1 {
            self.surface.key ^= zobrist::SWAP_IN_FORCE;
        } else if self.rules.opening() == Opening::DoubleBlackStack {
            self.surface.reserves[Color::Black.index()].stones -= 1;
            self.surface.tall |= square.bit();
            self.surface.key ^= self.stack_key(square);
            self.lay(square, Color::Black as u32, 1);
            self.surface.key ^= self.stack_key(square);
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn spread<const KEYED: bool>(&mut self, mv: Move) {
        let (from, direction) = (mv.square(), mv.direction());
        let (mut rest, mut held) = (mv.pattern() as u32, mv.carried());
        let mut key = self.stack_key(from);
        let hand = self.lift(from, held);
        key ^= self.stack_key(from);
        let left = self.height(from);
        let mut entered = 0;
        let mut black = (self.stacks[from.index()] as u64 & 1) << from.index();
        let mut tall = ((left > 1) as u64) << from.index();
        let mut square = from;
        while rest != 0 {
            square = square.step(direction, 1);
            rest ^= 1 << (held - 1);
            let kept = u32::BITS - rest.leading_zeros();
            let count = held - kept;
            key ^= self.stack_key(square);
            self.lay(square, hand >> kept & ((1 << count) - 1), count);
            key ^= self.stack_key(square);
            entered |= square.bit();
            black |= (hand as u64 >> kept & 1) << square.index();
            tall |= ((self.height(square) > 1) as u64) << square.index();
            held = kept;
        }

        let top = self.top_kind(from);
        if KEYED {
            key ^= zobrist::kind(from, top)
                ^ zobrist::kind(square, top)
                ^ zobrist::kind(square, self.top_kind(square));
            self.surface.key ^= key;
        }
        let surface = &mut self.surface;
        let untouched = !(entered | from.bit());
        let covered = entered | ((left > 0) as u64) << from.index();
        surface.owned =
            [surface.owned[0] & untouched | covered ^ black, surface.owned[1] & untouched | black];
        surface.tall = surface.tall & untouched | tall;
        surface.walls = surface.walls & untouched | ((top == Kind::Wall) as u64) << square.index();
        surface.caps = surface.caps & untouched | ((top == Kind::Cap) as u64) << square.index();
    }

    #[inline(always)]
    fn stack_key(&self, square: Square) -> u64 {
        zobrist::stack(square, self.stacks[square.index()], self.heights[square.index()])
    }

    // Counts are at most 8. Masking them spares the compiler the case of a shift past one word.
    #[inline(always)]
    fn lift(&mut self, square: Square, count: u32) -> u32 {
        let stack = &mut self.stacks[square.index()];
        let hand = *stack as u32 & ((1 << count) - 1);
        *stack >>= count & 15;
        self.heights[square.index()] -= count as u8;
        hand
    }

    #[inline(always)]
    fn lay(&mut self, square: Square, pieces: u32, count: u32) {
        let stack = &mut self.stacks[square.index()];
        *stack = *stack << (count & 15) | pieces as u128;
        self.heights[square.index()] += count as u8;
    }
}
