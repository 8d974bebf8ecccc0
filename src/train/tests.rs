use std::path::{Path, PathBuf};
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::data_file::{Reader, Writer};
use super::dataset::{Dataset, Example, targets};
use super::graph::{Graph, Tape};
use super::policy_model::PolicyModel;
use super::recipe::Recipe;
use super::records::{Ply, Record, is_variant};
use super::start::Start;
use super::trainer::Overrides;
use super::value_model::ValueModel;
use super::vector::Row;
use super::{checkpoint, idle_units, selfplay, start, trainer};
use crate::board::testing::{random_positions, rules};
use crate::board::{Move, Position, Zones};
use crate::cpu::Portable;
use crate::engine::{Evaluation, Stop};
use crate::eval::network::{Network, Shape, Tensor, Weights, embedded};
use crate::eval::nnue::FLAT_SCALE;
use crate::eval::{Evaluator, Risk, RoadFeatures, SCALE};

fn play(output: &Path, positions: u64, shard: (u64, u64)) -> Vec<Record> {
    let settings = selfplay::Settings {
        rules: rules(4, 0),
        fixed_komi: false,
        output: output.to_owned(),
        positions,
        nodes: 60,
        slips: 0.1,
        seed: 7,
        shard,
        threads: 1,
        evaluation: Evaluation::Classic,
        network: None,
    };
    selfplay::run(&settings, &Stop::new(), &|_| {}).unwrap();
    let mut reader = Reader::open(output).unwrap();
    std::iter::from_fn(|| reader.read().unwrap()).collect()
}

fn training(games: &Path, output: PathBuf) -> trainer::Settings {
    let overrides = Overrides {
        epochs: Some(3),
        rate: Some(0.01),
        decay: Some(0.1),
        td_lambda: Some(0.5),
        ..Overrides::default()
    };
    trainer::Settings {
        files: vec![games.to_owned()],
        output,
        parent: None,
        overrides,
        seed: 1,
        resume: true,
        threads: 2,
    }
}

fn quiet_positions(size: u8) -> impl Iterator<Item = Position> {
    let quiet = |position: &Position| {
        position.winning_move().is_none() && position.road_threat(!position.to_move()).is_none()
    };
    random_positions(size, 2).into_iter().filter(quiet)
}

#[test]
fn a_file_cut_anywhere_is_continued_with_no_game_lost_or_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, cut) = (folder.path().join("whole"), folder.path().join("cut"));
    let games = play(&whole, 200, (0, 1));
    let bytes = std::fs::read(&whole).unwrap();
    for length in [0, 12, 14, 40, bytes.len() / 2, bytes.len() - 1] {
        std::fs::write(&cut, &bytes[..length]).unwrap();
        assert_eq!(play(&cut, 200, (0, 1))[..games.len()], games);
    }
    let second_shard = play(&folder.path().join("shard"), 1, (1, 2));
    assert_eq!(second_shard, games[1..=second_shard.len()]);
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    play(&path, 100, (0, 1));
    let mut damaged = std::fs::read(&path).unwrap();
    damaged[30] ^= 1;
    for (bytes, cause) in
        [(&damaged[..], "damaged at byte 12"), (b"[Size \"6\"]\n\n1. a1 f6", "not a Waystone self-play file")]
    {
        std::fs::write(&path, bytes).unwrap();
        let error = Writer::open(&path, |_| Ok(())).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn the_first_data_format_still_reads() {
    let body = [9, 0, 0, 0, 0, 0, 0, 0, 5, 0xfd, 2, 0, 0, 0, 0x80, 0x24, 0, 0xfe, 0xff];
    let bytes = [b"WAYSTDAT\x01\0\0\0\x13\0\0\0", &body[..], &crc32fast::hash(&body).to_le_bytes()].concat();
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&file, bytes).unwrap();
    let plies = vec![ply("a1", None), ply("e5", Some(("e5", -2)))];
    let expected = Record { seed: 9, rules: rules(5, -3), white_halves: 2, plies };
    assert_eq!(Reader::open(&file).unwrap().read().unwrap(), Some(expected.clone()));

    // It is added to in its own format.
    let games = [expected.clone(), Record { plies: vec![ply("a1", Some(("c3", 5)))], ..expected.clone() }];
    let mut writer = Writer::open(&file, |_| Ok(())).unwrap();
    assert!(!writer.takes_variants());
    writer.append(&games[1]).unwrap();
    drop(writer);
    let mut reader = Reader::open(&file).unwrap();
    assert_eq!(
        [(); 2].map(|()| reader.read().unwrap().unwrap().plies),
        [expected.plies, vec![ply("a1", None)]]
    );
}

fn ply(played: &str, search: Option<(&str, i16)>) -> Ply {
    Ply {
        played: played.parse().unwrap(),
        search: search.map(|(best, score)| (best.parse().unwrap(), score)),
    }
}

#[test]
fn games_are_scored_from_the_first_ply_and_played_to_their_end() {
    let folder = tempfile::tempdir().unwrap();
    let games = play(&folder.path().join("games"), 2000, (0, 1));
    assert!(games.iter().all(|game| game.plies[0].search.is_some()));
    assert!(games.iter().any(|game| is_variant(&game.rules)));
    assert!(games.iter().any(|game| game.plies[0].search.unwrap().0 != game.plies[0].played));
    for game in games.iter().filter(|game| game.white_halves != 1) {
        let winner = game.position_after(game.plies.len()).outcome().unwrap().winner().unwrap();
        assert_eq!(game.white_halves as usize, 2 - 2 * winner.index());
    }
}

#[test]
fn a_label_looks_ahead_as_far_as_the_next_random_move() {
    let plies = vec![
        ply("a1", Some(("a1", 0))),
        ply("b2", Some(("e5", 0))),
        ply("c3", Some(("c3", 0))),
        ply("d4", None),
    ];
    let record = Record { seed: 0, rules: rules(5, 0), white_halves: 2, plies };
    assert_eq!(Vec::from_iter(targets(&record, 0.5)), [(2, 0.75), (1, 0.5), (0, 0.5)]);
}

#[test]
fn no_flipped_bit_in_a_length_passes_for_a_cut_off_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let games = play(&path, 100, (0, 1));
    let (bytes, mut reader) = (std::fs::read(&path).unwrap(), Reader::open(&path).unwrap());
    let starts = Vec::from_iter(games.iter().map(|_| (reader.offset() as usize, reader.read().unwrap()).0));
    drop(reader);
    for (start, bit) in starts.into_iter().flat_map(|start| (0..32).map(move |bit| (start, bit))) {
        let mut damaged = bytes.clone();
        damaged[start + bit / 8] ^= 1 << (bit % 8);
        std::fs::write(&path, &damaged).unwrap();
        let error = Writer::open(&path, |_| Ok(())).err().unwrap().to_string();
        assert!(error.contains(&format!("damaged at byte {start}")), "{error}");
        assert_eq!(std::fs::read(&path).unwrap(), damaged);
    }
}

#[test]
fn a_run_holds_its_files_and_reads_each_input_once() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("games");
    play(&games, 300, (0, 1));
    let once = training(&games, folder.path().join("network"));
    let mut intrude = |_: &trainer::Epoch| {
        let refusal = trainer::train(&once, &Stop::new(), &mut |_| Ok(())).unwrap_err();
        assert!(format!("{refusal:#}").contains("network"));
        Ok(())
    };
    let twice =
        trainer::Settings { files: vec![games.clone(), folder.path().join("./games")], ..once.clone() };
    let first = trainer::train(&twice, &Stop::new(), &mut intrude).unwrap();
    assert_eq!(trainer::train(&once, &Stop::new(), &mut |_| Ok(())).unwrap(), first);

    let _writing = Writer::open(&games, |_| Ok(())).unwrap();
    assert!(Writer::open(&games, |_| panic!("the file was read before it was locked")).is_err());
}

#[test]
fn training_lowers_the_loss_and_a_resumed_run_ends_with_the_same_network() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("games");
    play(&games, 10_000, (0, 1));
    let mut epochs = Vec::new();
    let mut keep = |epoch: &trainer::Epoch| {
        epochs.push(*epoch);
        Ok(())
    };
    let straight =
        trainer::train(&training(&games, folder.path().join("straight")), &Stop::new(), &mut keep).unwrap();
    assert!(
        epochs[2].value_loss < 0.8 * epochs[0].value_loss && epochs[2].ranking_loss < epochs[0].ranking_loss,
        "{epochs:?}"
    );

    let settings = training(&games, folder.path().join("resumed"));
    assert!(trainer::train(&settings, &Stop::new(), &mut |_| anyhow::bail!("killed")).is_err());
    let other = trainer::Settings {
        overrides: Overrides { rate: Some(0.02), ..settings.overrides },
        ..settings.clone()
    };
    assert!(
        trainer::train(&other, &Stop::new(), &mut |_| Ok(()))
            .unwrap_err()
            .to_string()
            .contains("another run")
    );
    assert_eq!(trainer::train(&settings, &Stop::new(), &mut keep_none).unwrap(), straight);
}

#[test]
fn a_released_checkpoint_resumes_though_its_embedded_parent_and_the_defaults_have_changed() {
    let folder = tempfile::tempdir().unwrap();
    let (games, path) = (folder.path().join("games"), folder.path().join("old.checkpoint"));
    play(&games, 500, (0, 1));
    let (shape, current) = (Shape { size: 4, slices: 1, hidden_slices: 1 }, embedded::weights(4).unwrap());
    let former =
        Weights::new(current.shape, "an earlier release's".into(), current.calibration, current.rows.clone());
    let plain = training(&games, folder.path().join("old"));
    // The rows of that shape under each input set.
    for count in [3845, 6518, 11_179, 14_327, 18_051] {
        let overrides = Overrides { slices: Some(1), hidden_slices: Some(1), ..plain.overrides };
        let settings = trainer::Settings { parent: Some(former.clone()), overrides, ..plain.clone() };
        assert!(trainer::train(&settings, &Stop::new(), &mut |_| anyhow::bail!("killed")).is_err());
        let (progress, mut adam) = checkpoint::read(&path).unwrap();
        for rows in [&mut adam.rows, &mut adam.means, &mut adam.squares] {
            rows.truncate(count);
        }
        let json = serde_json::json!({ "recipe": progress.recipe, "epochs": progress.epochs }).to_string();
        let mut bytes =
            [&b"WAYSTCKP\x01\0\0\0"[..], &(json.len() as u32).to_le_bytes(), json.as_bytes()].concat();
        let floats = [adam.rows, adam.means, adam.squares].concat();
        bytes.extend(floats.iter().flat_map(|row| row.0).flat_map(f32::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        std::fs::write(&path, bytes).unwrap();
        let settings =
            trainer::Settings { parent: Some(current.clone()), overrides: Overrides::default(), ..settings };
        let weights = trainer::train(&settings, &Stop::new(), &mut keep_none).unwrap();
        assert!(
            weights.shape == shape && weights.note.contains("--epochs 3 --rate 0.01"),
            "{}",
            weights.note
        );
    }
}

#[test]
fn a_policy_rate_of_zero_trains_the_value_network_alone_even_after_a_resume() {
    let folder = tempfile::tempdir().unwrap();
    let (games, parent) = (folder.path().join("games"), embedded::weights(4).unwrap());
    play(&games, 500, (0, 1));
    let plain =
        trainer::Settings { parent: Some(parent.clone()), ..training(&games, folder.path().join("new")) };
    let frozen = trainer::Settings {
        overrides: Overrides { policy_rate: Some(0.0), ..plain.overrides },
        ..plain.clone()
    };
    assert!(trainer::train(&frozen, &Stop::new(), &mut |_| anyhow::bail!("killed")).is_err());
    let child = trainer::train(&plain, &Stop::new(), &mut keep_none).unwrap();
    let policy = parent.shape.layout().whole(Tensor::PolicyMoves).start;
    assert!(child.rows[..policy] != parent.rows[..policy] && child.rows[policy..] == parent.rows[policy..]);
}

#[test]
fn the_batch_and_epsilon_each_change_a_run_and_outlast_a_resume() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("games");
    play(&games, 500, (0, 1));
    let plain = training(&games, folder.path().join("new"));
    let usual = trainer::train(&plain, &Stop::new(), &mut |_| Ok(())).unwrap();
    for overrides in [
        Overrides { batch: Some(16), ..plain.overrides },
        Overrides { epsilon: Some(0.1), ..plain.overrides },
    ] {
        let settings = trainer::Settings { overrides, ..plain.clone() };
        let straight = trainer::train(&settings, &Stop::new(), &mut |_| Ok(())).unwrap();
        assert!(straight.rows != usual.rows);
        assert!(trainer::train(&settings, &Stop::new(), &mut |_| anyhow::bail!("killed")).is_err());
        assert_eq!(trainer::train(&plain, &Stop::new(), &mut keep_none).unwrap(), straight);
    }
}

fn keep_none(epoch: &trainer::Epoch) -> anyhow::Result<()> {
    assert!(epoch.epoch > 1, "the first epoch was in the checkpoint");
    Ok(())
}

#[test]
fn the_integer_networks_agree_with_the_float_ones() {
    let shape = Shape { size: 5, slices: 3, hidden_slices: 2 };
    let rows = Start::new(shape, embedded::weights(6).as_ref(), &mut ChaCha8Rng::seed_from_u64(1)).rows;
    let mut tape = Tape::default();
    let network = Arc::new(Network::new(&start::quantised(shape, &rows, String::new(), None)));
    let (mut value, mut policy, mut evaluator) =
        (ValueModel::new(shape), PolicyModel::new(shape), Evaluator::default());
    for position in quiet_positions(5) {
        let (road_features, mut moves) = (RoadFeatures::of(Portable, &position, Move::NONE), Vec::new());
        evaluator.start(Some(&network), 0);
        let [log_odds, flat_gain, doublings] =
            value.forward(Portable, &mut Graph::new(&mut tape, &rows), &position, &road_features);
        let (evaluation, risk) = evaluator.evaluate(Portable, &position, &road_features);
        assert!((evaluation as f32 - log_odds * SCALE as f32).abs() < 12.0);
        assert!((risk.0 - Risk::new((doublings * SCALE as f32) as i32).0).abs() <= 1);
        let flats = position.half_flat_lead(position.to_move()) as f32 / 2.0 + FLAT_SCALE as f32 * flat_gain;
        assert!((evaluator.expected_flat_lead(Portable, &position) as f32 / 100.0 - flats).abs() < 0.2);
        evaluator.rank(Portable, &position, &road_features, Zones::EVERYWHERE, &mut moves);
        let candidates =
            policy.forward(Portable, &mut Graph::new(&mut tape, &rows), &position, &road_features);
        assert_eq!(candidates.len(), moves.len());
        for (ranked, candidate) in moves.iter().zip(candidates) {
            assert!(
                ranked.mv() == candidate.mv
                    && (ranked.prior() as f32 - candidate.logit * SCALE as f32).abs() < 5.0
            );
        }
    }
}

/// A small step along the gradient must change the loss by the gradient's squared length times the step.
fn check_gradient(shape: Shape, mut learn: impl FnMut(Graph<'_>, &Example, Option<&mut [Row]>) -> f32) {
    let (rows, mut tape) = (Start::new(shape, None, &mut ChaCha8Rng::seed_from_u64(2)).rows, Tape::default());
    let position = quiet_positions(shape.size).nth(12).unwrap();
    let (road_features, best) =
        (RoadFeatures::of(Portable, &position, Move::NONE), *position.legal_moves().last().unwrap());
    let example = Example { position, road_features, best, score: 0.0, target: 0.9, flat_gain: 0.0 };
    let mut gradients = vec![Row::ZERO; rows.len()];
    learn(Graph::new(&mut tape, &rows), &example, Some(&mut gradients));
    let length: f32 = gradients.iter().flat_map(|row| row.0).map(|slope| slope * slope).sum();
    let mut loss_at = |step: f32| {
        let moved = rows
            .iter()
            .zip(&gradients)
            .map(|(row, slopes)| Row(std::array::from_fn(|lane| row[lane] + step * slopes[lane] / length)));
        learn(Graph::new(&mut tape, &moved.collect::<Vec<_>>()), &example, None)
    };
    let change = loss_at(0.001) - loss_at(-0.001);
    assert!((change - 0.002).abs() < 0.0001, "{change}");
}

#[test]
fn gradients_match_finite_differences() {
    let shape = Shape { size: 5, slices: 2, hidden_slices: 2 };
    let (mut value, mut policy) = (ValueModel::new(shape), PolicyModel::new(shape));
    check_gradient(shape, |graph, example, gradients| value.learn(Portable, graph, example, gradients)[0]);
    check_gradient(shape, |graph, example, gradients| {
        policy.learn(Portable, graph, example, gradients).unwrap()
    });
}

#[test]
fn filters_that_widen_a_parent_learn_at_a_large_epsilon_and_idle_ones_are_reported() {
    let folder = tempfile::tempdir().unwrap();
    let (games, parent) = (folder.path().join("games"), embedded::weights(4));
    play(&games, 1000, (0, 1));
    let plain = training(&games, folder.path().join("wide"));
    let overrides = Overrides { slices: Some(3), epsilon: Some(0.1), rate: Some(0.002), ..plain.overrides };
    let settings = trainer::Settings { parent: parent.clone(), overrides, ..plain };
    let wide = trainer::train(&settings, &Stop::new(), &mut |_| Ok(())).unwrap();
    let before = Start::new(wide.shape, parent.as_ref(), &mut ChaCha8Rng::seed_from_u64(1)).rows;
    let after = Start::new(wide.shape, Some(&wide), &mut ChaCha8Rng::seed_from_u64(1)).rows;
    let data = Dataset::open(&[games]).unwrap();
    let recipe = Recipe::new(overrides, Overrides::default(), parent.as_ref(), 4, 1);
    let idle_filters = |before: &[Row]| -> usize {
        let sentences = idle_units::report(&recipe, &data, before, &after).unwrap();
        let sentence =
            sentences.iter().find(|sentence| sentence.contains("96 units of the feature transformer"));
        sentence.map_or(0, |sentence| {
            sentence.split(' ').filter_map(|word| word.parse::<usize>().ok()).skip(1).sum()
        })
    };
    let added = wide.shape.layout().slice(Tensor::Transformer, 2);
    let moved = |lane: usize| added.clone().any(|row| (after[row][lane] - before[row][lane]).abs() > 0.005);
    assert!((0..32).all(moved));
    // Seen from a random start every filter has moved, and only the parent's dead ones are idle.
    let mut elsewhere = Start::new(wide.shape, None, &mut ChaCha8Rng::seed_from_u64(2)).rows;
    let idle = idle_filters(&elsewhere);
    elsewhere[added.clone()].copy_from_slice(&after[added]);
    assert!(idle < 32 && idle_filters(&elsewhere) >= 32, "{idle}");
}
