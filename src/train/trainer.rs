//! Trains both networks of one size from self-play files, on one thread and repeatably.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::adam::Adam;
pub use super::checkpoint::Epoch;
use super::checkpoint::{self, Progress};
use super::dataset::{Buffer, Dataset, Pass, Split};
use super::model::{Model, Row};
use super::policy_model::PolicyModel;
use super::records::Reader;
use super::value_model::ValueModel;
use super::{curve, start};
use crate::cpu::{Cpu, Job, Tier};
use crate::engine::Stop;
use crate::eval::network::weights::{Shape, WIDTH};
use crate::eval::network::{Weights, embedded};
use crate::files::{check_target, write_atomically};

const BATCH: usize = 1024;
/// The ranking network learns from every move of a position, so it needs fewer positions than the
/// value network, and each costs more.
const RANKING_SHARE: f64 = 0.12;

#[derive(Clone)]
pub struct Settings {
    pub files: Vec<PathBuf>,
    pub output: PathBuf,
    pub parent: Option<Weights>,
    /// `None` keeps the parent's.
    pub banks: Option<usize>,
    pub epochs: u32,
    pub rate: f32,
    pub decay: f32,
    pub foresight: f32,
    pub seed: u64,
    pub resume: bool,
}

/// Writes the network and its loss curve. A checkpoint lies beside them until the run is complete.
pub fn train(
    settings: &Settings,
    stop: &Stop,
    on_epoch: &mut dyn FnMut(&Epoch) -> Result<()>,
) -> Result<Weights> {
    check_target(&settings.output)?;
    let holds_games = settings.output.is_file() && Reader::open(&settings.output).is_ok();
    ensure!(!holds_games, "{}: the network would replace these self-play games", settings.output.display());
    let data = Dataset::open(&settings.files)?;
    let banks = settings.banks.or(settings.parent.as_ref().map(|parent| parent.shape.banks)).unwrap_or(1);
    let shape = Shape { size: data.size, banks };
    let recipe = recipe(settings, shape, &data);
    let checkpoint_path = beside(&settings.output, "checkpoint");
    let (mut progress, mut adam) = if settings.resume && checkpoint_path.exists() {
        let (progress, mut adam) = checkpoint::read(&checkpoint_path)?;
        for rows in [&mut adam.rows, &mut adam.means, &mut adam.squares] {
            shape.layout().upgrade(rows, Row::ZERO);
        }
        let same = continues(&progress.recipe, &recipe, settings) && adam.rows.len() == shape.layout().rows;
        ensure!(same, "{}: it belongs to another run: {}", checkpoint_path.display(), progress.recipe);
        (progress, adam)
    } else {
        let rng = &mut ChaCha8Rng::seed_from_u64(settings.seed);
        let rows = match &settings.parent {
            Some(parent) => start::inherited(shape, parent, rng),
            None => start::random(shape, rng),
        };
        (Progress { recipe, epochs: Vec::new() }, Adam::new(rows))
    };
    let mut buffer = Buffer::default();
    for epoch in progress.epochs.len() as u32..settings.epochs {
        let losses = Cpu::detect().dispatch(EpochJob {
            settings,
            shape,
            data: &data,
            adam: &mut adam,
            buffer: &mut buffer,
            epoch,
            stop,
        })?;
        progress.epochs.push(losses);
        checkpoint::write(&checkpoint_path, &progress, &adam)?;
        write_atomically(&beside(&settings.output, "svg"), curve::svg(&progress.epochs).as_bytes())?;
        on_epoch(&losses)?;
    }
    let weights = start::quantised(shape, &adam.rows, progress.recipe);
    write_atomically(&settings.output, &weights.encode())?;
    std::fs::remove_file(checkpoint_path)?;
    Ok(weights)
}

/// Whether a checkpoint made by the `stored` recipe belongs to this run. An embedded parent changes
/// from release to release, and the checkpoint no longer needs it.
fn continues(stored: &str, recipe: &str, settings: &Settings) -> bool {
    let is_embedded = |parent: &Weights| embedded::weights(parent.shape.size).as_ref() == Some(parent);
    let without_parent = |recipe: &'_ str| {
        let (size, rest) = recipe.split_once(", from network ")?;
        Some([size, rest.split_once(',')?.1].concat())
    };
    stored == recipe
        || settings.parent.as_ref().is_some_and(is_embedded)
            && without_parent(stored) == without_parent(recipe)
}

fn beside(output: &Path, extension: &str) -> PathBuf {
    let mut name = output.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

fn recipe(settings: &Settings, Shape { size, banks }: Shape, data: &Dataset) -> String {
    let Settings { epochs, rate, decay, foresight, seed, .. } = settings;
    let origin = settings.parent.as_ref().map_or("random weights".to_owned(), |parent| {
        format!(
            "network {:08x}",
            crc32fast::hash(parent.encode().split_last_chunk::<4>().map_or(&[], |(body, _)| body))
        )
    });
    format!(
        "{size}x{size}, from {origin}, on {} positions of {} games, with --filters {} --epochs {epochs} --rate {rate} \
         --decay {decay} --foresight {foresight} --seed {seed}",
        data.positions,
        data.games,
        banks * WIDTH
    )
}

struct EpochJob<'a> {
    settings: &'a Settings,
    shape: Shape,
    data: &'a Dataset,
    adam: &'a mut Adam,
    buffer: &'a mut Buffer,
    epoch: u32,
    stop: &'a Stop,
}

impl Job for EpochJob<'_> {
    type Output = Result<Epoch>;

    fn run<T: Tier>(mut self, tier: T) -> Result<Epoch> {
        let layout = self.shape.layout();
        let (mut value, mut policy) = (ValueModel::new(self.shape), PolicyModel::new(self.shape));
        let (value_rows, policy_rows) = (0..layout.move_rows, layout.move_rows..layout.rows);
        Ok(Epoch {
            epoch: self.epoch + 1,
            value_loss: self.pass(tier, &mut value, Some(value_rows), 1.0)?.unwrap_or(0.0),
            value_validation_loss: self.pass(tier, &mut value, None, 1.0)?,
            ranking_loss: self.pass(tier, &mut policy, Some(policy_rows), RANKING_SHARE)?.unwrap_or(0.0),
            ranking_validation_loss: self.pass(tier, &mut policy, None, 2.0 * RANKING_SHARE)?,
        })
    }
}

impl EpochJob<'_> {
    /// Trains the `trained` rows on the training games, or without them measures the validation
    /// games. Returns the mean loss, if there were any samples.
    fn pass<T: Tier>(
        &mut self,
        tier: T,
        model: &mut impl Model,
        trained: Option<Range<usize>>,
        share: f64,
    ) -> Result<Option<f32>> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.settings.seed);
        rng.set_stream(if trained.is_some() { 2 + self.epoch as u64 } else { 1 });
        let split = if trained.is_some() { Split::Training } else { Split::Validation };
        let pass = Pass { split, share, foresight: self.settings.foresight };
        let mut runs = self.data.shuffled_runs(&mut rng);
        let mut gradients: Vec<Row> = vec![Row::ZERO; self.adam.rows.len()];
        let per_epoch = share * self.data.training_positions as f64;
        // Little data still gets several steps in each epoch.
        let batch = (per_epoch as usize / 16).clamp(1, BATCH);
        let (mut total, mut count) = (0.0, 0);
        while !runs.is_empty() {
            if self.stop.is_stopped() {
                bail!(
                    "training was interrupted; the same command with --resume goes on from the last whole epoch"
                );
            }
            tier.run(
                #[inline(always)]
                || self.data.fill(tier, self.buffer, &mut runs, pass, model, &mut rng),
            )?;
            tier.run(
                #[inline(always)]
                || {
                    for sample in self.buffer.samples() {
                        total += model.learn(
                            sample,
                            &self.adam.rows,
                            trained.as_ref().map(|_| &mut gradients[..]),
                        ) as f64;
                        count += 1;
                        if let Some(rows) = trained.clone().filter(|_| count % batch == 0) {
                            // The rate falls in a straight line to zero.
                            let seen = self.epoch as f64 * per_epoch + count as f64;
                            let left = (1.0 - seen / (per_epoch * self.settings.epochs as f64)).max(0.0);
                            let (rate, steps) =
                                (self.settings.rate * left as f32, seen as f32 / batch as f32);
                            self.adam.step(rows, &mut gradients, rate, self.settings.decay, steps);
                        }
                    }
                },
            );
        }
        Ok((count > 0).then(|| (total / count as f64) as f32))
    }
}
