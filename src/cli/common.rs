//! What several subcommands share: errors, Ctrl-C, progress bars and flag values.
//!
//! Subcommands print with `writeln!(io::stdout(), ..)?`, as `println!` panics on a closed pipe.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

pub use super::interrupt::{stop_on_interrupt, tidy_on_interrupt};
use crate::board::{Color, Rules};
use crate::engine::Evaluation;
pub use crate::notation::parse_komi;
use crate::notation::printable;

pub fn print_error(error: &anyhow::Error) {
    let label = console::style("error:").for_stderr().red().bold();
    let _ = writeln!(io::stderr(), "{label} {}", printable(&format!("{error:#}")));
}

/// Prints one line on stderr, which may name a file or quote one.
pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// One JSON object on one line. JSON itself would let DEL and the C1 controls through.
pub fn json_line(value: &impl serde::Serialize) -> Result<String> {
    Ok(printable(&serde_json::to_string(value)?) + "\n")
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    Ok(io::stdout().write_all(json_line(value)?.as_bytes())?)
}

/// A bar on stderr, hidden unless that is a terminal. Dropping it clears it.
pub fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{wide_msg}}");
    let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style)
}

/// Like the bar, for work of unknown length.
pub fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let spinner =
        ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(200));
    }
    spinner
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// What `--threads` asks for, or else every core.
pub fn threads(flag: Option<u16>) -> usize {
    flag.map_or_else(all_cores, usize::from)
}

pub fn parse_fraction(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or_else(|| "expected a number from 0 to 1".to_owned())
}

/// Reads `--size` as the standard rules for that size.
pub fn parse_size(text: &str) -> Result<Rules, String> {
    Rules::new(text.parse().map_err(|_| "a size is a whole number from 3 to 8")?)
        .map_err(|error| error.to_string())
}

/// Reads a positive number of seconds.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds =
        text.replace(',', ".").parse::<f64>().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected a positive number of seconds".to_owned())
}

/// Reads `--shard I/N`, where I counts from 1, as I - 1 and N.
pub fn parse_shard(text: &str) -> Result<(u64, u64), String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse::<u32>().ok()?, count.parse::<u32>().ok()?)));
    let shard = numbers.filter(|&(index, count)| (1..=count).contains(&index));
    shard
        .map(|(index, count)| (index as u64 - 1, count as u64))
        .ok_or_else(|| "expected I/N with I from 1 to N".to_owned())
}

pub fn parse_color(text: &str) -> Result<Color, &'static str> {
    let is_named = |color: &Color| color.to_string().eq_ignore_ascii_case(text);
    Color::ALL.into_iter().find(is_named).ok_or("expected `white` or `black`")
}

pub fn parse_evaluation(text: &str) -> Result<Evaluation, String> {
    match text {
        "network" => Ok(Evaluation::Network),
        "classic" => Ok(Evaluation::Classic),
        _ => Err("expected `network` or `classic`".to_owned()),
    }
}
