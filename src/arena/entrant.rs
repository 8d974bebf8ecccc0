//! An engine as it is entered in a match: its command, its options and its limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Clock;
use crate::files::Stamp;
use crate::notation::excerpt;

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    /// Without one, the engine is named after its file.
    pub name: Option<String>,
    pub path: PathBuf,
    pub args: Vec<String>,
    /// Where it runs, if not where we do.
    pub folder: Option<PathBuf>,
    /// TEI options, as name and value.
    pub options: Vec<(String, String)>,
    /// The clock at the start of a game.
    pub clock: Option<Clock>,
    /// How far past its clock a move may be.
    pub time_margin: Duration,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    pub move_time: Option<Duration>,
}

impl Entrant {
    /// Its file, looked for in its folder, then in ours and, if the name is bare, in `PATH`.
    pub(super) fn program(&self) -> Option<PathBuf> {
        let search_path = std::env::var_os("PATH").filter(|_| self.path.components().count() == 1);
        let listed = search_path.iter().flat_map(std::env::split_paths);
        let names = self.folder.iter().cloned().chain([PathBuf::new()]).chain(listed).flat_map(|folder| {
            let name = folder.join(&self.path);
            let mut suffixed = name.clone().into_os_string();
            suffixed.push(std::env::consts::EXE_SUFFIX);
            [name, suffixed.into()]
        });
        names.filter(|name| name.is_file()).find_map(|name| std::path::absolute(name).ok())
    }

    /// A checksum of its program and of the files that its arguments and options name, such as a network.
    fn build(&self) -> u32 {
        let flags = [""].into_iter().chain(self.args.iter().map(String::as_str));
        let words = flags.zip(&self.args).chain(self.options.iter().map(|(name, value)| (&**name, value)));
        // An engine writes its own log, which is no part of it.
        let named = words
            .filter(|(flag, _)| !flag.to_lowercase().contains("log"))
            .map(|(_, word)| self.folder.as_deref().unwrap_or(Path::new("")).join(word));
        let mut sum = crc32fast::Hasher::new();
        for file in self.program().into_iter().chain(named.filter(|path| path.is_file())) {
            // A program may be one that we can run but not read.
            sum.update(&Stamp::of(&file).unwrap_or_default().checksum().to_le_bytes());
        }
        sum.finalize()
    }

    /// The limits other than the clock, as the words of a `go` command.
    pub(super) fn fixed_limits(&self) -> String {
        let milliseconds = self.move_time.map(|time| time.as_millis() as u64);
        let limits = [("nodes", self.nodes), ("depth", self.depth), ("movetime", milliseconds)];
        limits.iter().filter_map(|(word, value)| value.map(|value| format!(" {word} {value}"))).collect()
    }

    /// All its limits, such as `40/10+0.1 depth 6`.
    pub(super) fn control(&self) -> String {
        let clock = self.clock.map(|clock| {
            let period = clock.moves_to_go.map(|moves| format!("{moves}/")).unwrap_or_default();
            format!("{period}{}+{}", clock.remaining.as_secs_f64(), clock.increment.as_secs_f64())
        });
        (clock.unwrap_or_default() + &self.fixed_limits()).trim_start().to_owned()
    }

    /// Its limits, arguments and options. Match files hold checksums of this text, so it must not change.
    pub(super) fn settings(&self) -> String {
        let mut text = format!("{} {}", self.control(), self.args.join(" "));
        text.extend(self.options.iter().map(|(name, value)| format!(" {name}={value}")));
        if !self.time_margin.is_zero() {
            text += &format!(" margin {}", self.time_margin.as_millis());
        }
        text
    }
}

/// An entrant as a match file knows it.
pub(super) struct Player {
    pub name: String,
    /// The checksums of its files and of its settings.
    pub build: u32,
    pub settings: u32,
}

/// Each entrant gets a distinct name. Engines with the same file name become `name`, `name-2` and so on.
pub(super) fn players(entrants: &[Entrant]) -> Result<Vec<Player>> {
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
    let player = |(entrant, name): (&Entrant, String)| Player {
        name,
        build: entrant.build(),
        settings: crc32fast::hash(entrant.settings().as_bytes()),
    };
    Ok(entrants.iter().zip(names).map(player).collect())
}
