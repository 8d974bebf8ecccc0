//! Ends a game early when both engines agree on how it stands.

use super::info::Info;
use crate::board::Color;

/// A game is won once both engines have scored it `cp` or more for one side, for `moves` moves each.
#[derive(Clone, Copy, Debug)]
pub struct WinAdjudication {
    pub cp: i32,
    pub moves: usize,
}

impl WinAdjudication {
    pub(super) fn winner(self, notes: &[Info]) -> Option<Color> {
        let leads = |sign: i32| agreed(notes, self.moves, |cp| sign * cp >= self.cp);
        if leads(1) { Some(Color::White) } else { leads(-1).then_some(Color::Black) }
    }
}

/// A game is drawn once both engines have scored it within `cp` of level, for `moves` moves each.
#[derive(Clone, Copy, Debug)]
pub struct DrawAdjudication {
    pub cp: i32,
    pub moves: usize,
    /// Not before both sides have made this many moves, those of the opening included.
    pub from_move: u32,
}

impl DrawAdjudication {
    pub(super) fn applies(self, ply: u32, notes: &[Info]) -> bool {
        ply / 2 >= self.from_move && agreed(notes, self.moves, |cp| cp.abs() <= self.cp)
    }
}

/// Whether each engine's last `moves` moves all came with such a score.
fn agreed(notes: &[Info], moves: usize, is_such: impl Fn(i32) -> bool) -> bool {
    notes.iter().rev().take_while(|note| note.cp.is_some_and(&is_such)).count() >= 2 * moves
}
