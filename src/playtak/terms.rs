//! Who plays, and on what terms, as the site states them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::board::{Color, DrawRule, Opening, Rules, RulesError};
use crate::notation::ptn::opening_name;
use crate::notation::{excerpt, write_komi};

/// A player's name. It is safe in a protocol line and in a query, and equal to itself in any letter case.
#[derive(Clone, Debug, Eq)]
pub struct Name(String);

impl Name {
    pub fn is(&self, other: &str) -> bool {
        self.0.eq_ignore_ascii_case(other)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.0)
    }
}

impl FromStr for Name {
    type Err = String;

    /// Laxer than the rule for new accounts, as the site's database holds names of up to 20 characters.
    fn from_str(text: &str) -> Result<Self, String> {
        if (1..=20).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            Ok(Self(text.to_owned()))
        } else {
            Err(format!("a name has up to 20 letters, digits and underscores, unlike `{}`", excerpt(text)))
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The rules and clocks of a seek or a game, which we may be unable to play. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    pub size: u32,
    pub half_komi: u32,
    pub stones: u32,
    pub caps: u32,
    pub opening: Opening,
    pub time: u32,
    pub increment: u32,
    /// The increment is multiplied by the move number.
    pub scaled_increment: bool,
    /// Each player gains `bonus_time` on making this move.
    pub bonus_move: u32,
    pub bonus_time: u32,
    pub unrated: bool,
    pub tournament: bool,
}

impl Terms {
    /// The server silently lowers a higher one.
    pub const MAX_HALF_KOMI: u32 = 8;

    /// The same terms on the board of `rules`, with its reserves.
    pub fn on_board(self, rules: Rules) -> Self {
        let reserve = rules.reserve(Color::White);
        Self { size: rules.size().into(), stones: reserve.stones.into(), caps: reserve.caps.into(), ..self }
    }

    pub fn rules(&self) -> Result<Rules, RulesError> {
        Rules::new(self.size.into())?
            .with_draw_rule(DrawRule::FiftyPlies)
            .with_opening(self.opening)
            .with_half_komi(self.half_komi.into())?
            .with_reserves([self.stones; 2], [self.caps; 2])
    }

    /// What a player gains, besides any bonus, by making the move of this `number`.
    pub fn increment_at(&self, number: u32) -> Duration {
        Duration::from_secs(self.increment.into()) * if self.scaled_increment { number } else { 1 }
    }

    /// Such as `+10`, or `+1n` if it is scaled.
    pub fn written_increment(&self) -> String {
        format!("+{}{}", self.increment, if self.scaled_increment { "n" } else { "" })
    }

    /// Whether nothing rides on the result.
    pub fn is_friendly(&self) -> bool {
        self.unrated && !self.tournament
    }

    pub fn komi(&self) -> String {
        write_komi(self.half_komi as i32)
    }
}

/// Such as `6x6, komi 2, 600+10`.
impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}x{0}, komi {1}, {2}{3}", self.size, self.komi(), self.time, self.written_increment())?;
        if self.opening != Opening::Swap {
            write!(f, ", {}", opening_name(self.opening))?;
        }
        f.write_str(if self.unrated { ", unrated" } else { "" })
    }
}
