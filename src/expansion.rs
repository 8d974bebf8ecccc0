//! Chooses what a theory should search next, by drop-out expansion.
//!
//! A line costs what both players give away along it, and a fixed amount for each ply. The cheapest unsearched
//! positions come next, so sound lines grow deep and poor ones drop out early.

use ahash::{AHashMap, AHashSet};
use anyhow::Result;

use crate::board::Move;
use crate::database::Database;
use crate::explorer::{Filter, Key, distinct_moves};
use crate::game::Game;
use crate::theory::{MAX_PLIES, Node, Place, Theory};

/// Costs are in thousandths of a point. A higher one makes the tree wider and shallower.
const PLY_COST: f64 = 10.0;
/// A line that people play costs at most half of its plies, and this for each halving of its share of the games.
const HALVING_COST: f64 = 10.0;
/// Every move of the first two plies is searched.
const FULL_PLIES: usize = 2;
/// Shards divide the positions of this ply, each with all that follows it.
const SHARD_PLY: usize = 3;

/// A search for the best of these moves.
pub struct Job {
    pub game: Game,
    pub among: Vec<Move>,
}

/// The games whose lines the theory must cover.
pub struct People {
    pub database: Database,
    pub filter: Filter,
    pub min_games: u32,
}

pub struct Planner {
    /// This shard's index from 0, and the number of shards.
    shard: (u64, u64),
    people: Option<People>,
    /// For each position that has been looked up, the moves that enough people play, with their games.
    played: AHashMap<Place, Vec<(Move, Place, u32)>>,
}

/// A position that may be searched, for the first time or for more moves. The lowest rank is the most urgent.
struct Lead {
    rank: f64,
    from: Place,
    /// `None` to search `from` itself.
    mv: Option<Move>,
    to: Place,
}

#[derive(Default)]
struct Leads {
    by_cost: Vec<Lead>,
    by_games: Vec<Lead>,
    /// Moves between known positions that have no edge yet.
    links: Vec<Vec<Move>>,
}

impl Planner {
    pub fn new(shard: (u64, u64), people: Option<People>) -> Self {
        Self { shard, people, played: AHashMap::new() }
    }

    /// At most `count` searches, each of another position; none once there is nothing left to learn. Up to half
    /// are of what people play, the commonest first.
    pub fn jobs(&mut self, theory: &mut Theory, count: usize) -> Result<Vec<Job>> {
        if theory.nodes().len() == 0 {
            return Ok(job(theory, &[], None).into_iter().collect());
        }
        theory.back_up();
        let Leads { by_cost, by_games, links } = self.leads(theory)?;
        links.iter().for_each(|line| theory.link(line));
        let (mut jobs, mut taken) = (Vec::new(), AHashSet::new());
        for (mut leads, most) in [(by_games, count.div_ceil(2)), (by_cost, count)] {
            leads.sort_by(|a, b| a.rank.total_cmp(&b.rank).then(a.to.cmp(&b.to)));
            let room = most - jobs.len();
            let fresh = leads.into_iter().filter(|lead| taken.insert(lead.to));
            let lines = fresh.filter_map(|lead| {
                Some(([&theory.node(lead.from)?.line, lead.mv.as_slice()].concat(), lead.to))
            });
            jobs.extend(lines.filter_map(|(line, to)| job(theory, &line, theory.node(to))).take(room));
        }
        Ok(jobs)
    }

    /// One pass in the order of the plies finds the cheapest way to each position.
    fn leads(&mut self, theory: &Theory) -> Result<Leads> {
        let (mut leads, mut costs, mut popular) = (Leads::default(), AHashMap::new(), AHashSet::new());
        let (shard, shards) = self.shard;
        let is_ours = |(ply, key): Place| ply <= MAX_PLIES && (ply != SHARD_PLY || key % shards == shard);
        let mut all_games = 0;
        for (from, node) in theory.nodes() {
            let Some(cost) = costs.get(&from).copied().or((from.0 == 0).then_some(0.0)) else { continue };
            let mut reach =
                |leads: &mut Vec<Lead>, links: &mut Vec<Vec<Move>>, mv, to: Place, cost: f64, rank| {
                    if !is_ours(to) {
                        return;
                    }
                    if theory.node(to).is_none() {
                        leads.push(Lead { rank, from, mv: Some(mv), to });
                    } else {
                        costs
                            .entry(to)
                            .and_modify(|known: &mut f64| *known = known.min(cost))
                            .or_insert(cost);
                        if node.edges.iter().all(|edge| edge.to != to) {
                            links.push([&node.line[..], &[mv]].concat());
                        }
                    }
                };
            let best = node.best().value;
            let cost_of = |score: f64| cost + PLY_COST + (best.score() - score).max(0.0);
            for edge in &node.edges {
                let is_proved = [best, edge.value].iter().any(|verdict| verdict.is_proved());
                if !is_proved || theory.node(edge.to).is_some() {
                    let cost = cost_of(edge.value.score());
                    reach(&mut leads.by_cost, &mut leads.links, edge.value.mv, edge.to, cost, cost);
                }
            }
            if from.0 < FULL_PLIES {
                for (mv, key) in distinct_moves(&replay(theory, &node.line)) {
                    reach(
                        &mut leads.by_cost,
                        &mut leads.links,
                        mv,
                        (from.0 + 1, key),
                        f64::INFINITY,
                        from.0 as f64,
                    );
                }
            } else if !best.is_proved() {
                let ranked = node.edges.iter().filter(|edge| edge.is_ranked);
                let rest = ranked.map(|edge| edge.searched.score()).fold(f64::INFINITY, f64::min);
                leads.by_cost.push(Lead { rank: cost_of(rest), from, mv: None, to: from });
            }
            if from.0 == 0 || popular.contains(&from) {
                let played = self.played(theory, from, node)?;
                all_games = all_games.max(played.iter().map(|&(_, _, games)| games).sum());
                for &(mv, to, games) in played {
                    let halvings = (f64::from(all_games) / f64::from(games)).log2();
                    let cost = PLY_COST / 2.0 * to.0 as f64 + HALVING_COST * halvings;
                    reach(&mut leads.by_games, &mut leads.links, mv, to, cost, -f64::from(games));
                    popular.insert(to);
                }
            }
        }
        Ok(leads)
    }

    fn played(&mut self, theory: &Theory, place: Place, node: &Node) -> Result<&[(Move, Place, u32)]> {
        let Some(People { database, filter, min_games }) = &self.people else { return Ok(&[]) };
        if !self.played.contains_key(&place) {
            let position = theory.position(&node.line);
            let moves = database.explore(&position, filter)?.moves.into_iter();
            let moves =
                moves.map(|(mv, count)| (mv, (place.0 + 1, Key::after(&position, mv)), count.games()));
            self.played.insert(place, moves.filter(|(_, _, games)| games >= min_games).collect());
        }
        Ok(&self.played[&place])
    }
}

fn replay(theory: &Theory, line: &[Move]) -> Game {
    let mut game = Game::new(theory.rules());
    line.iter().for_each(|&mv| game.play(mv).expect("a theory holds only legal moves"));
    game
}

/// `None` if the position has no move that `known` lacks.
fn job(theory: &Theory, line: &[Move], known: Option<&Node>) -> Option<Job> {
    let game = replay(theory, line);
    let is_new = |key: u64| known.is_none_or(|node| node.edges.iter().all(|edge| edge.to.1 != key));
    let among: Vec<_> =
        distinct_moves(&game).into_iter().filter(|&(_, key)| is_new(key)).map(|(mv, _)| mv).collect();
    (!among.is_empty()).then_some(Job { game, among })
}
