use std::sync::Arc;

use super::{Network, Shape, Tensor, Weights, embedded, released};
use crate::board::testing::{after, random_game, random_positions, rules};
use crate::board::{Move, Position, Symmetry, Zones};
use crate::cpu::{Portable, Row};
use crate::eval::nnue::position_inputs::{HARD_CAP, row_of};
use crate::eval::{Accumulators, Evaluator, Risk, RoadFeatures, WdlModel};

type Judgement = ((i32, Risk), Vec<(Move, i32)>);

fn fresh(network: Option<&Arc<Network>>, position: &Position) -> Judgement {
    judged(&mut Evaluator::default(), network, position)
}

fn judged(evaluator: &mut Evaluator, network: Option<&Arc<Network>>, position: &Position) -> Judgement {
    let (road_features, mut moves) = (RoadFeatures::of(Portable, position, Move::NONE), Vec::new());
    evaluator.start(network, 0);
    evaluator.rank(Portable, position, &road_features, Zones::EVERYWHERE, &mut moves);
    let mut moves: Vec<_> = moves.into_iter().map(|ranked| (ranked.mv(), ranked.prior())).collect();
    moves.sort_by_key(|(mv, _)| mv.bits());
    (evaluator.evaluate(Portable, position, &road_features), moves)
}

#[test]
fn incremental_evaluations_equal_fresh_ones() {
    for size in 3..=8 {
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
                        evaluator.evaluate(Portable, &next, &RoadFeatures::of(Portable, &next, Move::NONE));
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
    for size in 3..=8 {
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
            let road_features = RoadFeatures::of(Portable, position, Move::NONE);
            let (mut evaluator, mut ranked, mut expected) = (Evaluator::default(), Vec::new(), Vec::new());
            evaluator.start(network.as_ref(), 0);
            evaluator.rank(
                Portable,
                position,
                &road_features,
                position.candidate_zones(Portable, road_features.threat),
                &mut ranked,
            );
            position.push_candidates(Portable, road_features.threat, &mut expected);
            ranked.sort_by_key(|ranked| ranked.mv().bits());
            expected.sort_by_key(|mv| mv.bits());
            assert_eq!(ranked.into_iter().map(|ranked| ranked.mv()).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn a_file_round_trips_and_damage_is_named() {
    let weights = embedded::weights(4).unwrap();
    let calibration = WdlModel { slope: 0.5, draw_margins: [0.25, 0.125] };
    let changed = Weights::new(weights.shape, weights.note.clone(), calibration, weights.rows.clone());
    let bytes = changed.bytes().to_vec();
    assert_eq!(Weights::decode(&bytes).unwrap(), changed);
    let mut evaluator = Evaluator::default();
    evaluator.start(Some(&Arc::new(Network::from_bytes(&bytes).unwrap())), 0);
    assert_eq!(evaluator.wdl(128, &rules(4, 0)).win, 500);
    let refusal = |bytes: &[u8]| Weights::decode(bytes).unwrap_err().to_string();
    let changed = |index: usize| [&bytes[..index], &[bytes[index] ^ 2], &bytes[index + 1..]].concat();
    assert!(refusal(&changed(0)).contains("not a Waystone network"));
    assert!(refusal(&changed(8)).contains("newer Waystone"));
    assert!(refusal(&changed(5000)).contains("damaged"));
    for length in [8, 20, 36, 38, 100, bytes.len() - 1] {
        assert!(refusal(&bytes[..length]).contains("cut short"));
    }
    let short = Weights::new(weights.shape, String::new(), calibration, weights.rows[1..].to_vec());
    assert!(refusal(short.bytes()).contains("does not match its shape"));
}

/// A file in which every weight is the number of its row.
fn numbered_file(input_set: u32, rows: i16) -> Vec<u8> {
    let header = [1, input_set, 4, 32, 2, rows as u32, 0];
    let mut bytes = [b"WAYSTNET".to_vec(), header.map(u32::to_le_bytes).concat()].concat();
    bytes.extend((0..rows).flat_map(|row| row.to_le_bytes().repeat(32)));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn files_of_the_released_input_sets_keep_their_meaning_and_their_bytes() {
    // On 4x4, two slices take 1,154 rows. These parts follow, and last the policy network's six heads.
    let parts = [
        Tensor::HiddenFromFeatures,
        Tensor::Value,
        Tensor::FlatGain,
        Tensor::Risk,
        Tensor::HiddenFromPatterns,
        Tensor::Patterns,
    ];
    for (input_set, counts, policy) in [
        (1, [880, 1, 0, 0, 0, 0], 2381),
        (2, [880 + 1874, 1, 0, 0, 0, 0], 2381 + 799),
        (3, [6701, 8, 8, 0, 0, 0], 3879),
        (4, [6701, 8, 8, 8, 32, 3108], 3879),
        (5, [6701, 8, 8, 8, 32, 3108], 7603),
    ] {
        let bytes = numbered_file(input_set, 1154 + counts.iter().sum::<i16>() + policy + 6);
        let weights = Weights::decode(&bytes).unwrap();
        let layout = weights.shape.layout();
        let check = |range: std::ops::Range<usize>, first: i16, count: i16| {
            let padding = if count == 1 { first } else { 0 };
            let expected = (first..first + count).chain(std::iter::repeat(padding)).take(range.len());
            assert!(weights.rows[range].iter().map(|row| row.0[0]).eq(expected), "{input_set}: {first}");
            first + count
        };
        let hidden = layout.whole(Tensor::HiddenFromTransformer).start;
        let mut next = 0;
        for slice in 0..2 {
            next = check(hidden + 64 * slice..hidden + 64 * (slice + 1), next, 64);
            next = check(layout.slice(Tensor::TransformerBias, slice), next, 1);
            next = check(layout.slice(Tensor::Transformer, slice), next, 512);
        }
        next = parts
            .iter()
            .zip(counts)
            .fold(next, |next, (&part, count)| check(layout.whole(part), next, count));
        let heads = layout.whole(Tensor::PolicyHeads);
        next = check(layout.whole(Tensor::PolicyMoves).start..heads.start, next, policy);
        check(heads, next, 6);
        assert_eq!((weights.bytes(), weights.calibration), (&bytes[..], released::calibration(4)));
    }
    let refusal = Weights::decode(&numbered_file(2, 4422)).unwrap_err().to_string();
    assert!(refusal.contains("does not match its shape"));
}

#[test]
fn a_ranking_keeps_nothing_from_a_larger_board() {
    let mut evaluator = Evaluator::default();
    for size in (4..=8).rev() {
        let (network, position) = (embedded::network(size), &random_positions(size, 1)[6]);
        assert_eq!(judged(&mut evaluator, network.as_ref(), position), fresh(network.as_ref(), position));
    }
}

#[test]
fn no_shipped_filter_is_scaled_down() {
    for size in 3..=8 {
        let (weights, network) = (embedded::weights(size).unwrap(), embedded::network(size).unwrap());
        let biases = &weights.rows[weights.shape.layout().whole(Tensor::TransformerBias)];
        assert!(network.nnue.transformer.slices.iter().map(|slice| &slice.bias).eq(biases));
        assert_eq!(embedded::calibration(size), weights.calibration);
    }
}

#[test]
fn sums_past_16_bits_do_not_wrap() {
    let shape = Shape { size: 8, slices: 1, hidden_slices: 1 };
    let (layout, crowded) = (shape.layout(), random_positions(8, 2));
    let crowded = crowded.iter().max_by_key(|position| position.occupied().count_ones()).unwrap();
    assert!(crowded.occupied().count_ones() > 40);
    // Only the tops have weights, so the sum is the weight times the occupied squares.
    let tops = layout.whole(Tensor::Transformer).start
        ..layout.whole(Tensor::Transformer).start + row_of(HARD_CAP, 0, 8);
    for (weight, is_kept, activation) in
        [(1000, true, 4096), (-1000, true, 0), (1400, false, 4096), (-1400, false, 0)]
    {
        let mut rows = vec![Row::ZERO; layout.rows()];
        rows[tops.clone()].fill(Row([weight; 32]));
        let transformer = Network::new(&Weights::new(shape, String::new(), embedded::calibration(8), rows))
            .nnue
            .transformer;
        assert_eq!(transformer.slices[0].weights[0][0][0] == Row([weight; 32]), is_kept, "{weight}");
        let mut accumulators = Accumulators::default();
        accumulators.start(&transformer.slices, 0);
        let pooled = accumulators.update::<_, true>(Portable, &transformer, crowded);
        assert_eq!(pooled, [[Row([activation; 32]); 2]], "{weight}");
    }
}
