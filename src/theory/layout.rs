//! The parts of a theory file. Numbers are little-endian.
//!
//! | Part | Bytes |
//! |---|---|
//! | The magic and the version | 16, 4 |
//! | The size, the half komi, the opening, White's and Black's stones, and their capstones | 1 each |
//! | The number of positions | 4 |
//! | An [`Entry`] for each position, in the order of the keys and then the plies | 25 each |
//! | The [`Stored`] moves of each position, in the same order | 10 each |
//! | A CRC-32 of all that | 4 |

use crate::board::{Color, Move, Opening, Rules};
use crate::engine::Wdl;
use crate::explorer::Verdict;

pub const MAGIC: &str = "Waystone theory\0";
pub const VERSION: u32 = 2;
pub const ENTRY_BYTES: usize = 25;
pub const MOVE_BYTES: usize = 10;
const OPENINGS: [Opening; 3] = [Opening::Swap, Opening::NoSwap, Opening::DoubleBlackStack];
/// Set beside the chance of a win.
const RANKED: u16 = 1 << 15;

pub fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

pub fn write_rules(rules: &Rules) -> [u8; 7] {
    let [white, black] = Color::ALL.map(|color| rules.reserve(color));
    let opening = OPENINGS.iter().position(|&opening| opening == rules.opening()).unwrap_or(0) as u8;
    [rules.size(), rules.half_komi() as u8, opening, white.stones, black.stones, white.caps, black.caps]
}

pub fn read_rules([size, half_komi, opening, stones1, stones2, caps1, caps2]: [u8; 7]) -> Option<Rules> {
    let rules = Rules::new(size.into()).ok()?.with_half_komi((half_komi as i8).into()).ok()?;
    let rules = rules.with_reserves([stones1.into(), stones2.into()], [caps1.into(), caps2.into()]).ok()?;
    Some(rules.with_opening(*OPENINGS.get(usize::from(opening))?))
}

/// A position: its key (8 bytes) and ply (1), the number of moves before its own (4), the backed-up chances of a
/// win and a loss for its mover (2 each), their nodes (4), and `effort` in thousands (4).
pub struct Entry {
    pub key: u64,
    pub ply: u8,
    pub first_move: u32,
    pub wdl: Wdl,
    pub nodes: u64,
    /// The nodes spent here and below that count for each move that leads here.
    pub effort: u64,
}

impl Entry {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.key.to_le_bytes());
        bytes.push(self.ply);
        bytes.extend(self.first_move.to_le_bytes());
        write_search(bytes, self.wdl, 0, self.nodes);
        bytes.extend(u32::try_from(self.effort / 1000).unwrap_or(u32::MAX).to_le_bytes());
    }

    pub fn read(bytes: &[u8; ENTRY_BYTES]) -> Option<Self> {
        let bytes = &mut &bytes[..];
        let (key, [ply]) = (u64::from_le_bytes(take(bytes)?), take(bytes)?);
        let (first_move, (wdl, _, nodes)) = (u32::from_le_bytes(take(bytes)?), read_search(bytes)?);
        let effort = 1000 * u64::from(u32::from_le_bytes(take(bytes)?));
        Some(Self { key, ply, first_move, wdl, nodes, effort })
    }
}

/// A move as [`crate::explorer::Key::stored`] gives it (2 bytes), the chances of a win and a loss that its search
/// found (2 each), and that search's nodes (4).
pub struct Stored {
    pub searched: Verdict,
    pub is_ranked: bool,
}

impl Stored {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.searched.mv.bits().to_le_bytes());
        write_search(bytes, self.searched.wdl, RANKED * u16::from(self.is_ranked), self.searched.nodes);
    }

    pub fn read(bytes: &[u8; MOVE_BYTES]) -> Option<Self> {
        let bytes = &mut &bytes[..];
        let mv = Move::from_bits(u16::from_le_bytes(take(bytes)?));
        let (wdl, is_ranked, nodes) = read_search(bytes)?;
        Some(Self { searched: Verdict { mv, wdl, nodes }, is_ranked })
    }
}

fn write_search(bytes: &mut Vec<u8>, wdl: Wdl, flag: u16, nodes: u64) {
    bytes.extend([wdl.win as u16 | flag, wdl.loss as u16].into_iter().flat_map(u16::to_le_bytes));
    bytes.extend(u32::try_from(nodes).unwrap_or(u32::MAX).to_le_bytes());
}

fn read_search(bytes: &mut &[u8]) -> Option<(Wdl, bool, u64)> {
    let (first, loss) = (u16::from_le_bytes(take(bytes)?), u32::from(u16::from_le_bytes(take(bytes)?)));
    let win = u32::from(first & !RANKED);
    let wdl = Wdl { win, draw: 1000_u32.checked_sub(win + loss)?, loss };
    Some((wdl, first & RANKED != 0, u32::from_le_bytes(take(bytes)?).into()))
}
