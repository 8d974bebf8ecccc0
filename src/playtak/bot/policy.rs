//! What the operator has decided, and what other players may change.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::board::{Color, Opening, Rules};
use crate::playtak::wire::Seek;
use crate::playtak::{Name, Terms};

pub struct Policy {
    /// Posted between games, unless the bot only accepts seeks.
    pub seek: Option<Seek>,
    /// For the seeks of others: all of them if the bot posts none, and otherwise those that name it.
    pub filter: Filter,
    pub level: u8,
    /// What players may ask for.
    pub levels: Vec<u8>,
    pub sizes: Vec<Rules>,
    pub half_komis: Vec<u32>,
    pub any_color: bool,
    pub ponder: bool,
    pub longest_move: Option<Duration>,
    /// The bot leaves after this many.
    pub games: Option<u64>,
}

/// An empty list lets everything pass.
pub struct Filter {
    pub sizes: Vec<u32>,
    pub half_komis: Vec<u32>,
    pub stones: Option<u32>,
    pub caps: Option<u32>,
    pub opening: Option<Opening>,
    pub time: RangeInclusive<u32>,
    pub increment: Option<u32>,
    pub scaled_increment: Option<bool>,
    /// Ours.
    pub color: Option<Color>,
    pub opponent: Option<Name>,
    pub only_unrated: bool,
}

impl Filter {
    /// Why we would not play this seek, in words for the one who posted it.
    pub fn objection(&self, seeker: &Name, seek: &Seek) -> Option<String> {
        let Terms { size, half_komi, stones, caps, time, increment, scaled_increment, unrated, .. } =
            seek.terms;
        let lacks = |list: &[u32], value| !list.is_empty() && !list.contains(&value);
        let differs = |wanted: Option<u32>, value| wanted.is_some_and(|wanted| wanted != value);
        Some(if let Err(error) = seek.terms.rules() {
            error.to_string()
        } else if self.opponent.as_ref().is_some_and(|opponent| opponent != seeker) {
            "I am waiting for someone else".to_owned()
        } else if lacks(&self.sizes, size) {
            format!("I am not playing {size}x{size} now")
        } else if lacks(&self.half_komis, half_komi) {
            format!("I am not playing with komi {} now", seek.terms.komi())
        } else if differs(self.stones, stones) || differs(self.caps, caps) {
            "I am not playing with those reserves now".to_owned()
        } else if self.opening.is_some_and(|opening| opening != seek.terms.opening) {
            "I am not playing that opening now".to_owned()
        } else if !self.time.contains(&time)
            || differs(self.increment, increment)
            || self.scaled_increment == Some(!scaled_increment)
        {
            "I am not playing at that time control now".to_owned()
        } else if let Some(color) = self.color.filter(|&color| seek.color != Some(!color)) {
            format!("I only play {color} now")
        } else if self.only_unrated && !unrated {
            "I only play unrated games now".to_owned()
        } else {
            return None;
        })
    }
}

/// What one player has asked for by chat.
#[derive(Clone, Debug, PartialEq)]
pub struct Wishes {
    pub player: Name,
    pub level: Option<u8>,
    pub size: Option<Rules>,
    pub half_komi: Option<u32>,
    /// Ours, where `Some(None)` leaves it to chance.
    pub color: Option<Option<Color>>,
}

impl Wishes {
    pub fn none(player: Name) -> Self {
        Self { player, level: None, size: None, half_komi: None, color: None }
    }
}

impl Policy {
    pub fn seek_with(&self, wishes: Option<&Wishes>) -> Option<Seek> {
        let mut seek = self.seek.clone()?;
        let Some(wishes) = wishes else { return Some(seek) };
        if let Some(rules) = wishes.size.filter(|rules| u32::from(rules.size()) != seek.terms.size) {
            seek.terms = seek.terms.on_board(rules);
        }
        seek.terms.half_komi = wishes.half_komi.unwrap_or(seek.terms.half_komi);
        seek.terms.unrated |= wishes.level.is_some_and(|level| level != self.level);
        seek.color = wishes.color.unwrap_or(seek.color);
        Some(seek)
    }

    /// A rated game is always played at the operator's level.
    pub fn level_for(&self, terms: &Terms, wishes: Option<&Wishes>) -> u8 {
        wishes.and_then(|wishes| wishes.level).filter(|_| terms.is_friendly()).unwrap_or(self.level)
    }
}

#[cfg(test)]
impl Policy {
    /// A rated 6x6 seek with komi 2 at 600+10, of which nothing may be changed.
    pub fn sample() -> Self {
        let terms = Terms { half_komi: 4, time: 600, increment: 10, ..Terms::default() };
        Self {
            seek: Some(Seek { terms: terms.on_board(Rules::new(6).unwrap()), color: None, opponent: None }),
            filter: Filter {
                sizes: vec![6],
                half_komis: vec![4],
                stones: None,
                caps: None,
                opening: None,
                time: 600..=600,
                increment: Some(10),
                scaled_increment: Some(false),
                color: None,
                opponent: None,
                only_unrated: false,
            },
            level: 10,
            levels: Vec::new(),
            sizes: Vec::new(),
            half_komis: Vec::new(),
            any_color: false,
            ponder: false,
            longest_move: None,
            games: None,
        }
    }
}
