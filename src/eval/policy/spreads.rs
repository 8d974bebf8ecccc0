//! The policy network's inputs about spreads.

use super::inputs::{
    RowSums, aftermath, exposure, flat_swing, origin, origin_role, origin_stack, path, target, trail,
};
use super::neighbourhoods::{End, Neighbourhoods};
use super::view::View;
use crate::board::bitboard::{neighbours, shift, squares};
use crate::board::{Bitboard, Direction, Move, Position, Square, rays};
use crate::eval::input_groups::centred;
use crate::eval::nnue::stack_inputs::force;

/// The slots of the sums for a lone flat's destination, and for any spread's origin.
const ARRIVALS: usize = 64;
const DEPARTURES: usize = 128;
pub const END_OF_SLOTS: usize = DEPARTURES + 64;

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
    pub fn describe<S: RowSums>(&self, view: &View<'_>, around: Option<&Neighbourhoods>, sums: &mut S) {
        for from in squares(self.lone_flats | self.others) {
            let sum = match around {
                Some(around) => around.added(sums.zero(), from, End::Origin, sums),
                None => sums.zero(),
            };
            sums.keep(DEPARTURES + from.index(), sum);
        }
        self.describe_lone_flats(view, sums);
        for from in squares(self.others) {
            describe_stack(view, from, self.zone, sums);
        }
    }

    #[inline(always)]
    fn describe_lone_flats<S: RowSums>(&self, view: &View<'_>, sums: &mut S) {
        let lone = Hand { top: 0, size: 1, height: 1, ours: 0, theirs: 0 };
        for from in squares(self.lone_flats) {
            let sum = sums.plus_rows(sums.kept(DEPARTURES + from.index()), lone.rows(view, from));
            sums.keep(DEPARTURES + from.index(), sum);
        }
        for to in squares(self.lone_destinations) {
            let path = Path::new(view, &lone, to, 1, to.bit());
            let sum = sums.plus_rows(sums.kept(to.index()), path.rows);
            let sum = sums.plus_rows(sum, path.pattern_rows(&lone, 1));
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
}

#[inline(always)]
fn describe_stack<S: RowSums>(view: &View<'_>, from: Square, zone: Bitboard, sums: &mut S) {
    let (position, us) = (view.position, view.position.to_move());
    let hand = Hand {
        top: position.top_kind(from) as u32,
        size: position.hand(from),
        height: position.height(from),
        ours: position.pieces_of(us, from) >> 1,
        theirs: position.pieces_of(!us, from) >> 1,
    };
    let start = sums.plus_rows(sums.kept(DEPARTURES + from.index()), hand.rows(view, from));
    for to in squares(position.range(from)) {
        let (direction, steps) = rays::between(from, to);
        let entered = rays::segment(from, direction, steps);
        if (from.bit() | entered) & zone == 0 {
            continue;
        }
        let path = Path::new(view, &hand, to, steps, entered);
        let shared = sums.plus(sums.kept(to.index()), start);
        let shared = sums.plus_rows(shared, path.rows);
        let lone_top = (position.walls() >> to.index() & 1) as u8;
        for &pattern in rays::patterns(hand.size, steps) {
            if pattern & lone_top == lone_top {
                let sum = sums.plus_rows(shared, path.pattern_rows(&hand, pattern.into()));
                sums.finish(Move::spread(from, direction, pattern), sum, 3 + hand.top as usize);
            }
        }
    }
}

/// The stack that moves.
struct Hand {
    top: u32,
    size: u32,
    height: u32,
    /// A bit for each stone under the top, starting just below it.
    ours: u32,
    theirs: u32,
}

impl Hand {
    #[inline(always)]
    fn rows(&self, view: &View<'_>, from: Square) -> [usize; 3] {
        let (position, around) = (view.position, neighbours(from.bit()));
        let (us, last) = (position.to_move(), position.size() - 1);
        let attacked = force(position, around & position.owned(!us));
        let from_edge = from.file().min(from.rank()).min(last - from.file().max(from.rank()));
        let (their_role, beside_previous) =
            (view.outlook.theirs.role(from.bit()), around & view.previous != 0);
        let (friends, captives) = (self.ours.count_ones(), self.theirs.count_ones());
        [
            origin(self.top, self.size - 1, attacked, (around & position.road_pieces(us)).count_ones()),
            origin_role(self.top, their_role, beside_previous.into(), from_edge.into()),
            origin_stack(self.top, friends, captives, attacked, view.stacks.swept[1].of(from.bit())),
        ]
    }
}

/// What the spreads of one stack to one square share.
struct Path {
    rows: [usize; 3],
    /// The enemy flats that it covers, less the mover's own.
    covered: i32,
    /// The top of the last square: 0 for none, 1 for the mover's and 2 for the opponent's.
    lands_on: u32,
    captives_there: u32,
    attacker_at_end: u32,
}

impl Path {
    #[inline(always)]
    fn new(view: &View<'_>, hand: &Hand, to: Square, steps: u32, entered: Bitboard) -> Self {
        let (position, outlook, us) = (view.position, view.outlook, view.position.to_move());
        let (ours, theirs) = (position.pieces_of(us, to), position.pieces_of(!us, to));
        let our_role = outlook.ours.role(entered & !position.road_pieces(us));
        let stacks = &view.stacks;
        let attackers = neighbours(to.bit()) & position.owned(!us) & !entered;
        Self {
            rows: [
                target(
                    hand.top,
                    view.patterns.contents.0[to.index()].into(),
                    ours.count_ones(),
                    theirs.count_ones(),
                ),
                path(
                    steps - 1,
                    our_role,
                    outlook.theirs.role(entered),
                    (entered & view.previous != 0).into(),
                ),
                exposure(
                    hand.top,
                    (stacks.reached[1].0[0] & entered != 0).into(),
                    stacks.beside_captives[1].of(to.bit()),
                    stacks.stones[0].of(entered),
                    stacks.stones[1].of(entered),
                ),
            ],
            covered: (entered & position.flats(!us)).count_ones() as i32
                - (entered & position.flats(us)).count_ones() as i32,
            lands_on: (ours & 1) + 2 * (theirs & 1),
            captives_there: theirs.count_ones(),
            attacker_at_end: force(position, attackers) * (hand.top == 0) as u32,
        }
    }

    #[inline(always)]
    fn pattern_rows(&self, hand: &Hand, pattern: u32) -> [usize; 3] {
        // Each drop but the last, and the origin, shows the piece under a pattern bit.
        let (ours_shown, theirs_shown) =
            ((pattern & hand.ours).count_ones(), (pattern & hand.theirs).count_ones());
        let swing = centred(self.covered + ours_shown as i32 - theirs_shown as i32, 5);
        let lowest = (pattern | 1).ilog2();
        let origin_shows = (hand.ours >> lowest & 1) + 2 * (hand.theirs >> lowest & 1);
        let under_top = if pattern & 1 != 0 { self.lands_on } else { 1 + (hand.theirs & 1) };
        // The last drop is the top and the pieces under it as far as the lowest pattern bit.
        let captives = self.captives_there + (hand.theirs & (pattern - 1) & !pattern).count_ones();
        [
            flat_swing(hand.top, swing, origin_shows, under_top),
            trail(ours_shown, theirs_shown, hand.height - lowest - 1, pattern.trailing_zeros()),
            aftermath(captives, self.attacker_at_end, (hand.ours >> lowest).count_ones(), origin_shows),
        ]
    }
}
