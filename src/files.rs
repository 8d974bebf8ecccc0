//! Writes files so that a kill leaves either the old contents or the new.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |output| Ok(output.write_all(bytes)?))
}

/// Lets `write` fill a temporary file, which then takes the place of `path`. On an error, `path` is untouched.
pub fn replace_with<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let failure = || format!("cannot write {}", path.display());
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe cannot be replaced, and has no contents to lose.
        return write(&mut fs::File::create(path).with_context(failure)?);
    }
    // Through a symbolic link, the file it points to is the one replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = folder_of(&target);
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary =
        tempfile::Builder::new().prefix(".waystone-").make_in(folder, create).with_context(failure)?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions()).with_context(failure)?;
    }
    let mut output = BufWriter::new(temporary.as_file_mut());
    let value = write(&mut output)?;
    output
        .into_inner()
        .map_err(|error| error.into_error())
        .and_then(|file| file.sync_all())
        .with_context(failure)?;
    temporary.persist(&target).map_err(|error| error.error).with_context(failure)?;
    Ok(value)
}

/// Whether both paths are given and name one file, which need not exist yet.
pub fn is_same_file(left: Option<&Path>, right: Option<&Path>) -> bool {
    let resolve = |path: &Path| {
        let unborn = || {
            let whole = std::path::absolute(path).ok()?;
            Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
        };
        path.canonicalize().ok().or_else(unborn)
    };
    left.and_then(resolve).is_some_and(|left| Some(left) == right.and_then(resolve))
}

/// Lets a long job fail before its work, not after it.
pub fn check_target(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    ensure!(folder.is_dir(), "cannot write {}: there is no folder {}", path.display(), folder.display());
    ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
