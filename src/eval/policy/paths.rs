//! What the policy network is told about the squares that a spread leaves and enters.

use super::drops::Drops;
use super::inputs::{
    aftermath, exposure, flat_swing, origin, origin_role, origin_stack, path, target, trail,
};
use super::view::{View, places};
use crate::board::bitboard::{neighbours, squares};
use crate::board::{Bitboard, Position, Square, rays};
use crate::cpu::{Plane, Tier};
use crate::eval::nnue::stack_inputs::force;

/// A bit for each of some sets of squares. Those of a path are the union of its squares'.
#[derive(Clone, Copy, Default)]
pub struct Marks(u32);

impl Marks {
    const ZONE: u8 = 1 << 7;

    #[inline(always)]
    pub fn in_zone(self) -> bool {
        self.0 & Self::ZONE as u32 != 0
    }

    #[inline(always)]
    pub fn zone_only(self) -> Self {
        Self(self.0 & Self::ZONE as u32)
    }
}

impl std::ops::BitOr for Marks {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// By the low byte of some `Marks`, the place in `path`, and by the high byte, that in `exposure`.
static PLACES: [[u8; 256]; 2] = {
    let mut table = [[0; 256]; 2];
    let mut bits = 0u32;
    while bits < 256 {
        let row = path(0, (bits & 7).count_ones(), (bits >> 3 & 7).count_ones(), bits >> 6 & 1);
        table[0][bits as usize] = (row - path(0, 0, 0, 0)) as u8;
        let row = exposure(0, bits & 1, 0, (bits >> 1 & 3).count_ones(), (bits >> 3 & 3).count_ones());
        table[1][bits as usize] = (row - exposure(0, 0, 0, 0, 0)) as u8;
        bits += 1;
    }
    table
};

/// By a swing plus twice `Drops::EVEN`, the place in `flat_swing`, and by the captives at the end, that in `aftermath`.
static OUTCOMES: [[u8; 256]; 2] = {
    let mut table = [[0; 256]; 2];
    let mut index = 0u32;
    while index < 256 {
        let swing = (index + 5).saturating_sub(2 * Drops::EVEN as u32);
        table[0][index as usize] = (flat_swing(0, swing, 0, 0) - flat_swing(0, 0, 0, 0)) as u8;
        table[1][index as usize] = (aftermath(index, 0, 0, 0) - aftermath(0, 0, 0, 0)) as u8;
        index += 1;
    }
    table
};

/// The board as spreads meet it. Most planes hold each square's place in the group that they are named for.
pub struct Terrain<'a> {
    position: &'a Position,
    /// The mover's and the opponent's.
    flats: [Bitboard; 2],
    /// By the top of the stack that moves, the pieces that could then take it.
    attackers: [Bitboard; 3],
    /// The low and the high byte of each square's `Marks`.
    marks: [Plane; 2],
    origin: Plane,
    origin_role: Plane,
    origin_stack: Plane,
    target: Plane,
    exposure: Plane,
    /// 0 for an empty square, 1 for the mover's and 2 for the opponent's.
    owners: Plane,
    /// The opponent's pieces on each square.
    captives: Plane,
}

/// What the spreads of one stack to one square share.
pub struct Path {
    pub rows: [usize; 3],
    /// The enemy flats that it covers, less the mover's own, plus `Drops::EVEN`.
    covered: u8,
    lands_on: u8,
    captives_there: u8,
    /// The place in `aftermath`.
    attacker_at_end: u8,
}

impl<'a> Terrain<'a> {
    /// Spreads must touch the `zone`.
    #[inline(always)]
    pub fn new<T: Tier>(tier: T, view: &View<'a>, zone: Bitboard) -> Self {
        let (position, road_features, stacks, us) =
            (view.position, view.road_features, &view.stacks, view.position.to_move());
        let (ours, theirs, road) = (position.owned(us), position.owned(!us), position.road_pieces(us));
        let ([a, b, c], [d, e, f]) = (road_features.ours.roles(), road_features.theirs.roles());
        let ([g, h], [i, j]) = (stacks.stones[0].0, stacks.stones[1].0);
        let attacked = [neighbours(theirs), neighbours(theirs & position.nobles())];
        let owners = tier.plane(ours | theirs, 1) + tier.plane(theirs, 1);
        let mut terrain = Self {
            position,
            flats: [position.flats(us), position.flats(!us)],
            attackers: [theirs, 0, 0],
            marks: [
                bits(tier, [a & !road, b & !road, c & !road, d, e, f, view.previous, zone]),
                bits(tier, [stacks.reached[1].0[0], g, h, i, j]),
            ],
            origin: places! { tier, origin(0, 0, 0, 0);
                origin(0, 0, 1, 0) => attacked,
                origin(0, 0, 0, 1) => view.road_contacts,
            },
            origin_role: places! { tier, origin_role(0, 0, 0, 0);
                origin_role(0, 1, 0, 0) => road_features.theirs.roles(),
                origin_role(0, 0, 1, 0) => [neighbours(view.previous)],
                origin_role(0, 0, 0, 1) => view.inland,
            },
            origin_stack: places! { tier, origin_stack(0, 0, 0, 0, 0);
                origin_stack(0, 0, 0, 1, 0) => attacked,
                origin_stack(0, 0, 0, 0, 1) => stacks.swept[1].0,
            },
            target: view.patterns.contents.zip(owners, |content, owner| {
                const CONTENT: u8 = (target(0, 1, 0, 0) - target(0, 0, 0, 0)) as u8;
                const OURS: u8 = (target(0, 0, 1, 0) - target(0, 0, 0, 0)) as u8;
                content.wrapping_mul(CONTENT).wrapping_add(if owner == 1 { OURS } else { owner / 2 })
            }),
            exposure: places! { tier, exposure(0, 0, 0, 0, 0);
                exposure(0, 0, 1, 0, 0) => stacks.beside_captives[1].0,
            },
            owners,
            captives: tier.plane(theirs, 1),
        };
        for square in squares(position.tall()) {
            let (at, content) = (square.index(), view.patterns.contents.0[square.index()].into());
            let ours = position.pieces_of(us, square).count_ones();
            let theirs = position.height(square).min(32) - ours;
            terrain.target.0[at] = (target(0, content, ours, theirs) - target(0, 0, 0, 0)) as u8;
            terrain.captives.0[at] = theirs as u8;
        }
        for square in squares(position.tall() & ours) {
            let (at, captives) = (square.index(), terrain.captives.0[square.index()].into());
            let friends = position.height(square).min(32) - 1 - captives;
            terrain.origin.0[at] += (origin(0, position.hand(square) - 1, 0, 0) - origin(0, 0, 0, 0)) as u8;
            terrain.origin_stack.0[at] +=
                (origin_stack(0, friends, captives, 0, 0) - origin_stack(0, 0, 0, 0, 0)) as u8;
        }
        terrain
    }

    #[inline(always)]
    pub fn marks(&self, square: Square) -> Marks {
        Marks(self.marks[0].0[square.index()] as u32 | (self.marks[1].0[square.index()] as u32) << 8)
    }

    /// The rows of the mover's stack on `from`.
    #[inline(always)]
    pub fn origin_rows(&self, from: Square) -> [usize; 3] {
        let (top, at) = (self.position.top_kind(from) as u32, |plane: &Plane| plane.0[from.index()] as usize);
        [
            origin(top, 0, 0, 0) + at(&self.origin),
            origin_role(top, 0, 0, 0) + at(&self.origin_role),
            origin_stack(top, 0, 0, 0, 0) + at(&self.origin_stack),
        ]
    }

    /// The way of a stack with this `top` over the `entered` squares, which have the `marks` and end at `to`.
    #[inline(always)]
    pub fn path(&self, top: u32, to: Square, steps: u32, entered: Bitboard, marks: Marks) -> Path {
        let (position, at) = (self.position, |plane: &Plane| plane.0[to.index()]);
        let attackers = rays::beside(to) & self.attackers[top as usize] & !entered;
        let flats = |side: usize| (entered & self.flats[side]).count_ones() as u8;
        let [low, high, ..] = marks.0.to_le_bytes();
        Path {
            rows: [
                target(top, 0, 0, 0) + at(&self.target) as usize,
                path(steps - 1, 0, 0, 0) + PLACES[0][low as usize] as usize,
                exposure(top, 0, 0, 0, 0) + (PLACES[1][high as usize] + at(&self.exposure)) as usize,
            ],
            covered: Drops::EVEN + flats(1) - flats(0),
            lands_on: at(&self.owners),
            captives_there: at(&self.captives),
            attacker_at_end: (aftermath(0, force(position.nobles(), attackers), 0, 0) - aftermath(0, 0, 0, 0))
                as u8,
        }
    }
}

impl Path {
    #[inline(always)]
    pub fn drop_rows(&self, top: u32, drops: Drops) -> [usize; 3] {
        let swing = OUTCOMES[0][(self.covered + drops.swing) as usize];
        let captives = OUTCOMES[1][(self.captives_there + drops.captives) as usize];
        [
            flat_swing(top, 0, 0, 0)
                + (swing + drops.shown + self.lands_on * drops.lands_alone as u8) as usize,
            trail(0, 0, 0, 0) + drops.trail as usize,
            aftermath(0, 0, 0, 0) + (captives + self.attacker_at_end + drops.left) as usize,
        ]
    }
}

/// Each square's byte has a bit for each of the sets.
#[inline(always)]
fn bits<T: Tier, const N: usize>(tier: T, sets: [Bitboard; N]) -> Plane {
    let mut plane = Plane([0; 64]);
    for (bit, set) in sets.into_iter().enumerate() {
        plane = plane + tier.plane(set, 1 << bit);
    }
    plane
}
