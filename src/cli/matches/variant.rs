//! The rules that `match` and `openings` share.

use anyhow::Result;
use clap::ValueEnum;

use crate::board::{Color, Opening, Rules};

/// As in Racetrack.
pub const DEFAULT_SIZE: &str = "5";

#[derive(clap::Args)]
pub struct Variant {
    /// How the first two plies are played
    #[arg(long, default_value = "swap")]
    opening: OpeningName,
    /// Stones for each player, or for White and for Black [default: standard for the size]
    #[arg(long, value_name = "N[,N]", value_parser = parse_counts)]
    flats: Option<[u32; 2]>,
    /// Capstones, likewise
    #[arg(long, value_name = "N[,N]", value_parser = parse_counts)]
    caps: Option<[u32; 2]>,
}

#[derive(Clone, Copy, ValueEnum)]
enum OpeningName {
    Swap,
    NoSwap,
    DoubleBlackStack,
}

fn parse_counts(text: &str) -> Result<[u32; 2], &'static str> {
    let (white, black) = text.split_once(',').unwrap_or((text, text));
    let counts = white.trim().parse().ok().zip(black.trim().parse().ok());
    counts.map(Into::into).ok_or("expected a whole number, or White's and Black's split by a comma")
}

impl Variant {
    pub fn applied_to(&self, rules: Rules) -> Result<Rules> {
        let opening = match self.opening {
            OpeningName::Swap => Opening::Swap,
            OpeningName::NoSwap => Opening::NoSwap,
            OpeningName::DoubleBlackStack => Opening::DoubleBlackStack,
        };
        let usual = rules.reserve(Color::White);
        let stones = self.flats.unwrap_or([usual.stones.into(); 2]);
        Ok(rules.with_opening(opening).with_reserves(stones, self.caps.unwrap_or([usual.caps.into(); 2]))?)
    }
}
