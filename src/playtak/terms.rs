//! Who plays, and on what terms, as the site states them.

use std::fmt;
use std::str::FromStr;

use crate::board::{Color, Rules, RulesError};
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
    pub time: u32,
    pub increment: u32,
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
            .with_half_komi(self.half_komi.into())?
            .with_reserves([self.stones; 2], [self.caps; 2])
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
        let unrated = if self.unrated { ", unrated" } else { "" };
        write!(f, "{0}x{0}, komi {1}, {2}+{3}{unrated}", self.size, self.komi(), self.time, self.increment)
    }
}
