//! A PTN file that grows by whole games.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::append::Appender;
use super::cut::is_cut;
use super::place::cannot_write;
use crate::notation::ptn::{PtnGame, Reader};

/// More than the text of the longest game.
const LONGEST_GAME: u64 = 1 << 20;

pub struct GameFile(Appender);

impl GameFile {
    /// Creates the file if need be, and locks it.
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = Self(Appender::open(path)?);
        let is_text = !file.read_at(0, 64)?.contains(&0);
        ensure!(is_text, "{}: it is not UTF-8 text, so games cannot be added to it", cannot_write(path));
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Visits each game that can be read. A pipe or a device has none.
    pub fn for_each(&mut self, mut visit: impl FnMut(PtnGame)) -> Result<()> {
        let failure = format!("cannot read {}", self.path().display());
        let mut entries = self.0.contents()?.into_iter().flat_map(Reader::new);
        entries
            .try_for_each(|entry| entry.map(|entry| entry.game.into_iter().for_each(&mut visit)))
            .context(failure)
    }

    /// Moves the last game to `FILE.cut`, with a warning, if a kill cut it short. It must open with
    /// `signature`, which marks it as written by us, and show no sign of an edit.
    pub fn drop_cut_game(&mut self, signature: &str) -> Result<()> {
        let offset = self.0.len()?.saturating_sub(LONGEST_GAME);
        let (tail, signature) = (self.read_at(offset, LONGEST_GAME)?, signature.as_bytes());
        let mut line_starts = (0..tail.len()).rev().filter(|&at| at == 0 || tail[at - 1] == b'\n');
        // The cut may lie inside the signature itself, which has a blank line before it.
        let is_begun =
            |at: usize| (at == 0 || tail[..at].ends_with(b"\n\n")) && signature.starts_with(&tail[at..]);
        let last = line_starts.find(|&at| tail[at..].starts_with(signature) || is_begun(at));
        let Some(start) = last.filter(|&at| is_cut(&String::from_utf8_lossy(&tail[at..]))) else {
            return Ok(());
        };
        let mut kept = self.path().as_os_str().to_owned();
        kept.push(".cut");
        Appender::open(kept.as_ref())?.append(&[&tail[start..], b"\n\n"].concat())?;
        self.0.truncate(offset + start as u64)?;
        log::warn!(
            "the last game of {} was cut short, and is now in {}",
            self.path().display(),
            kept.display()
        );
        Ok(())
    }

    /// Adds a game, after a blank line if the file does not end in one.
    pub fn add(&mut self, game: &str) -> Result<()> {
        let end = self.read_at(self.0.len()?.saturating_sub(4), 4)?;
        let line_ends = end.iter().rev().filter(|&&byte| byte != b'\r').take_while(|&&byte| byte == b'\n');
        let missing = if end.is_empty() { 0 } else { 2usize.saturating_sub(line_ends.count()) };
        self.0.append(format!("{}{}\n\n", "\n".repeat(missing), game.trim_end()).as_bytes())
    }

    fn read_at(&mut self, offset: u64, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = |mut file: &File| -> io::Result<usize> {
            file.seek(SeekFrom::Start(offset))?;
            file.take(most).read_to_end(&mut bytes)
        };
        self.0
            .contents()?
            .map(read)
            .transpose()
            .with_context(|| format!("cannot read {}", self.path().display()))?;
        Ok(bytes)
    }
}
