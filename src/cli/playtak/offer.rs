//! The flags that say which games the bot plays.

use anyhow::{Result, ensure};
use clap::builder::RangedI64ValueParser;
use clap::value_parser;

use crate::board::{Color, Rules};
use crate::cli::common;
use crate::engine::Engine;
use crate::notation::ptn::parse_opening;
use crate::playtak::bot::{Filter, Policy};
use crate::playtak::wire::Seek;
use crate::playtak::{Name, Terms};

/// The server's clocks overflow at 24 days.
const LONGEST_CLOCK: i64 = 7 * 86_400;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "The games")]
pub struct Args {
    /// The board size, 3 to 8 [default: 6]
    #[arg(short, long, value_name = "N", value_parser = common::parse_size)]
    size: Option<Rules>,
    /// Flats added to Black's count, 0 to 4 in halves [default: 0]
    #[arg(long, value_name = "FLATS", allow_negative_numbers = true, value_parser = parse_komi)]
    komi: Option<u32>,
    /// Each player's clock [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..=LONGEST_CLOCK))]
    time: Option<u32>,
    /// Added after each move [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(..=LONGEST_CLOCK))]
    increment: Option<u32>,
    /// Multiply the increment by the move's number
    #[arg(long)]
    scaled_increment: bool,
    /// The move at which each player gains --bonus-time
    #[arg(long, value_name = "N", requires = "bonus_time", conflicts_with = "accept", value_parser = value_parser!(u32).range(1..1000))]
    bonus_move: Option<u32>,
    /// Added once, at --bonus-move
    #[arg(long, value_name = "SECONDS", requires = "bonus_move", conflicts_with = "accept", value_parser = value_parser!(u32).range(1..=LONGEST_CLOCK))]
    bonus_time: Option<u32>,
    /// Each player's stones [default: as usual for the size]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(10..=80))]
    flats: Option<u32>,
    /// Each player's capstones [default: as usual for the size]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=5))]
    caps: Option<u32>,
    /// How the first two plies are played [default: swap]
    #[arg(long, value_parser = ["swap", "double-black-stack"])]
    opening: Option<String>,
    /// The bot's colour [default: by chance]
    #[arg(long, value_name = "white|black", value_parser = common::parse_color)]
    color: Option<Color>,
    /// Play only this player
    #[arg(long, value_name = "NAME")]
    opponent: Option<Name>,
    /// Play unrated games, in which the bot grants undo
    #[arg(long)]
    unrated: bool,
    /// Post no seek, and accept those of others that fit the flags given; a flag left out fits any
    #[arg(long)]
    accept: bool,
    /// Accept no seek with a shorter clock
    #[arg(long, value_name = "SECONDS", requires = "accept", conflicts_with = "time")]
    min_time: Option<u32>,
    /// Accept no seek with a longer clock
    #[arg(long, value_name = "SECONDS", requires = "accept", conflicts_with = "time")]
    max_time: Option<u32>,

    /// The levels that players may ask for in unrated games, such as 1,3,5 [without a list: all]
    #[arg(long, help_heading = ALLOWANCES, value_name = "LIST", value_delimiter = ',', num_args = 0..=1,
        default_missing_value = "1,2,3,4,5,6,7,8,9,10", value_parser = level_parser())]
    allow_levels: Vec<u8>,
    /// The sizes that players may ask for [without a list: all]
    #[arg(long, help_heading = ALLOWANCES, value_name = "LIST", value_delimiter = ',', num_args = 0..=1,
        default_missing_value = "3,4,5,6,7,8", value_parser = common::parse_size)]
    allow_sizes: Vec<Rules>,
    /// The komis that players may ask for [without a list: all]
    #[arg(long, help_heading = ALLOWANCES, value_name = "LIST", value_delimiter = ',', num_args = 0..=1,
        default_missing_value = "0,0.5,1,1.5,2,2.5,3,3.5,4", value_parser = parse_komi)]
    allow_komi: Vec<u32>,
    /// Let players choose their colour
    #[arg(long, help_heading = ALLOWANCES)]
    allow_color: bool,
}

const ALLOWANCES: &str = "What players may change by private message";

pub fn level_parser() -> RangedI64ValueParser<u8> {
    value_parser!(u8).range(1..=i64::from(Engine::FULL_SKILL))
}

fn parse_komi(text: &str) -> Result<u32, &'static str> {
    let half_komi = common::parse_komi(text).ok().and_then(|half_komi| u32::try_from(half_komi).ok());
    half_komi
        .filter(|&half_komi| half_komi <= Terms::MAX_HALF_KOMI)
        .ok_or("the site's komi runs from 0 to 4, in halves")
}

/// The operator's own choice joins a list of allowed ones, unless there is none.
fn with_own<T: Copy, K: Ord>(mut allowed: Vec<T>, own: Option<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    allowed.extend(own.filter(|_| !allowed.is_empty()));
    allowed.sort_by_key(&key);
    allowed.dedup_by_key(|item| key(item));
    allowed
}

impl Args {
    pub fn policy(mut self, level: u8) -> Result<Policy> {
        let (color, opening) =
            (self.color, self.opening.as_deref().and_then(|name| parse_opening(name).ok()));
        let scaled_increment = self.scaled_increment && self.increment != Some(0);
        let mut seek = None;
        if !self.accept {
            let usual = Terms::default().on_board(*self.size.get_or_insert(Rules::new(6)?));
            let terms = Terms {
                half_komi: *self.komi.get_or_insert(0),
                stones: self.flats.unwrap_or(usual.stones),
                caps: self.caps.unwrap_or(usual.caps),
                time: *self.time.get_or_insert(600),
                increment: *self.increment.get_or_insert(10),
                scaled_increment,
                opening: opening.unwrap_or_default(),
                bonus_move: self.bonus_move.unwrap_or(0),
                bonus_time: self.bonus_time.unwrap_or(0),
                unrated: self.unrated,
                ..usual
            };
            terms.rules()?;
            seek = Some(Seek { terms, color, opponent: self.opponent.clone() });
        }
        let time = self.time.or(self.min_time).unwrap_or(0)..=self.time.or(self.max_time).unwrap_or(u32::MAX);
        ensure!(!time.is_empty(), "--min-time is above --max-time, so no seek could fit");
        let filter = Filter {
            sizes: self.size.iter().chain(&self.allow_sizes).map(|rules| rules.size().into()).collect(),
            half_komis: self.komi.iter().chain(&self.allow_komi).copied().collect(),
            stones: self.flats,
            caps: self.caps,
            time,
            increment: self.increment,
            scaled_increment: (scaled_increment || self.increment.is_some()).then_some(scaled_increment),
            opening,
            color: color.filter(|_| !self.allow_color),
            opponent: self.opponent,
            only_unrated: self.unrated,
        };
        Ok(Policy {
            seek,
            filter,
            level,
            levels: with_own(self.allow_levels, Some(level), |&level| level),
            sizes: with_own(self.allow_sizes, self.size, Rules::size),
            half_komis: with_own(self.allow_komi, self.komi, |&half_komi| half_komi),
            any_color: self.allow_color,
            ponder: false,
            longest_move: None,
            games: None,
        })
    }
}
