//! Streams shuffled samples from self-play files through a buffer of fixed size.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::model::{Example, Model, sigmoid};
use super::records::{Reader, Record};
use crate::board::{Color, Move, Position};
use crate::cpu::Tier;
use crate::eval::{Outlook, SCALE};

/// Files are read in runs of this many games, in random order.
const GAMES_IN_A_RUN: usize = 256;
/// 64 MB.
const BUFFER_WORDS: usize = 32 << 20;
/// One game in this many is kept for validation.
const VALIDATION_SHARE: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    Training,
    Validation,
}

fn split_of(record: &Record) -> Split {
    if record.seed.is_multiple_of(VALIDATION_SHARE) { Split::Validation } else { Split::Training }
}

struct Run {
    file: usize,
    offset: u64,
    games: usize,
}

pub struct Dataset {
    files: Vec<PathBuf>,
    runs: Vec<Run>,
    pub size: u8,
    pub games: u64,
    pub positions: u64,
    pub training_positions: u64,
}

/// Which positions one pass visits, and how they are labelled.
#[derive(Clone, Copy)]
pub struct Pass {
    pub split: Split,
    /// The chance that a position is used.
    pub share: f64,
    pub foresight: f32,
}

/// Samples end to end, and where each lies.
#[derive(Default)]
pub struct Buffer {
    words: Vec<u16>,
    spans: Vec<(u32, u32)>,
}

impl Buffer {
    pub fn samples(&self) -> impl Iterator<Item = &[u16]> {
        self.spans.iter().map(|&(start, end)| &self.words[start as usize..end as usize])
    }
}

impl Dataset {
    /// Checks and counts the games. Those appended later are left out.
    pub fn open(files: &[PathBuf]) -> Result<Self> {
        let mut data = Self {
            files: files.to_vec(),
            runs: Vec::new(),
            size: 0,
            games: 0,
            positions: 0,
            training_positions: 0,
        };
        for (file, path) in files.iter().enumerate() {
            let mut reader = Reader::open(path)?;
            let mut offset = reader.offset();
            while let Some(record) = reader.read()? {
                let size = record.rules.size();
                if data.size != 0 && size != data.size {
                    bail!(
                        "{}: a {size}x{size} game follows {1}x{1} games, and a network has one size",
                        path.display(),
                        data.size
                    );
                }
                match data.runs.last_mut() {
                    Some(run) if run.file == file && run.games < GAMES_IN_A_RUN => run.games += 1,
                    _ => data.runs.push(Run { file, offset, games: 1 }),
                }
                let positions = record.scored_positions() as u64;
                (data.size, data.games, data.positions) = (size, data.games + 1, data.positions + positions);
                data.training_positions += if split_of(&record) == Split::Training { positions } else { 0 };
                offset = reader.offset();
            }
        }
        ensure!(data.training_positions > 0, "the files hold no positions to train on");
        Ok(data)
    }

    /// The order in which a pass reads the runs, from the back.
    pub fn shuffled_runs(&self, rng: &mut ChaCha8Rng) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.runs.len()).collect();
        order.shuffle(rng);
        order
    }

    /// Refills `buffer` from the back of `runs`, and shuffles it.
    #[inline(always)]
    pub fn fill<T: Tier>(
        &self,
        tier: T,
        buffer: &mut Buffer,
        runs: &mut Vec<usize>,
        pass: Pass,
        model: &impl Model,
        rng: &mut ChaCha8Rng,
    ) -> Result<()> {
        buffer.words.clear();
        buffer.spans.clear();
        while buffer.words.len() < BUFFER_WORDS
            && let Some(run) = runs.pop()
        {
            let run = &self.runs[run];
            let mut reader = Reader::open(&self.files[run.file])?;
            reader.seek(run.offset)?;
            for _ in 0..run.games {
                let Some(record) = reader.read()?.filter(|record| split_of(record) == pass.split) else {
                    continue;
                };
                let (mut position, mut previous) = (Position::new(record.rules), Move::NONE);
                for (&(mv, _), target) in record.plies.iter().zip(targets(&record, pass.foresight)) {
                    if let Some(target) = target.filter(|_| pass.share >= 1.0 || rng.random_bool(pass.share))
                    {
                        let (outlook, start) = (Outlook::of(tier, &position, previous), buffer.words.len());
                        model.encode(
                            &Example { position: &position, outlook: &outlook, best: mv, target },
                            &mut buffer.words,
                        );
                        if buffer.words.len() > start {
                            buffer.spans.push((start as u32, buffer.words.len() as u32));
                        }
                    }
                    position.play(mv);
                    previous = mv;
                }
            }
        }
        buffer.spans.shuffle(rng);
        Ok(())
    }
}

/// Each ply's expected score for its mover: its own search score, blended with those that followed
/// and at last the result, each `foresight` times as heavy as the one before.
fn targets(record: &Record, foresight: f32) -> Vec<Option<f32>> {
    let mut white_later = record.white_halves as f32 / 2.0;
    let mut targets = vec![None; record.plies.len()];
    for (ply, &(_, score)) in record.plies.iter().enumerate().rev() {
        let Some(score) = score else { break };
        let for_mover =
            |white: f32| if Color::from_bit(ply as u32) == Color::White { white } else { 1.0 - white };
        let target =
            (1.0 - foresight) * sigmoid(score as f32 / SCALE as f32) + foresight * for_mover(white_later);
        white_later = for_mover(target);
        targets[ply] = Some(target);
    }
    targets
}
