//! The positions, the moves between them, and their values.

use std::collections::BTreeMap;

use crate::board::{Move, Position, Rules};
use crate::explorer::{Key, Verdict};

/// How many moves one search ranks.
pub const MOVES_PER_SEARCH: usize = 4;
/// No position lies deeper.
pub const MAX_PLIES: usize = 100;

/// A position's ply and key. With the ply in it, a line that repeats a position makes no circle.
pub type Place = (usize, u64);

pub struct Theory {
    rules: Rules,
    pub(super) nodes: BTreeMap<Place, Node>,
}

/// A position that has been searched.
pub struct Node {
    /// One way there from the empty board. It gives the orientation of the node's moves.
    pub line: Vec<Move>,
    pub(super) key: Key,
    /// Never empty. No two lead to the same place.
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    /// What a search gave.
    pub searched: Verdict,
    /// That search chose the move as one of the best, so the moves without an edge are no better.
    pub is_ranked: bool,
    /// After [`Theory::back_up`], from the end of the best line that follows.
    pub value: Verdict,
    pub to: Place,
}

impl Edge {
    /// This move's part of the nodes of the search that ranked it.
    pub(super) fn share(&self) -> u64 {
        if self.is_ranked { self.searched.nodes / MOVES_PER_SEARCH as u64 } else { 0 }
    }
}

impl Node {
    pub fn best(&self) -> &Edge {
        let order = |edge: &Edge| (edge.value.score(), edge.value.nodes, edge.to);
        (self.edges.iter())
            .fold(&self.edges[0], |best, edge| if order(edge) > order(best) { edge } else { best })
    }
}

impl Theory {
    pub fn new(rules: Rules) -> Self {
        Self { rules, nodes: BTreeMap::new() }
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The shallower first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (Place, &Node)> {
        self.nodes.iter().map(|(&place, node)| (place, node))
    }

    pub fn node(&self, place: Place) -> Option<&Node> {
        self.nodes.get(&place)
    }

    /// After legal moves from the empty board.
    pub fn position(&self, line: &[Move]) -> Position {
        position_after(self.rules, line)
    }

    /// Adds what a search found at the end of `line`. The position before that must be known.
    pub fn add(&mut self, line: &[Move], verdicts: &[Verdict]) {
        self.insert(line, verdicts.iter().map(|&verdict| (verdict, true)));
        self.link(line);
    }

    /// Makes sure that the last move of `line`, which joins two known positions, has an edge.
    pub fn link(&mut self, line: &[Move]) {
        let Some((&mv, before)) = line.split_last() else { return };
        let [from, to] = [before, line].map(|line| (line.len(), Key::of(&self.position(line)).value));
        if let (Some(parent), Some(child)) = (self.node(from), self.node(to))
            && parent.edges.iter().all(|edge| edge.to != to)
        {
            let reply = child.best().value;
            self.insert(before, [(Verdict { mv, wdl: reply.wdl.flipped(), ..reply }, false)]);
        }
    }

    /// Adds another theory under the same rules. Where both know a move, the longer search counts.
    pub fn merge(&mut self, other: &Self) {
        for node in other.nodes.values() {
            self.insert(&node.line, node.edges.iter().map(|edge| (edge.searched, edge.is_ranked)));
        }
        self.back_up();
    }

    /// Each verdict comes with whether it is ranked, and is on a legal move at the end of `line`.
    pub(super) fn insert(&mut self, line: &[Move], verdicts: impl IntoIterator<Item = (Verdict, bool)>) {
        let position = self.position(line);
        let key = Key::of(&position);
        for (verdict, is_ranked) in verdicts {
            let new_node = || Node { line: line.to_vec(), key, edges: Vec::new() };
            let node = self.nodes.entry((line.len(), key.value)).or_insert_with(new_node);
            let Some(mv) = node.key.restored(key.stored(verdict.mv)) else { continue };
            let (searched, to) =
                (Verdict { mv, ..verdict }, (line.len() + 1, Key::after(&position, verdict.mv)));
            let edge = Edge { searched, is_ranked, value: searched, to };
            let weight = |edge: &Edge| {
                (edge.searched.nodes, edge.is_ranked, edge.searched.wdl.win, edge.searched.wdl.loss)
            };
            match node.edges.iter_mut().find(|known| known.to == to) {
                Some(known) if weight(&edge) > weight(known) => *known = edge,
                Some(_) => {}
                None => node.edges.push(edge),
            }
        }
    }

    /// Gives each move that leads to a known position the value of the best reply. Call it after adding.
    pub fn back_up(&mut self) {
        let mut replies = ahash::AHashMap::<Place, Verdict>::with_capacity(self.nodes.len());
        for (&place, node) in self.nodes.iter_mut().rev() {
            for edge in &mut node.edges {
                if let Some(reply) = replies.get(&edge.to) {
                    edge.value =
                        Verdict { mv: edge.searched.mv, wdl: reply.wdl.flipped(), nodes: reply.nodes };
                }
            }
            replies.insert(place, node.best().value);
        }
    }
}

/// After legal moves from the empty board.
pub(super) fn position_after(rules: Rules, line: &[Move]) -> Position {
    let mut position = Position::new(rules);
    line.iter().for_each(|&mv| _ = position.play(mv));
    position
}
