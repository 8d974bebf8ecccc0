//! Lists the spreads for the policy network, and adds up the rows that each shares with others and its own.

use std::hint::select_unpredictable;

use super::drops::{DropTable, Drops};
use super::neighbourhoods::{End, Neighbourhoods};
use super::paths::{Marks, Terrain};
use super::sums::{ARRIVALS, DEPARTURES, RowSums};
use super::view::View;
use crate::board::bitboard::{neighbours, shift, squares};
use crate::board::{Bitboard, Direction, Move, Position, Square, rays};
use crate::cpu::Tier;

/// The mover's stacks whose spreads may touch a zone.
pub struct Movers {
    zone: Bitboard,
    /// Most spreads move a lone flat. Their sums split into one part for each end, which saves work.
    lone_flats: Bitboard,
    lone_destinations: Bitboard,
    others: Bitboard,
    pub destinations: Bitboard,
}

impl Movers {
    #[inline(always)]
    pub fn new(position: &Position, zone: Bitboard) -> Self {
        let own = if position.in_swap() { 0 } else { position.owned(position.to_move()) };
        let (lone, open) =
            (own & !position.tall() & !position.nobles(), position.board() & !position.nobles());
        let lone_destinations = (neighbours(lone & zone) | neighbours(lone) & zone) & open;
        let (mut others, mut destinations) = (0, lone_destinations);
        for from in squares(own & !lone) {
            let range = position.range(from);
            let wanted = if (from.bit() | range) & zone != 0 { Bitboard::MAX } else { 0 };
            others |= from.bit() & wanted;
            destinations |= range & wanted;
        }
        Self { zone, lone_flats: lone & (zone | neighbours(zone)), lone_destinations, others, destinations }
    }

    #[inline(always)]
    pub fn describe<T: Tier, S: RowSums>(
        &self,
        tier: T,
        view: &View<'_>,
        around: &Neighbourhoods,
        sums: &mut S,
    ) {
        let terrain = Terrain::new(tier, view, self.zone);
        for from in squares(self.lone_flats | self.others) {
            let sum = sums.plus_rows(sums.zero(), terrain.origin_rows(from));
            let sum = around.added(sum, from, End::Origin, sums);
            sums.keep(DEPARTURES + from.index(), sum);
        }
        self.describe_lone_flats(&terrain, sums);
        let mut table = DropTable::default();
        for from in squares(self.others) {
            table.fill(view.position, from);
            self.describe_stack(view.position, &terrain, &table, from, sums);
        }
    }

    #[inline(always)]
    fn describe_lone_flats<S: RowSums>(&self, terrain: &Terrain<'_>, sums: &mut S) {
        for to in squares(self.lone_destinations) {
            let path = terrain.path(0, to, 1, to.bit(), terrain.marks(to));
            let sum = sums.plus_rows(sums.kept(to.index()), path.rows);
            let sum = sums.plus_rows(sum, path.drop_rows(0, Drops::LONE));
            sums.keep(ARRIVALS + to.index(), sum);
        }
        for direction in Direction::ALL {
            let touching = self.zone | shift(self.zone, direction);
            for to in squares(shift(self.lone_flats, direction) & self.lone_destinations & touching) {
                let from = to.step(direction, u32::MAX);
                let sum = sums.plus(sums.kept(DEPARTURES + from.index()), sums.kept(ARRIVALS + to.index()));
                sums.finish(Move::spread(from, direction, 1), sum, 3);
            }
        }
    }

    #[inline(always)]
    fn describe_stack<S: RowSums>(
        &self,
        position: &Position,
        terrain: &Terrain<'_>,
        table: &DropTable,
        from: Square,
        sums: &mut S,
    ) {
        let (top, hand, range) = (position.top_kind(from) as u32, position.hand(from), position.range(from));
        // A byte for each direction and a bit for each step, as one loop is mispredicted less often than five.
        let mut paths = 0u32;
        for direction in Direction::ALL {
            paths |=
                ((1 << (range & rays::lane(from, direction)).count_ones()) - 1) << (8 * direction as u32);
        }
        let (start, mut marks) = (terrain.marks(from).zone_only(), Marks::default());
        while paths != 0 {
            let index = paths.trailing_zeros();
            paths &= paths - 1;
            let (direction, steps) = (Direction::ALL[index as usize / 8], index % 8 + 1);
            let to = from.step(direction, steps);
            marks = select_unpredictable(steps == 1, start, marks) | terrain.marks(to);
            if !marks.in_zone() {
                continue;
            }
            let path = terrain.path(top, to, steps, rays::segment(from, direction, steps), marks);
            let shared = sums.plus(sums.kept(to.index()), sums.kept(DEPARTURES + from.index()));
            let shared = sums.plus_rows(shared, path.rows);
            let lone_top = (position.walls() >> to.index() & 1) as u8;
            for &pattern in rays::patterns(hand, steps) {
                if pattern & lone_top == lone_top {
                    let sum = sums.plus_rows(shared, path.drop_rows(top, table.get(pattern)));
                    sums.finish(Move::spread(from, direction, pattern), sum, 3 + top as usize);
                }
            }
        }
    }
}
