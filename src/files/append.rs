//! Adds to the end of a file, one write for each record, so that a kill can at worst cut the last one short.

use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::guard::holds_work;
use super::lock::{self, Reservation, Writers};
use super::place::{Place, cannot_write, leads_to};

/// A file that this run alone may add to, until the `Appender` is dropped.
pub struct Appender {
    /// As the user gave it.
    path: PathBuf,
    file: File,
    is_stream: bool,
}

impl Appender {
    /// Creates the file if need be, and locks it.
    pub fn open(path: &Path) -> Result<Self> {
        // Windows cannot shorten a file that was opened to append.
        Self::open_with(path, File::options().create(true).read(true).write(true), Writers::One)
    }

    fn open_with(path: &Path, options: &OpenOptions, writers: Writers) -> Result<Self> {
        let open = || -> Result<(File, bool)> {
            Ok(match Place::for_writing(path)? {
                Place::Stream(stream) => (stream, true),
                Place::File(name) => {
                    Reservation::refuse_any(&name)?;
                    (lock::open(&name, options, writers)?, false)
                }
            })
        };
        let (file, is_stream) = open().with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), file, is_stream })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file from its start, for reading. A pipe or a device has nothing to read.
    pub fn contents(&mut self) -> Result<Option<&File>> {
        if self.is_stream {
            return Ok(None);
        }
        self.file.rewind().with_context(|| format!("cannot read {}", self.path.display()))?;
        Ok(Some(&self.file))
    }

    /// 0 for a pipe or a device.
    pub fn len(&self) -> Result<u64> {
        if self.is_stream {
            return Ok(0);
        }
        Ok(self.file.metadata().with_context(|| format!("cannot read {}", self.path.display()))?.len())
    }

    /// Drops what lies past `length`.
    pub fn truncate(&mut self, length: u64) -> Result<()> {
        if length < self.len()? {
            self.file.set_len(length).with_context(|| cannot_write(&self.path))?;
        }
        Ok(())
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_at_end(bytes).with_context(|| cannot_write(&self.path))
    }

    fn write_at_end(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_stream {
            return Ok(self.file.write_all(bytes)?);
        }
        ensure!(leads_to(&self.path, &self.file), "something else moved, replaced or removed it meanwhile");
        let end = self.file.seek(SeekFrom::End(0))?;
        // A full disk must not leave half a record.
        Ok(self.file.write_all(bytes).inspect_err(|_| _ = self.file.set_len(end))?)
    }
}

/// A file of lines that several runs may add to at once, and that none may replace meanwhile.
pub fn open_log(path: &Path) -> Result<File> {
    let log = Appender::open_with(path, File::options().create(true).append(true), Writers::Several)?;
    ensure!(!holds_work(path), "{}: a log would spoil what it holds", cannot_write(path));
    Ok(log.file)
}
