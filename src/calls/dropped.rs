//! Games that are dropped on the Openings panel.
//!
//! Calls keep no state, so the page holds the index. For each position it sends the games that reached it, a line
//! for each: its number, the digits that follow the key in its `visits`, and its `facts`, with tabs between.

use serde::Serialize;

use super::error::CallError;
use super::openings::{Collection, spell_key};
use crate::board::Move;
use crate::explorer::{Counter, Day, Exploration, Facts, Query, Verdict, is_bot, visits};
use crate::game::{Game, GameResult, InputGame, InputOptions, read_games};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Indexed {
    ptn: String,
    facts: String,
    /// For each position a space, its key, and four digits for the move that was played there.
    visits: String,
}

/// The page has already named the games that cannot be read.
pub fn index(file: &[u8]) -> Vec<Indexed> {
    let indexed = |InputGame { record, game, .. }| {
        let Facts { ratings, day, time, half_komi, result, is_tournament, .. } = Facts::of(&record, &game);
        let name = |tag| record.tag(tag).unwrap_or_default().trim().replace(char::is_control, " ");
        let result =
            GameResult::ALL.iter().position(|&known| Some(known) == result).unwrap_or(GameResult::ALL.len());
        let facts = format!(
            "{}\t{}\t{} {} {} {time} {} {result} {}",
            name("Player1"),
            name("Player2"),
            ratings[0],
            ratings[1],
            day.map_or(0, |day| day.0),
            half_komi as u8,
            u8::from(is_tournament)
        );
        let spelled = visits(&game)
            .into_iter()
            .map(|visit| format!(" {}{:04x}", spell_key(visit.key), visit.next.unwrap_or(Move::NONE).bits()));
        Indexed { ptn: record.to_string(), facts, visits: spelled.collect() }
    };
    read_games(file, InputOptions::default()).flatten().map(indexed).collect()
}

/// The games that reached one position.
pub struct Dropped<'a> {
    games: Vec<(u32, Facts, Option<Move>)>,
    /// Each seat of each game counts as a player, whose number is its place here plus one.
    names: Vec<&'a str>,
}

impl<'a> Dropped<'a> {
    pub fn read(lines: &'a [u8], size: u8) -> Result<Self, CallError> {
        let mut dropped = Self { games: Vec::new(), names: Vec::new() };
        for line in std::str::from_utf8(lines)?.lines() {
            dropped.add(line, size).ok_or("this is no index of the page's")?;
        }
        Ok(dropped)
    }

    fn add(&mut self, line: &'a str, size: u8) -> Option<()> {
        let [id, next, white, black, numbers] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        let mut numbers = numbers.split(' ');
        let mut number = || numbers.next()?.parse::<u32>().ok();
        self.names.extend([white, black]);
        let facts = Facts {
            players: [self.names.len() as u32 - 1, self.names.len() as u32],
            ratings: [number()? as u16, number()? as u16],
            day: Some(Day(number()?)).filter(|day| day.0 > 0),
            time: number()?,
            half_komi: number()? as i8,
            result: GameResult::ALL.get(number()? as usize).copied(),
            is_tournament: number()? > 0,
            size,
        };
        let next = Move::from_bits(u16::from_str_radix(next, 16).ok()?);
        self.games.push((id.parse().ok()?, facts, (next != Move::NONE).then_some(next)));
        Some(())
    }

    fn players(&self, is_wanted: &dyn Fn(&str) -> bool) -> Result<Vec<u32>, CallError> {
        Ok((1..).zip(&self.names).filter(|(_, name)| is_wanted(name)).map(|(player, _)| player).collect())
    }
}

impl Collection for Dropped<'_> {
    fn explore(
        &self,
        game: &Game,
        query: &Query,
        verdicts: &[Verdict],
    ) -> Result<(Exploration, Vec<String>), CallError> {
        let named = |wanted: &str| {
            let wanted = wanted.trim().to_lowercase();
            self.players(&|name| name.to_lowercase() == wanted)
        };
        // A name that is missing here may play in other games.
        let (filter, _) = query.filter(named, || self.players(&is_bot))?;
        let mut counter = Counter::default();
        for (id, facts, next) in self.games.iter().filter(|(_, facts, _)| filter.admits(facts)) {
            counter.add(*id, facts, *next);
        }
        let name = |player: u32| {
            Ok(Some(self.names[player as usize - 1].to_owned()).filter(|name| !name.is_empty()))
        };
        Ok((
            Exploration::new::<CallError>(game, &counter.table(game.position()), verdicts, name)?,
            Vec::new(),
        ))
    }
}
