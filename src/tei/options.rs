//! The options: how each is declared, and what it sets.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use super::terms::Terms;
use super::words::{first_word, split_at_word};
use crate::board::{DrawRule, Rules};
use crate::engine::{Engine, Evaluation};
use crate::notation::excerpt;
use crate::platform;

/// Clients read this, and send it back, for a string with nothing in it.
const EMPTY: &str = "<empty>";
/// The default of the piece counts and the seed.
const UNSET: i64 = -1;
const IS_WASM: bool = cfg!(target_family = "wasm");
/// WebAssembly's memory ends at 4 GB, and must hold the old table while the new one is made.
const MAX_WASM_HASH_MEGABYTES: usize = 1024;
const EVALUATIONS: [(&str, Evaluation); 2] =
    [("network", Evaluation::Network), ("classic", Evaluation::Classic)];
pub const DRAW_RULES: [(&str, DrawRule); 2] =
    [("repetition", DrawRule::Repetition), ("fifty-plies", DrawRule::FiftyPlies)];

/// May refuse the megabytes of hash and the threads that an engine is about to have.
pub type Meter = dyn FnMut(usize, usize) -> Result<(), String> + Send;

/// How a session starts, and what its client may ask for.
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub skill: u8,
    pub seed: Option<u32>,
    pub draw_rule: DrawRule,
    pub max_hash_megabytes: usize,
    pub max_threads: usize,
    pub may_name_files: bool,
}

impl Profile {
    /// The playtak bridge reads every bound as a 32-bit number.
    pub const MAX_SEED: u32 = i32::MAX as u32;
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            skill: Engine::FULL_SKILL,
            seed: None,
            draw_rule: DrawRule::default(),
            max_hash_megabytes: if IS_WASM { MAX_WASM_HASH_MEGABYTES } else { Engine::MAX_HASH_MEGABYTES },
            max_threads: if platform::HAS_THREADS { Engine::MAX_THREADS } else { 1 },
            may_name_files: !IS_WASM,
        }
    }
}

/// Everything that options set.
pub struct Settings {
    pub engine: Engine,
    pub terms: Terms,
    pub several_lines: bool,
    pub wants_networks: bool,
    pub own_book: bool,
    profile: Profile,
    hash_megabytes: usize,
    threads: usize,
    /// After the engine, so that it is dropped after it.
    meter: Box<Meter>,
}

type Applied = Result<(), Box<dyn Error>>;

enum Control {
    Spin {
        default: i64,
        min: i64,
        max: i64,
        set: fn(&mut Settings, i64) -> Applied,
    },
    /// A spin for pieces. A count that some game could have is kept even if it is too large, so that
    /// the game is refused and not misjudged.
    Count {
        max: i64,
        slot: fn(&mut Terms) -> &mut Option<u32>,
    },
    /// Off by default.
    Check(fn(&mut Settings, bool)),
    /// `default` and what `set` is given are places in `names`.
    Combo {
        names: [&'static str; 2],
        default: usize,
        set: fn(&mut Settings, usize),
    },
    NetworkFile,
}

fn controls(profile: &Profile) -> impl Iterator<Item = (&'static str, Control)> + use<> {
    let spin = |default, min, max, set| Control::Spin { default, min, max, set };
    let count = |max, slot| Control::Count { max, slot };
    let combo = |names, default, set| Control::Combo { names, default, set };
    let draw_rule = DRAW_RULES.iter().position(|&(_, rule)| rule == profile.draw_rule).unwrap_or(0);
    let (all_stones, caps) = (Rules::MAX_STONES as i64, Rules::MAX_CAPS as i64);
    let (shared_stones, own_stones) = (all_stones / 2, all_stones - 2);
    let (hash, most_hash) = (Engine::DEFAULT_HASH_MEGABYTES as i64, profile.max_hash_megabytes as i64);
    let overhead = Engine::DEFAULT_MOVE_OVERHEAD.as_millis() as i64;
    let all = [
        ("HalfKomi", spin(0, -Rules::MAX_HALF_KOMI, Rules::MAX_HALF_KOMI, Settings::set_half_komi)),
        ("Hash", spin(hash, 1, most_hash, |s, size| s.resize(size as usize, s.threads))),
        (
            "Threads",
            spin(1, 1, profile.max_threads as i64, |s, count| s.resize(s.hash_megabytes, count as usize)),
        ),
        ("MultiPV", spin(1, 1, Engine::MAX_LINES as i64, Settings::set_lines)),
        ("MoveOverhead", spin(overhead, 0, 60_000, Settings::set_move_overhead)),
        (
            "Skill",
            spin(profile.skill.into(), 1, Engine::FULL_SKILL.into(), |s, level| {
                Ok(s.engine.set_skill(level as u8)?)
            }),
        ),
        (
            "Seed",
            spin(profile.seed.map_or(UNSET, i64::from), UNSET, Profile::MAX_SEED.into(), Settings::set_seed),
        ),
        ("Variety", Control::Check(|s, on| s.engine.set_variety(on))),
        ("OwnBook", Control::Check(|s, on| s.own_book = on)),
        (
            "Evaluation",
            combo(EVALUATIONS.map(|(name, _)| name), 0, |s, at| s.set_evaluation(EVALUATIONS[at].1)),
        ),
        ("EvalFile", Control::NetworkFile),
        ("Portable", Control::Check(|s, on| s.engine.set_portable(on))),
        ("NoSwap", Control::Check(|s, on| s.terms.no_swap = on)),
        ("DoubleBlackStack", Control::Check(|s, on| s.terms.double_black_stack = on)),
        (
            "DrawRule",
            combo(DRAW_RULES.map(|(name, _)| name), draw_rule, |s, at| s.terms.draw_rule = DRAW_RULES[at].1),
        ),
        ("Flatstones", count(shared_stones, |terms| &mut terms.stones.lasting)),
        ("Capstones", count(caps, |terms| &mut terms.caps.lasting)),
        ("Flats", count(shared_stones, |terms| &mut terms.stones.this_game)),
        ("Caps", count(caps, |terms| &mut terms.caps.this_game)),
        ("Flats1", count(own_stones, |terms| &mut terms.stones.by_player[0])),
        ("Flats2", count(own_stones, |terms| &mut terms.stones.by_player[1])),
        ("Caps1", count(caps, |terms| &mut terms.caps.by_player[0])),
        ("Caps2", count(caps, |terms| &mut terms.caps.by_player[1])),
    ];
    // A WebAssembly module has one tier.
    all.into_iter().filter(|(name, _)| !(IS_WASM && *name == "Portable"))
}

impl Settings {
    pub fn new(profile: Profile, meter: Box<Meter>) -> Self {
        let mut engine = Engine::new();
        engine.set_seed(profile.seed.map(u64::from));
        if let Err(error) = engine.set_skill(profile.skill) {
            log::warn!("{error}");
        }
        let mut terms = Terms::default();
        terms.draw_rule = profile.draw_rule;
        Self {
            engine,
            terms,
            several_lines: false,
            wants_networks: true,
            own_book: false,
            profile,
            hash_megabytes: Engine::DEFAULT_HASH_MEGABYTES,
            threads: 1,
            meter,
        }
    }

    /// The `option` lines. Clients do not send a default, so each one must be the truth.
    pub fn declarations(&self) -> impl Iterator<Item = String> {
        controls(&self.profile).filter_map(|(name, control)| {
            let kind = match control {
                Control::Spin { default, min, max, .. } => {
                    format!("spin default {default} min {min} max {max}")
                }
                Control::Count { max, .. } => format!("spin default {UNSET} min {UNSET} max {max}"),
                Control::Check(_) => "check default false".to_owned(),
                Control::Combo { names, default, .. } => {
                    format!("combo default {} var {}", names[default], names.join(" var "))
                }
                Control::NetworkFile if self.profile.may_name_files => format!("string default {EMPTY}"),
                Control::NetworkFile => return None,
            };
            Some(format!("option name {name} type {kind}"))
        })
    }

    /// Reads the arguments of `setoption`. Also returns the option's name, which is empty if there is no such option.
    pub fn set(&mut self, arguments: &str) -> (&'static str, Result<(), String>) {
        let (naming, value) = split_at_word(arguments, "value");
        let ("name", wanted) = first_word(naming) else {
            return ("", Err("expected `name` and an option, then `value` and a value".to_owned()));
        };
        let found = controls(&self.profile).find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        match found {
            Some((name, control)) => {
                (name, self.apply(control, value).map_err(|cause| format!("{name}: {cause}")))
            }
            None => ("", Err(format!("there is no option `{}`", excerpt(wanted)))),
        }
    }

    fn apply(&mut self, control: Control, value: &str) -> Result<(), String> {
        let unexpected = |wanted: &str| format!("expected {wanted}, not `{}`", excerpt(value));
        let within = |min: i64, max: i64| {
            let number = value.parse().ok().filter(|number| (min..=max).contains(number));
            number.ok_or_else(|| unexpected(&format!("a whole number from {min} to {max}")))
        };
        match control {
            Control::Spin { min, max, set, .. } => {
                set(self, within(min, max)?).map_err(|error| error.to_string())?
            }
            Control::Count { max, slot } => {
                let allowed = within(UNSET, max);
                let count = value.parse::<u8>().ok().map(u32::from);
                if allowed.is_ok() || count.is_some() {
                    *slot(&mut self.terms) = count;
                }
                allowed?;
            }
            Control::Check(set) => match value.to_ascii_lowercase().as_str() {
                "true" | "1" => set(self, true),
                "false" | "0" => set(self, false),
                _ => return Err(unexpected("`true` or `false`")),
            },
            Control::Combo { names, set, .. } => {
                let place = names.iter().position(|name| name.eq_ignore_ascii_case(value));
                set(self, place.ok_or_else(|| unexpected(&format!("`{}`", names.join("` or `"))))?);
            }
            Control::NetworkFile => {
                let path = (!["", EMPTY].contains(&value)).then(|| Path::new(value));
                if self.profile.may_name_files {
                    self.engine.set_network_file(path).map_err(|error| error.to_string())?;
                } else if path.is_some() {
                    let client = if IS_WASM { "WebAssembly build" } else { "server" };
                    return Err(format!("a client of the {client} may not name files"));
                }
            }
        }
        Ok(())
    }

    /// One of the two differs from what the engine has, at most.
    fn resize(&mut self, hash_megabytes: usize, threads: usize) -> Applied {
        (self.meter)(hash_megabytes, threads)?;
        let resized = if threads == self.threads {
            self.engine.set_hash_megabytes(hash_megabytes)
        } else {
            self.engine.set_threads(threads)
        };
        match resized {
            Ok(()) => (self.hash_megabytes, self.threads) = (hash_megabytes, threads),
            Err(_) => (self.meter)(self.hash_megabytes, self.threads)?,
        }
        Ok(resized?)
    }

    fn set_evaluation(&mut self, evaluation: Evaluation) {
        self.wants_networks = evaluation == Evaluation::Network;
        self.engine.set_evaluation(evaluation);
    }

    fn set_half_komi(&mut self, half_komi: i64) -> Applied {
        self.terms.set_half_komi(half_komi);
        Ok(())
    }

    fn set_lines(&mut self, lines: i64) -> Applied {
        self.several_lines = lines > 1;
        Ok(self.engine.set_lines(lines as usize)?)
    }

    fn set_move_overhead(&mut self, milliseconds: i64) -> Applied {
        self.engine.set_move_overhead(Duration::from_millis(milliseconds as u64));
        Ok(())
    }

    fn set_seed(&mut self, seed: i64) -> Applied {
        self.engine.set_seed(u64::try_from(seed).ok());
        Ok(())
    }
}
