//! Lets self-play measure the search parameters while it makes data. Only in builds with the `tuning` feature.
//!
//! `WAYSTONE_SET="name=value ..."` overrides defaults. `WAYSTONE_VARY="name=step ..."` gives White each
//! of those parameters a step up or down at random, and Black the opposite; every game then logs its
//! steps and result, and the mean of step times result is each parameter's worth.

use std::cell::Cell;
use std::sync::LazyLock;

use rand::{Rng, RngExt};

use super::parameters::DEFAULTS;

type Values = [i32; DEFAULTS.len()];

static BASE: LazyLock<Values> =
    LazyLock::new(|| from_environment("WAYSTONE_SET", DEFAULTS.map(|(_, value)| value)));
static STEPS: LazyLock<Values> = LazyLock::new(|| from_environment("WAYSTONE_VARY", [0; DEFAULTS.len()]));

thread_local! {
    static OFFSETS: [Cell<i32>; DEFAULTS.len()] = const { [const { Cell::new(0) }; DEFAULTS.len()] };
}

fn from_environment(variable: &str, mut values: Values) -> Values {
    for setting in std::env::var(variable).unwrap_or_default().split_whitespace() {
        let parsed = setting.split_once('=').and_then(|(name, value)| {
            Some((DEFAULTS.iter().position(|(known, _)| *known == name)?, value.parse().ok()?))
        });
        match parsed {
            Some((index, value)) => values[index] = value,
            None => log::error!("{variable}: `{setting}` does not set a search parameter"),
        }
    }
    values
}

#[inline(always)]
pub fn value(index: usize) -> i32 {
    BASE[index] + OFFSETS.with(|offsets| offsets[index].get())
}

/// White's steps in one game.
pub struct Trial(Values);

impl Trial {
    pub fn new(rng: &mut impl Rng) -> Self {
        Self(STEPS.map(|step| if rng.random() { step } else { -step }))
    }

    pub fn play_as(&self, white: bool) {
        OFFSETS.with(|offsets| {
            offsets.iter().zip(self.0).for_each(|(offset, step)| offset.set(if white { step } else { -step }))
        });
    }

    pub fn log(&self, white_halves: u8) {
        let varied = DEFAULTS.iter().zip(self.0).filter(|(_, step)| *step != 0);
        log::info!(
            "trial {white_halves}{}",
            varied.map(|((name, _), step)| format!(" {name}={step}")).collect::<String>()
        );
    }
}
