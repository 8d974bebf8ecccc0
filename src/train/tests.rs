use std::path::{Path, PathBuf};
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::data_file::{Reader, Writer};
use super::dataset::{Example, targets};
use super::model::{Model, Row};
use super::policy_model::PolicyModel;
use super::records::{Ply, Record, is_variant};
use super::trainer::Wishes;
use super::value_model::ValueModel;
use super::{checkpoint, selfplay, start, trainer};
use crate::board::testing::{random_positions, rules};
use crate::board::{Move, Position, Zones};
use crate::cpu::Portable;
use crate::engine::{Evaluation, Stop};
use crate::eval::network::{Network, Shape, Weights, embedded};
use crate::eval::nnue::FLAT_SCALE;
use crate::eval::{Evaluator, Outlook, Risk, SCALE};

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
    let wishes = Wishes {
        epochs: Some(3),
        rate: Some(0.01),
        decay: Some(0.1),
        foresight: Some(0.5),
        ..Wishes::default()
    };
    trainer::Settings { files: vec![games.to_owned()], output, parent: None, wishes, seed: 1, resume: true }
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
    let other =
        trainer::Settings { wishes: Wishes { rate: Some(0.02), ..settings.wishes }, ..settings.clone() };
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
    let (shape, current) = (Shape { size: 4, banks: 1, blocks: 1 }, embedded::weights(4).unwrap());
    let former = Weights::new(current.shape, "an earlier release's".into(), current.rows.clone());
    let plain = training(&games, folder.path().join("old"));
    for input_set in [1, 2, 3, 4] {
        let wishes = Wishes { banks: Some(1), blocks: Some(1), ..plain.wishes };
        let settings = trainer::Settings { parent: Some(former.clone()), wishes, ..plain.clone() };
        assert!(trainer::train(&settings, &Stop::new(), &mut |_| anyhow::bail!("killed")).is_err());
        let (progress, mut adam) = checkpoint::read(&path).unwrap();
        for rows in [&mut adam.rows, &mut adam.means, &mut adam.squares] {
            *rows = shape.layout_of_set(input_set).upgraded(&shape.layout(), rows, Row::ZERO);
        }
        std::fs::write(&path, checkpoint::encode(&progress, &adam).unwrap()).unwrap();
        let settings =
            trainer::Settings { parent: Some(current.clone()), wishes: Wishes::default(), ..settings };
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
    let frozen =
        trainer::Settings { wishes: Wishes { policy_rate: Some(0.0), ..plain.wishes }, ..plain.clone() };
    assert!(trainer::train(&frozen, &Stop::new(), &mut |_| anyhow::bail!("killed")).is_err());
    let child = trainer::train(&plain, &Stop::new(), &mut keep_none).unwrap();
    let policy = parent.shape.layout().policy_inputs().start;
    assert!(child.rows[..policy] != parent.rows[..policy] && child.rows[policy..] == parent.rows[policy..]);
}

#[test]
fn the_batch_and_epsilon_each_change_a_run_and_outlast_a_resume() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("games");
    play(&games, 500, (0, 1));
    let plain = training(&games, folder.path().join("new"));
    let usual = trainer::train(&plain, &Stop::new(), &mut |_| Ok(())).unwrap();
    for wishes in [Wishes { batch: Some(16), ..plain.wishes }, Wishes { epsilon: Some(0.1), ..plain.wishes }]
    {
        let settings = trainer::Settings { wishes, ..plain.clone() };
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
    let shape = Shape { size: 5, banks: 3, blocks: 2 };
    let rows = start::rows(shape, embedded::weights(6).as_ref(), &mut ChaCha8Rng::seed_from_u64(1));
    let network = Arc::new(Network::new(&start::quantised(shape, &rows, String::new())));
    let (mut value, mut policy, mut evaluator) =
        (ValueModel::new(shape), PolicyModel::new(shape), Evaluator::default());
    for position in quiet_positions(5) {
        let (outlook, mut moves) = (Outlook::of(Portable, &position, Move::NONE), Vec::new());
        evaluator.start(Some(&network), 0);
        let [log_odds, flat_gain, doublings] = value.forward(Portable, &position, &outlook, &rows);
        let (evaluation, risk) = evaluator.evaluate(Portable, &position, &outlook);
        assert!((evaluation as f32 - log_odds * SCALE as f32).abs() < 12.0);
        assert!((risk.0 - Risk::new((doublings * SCALE as f32) as i32).0).abs() <= 1);
        let flats = position.half_flat_lead(position.to_move()) as f32 / 2.0 + FLAT_SCALE as f32 * flat_gain;
        assert!((evaluator.expected_flat_lead(Portable, &position) as f32 / 100.0 - flats).abs() < 0.2);
        evaluator.rank(Portable, &position, &outlook, Zones::EVERYWHERE, &mut moves);
        let candidates = policy.forward(Portable, &position, &outlook, &rows[policy.rows()]);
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
fn check_gradient(mut model: impl Model, shape: Shape) {
    let rows = &start::rows(shape, None, &mut ChaCha8Rng::seed_from_u64(2))[model.rows()];
    let position = quiet_positions(shape.size).nth(12).unwrap();
    let (outlook, best) =
        (Outlook::of(Portable, &position, Move::NONE), *position.legal_moves().last().unwrap());
    let example = Example { position, outlook, best, score: 0.0, target: 0.9, flat_gain: 0.0 };
    let mut gradients = vec![Row::ZERO; rows.len()];
    model.learn(Portable, &example, rows, Some(&mut gradients));
    let length: f32 = gradients.iter().flat_map(|row| row.0).map(|slope| slope * slope).sum();
    let mut loss_at = |step: f32| {
        let moved = rows
            .iter()
            .zip(&gradients)
            .map(|(row, slopes)| Row(std::array::from_fn(|lane| row[lane] + step * slopes[lane] / length)));
        model.learn(Portable, &example, &moved.collect::<Vec<_>>(), None).unwrap().main
    };
    let change = loss_at(0.001) - loss_at(-0.001);
    assert!((change - 0.002).abs() < 0.0001, "{change}");
}

#[test]
fn gradients_match_finite_differences() {
    let shape = Shape { size: 5, banks: 2, blocks: 2 };
    check_gradient(ValueModel::new(shape), shape);
    check_gradient(PolicyModel::new(shape), shape);
}
