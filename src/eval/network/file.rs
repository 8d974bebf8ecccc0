//! A network as numbers, and its file.
//!
//! The file is `WAYSTNET`; then, as little-endian `u32`s, the format version, the input set, the board
//! size, the width of the hidden layer, the banks of filters, the number of rows and the length of the note;
//! then the note in UTF-8, the rows as 32 `i16`s each with 1.0 at 1024, and the CRC-32 of everything before it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::layout::{INPUT_SET, MAX_BANKS, MAX_BLOCKS, Shape};
use crate::cpu::{LANES, Row};

const MAGIC: &[u8; 8] = b"WAYSTNET";
const VERSION: u32 = 1;
const HEADER_FIELDS: usize = 7;
const MAX_FILE_BYTES: u64 = 8 << 20;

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub shape: Shape,
    /// How the network was made.
    pub note: String,
    /// In the layout of the newest input set, whatever the file's.
    pub rows: Vec<Row>,
    file: Vec<u8>,
}

impl Weights {
    pub fn new(shape: Shape, note: String, rows: Vec<Row>) -> Self {
        let fields = [shape.size as usize, shape.blocks * LANES, shape.banks, rows.len(), note.len()];
        let mut file = MAGIC.to_vec();
        file.extend(
            [VERSION, INPUT_SET]
                .into_iter()
                .chain(fields.map(|field| field as u32))
                .flat_map(u32::to_le_bytes),
        );
        file.extend(note.as_bytes());
        file.extend(rows.iter().flat_map(|row| row.0).flat_map(i16::to_le_bytes));
        file.extend(crc32fast::hash(&file).to_le_bytes());
        Self { shape, note, rows, file }
    }

    /// Its file. One that was read keeps its bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.file
    }

    /// Before input set 4, there is no pattern layer.
    pub fn has_patterns(&self) -> bool {
        self.rows[self.shape.layout().patterns()].iter().any(|&row| row != Row::ZERO)
    }

    /// Before input set 5, the policy network has no first layer.
    pub fn has_neighbourhoods(&self) -> bool {
        self.rows[self.shape.layout().neighbourhoods()].iter().any(|&row| row != Row::ZERO)
    }

    /// Names the network in the notes of those that are trained from it.
    pub fn checksum(&self) -> u32 {
        self.file.last_chunk().map_or(0, |&checksum| u32::from_le_bytes(checksum))
    }

    pub fn read(path: &Path) -> Result<Self, NetworkError> {
        let read = || {
            // A pipe or a device could block for ever.
            if !std::fs::metadata(path)?.is_file() {
                return Err(NetworkError::NotANetwork);
            }
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
            Self::decode(&bytes)
        };
        read().map_err(|cause| NetworkError::File(path.to_owned(), Box::new(cause)))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, NetworkError> {
        use NetworkError::*;
        let require = |holds: bool, error: NetworkError| if holds { Ok(()) } else { Err(error) };
        require(bytes.len() as u64 <= MAX_FILE_BYTES, TooLarge)?;
        let rest = bytes.strip_prefix(MAGIC).ok_or(NotANetwork)?;
        let (header, rest) = rest.split_first_chunk::<{ 4 * HEADER_FIELDS }>().ok_or(Damaged)?;
        let [version, input_set, size, width, banks, rows, note_bytes] =
            std::array::from_fn(|field| u32::from_le_bytes(header.as_chunks().0[field]));
        require(version == VERSION, TooNew)?;
        let (body, checksum) = rest.split_last_chunk().ok_or(Damaged)?;
        require(u32::from_le_bytes(*checksum) == crc32fast::hash(&bytes[..bytes.len() - 4]), Damaged)?;
        let blocks = width as usize / LANES;
        let known = (1..=MAX_BLOCKS).contains(&blocks) && (width as usize).is_multiple_of(LANES);
        require(known && (1..=INPUT_SET).contains(&input_set), TooNew)?;
        require((3..=8).contains(&size) && (1..=MAX_BANKS).contains(&(banks as usize)), Misshapen)?;
        let shape = Shape { size: size as u8, banks: banks as usize, blocks };
        let (note, values) = body.split_at_checked(note_bytes as usize).ok_or(Damaged)?;
        let stored = shape.layout_of_set(input_set);
        require(
            rows as usize == stored.rows() && values.len() == size_of::<Row>() * stored.rows(),
            Misshapen,
        )?;
        let row = |pairs: &[[u8; 2]; LANES]| Row(pairs.map(i16::from_le_bytes));
        let rows: Vec<Row> = values.as_chunks().0.as_chunks().0.iter().map(row).collect();
        let (note, rows) =
            (String::from_utf8_lossy(note).into_owned(), shape.layout().upgraded(&stored, &rows, Row::ZERO));
        Ok(Self { shape, note, rows, file: bytes.to_vec() })
    }
}
