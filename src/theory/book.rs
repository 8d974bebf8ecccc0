//! Looks positions up in a theory file by binary search, so that opening one costs only its checksum.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use super::layout::{ENTRY_BYTES, Entry, MAGIC, MOVE_BYTES, Stored, VERSION, read_rules, take};
use super::tree::{Edge, MAX_PLIES, position_after};
use crate::board::{Color, Move, Opening, Position, Rules};
use crate::explorer::{Key, Verdict, simplest_image};
use crate::notation::ptn::opening_name;
use crate::notation::write_komi;

const MAX_MEGABYTES: u64 = 256;

#[derive(Debug, thiserror::Error)]
pub enum TheoryError {
    #[error(transparent)]
    Read(#[from] io::Error),
    #[error("it is not a theory file")]
    NotTheory,
    #[error("it is a theory file of version {0}, and this Waystone reads version {VERSION}")]
    Version(u32),
    #[error("it is larger than the limit of {MAX_MEGABYTES} MB")]
    TooLarge,
    #[error("it is damaged or cut short")]
    Damaged,
}

pub struct Book {
    rules: Rules,
    bytes: Cow<'static, [u8]>,
    entries: Range<usize>,
    moves: Range<usize>,
}

/// A move of a position that the theory knows.
#[derive(Clone, Copy)]
pub struct Known {
    pub verdict: Verdict,
    /// The nodes that were spent on the move, and on good play after it.
    pub effort: u64,
}

impl Book {
    pub fn read(source: impl Read) -> Result<Self, TheoryError> {
        let (mut bytes, mut source) = (Vec::new(), source.take(MAGIC.len() as u64));
        source.read_to_end(&mut bytes)?;
        source.set_limit(if bytes == MAGIC.as_bytes() { MAX_MEGABYTES << 20 } else { 0 });
        source.read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_MEGABYTES << 20 {
            Err(TheoryError::TooLarge)
        } else {
            Self::new(bytes.into())
        }
    }

    pub fn new(bytes: Cow<'static, [u8]>) -> Result<Self, TheoryError> {
        let mut rest = bytes.strip_prefix(MAGIC.as_bytes()).ok_or(TheoryError::NotTheory)?;
        match take(&mut rest).map(u32::from_le_bytes).ok_or(TheoryError::Damaged)? {
            VERSION => {}
            other => return Err(TheoryError::Version(other)),
        }
        let mut parts = || {
            let (body, checksum) = bytes.split_last_chunk()?;
            let (rules, count) = (read_rules(take(&mut rest)?)?, u32::from_le_bytes(take(&mut rest)?));
            let start = bytes.len() - rest.len();
            let middle = (count as usize).checked_mul(ENTRY_BYTES)?.checked_add(start)?;
            let is_whole = middle <= body.len() && crc32fast::hash(body).to_le_bytes() == *checksum;
            is_whole.then_some((rules, start..middle, middle..body.len()))
        };
        let (rules, entries, moves) = parts().ok_or(TheoryError::Damaged)?;
        Ok(Self { rules, bytes, entries, moves })
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whether games under these rules can use it. The draw rule makes no difference to an opening.
    pub fn suits(&self, rules: &Rules) -> bool {
        self.rules.with_draw_rule(rules.draw_rule()) == *rules
    }

    fn entries(&self) -> &[[u8; ENTRY_BYTES]] {
        self.bytes[self.entries.clone()].as_chunks().0
    }

    pub fn positions(&self) -> usize {
        self.entries().len()
    }

    /// Those of the deepest position.
    pub fn plies(&self) -> u8 {
        self.entries().iter().filter_map(Entry::read).map(|entry| entry.ply).max().unwrap_or(0)
    }

    /// A position with its moves: at this ply if it is known there, and otherwise at its first.
    fn find(&self, key: u64, ply: usize) -> Option<(Entry, &[[u8; MOVE_BYTES]])> {
        let (entries, moves) = (self.entries(), self.bytes[self.moves.clone()].as_chunks().0);
        let first = entries.partition_point(|entry| Entry::read(entry).is_some_and(|entry| entry.key < key));
        let read = |at: usize| Entry::read(entries.get(at)?);
        let same = (first..).map_while(|at| Some((at, read(at).filter(|entry| entry.key == key)?)));
        let (at, entry) = same.take(MAX_PLIES + 1).min_by_key(|(_, entry)| usize::from(entry.ply) != ply)?;
        let end = read(at + 1).map_or(moves.len(), |next| next.first_move as usize);
        let moves = moves.get(entry.first_move as usize..end)?;
        Some((entry, moves))
    }

    /// The ply at which the theory knows a position, and its legal moves there, each with the effort below it.
    pub(super) fn edges(&self, position: &Position, ply: usize) -> Option<(usize, Vec<(Edge, u64)>)> {
        let key = Key::of(position);
        let (entry, moves) = self.find(key.value, ply).filter(|_| position.outcome().is_none())?;
        let (ply, mut edges) = (usize::from(entry.ply), Vec::<(Edge, u64)>::new());
        for bytes in moves {
            let Stored { searched, is_ranked } = Stored::read(bytes)?;
            let mv = key.restored(searched.mv).filter(|&mv| position.is_legal(mv))?;
            let (searched, to) = (Verdict { mv, ..searched }, (ply + 1, Key::after(position, mv)));
            if edges.iter().any(|(edge, _)| edge.to == to) {
                return None;
            }
            let reply = self.find(to.1, to.0).filter(|(reply, _)| usize::from(reply.ply) == to.0);
            let (value, below) = reply.map_or((searched, 0), |(reply, _)| {
                (Verdict { mv, wdl: reply.wdl.flipped(), nodes: reply.nodes }, reply.effort)
            });
            edges.push((Edge { searched, is_ranked, value, to }, below));
        }
        Some((ply, edges))
    }

    /// The moves of a position under the theory's rules, in its own orientation, best first.
    pub fn known(&self, position: &Position) -> Vec<Known> {
        let mut moves = Vec::<Known>::new();
        for (edge, below) in self.edges(position, position.ply() as usize).unwrap_or_default().1 {
            let verdict = Verdict { mv: simplest_image(position, edge.value.mv), ..edge.value };
            let order = |verdict: &Verdict| (verdict.score(), verdict.nodes);
            let place = moves.partition_point(|other| order(&other.verdict) >= order(&verdict));
            moves.insert(place, Known { verdict, effort: edge.share() + below });
        }
        moves
    }

    pub fn verdicts(&self, position: &Position) -> Vec<Verdict> {
        self.known(position).iter().map(|known| known.verdict).collect()
    }

    /// The best moves from a position, as far as the theory goes.
    pub fn best_line(&self, mut position: Position) -> Vec<Move> {
        let next = || {
            let mv = self.known(&position).first()?.verdict.mv;
            position.play(mv);
            Some(mv)
        };
        std::iter::from_fn(next).take(MAX_PLIES).collect()
    }

    /// The `count` pairs of first plies that give away the least, each played on with the best moves, and with the
    /// verdict on White's next move.
    pub fn main_lines(&self, count: usize) -> Vec<(Vec<Move>, Verdict)> {
        let after = |line: &[Move]| position_after(self.rules, line);
        let choices = |line: &[Move]| {
            let verdicts = self.verdicts(&after(line));
            let best = verdicts.first().map_or(0.0, Verdict::score);
            verdicts.into_iter().map(move |verdict| (verdict, best - verdict.score()))
        };
        let mut pairs = Vec::new();
        for (first, first_loss) in choices(&[]) {
            pairs.extend(choices(&[first.mv]).map(|(second, loss)| (first_loss + loss, first.mv, second)));
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let play_on = |(_, first, second): (f64, Move, Verdict)| {
            let pair = [first, second.mv];
            (
                [&pair[..], &self.best_line(after(&pair))].concat(),
                Verdict { wdl: second.wdl.flipped(), ..second },
            )
        };
        pairs.into_iter().take(count).map(play_on).collect()
    }
}

/// Such as `6x6, komi 2`. Rules that give the same words share their theory.
pub fn describe(rules: &Rules) -> String {
    let mut text = format!("{0}x{0}, komi {1}", rules.size(), write_komi(rules.half_komi()));
    if rules.opening() != Opening::Swap {
        text += &format!(", {}", opening_name(rules.opening()));
    }
    if !rules.has_standard_reserves() {
        let [white, black] = Color::ALL.map(|color| rules.reserve(color));
        text += &format!(", pieces {}+{} and {}+{}", white.stones, white.caps, black.stones, black.caps);
    }
    text
}
