//! The settings of a training run, and the note that records them in its network and its checkpoint.

use super::adam::RowSettings;
use super::dataset::Dataset;
use crate::cpu::LANES;
use crate::eval::network::{Shape, Tensor, Weights};
use crate::eval::policy::inputs::WEIGHT_DIVISOR;

/// The policy network's labels are less noisy than the value network's, so it bears a higher rate.
const LEAST_POLICY_RATE: f32 = 0.003;
const BATCH: u32 = 1024;
const EPSILON: f32 = 1e-4;

/// What the user asked for. The rest comes from the run that is resumed, or else from the defaults.
#[derive(Clone, Copy, Default)]
pub struct Overrides {
    pub slices: Option<usize>,
    pub hidden_slices: Option<usize>,
    pub epochs: Option<u32>,
    pub rate: Option<f32>,
    pub policy_rate: Option<f32>,
    pub batch: Option<u32>,
    pub epsilon: Option<f32>,
    pub decay: Option<f32>,
    pub td_lambda: Option<f32>,
}

impl Overrides {
    /// The flags in a note. It has no `--hidden` for one slice.
    pub fn in_note(note: &str) -> Self {
        fn flag<T: std::str::FromStr>(note: &str, name: &str) -> Option<T> {
            note.split(' ').skip_while(|&word| word != name).nth(1)?.parse().ok()
        }
        Self {
            slices: flag(note, "--filters").map(|filters: usize| filters / LANES),
            hidden_slices: Some(flag(note, "--hidden").map_or(1, |hidden: usize| hidden / LANES)),
            epochs: flag(note, "--epochs"),
            rate: flag(note, "--rate"),
            policy_rate: flag(note, "--policy-rate"),
            batch: flag(note, "--batch"),
            epsilon: flag(note, "--epsilon"),
            decay: flag(note, "--decay"),
            td_lambda: flag(note, "--foresight"),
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
    /// `--foresight`.
    pub td_lambda: f32,
    pub seed: u64,
}

impl Recipe {
    pub fn new(
        overrides: Overrides,
        resumed: Overrides,
        parent: Option<&Weights>,
        size: u8,
        seed: u64,
    ) -> Self {
        let inherited = parent.map_or(Shape { size, slices: 1, hidden_slices: 1 }, |parent| parent.shape);
        let slices = overrides.slices.or(resumed.slices).unwrap_or(inherited.slices);
        let hidden_slices =
            overrides.hidden_slices.or(resumed.hidden_slices).unwrap_or(inherited.hidden_slices);
        Self {
            shape: Shape { size, slices, hidden_slices },
            epochs: overrides.epochs.or(resumed.epochs).unwrap_or(2),
            // A trained network forgets what it knows at the rate that suits a new one.
            rate: overrides.rate.or(resumed.rate).unwrap_or(if parent.is_some() { 0.0002 } else { 0.003 }),
            policy_rate: overrides.policy_rate.or(resumed.policy_rate),
            batch: overrides.batch.or(resumed.batch).unwrap_or(BATCH),
            epsilon: overrides.epsilon.or(resumed.epsilon).unwrap_or(EPSILON),
            decay: overrides.decay.or(resumed.decay).unwrap_or(0.02),
            td_lambda: overrides.td_lambda.or(resumed.td_lambda).unwrap_or(0.7),
            seed,
        }
    }

    pub fn policy_rate(&self) -> f32 {
        self.policy_rate.unwrap_or(if self.rate > 0.0 { self.rate.max(LEAST_POLICY_RATE) } else { 0.0 })
    }

    pub fn rate_of(&self, tensor: Tensor) -> f32 {
        let multiplier = match tensor {
            // These see every square of every position, so their gradients are steady enough for long steps.
            Tensor::Patterns | Tensor::Tactics | Tensor::HiddenFromPatterns => 4.0,
            Tensor::PolicySquares | Tensor::PolicyThreats => 2.0,
            Tensor::PolicyNeighbourhoods => 2.0 * f32::from(WEIGHT_DIVISOR),
            // These start at zero, and have far to go.
            Tensor::FlatGain | Tensor::Risk => 16.0,
            _ => 1.0,
        };
        multiplier * if tensor.is_policy() { self.policy_rate() } else { self.rate }
    }

    /// Rows that are added to a parent start nearly silent, with gradients that a large epsilon would drown.
    pub fn row_settings(&self, is_added: &[bool]) -> Vec<RowSettings> {
        let rows =
            Tensor::ALL.into_iter().flat_map(|tensor| self.shape.layout().whole(tensor).map(move |_| tensor));
        let settings = |(tensor, &is_added): (Tensor, &bool)| {
            let epsilon = if is_added { self.epsilon.min(EPSILON) } else { self.epsilon };
            RowSettings { rate: self.rate_of(tensor), epsilon }
        };
        rows.zip(is_added).map(settings).collect()
    }

    pub fn note(&self, parent: Option<&Weights>, data: &Dataset) -> String {
        let Self {
            shape: Shape { size, slices, hidden_slices }, epochs, rate, decay, td_lambda, seed, ..
        } = *self;
        let origin =
            parent.map_or("random weights".to_owned(), |parent| format!("network {:08x}", parent.checksum()));
        // These are left out at their defaults, so that the note of a checkpoint from before them still matches.
        let hidden =
            if hidden_slices > 1 { format!(" --hidden {}", hidden_slices * LANES) } else { String::new() };
        let extras = [
            self.policy_rate.map(|rate| format!(" --policy-rate {rate}")),
            (self.batch != BATCH).then(|| format!(" --batch {}", self.batch)),
            (self.epsilon != EPSILON).then(|| format!(" --epsilon {}", self.epsilon)),
        ];
        let extras = String::from_iter(extras.into_iter().flatten());
        format!(
            "{size}x{size}, from {origin}, on {} positions of {} games, with --filters {}{hidden} --epochs {epochs} \
             --rate {rate}{extras} --decay {decay} --foresight {td_lambda} --seed {seed}",
            data.positions,
            data.games,
            slices * LANES
        )
    }
}
