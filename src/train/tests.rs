use std::path::{Path, PathBuf};
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::dataset::Dataset;
use super::model::{Example, Model, Row};
use super::policy_model::PolicyModel;
use super::records::{Reader, Record, Writer};
use super::value_model::ValueModel;
use super::{checkpoint, selfplay, start, trainer};
use crate::board::testing::{random_positions, rules};
use crate::board::{Move, Position};
use crate::cpu::Portable;
use crate::engine::{Evaluation, Stop};
use crate::eval::network::weights::Shape;
use crate::eval::network::{Network, Weights, embedded};
use crate::eval::policy::inputs::rows_in_first_set;
use crate::eval::{Evaluator, Outlook, SCALE};

fn play(output: &Path, positions: u64, shard: (u64, u64)) -> Vec<Record> {
    let settings = selfplay::Settings {
        rules: rules(4, 0),
        fixed_komi: false,
        output: output.to_owned(),
        positions,
        nodes: 60,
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
    let files = vec![games.to_owned()];
    trainer::Settings {
        files,
        output,
        parent: None,
        banks: None,
        epochs: 3,
        rate: 0.01,
        decay: 0.1,
        foresight: 0.5,
        seed: 1,
        resume: true,
    }
}

fn sample(model: &impl Model, position: &Position) -> Vec<u16> {
    let (outlook, mut sample) = (Outlook::of(Portable, position, Move::NONE), Vec::new());
    model.encode(
        &Example { position, outlook: &outlook, best: position.legal_moves()[0], target: 0.9 },
        &mut sample,
    );
    sample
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
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let plies = vec![("a1".parse().unwrap(), None), ("e5".parse().unwrap(), Some(-2))];
    let expected = Record { seed: 9, rules: rules(5, -3), white_halves: 2, plies };
    assert_eq!(Reader::open(file.path()).unwrap().read().unwrap(), Some(expected));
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
    let other = trainer::Settings { rate: 0.02, ..settings.clone() };
    assert!(
        trainer::train(&other, &Stop::new(), &mut |_| Ok(()))
            .unwrap_err()
            .to_string()
            .contains("another run")
    );
    assert_eq!(trainer::train(&settings, &Stop::new(), &mut keep_none).unwrap(), straight);
}

#[test]
fn a_checkpoint_of_the_first_input_set_resumes_though_its_embedded_parent_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let (games, path) = (folder.path().join("games"), folder.path().join("old.checkpoint"));
    play(&games, 500, (0, 1));
    let former = Weights { note: "an earlier release's".into(), ..embedded::weights(4).unwrap() };
    let settings = trainer::Settings {
        parent: Some(former),
        banks: Some(1),
        ..training(&games, folder.path().join("old"))
    };
    assert!(trainer::train(&settings, &Stop::new(), &mut |_| anyhow::bail!("killed")).is_err());
    let (progress, mut adam) = checkpoint::read(&path).unwrap();
    let layout = Shape { size: Dataset::open(&settings.files).unwrap().size, banks: 1 }.layout();
    for rows in [&mut adam.rows, &mut adam.means, &mut adam.squares] {
        rows.drain(layout.move_rows + rows_in_first_set()..layout.move_heads);
        rows.drain(layout.stack_rows..layout.output);
    }
    checkpoint::write(&path, &progress, &adam).unwrap();
    let settings = trainer::Settings { parent: embedded::weights(4), ..settings };
    assert_eq!(trainer::train(&settings, &Stop::new(), &mut keep_none).unwrap().shape.banks, 1);
}

fn keep_none(epoch: &trainer::Epoch) -> anyhow::Result<()> {
    assert!(epoch.epoch > 1, "the first epoch was in the checkpoint");
    Ok(())
}

#[test]
fn the_integer_networks_agree_with_the_float_ones() {
    let shape = Shape { size: 5, banks: 3 };
    let rows = start::inherited(shape, &embedded::weights(6).unwrap(), &mut ChaCha8Rng::seed_from_u64(1));
    let network = Arc::new(Network::new(&start::quantised(shape, &rows, String::new())));
    let (mut value, mut policy, mut evaluator) =
        (ValueModel::new(shape), PolicyModel::new(shape), Evaluator::default());
    for position in quiet_positions(5) {
        let (outlook, mut moves) = (Outlook::of(Portable, &position, Move::NONE), Vec::new());
        evaluator.start(Some(&network), 0);
        let float = value.forward(&sample(&value, &position), &rows).0 * SCALE as f32;
        assert!((evaluator.evaluate(Portable, &position, &outlook) as f32 - float).abs() < 12.0);
        evaluator.rank(Portable, &position, &outlook, crate::board::Zones::EVERYWHERE, &mut moves);
        let logits: Vec<f32> = policy.forward(&sample(&policy, &position), &rows).collect();
        assert_eq!(logits.len(), moves.len());
        assert!(
            moves
                .iter()
                .zip(logits)
                .all(|(ranked, logit)| (ranked.prior() as f32 - logit * SCALE as f32).abs() < 2.0)
        );
    }
}

/// A small step along the gradient must change the loss by the gradient's squared length times the step.
fn check_gradient(mut model: impl Model, shape: Shape) {
    let rows = start::random(shape, &mut ChaCha8Rng::seed_from_u64(2));
    let sample = sample(&model, &quiet_positions(shape.size).nth(12).unwrap());
    let mut gradients = vec![Row::ZERO; rows.len()];
    model.learn(&sample, &rows, Some(&mut gradients));
    let length: f32 = gradients.iter().flat_map(|row| row.0).map(|slope| slope * slope).sum();
    let mut loss_at = |step: f32| {
        let moved = rows
            .iter()
            .zip(&gradients)
            .map(|(row, slopes)| Row(std::array::from_fn(|lane| row[lane] + step * slopes[lane] / length)));
        model.learn(&sample, &moved.collect::<Vec<_>>(), None)
    };
    let change = loss_at(0.001) - loss_at(-0.001);
    assert!((change - 0.002).abs() < 0.0001, "{change}");
}

#[test]
fn gradients_match_finite_differences() {
    let shape = Shape { size: 5, banks: 2 };
    check_gradient(ValueModel::new(shape), shape);
    check_gradient(PolicyModel::new(shape), shape);
}
