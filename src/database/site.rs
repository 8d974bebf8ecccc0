//! playtak.com's own database, `games_anon.db`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rusqlite::OpenFlags;
use rusqlite::types::ValueRef;
use serde_json::Value;

use super::schema;
use crate::game::Game;
use crate::notation::ptn::PtnGame;
use crate::playtak::history::Row;

const NEEDED: [&str; 4] = ["id", "date", "size", "notation"];

/// Calls `visit` with each game that has moves, or with what is wrong with it.
pub fn read_site_games(
    path: &Path,
    mut visit: impl FnMut(Result<(PtnGame, Game)>) -> Result<()>,
) -> Result<()> {
    let cannot_read = || format!("cannot read {}", path.display());
    let not_the_sites = || format!("{}: it is neither our database nor playtak.com's", cannot_read());
    let connection = schema::connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY).with_context(cannot_read)?;
    let has_games = connection.table_exists(None::<&str>, "games").with_context(cannot_read)?;
    ensure!(has_games, not_the_sites());
    let mut select = connection.prepare("SELECT * FROM games").with_context(cannot_read)?;
    let columns: Vec<String> = select.column_names().map(str::to_lowercase).collect();
    for needed in NEEDED {
        ensure!(
            columns.iter().any(|name| name == needed),
            "{}: its games have no `{needed}`",
            not_the_sites()
        );
    }
    let mut rows = select.query([]).with_context(cannot_read)?;
    while let Some(row) = rows.next().with_context(cannot_read)? {
        // The site's API serves these same rows as JSON.
        let fields = columns.iter().enumerate().map(|(index, name)| (name, json(row.get_ref_unwrap(index))));
        let fields: Value = fields.collect();
        let id = fields["id"].clone();
        if let Some(game) = game(fields).transpose() {
            visit(game.with_context(|| format!("{}, game {id}", path.display())))?;
        }
    }
    Ok(())
}

fn json(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) if number.fract() == 0.0 => (number as i64).into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(b"") => Value::Null,
        ValueRef::Text(text) | ValueRef::Blob(text) => String::from_utf8_lossy(text).into(),
    }
}

fn game(fields: Value) -> Result<Option<(PtnGame, Game)>> {
    let row: Row = serde_json::from_value(fields)?;
    if row.is_empty() {
        return Ok(None);
    }
    let mut record = row.to_ptn("")?;
    record.set_tag("Event", "Online Play");
    let game = Game::from_ptn(&record)?;
    Ok(Some((record, game)))
}
