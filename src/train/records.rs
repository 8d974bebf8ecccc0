//! The self-play file: whole games, each with its own length and checksum.
//!
//! All numbers are little-endian. The file is `WAYSTDAT`, a `u32` version, and then records:
//! a `u32` length, that many bytes, and their CRC-32. A record holds the game's seed (`u64`), size
//! (`u8`), half komi (`i8`) and result (`u8`: White's score in halves), then for each ply its move
//! (`u16`) and the mover's search score (`i16`, or -32768 where the move was not the search's choice).

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::board::{Move, Position, Rules};

const MAGIC: &[u8; 8] = b"WAYSTDAT";
const VERSION: u32 = 1;
const HEADER_BYTES: u64 = 12;
const FIXED_BYTES: usize = 11;
const NO_SCORE: i16 = i16::MIN;
pub const MAX_PLIES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Names the game: the same seed and engine play it again.
    pub seed: u64,
    pub rules: Rules,
    /// 2 for a White win, 1 for a draw and 0 for a Black win.
    pub white_halves: u8,
    pub plies: Vec<(Move, Option<i16>)>,
}

impl Record {
    pub fn scored_positions(&self) -> usize {
        self.plies.iter().filter(|(_, score)| score.is_some()).count()
    }

    fn encode(&self) -> Vec<u8> {
        let mut body = self.seed.to_le_bytes().to_vec();
        body.extend([self.rules.size(), self.rules.half_komi() as u8, self.white_halves]);
        for (mv, score) in &self.plies {
            body.extend(mv.bits().to_le_bytes());
            body.extend(score.unwrap_or(NO_SCORE).to_le_bytes());
        }
        [&(body.len() as u32).to_le_bytes(), &body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
    }

    fn decode(body: &[u8]) -> Result<Self> {
        let (&[seed @ .., size, half_komi, white_halves], plies) =
            body.split_first_chunk::<FIXED_BYTES>().context("the record is too short")?;
        let rules = Rules::new(size.into())?.with_half_komi((half_komi as i8).into())?;
        ensure!(white_halves <= 2, "the result is unknown");
        let mut position = Position::new(rules);
        let mut record = Self { seed: u64::from_le_bytes(seed), rules, white_halves, plies: Vec::new() };
        for &[a, b, c, d] in plies.as_chunks().0 {
            let (mv, score) = (Move::from_bits(u16::from_le_bytes([a, b])), i16::from_le_bytes([c, d]));
            ensure!(
                position.flat_outcome().is_none() && position.is_legal(mv),
                "ply {} is illegal",
                position.ply() + 1
            );
            position.play(mv);
            record.plies.push((mv, (score != NO_SCORE).then_some(score)));
        }
        Ok(record)
    }
}

/// Reads the games of a file in order. A last record that a kill cut short is passed over.
pub struct Reader {
    path: PathBuf,
    input: BufReader<File>,
    /// Where the next record starts.
    offset: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let mut input = BufReader::new(File::open(path).with_context(|| path.display().to_string())?);
        let mut header = [0; HEADER_BYTES as usize];
        let whole = read_whole(&mut input, &mut header).with_context(|| path.display().to_string())?;
        ensure!(whole && header.starts_with(MAGIC), "{}: not a Waystone self-play file", path.display());
        let version = u32::from_le_bytes([header[8], header[9], header[10], header[11]]);
        ensure!(version == VERSION, "{}: data format {version} needs a newer Waystone", path.display());
        Ok(Self { path: path.to_owned(), input, offset: HEADER_BYTES })
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Goes to an `offset` seen earlier.
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        self.offset = self.input.seek(SeekFrom::Start(offset))?;
        Ok(())
    }

    pub fn read(&mut self) -> Result<Option<Record>> {
        let offset = self.offset;
        self.read_record()
            .map_err(|cause| anyhow!("{}: damaged at byte {offset}: {cause}", self.path.display()))
    }

    fn read_record(&mut self) -> Result<Option<Record>> {
        let mut length = [0; 4];
        if !read_whole(&mut self.input, &mut length)? {
            return Ok(None);
        }
        let length = u32::from_le_bytes(length) as usize;
        ensure!(length <= FIXED_BYTES + 4 * MAX_PLIES, "a record cannot be {length} bytes long");
        let mut bytes = vec![0; length + 4];
        if !read_whole(&mut self.input, &mut bytes)? {
            return Ok(None);
        }
        let (body, checksum) = bytes.split_at(length);
        ensure!(checksum == crc32fast::hash(body).to_le_bytes(), "the checksum does not match");
        self.offset += length as u64 + 8;
        Record::decode(body).map(Some)
    }
}

fn read_whole(input: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match input.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        other => other.map(|()| true),
    }
}

/// Appends games to a file, each with one write.
pub struct Writer {
    file: File,
    path: PathBuf,
}

impl Writer {
    /// Creates the file, or shows each game it holds to `existing` and drops a cut-off last record.
    pub fn open(path: &Path, mut existing: impl FnMut(&Record) -> Result<()>) -> Result<Self> {
        let name = || path.display().to_string();
        let mut file =
            OpenOptions::new().create(true).write(true).truncate(false).open(path).with_context(name)?;
        if file.metadata()?.len() == 0 {
            file.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat()).with_context(name)?;
        }
        let mut reader = Reader::open(path)?;
        while let Some(record) = reader.read()? {
            existing(&record).with_context(name)?;
        }
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            bail!("{}: another process is writing to it; give each shard its own file", name());
        }
        file.set_len(reader.offset()).with_context(name)?;
        file.seek(SeekFrom::End(0))?;
        Ok(Self { file, path: path.to_owned() })
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        self.file.write_all(&record.encode()).with_context(|| self.path.display().to_string())
    }
}
