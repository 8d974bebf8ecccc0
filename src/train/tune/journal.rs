//! A tuning run's folder. Each shard adds to a file of its own and reads all of them.
//!
//! A file is JSON lines: the `Plan`, which has the format's version, and then one `Pair` on each.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use ahash::{AHashMap, AHashSet};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::spsa::{Dimension, Spsa};
use crate::files::Appender;

pub const VERSION: u32 = 1;

/// What every shard of a run must share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub waystone_tune: u32,
    pub size: u8,
    pub half_komi: i32,
    pub nodes: u64,
    pub pairs: u64,
    pub seed: u64,
    pub parameters: Vec<Dimension>,
}

#[derive(Serialize, Deserialize)]
struct Pair {
    pair: u64,
    score: i8,
}

pub struct Journal {
    folder: PathBuf,
    plan: Plan,
    own: Appender,
    /// By file: the bytes and the lines that have been read.
    read: AHashMap<PathBuf, (u64, u64)>,
    pub played: AHashSet<u64>,
    pub spsa: Spsa,
}

impl Journal {
    pub fn open(folder: &Path, plan: Plan, (shard, shards): (u64, u64)) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let path = folder.join(format!("{}-of-{shards}.tune", shard + 1));
        let (own, spsa) = (Appender::open(&path)?, Spsa::new(plan.parameters.clone(), plan.pairs, plan.seed));
        let (folder, read, played) = (folder.to_owned(), AHashMap::new(), AHashSet::new());
        let mut journal = Self { folder, plan, own, read, played, spsa };
        journal.catch_up()?;
        // A kill may have cut the last line short.
        let whole = journal.read.get(&path).map_or(0, |&(bytes, _)| bytes);
        journal.own.truncate(whole)?;
        if whole == 0 {
            journal.own.append(&line(&journal.plan)?)?;
        }
        Ok(journal)
    }

    pub fn record(&mut self, pair: u64, score: i8) -> Result<()> {
        self.own.append(&line(&Pair { pair, score })?)?;
        self.catch_up()
    }

    fn catch_up(&mut self) -> Result<()> {
        let entries =
            fs::read_dir(&self.folder).with_context(|| format!("cannot read {}", self.folder.display()))?;
        for entry in entries {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "tune") {
                self.read_on(&path).with_context(|| path.display().to_string())?;
            }
        }
        Ok(())
    }

    fn read_on(&mut self, path: &Path) -> Result<()> {
        let (bytes, lines) = self.read.entry(path.to_owned()).or_default();
        let (mut file, mut text) = (BufReader::new(File::open(path)?), Vec::new());
        file.seek(SeekFrom::Start(*bytes))?;
        while file.read_until(b'\n', &mut text)? > 0 && text.ends_with(b"\n") {
            (*bytes, *lines) = (*bytes + text.len() as u64, *lines + 1);
            if *lines == 1 {
                let plan: Plan = serde_json::from_slice(&text).context("not a file of `waystone tune`")?;
                ensure!(plan == self.plan, "it belongs to a run with other flags or parameters");
            } else {
                let Pair { pair, score } =
                    serde_json::from_slice(&text).with_context(|| format!("line {lines}"))?;
                ensure!(
                    pair < self.plan.pairs && (-2..=2).contains(&score),
                    "line {lines}: no pair of this run"
                );
                if self.played.insert(pair) {
                    self.spsa.add(pair, score);
                }
            }
            text.clear();
        }
        Ok(())
    }
}

fn line(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string(value)? + "\n").into_bytes())
}
