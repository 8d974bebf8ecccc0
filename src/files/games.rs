//! A PTN file that grows by whole games.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Appender, cannot_write};
use crate::notation::ptn::Reader;

/// More than the text of the longest game.
const LONGEST_GAME: u64 = 1 << 20;
const RESULTS: [&str; 8] = ["R-0", "0-R", "F-0", "0-F", "1-0", "0-1", "1/2-1/2", "0-0"];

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

    /// The file from its start. A pipe or a device has nothing to read.
    pub fn contents(&mut self) -> Result<Option<&File>> {
        self.0.contents()
    }

    /// Removes the last game if a kill cut it short: it opens with `signature`, which must mark it as
    /// written by us, and it has no result at its end.
    pub fn drop_cut_game(&mut self, signature: &str) -> Result<()> {
        let offset = self.0.len()?.saturating_sub(LONGEST_GAME);
        let (tail, signature) = (self.read_at(offset, LONGEST_GAME)?, signature.as_bytes());
        let line_starts = || (0..tail.len()).rev().filter(|&at| at == 0 || tail[at - 1] == b'\n');
        // The cut may lie inside the signature itself.
        let end = line_starts().find(|&at| signature.starts_with(&tail[at..])).unwrap_or(tail.len());
        let last_game = line_starts().find(|&at| tail[at..end.max(at)].starts_with(signature));
        self.0.truncate(offset + last_game.filter(|&start| is_cut(&tail[start..end])).unwrap_or(end) as u64)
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
        self.contents()?
            .map(read)
            .transpose()
            .with_context(|| format!("cannot read {}", self.path().display()))?;
        Ok(bytes)
    }
}

/// Whether the text is one game that never reaches its result. One that an edit has broken is not.
fn is_cut(text: &[u8]) -> bool {
    let is_result = |word: &[u8]| RESULTS.iter().any(|result| result.as_bytes() == word);
    let games: Vec<_> = Reader::new(text).flatten().map(|entry| entry.game).collect();
    match &games[..] {
        [Ok(game)] => game.main.result.is_none(),
        [] | [Err(_)] => !text.split(u8::is_ascii_whitespace).any(is_result),
        _ => false,
    }
}
