//! The database behind the Openings panel.

use std::io::Read;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use crate::calls::{CallError, Collection, Library};
use crate::database::Database;
use crate::explorer::{Exploration, Query, Verdict};
use crate::game::Game;

/// It is opened for each call, so that the page sees new games and an import can tidy up after itself. Calls take
/// turns, as opening the file would drop another connection's locks.
pub struct ServedDatabase(Mutex<PathBuf>);

impl ServedDatabase {
    /// Fails unless the file is a database that can be read.
    pub fn new(path: PathBuf) -> Result<Self> {
        Database::open(&path)?;
        Ok(Self(Mutex::new(path)))
    }

    fn read<T>(&self, query: impl FnOnce(Database) -> Result<T>) -> Result<T, CallError> {
        let path = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Database::open(&path).and_then(query).map_err(|error| format!("{error:#}").into())
    }
}

impl Collection for ServedDatabase {
    fn explore(
        &self,
        game: &Game,
        query: &Query,
        verdicts: &[Verdict],
    ) -> Result<(Exploration, Vec<String>), CallError> {
        self.read(|database| {
            let (filter, strangers) = database.resolve(query)?;
            let table = database.explore(game.position(), &filter)?;
            Ok((Exploration::new(game, &table, verdicts, |player| database.name(player))?, strangers))
        })
    }
}

impl Library for ServedDatabase {
    fn ptn(&self, id: u32) -> Result<String, CallError> {
        self.read(|database| {
            let mut text = String::new();
            database.ptn(vec![id]).read_to_string(&mut text)?;
            Ok(text)
        })
    }
}
