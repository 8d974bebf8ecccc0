//! The flags that pick games out of a database. Each needs an argument named `db`.

use anyhow::{Result, ensure};

use crate::board::Rules;
use crate::explorer::{Day, Filter, Query, Seats, results_named};
use crate::game::GameResult;

const HEADING: &str = "Filters";

/// All but `--player`, `--size` and `--komi`, which most subcommands have already.
#[derive(Clone, clap::Args)]
#[group(requires = "db")]
pub struct Filters {
    /// Games with this player as White, in any letter case; repeat it for any of several
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    white: Vec<String>,
    /// Likewise as Black
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    black: Vec<String>,
    /// Both players have at least this rating
    #[arg(long, value_name = "N", help_heading = HEADING)]
    min_rating: Option<u16>,
    /// Both players have at most this rating
    #[arg(long, value_name = "N", help_heading = HEADING)]
    max_rating: Option<u16>,
    /// Games from this day on, as 2025-01-31
    #[arg(long, value_name = "DATE", help_heading = HEADING)]
    since: Option<Day>,
    /// Games up to and including this day
    #[arg(long, value_name = "DATE", help_heading = HEADING)]
    until: Option<Day>,
    /// `white`, `black` or `draw`, or one kind of win such as R-0; repeat it for any of several
    #[arg(long, value_parser = parse_results, help_heading = HEADING)]
    result: Vec<Results>,
    /// Only tournament games
    #[arg(long, help_heading = HEADING)]
    tournament: bool,
    /// Only games in which a bot plays
    #[arg(long, help_heading = HEADING)]
    bots: bool,
    /// Only games between people
    #[arg(long, conflicts_with = "bots", help_heading = HEADING)]
    no_bots: bool,
}

#[derive(Clone)]
struct Results(Vec<GameResult>);

fn parse_results(text: &str) -> Result<Results, &'static str> {
    results_named(text).map(Results).ok_or("expected white, black, draw, or a result such as R-0")
}

impl Filters {
    /// One of `players`, if there are any, must play on either side.
    pub fn query(&self, players: &[String], size: Option<Rules>, half_komi: Option<i64>) -> Result<Query> {
        let Self { min_rating, max_rating, since, until, .. } = *self;
        ensure!(since.zip(until).is_none_or(|(since, until)| since <= until), "--since is after --until");
        ensure!(
            min_rating.zip(max_rating).is_none_or(|(min, max)| min <= max),
            "--min-rating is above --max-rating"
        );
        let names = [(Seats::White, &self.white[..]), (Seats::Black, &self.black), (Seats::Either, players)];
        Ok(Query {
            names: names.map(|(seats, names)| (seats, names.to_vec())).into(),
            bots: self.bots.then_some(Seats::Either).or(self.no_bots.then_some(Seats::Neither)),
            rest: Filter {
                players: Vec::new(),
                min_rating,
                max_rating,
                since,
                until,
                results: self.result.iter().flat_map(|results| results.0.clone()).collect(),
                size: size.map(|rules| rules.size()),
                half_komi: half_komi.map(i8::try_from).transpose()?,
                only_tournaments: self.tournament,
            },
        })
    }
}

/// The filters with `--player`.
#[derive(clap::Args)]
pub struct Selection {
    /// Games with this player on either side, in any letter case; repeat it for any of several
    #[arg(long, value_name = "NAME", requires = "db", help_heading = HEADING)]
    player: Vec<String>,
    #[command(flatten)]
    filters: Filters,
}

impl Selection {
    pub fn query(&self, size: Option<Rules>, half_komi: Option<i64>) -> Result<Query> {
        self.filters.query(&self.player, size, half_komi)
    }
}
