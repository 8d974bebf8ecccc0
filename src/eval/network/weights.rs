//! A network as numbers, and its file.
//!
//! The file is `WAYSTNET`; then, as little-endian `u32`s, the format version, the input set, the board
//! size, the row width, the banks of filters, the number of rows and the length of the note; then the
//! note in UTF-8, the rows as `i16`s with 1.0 at 1024, and the CRC-32 of everything before it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use crate::eval::nnue::{position_inputs, stack_inputs};
use crate::eval::policy::inputs as move_inputs;

const MAGIC: &[u8; 8] = b"WAYSTNET";
const VERSION: u32 = 1;
/// Names the meaning of the rows, as the `*_inputs` modules define it. Set 1 lacks some rows of set 2.
const INPUT_SET: u32 = 2;
const HEADER_FIELDS: usize = 7;
const MAX_FILE_BYTES: u64 = 8 << 20;
pub const MAX_BANKS: usize = 16;
/// The weights in a row: the filters in a bank, and the width of both hidden layers.
pub const WIDTH: usize = 32;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub size: u8,
    pub banks: usize,
}

/// Where each part's rows start. The banks come first, and the ranking network last.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    bank_rows: usize,
    pub facts: usize,
    pub stack_rows: usize,
    pub output: usize,
    pub move_rows: usize,
    pub move_heads: usize,
    pub rows: usize,
}

impl Shape {
    pub fn layout(self) -> Layout {
        let bank_rows = 2 * WIDTH + 1 + position_inputs::input_count(self.size);
        let facts = self.banks * bank_rows;
        let stack_rows = facts + position_inputs::FACT_ROWS;
        let output = stack_rows + stack_inputs::ROWS;
        let move_heads = output + 1 + move_inputs::ROWS;
        Layout {
            bank_rows,
            facts,
            stack_rows,
            output,
            move_rows: output + 1,
            move_heads,
            rows: move_heads + move_inputs::HEADS,
        }
    }
}

impl Layout {
    /// The rows that input set 1 lacks. While they are zero, they change nothing.
    fn later_rows(&self) -> [Range<usize>; 2] {
        [self.stack_rows..self.output, self.move_rows + move_inputs::rows_in_first_set()..self.move_heads]
    }

    fn rows_in_first_set(&self) -> usize {
        self.rows - self.later_rows().iter().map(Range::len).sum::<usize>()
    }

    /// Gives `rows` of input set 1 those that came later, as `zero`. Rows of any other number are left alone.
    pub fn upgrade<Row: Copy>(&self, rows: &mut Vec<Row>, zero: Row) {
        if rows.len() == self.rows_in_first_set() {
            for range in self.later_rows() {
                rows.splice(range.start..range.start, range.map(|_| zero));
            }
        }
    }

    /// A row for each filter, where `view` 0 is the mover's.
    pub fn hidden(&self, bank: usize, view: usize) -> usize {
        bank * self.bank_rows + view * WIDTH
    }

    pub fn bias(&self, bank: usize) -> usize {
        self.hidden(bank, 2)
    }

    /// A row for each input, as White sees the board.
    pub fn squares(&self, bank: usize) -> usize {
        self.bias(bank) + 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub shape: Shape,
    /// How the network was made.
    pub note: String,
    pub values: Vec<i16>,
}

impl Weights {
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
        require((1..=INPUT_SET).contains(&input_set) && width as usize == WIDTH, TooNew)?;
        require((3..=8).contains(&size) && (1..=MAX_BANKS).contains(&(banks as usize)), Misshapen)?;
        let shape = Shape { size: size as u8, banks: banks as usize };
        let (note, values) = body.split_at_checked(note_bytes as usize).ok_or(Damaged)?;
        let layout = shape.layout();
        let expected = if input_set == 1 { layout.rows_in_first_set() } else { layout.rows };
        require(rows as usize == expected && values.len() == 2 * WIDTH * expected, Misshapen)?;
        let mut whole_rows = values.as_chunks::<{ 2 * WIDTH }>().0.to_vec();
        layout.upgrade(&mut whole_rows, [0; 2 * WIDTH]);
        let pairs = whole_rows.as_flattened().as_chunks().0;
        let values = pairs.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        Ok(Self { shape, note: String::from_utf8_lossy(note).into_owned(), values })
    }

    /// Uses the oldest input set that holds the network, so a file keeps its bytes and its checksum.
    pub fn encode(&self) -> Vec<u8> {
        let Shape { size, banks } = self.shape;
        let later = self.shape.layout().later_rows();
        let is_later = |index: usize| later.iter().any(|rows| rows.contains(&(index / WIDTH)));
        let indexed = || self.values.iter().copied().enumerate();
        let input_set =
            if indexed().any(|(index, value)| value != 0 && is_later(index)) { INPUT_SET } else { 1 };
        let values: Vec<i16> = indexed()
            .filter(|&(index, _)| input_set > 1 || !is_later(index))
            .map(|(_, value)| value)
            .collect();
        let shape =
            [size as usize, WIDTH, banks, values.len() / WIDTH, self.note.len()].map(|field| field as u32);
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, input_set].into_iter().chain(shape).flat_map(u32::to_le_bytes));
        bytes.extend(self.note.as_bytes());
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}
