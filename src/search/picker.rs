//! The staged move picker: hands out a node's moves best first, doing each stage's work only when it is reached.

use super::Parameters;
use super::history::{History, Recent};
use super::policy_cache::{self, PolicyCache};
use super::selection::{self, BEST, best_below};
use crate::board::{Move, Position};
use crate::cpu::Tier;
use crate::eval::{Evaluator, Ranked, RoadFeatures};

/// A move that ranks within this of the best one is its rival.
const RIVALRY: i32 = 512;
const USUAL_CROWDING: i32 = 250;

/// One ply's moves. The buffer is kept from node to node.
#[derive(Default)]
pub struct Picker {
    stage: Stage,
    /// The transposition table's move, and the killer move or a countermove.
    hints: [Option<Move>; 2],
    /// The moves with the best priors, with their history added.
    shortlist: [Ranked; BEST],
    /// Every candidate, if they have been ranked at this node.
    moves: Vec<Ranked>,
    best: Ranked,
    last: Ranked,
    /// How many and how close the best move's rivals are, beside the usual. Each is then the less likely to cut off.
    pub crowding: i32,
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
    pub road_features: &'a mut Option<RoadFeatures>,
    pub recent: Recent,
    pub depth: i32,
    /// The killer move of two plies up, or `Move::NONE`.
    pub earlier_killer: Move,
    pub evaluator: &'a mut Evaluator,
    pub history: &'a History,
    pub parameters: &'a Parameters,
    pub policy_cache: &'a mut PolicyCache,
}

impl Picker {
    /// The hints need not be legal.
    #[inline(always)]
    pub fn start(&mut self, table_move: Move, killer: Move) {
        (self.stage, self.crowding) = (Stage::TableMove, 0);
        self.hints = [Some(table_move), (killer != table_move).then_some(killer)];
    }

    /// Measures later gaps from the next move, as those before it all lose.
    #[inline(always)]
    pub fn forget_best(&mut self) {
        self.best = Ranked::NONE;
    }

    /// Under a threat, moves that cannot answer it are left out.
    #[inline(always)]
    pub fn next<T: Tier>(&mut self, tier: T, sources: &mut Sources<'_>) -> Option<Pick> {
        loop {
            let next = match self.stage {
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
                Stage::Shortlist => match best_below(&self.shortlist, self.last) {
                    Ranked::NONE if self.shortlist[policy_cache::LENGTH - 1] == Ranked::NONE => return None,
                    Ranked::NONE => {
                        self.stage = Stage::RankRest;
                        continue;
                    }
                    next => next,
                },
                Stage::RankRest => {
                    self.rank_rest(tier, sources);
                    continue;
                }
                Stage::Rest => match best_below(&self.moves, self.last) {
                    Ranked::NONE => return None,
                    next => next,
                },
            };
            (self.best, self.last) = (self.best.max(next), next);
            if !self.hints.contains(&Some(next.mv())) {
                return Some(Pick { mv: next.mv(), rank_gap: ((self.best.0 - next.0) >> 16) as i32 });
            }
        }
    }

    #[inline(always)]
    fn make_shortlist<T: Tier>(&mut self, tier: T, sources: &mut Sources<'_>) {
        self.moves.clear();
        (self.best, self.last, self.shortlist) = (Ranked::NONE, Ranked(u32::MAX), [Ranked::NONE; BEST]);
        self.stage = Stage::Shortlist;
        let list = match sources.policy_cache.get(sources.position.key()) {
            Some(list) => list,
            None => {
                rank(tier, sources, &mut self.moves);
                let best = tier.run(
                    #[inline(always)]
                    || selection::best(tier, &self.moves),
                );
                let list = std::array::from_fn(|index| best[index]);
                sources.policy_cache.put(sources.position.key(), list);
                list
            }
        };
        let closeness = |rival: &Ranked| (RIVALRY - list[0].prior() + rival.prior()).max(0);
        self.crowding = list[1..8].iter().map(closeness).sum::<i32>() / 4 - USUAL_CROWDING;

        let (parameters, us) = (sources.parameters, sources.position.to_move());
        let history = sources.history.after(us, sources.recent);
        let [countermove, follow_up] = sources.history.replies(us, sources.recent);
        // History is learned mostly near the horizon.
        let trust = 64 - (sources.depth.clamp(0, 10) - 3) * parameters.history_fade;
        for (listed, ranked) in self.shortlist.iter_mut().zip(list) {
            let mv = ranked.mv();
            let bonus = ((history.score(parameters, mv) * trust) >> 6)
                + (mv == countermove) as i32 * parameters.countermove_bonus
                + (mv == follow_up) as i32 * parameters.follow_up_bonus
                + (mv == sources.earlier_killer) as i32 * parameters.earlier_killer_bonus
                + mv.is_spread() as i32 * parameters.spread_bonus
                + (mv.pattern() > 1) as i32 * parameters.stack_spread_bonus;
            *listed = ranked.with_bonus(bonus);
        }
    }

    #[inline(always)]
    fn rank_rest<T: Tier>(&mut self, tier: T, sources: &mut Sources<'_>) {
        (self.stage, self.last) = (Stage::Rest, Ranked(u32::MAX));
        if self.moves.is_empty() {
            rank(tier, sources, &mut self.moves);
        }
        let count = self.moves.partition_point(|&ranked| ranked != Ranked::NONE);
        self.moves.truncate(count.next_multiple_of(8));
        let history = sources.history.after(sources.position.to_move(), sources.recent);
        // A stored shortlist may have been ranked after another move, so it is matched by move alone.
        let listed =
            self.shortlist.map(|listed| if listed == Ranked::NONE { Move::NONE } else { listed.mv() });
        for ranked in &mut self.moves {
            let tried = listed.iter().fold(false, |tried, &other| tried | (other == ranked.mv()));
            *ranked = if tried {
                Ranked::NONE
            } else {
                ranked.with_bonus(history.score(sources.parameters, ranked.mv()))
            };
        }
    }
}

fn rank<T: Tier>(tier: T, sources: &mut Sources<'_>, moves: &mut Vec<Ranked>) {
    let (position, previous) = (sources.position, sources.recent[0]);
    tier.run(
        #[inline(always)]
        || {
            let road_features = match sources.road_features {
                Some(road_features) => road_features,
                None => sources.road_features.insert(RoadFeatures::of(tier, position, previous)),
            };
            sources.evaluator.rank(
                tier,
                position,
                road_features,
                position.candidate_zones(tier, road_features.threat),
                moves,
            );
            moves.resize(moves.len().next_multiple_of(selection::BLOCK), Ranked::NONE);
        },
    );
}
