//! Walks through a player's games.
//!
//! Pages are asked for by ranges of ids, which games that start meanwhile cannot shift.

use std::ops::{ControlFlow, RangeInclusive};

use ahash::AHashSet;
use anyhow::{Result, ensure};
use jiff::SignedDuration;
use jiff::civil::Date;

use super::Api;
use super::row::Row;
use crate::notation::ptn::PtnGame;
use crate::playtak::{Archive, Name};

const PAGE_ROWS: u32 = 200;
/// Up to the largest whole number that the server's JavaScript holds.
const ALL_IDS: RangeInclusive<u64> = 0..=(1 << 53) - 1;
/// A game gets its id when it begins and its moves when it ends, which we take to be within this time.
const LONGEST_GAME: SignedDuration = SignedDuration::from_hours(30 * 24);
const DAY_MILLISECONDS: i64 = 86_400_000;

pub struct Query {
    pub player: Name,
    pub opponent: Option<Name>,
    pub size: Option<u8>,
    /// The first and the last day, in UTC.
    pub since: Option<Date>,
    pub until: Option<Date>,
    /// Only the newest so many.
    pub count: Option<u64>,
}

impl Query {
    fn everything_of(player: Name) -> Self {
        Self { player, opponent: None, size: None, since: None, until: None, count: None }
    }

    /// Goes into each game's `Event` tag, so that a file alone tells how far this query has got.
    fn event(&self) -> String {
        let filters = [
            self.opponent.as_ref().map(|name| format!(", against {name}")),
            self.size.map(|size| format!(", {size}x{size}")),
            self.since.map(|day| format!(", since {day}")),
            self.until.map(|day| format!(", until {day}")),
            self.count.map(|count| format!(", newest {count}")),
        ];
        format!("download of {}{}", self.player, filters.into_iter().flatten().collect::<String>())
            .to_lowercase()
    }

    /// The times just outside the days asked for.
    fn after_and_before(&self) -> [Option<i64>; 2] {
        let midnight = |day: Date| day.duration_since(jiff::civil::date(1970, 1, 1)).as_millis() as i64;
        [self.since.map(|day| midnight(day) - 1), self.until.map(|day| midnight(day) + DAY_MILLISECONDS)]
    }

    fn parameters(&self) -> Vec<(&'static str, String)> {
        let mut parameters = vec![("player_white", self.player.to_string()), ("mirror", "true".to_owned())];
        parameters.extend(self.opponent.as_ref().map(|name| ("player_black", name.to_string())));
        parameters.extend(self.size.map(|size| ("size", size.to_string())));
        parameters
    }

    /// The server takes `_` in a name for any character, and drops a date filter beside a name.
    fn matches(&self, row: &Row) -> bool {
        let ([white, black], [after, before]) = (row.players(), self.after_and_before());
        let is_pair =
            |one, other| self.player.is(one) && self.opponent.as_ref().is_none_or(|it| it.is(other));
        (is_pair(white, black) || is_pair(black, white))
            && self.size.is_none_or(|size| row.size == Some(size.into()))
            && after.is_none_or(|after| row.date > after)
            && before.is_none_or(|before| row.date < before)
    }
}

/// What a download tells its caller.
pub enum Step<'a> {
    /// Rows read, and rows in all.
    Progress(u64, u64),
    /// Oldest first.
    Game(&'a PtnGame),
    /// A game without moves, which may still be going on.
    Empty,
    Unreadable(u64, anyhow::Error),
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    OldestFirst,
    NewestFirst,
}

pub struct Download {
    query: Query,
    known: AHashSet<u64>,
    /// Earlier runs of this query have stored all its games up to this one.
    reached: Option<u64>,
}

impl Download {
    /// Games that `archive` holds are not given again.
    pub fn new(query: Query, archive: Option<&mut Archive>) -> Result<Self> {
        let ids = archive.map(|archive| archive.ids(&query.event())).transpose()?.unwrap_or_default();
        let ours = || ids.iter().filter_map(|&(id, day)| Some((id, day?)));
        // Games are stored oldest first, but one that began shortly before the newest may have ended since.
        let reached = ours().max().and_then(|(_, newest)| {
            ours().filter(|&(_, day)| newest.duration_since(day) > LONGEST_GAME).map(|(id, _)| id).max()
        });
        Ok(Self { query, known: ids.into_iter().map(|(id, _)| id).collect(), reached })
    }

    pub fn run(&self, api: &Api, mut tell: impl FnMut(Step) -> Result<()>) -> Result<()> {
        let (query, event) = (&self.query, self.query.event());
        let order = if query.count.is_some() { Order::NewestFirst } else { Order::OldestFirst };
        let (mut held, mut found, mut has_played) = (Vec::new(), 0, self.reached.is_some());
        let ids = self.ids(api)?;
        walk(api, query, ids, order, |row, read, total| {
            tell(
                query
                    .count
                    .map_or(Step::Progress(read, total), |count| Step::Progress(found, count.min(total))),
            )?;
            if !query.matches(row) {
                return Ok(ControlFlow::Continue(()));
            }
            has_played = true;
            match row.to_ptn(&event) {
                _ if self.known.contains(&row.id) => found += 1,
                _ if row.is_empty() => tell(Step::Empty)?,
                Err(error) => tell(Step::Unreadable(row.id, error))?,
                Ok(record) if order == Order::OldestFirst => tell(Step::Game(&record))?,
                Ok(record) => {
                    held.push(record);
                    found += 1;
                }
            }
            Ok(if query.count == Some(found) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        let is_filtered =
            query.opponent.is_some() || query.size.is_some() || query.since.or(query.until).is_some();
        ensure!(
            has_played || (is_filtered && has_any_game(api, &query.player)?),
            "the site has no games of a player named {}",
            query.player
        );
        held.iter().rev().try_for_each(|record| tell(Step::Game(record)))
    }

    /// Dates can only be asked for without a name, so they are turned into ids first.
    fn ids(&self, api: &Api) -> Result<RangeInclusive<u64>> {
        let edge = |date: String, order: Order| -> Result<Option<u64>> {
            let page = api.page(&[("date", date), ("order", order.word()), ("limit", "1".to_owned())])?;
            Ok(page.items.first().map(|row| row.id))
        };
        let [after, before] = self.query.after_and_before().map(|time| time.filter(|&time| time > 0));
        let first = match (self.reached, after) {
            (Some(id), _) => Some(id.saturating_add(1)),
            (None, Some(after)) => edge(format!(">{after}"), Order::OldestFirst)?,
            (None, None) => None,
        };
        let last = before.map(|before| edge(format!("<{before}"), Order::NewestFirst)).transpose()?.flatten();
        Ok(first.unwrap_or(*ALL_IDS.start())..=last.unwrap_or(*ALL_IDS.end()))
    }
}

impl Order {
    fn word(self) -> String {
        if self == Self::OldestFirst { "ASC" } else { "DESC" }.to_owned()
    }
}

fn has_any_game(api: &Api, player: &Name) -> Result<bool> {
    let (query, mut has_any) = (Query::everything_of(player.clone()), false);
    walk(api, &query, ALL_IDS, Order::NewestFirst, |row, _, _| {
        has_any = query.matches(row);
        Ok(if has_any { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(has_any)
}

/// Gives `visit` each row that the server finds, with the number read and the number in all.
fn walk(
    api: &Api,
    query: &Query,
    mut ids: RangeInclusive<u64>,
    order: Order,
    mut visit: impl FnMut(&Row, u64, u64) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut read = 0_u64;
    // The server would turn an empty range round.
    while !ids.is_empty() {
        let mut parameters = query.parameters();
        let range = format!("{}-{}", ids.start(), ids.end());
        parameters.extend([("id", range), ("order", order.word()), ("limit", PAGE_ROWS.to_string())]);
        let page = api.page(&parameters)?;
        let total = read.saturating_add(page.total);
        for row in &page.items {
            ensure!(ids.contains(&row.id), "the server sent game {} out of order, or unasked", row.id);
            read += 1;
            if visit(row, read, total)?.is_break() {
                return Ok(());
            }
            ids = match order {
                Order::OldestFirst => row.id.saturating_add(1)..=*ids.end(),
                Order::NewestFirst if row.id == 0 => return Ok(()),
                Order::NewestFirst => *ids.start()..=row.id - 1,
            };
        }
        if page.items.is_empty() || read >= total {
            break;
        }
    }
    Ok(())
}
