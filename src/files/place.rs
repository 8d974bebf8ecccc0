//! What a path leads to, and whether two paths lead to the same file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ahash::AHashSet;
use anyhow::{Result, bail, ensure};
use same_file::Handle;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Place {
    /// An ordinary file, which may not exist yet, by its name without links.
    File(PathBuf),
    /// A device, a pipe, or a file that our caller opened for us. It is only ever added to.
    Stream(File),
}

impl Place {
    /// Fails if the path is not one that we may write.
    pub fn for_writing(path: &Path) -> Result<Self> {
        ensure!(!path.is_dir(), "it is a folder");
        if let Some(stream) = standard_stream(path) {
            return Ok(Self::Stream(stream));
        }
        let existing = fs::metadata(path).ok();
        let name = if existing.as_ref().is_none_or(fs::Metadata::is_file) { real_name(path)? } else { None };
        let Some(name) = name else { return Ok(Self::Stream(File::options().append(true).open(path)?)) };
        ensure!(!existing.is_some_and(|file| file.permissions().readonly()), "it is read-only");
        Ok(Self::File(name))
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Follows links, even to a file that does not exist. `None` for the name of a device or of a descriptor.
fn real_name(path: &Path) -> Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if cfg!(windows) && std::path::absolute(&path)?.to_string_lossy().starts_with(r"\\.\") {
            return Ok(None);
        }
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let Some(name) = path.file_name().filter(|_| !ends_as_folder) else { bail!("it names no file") };
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        // Some Windows drives cannot give a folder's canonical name.
        let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder))?;
        if folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    bail!("its links go round in a circle")
}

/// Our own stdout or stderr, if that is what the path names. Opening it afresh would write over what we print.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let identity = |file: fs::Metadata| (file.dev(), file.ino());
    let named = identity(fs::metadata(path).ok()?);
    let streams = [io::stdout().as_fd(), io::stderr().as_fd()].map(|fd| fd.try_clone_to_owned());
    streams
        .into_iter()
        .flatten()
        .map(File::from)
        .find(|file| file.metadata().map(identity).ok() == Some(named))
}

#[cfg(windows)]
fn standard_stream(_: &Path) -> Option<File> {
    None
}

/// Whether `path` still leads to this open file.
pub fn leads_to(path: &Path, file: &File) -> bool {
    let open = file.try_clone().and_then(Handle::from_file);
    path.is_file() && matches!((Handle::from_path(path), open), (Ok(named), Ok(open)) if named == open)
}

/// Whether this is an ordinary file that our stdout or stderr goes to, so that reading it might never end.
pub fn is_printed_to(input: io::Result<Handle>) -> bool {
    let is_file = |input: &Handle| input.as_file().metadata().is_ok_and(|input| input.is_file());
    let outputs = [Handle::stdout(), Handle::stderr()];
    input.is_ok_and(|input| is_file(&input) && outputs.iter().flatten().any(|output| *output == input))
}

/// Whether both paths are given and name one ordinary file, which need not exist yet.
pub fn is_same_file(left: Option<&Path>, right: Option<&Path>) -> bool {
    let Some((left, right)) = left.zip(right) else { return false };
    if left.exists() || right.exists() {
        // Opening a pipe to compare it would wait for its writer.
        return left.is_file() && right.is_file() && same_file::is_same_file(left, right).unwrap_or(false);
    }
    matches!((real_name(left), real_name(right)), (Ok(Some(left)), Ok(Some(right))) if left == right)
}

/// The paths in order, without those that name an earlier one's file.
pub fn distinct(paths: &[PathBuf]) -> Vec<PathBuf> {
    // There may be too many files to keep open, so only a hash of each one's identity is kept.
    let (hasher, mut seen) = (ahash::RandomState::new(), AHashSet::new());
    let mut is_new = |path: &Path| {
        let file = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let is_new = file.is_none_or(|file| seen.insert(hasher.hash_one(file)));
        if !is_new {
            log::warn!("{} is named twice, and is used once", path.display());
        }
        is_new
    };
    paths.iter().filter(|path| is_new(path)).cloned().collect()
}
