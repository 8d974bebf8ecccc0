use std::sync::Arc;

use super::{Network, Weights, embedded};
use crate::board::testing::{after, random_game, random_positions, rules};
use crate::board::{Move, Position, Symmetry, Zones};
use crate::cpu::Portable;
use crate::eval::{Evaluator, Outlook};

fn fresh(network: Option<&Arc<Network>>, position: &Position) -> (i32, Vec<(Move, i32)>) {
    let (mut evaluator, mut moves) = (Evaluator::default(), Vec::new());
    let outlook = Outlook::of(Portable, position, Move::NONE);
    evaluator.start(network, 0);
    evaluator.rank(Portable, position, &outlook, Zones::EVERYWHERE, &mut moves);
    let mut moves: Vec<_> = moves.into_iter().map(|ranked| (ranked.mv(), ranked.prior())).collect();
    moves.sort_by_key(|(mv, _)| mv.bits());
    (evaluator.evaluate(Portable, position, &outlook), moves)
}

#[test]
fn incremental_evaluations_equal_fresh_ones() {
    for size in 4..=8 {
        let (network, moves) = (embedded::network(size), random_game(rules(size, 4), size.into()));
        let (mut position, mut evaluator) = (Position::new(rules(size, 4)), Evaluator::default());
        evaluator.start(network.as_ref(), moves.len());
        for (ply, &mv) in moves.iter().enumerate() {
            // A side line is taken back, and some plies are only refreshed or never evaluated.
            let side_line = position.legal_moves()[0];
            for (tried, wanted) in [(side_line, ply % 2 == 0), (mv, ply % 3 == 0)] {
                let next = after(&position, tried);
                evaluator.push(tried.touched());
                if wanted && next.outcome().is_none() {
                    let evaluation =
                        evaluator.evaluate(Portable, &next, &Outlook::of(Portable, &next, Move::NONE));
                    assert_eq!(evaluation, fresh(network.as_ref(), &next).0);
                }
                evaluator.pop();
            }
            evaluator.push(mv.touched());
            position.play(mv);
            if ply % 5 == 1 {
                evaluator.refresh(Portable, &position);
            }
        }
    }
}

#[test]
fn symmetric_positions_get_the_same_value_and_ranking() {
    for size in 4..=8 {
        let network = embedded::network(size);
        for position in random_positions(size, 1).iter().step_by(9) {
            let (evaluation, moves) = fresh(network.as_ref(), position);
            for symmetry in Symmetry::ALL {
                let mut images: Vec<_> =
                    moves.iter().map(|&(mv, prior)| (symmetry.apply(mv, size), prior)).collect();
                images.sort_by_key(|(mv, _)| mv.bits());
                assert_eq!(fresh(network.as_ref(), &position.transformed(symmetry)), (evaluation, images));
            }
        }
    }
}

#[test]
fn both_rankings_list_exactly_the_moves_that_touch_the_zones() {
    for size in 3..=8 {
        for (position, network) in random_positions(size, 4)
            .iter()
            .zip([None, embedded::network(size)].iter().cycle().flat_map(|n| [n; 3]))
        {
            let outlook = Outlook::of(Portable, position, Move::NONE);
            let (mut evaluator, mut ranked, mut expected) = (Evaluator::default(), Vec::new(), Vec::new());
            evaluator.start(network.as_ref(), 0);
            evaluator.rank(
                Portable,
                position,
                &outlook,
                position.candidate_zones(Portable, outlook.threat),
                &mut ranked,
            );
            position.push_candidates(Portable, outlook.threat, &mut expected);
            ranked.sort_by_key(|ranked| ranked.mv().bits());
            expected.sort_by_key(|mv| mv.bits());
            assert_eq!(ranked.into_iter().map(|ranked| ranked.mv()).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn a_file_round_trips_and_damage_is_named() {
    let weights = embedded::weights(4).unwrap();
    let bytes = weights.encode();
    assert_eq!(Weights::decode(&bytes).unwrap(), weights);
    let refusal = |bytes: &[u8]| Weights::decode(bytes).unwrap_err().to_string();
    let changed = |index: usize| [&bytes[..index], &[bytes[index] ^ 2], &bytes[index + 1..]].concat();
    assert!(refusal(&changed(0)).contains("not a Waystone network"));
    assert!(refusal(&changed(8)).contains("newer Waystone"));
    assert!(refusal(&changed(5000)).contains("damaged"));
    for length in [8, 20, 36, 38, 100, bytes.len() - 1] {
        assert!(refusal(&bytes[..length]).contains("cut short"));
    }
    let short = Weights { values: weights.values[32..].to_vec(), ..weights };
    assert!(refusal(&short.encode()).contains("does not match its shape"));
}

#[test]
fn a_file_of_the_first_input_set_keeps_its_meaning_and_its_bytes() {
    // Such a 4x4 file has 4,422 rows: the output in row 2,034, the moves' rows after it, and six heads last.
    let header = [1u32, 1, 4, 32, 2, 4422, 0];
    let mut bytes = [b"WAYSTNET".to_vec(), header.map(u32::to_le_bytes).concat()].concat();
    bytes.extend((0..4422i16).flat_map(|row| row.to_le_bytes().repeat(32)));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let weights = Weights::decode(&bytes).unwrap();
    let (layout, row) = (weights.shape.layout(), |row: usize| weights.values[32 * row]);
    assert_eq!([layout.stack_rows - 1, layout.stack_rows, layout.output - 1].map(row), [2033, 0, 0]);
    assert_eq!([layout.output, layout.move_rows, layout.move_heads].map(row), [2034, 2035, 4416]);
    assert_eq!([2380, 2381].map(|index| row(layout.move_rows + index)), [4415, 0]);
    assert_eq!(weights.encode(), bytes);

    let mut mislabelled = embedded::weights(6).unwrap().encode();
    mislabelled.truncate(mislabelled.len() - 4);
    mislabelled[12] = 1;
    mislabelled.extend(crc32fast::hash(&mislabelled).to_le_bytes());
    assert!(Weights::decode(&mislabelled).unwrap_err().to_string().contains("does not match its shape"));
}
