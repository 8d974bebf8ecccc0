//! Hands out a node's moves best first, generating them only if the table's move does not cut off.

use super::history::History;
use crate::board::{Color, Move, Position};
use crate::cpu::Tier;
use crate::eval::{Evaluator, MoveSink, Outlook};

/// One ply's moves. The buffer is kept from node to node.
#[derive(Default)]
pub struct Picker {
    stage: Stage,
    /// The table's move and the killer, tried before anything is generated.
    hints: [Option<Move>; 2],
    /// A rank in the high half and a move in the low half, so that the largest key is the best move.
    keys: Vec<u32>,
    best_key: u32,
    last_key: u32,
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    TableMove,
    Killer,
    Generate,
    Ranked,
}

pub struct Pick {
    pub mv: Move,
    /// How far the move ranks below the best one, in prior units.
    pub rank_gap: i32,
}

struct Ranking<'a> {
    keys: &'a mut Vec<u32>,
    history: &'a History,
    mover: Color,
    previous: Move,
}

impl MoveSink for Ranking<'_> {
    #[inline(always)]
    fn add(&mut self, mv: Move, prior: i32) {
        let rank = prior + self.history.score(self.mover, self.previous, mv) + 0x8000;
        self.keys.push((rank as u32) << 16 | mv.bits() as u32);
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
    pub fn next<T: Tier>(
        &mut self,
        tier: T,
        position: &Position,
        outlook: &Outlook,
        evaluator: &Evaluator,
        history: &History,
    ) -> Option<Pick> {
        loop {
            let hint = match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::Killer;
                    self.hints[0]
                }
                Stage::Killer => {
                    self.stage = Stage::Generate;
                    self.hints[1]
                }
                Stage::Generate => {
                    self.stage = Stage::Ranked;
                    self.keys.clear();
                    let mut ranking = Ranking {
                        keys: &mut self.keys,
                        history,
                        mover: position.to_move(),
                        previous: outlook.previous,
                    };
                    tier.run(
                        #[inline(always)]
                        || {
                            evaluator.rank(
                                tier,
                                position,
                                outlook,
                                position.candidate_zones(tier, outlook.threat),
                                &mut ranking,
                            )
                        },
                    );
                    (self.best_key, self.last_key) = (0, u32::MAX);
                    None
                }
                Stage::Ranked => {
                    let mv = self.next_ranked()?;
                    if !self.hints.contains(&Some(mv)) {
                        return Some(Pick { mv, rank_gap: ((self.best_key - self.last_key) >> 16) as i32 });
                    }
                    None
                }
            };
            if let Some(mv) = hint.filter(|&mv| mv != Move::NONE && position.is_legal(mv)) {
                return Some(Pick { mv, rank_gap: 0 });
            }
        }
    }

    /// The largest key below the last one. The subtraction wraps the keys already taken to the bottom,
    /// which leaves one pass that the compiler vectorises.
    #[inline(always)]
    fn next_ranked(&mut self) -> Option<Move> {
        let mut best = 0;
        for &key in &self.keys {
            best = best.max(key.wrapping_sub(self.last_key));
        }
        let key = best.wrapping_add(self.last_key);
        if key >= self.last_key {
            return None;
        }
        (self.best_key, self.last_key) = (self.best_key.max(key), key);
        Some(Move::from_bits(key as u16))
    }
}
