//! The `key=value` words that follow `--engine`, `--sprt` and `--adjudicate`.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::arena::{Adjudication, Entrant, Sprt};
use crate::cli::common::parse_seconds;
use crate::engine::Clock;
use crate::notation::excerpt;

fn split(words: &[String]) -> Result<Vec<(&str, &str)>> {
    let mut keys: Vec<(&str, &str)> = Vec::new();
    for word in words {
        let (key, value) =
            word.split_once('=').with_context(|| format!("expected key=value, not `{}`", excerpt(word)))?;
        ensure!(
            !keys.iter().any(|(seen, _)| seen.eq_ignore_ascii_case(key)),
            "`{}` is given twice",
            excerpt(key)
        );
        keys.push((key, value));
    }
    Ok(keys)
}

fn number<T: FromStr>(key: &str, value: &str, expected: &str, is_valid: impl Fn(&T) -> bool) -> Result<T> {
    let number = value.replace(',', ".").parse().ok().filter(is_valid);
    number.with_context(|| format!("`{key}=` takes {expected}, not `{}`", excerpt(value)))
}

fn count(key: &str, value: &str, most: u64) -> Result<u64> {
    number(key, value, &format!("a whole number from 1 to {most}"), |count| (1..=most).contains(count))
}

fn clock(text: &str) -> Option<Clock> {
    let (time, increment) = text.split_once('+').unwrap_or((text, "0"));
    let increment =
        if increment.parse() == Ok(0.0) { Duration::ZERO } else { parse_seconds(increment).ok()? };
    Some(Clock { remaining: parse_seconds(time).ok()?, increment, moves_to_go: None })
}

/// An engine's own keys take precedence over the shared ones.
pub fn entrant(own: &[String], shared: &[String]) -> Result<Entrant> {
    let (mut keys, mut inherited) = (split(own)?, split(shared)?);
    inherited.retain(|(key, _)| !keys.iter().any(|(own, _)| own.eq_ignore_ascii_case(key)));
    keys.extend(inherited);
    let mut entrant = Entrant::default();
    for (key, value) in keys {
        match (key, key.strip_prefix("option.")) {
            ("path", _) => entrant.path = value.into(),
            ("name", _) => entrant.name = Some(value.to_owned()),
            ("arg", _) => entrant.args = value.split_whitespace().map(String::from).collect(),
            ("nodes", _) => entrant.nodes = Some(count(key, value, 1_000_000_000_000)?),
            ("depth", _) => entrant.depth = Some(count(key, value, 1000)?),
            ("movetime", _) => {
                entrant.move_time = Some(Duration::from_millis(count(key, value, 1_000_000_000)?))
            }
            ("tc", _) => {
                let refusal =
                    || format!("`tc=` takes seconds[+increment], such as 10+0.1, not `{}`", excerpt(value));
                entrant.clock = Some(clock(value).with_context(refusal)?);
            }
            (_, Some(name)) if name.eq_ignore_ascii_case("HalfKomi") => bail!("set the komi with --komi"),
            (_, Some(name)) => entrant.options.push((name.to_owned(), value.to_owned())),
            _ => bail!(
                "unknown key `{}`: the keys are path, name, arg, tc, nodes, depth, movetime and option.NAME",
                excerpt(key)
            ),
        }
    }
    ensure!(!entrant.path.as_os_str().is_empty(), "`path=` is missing");
    let Entrant { clock, nodes, depth, move_time, .. } = entrant;
    let limited = clock.is_some() || nodes.is_some() || depth.is_some() || move_time.is_some();
    ensure!(limited, "it needs a limit: `tc=`, `nodes=`, `depth=` or `movetime=`");
    Ok(entrant)
}

/// `None` if the flag was not given.
pub fn sprt(words: &[String]) -> Result<Option<Sprt>> {
    let mut test = Sprt { elo0: f64::NAN, elo1: f64::NAN, alpha: 0.05, beta: 0.05 };
    for (key, value) in split(words).context("--sprt")? {
        let elo = || number(key, value, "a number from -1000 to 1000", |elo: &f64| elo.abs() <= 1000.0);
        let rate =
            || number(key, value, "a number between 0 and 0.5", |&rate: &f64| rate > 0.0 && rate < 0.5);
        match key {
            "elo0" => test.elo0 = elo()?,
            "elo1" => test.elo1 = elo()?,
            "alpha" => test.alpha = rate()?,
            "beta" => test.beta = rate()?,
            _ => bail!("--sprt takes elo0, elo1, alpha and beta, not `{}`", excerpt(key)),
        }
    }
    ensure!(words.is_empty() || test.elo0 < test.elo1, "--sprt needs `elo0=` and a greater `elo1=`");
    Ok((!words.is_empty()).then_some(test))
}

/// `None` if the flag was not given.
pub fn adjudication(words: &[String]) -> Result<Option<Adjudication>> {
    let (mut cp, mut moves) = (None, 3);
    for (key, value) in split(words).context("--adjudicate")? {
        match key {
            "score" => cp = Some(count(key, value, 9999)? as i32),
            "moves" => moves = count(key, value, 1000)? as usize,
            _ => bail!("--adjudicate takes score and moves, not `{}`", excerpt(key)),
        }
    }
    ensure!(words.is_empty() || cp.is_some(), "--adjudicate needs `score=`");
    Ok(cp.map(|cp| Adjudication { cp, moves }))
}
