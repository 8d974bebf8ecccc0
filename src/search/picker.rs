//! Hands out a node's moves best first, in stages, doing the work of each only when it is reached.
//!
//! A key holds a rank in its high half and a move in its low half, so the largest key is the best move.

use super::history::{History, Recent};
use super::shortlists::{self, Shortlist, Shortlists};
use crate::board::{Move, Position};
use crate::cpu::Tier;
use crate::eval::{Evaluator, MoveSink, Outlook};

/// One ply's moves. The buffer is kept from node to node.
#[derive(Default)]
pub struct Picker {
    stage: Stage,
    /// The table's move and the killer.
    hints: [Option<Move>; 2],
    /// With history, and padded to whole vectors.
    shortlist: [u32; 16],
    /// Every candidate, if they have been ranked at this node.
    keys: Keys,
    best_key: u32,
    last_key: u32,
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    TableMove,
    Killer,
    MakeShortlist,
    Shortlist,
    RankRest,
    Rest,
}

pub struct Pick {
    pub mv: Move,
    /// How far the move ranks below the best one, in prior units.
    pub rank_gap: i32,
}

/// What a picker reads.
pub struct Sources<'a> {
    pub position: &'a Position,
    pub recent: Recent,
    pub evaluator: &'a Evaluator,
    pub history: &'a History,
    pub shortlists: &'a mut Shortlists,
}

#[derive(Default)]
struct Keys(Vec<u32>);

impl MoveSink for Keys {
    #[inline(always)]
    fn add(&mut self, mv: Move, prior: i32) {
        self.0.push(((prior + 0x8000) as u32) << 16 | mv.bits() as u32);
    }
}

impl Picker {
    /// The hints need not be legal.
    #[inline(always)]
    pub fn start(&mut self, table_move: Move, killer: Move) {
        self.stage = Stage::TableMove;
        self.hints = [Some(table_move), (killer != table_move).then_some(killer)];
    }

    /// Under a threat, moves that cannot answer it are left out.
    #[inline(always)]
    pub fn next<T: Tier>(&mut self, tier: T, sources: &mut Sources<'_>) -> Option<Pick> {
        loop {
            let key = match self.stage {
                Stage::TableMove | Stage::Killer => {
                    let first = matches!(self.stage, Stage::TableMove);
                    self.stage = if first { Stage::Killer } else { Stage::MakeShortlist };
                    match self.hints[!first as usize] {
                        Some(mv) if mv != Move::NONE && sources.position.is_legal(mv) => {
                            return Some(Pick { mv, rank_gap: 0 });
                        }
                        _ => continue,
                    }
                }
                Stage::MakeShortlist => {
                    self.make_shortlist(tier, sources);
                    continue;
                }
                Stage::Shortlist => match largest_below(&self.shortlist, self.last_key) {
                    0 if self.shortlist[shortlists::LENGTH - 1] == 0 => return None,
                    0 => {
                        self.stage = Stage::RankRest;
                        continue;
                    }
                    key => key,
                },
                Stage::RankRest => {
                    self.rank_rest(tier, sources);
                    continue;
                }
                Stage::Rest => match largest_below(&self.keys.0, self.last_key) {
                    0 => return None,
                    key => key,
                },
            };
            (self.best_key, self.last_key) = (self.best_key.max(key), key);
            let mv = Move::from_bits(key as u16);
            if !self.hints.contains(&Some(mv)) {
                return Some(Pick { mv, rank_gap: ((self.best_key - key) >> 16) as i32 });
            }
        }
    }

    #[inline(always)]
    fn make_shortlist<T: Tier>(&mut self, tier: T, sources: &mut Sources<'_>) {
        self.keys.0.clear();
        (self.best_key, self.last_key, self.shortlist) = (0, u32::MAX, [0; 16]);
        // The classic priors are cheap, and too rough to choose a shortlist without history.
        if !sources.evaluator.has_network() {
            self.stage = Stage::RankRest;
            return;
        }
        self.stage = Stage::Shortlist;
        let list = match sources.shortlists.get(sources.position.key()) {
            Some(list) => list,
            None => {
                self.rank_all(tier, sources);
                let (mut list, mut ceiling): (Shortlist, _) = ([0; shortlists::LENGTH], u32::MAX);
                for key in &mut list {
                    ceiling = largest_below(&self.keys.0, ceiling);
                    *key = ceiling;
                }
                sources.shortlists.put(sources.position.key(), list);
                list
            }
        };
        for (index, &key) in list.iter().enumerate() {
            self.shortlist[index] = with_history(key, sources);
        }
    }

    #[inline(always)]
    fn rank_rest<T: Tier>(&mut self, tier: T, sources: &Sources<'_>) {
        (self.stage, self.last_key) = (Stage::Rest, u32::MAX);
        if self.keys.0.is_empty() {
            self.rank_all(tier, sources);
        }
        // A stored shortlist may have been ranked after another move, so it is matched by move, not by key.
        let listed = if self.shortlist[0] == 0 { &[] } else { &self.shortlist[..shortlists::LENGTH] };
        for key in &mut self.keys.0 {
            let tried = listed.iter().fold(false, |tried, &other| tried | (other as u16 == *key as u16));
            *key = if tried { 0 } else { with_history(*key, sources) };
        }
    }

    #[inline(always)]
    fn rank_all<T: Tier>(&mut self, tier: T, sources: &Sources<'_>) {
        rank(tier, sources, &mut self.keys);
        // Whole vectors spare each pass over the keys its scalar tail.
        self.keys.0.resize(self.keys.0.len().next_multiple_of(8), 0);
    }
}

fn rank<T: Tier>(tier: T, sources: &Sources<'_>, keys: &mut Keys) {
    let Sources { position, evaluator, recent, .. } = *sources;
    tier.run(
        #[inline(always)]
        || {
            let outlook = Outlook::of(tier, position, recent[0]);
            evaluator.rank(tier, position, &outlook, position.candidate_zones(tier, outlook.threat), keys);
        },
    );
}

#[inline(always)]
fn with_history(key: u32, sources: &Sources<'_>) -> u32 {
    let bonus =
        sources.history.score(sources.position.to_move(), sources.recent, Move::from_bits(key as u16));
    if key == 0 { 0 } else { key.wrapping_add_signed(bonus << 16) }
}

/// 0 if there is none. The subtraction wraps the other keys to the bottom, which leaves one pass
/// that the compiler vectorises.
#[inline(always)]
fn largest_below(keys: &[u32], ceiling: u32) -> u32 {
    let mut lanes = [0; 8];
    for chunk in keys.as_chunks::<8>().0 {
        for lane in 0..8 {
            lanes[lane] = chunk[lane].wrapping_sub(ceiling).max(lanes[lane]);
        }
    }
    let key = lanes.into_iter().fold(0, u32::max).wrapping_add(ceiling);
    if key < ceiling { key } else { 0 }
}
