//! Which games count.

use super::facts::{Day, Facts};
use crate::board::Color;
use crate::game::GameResult;

/// Where one of some players must sit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seats {
    White,
    Black,
    Either,
    Neither,
}

/// A game must meet every condition. The default lets all games through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Each list of players is in ascending order.
    pub players: Vec<(Seats, Vec<u32>)>,
    /// Of both players, like `max_rating`. A player without a rating meets neither.
    pub min_rating: Option<u16>,
    pub max_rating: Option<u16>,
    /// A game without a date meets neither this nor `until`.
    pub since: Option<Day>,
    pub until: Option<Day>,
    /// Any of these, unless it is empty.
    pub results: Vec<GameResult>,
    pub size: Option<u8>,
    pub half_komi: Option<i8>,
    pub only_tournaments: bool,
}

impl Filter {
    #[inline]
    pub fn admits(&self, facts: &Facts) -> bool {
        let [white, black] = facts.ratings;
        let is_seated = |(seats, players): &(Seats, Vec<u32>)| {
            let sits = |side: usize| players.binary_search(&facts.players[side]).is_ok();
            match seats {
                Seats::White => sits(0),
                Seats::Black => sits(1),
                Seats::Either => sits(0) || sits(1),
                Seats::Neither => !sits(0) && !sits(1),
            }
        };
        self.size.is_none_or(|size| size == facts.size)
            && self.half_komi.is_none_or(|half_komi| half_komi == facts.half_komi)
            && (facts.is_tournament || !self.only_tournaments)
            && self.min_rating.is_none_or(|least| white.min(black) >= least.max(1))
            && self.max_rating.is_none_or(|most| white.min(black) > 0 && white.max(black) <= most)
            && self.since.is_none_or(|since| facts.day.is_some_and(|day| day >= since))
            && self.until.is_none_or(|until| facts.day.is_some_and(|day| day <= until))
            && (self.results.is_empty() || facts.result.is_some_and(|result| self.results.contains(&result)))
            && self.players.iter().all(is_seated)
    }
}

/// A [`Filter`] whose players still go by name.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// An empty list is no condition.
    pub names: Vec<(Seats, Vec<String>)>,
    pub bots: Option<Seats>,
    pub rest: Filter,
}

impl Query {
    /// The holder of the games gives the numbers of the players of a name, and of the bots, in ascending order. The names that have
    /// none come back with the filter.
    pub fn filter<E>(
        &self,
        named: impl Fn(&str) -> Result<Vec<u32>, E>,
        bots: impl FnOnce() -> Result<Vec<u32>, E>,
    ) -> Result<(Filter, Vec<String>), E> {
        let (mut filter, mut strangers) = (self.rest.clone(), Vec::new());
        for (seats, names) in self.names.iter().filter(|(_, names)| !names.is_empty()) {
            let mut players = Vec::new();
            for name in names {
                let found = named(name)?;
                strangers.extend(found.is_empty().then(|| name.clone()));
                for player in found {
                    players.insert(players.partition_point(|&other| other < player), player);
                }
            }
            filter.players.push((*seats, players));
        }
        if let Some(seats) = self.bots {
            filter.players.push((seats, bots()?));
        }
        Ok((filter, strangers))
    }
}

/// The results that `white`, `black`, `draw`, or one kind of win such as `R-0` stands for.
pub fn results_named(text: &str) -> Option<Vec<GameResult>> {
    let is_meant = |result: &GameResult| match &*text.to_lowercase() {
        "white" => result.winner() == Some(Color::White),
        "black" => result.winner() == Some(Color::Black),
        "draw" => result.winner().is_none(),
        _ => result.to_string().eq_ignore_ascii_case(text),
    };
    Some(Vec::from_iter(GameResult::ALL.into_iter().filter(is_meant))).filter(|results| !results.is_empty())
}
