//! The PTN file that a match adds its games to, and resumes from.
//!
//! The `Event` tag holds a fingerprint of the settings, so the file alone says which games are done.

use std::fs::{File, TryLockError};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use ahash::AHashSet;
use anyhow::{Context, Result, ensure};

use super::record::{self, EVENT, Entry};
use super::standings::Tally;

/// More than the text of the longest game.
const TAIL_BYTES: u64 = 1 << 20;
const FROM_ROUND: &str = " from round ";

pub struct Archive {
    file: Option<(File, PathBuf)>,
    pub event: String,
    /// Odd. A match that follows others in a file continues their rounds.
    pub first_round: u64,
}

impl Archive {
    /// Without a file, games go nowhere.
    pub fn new(fingerprint: u32) -> Self {
        Self { file: None, event: format!("{EVENT}{fingerprint:08x}"), first_round: 1 }
    }

    /// Whether the file has a finished game of this match. It is for `open` to say what is wrong with a file.
    pub fn is_in(&self, path: &Path) -> bool {
        let has_run = |mut file| self.survey(&mut file).is_ok_and(|(latest_run, _)| latest_run.is_some());
        path.is_file() && File::open(path).is_ok_and(has_run)
    }

    /// When resuming, adds the games already played to `tally` and returns their numbers.
    pub fn open(&mut self, path: &Path, resume: bool, tally: &mut Tally) -> Result<AHashSet<u64>> {
        // A device or a pipe has no earlier games to read.
        let is_plain = path.is_file() || !path.exists();
        let mut done = AHashSet::new();
        let mut file = if is_plain { open_as_only_writer(path)? } else { File::create(path)? };
        if is_plain {
            let (latest_run, last_round) = self.survey(&mut file)?;
            ensure!(
                !resume || latest_run.is_some() || last_round.is_none(),
                "its games are from a match with other engines, limits, rules or openings; \
                 to add a new match to it, leave out --resume"
            );
            if latest_run.is_some() && !resume {
                log::warn!(
                    "{} already holds this match, and its openings will be played again; --resume finishes it, and another --seed gives new games",
                    path.display()
                );
            }
            repair_tail(&mut file)?;
            let next_round = last_round.unwrap_or(0).next_multiple_of(2) + 1;
            self.first_round = latest_run.filter(|_| resume).unwrap_or(next_round);
            if self.first_round > 1 {
                self.event += &format!("{FROM_ROUND}{}", self.first_round);
            }
            file.rewind()?;
            for entry in record::read(&file).take_while(|_| resume) {
                if let Entry::Finished { result, .. } = entry?
                    && result.event == self.event
                    && let Some(number) = result.round.and_then(|round| round.checked_sub(self.first_round))
                    && done.insert(number)
                {
                    tally.add(&result);
                }
            }
            file.seek(SeekFrom::End(0))?;
        }
        self.file = Some((file, path.to_owned()));
        Ok(done)
    }

    /// The first round of this match's latest run in the file, and the highest round of any finished game.
    fn survey(&self, file: &mut File) -> Result<(Option<u64>, Option<u64>)> {
        let mut start = Vec::new();
        Read::by_ref(file).take(64).read_to_end(&mut start)?;
        ensure!(!start.contains(&0), "it is not UTF-8 text, so games cannot be added to it");
        file.rewind()?;
        let (mut latest_run, mut last_round) = (None, None);
        for entry in record::read(file) {
            let Entry::Finished { result, .. } = entry? else { continue };
            last_round =
                last_round.max(Some(result.round.filter(|&round| round < u64::MAX / 2).unwrap_or(0)));
            latest_run = latest_run.max(match result.event.strip_prefix(&self.event) {
                Some("") => Some(1),
                rest => {
                    rest.and_then(|rest| rest.strip_prefix(FROM_ROUND)?.parse::<u32>().ok()).map(u64::from)
                }
            });
        }
        Ok((latest_run, last_round))
    }

    /// One write for each game, so that a kill can at worst cut the last one short.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let Some((file, path)) = &mut self.file else { return Ok(()) };
        file.write_all(text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn open_as_only_writer(path: &Path) -> Result<File> {
    let mut options = File::options();
    // Windows cannot cut a file that was opened to append, and its locks would keep readers out too.
    options.create(true).read(true).write(true);
    #[cfg(windows)]
    {
        const FILE_SHARE_READ: u32 = 1;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ);
    }
    let file = options.open(path)?;
    // Some network file systems have no locks, which is no reason to refuse a match.
    let is_taken = cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    ensure!(!is_taken, "another match is writing to it");
    Ok(file)
}

/// Removes a last game of ours that was cut short, and leaves a blank line before the next.
fn repair_tail(file: &mut File) -> Result<()> {
    let offset = file.metadata()?.len().saturating_sub(TAIL_BYTES);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.read_to_end(&mut tail)?;
    let header = format!("[Event \"{EVENT}");
    let starts_game = |&at: &usize| {
        (at == 0 || tail[at - 1] == b'\n') && tail[at..].iter().zip(header.as_bytes()).all(|(a, b)| a == b)
    };
    if let Some(start) = (0..tail.len()).rfind(starts_game) {
        let entries = record::read(&tail[start..]).collect::<Result<Vec<_>>>()?;
        if let [] | [Entry::Unfinished | Entry::Broken(_)] = entries[..] {
            file.set_len(offset + start as u64)?;
            tail.truncate(start);
        }
    }
    file.seek(SeekFrom::End(0))?;
    let line_ends = tail.iter().rev().take(2).take_while(|&&byte| byte == b'\n').count();
    Ok(file.write_all(&b"\n\n"[if tail.is_empty() { 2 } else { line_ends }..])?)
}
