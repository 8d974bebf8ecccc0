//! The trainer's state between epochs.
//!
//! The file is `WAYSTCKP`, a `u32` version, a `u32` length and that much JSON (the `Progress`), the
//! weights and both moments as `f32`s, and the CRC-32 of everything before it, all little-endian. Version 1 names
//! no tensors, and has its rows as a network of version 1 does.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::vector::Row;
use crate::eval::network::{Shape, Tensor, released};

const MAGIC: &[u8; 8] = b"WAYSTCKP";
const VERSION: u32 = 2;

/// Mean losses, on the training games and then on the validation games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    pub epoch: u32,
    pub value_loss: f32,
    pub value_validation_loss: Option<f32>,
    pub ranking_loss: f32,
    pub ranking_validation_loss: Option<f32>,
    /// In flats: how far the final lead lies from the network's forecast, and from the present lead.
    pub flats_validation_error: Option<f32>,
    pub flat_count_validation_error: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    /// The data and the settings, which a resumed run must share.
    pub recipe: String,
    pub epochs: Vec<Epoch>,
    pub tensors: Option<Vec<(Tensor, [usize; 2])>>,
}

impl Progress {
    /// The stored state in today's layout, if it fits `shape`.
    pub fn fit(&mut self, shape: Shape, Adam { rows, means, squares }: Adam) -> Option<Adam> {
        let stored = self.tensors.replace(shape.tensors());
        let [rows, means, squares] = [rows, means, squares].map(|rows| match &stored {
            Some(tensors) => {
                (*tensors == shape.tensors() && rows.len() == shape.layout().rows()).then_some(rows)
            }
            None => released::INPUT_SETS
                .into_iter()
                .find_map(|set| released::convert(shape, set, &rows, Row::ZERO)),
        });
        Some(Adam { rows: rows?, means: means?, squares: squares? })
    }
}

pub fn encode(progress: &Progress, adam: &Adam) -> Result<Vec<u8>> {
    let json = serde_json::to_vec(progress)?;
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &(json.len() as u32).to_le_bytes(), &json].concat();
    for rows in [&adam.rows, &adam.means, &adam.squares] {
        bytes.extend(rows.iter().flat_map(|row| row.0).flat_map(f32::to_le_bytes));
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<(Progress, Adam)> {
    std::fs::read(path)
        .map_err(Into::into)
        .and_then(|bytes| decode(&bytes))
        .with_context(|| path.display().to_string())
}

fn decode(bytes: &[u8]) -> Result<(Progress, Adam)> {
    const SHORT: &str = "the checkpoint is cut short";
    let rest = bytes.strip_prefix(MAGIC).context("not a Waystone checkpoint")?;
    let (version, rest) = rest.split_first_chunk().context(SHORT)?;
    ensure!(u32::from_le_bytes(*version) <= VERSION, "this checkpoint needs a newer Waystone");
    let (rest, checksum) = rest.split_last_chunk().context(SHORT)?;
    ensure!(
        *checksum == crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes(),
        "the checkpoint is damaged"
    );
    let (length, rest) = rest.split_first_chunk().context(SHORT)?;
    let (json, floats) = rest.split_at_checked(u32::from_le_bytes(*length) as usize).context(SHORT)?;
    let floats: Vec<f32> = floats.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let all: Vec<Row> = floats.as_chunks().0.iter().copied().map(Row).collect();
    let [rows, means, squares] =
        [0, 1, 2].map(|part| all[part * (all.len() / 3)..][..all.len() / 3].to_vec());
    Ok((serde_json::from_slice(json)?, Adam { rows, means, squares }))
}
