//! What the value network's pattern layer is told about the fight for each square: who can reach it, with what
//! gain, and for which road.

use super::patterns;
use crate::board::bitboard::{neighbours, steps, tally};
use crate::board::{Bitboard, Position, Prospects, Square};
use crate::cpu::{Plane, Row, Tier};
use crate::eval::RoadFeatures;
use crate::eval::holdings::Holding;
use crate::eval::input_groups::input_groups;
use crate::eval::stacks::{Stack, Stacks};
use crate::eval::surroundings::graded;
use crate::eval::survey::Survey;

input_groups! {
    ROWS;
    view(kind: 6, content: 10, grades: 16)
    order(side: 2, top: 3, stones: 64)
    captor(side: 2, top: 3, swing: 7, captives: 5, attacker: 4)
    prize(side: 2, top: 3, friends: 4, freed: 5, taken: 3)
}

/// These rows follow those of `patterns`.
const FIRST: usize = patterns::ROWS;
/// The views are read two at a time, from one table that holds the sums of their rows.
pub const PAIRS: usize = 3;
const ROWS_IN_A_PAIR: usize = 10 * 256;
pub type PairRows = [Row; PAIRS * ROWS_IN_A_PAIR];

/// The two rows that make up one of the `PairRows`.
#[inline(always)]
pub fn halves(row: usize) -> [usize; 2] {
    let (pair, content, grades) = ((row / ROWS_IN_A_PAIR) as u32, row as u32 / 256 % 10, row as u32 % 256);
    [FIRST + view(2 * pair, content, grades % 16), FIRST + view(2 * pair + 1, content, grades / 16)]
}

/// What a stack is told that does not wait for the other stacks.
#[inline(always)]
pub fn own_rows(holding: &Holding) -> [usize; 3] {
    let Holding { side, top, friends, captives, .. } = *holding;
    // The highest bit marks where the stones end.
    let end = 1 << (friends + captives).min(5);
    [
        FIRST + order(side, top, end | holding.like_top & (end - 1)),
        FIRST + captor(side, top, holding.captors_swing, captives, 0),
        FIRST + prize(side, top, friends, 0, 0),
    ]
}

pub struct Tactics<'a> {
    stacks: &'a Stacks,
    /// Two views each, in the low and in the high half of a byte.
    pairs: [Plane; PAIRS],
    /// The strongest enemy piece that can take each stack.
    attackers: Plane,
    owned: [Bitboard; 2],
}

impl<'a> Tactics<'a> {
    #[inline(always)]
    pub fn new<T: Tier>(
        tier: T,
        position: &Position,
        road_features: &RoadFeatures,
        Survey { stacks, launches, .. }: &'a Survey,
    ) -> Self {
        let (us, roads) = (position.to_move(), &road_features.roads);
        let (owned, pieces) = ([position.owned(us), position.owned(!us)], position.both_road_pieces());
        let (open, caps) = (position.board() & !position.nobles(), position.caps());
        let captures = Prospects::both(tier, position, roads, [open & !pieces[0], open & !pieces[1]]);
        let (mut pairs, mut attacked) = ([Plane::default(); PAIRS], [0; 3]);
        for (side, prospects) in [&road_features.ours, &road_features.theirs].into_iter().enumerate() {
            let ([by_flats, by_walls, by_caps], own) = (stacks.reached[side], owned[side]);
            let by_caps = by_caps | neighbours(own & caps) & !caps;
            let by_nobles = by_caps | by_walls | neighbours(own & position.walls()) & open;
            let blocked = neighbours(prospects.gaps & owned[side ^ 1] & !caps);
            let views = [
                // The strongest top that can spread here, lone flats aside, and the flats that such a spread wins.
                [by_nobles | by_flats, by_nobles, by_caps],
                stacks.swept[side],
                // How short a spread from here could complete a road, and the road pieces beside it.
                launches.of(side),
                tally(steps(pieces[side])),
                // Its part in a road that may take enemy flats, and whether it lies beside a piece in a road's way.
                [captures[side].builders, captures[side].links, 0],
                [blocked, blocked, neighbours(prospects.builders & owned[side ^ 1] & open)],
            ];
            for (kind, grades) in views.into_iter().enumerate() {
                pairs[kind / 2] = pairs[kind / 2] + graded(tier, grades, 1 << (2 * side + 4 * (kind % 2)));
            }
            let attacks = [by_nobles | by_flats | neighbours(own) & open, by_nobles, by_caps];
            for (attacked, attacks) in attacked.iter_mut().zip(attacks) {
                *attacked |= attacks & !own;
            }
        }
        Self { stacks, pairs, attackers: graded(tier, attacked, 1), owned }
    }

    /// Among the `PairRows`.
    #[inline(always)]
    pub fn pair_rows(&self, contents: &Plane, square: Square) -> [usize; PAIRS] {
        let first = 256 * (contents.0[square.index()] as usize).min(9);
        let row = |pair: usize| ROWS_IN_A_PAIR * pair + first + self.pairs[pair].0[square.index()] as usize;
        [row(0), row(1), row(2)]
    }

    /// Adds to a stack's rows who can take it, and the most stones of either side in a stack that it can take.
    #[inline(always)]
    pub fn stack_rows(&self, stack: &Stack) -> [usize; 5] {
        let (attacker, targets) =
            (self.attackers.0[stack.square.index()], stack.range & self.owned[stack.side ^ 1]);
        let grade = |sets: &[Bitboard]| sets.iter().map(|set| u32::from(set & targets != 0)).sum();
        let best = prize(0, 0, 0, grade(&self.stacks.captives), grade(&self.stacks.friends[1..]));
        let ([pile, power], [order, by_captor, by_prize]) = (stack.patterns, stack.tactics);
        [pile, power, order, by_captor + usize::from(attacker), by_prize + best - prize(0, 0, 0, 0, 0)]
    }
}

#[cfg(test)]
mod tests {
    use super::{FIRST, Tactics, captor, halves, order, prize, view};
    use crate::board::testing::rules;
    use crate::board::{Move, Position};
    use crate::cpu::Portable;
    use crate::eval::RoadFeatures;
    use crate::eval::survey::Survey;
    use crate::notation::tps;

    /// The rows of the stack on c1, and those of its square's first pair of views.
    fn rows_of_c1(text: &str) -> (Vec<usize>, [usize; 2]) {
        let position = Position::from_setup(&tps::parse(text).unwrap(), rules(6, 0)).unwrap();
        let (road_features, mut survey) =
            (RoadFeatures::of(Portable, &position, Move::NONE), Survey::default());
        let survey = survey.for_value(Portable, &position, &road_features);
        let tactics = Tactics::new(Portable, &position, &road_features, survey);
        let stack = survey.stacks.iter().find(|stack| stack.square.to_string() == "c1").unwrap();
        let views = halves(tactics.pair_rows(&survey.patterns.contents, stack.square)[0]);
        (
            tactics.stack_rows(&stack)[2..].iter().map(|row| row - FIRST).collect(),
            views.map(|row| row - FIRST),
        )
    }

    #[test]
    fn a_stack_knows_who_can_take_it_from_afar_and_what_it_can_take() {
        // The wall on a1 can take c1, whose two captives would then gain two flats. c1 can free one stone on c3.
        let (rows, views) = rows_of_c1("x6/x6/x6/x2,12,x3/x6/22S,x,2121,x3 1 9");
        assert_eq!(rows, [order(0, 0, 0b1010), captor(0, 0, 2, 2, 2), prize(0, 0, 1, 2, 0)]);
        // Both of Black's stacks reach c1, and the wall's spread wins two flats.
        assert_eq!(views, [view(0, 5, 2 << 2), view(1, 5, 2 << 2)]);

        let (rows, views) = rows_of_c1("x6/x6/x6/x2,12,x3/x2,1S,x3/22S,1S,2121,x3 1 9");
        assert_eq!(rows[1..], [captor(0, 0, 2, 2, 0), prize(0, 0, 1, 0, 0)]);
        assert_eq!(views, [view(0, 5, 2), view(1, 5, 0)]);
    }
}
