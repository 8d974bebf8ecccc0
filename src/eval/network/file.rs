//! A network as numbers, and its file.
//!
//! All numbers are little-endian. The file is `WAYSTNET`; the version as a `u32`; the calibration's slope and two draw
//! margins as `f64`s; a `u32` length and that much JSON (the `Header`); the tensors' rows, each 32 `i16`s with 1.0 at
//! 1024; and the CRC-32 of everything before it.
//!
//! After its version, a file of version 1 has as `u32`s the input set, the board size, the width of the hidden layer,
//! the transformer's slices, the number of rows and the length of the note; then the note, the rows and the CRC-32.

use serde::{Deserialize, Serialize};

use super::released;
use super::tensors::{Shape, Tensor};
use crate::cpu::{LANES, Row};
use crate::eval::WdlModel;

const MAGIC: &[u8; 8] = b"WAYSTNET";
const VERSION: u32 = 2;
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// Why a network was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// It does not start as a network does.
    #[error("not a Waystone network")]
    NotANetwork,
    /// It is past the limit of size.
    #[error("a network is at most {} MB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// Its checksum does not match.
    #[error("the network is damaged or cut short")]
    Damaged,
    /// Its format or its inputs come from a later release.
    #[error("this network needs a newer Waystone")]
    TooNew,
    /// Its header describes no network of this length.
    #[error("the network's length does not match its shape")]
    Misshapen,
    /// Its file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// One of the others, in this file.
    #[error("{}: {}", .0.display(), .1)]
    File(std::path::PathBuf, Box<NetworkError>),
}

#[derive(Serialize, Deserialize)]
struct Header {
    note: String,
    shape: Shape,
    tensors: Vec<(Tensor, [usize; 2])>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub shape: Shape,
    /// How the network was made.
    pub note: String,
    pub calibration: WdlModel,
    pub rows: Vec<Row>,
    file: Vec<u8>,
}

/// That of a whole file of today's version. It can be read at compile time.
pub const fn calibration(file: &[u8]) -> WdlModel {
    let numbers = file.split_at(MAGIC.len() + size_of::<u32>()).1.as_chunks().0;
    let draw_margins = [f64::from_le_bytes(numbers[1]), f64::from_le_bytes(numbers[2])];
    WdlModel { slope: f64::from_le_bytes(numbers[0]), draw_margins }
}

impl Weights {
    pub fn new(shape: Shape, note: String, calibration: WdlModel, rows: Vec<Row>) -> Self {
        let header = Header { note, shape, tensors: shape.tensors() };
        let json = serde_json::to_vec(&header).expect("plain data");
        let WdlModel { slope, draw_margins: [even, odd] } = calibration;
        let numbers = [slope, even, odd].map(f64::to_le_bytes).concat();
        let mut file =
            [&MAGIC[..], &VERSION.to_le_bytes(), &numbers, &(json.len() as u32).to_le_bytes(), &json]
                .concat();
        file.extend(rows.iter().flat_map(|row| row.0).flat_map(i16::to_le_bytes));
        file.extend(crc32fast::hash(&file).to_le_bytes());
        Self { shape, note: header.note, calibration, rows, file }
    }

    /// Its file. One that was read keeps its bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.file
    }

    /// Names the network in the notes of those that are trained from it.
    pub fn checksum(&self) -> u32 {
        self.file.last_chunk().map_or(0, |&checksum| u32::from_le_bytes(checksum))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, NetworkError> {
        use NetworkError::*;
        require(bytes.len() as u64 <= MAX_FILE_BYTES, TooLarge)?;
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(NotANetwork)?;
        let version = number(&mut rest)?;
        require((1..=VERSION as usize).contains(&version), TooNew)?;
        let (mut body, checksum) = rest.split_last_chunk().ok_or(Damaged)?;
        require(u32::from_le_bytes(*checksum) == crc32fast::hash(&bytes[..bytes.len() - 4]), Damaged)?;
        if version == 1 {
            return Self::decode_first_version(body, bytes.to_vec());
        }
        body.split_off(..3 * size_of::<f64>()).ok_or(Damaged)?;
        let (calibration, length) = (calibration(bytes), number(&mut body)?);
        require(calibration.is_valid(), Damaged)?;
        let json = body.split_off(..length).ok_or(Damaged)?;
        let Header { note, shape, tensors } = serde_json::from_slice(json).map_err(|_| TooNew)?;
        require(shape.is_valid() && tensors == shape.tensors(), TooNew)?;
        require(body.len() == size_of::<Row>() * shape.layout().rows(), Misshapen)?;
        Ok(Self { shape, note, calibration, rows: rows(body), file: bytes.to_vec() })
    }

    fn decode_first_version(mut body: &[u8], file: Vec<u8>) -> Result<Self, NetworkError> {
        use NetworkError::*;
        let mut next = || number(&mut body);
        let [input_set, size, width, slices, count, length] =
            [next()?, next()?, next()?, next()?, next()?, next()?];
        let shape = Shape { size: size.min(9) as u8, slices, hidden_slices: width / LANES };
        require(released::INPUT_SETS.contains(&(input_set as u32)), TooNew)?;
        let note = String::from_utf8_lossy(body.split_off(..length).ok_or(Damaged)?).into_owned();
        require(shape.is_valid() && Some(body.len()) == count.checked_mul(size_of::<Row>()), Misshapen)?;
        let rows = released::convert(shape, input_set as u32, &rows(body), Row::ZERO).ok_or(Misshapen)?;
        Ok(Self { shape, note, calibration: released::calibration(shape.size), rows, file })
    }
}

fn require(holds: bool, error: NetworkError) -> Result<(), NetworkError> {
    if holds { Ok(()) } else { Err(error) }
}

fn number(bytes: &mut &[u8]) -> Result<usize, NetworkError> {
    let (number, rest) = bytes.split_first_chunk().ok_or(NetworkError::Damaged)?;
    *bytes = rest;
    Ok(u32::from_le_bytes(*number) as usize)
}

fn rows(bytes: &[u8]) -> Vec<Row> {
    let row = |pairs: &[[u8; 2]; LANES]| Row(pairs.map(i16::from_le_bytes));
    bytes.as_chunks().0.as_chunks().0.iter().map(row).collect()
}
