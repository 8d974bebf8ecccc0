//! The finished reviews of a long run, so that it can be stopped and resumed.
//!
//! After its header, each line is a game's key, a checksum, and the findings. A line that is damaged,
//! or was made with another effort or version, is passed over, and its game is reviewed again.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cli::common::note;
use crate::cli::drawing::counted;
use crate::files::Appender;
use crate::game::Game;
use crate::review::Effort;

const HEADER: &str = "Waystone review journal 1\n";
/// Far more than any real game needs.
const LONGEST_LINE: u64 = 64 << 20;

pub struct Journal {
    path: Option<PathBuf>,
    /// The user named the file, so it stays when the run is complete.
    is_named: bool,
    file: Option<Appender>,
    /// The settings, which are part of each key.
    settings: String,
    /// Where the line of each game starts, for the games of earlier runs.
    offsets: ahash::AHashMap<String, u64>,
}

impl Journal {
    /// Without a `named` file it lies beside `output`, and is made only when there is something to keep.
    pub fn open(named: Option<&Path>, output: Option<&Path>, effort: Effort) -> Result<Self> {
        let is_plain = |path: &&Path| !path.starts_with("/dev") && (path.is_file() || !path.exists());
        let beside = output.filter(is_plain).map(|output| {
            let mut name = output.as_os_str().to_owned();
            name.push(".journal");
            PathBuf::from(name)
        });
        let mut journal = Self {
            path: named.map(Path::to_owned).or(beside),
            is_named: named.is_some(),
            file: None,
            settings: format!("{} {effort:?}", env!("CARGO_PKG_VERSION")),
            offsets: ahash::AHashMap::new(),
        };
        if journal.is_named || journal.path.as_deref().is_some_and(Path::exists) {
            journal.start()?;
        }
        Ok(journal)
    }

    fn start(&mut self) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        let mut file = Appender::open(path)?;
        let mut end = 0;
        if let Some(contents) = file.contents()? {
            let mut reader = BufReader::new(contents);
            let mut next =
                || read_line(&mut reader).with_context(|| format!("cannot read {}", path.display()));
            let header = next()?;
            ensure!(HEADER.as_bytes().starts_with(&header), "{} is not a review journal", path.display());
            let mut line = header;
            while line.ends_with(b"\n") {
                if let Some((key, _)) = parse(&line).filter(|(key, _)| key.ends_with(&self.settings_key())) {
                    self.offsets.insert(key.to_owned(), end);
                }
                end += line.len() as u64;
                line = next()?;
            }
        }
        // A kill may have cut the last line short.
        file.truncate(end)?;
        if end == 0 {
            file.append(HEADER.as_bytes())?;
        }
        if !self.offsets.is_empty() {
            let games = counted(self.offsets.len() as u32, "game");
            note(format_args!("Resuming: {} holds {games}", path.display()));
        }
        self.file = Some(file);
        Ok(())
    }

    fn settings_key(&self) -> String {
        format!("-{:08x}", crc32fast::hash(self.settings.as_bytes()))
    }

    /// Tags and comments are no part of it, as they change no search.
    fn key(&self, game: &Game) -> String {
        let moves = crc32fast::hash(game.to_ptn().to_string().as_bytes());
        format!("{:016x}-{moves:08x}{}", game.position().key(), self.settings_key())
    }

    /// What `add` was given for this game in an earlier run.
    pub fn find(&mut self, game: &Game) -> Result<Option<String>> {
        let offset = self.offsets.get(&self.key(game));
        let (Some(&offset), Some(file)) = (offset, &mut self.file) else { return Ok(None) };
        let failure = format!("cannot read {}", file.path().display());
        let Some(mut contents) = file.contents()? else { return Ok(None) };
        let line =
            contents.seek(SeekFrom::Start(offset)).and_then(|_| read_line(&mut BufReader::new(contents)));
        Ok(parse(&line.context(failure)?).map(|(_, findings)| findings.to_owned()))
    }

    /// Unless the run `is_long`, no file is made for it.
    pub fn add(&mut self, game: &Game, findings: &str, is_long: bool) -> Result<()> {
        if self.file.is_none() && is_long {
            self.start()?;
        }
        let line = format!("{} {:08x} {findings}\n", self.key(game), crc32fast::hash(findings.as_bytes()));
        self.file.as_mut().map_or(Ok(()), |file| file.append(line.as_bytes()))
    }

    /// The end of the message of an interrupted run.
    pub fn advice(&self, is_long: bool) -> String {
        match &self.file {
            Some(file) => format!(". The same command resumes from {}", file.path().display()),
            None if is_long && self.path.is_none() => {
                ". With --output or --journal, a run can be resumed".to_owned()
            }
            None => String::new(),
        }
    }

    /// The run is complete.
    pub fn finish(self) -> Result<()> {
        match self.file.filter(|_| !self.is_named).map(|file| file.path().to_owned()) {
            Some(path) => {
                std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
            }
            None => Ok(()),
        }
    }
}

fn read_line(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok(line)
}

/// The key and the findings of a sound line.
fn parse(line: &[u8]) -> Option<(&str, &str)> {
    let (key, rest) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
    let (checksum, findings) = rest.split_once(' ')?;
    (u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(findings.as_bytes()))).then_some((key, findings))
}
