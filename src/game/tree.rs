//! A game's main line and branches as one tree of moves, in which lines are added, promoted and deleted.

use ahash::AHashMap;

use crate::board::Move;
use crate::notation::ptn::{Branch, Ply, PtnGame, Variation};

/// A position of a [`Tree`].
pub type NodeId = usize;

const START: NodeId = 0;

pub struct Tree {
    /// Without the moves. A branch that joins nothing stays in it as it was.
    record: PtnGame,
    nodes: Vec<Node>,
    /// Where the main line ends. Moves from here are a branch, and no part of the game.
    end: NodeId,
}

#[derive(Default)]
struct Node {
    /// The move that leads here. The start has none.
    ply: Option<Ply>,
    parent: NodeId,
    /// The first carries the line on, and the others branch off it.
    children: Vec<NodeId>,
    result: Option<String>,
}

/// A run of moves that leaves the main line or an earlier run.
pub struct Line {
    /// Its index among the lines. `None` is the main line.
    pub parent: Option<usize>,
    /// The moves from the start of the game to where it leaves.
    pub before: Vec<Move>,
    pub nodes: Vec<NodeId>,
}

impl Tree {
    /// Branches with the same moves become one. A name that someone gave a branch becomes a comment.
    pub fn new(mut record: PtnGame) -> Self {
        let (first_ply, result) = (record.first_ply(), record.tag("Result").map(str::to_owned));
        let (plies, branches) =
            (std::mem::take(&mut record.main.plies), std::mem::take(&mut record.branches));
        let mut tree = Self { record, nodes: vec![Node::default()], end: START };
        let main = tree.graft(START, plies);
        tree.end = main[main.len() - 1];
        tree.nodes[tree.end].result = tree.record.main.result.clone().or(result);

        // By label: the ply at which each line starts, and its nodes from the one that it leaves.
        let mut known = AHashMap::from_iter([(String::new(), (first_ply, main))]);
        for mut branch in branches {
            let (parent, name) = branch.label.rsplit_once('/').unwrap_or(("", &branch.label));
            let from = known.get(parent).and_then(|(start, nodes)| {
                nodes.get(branch.first_ply.checked_sub(*start)? as usize).copied()
            });
            let (Some(from), Some(first)) = (from, branch.variation.plies.first_mut()) else {
                tree.record.branches.push(branch);
                continue;
            };
            let name =
                name.contains(|c: char| !c.is_ascii_digit() && !"wb-".contains(c)).then(|| name.to_owned());
            first.comments.splice(..0, name.into_iter().chain(branch.variation.comments));
            let nodes = tree.graft(from, branch.variation.plies);
            let last = &mut tree.nodes[nodes[nodes.len() - 1]];
            last.result = last.result.take().or(branch.variation.result);
            known.insert(branch.label, (branch.first_ply, nodes));
        }
        tree
    }

    /// Returns `from` and the node after each ply.
    fn graft(&mut self, from: NodeId, plies: Vec<Ply>) -> Vec<NodeId> {
        let mut nodes = vec![from];
        for ply in plies {
            let node = self.add(nodes[nodes.len() - 1], ply.mv);
            let kept = self.ply_mut(node);
            kept.comments.extend(ply.comments);
            kept.doubled |= ply.doubled;
            if kept.marks.is_empty() {
                kept.marks = ply.marks;
            }
            nodes.push(node);
        }
        nodes
    }

    fn child(&self, node: NodeId, mv: Move) -> Option<NodeId> {
        self.nodes[node].children.iter().copied().find(|&child| self.ply(child).mv == mv)
    }

    fn add(&mut self, parent: NodeId, mv: Move) -> NodeId {
        self.child(parent, mv).unwrap_or_else(|| {
            let node = self.nodes.len();
            self.nodes.push(Node { ply: Some(mv.into()), parent, ..Node::default() });
            self.nodes[parent].children.push(node);
            node
        })
    }

    /// Adds those of `moves` that the tree lacks, and returns the node after each.
    pub fn play(&mut self, moves: &[Move]) -> Vec<NodeId> {
        let nodes = self.graft(START, moves.iter().map(|&mv| mv.into()).collect());
        // PTN has no branch without a main line.
        if self.end == START {
            self.end = nodes[nodes.len() - 1];
        }
        nodes[1..].to_vec()
    }

    /// The node after `moves`.
    pub fn find(&self, moves: &[Move]) -> Option<NodeId> {
        moves.iter().try_fold(START, |node, &mv| self.child(node, mv))
    }

    /// The move that leads to any node but the start.
    pub fn ply(&self, node: NodeId) -> &Ply {
        self.nodes[node].ply.as_ref().expect("a node after a move")
    }

    pub fn ply_mut(&mut self, node: NodeId) -> &mut Ply {
        self.nodes[node].ply.as_mut().expect("a node after a move")
    }

    pub fn comments_mut(&mut self, node: NodeId) -> &mut Vec<String> {
        self.nodes[node].ply.as_mut().map_or(&mut self.record.main.comments, |ply| &mut ply.comments)
    }

    /// From `node` back to the first move.
    fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent))
            .take_while(|&node| node != START)
    }

    /// The nodes of the main line, in order.
    pub fn main_line(&self) -> Vec<NodeId> {
        let mut nodes: Vec<NodeId> = self.ancestry(self.end).collect();
        nodes.reverse();
        nodes
    }

    /// `node`, and what carries its line on.
    fn line_from(&self, node: NodeId) -> Vec<NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].children.first().copied()).collect()
    }

    fn last_from(&self, node: NodeId) -> NodeId {
        self.line_from(node).pop().unwrap_or(node)
    }

    /// Makes the branch that holds `node` change places with the line that it leaves.
    pub fn promote(&mut self, node: NodeId) {
        let branches_off = |&node: &NodeId| {
            let parent = self.nodes[node].parent;
            parent == self.end || self.nodes[parent].children[0] != node
        };
        let Some(first) = self.ancestry(node).find(branches_off) else { return };
        let parent = self.nodes[first].parent;
        self.nodes[parent].children.sort_by_key(|&child| child != first);
        if parent == START || self.ancestry(self.end).any(|node| node == parent) {
            self.end = self.last_from(first);
        }
    }

    /// Removes the move that leads to `node`, and all that follows it. Its first alternative takes its place.
    pub fn delete(&mut self, node: NodeId) {
        let parent = self.nodes[node].parent;
        self.nodes[parent].children.retain(|&child| child != node);
        if self.ancestry(self.end).any(|main| main == node) {
            self.end = self.last_from(parent);
        }
    }

    /// Every branch, each followed by its own.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let alternatives = |nodes: &[NodeId], line: Option<usize>| {
            let others = |&node: &NodeId| &self.nodes[node].children[usize::from(node != self.end)..];
            let forks = nodes.iter().filter(|&&node| !self.nodes[node].children.is_empty());
            forks.flat_map(others).rev().map(|&first| (line, first)).collect::<Vec<_>>()
        };
        let mut waiting = alternatives(&[vec![START], self.main_line()].concat(), None);
        (0..).map_while(move |index| {
            let (parent, first) = waiting.pop()?;
            let mut before: Vec<Move> = self.ancestry(first).skip(1).map(|node| self.ply(node).mv).collect();
            before.reverse();
            let nodes = self.line_from(first);
            waiting.extend(alternatives(&nodes, Some(index)));
            Some(Line { parent, before, nodes })
        })
    }

    /// With the branches labelled as PTN Ninja does.
    pub fn to_ptn(&self) -> PtnGame {
        let variation = |nodes: &[NodeId]| Variation {
            comments: Vec::new(),
            plies: nodes.iter().map(|&node| self.ply(node).clone()).collect(),
            result: nodes.last().and_then(|&node| self.nodes[node].result.clone()),
        };
        let (mut record, first_ply) = (self.record.clone(), self.record.first_ply());
        record.main.plies = variation(&self.main_line()).plies;
        record.main.result = None;
        match &self.nodes[self.end].result {
            Some(result) => record.set_result(result),
            None => record.tags.retain(|tag| !tag.name.eq_ignore_ascii_case("Result")),
        }
        let (mut branches, mut serials) = (Vec::<Branch>::new(), AHashMap::new());
        for Line { parent, before, nodes } in self.lines() {
            let (mut variation, mut ply) = (variation(&nodes), first_ply + before.len() as u32);
            // A branch stands in place of a move, so one that plays on repeats the last.
            if self.nodes[nodes[0]].parent == self.end {
                variation
                    .plies
                    .insert(0, Ply { doubled: self.ply(self.end).doubled, ..self.ply(self.end).mv.into() });
                ply -= 1;
            }
            let prefix = parent.map_or(String::new(), |parent| format!("{}/", branches[parent].label));
            let stem = format!("{prefix}{}{}", ply / 2 + 1, ["w", "b"][ply as usize % 2]);
            let serial = serials.entry(stem.clone()).and_modify(|serial| *serial += 1).or_insert(1);
            branches.push(Branch { label: format!("{stem}{serial}"), first_ply: ply, variation });
        }
        record.branches.splice(..0, branches);
        record
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::{Move, PtnGame, Tree};

    fn moves(text: &str) -> Vec<Move> {
        text.split_whitespace().map(|mv| mv.parse().unwrap()).collect()
    }

    fn body(tree: &Tree) -> String {
        tree.to_ptn()
            .to_string()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace("[Size \"5\"] ", "")
    }

    #[test]
    fn lines_are_added_promoted_and_deleted_with_their_words() {
        let text = "[Size \"5\"] 1. a1 e5 2. c3! {good} 1-0\n\n{My idea}\n2. b2 b3";
        let mut tree = Tree::new(text.parse().unwrap());
        tree.play(&moves("a1 e5 c3 d3"));
        let nested = tree.play(&moves("a1 e5 b2 c2"))[3];
        let added = "[Result \"1-0\"] 1. a1 e5 2. c3! {good} 1-0 {2w1} 2. b2 {My idea} b3 {2w1/2b1} 2. -- c2 {2w2} 2. c3 d3";
        assert_eq!(body(&tree), added);
        assert_eq!(body(&Tree::new(tree.to_ptn())), added);

        tree.promote(nested);
        tree.promote(nested);
        assert_eq!(body(&tree), "1. a1 e5 2. b2 {My idea} c2 {2w1} 2. c3! {good} d3 {2b1} 2. -- b3");
        tree.delete(nested);
        assert_eq!(body(&tree), "1. a1 e5 2. b2 {My idea} b3 {2w1} 2. c3! {good} d3");
    }

    #[test]
    fn any_tree_survives_being_written_and_read() {
        let (mut rng, choices) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), moves("a1 b2 c3"));
        for start in ["[Size \"5\"]", "[TPS \"x5/x5/x5/x5/x3,1,2 2 7\"]"] {
            let mut tree = Tree::new(start.parse().unwrap());
            for step in 0..300 {
                let path: Vec<Move> =
                    (0..rng.random_range(1..6)).map(|_| *choices.choose(&mut rng).unwrap()).collect();
                let node = tree.play(&path)[path.len() - 1];
                tree.comments_mut(node).push(format!("note {step}"));
                match rng.random_range(0..4) {
                    0 => tree.delete(node),
                    1 => tree.promote(node),
                    _ => {}
                }
                let written = tree.to_ptn().to_string();
                let again = Tree::new(written.parse::<PtnGame>().unwrap());
                assert_eq!(again.to_ptn().to_string(), written);
                assert_eq!(again.find(&path).is_some(), tree.find(&path).is_some());
            }
        }
    }
}
