//! Locks that end with the process, and the working files beside a file that is being replaced.
//!
//! A file that grows is locked itself. One that is replaced may not exist yet, so its lock is on
//! `.waystone-ID.lock`, whose holder also owns the draft, `.waystone-ID.part`.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, bail};

const PREFIX: &str = ".waystone-";
const ID_DIGITS: usize = 8;
/// A run that only looks whether a lock is free holds it for a moment.
const TRIES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(20);

/// The lock files that this process holds.
static HELD: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn held() -> MutexGuard<'static, Vec<PathBuf>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to end without running destructors.
pub fn remove_working_files() {
    held().drain(..).for_each(|lock| remove_pair(&lock));
}

fn remove_pair(lock: &Path) {
    let _ = fs::remove_file(lock.with_extension("part"));
    let _ = fs::remove_file(lock);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Writers {
    One,
    Several,
}

/// Opens a file and keeps other writers from it, but not readers, until it is closed.
pub fn open(path: &Path, options: &OpenOptions, writers: Writers) -> Result<File> {
    patiently(|| try_open(path, options, writers))
}

fn patiently<T>(mut attempt: impl FnMut() -> io::Result<Option<T>>) -> Result<T> {
    for _ in 0..TRIES {
        if let Some(locked) = attempt()? {
            return Ok(locked);
        }
        std::thread::sleep(PAUSE);
    }
    bail!("another run is writing to it")
}

#[cfg(unix)]
fn try_open(path: &Path, options: &OpenOptions, writers: Writers) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    let locked = if writers == Writers::One { file.try_lock() } else { file.try_lock_shared() };
    // Some network file systems have no locks, which is no reason to refuse the work.
    let is_taken = matches!(locked, Err(fs::TryLockError::WouldBlock));
    // The last holder may have removed or replaced the file between our two steps.
    Ok((!is_taken && super::place::leads_to(path, &file)).then_some(file))
}

/// The locks of Windows would keep readers out too, so its sharing modes stand in for them.
#[cfg(windows)]
fn try_open(path: &Path, options: &OpenOptions, writers: Writers) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_WRITE: u32 = 2;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let others = if writers == Writers::One { 0 } else { FILE_SHARE_WRITE };
    match options.clone().share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE | others).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// The right to replace one file. Dropping it removes its working files.
pub struct Reservation {
    lock: PathBuf,
    _locked: File,
}

impl Reservation {
    pub fn take(target: &Path) -> Result<Self> {
        let lock = lock_path(target);
        sweep(lock.parent().unwrap_or(&lock));
        patiently(|| Self::try_take(&lock))
    }

    /// Fails if some run has reserved `target`.
    pub fn refuse_any(target: &Path) -> Result<()> {
        if lock_path(target).exists() { Self::take(target).map(drop) } else { Ok(()) }
    }

    fn try_take(lock: &Path) -> io::Result<Option<Self>> {
        // Creating only what is new never follows a link that stands in the lock's place.
        let locked = match try_open(lock, File::options().write(true).create_new(true), Writers::One) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                match try_open(lock, File::options().write(true), Writers::One) {
                    Err(error) if error.kind() == ErrorKind::NotFound => None,
                    opened => opened?,
                }
            }
            created => created?,
        };
        Ok(locked.map(|file| {
            held().push(lock.to_owned());
            Self { lock: lock.to_owned(), _locked: file }
        }))
    }

    pub fn draft_path(&self) -> PathBuf {
        self.lock.with_extension("part")
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        held().retain(|lock| *lock != self.lock);
        remove_pair(&self.lock);
    }
}

/// A checksum keeps the name short, however long the target's is.
fn lock_path(target: &Path) -> PathBuf {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let name = if cfg!(any(windows, target_os = "macos")) { name.to_lowercase() } else { name.into_owned() };
    target.with_file_name(format!("{PREFIX}{:0ID_DIGITS$x}.lock", crc32fast::hash(name.as_bytes())))
}

/// Removes the working files that killed runs left in a folder.
fn sweep(folder: &Path) {
    let is_lock = |name: &str| {
        let id = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(".lock"));
        id.is_some_and(|id| id.len() == ID_DIGITS && id.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_lock) {
            drop(Reservation::try_take(&entry.path()));
        }
    }
}
