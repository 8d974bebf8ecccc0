//! Counts move paths, to check and time the move generator.

use super::{Color, Kind, Move, Position, Roads};
use crate::cpu::{Cpu, Job, Tier};

/// The number of move paths of exactly `depth` plies. A finished game has no moves below it.
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ if position.outcome().is_some() => 0,
        1 => position.count_moves() as u64,
        _ => Cpu::detect().dispatch(Perft { position: position.clone(), depth, moves: Vec::new() }),
    }
}

struct Perft {
    position: Position,
    depth: u32,
    /// The moves of every ply on the current path, end to end.
    moves: Vec<Move>,
}

impl Job for Perft {
    type Output = u64;

    fn run<T: Tier>(mut self, tier: T) -> u64 {
        self.count(tier, self.depth)
    }
}

impl Perft {
    fn count<T: Tier>(&mut self, tier: T, depth: u32) -> u64 {
        tier.run(
            #[inline(always)]
            || self.count_inlined(tier, depth),
        )
    }

    #[inline(always)]
    fn count_inlined<T: Tier>(&mut self, tier: T, depth: u32) -> u64 {
        let start = self.moves.len();
        self.position.for_each_move(
            #[inline(always)]
            |mv| self.moves.push(mv),
        );
        // One flood tells which placements make a road, so only spreads need a check of their own.
        let placed = if self.position.in_swap() { !self.position.to_move() } else { self.position.to_move() };
        let gaps = Roads::of(tier, &self.position, placed).gaps();
        let mut paths = 0;
        for index in start..self.moves.len() {
            let mv = self.moves[index];
            let position = &mut self.position;
            let before = position.play_keyed::<false>(mv);
            let road = if mv.is_spread() {
                position.has_road(tier, Color::White) || position.has_road(tier, Color::Black)
            } else {
                gaps & mv.square().bit() != 0 && mv.kind() != Kind::Wall
            };
            if !road && position.flat_outcome().is_none() {
                paths += if depth == 2 { position.count_moves() as u64 } else { self.count(tier, depth - 1) };
            }
            self.position.undo(mv, before);
        }
        self.moves.truncate(start);
        paths
    }
}
