//! The positions, the moves between them, and their values.

use std::collections::BTreeMap;

use crate::board::{Color, Move, Opening, Position, Rules};
use crate::explorer::{Key, Verdict, simplest_image};
use crate::notation::ptn::opening_name;
use crate::notation::write_komi;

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
        let mut position = Position::new(self.rules);
        line.iter().for_each(|&mv| _ = position.play(mv));
        position
    }

    /// The known moves of a position under the theory's rules, in its own orientation, best first.
    pub fn verdicts(&self, position: &Position) -> Vec<Verdict> {
        let key = Key::of(position);
        let mut plies = std::iter::once(position.ply() as usize).chain(0..=MAX_PLIES);
        let Some(node) = plies.find_map(|ply| self.node((ply, key.value))) else { return Vec::new() };
        let turned = |edge: &Edge| {
            let mv = key.restored(node.key.stored(edge.value.mv))?;
            Some(Verdict { mv: simplest_image(position, mv), ..edge.value })
        };
        let mut verdicts: Vec<_> = [node.best()].into_iter().chain(&node.edges).filter_map(turned).collect();
        verdicts.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let mut seen = ahash::AHashSet::new();
        verdicts.retain(|verdict| seen.insert(verdict.mv));
        verdicts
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

    /// The `count` pairs of first plies that give away the least, each played on with the best moves as far as the
    /// theory goes, and with the verdict on White's next move.
    pub fn main_lines(&self, count: usize) -> Vec<(Vec<Move>, Verdict)> {
        let choices = |line: &[Move]| {
            let verdicts = self.verdicts(&self.position(line));
            let best = verdicts.first().map_or(0.0, Verdict::score);
            verdicts.into_iter().map(move |verdict| (verdict, best - verdict.score()))
        };
        let mut pairs = Vec::new();
        for (first, first_loss) in choices(&[]) {
            pairs.extend(choices(&[first.mv]).map(|(second, loss)| (first_loss + loss, first.mv, second)));
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let play_on = |(_, first, second): (f64, Move, Verdict)| {
            let mut line = vec![first, second.mv];
            while let Some((best, _)) = choices(&line).next().filter(|_| line.len() <= MAX_PLIES) {
                line.push(best.mv);
            }
            (line, Verdict { wdl: second.wdl.flipped(), ..second })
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
