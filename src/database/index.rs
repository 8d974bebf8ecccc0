//! The two packed tables that make queries quick. A row for each position would import far too slowly, and a
//! query of a million rows would be too slow as well. Numbers are little-endian.
//!
//! `positions` says which games reached a position. Games form blocks of [`BLOCK`] by their ids, and each block has a
//! page for each value of a key's top 12 bits. So an import writes only to the last block, however many there
//! are, and a query reads one page of each. A page is a series of visits: the game's place in the block (16
//! bits), the next move (16), and, if the place has its top bit set, the low 48 bits of the key. Otherwise the key
//! is that of the visit before.
//!
//! `facts` holds the [`Facts`] of [`CHUNK`] games in each row.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Context, Result};
use rusqlite::Connection;

use crate::board::Move;
use crate::explorer::{Day, Facts, Visit};
use crate::game::GameResult;

pub const BLOCK: u32 = 1 << 14;
const CHUNK: u32 = 1 << 11;
const FACTS_BYTES: usize = 24;
const PAGE_BITS: u32 = 12;
const KEY_BYTES: usize = 6;
const KEY_MASK: u64 = (1 << (8 * KEY_BYTES)) - 1;
const KEY_FOLLOWS: u16 = 1 << 15;
const DAMAGED: &str = "its index is damaged";

fn page(block: u32, key: u64) -> i64 {
    i64::from(block) << PAGE_BITS | (key >> (64 - PAGE_BITS)) as i64
}

/// What one transaction adds to the index.
#[derive(Default)]
pub struct Additions {
    /// The page, the key, the place and the move in one number, which sorts quickly.
    visits: Vec<u128>,
    chunks: BTreeMap<u32, Vec<u8>>,
}

impl Additions {
    pub fn add_visits(&mut self, id: u32, visits: &[Visit]) {
        self.visits.extend(visits.iter().map(|&Visit { key, next }| {
            let visit = (id % BLOCK) << 16 | u32::from(next.unwrap_or(Move::NONE).bits());
            (page(id / BLOCK, key) as u128) << 96 | u128::from(key & KEY_MASK) << 32 | u128::from(visit)
        }));
    }

    pub fn set_facts(&mut self, connection: &Connection, id: u32, facts: &Facts) -> Result<()> {
        let chunk = match self.chunks.entry(id / CHUNK) {
            Entry::Occupied(chunk) => chunk.into_mut(),
            Entry::Vacant(place) => {
                place.insert(read_chunk(connection, id / CHUNK, |data| Ok(data.to_vec()))?)
            }
        };
        let start = (id % CHUNK) as usize * FACTS_BYTES;
        chunk.resize(chunk.len().max(start + FACTS_BYTES), 0);
        chunk[start..start + FACTS_BYTES].copy_from_slice(&pack(facts));
        Ok(())
    }

    pub fn write(mut self, connection: &Connection) -> Result<()> {
        let mut replace = connection.prepare_cached("INSERT OR REPLACE INTO facts VALUES (?, ?)")?;
        self.chunks.iter().try_for_each(|chunk| replace.execute(chunk).map(drop))?;
        let mut append = connection.prepare_cached(
            "INSERT INTO positions VALUES (?, ?)
            ON CONFLICT DO UPDATE SET data = CAST(data || excluded.data AS BLOB)",
        )?;
        self.visits.sort_unstable();
        let mut data = Vec::new();
        for visits in self.visits.chunk_by(|a, b| a >> 96 == b >> 96) {
            data.clear();
            let mut last_key = None;
            for &visit in visits {
                let key = (visit >> 32) as u64;
                let is_new = last_key.replace(key) != Some(key);
                data.extend(((visit >> 16) as u16 | if is_new { KEY_FOLLOWS } else { 0 }).to_le_bytes());
                data.extend((visit as u16).to_le_bytes());
                data.extend(&key.to_le_bytes()[..if is_new { KEY_BYTES } else { 0 }]);
            }
            append.execute(((visits[0] >> 96) as i64, &data))?;
        }
        Ok(())
    }
}

/// 0 if there are no games.
pub fn last_id(connection: &Connection) -> Result<u32> {
    Ok(connection.query_row("SELECT coalesce(max(id), 0) FROM games", [], |row| row.get(0))?)
}

/// Calls `visit` with each game's id and facts, the last added first, for as long as it returns `true`.
pub fn for_each_game(connection: &Connection, mut visit: impl FnMut(u32, &Facts) -> bool) -> Result<()> {
    let mut goes_on = true;
    for chunk in (0..=last_id(connection)? / CHUNK).rev() {
        read_chunk(connection, chunk, |data| {
            let games = (chunk * CHUNK..(chunk + 1) * CHUNK).zip(data.as_chunks().0.iter().map(unpack));
            // No game has the id 0.
            goes_on = games.rev().all(|(id, facts)| facts.size == 0 || visit(id, &facts));
            Ok(())
        })?;
        if !goes_on {
            break;
        }
    }
    Ok(())
}

/// Calls `visit` with the id, the facts and the next move of each game that reached a position, in descending order.
pub fn for_each_visit(
    connection: &Connection,
    key: u64,
    mut visit: impl FnMut(u32, &Facts, Option<Move>),
) -> Result<()> {
    let mut select = connection.prepare_cached("SELECT data FROM positions WHERE page = ?")?;
    let mut found = Vec::new();
    for block in (0..=last_id(connection)? / BLOCK).rev() {
        found.clear();
        if let Some(row) = select.query([page(block, key)])?.next()? {
            find(row.get_ref(0)?.as_blob()?, key, &mut found).context(DAMAGED)?;
        }
        for visits in found.chunk_by(|a, b| u32::from(a.0) / CHUNK == u32::from(b.0) / CHUNK).rev() {
            read_chunk(connection, (block * BLOCK + u32::from(visits[0].0)) / CHUNK, |data| {
                let records = data.as_chunks().0;
                for &(place, next) in visits.iter().rev() {
                    let id = block * BLOCK + u32::from(place);
                    let Some(record) = records.get((id % CHUNK) as usize) else { anyhow::bail!(DAMAGED) };
                    visit(id, &unpack(record), (next != Move::NONE).then_some(next));
                }
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// `None` if the page ends within a key.
fn find(mut page: &[u8], key: u64, found: &mut Vec<(u16, Move)>) -> Option<()> {
    let (wanted, mut is_wanted) = (key.to_le_bytes(), false);
    while let Some((&[a, b, c, d], rest)) = page.split_first_chunk() {
        let place = u16::from_le_bytes([a, b]);
        page = rest;
        if place & KEY_FOLLOWS != 0 {
            let (stored, rest) = page.split_first_chunk::<KEY_BYTES>()?;
            (is_wanted, page) = (wanted.starts_with(stored), rest);
        }
        if is_wanted {
            found.push((place % BLOCK as u16, Move::from_bits(u16::from_le_bytes([c, d]))));
        }
    }
    Some(())
}

/// A chunk that has no row yet is empty.
fn read_chunk<T>(connection: &Connection, chunk: u32, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let mut select = connection.prepare_cached("SELECT data FROM facts WHERE chunk = ?")?;
    match select.query([chunk])?.next()? {
        Some(row) => read(row.get_ref(0)?.as_blob()?),
        None => read(&[]),
    }
}

/// Six words of 32 bits.
fn pack(facts: &Facts) -> [u8; FACTS_BYTES] {
    let result = GameResult::ALL
        .iter()
        .position(|&result| Some(result) == facts.result)
        .map_or(u8::MAX, |at| at as u8);
    let words = [
        facts.players[0],
        facts.players[1],
        u32::from(facts.ratings[0]) | u32::from(facts.ratings[1]) << 16,
        facts.day.map_or(0, |day| day.0),
        facts.time,
        u32::from_le_bytes([facts.size, facts.half_komi as u8, result, facts.is_tournament.into()]),
    ];
    std::array::from_fn(|byte| words[byte / 4].to_le_bytes()[byte % 4])
}

#[inline]
fn unpack(record: &[u8; FACTS_BYTES]) -> Facts {
    let words = record.as_chunks().0;
    let word = |index: usize| u32::from_le_bytes(words[index]);
    let [size, half_komi, result, is_tournament] = words[5];
    Facts {
        players: [word(0), word(1)],
        ratings: [word(2) as u16, (word(2) >> 16) as u16],
        day: (word(3) != 0).then_some(Day(word(3))),
        time: word(4),
        size,
        half_komi: half_komi as i8,
        result: GameResult::ALL.get(usize::from(result)).copied(),
        is_tournament: is_tournament != 0,
    }
}
