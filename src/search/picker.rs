//! Hands out a node's moves best first, generating them only if the table's move does not cut off.

use super::history::History;
use crate::board::{Move, Position};
use crate::cpu::Tier;
use crate::eval::{Evaluator, Outlook};

/// One ply's moves. The buffers are kept from node to node.
#[derive(Default)]
pub struct Picker {
    stage: Stage,
    moves: Vec<Move>,
    /// The rank in the high half and the index of the move in the low half, so that `max` picks.
    keys: Vec<i32>,
    best_rank: i32,
}

#[derive(Clone, Copy, Default)]
enum Stage {
    TableMove(Move),
    Generate {
        except: Move,
    },
    #[default]
    Ranked,
}

pub struct Pick {
    pub mv: Move,
    /// How far the move ranks below the best one, in prior units.
    pub rank_gap: i32,
}

const TAKEN: i32 = i32::MIN;

impl Picker {
    /// `table_move` need not be legal.
    #[inline(always)]
    pub fn start(&mut self, table_move: Move) {
        self.stage = Stage::TableMove(table_move);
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
        if let Stage::TableMove(mv) = self.stage {
            self.stage = Stage::Generate { except: mv };
            if mv != Move::NONE && position.is_legal(mv) {
                return Some(Pick { mv, rank_gap: 0 });
            }
        }
        if let Stage::Generate { except } = self.stage {
            self.stage = Stage::Ranked;
            self.generate(tier, position, outlook);
            self.keys.clear();
            self.keys.resize(self.moves.len(), 0);
            evaluator.rank(tier, position, outlook, &self.moves, &mut self.keys);
            let mut best_rank = i32::MIN;
            for (index, (key, &mv)) in self.keys.iter_mut().zip(&self.moves).enumerate() {
                let rank =
                    (*key + history.score(position.to_move(), outlook.previous, mv)).clamp(-30_000, 30_000);
                best_rank = best_rank.max(rank);
                *key = if mv == except { TAKEN } else { rank << 16 | index as i32 };
            }
            self.best_rank = best_rank;
        }
        let mut best = TAKEN;
        for &key in &self.keys {
            best = best.max(key);
        }
        if best == TAKEN {
            return None;
        }
        let index = best as u16 as usize;
        self.keys[index] = TAKEN;
        Some(Pick { mv: self.moves[index], rank_gap: self.best_rank - (best >> 16) })
    }

    #[inline(always)]
    fn generate<T: Tier>(&mut self, tier: T, position: &Position, outlook: &Outlook) {
        self.moves.clear();
        position.push_candidates(tier, outlook.threat, &mut self.moves);
    }
}
