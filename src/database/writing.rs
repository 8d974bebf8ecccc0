//! Adding games, one transaction for each batch.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ahash::AHashSet;
use anyhow::{Context, Result};
use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior, params};

use super::copies::{self, Heading};
use super::index::{self, Additions, BLOCK};
use super::schema;
use crate::explorer::{self, Facts, Visit};
use crate::game::Game;
use crate::notation::ptn::PtnGame;

/// A game that is ready to be stored. It is made before the transaction, which stays short.
pub struct Entry {
    ptn: String,
    players: [Option<String>; 2],
    facts: Facts,
    plies: u32,
    playtak_id: Option<i64>,
    moves_checksum: u32,
    heading_checksum: u32,
    visits: Vec<Visit>,
}

impl Entry {
    pub fn new(record: &PtnGame, game: &Game) -> Self {
        let heading = Heading::of(record);
        Self {
            ptn: record.to_string(),
            players: ["Player1", "Player2"].map(|tag| record.tag(tag).map(str::to_owned)),
            facts: Facts::of(record, game),
            plies: game.moves().len() as u32,
            playtak_id: heading.playtak_id,
            moves_checksum: copies::moves_checksum(game),
            heading_checksum: heading.checksum(),
            visits: explorer::visits(game),
        }
    }

    fn date(&self) -> Option<String> {
        self.facts.day.map(|day| day.to_string())
    }
}

pub struct Writer {
    connection: Connection,
    path: PathBuf,
    is_new: bool,
    last_id: u32,
}

impl Writer {
    /// Creates the database if need be.
    pub fn open(path: &Path) -> Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let open = || -> Result<Self> {
            let connection = schema::open_to_write(path)?;
            start_log(&connection)?;
            connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -131072")?;
            Ok(Self { last_id: index::last_id(&connection)?, connection, path: path.to_owned(), is_new })
        };
        open().with_context(|| cannot_write(path))
    }

    /// The size of batch that fills the last block of the index, and so writes its pages only once.
    pub fn room(&self) -> usize {
        (BLOCK - (self.last_id + 1) % BLOCK) as usize
    }

    pub fn games(&self) -> u32 {
        self.last_id
    }

    /// Stores all of the games or none. Returns how many were new.
    pub fn add(&mut self, entries: &[Entry]) -> Result<u32> {
        let mut add = || -> Result<u32> {
            let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let (before, mut additions) = (index::last_id(&transaction)?, Additions::default());
            let mut last_id = before;
            for entry in entries {
                if !merge_into_copy(&transaction, &mut additions, entry)? {
                    last_id += 1;
                    store(&transaction, &mut additions, last_id, entry)?;
                    additions.add_visits(last_id, &entry.visits);
                }
            }
            additions.write(&transaction)?;
            transaction.commit()?;
            self.last_id = last_id;
            Ok(last_id - before)
        };
        add().with_context(|| cannot_write(&self.path))
    }

    /// Leaves one plain file, which opens in a read-only folder too, or none if a new database got no games. While
    /// another run has the database open, it stays as it is.
    pub fn close(self) {
        let _ = self.connection.busy_timeout(Duration::ZERO);
        let is_alone = self.connection.pragma_update(None, "journal_mode", "DELETE").is_ok();
        let is_empty = index::last_id(&self.connection).is_ok_and(|id| id == 0);
        drop(self.connection);
        if self.is_new && is_alone && is_empty {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// With a write-ahead log, readers work during an import. SQLite does not wait for another writer here by itself.
fn start_log(connection: &Connection) -> rusqlite::Result<()> {
    let started = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && started.elapsed() < schema::PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(20));
            }
            outcome => return outcome,
        }
    }
}

/// Of the games with the same moves: those with the same id, those with the same tags, those of the same day, and
/// any. The limits keep an import linear when there are many.
const CANDIDATES: &str = "
    SELECT id, ptn FROM games WHERE playtak_id = ?1 AND +moves_checksum = ?2
    UNION ALL SELECT * FROM (
        SELECT id, ptn FROM games WHERE moves_checksum = ?2 AND date IS ?4 AND heading_checksum = ?3 LIMIT 16)
    UNION ALL SELECT * FROM (SELECT id, ptn FROM games WHERE moves_checksum = ?2 AND date IS ?4 LIMIT 16)
    UNION ALL SELECT * FROM (SELECT id, ptn FROM games WHERE moves_checksum = ?2 LIMIT 8)";

/// Whether the game was there already.
fn merge_into_copy(connection: &Connection, additions: &mut Additions, entry: &Entry) -> Result<bool> {
    let mut select = connection.prepare_cached(CANDIDATES)?;
    let keys = (entry.playtak_id, entry.moves_checksum, entry.heading_checksum, entry.date());
    let mut candidates: Vec<(u32, String)> =
        select.query_map(keys, |row| row.try_into())?.collect::<Result<_, _>>()?;
    let mut seen = AHashSet::new();
    candidates.retain(|(id, _)| seen.insert(*id));
    if candidates.is_empty() || candidates.iter().any(|(_, ptn)| *ptn == entry.ptn) {
        return Ok(!candidates.is_empty());
    }
    let Some((copy, game)) = replay(&entry.ptn) else { return Ok(false) };
    for (id, ptn) in candidates {
        let Some((mut record, known)) = replay(&ptn) else { continue };
        if !copies::are_copies((&record, &known), (&copy, &game)) {
            continue;
        }
        copies::merge(&mut record, copy.clone());
        // Their tags may not fit together.
        let Some((record, merged)) = replay(&record.to_string()) else { continue };
        let merged = Entry::new(&record, &merged);
        if merged.ptn != ptn {
            store(connection, additions, id, &merged)?;
        }
        return Ok(true);
    }
    Ok(false)
}

fn replay(ptn: &str) -> Option<(PtnGame, Game)> {
    let record: PtnGame = ptn.parse().ok()?;
    Game::from_ptn(&record).ok().map(|game| (record, game))
}

/// Writes or replaces all of a game but its visits.
fn store(connection: &Connection, additions: &mut Additions, id: u32, entry: &Entry) -> Result<()> {
    let Entry { players: [white, black], facts, .. } = entry;
    let [white_rating, black_rating] = facts.ratings.map(|rating| (rating > 0).then_some(rating));
    let mut insert = connection.prepare_cached(
        "INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    insert.execute(params![
        id,
        white,
        black,
        white_rating,
        black_rating,
        entry.date(),
        facts.result.map(|result| result.to_string()),
        facts.size,
        f64::from(facts.half_komi) / 2.0,
        facts.is_tournament,
        entry.plies,
        entry.playtak_id,
        entry.moves_checksum,
        entry.heading_checksum,
        entry.ptn,
    ])?;
    let number = |name: &Option<String>| name.as_deref().map_or(Ok(0), |name| enrol(connection, name));
    additions.set_facts(connection, id, &Facts { players: [number(white)?, number(black)?], ..*facts })
}

fn enrol(connection: &Connection, name: &str) -> rusqlite::Result<u32> {
    if let Some(id) = player_id(connection, name)? {
        return Ok(id);
    }
    let mut insert = connection.prepare_cached("INSERT INTO players VALUES (NULL, ?, ?, ?)")?;
    Ok(insert.insert((name, name.to_lowercase(), explorer::is_bot(name)))? as u32)
}

pub(super) fn player_id(connection: &Connection, name: &str) -> rusqlite::Result<Option<u32>> {
    let mut select = connection.prepare_cached("SELECT id FROM players WHERE lower_name = ?")?;
    select.query_row([name.trim().to_lowercase()], |row| row.get(0)).optional()
}
