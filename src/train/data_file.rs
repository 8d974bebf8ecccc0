//! The self-play file: `WAYSTDAT`, a `u32` version, and then whole games. Each is a `u32` length, a record of
//! that many bytes, and their CRC-32, all little-endian.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::records::{MAX_BYTES, Record};
use crate::files::Appender;

const MAGIC: &[u8; 8] = b"WAYSTDAT";
const VERSION: u32 = 2;
const HEADER_BYTES: u64 = 12;

/// Reads the games of a file in order. A last record that a kill cut short is passed over.
pub struct Reader<R = File> {
    path: PathBuf,
    input: BufReader<R>,
    version: u32,
    /// Where the next record starts.
    offset: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, File::open(path).with_context(|| path.display().to_string())?)
    }

    /// Goes to an `offset` seen earlier.
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        self.offset = self.input.seek(SeekFrom::Start(offset))?;
        Ok(())
    }
}

impl<R: Read> Reader<R> {
    fn new(path: &Path, input: R) -> Result<Self> {
        let mut reader =
            Self { path: path.to_owned(), input: BufReader::new(input), version: 0, offset: HEADER_BYTES };
        let header = reader.up_to(HEADER_BYTES as usize).with_context(|| path.display().to_string())?;
        let version =
            header.strip_prefix(MAGIC).and_then(|version| version.try_into().ok()).map(u32::from_le_bytes);
        reader.version =
            version.with_context(|| format!("{}: not a Waystone self-play file", path.display()))?;
        let known = (1..=VERSION).contains(&reader.version);
        ensure!(known, "{}: data format {} needs a newer Waystone", path.display(), reader.version);
        Ok(reader)
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn read(&mut self) -> Result<Option<Record>> {
        let offset = self.offset;
        self.read_record()
            .map_err(|cause| anyhow!("{}: damaged at byte {offset}: {cause}", self.path.display()))
    }

    fn read_record(&mut self) -> Result<Option<Record>> {
        let Ok(length) = self.up_to(4)?.try_into() else { return Ok(None) };
        let length = u32::from_le_bytes(length) as usize;
        ensure!(length <= MAX_BYTES, "a record cannot be {length} bytes long");
        let bytes = self.up_to(length + 4)?;
        if bytes.len() < length + 4 {
            // A record that was cut off holds no checksum, where one with a wrong length still holds its own.
            ensure!(!(1..bytes.len()).any(|length| is_intact(&bytes, length)), "a record's length is wrong");
            return Ok(None);
        }
        ensure!(is_intact(&bytes, length), "the checksum does not match");
        self.offset += length as u64 + 8;
        Record::decode(&bytes[..length]).map(Some)
    }

    fn up_to(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count);
        self.input.by_ref().take(count as u64).read_to_end(&mut bytes).map(|_| bytes)
    }
}

/// Whether the first `length` bytes are followed by their checksum.
fn is_intact(bytes: &[u8], length: usize) -> bool {
    bytes[length..].starts_with(&crc32fast::hash(&bytes[..length]).to_le_bytes())
}

/// Appends games to a file in its own version, each with one write.
pub struct Writer {
    file: Appender,
    version: u32,
}

impl Writer {
    /// Creates the file, or shows each game it holds to `existing` and drops a cut-off last record.
    pub fn open(path: &Path, mut existing: impl FnMut(&Record) -> Result<()>) -> Result<Self> {
        let (mut file, mut version) = (Appender::open(path)?, VERSION);
        if file.len()? == 0 {
            file.append(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        } else if let Some(contents) = file.contents()? {
            let mut reader = Reader::new(path, contents)?;
            while let Some(record) = reader.read()? {
                existing(&record).with_context(|| path.display().to_string())?;
            }
            let end = reader.offset;
            version = reader.version;
            file.truncate(end)?;
        }
        Ok(Self { file, version })
    }

    /// Whether the file can hold other reserves and openings.
    pub fn takes_variants(&self) -> bool {
        self.version > 1
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        let body = record.encode(self.version);
        let (length, checksum) = (body.len() as u32, crc32fast::hash(&body));
        self.file.append(&[&length.to_le_bytes(), &body[..], &checksum.to_le_bytes()].concat())
    }
}
