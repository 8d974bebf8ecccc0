//! An engine as it is entered in a match: its command, its options and its limits.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Clock;
use crate::notation::excerpt;

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    /// Without one, the engine is named after its file.
    pub name: Option<String>,
    pub path: PathBuf,
    pub args: Vec<String>,
    /// TEI options, as name and value.
    pub options: Vec<(String, String)>,
    /// The clock at the start of a game.
    pub clock: Option<Clock>,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    pub move_time: Option<Duration>,
}

impl Entrant {
    /// The limits other than the clock, as the words of a `go` command.
    pub(super) fn fixed_limits(&self) -> String {
        let milliseconds = self.move_time.map(|time| time.as_millis() as u64);
        let limits = [("nodes", self.nodes), ("depth", self.depth), ("movetime", milliseconds)];
        limits.iter().filter_map(|(word, value)| value.map(|value| format!(" {word} {value}"))).collect()
    }

    /// All its limits, such as `10+0.1 depth 6`.
    pub(super) fn control(&self) -> String {
        let clock = self
            .clock
            .map(|clock| format!("{}+{}", clock.remaining.as_secs_f64(), clock.increment.as_secs_f64()));
        (clock.unwrap_or_default() + &self.fixed_limits()).trim_start().to_owned()
    }
}

/// A distinct name for each entrant. Engines with the same file name become `name`, `name-2` and so on.
pub(super) fn distinct_names(entrants: &[Entrant]) -> Result<Vec<String>> {
    let unfit = |c: char| c.is_control() || "\"{}[]\\".contains(c);
    let mut names = Vec::new();
    for entrant in entrants {
        let name = entrant.name.clone().unwrap_or_else(|| {
            let file = entrant.path.file_name().unwrap_or_default().to_string_lossy().replace(unfit, "_");
            let stem = file.trim_end_matches(".exe").trim();
            let mut name = stem.to_owned();
            let mut serial = 1;
            while names.contains(&name) || entrants.iter().any(|other| other.name.as_ref() == Some(&name)) {
                serial += 1;
                name = format!("{stem}-{serial}");
            }
            name
        });
        ensure!(
            !name.is_empty() && name.trim() == name && !name.contains(unfit),
            "`{}` cannot name an engine: PTN needs plain text without quotes, brackets or backslashes",
            excerpt(&name)
        );
        ensure!(!names.contains(&name), "two engines are named `{name}`");
        names.push(name);
    }
    Ok(names)
}
