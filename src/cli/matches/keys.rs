//! The `key=value` words that follow `--engine`, `--sprt`, `--adjudicate` and `--draw`.

use std::num::NonZeroU16;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::arena::{DrawAdjudication, Entrant, Sprt, WinAdjudication};
use crate::cli::common::parse_seconds;
use crate::engine::Clock;
use crate::notation::excerpt;

/// Our name for a key that fastchess spells otherwise.
fn own_name(key: &str) -> &str {
    match key {
        "cmd" => "path",
        "args" => "arg",
        "plies" => "depth",
        "st" => "movetime",
        _ => key,
    }
}

fn is_same_key(left: &str, right: &str) -> bool {
    own_name(left).eq_ignore_ascii_case(own_name(right))
}

fn split(words: &[String]) -> Result<Vec<(&str, &str)>> {
    let mut keys: Vec<(&str, &str)> = Vec::new();
    for word in words {
        let (key, value) =
            word.split_once('=').with_context(|| format!("expected key=value, not `{}`", excerpt(word)))?;
        ensure!(!keys.iter().any(|(seen, _)| is_same_key(seen, key)), "`{}` is given twice", excerpt(key));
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

fn amount(key: &str, value: &str, most: u64) -> Result<u64> {
    number(key, value, &format!("a whole number from 0 to {most}"), |&amount| amount <= most)
}

/// Reads `[moves/][minutes:]seconds[+increment]`.
fn clock(text: &str) -> Option<Clock> {
    let seconds = |text: &str| {
        if text.replace(',', ".").parse() == Ok(0.0) {
            Some(Duration::ZERO)
        } else {
            parse_seconds(text).ok()
        }
    };
    let (moves_to_go, text) = match text.split_once('/') {
        Some((moves, rest)) => (Some(moves.parse::<NonZeroU16>().ok()?.get().into()), rest),
        None => (None, text),
    };
    let (time, increment) = text.split_once('+').unwrap_or((text, "0"));
    let (minutes, time) = time.split_once(':').unwrap_or(("0", time));
    let remaining = seconds(minutes)? * 60 + seconds(time)?;
    (!remaining.is_zero()).then_some(Clock { remaining, increment: seconds(increment)?, moves_to_go })
}

/// An engine's own keys take precedence over the shared ones.
pub fn entrant(own: &[String], shared: &[String]) -> Result<Entrant> {
    let (mut keys, mut inherited) = (split(own)?, split(shared)?);
    inherited.retain(|(key, _)| !keys.iter().any(|(own, _)| is_same_key(own, key)));
    keys.extend(inherited);
    let mut entrant = Entrant::default();
    for (key, value) in keys {
        match (own_name(key), key.strip_prefix("option.")) {
            ("path", _) => entrant.path = value.into(),
            ("name", _) => entrant.name = Some(value.to_owned()),
            ("arg", _) => entrant.args = value.split_whitespace().map(String::from).collect(),
            ("dir", _) => entrant.folder = Some(value.into()),
            ("timemargin", _) => {
                entrant.time_margin = Duration::from_millis(amount(key, value, 1_000_000_000)?)
            }
            ("nodes", _) => entrant.nodes = Some(count(key, value, 1_000_000_000_000)?),
            ("depth", _) => entrant.depth = Some(count(key, value, 1000)?),
            ("movetime", _) if key == "st" => {
                let seconds: f64 =
                    number(key, value, "seconds, from 0.001", |time| (0.001..=1e6).contains(time))?;
                entrant.move_time = Some(Duration::from_millis((1000.0 * seconds).round() as u64));
            }
            ("movetime", _) => {
                entrant.move_time = Some(Duration::from_millis(count(key, value, 1_000_000_000)?))
            }
            ("tc", _) if value == "inf" => {}
            ("tc", _) => {
                let refusal = || {
                    format!(
                        "`tc=` takes seconds[+increment], such as 10+0.1, or 40/10+0.1 for every 40 moves, not `{}`",
                        excerpt(value)
                    )
                };
                entrant.clock = Some(clock(value).with_context(refusal)?);
            }
            (_, Some(name)) => entrant.options.push((name.to_owned(), value.to_owned())),
            _ => bail!(
                "unknown key `{}`: the keys are path, name, arg, dir, tc, timemargin, nodes, depth, movetime and option.NAME",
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
            "model" => ensure!(value == "normalized", "--sprt has only `model=normalized`"),
            _ => bail!("--sprt takes elo0, elo1, alpha and beta, not `{}`", excerpt(key)),
        }
    }
    ensure!(words.is_empty() || test.elo0 < test.elo1, "--sprt needs `elo0=` and a greater `elo1=`");
    Ok((!words.is_empty()).then_some(test))
}

/// `None` if the flag was not given.
pub fn win_rule(words: &[String]) -> Result<Option<WinAdjudication>> {
    let (mut cp, mut moves) = (None, 3);
    for (key, value) in split(words).context("--adjudicate")? {
        match key {
            "score" => cp = Some(count(key, value, 9999)? as i32),
            "moves" | "movecount" => moves = count(key, value, 1000)? as usize,
            _ => bail!("--adjudicate takes score and moves, not `{}`", excerpt(key)),
        }
    }
    ensure!(words.is_empty() || cp.is_some(), "--adjudicate needs `score=`");
    Ok(cp.map(|cp| WinAdjudication { cp, moves }))
}

/// `None` if the flag was not given. The defaults are those of fastchess.
pub fn draw_rule(words: &[String]) -> Result<Option<DrawAdjudication>> {
    let mut rule = DrawAdjudication { cp: 0, moves: 1, from_move: 0 };
    for (key, value) in split(words).context("--draw")? {
        match key {
            "score" => rule.cp = amount(key, value, 9998)? as i32,
            "moves" | "movecount" => rule.moves = count(key, value, 1000)? as usize,
            "movenumber" => rule.from_move = amount(key, value, 10_000)? as u32,
            _ => bail!("--draw takes score, movecount and movenumber, not `{}`", excerpt(key)),
        }
    }
    Ok((!words.is_empty()).then_some(rule))
}

#[cfg(test)]
mod tests {
    use super::clock;

    #[test]
    fn a_time_control_is_read_as_fastchess_writes_it() {
        let read = |text| {
            clock(text)
                .map(|clock| (clock.moves_to_go, clock.remaining.as_millis(), clock.increment.as_millis()))
        };
        assert_eq!(read("10"), Some((None, 10_000, 0)));
        assert_eq!(read("40/10+0.1"), Some((Some(40), 10_000, 100)));
        assert_eq!(read("40/2:00"), Some((Some(40), 120_000, 0)));
        assert_eq!(read("1:30,5+0"), Some((None, 90_500, 0)));
        for text in ["", "0", "0+1", "0/10", "40/", "/10", "1:2:3", "-1:70", "10+", "nan", "1e30"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
