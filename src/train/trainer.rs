//! Trains both networks of one size from self-play files, repeatably.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::adam::Adam;
pub use super::checkpoint::Epoch;
use super::checkpoint::{self, Progress};
use super::data_file::Reader;
use super::dataset::Dataset;
pub use super::recipe::Overrides;
use super::recipe::Recipe;
use super::start::{self, Start};
use super::{curve, epoch, idle_units};
use crate::engine::Stop;
use crate::eval::network::{Weights, embedded};
use crate::files::{self, Replaceable, Target};

#[derive(Clone)]
pub struct Settings {
    pub files: Vec<PathBuf>,
    pub output: PathBuf,
    pub parent: Option<Weights>,
    pub overrides: Overrides,
    pub seed: u64,
    pub resume: bool,
    pub threads: usize,
}

/// Writes the network and its loss curve. A checkpoint lies beside them until the run is complete.
pub fn train(
    settings: &Settings,
    stop: &Stop,
    on_epoch: &mut dyn FnMut(&Epoch) -> Result<()>,
) -> Result<Weights> {
    let claim = |path: &Path, marker| {
        let target = Target::claim(path)?;
        if !target.is_empty() {
            ensure!(
                Reader::open(path).is_err(),
                "{}: the network would replace these self-play games",
                path.display()
            );
            let is_spare = Replaceable::Marked(marker).check(path).is_ok();
            ensure!(is_spare, "{}: the network would replace a file that may hold games", path.display());
        }
        Ok(target)
    };
    let mut output = claim(&settings.output, "WAYSTNET")?;
    let (mut saved, mut picture) = (
        claim(&beside(&settings.output, "checkpoint"), "WAYSTCKP")?,
        claim(&beside(&settings.output, "svg"), "<svg")?,
    );
    let (data, parent) = (Dataset::open(&files::distinct(&settings.files))?, settings.parent.as_ref());
    let stored =
        (settings.resume && !saved.is_empty()).then(|| checkpoint::read(saved.path())).transpose()?;
    let resumed =
        stored.as_ref().map(|(progress, _)| Overrides::in_note(&progress.recipe)).unwrap_or_default();
    let recipe = Recipe::new(settings.overrides, resumed, parent, data.size, settings.seed);
    let note = recipe.note(parent, &data);
    let Start { rows, is_added } =
        Start::new(recipe.shape, parent, &mut ChaCha8Rng::seed_from_u64(settings.seed));
    let (mut progress, mut adam) = match stored {
        Some((mut progress, adam)) => {
            let adam =
                progress.fit(recipe.shape, adam).filter(|_| continues(&progress.recipe, &note, parent));
            let foreign =
                || format!("{}: it belongs to another run: {}", saved.path().display(), progress.recipe);
            let adam = adam.with_context(foreign)?;
            (progress, adam)
        }
        None => {
            let progress =
                Progress { recipe: note, epochs: Vec::new(), tensors: Some(recipe.shape.tensors()) };
            (progress, Adam::new(rows.clone()))
        }
    };
    let run = epoch::Run { recipe: &recipe, data: &data, rows: &recipe.row_settings(&is_added), stop };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build()?;
    for epoch in progress.epochs.len() as u32..recipe.epochs {
        let losses = pool.install(|| run.epoch(&mut adam, epoch))?;
        progress.epochs.push(losses);
        saved.write(&checkpoint::encode(&progress, &adam)?)?;
        picture.write(curve::svg(&progress.epochs)?.as_bytes())?;
        on_epoch(&losses)?;
    }
    let weights = start::quantised(recipe.shape, &adam.rows, progress.recipe, parent);
    output.write(weights.bytes())?;
    saved.remove()?;
    idle_units::report(&recipe, &data, &rows, &adam.rows)?
        .iter()
        .for_each(|sentence| log::warn!("{sentence}"));
    Ok(weights)
}

/// Whether a checkpoint with the `stored` note belongs to this run. An embedded parent changes
/// from release to release, and the checkpoint no longer needs it.
fn continues(stored: &str, note: &str, parent: Option<&Weights>) -> bool {
    let is_embedded = |parent: &Weights| embedded::weights(parent.shape.size).as_ref() == Some(parent);
    let without_parent = |note: &'_ str| {
        let (size, rest) = note.split_once(", from network ")?;
        Some([size, rest.split_once(',')?.1].concat())
    };
    stored == note || parent.is_some_and(is_embedded) && without_parent(stored) == without_parent(note)
}

fn beside(output: &Path, extension: &str) -> PathBuf {
    let mut name = output.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}
