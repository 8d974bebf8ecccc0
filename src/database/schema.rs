//! The tables, and opening a file that has them.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rusqlite::{Connection, OpenFlags};

/// In `PRAGMA user_version`.
pub const VERSION: i32 = 1;
/// In `PRAGMA application_id`.
const APPLICATION: i32 = i32::from_be_bytes(*b"WayS");
/// How long to wait for another run's transaction.
pub const PATIENCE: Duration = Duration::from_secs(30);

const TABLES: &str = "
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    white TEXT,
    black TEXT,
    white_rating INTEGER,
    black_rating INTEGER,
    date TEXT,
    result TEXT,
    size INTEGER NOT NULL,
    komi REAL NOT NULL,
    tournament INTEGER NOT NULL,
    plies INTEGER NOT NULL,
    playtak_id INTEGER,
    moves_checksum INTEGER NOT NULL,
    heading_checksum INTEGER NOT NULL,
    ptn TEXT NOT NULL
);
CREATE INDEX games_by_checksum ON games (moves_checksum, date, heading_checksum);
CREATE INDEX games_by_playtak_id ON games (playtak_id) WHERE playtak_id IS NOT NULL;
CREATE TRIGGER games_stay BEFORE DELETE ON games BEGIN
    SELECT RAISE(ABORT, 'the index would still count the game; copy the others with `waystone db games`');
END;
CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    lower_name TEXT NOT NULL UNIQUE,
    bot INTEGER NOT NULL
);
CREATE INDEX bots ON players (id) WHERE bot;
CREATE TABLE facts (chunk INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE positions (page INTEGER PRIMARY KEY, data BLOB NOT NULL);
";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Ours,
    /// Of SQLite, but not by us.
    Foreign,
    /// Also a folder, a pipe, or nothing at all.
    Other,
}

/// By the file's header. Closing a file drops its locks, so never ask about one that this process has open.
pub fn file_kind(path: &Path) -> FileKind {
    let mut header = [0; 72];
    let is_read =
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok();
    match (is_read && header.starts_with(b"SQLite format 3\0"), header.ends_with(&APPLICATION.to_be_bytes()))
    {
        (true, true) => FileKind::Ours,
        (true, false) => FileKind::Foreign,
        (false, _) => FileKind::Other,
    }
}

/// The path is made absolute, as SQLite gives names such as `:memory:` and `file:x` a meaning.
pub fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    let connection =
        Connection::open_with_flags(std::path::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}

pub fn open_to_read(path: &Path) -> Result<Connection> {
    // Only a connection that may write tidies up after a killed import. A read-only file opens all the same.
    let connection = open(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // An import that has only just begun has no tables yet.
    let connection = if has_tables(&connection)? {
        connection
    } else {
        let empty = Connection::open_in_memory()?;
        empty.execute_batch(TABLES)?;
        empty
    };
    connection.pragma_update(None, "query_only", true)?;
    Ok(connection)
}

pub fn open_to_write(path: &Path) -> Result<Connection> {
    let connection = open(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    connection.execute_batch("PRAGMA page_size = 16384; BEGIN IMMEDIATE")?;
    if !has_tables(&connection)? {
        connection.execute_batch(TABLES)?;
        connection.pragma_update(None, "application_id", APPLICATION)?;
        connection.pragma_update(None, "user_version", VERSION)?;
    }
    connection.execute_batch("COMMIT")?;
    Ok(connection)
}

fn open(path: &Path, flags: OpenFlags) -> Result<Connection> {
    match path.metadata() {
        Ok(file) => {
            ensure!(!file.is_dir(), "it is a folder");
            ensure!(
                file.is_file() && (file.len() == 0 || file_kind(path) != FileKind::Other),
                "it is not a database; `waystone db add DB INPUT` puts games into one"
            );
        }
        Err(error)
            if error.kind() == ErrorKind::NotFound && flags.contains(OpenFlags::SQLITE_OPEN_CREATE) =>
        {
            let folder =
                path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        }
        Err(error) => return Err(error.into()),
    }
    connect(path, flags)
}

/// Fails unless the file is empty or ours.
fn has_tables(connection: &Connection) -> Result<bool> {
    let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version";
    match connection.query_row(header, [], |row| <(i32, i32, i32)>::try_from(row))? {
        (APPLICATION, VERSION, _) => Ok(true),
        (APPLICATION, version, _) => {
            bail!(
                "its schema has version {version}, and this Waystone reads version {VERSION}; use a newer one"
            )
        }
        (0, 0, 0) => Ok(false),
        _ => bail!("it is another program's database; `waystone db add DB FILE` imports playtak.com's"),
    }
}
