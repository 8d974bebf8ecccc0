//! The settings of a training run, and the note that records them in its network and its checkpoint.

use super::dataset::Dataset;
use crate::cpu::LANES;
use crate::eval::network::{Shape, Weights};

/// The policy network's labels are less noisy than the value network's, so it bears a higher rate.
const LEAST_POLICY_RATE: f32 = 0.003;
const BATCH: u32 = 1024;
const EPSILON: f32 = 1e-4;

/// What the user asked for. The rest comes from the run that is resumed, or else from the defaults.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub banks: Option<usize>,
    pub blocks: Option<usize>,
    pub epochs: Option<u32>,
    pub rate: Option<f32>,
    pub policy_rate: Option<f32>,
    pub batch: Option<u32>,
    pub epsilon: Option<f32>,
    pub decay: Option<f32>,
    pub foresight: Option<f32>,
}

impl Wishes {
    /// The flags in a note. Those of the first release have no `--hidden`.
    pub fn in_note(note: &str) -> Self {
        fn flag<T: std::str::FromStr>(note: &str, name: &str) -> Option<T> {
            note.split(' ').skip_while(|&word| word != name).nth(1)?.parse().ok()
        }
        Self {
            banks: flag(note, "--filters").map(|filters: usize| filters / LANES),
            blocks: Some(flag(note, "--hidden").map_or(1, |hidden: usize| hidden / LANES)),
            epochs: flag(note, "--epochs"),
            rate: flag(note, "--rate"),
            policy_rate: flag(note, "--policy-rate"),
            batch: flag(note, "--batch"),
            epsilon: flag(note, "--epsilon"),
            decay: flag(note, "--decay"),
            foresight: flag(note, "--foresight"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Recipe {
    pub shape: Shape,
    pub epochs: u32,
    pub rate: f32,
    policy_rate: Option<f32>,
    pub batch: u32,
    pub epsilon: f32,
    pub decay: f32,
    pub foresight: f32,
    pub seed: u64,
}

impl Recipe {
    pub fn new(wishes: Wishes, resumed: Wishes, parent: Option<&Weights>, size: u8, seed: u64) -> Self {
        let inherited = parent.map_or(Shape { size, banks: 1, blocks: 1 }, |parent| parent.shape);
        let banks = wishes.banks.or(resumed.banks).unwrap_or(inherited.banks);
        let blocks = wishes.blocks.or(resumed.blocks).unwrap_or(inherited.blocks);
        Self {
            shape: Shape { size, banks, blocks },
            epochs: wishes.epochs.or(resumed.epochs).unwrap_or(2),
            // A trained network forgets what it knows at the rate that suits a new one.
            rate: wishes.rate.or(resumed.rate).unwrap_or(if parent.is_some() { 0.0002 } else { 0.003 }),
            policy_rate: wishes.policy_rate.or(resumed.policy_rate),
            batch: wishes.batch.or(resumed.batch).unwrap_or(BATCH),
            epsilon: wishes.epsilon.or(resumed.epsilon).unwrap_or(EPSILON),
            decay: wishes.decay.or(resumed.decay).unwrap_or(0.02),
            foresight: wishes.foresight.or(resumed.foresight).unwrap_or(0.7),
            seed,
        }
    }

    pub fn policy_rate(&self) -> f32 {
        self.policy_rate.unwrap_or(if self.rate > 0.0 { self.rate.max(LEAST_POLICY_RATE) } else { 0.0 })
    }

    pub fn note(&self, parent: Option<&Weights>, data: &Dataset) -> String {
        let Self { shape: Shape { size, banks, blocks }, epochs, rate, decay, foresight, seed, .. } = *self;
        let origin =
            parent.map_or("random weights".to_owned(), |parent| format!("network {:08x}", parent.checksum()));
        // These are left out at their defaults, so that the note of a checkpoint from before them still matches.
        let hidden = if blocks > 1 { format!(" --hidden {}", blocks * LANES) } else { String::new() };
        let extras = [
            self.policy_rate.map(|rate| format!(" --policy-rate {rate}")),
            (self.batch != BATCH).then(|| format!(" --batch {}", self.batch)),
            (self.epsilon != EPSILON).then(|| format!(" --epsilon {}", self.epsilon)),
        ];
        let extras = String::from_iter(extras.into_iter().flatten());
        format!(
            "{size}x{size}, from {origin}, on {} positions of {} games, with --filters {}{hidden} --epochs {epochs} \
             --rate {rate}{extras} --decay {decay} --foresight {foresight} --seed {seed}",
            data.positions,
            data.games,
            banks * LANES
        )
    }
}
