//! Streams shuffled, labelled positions from self-play files through a buffer of fixed size.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::data_file::Reader;
use super::records::Record;
use super::vector::sigmoid;
use crate::board::{Color, Move, Position};
use crate::cpu::Tier;
use crate::eval::{RoadFeatures, SCALE};

/// Files are read in runs of this many games, in random order.
const GAMES_IN_A_RUN: usize = 256;
/// About 50 MB.
const BUFFER_POSITIONS: usize = 2 << 20;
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

pub struct Run {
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

/// A position from a game, with what the search and the rest of the game made of it.
pub struct Example {
    pub position: Position,
    pub road_features: RoadFeatures,
    pub best: Move,
    /// The search's own score, in log-odds.
    pub score: f32,
    /// The mover's expected score, from 0 to 1.
    pub target: f32,
    /// The flats that the mover added to its lead by the end of the game.
    pub flat_gain: f32,
}

struct Sample {
    game: u32,
    ply: u32,
    target: f32,
}

/// Games, and their positions in random order. Each is replayed when its turn comes.
#[derive(Default)]
pub struct Buffer {
    /// With White's final lead in half flats.
    games: Vec<(Record, i32)>,
    samples: Vec<Sample>,
}

impl Buffer {
    pub fn len(&self) -> usize {
        self.samples.len()
    }

    #[inline(always)]
    pub fn example<T: Tier>(&self, tier: T, index: usize) -> Example {
        let Sample { game, ply, target } = self.samples[index];
        let ((record, final_lead), ply) = (&self.games[game as usize], ply as usize);
        let position = record.position_after(ply);
        let previous = ply.checked_sub(1).map_or(Move::NONE, |ply| record.plies[ply].played);
        let gain = (final_lead - position.half_flat_lead(Color::White)) as f32 / 2.0;
        let (best, score) = record.plies[ply].search.unwrap_or((Move::NONE, 0));
        Example {
            road_features: RoadFeatures::of(tier, &position, previous),
            best,
            score: score as f32 / SCALE as f32,
            target,
            flat_gain: if position.to_move() == Color::White { gain } else { -gain },
            position,
        }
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
    pub fn shuffled_runs(&self, rng: &mut ChaCha8Rng) -> Vec<&Run> {
        let mut order: Vec<&Run> = self.runs.iter().collect();
        order.shuffle(rng);
        order
    }

    /// The games of `split` from the back of `runs`, until the buffer is full.
    pub fn buffer(
        &self,
        runs: &mut Vec<&Run>,
        split: Split,
        td_lambda: f32,
        rng: &mut ChaCha8Rng,
    ) -> Result<Buffer> {
        let mut buffer = Buffer::default();
        while buffer.len() < BUFFER_POSITIONS
            && let Some(run) = runs.pop()
        {
            let mut reader = Reader::open(&self.files[run.file])?;
            reader.seek(run.offset)?;
            for _ in 0..run.games {
                let Some(record) = reader.read()?.filter(|record| split_of(record) == split) else {
                    continue;
                };
                let game = buffer.games.len() as u32;
                buffer.samples.extend(targets(&record, td_lambda).map(|(ply, target)| Sample {
                    game,
                    ply,
                    target,
                }));
                let final_lead = record.position_after(record.plies.len()).half_flat_lead(Color::White);
                buffer.games.push((record, final_lead));
            }
        }
        buffer.samples.shuffle(rng);
        Ok(buffer)
    }
}

/// Each scored ply's expected score for its mover: its own search score, blended with those that followed
/// and at last the result, each `td_lambda` times as heavy as the one before. What follows a random move
/// says nothing of the position before it.
pub fn targets(record: &Record, td_lambda: f32) -> impl Iterator<Item = (u32, f32)> {
    let (mut white_later, mut played_out) = (Some(record.white_halves as f32 / 2.0), true);
    record.plies.iter().enumerate().rev().filter_map(move |(ply, entry)| {
        played_out &= entry.search.is_none();
        if !played_out && entry.search.is_none_or(|(best, _)| best != entry.played) {
            white_later = None;
        }
        let for_mover = |white: f32| if ply % 2 == 0 { white } else { 1.0 - white };
        let own = sigmoid(entry.search?.1 as f32 / SCALE as f32);
        let target = white_later.map_or(own, |later| (1.0 - td_lambda) * own + td_lambda * for_mover(later));
        white_later = Some(for_mover(target));
        Some((ply as u32, target))
    })
}
