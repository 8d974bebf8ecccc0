mod naive;

use naive::Naive;

use super::testing::{after, random_game, random_positions, rules};
use super::{
    Color, Direction, Kind, Move, Opening, Outcome, Position, Rules, RulesError, Setup, Square, Stack,
    Symmetry, perft,
};
use crate::cpu::Portable;

fn sorted(mut moves: Vec<Move>) -> Vec<u16> {
    moves.sort_by_key(|mv| mv.bits());
    moves.into_iter().map(Move::bits).collect()
}

fn every_size(games: u64) -> impl Iterator<Item = Position> {
    (3..=8).flat_map(move |size| random_positions(size, games * 24 / (size as u64 - 2).pow(2) + 1))
}

#[test]
fn random_games_agree_with_the_naive_board() {
    for (size, seed) in (3..=8).flat_map(|size| (0..6).map(move |seed| (size, seed))) {
        let opening = [Opening::Swap, Opening::NoSwap, Opening::DoubleBlackStack][seed as usize % 3];
        let mut rules = rules(size, seed as i64 - 2).with_opening(opening);
        if seed >= 4 {
            rules = rules.with_reserves([12, 17], [3, 1]).unwrap();
        }
        let (mut position, mut naive) = (Position::new(rules), Naive::new(rules));
        for (ply, mv) in random_game(rules, seed).into_iter().enumerate() {
            if ply < 3 || ply % 4 == 0 {
                assert_eq!(sorted(position.legal_moves()), sorted(naive.legal_moves()));
            }
            position.play(mv);
            naive = naive.after(mv).unwrap();
            assert_eq!(position.outcome(), naive.outcome());
            for square in naive.squares() {
                let pieces = &naive.cells[square.index()];
                let colors = pieces.iter().map(|piece| piece.0).collect();
                assert_eq!(
                    position.stack(square),
                    Stack { colors, top: pieces.last().map_or(Kind::Flat, |p| p.1) }
                );
            }
        }
    }
}

#[test]
fn incremental_state_equals_a_fresh_position_and_undo_restores_it() {
    for mut position in every_size(1) {
        assert_eq!(Position::from_setup(&position.to_setup(), *position.rules()).as_ref(), Ok(&position));
        assert_eq!(position.count_moves() as usize, position.legal_moves().len());
        let original = position.clone();
        for mv in original.legal_moves() {
            let before = position.play(mv);
            assert_eq!(position.key(), position.fresh_key());
            position.undo(mv, before);
            assert_eq!(position, original);
        }
    }
}

#[test]
fn of_all_move_values_exactly_the_generated_ones_are_legal() {
    for position in every_size(1).step_by(11) {
        let accepted: Vec<u16> =
            (0..=u16::MAX).filter(|&bits| position.is_legal(Move::from_bits(bits))).collect();
        assert_eq!(accepted, sorted(position.legal_moves()));
    }
}

#[test]
fn wins_and_draws_in_one_match_brute_force() {
    let (mut roads, mut flats, mut draws) = (0, 0, 0);
    for position in every_size(20) {
        let mover = position.to_move();
        let outcomes: Vec<_> =
            position.legal_moves().into_iter().filter_map(|mv| after(&position, mv).outcome()).collect();
        let best =
            [Outcome::Road(mover), Outcome::Flats(mover)].into_iter().find(|win| outcomes.contains(win));
        assert_eq!(position.winning_move().map(|mv| after(&position, mv).outcome().unwrap()), best);
        assert!(position.could_end_on_flats() || outcomes.iter().all(|end| matches!(end, Outcome::Road(_))));
        roads += (best == Some(Outcome::Road(mover))) as u32;
        flats += (best == Some(Outcome::Flats(mover))) as u32;
        if best.is_none() {
            let draw = position.flat_draw_in_one().map(|mv| after(&position, mv).outcome().unwrap());
            assert_eq!(draw, outcomes.into_iter().find(|&end| end == Outcome::Draw));
            draws += draw.is_some() as u32;
        }
    }
    assert!(roads > 300 && flats > 100 && draws > 10, "{roads} roads, {flats} flat wins, {draws} draws");
}

#[test]
fn moves_outside_the_defence_zones_lose() {
    let mut checked = 0;
    for position in every_size(10) {
        let attacker = !position.to_move();
        let Some(threat) = position.road_threat(attacker) else { continue };
        let (placements, spreads) = position.defence_zones(Portable, threat);
        let mut defences = Vec::new();
        position.for_each_placement(placements, &mut |mv| defences.push(mv));
        position.for_each_spread(spreads, &mut |mv| defences.push(mv));
        for mv in position.legal_moves().into_iter().filter(|mv| !defences.contains(mv)) {
            let next = after(&position, mv);
            assert!(next.outcome().is_some() || next.road_threat(attacker).is_some());
            checked += 1;
        }
    }
    assert!(checked > 1000);
}

#[test]
fn symmetries_commute_with_moves_and_keep_perft() {
    for position in every_size(1).step_by(17) {
        let mv = *position.legal_moves().last().unwrap();
        for symmetry in Symmetry::ALL {
            let image = position.transformed(symmetry);
            assert_eq!(perft(&image, 2), perft(&position, 2));
            assert_eq!(
                after(&image, symmetry.apply(mv, position.size())),
                after(&position, mv).transformed(symmetry)
            );
            assert_eq!(image.canonical_key(), position.canonical_key());
        }
    }
}

#[test]
fn perft_matches_other_engines() {
    // The counts are those of ViliamVadocz/tak-perft.
    for (size, depth, paths) in [(3, 6, 3_712_952), (4, 5, 6_468_872), (5, 4, 2_999_784), (6, 4, 13_586_048)]
    {
        assert_eq!(perft(&Position::new(rules(size, 0)), depth), paths, "size {size}");
    }
}

#[test]
fn the_tallest_stack_is_built_and_taken_apart() {
    let rules = rules(8, 0).with_reserves([64, 63], [2, 2]).unwrap();
    let mut colors = [[Color::White, Color::Black]; 63].concat();
    colors.push(Color::White);
    let (tower, cap) = (Square::new(7, 7), Square::new(6, 7));
    let stacks = vec![
        (cap, Stack { colors: vec![Color::Black], top: Kind::Cap }),
        (tower, Stack { colors, top: Kind::Wall }),
    ];
    let start = Position::from_setup(&Setup { size: 8, stacks, ply: 301 }, rules).unwrap();
    let (mut position, crush) = (start.clone(), Move::spread(cap, Direction::Right, 1));
    let before = position.play(crush);
    assert_eq!(position.stack(tower).colors[..127], start.stack(tower).colors);
    assert_eq!((position.height(tower), position.key()), (128, position.fresh_key()));
    position.undo(crush, before);
    assert_eq!(position, start);
    assert_eq!(rules.with_reserves([64, 64], [0, 0]), Err(RulesError::TooManyStones(128)));
    assert_eq!(Rules::new(9), Err(RulesError::Size(9)));
}
