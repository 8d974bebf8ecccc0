//! The theory file. Numbers are little-endian.
//!
//! After the magic and the version (32 bits) come a byte each for the size, the half komi, the opening, White's and
//! Black's stones, and their capstones. Then come the positions, breadth first from the empty board: each that a
//! move leads to comes once, as its number of moves (16 bits), which is 0 if it was not searched. A move is 11
//! bytes: itself as [`Key::stored`] gives it (16 bits), the chances of a win and of a loss (16 each), the nodes
//! (32), and whether it is ranked (8). A CRC-32 of all that ends the file. Keys and backed-up values are worked
//! out on reading.

use std::collections::VecDeque;
use std::io::{self, Read};

use ahash::AHashSet;

use super::tree::{Edge, MAX_PLIES, Node, Place, Theory};
use crate::board::{Color, Move, Opening, Rules};
use crate::engine::Wdl;
use crate::explorer::{Key, Verdict};

pub const MAGIC: &str = "Waystone theory\0";
const VERSION: u32 = 1;
const OPENINGS: [Opening; 3] = [Opening::Swap, Opening::NoSwap, Opening::DoubleBlackStack];
const MAX_MEGABYTES: u64 = 256;

#[derive(Debug, thiserror::Error)]
pub enum TheoryError {
    #[error(transparent)]
    Read(#[from] io::Error),
    #[error("it is not a theory file")]
    NotTheory,
    #[error("it is a theory file of version {0}, and this Waystone reads version {VERSION}; use a newer one")]
    Version(u32),
    #[error("it is larger than the limit of {MAX_MEGABYTES} MB")]
    TooLarge,
    #[error("it is damaged or cut short")]
    Damaged,
}

impl Theory {
    pub fn to_bytes(&self) -> Vec<u8> {
        let rules = self.rules();
        let [white, black] = Color::ALL.map(|color| rules.reserve(color));
        let opening = OPENINGS.iter().position(|&opening| opening == rules.opening()).unwrap_or(0) as u8;
        let terms = [
            rules.size(),
            rules.half_komi() as u8,
            opening,
            white.stones,
            black.stones,
            white.caps,
            black.caps,
        ];
        let mut bytes = [MAGIC.as_bytes(), &VERSION.to_le_bytes(), &terms].concat();
        let (mut queue, mut seen) = (VecDeque::from([self.root()]), AHashSet::new());
        while let Some(place) = queue.pop_front() {
            let Some(node) = self.node(place) else {
                bytes.extend(0_u16.to_le_bytes());
                continue;
            };
            bytes.extend((node.edges.len() as u16).to_le_bytes());
            for Edge { searched: Verdict { mv, wdl, nodes }, is_ranked, to, .. } in &node.edges {
                let words = [node.key.stored(*mv).bits(), wdl.win as u16, wdl.loss as u16];
                bytes.extend(words.into_iter().flat_map(u16::to_le_bytes));
                bytes.extend(u32::try_from(*nodes).unwrap_or(u32::MAX).to_le_bytes());
                bytes.push(u8::from(*is_ranked));
                queue.extend(seen.insert(*to).then_some(*to));
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn read(source: impl Read) -> Result<Self, TheoryError> {
        let (mut bytes, mut source) = (Vec::new(), source.take(MAGIC.len() as u64));
        source.read_to_end(&mut bytes)?;
        if bytes != MAGIC.as_bytes() {
            return Err(TheoryError::NotTheory);
        }
        source.set_limit(MAX_MEGABYTES << 20);
        source.read_to_end(&mut bytes)?;
        let (body, checksum) = bytes.split_last_chunk().ok_or(TheoryError::Damaged)?;
        let mut rest = body.get(MAGIC.len()..).unwrap_or_default();
        match take(&mut rest).map(u32::from_le_bytes).ok_or(TheoryError::Damaged)? {
            VERSION if source.limit() == 0 => Err(TheoryError::TooLarge),
            VERSION if crc32fast::hash(body).to_le_bytes() == *checksum => {
                parse(rest).ok_or(TheoryError::Damaged)
            }
            VERSION => Err(TheoryError::Damaged),
            other => Err(TheoryError::Version(other)),
        }
    }

    fn root(&self) -> Place {
        (0, Key::of(&self.position(&[])).value)
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn parse(mut bytes: &[u8]) -> Option<Theory> {
    let [size, half_komi, opening, stones1, stones2, caps1, caps2] = take(&mut bytes)?;
    let rules = Rules::new(size.into()).ok()?.with_half_komi((half_komi as i8).into()).ok()?;
    let rules = rules.with_reserves([stones1.into(), stones2.into()], [caps1.into(), caps2.into()]).ok()?;
    let mut theory = Theory::new(rules.with_opening(*OPENINGS.get(usize::from(opening))?));
    // Each entry is the move that leads to the position, and from where.
    let (mut queue, mut seen) = (VecDeque::from([None::<(Place, Move)>]), AHashSet::new());
    while let Some(way) = queue.pop_front() {
        let count = u16::from_le_bytes(take(&mut bytes)?);
        if count == 0 {
            continue;
        }
        let line = match way {
            Some((from, mv)) => [&theory.node(from)?.line[..], &[mv]].concat(),
            None => Vec::new(),
        };
        let position = theory.position(&line);
        if line.len() > MAX_PLIES || position.outcome().is_some() {
            return None;
        }
        let key = Key::of(&position);
        let (place, mut edges) = ((line.len(), key.value), Vec::new());
        for _ in 0..count {
            let mut word = || take(&mut bytes).map(u16::from_le_bytes);
            let (stored, win, loss) = (Move::from_bits(word()?), u32::from(word()?), u32::from(word()?));
            let mv = key.restored(stored).filter(|&mv| position.is_legal(mv))?;
            let wdl = Wdl { win, draw: 1000_u32.checked_sub(win + loss)?, loss };
            let searched = Verdict { mv, wdl, nodes: u32::from_le_bytes(take(&mut bytes)?).into() };
            let to = (line.len() + 1, Key::after(&position, mv));
            edges.push(Edge { searched, is_ranked: take(&mut bytes)? != [0], value: searched, to });
            queue.extend(seen.insert(to).then_some(Some((place, mv))));
        }
        theory.nodes.insert(place, Node { line, key, edges });
    }
    theory.back_up();
    bytes.is_empty().then_some(theory)
}
