//! Writes a tree as a theory file, and takes one up again to grow it.

use std::collections::VecDeque;

use ahash::{AHashMap, AHashSet};

use super::book::{Book, TheoryError};
use super::layout::{Entry, MAGIC, Stored, VERSION, write_rules};
use super::tree::{Edge, MAX_PLIES, Node, Place, Theory};
use crate::explorer::{Key, Verdict};

/// In thousandths of a point. Nodes that went into a move further below the best are no depth: an ordinary search
/// refutes such moves for next to nothing.
const PLAYABLE: f64 = 30.0;

impl Theory {
    /// The file holds backed-up values, so this backs them up first.
    pub fn encode(&mut self) -> Vec<u8> {
        self.back_up();
        let (count, efforts) = (self.nodes.len() as u32, self.efforts());
        let head =
            [MAGIC.as_bytes(), &VERSION.to_le_bytes(), &write_rules(&self.rules()), &count.to_le_bytes()];
        let (mut bytes, mut moves, mut first_move) = (head.concat(), Vec::new(), 0);
        let mut nodes: Vec<_> = self.nodes().collect();
        nodes.sort_unstable_by_key(|&((ply, key), _)| (key, ply));
        for (place @ (ply, key), node) in nodes {
            let Verdict { wdl, nodes, .. } = node.best().value;
            Entry { key, ply: ply as u8, first_move, wdl, nodes, effort: efforts[&place] }.write(&mut bytes);
            for &Edge { searched, is_ranked, .. } in &node.edges {
                let searched = Verdict { mv: node.key.stored(searched.mv), ..searched };
                Stored { searched, is_ranked }.write(&mut moves);
            }
            first_move += node.edges.len() as u32;
        }
        bytes.append(&mut moves);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The nodes spent on playable moves from each position on. The moves that lead to a position share them, so
    /// that no transposition counts a search twice.
    fn efforts(&self) -> AHashMap<Place, u64> {
        let (mut ways, mut efforts) = (AHashMap::<Place, u64>::new(), AHashMap::new());
        for edge in self.nodes.values().flat_map(|node| &node.edges) {
            *ways.entry(edge.to).or_default() += 1;
        }
        for (&place, node) in self.nodes.iter().rev() {
            let least = node.best().value.score() - PLAYABLE;
            let playable = node.edges.iter().filter(|edge| edge.value.score() >= least);
            let sum: u64 = playable.map(|edge| edge.share() + efforts.get(&edge.to).unwrap_or(&0)).sum();
            efforts.insert(place, sum / ways.get(&place).unwrap_or(&1));
        }
        efforts
    }

    /// Walks the book from the empty board, which finds a line to each position.
    pub fn from_book(book: &Book) -> Result<Self, TheoryError> {
        let mut theory = Self::new(book.rules());
        let (mut queue, mut seen) = (VecDeque::from([Vec::new()]), AHashSet::new());
        while let Some(line) = queue.pop_front() {
            let position = theory.position(&line);
            let is_here =
                |(ply, edges): &(usize, Vec<_>)| *ply == line.len() && *ply <= MAX_PLIES && !edges.is_empty();
            let Some((ply, edges)) = book.edges(&position, line.len()).filter(is_here) else { continue };
            let (key, edges) = (Key::of(&position), Vec::from_iter(edges.into_iter().map(|(edge, _)| edge)));
            let fresh = edges.iter().filter(|edge| seen.insert(edge.to));
            queue.extend(fresh.map(|edge| [&line[..], &[edge.searched.mv]].concat()));
            theory.nodes.insert((ply, key.value), Node { line, key, edges });
        }
        if theory.nodes.len() == book.positions() { Ok(theory) } else { Err(TheoryError::Damaged) }
    }
}
