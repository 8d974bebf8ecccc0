//! Queries. Each is one short transaction, so a slow reader never holds up an import.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension};

use super::writing::player_id;
use super::{index, schema};
use crate::board::{Position, Rules};
use crate::explorer::{Counter, Facts, Filter, Key, Query, Table};
use crate::notation::excerpt;

pub struct Database {
    connection: Connection,
    path: PathBuf,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let connection = schema::open_to_read(path).with_context(|| cannot_read(path))?;
        Ok(Self { connection, path: path.to_owned() })
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let transaction = self.connection.unchecked_transaction().map_err(anyhow::Error::from);
        transaction.and_then(|transaction| query(&transaction)).with_context(|| cannot_read(&self.path))
    }

    /// Warns of a name that no game has.
    pub fn filter(&self, query: &Query) -> Result<Filter> {
        let (filter, strangers) = self.resolve(query)?;
        for name in strangers {
            log::warn!("`{}` plays in none of the database's games", excerpt(&name));
        }
        Ok(filter)
    }

    /// The filter, and the names that no game has.
    pub fn resolve(&self, query: &Query) -> Result<(Filter, Vec<String>)> {
        self.read(|connection| {
            let bots = || {
                let mut select = connection.prepare("SELECT id FROM players WHERE bot ORDER BY id")?;
                select.query_map([], |row| row.get(0))?.collect()
            };
            Ok(query.filter(|name| player_id(connection, name).map(Vec::from_iter), bots)?)
        })
    }

    /// The moves that were played in a position, or in a mirror image of it.
    pub fn explore(&self, position: &Position, filter: &Filter) -> Result<Table> {
        let mut counter = Counter::default();
        self.read(|connection| {
            index::for_each_visit(connection, Key::of(position).value, |id, facts, next| {
                if filter.admits(facts) {
                    counter.add(id, facts, next);
                }
            })
        })?;
        Ok(counter.table(position))
    }

    /// Calls `visit` with the id and the facts of each game that passes the filter, and reached `position` if one
    /// is given. They come in no set order.
    pub fn find(
        &self,
        position: Option<&Position>,
        filter: &Filter,
        mut visit: impl FnMut(u32, &Facts),
    ) -> Result<()> {
        let mut test = |id, facts: &Facts| {
            if filter.admits(facts) {
                visit(id, facts);
            }
        };
        self.read(|connection| match position.map(Key::of) {
            Some(key) => index::for_each_visit(connection, key.value, |id, facts, _| test(id, facts)),
            None => index::for_each_game(connection, |id, facts| {
                test(id, facts);
                true
            }),
        })
    }

    /// The commonest size and komi among the last games to be added that pass the filter.
    pub fn commonest_board(&self, filter: &Filter) -> Result<Option<Rules>> {
        const GAMES: u32 = 20_000;
        let (mut boards, mut games) = (BTreeMap::<_, u32>::new(), 0);
        self.read(|connection| {
            index::for_each_game(connection, |_, facts| {
                if filter.admits(facts) {
                    *boards.entry((facts.size, facts.half_komi)).or_default() += 1;
                    games += 1;
                }
                games < GAMES
            })
        })?;
        let Some(((size, half_komi), _)) = boards.into_iter().max_by_key(|&(_, games)| games) else {
            return Ok(None);
        };
        Ok(Some(Rules::new(size.into())?.with_half_komi(half_komi.into())?))
    }

    /// The ids of what [`Database::find`] finds, in the order in which the games were added.
    pub fn ids(&self, position: Option<&Position>, filter: &Filter) -> Result<Vec<u32>> {
        let mut ids = Vec::new();
        self.find(position, filter, |id, _| ids.push(id))?;
        ids.sort_unstable();
        Ok(ids)
    }

    /// These games as one PTN text.
    pub fn ptn(self, ids: Vec<u32>) -> Games {
        Games { database: self, ids: ids.into_iter(), text: Cursor::default() }
    }

    /// The same for the games that a query picks. It must pick some.
    pub fn into_ptn(self, query: &Query) -> Result<Games> {
        let ids = self.ids(None, &self.filter(query)?)?;
        ensure!(!ids.is_empty(), "no game of {} passes the filters", self.path.display());
        Ok(self.ptn(ids))
    }

    /// A name in the letter case of the player's games.
    pub fn spelling(&self, name: &str) -> Result<String> {
        let player = self.read(|connection| Ok(player_id(connection, name)?))?;
        Ok(self.name(player.unwrap_or(0))?.unwrap_or_else(|| name.to_owned()))
    }

    /// The name of one of [`Facts::players`], as its first game spelled it.
    pub fn name(&self, player: u32) -> Result<Option<String>> {
        let select = "SELECT name FROM players WHERE id = ?";
        self.read(|connection| Ok(connection.query_row(select, [player], |row| row.get(0)).optional()?))
    }
}

/// Fetches a few games at a time, as they are read.
pub struct Games {
    database: Database,
    ids: std::vec::IntoIter<u32>,
    text: Cursor<String>,
}

impl Read for Games {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            let text = self.database.read(|connection| {
                let mut select =
                    connection.prepare_cached("SELECT ptn || char(10) FROM games WHERE id = ?")?;
                let games = self
                    .ids
                    .by_ref()
                    .take(64)
                    .map(|id| select.query_row([id], |row| row.get::<_, String>(0)));
                Ok(games.collect::<Result<String, _>>()?)
            });
            self.text = Cursor::new(text.map_err(|error| io::Error::other(format!("{error:#}")))?);
        }
        self.text.read(buffer)
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
