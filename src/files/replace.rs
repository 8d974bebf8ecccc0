//! Replaces a file whole: a draft is written beside it, and then takes its name.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::lock::{self, Reservation, Writers};
use super::place::{Place, cannot_write};

/// Tells whether a file's contents are what they were. A missing file counts as an empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    length: u64,
    checksum: u32,
}

impl Stamp {
    /// Take it before reading the file.
    pub fn of(path: &Path) -> Result<Self> {
        Self::read(path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// The CRC-32 of the contents.
    pub fn checksum(self) -> u32 {
        self.checksum
    }

    fn read(path: &Path) -> io::Result<Self> {
        let mut stamp = Self::default();
        if path.is_file() {
            let mut file = BufReader::new(File::open(path)?);
            while let bytes @ [_, ..] = file.fill_buf()? {
                let length = bytes.len();
                stamp.add(bytes);
                file.consume(length);
            }
        }
        Ok(stamp)
    }

    fn add(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        *self = Self { length: self.length + bytes.len() as u64, checksum: hasher.finalize() };
    }
}

/// A file that this run alone may replace, as often as it likes, until the `Target` is dropped.
pub struct Target {
    /// As the user gave it.
    path: PathBuf,
    claim: Claim,
    stamp: Stamp,
}

enum Claim {
    File { name: PathBuf, reservation: Reservation },
    Stream(File),
}

impl Target {
    /// Claim a file before the work, and before reading it. Nothing is created under its name yet.
    pub fn claim(path: &Path) -> Result<Self> {
        let claim = || -> Result<(Claim, Stamp)> {
            Ok(match Place::for_writing(path)? {
                Place::Stream(stream) => (Claim::Stream(stream), Stamp::default()),
                Place::File(name) => {
                    let reservation = Reservation::take(&name)?;
                    refuse_growing(&name)?;
                    let stamp = Stamp::read(&name)?;
                    (Claim::File { name, reservation }, stamp)
                }
            })
        };
        let (claim, stamp) = claim().with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), claim, stamp })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Of the contents when the file was claimed, or last written.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Whether there is nothing to lose by writing.
    pub fn is_empty(&self) -> bool {
        self.stamp.length == 0
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let mut draft = self.draft()?;
        draft.write_all(bytes)?;
        draft.commit()
    }

    /// New contents, to be written piece by piece.
    pub fn draft(&mut self) -> Result<Draft<'_>> {
        let file = match &self.claim {
            Claim::Stream(stream) => stream.try_clone(),
            Claim::File { name, reservation } => create_like(&reservation.draft_path(), name),
        };
        let output = BufWriter::new(file.with_context(|| cannot_write(&self.path))?);
        Ok(Draft { target: self, output, stamp: Stamp::default() })
    }

    /// Deletes the file, if there is one.
    pub fn remove(&mut self) -> Result<()> {
        if let Claim::File { name, .. } = &self.claim {
            let removed = self.refuse_changed(name).and_then(|()| Ok(remove_if_there(name)?));
            removed.with_context(|| format!("cannot remove {}", self.path.display()))?;
        }
        self.stamp = Stamp::default();
        Ok(())
    }

    fn refuse_changed(&self, name: &Path) -> Result<()> {
        refuse_growing(name)?;
        ensure!(!name.exists() || Stamp::read(name)? == self.stamp, "something else changed it meanwhile");
        Ok(())
    }
}

/// Also fails if we have no permission to write the file, which a rename would not ask for.
fn refuse_growing(name: &Path) -> Result<()> {
    if name.exists() { lock::open(name, File::options().write(true), Writers::One).map(drop) } else { Ok(()) }
}

fn remove_if_there(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// A new file with the permissions of `model`, if that exists and the file system has any.
fn create_like(path: &Path, model: &Path) -> io::Result<File> {
    remove_if_there(path)?;
    let (mut options, permissions) = (File::options(), fs::metadata(model).map(|model| model.permissions()));
    // So that it is never more open than the model, even where it cannot be changed afterwards.
    #[cfg(unix)]
    if let Ok(permissions) = &permissions {
        use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
        options.mode(permissions.mode());
    }
    let file = options.write(true).create_new(true).open(path)?;
    let _ = permissions.and_then(|permissions| file.set_permissions(permissions));
    Ok(file)
}

/// Some file systems refuse every sync, with all kinds of error. These few say that data did not reach the disk.
pub(super) fn is_data_lost(error: &io::Error) -> bool {
    const EIO: i32 = 5;
    matches!(
        error.kind(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::StaleNetworkFileHandle
    ) || cfg!(unix) && error.raw_os_error() == Some(EIO)
}

/// The next contents of a [`Target`]. Unless it is committed, the file stays as it was.
pub struct Draft<'a> {
    target: &'a mut Target,
    output: BufWriter<File>,
    stamp: Stamp,
}

impl Draft<'_> {
    /// Close the file first if you read it, as Windows may refuse to replace an open one.
    ///
    /// If the file cannot be replaced after all, the draft is kept under a name that the error gives.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        let Self { target, output, stamp } = self;
        let Claim::File { name, reservation } = &target.claim else { return Ok(()) };
        let loss = output.get_ref().sync_all().err().filter(is_data_lost);
        drop(output);
        let draft = reservation.draft_path();
        let checked = loss.map_or_else(|| target.refuse_changed(name), |loss| Err(loss.into()));
        if let Err(error) = checked.and_then(|()| Ok(fs::rename(&draft, name)?)) {
            let kept =
                keep(&draft, &target.path).map(|kept| format!("; the result is in {}", kept.display()));
            bail!("{}: {error:#}{}", cannot_write(&target.path), kept.unwrap_or_default());
        }
        target.stamp = stamp;
        Ok(())
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", cannot_write(&self.target.path)))
    }
}

/// Moves a draft to `PATH.new`, or to the first of `PATH.new2` and so on that is free.
fn keep(draft: &Path, path: &Path) -> Option<PathBuf> {
    let serials = std::iter::once(String::new()).chain((2..100).map(|serial| serial.to_string()));
    let mut names = serials.map(|serial| PathBuf::from(format!("{}.new{serial}", path.display())));
    names.find(|name| name.symlink_metadata().is_err()).filter(|name| fs::rename(draft, name).is_ok())
}

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.output.write(bytes).map_err(|error| self.named(error))?;
        self.stamp.add(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush().map_err(|error| self.named(error))
    }
}
