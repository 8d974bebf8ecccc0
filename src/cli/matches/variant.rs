//! The rules that `match` and `openings` share.

use anyhow::Result;

use crate::board::{Color, Opening, Rules};
use crate::cli::common::{parse_komi, parse_size};
use crate::notation::ptn::parse_opening;

#[derive(clap::Args)]
pub struct Variant {
    /// Board size
    #[arg(long, short, default_value = "5", value_parser = parse_size)]
    size: Rules,
    /// Komi, in flats
    #[arg(long, default_value = "0", value_parser = parse_komi, allow_hyphen_values = true)]
    komi: i64,
    /// How the first two plies are played: `swap`, `no-swap` or `double-black-stack`
    #[arg(long, default_value = "swap", value_parser = parse_opening)]
    opening: Opening,
    /// Stones for each player, or for White and for Black [default: standard for the size]
    #[arg(long, value_name = "N[,N]", value_parser = parse_counts)]
    flats: Option<[u32; 2]>,
    /// Capstones, likewise
    #[arg(long, value_name = "N[,N]", value_parser = parse_counts)]
    caps: Option<[u32; 2]>,
}

fn parse_counts(text: &str) -> Result<[u32; 2], &'static str> {
    let (white, black) = text.split_once(',').unwrap_or((text, text));
    let counts = white.trim().parse().ok().zip(black.trim().parse().ok());
    counts.map(Into::into).ok_or("expected a whole number, or White's and Black's split by a comma")
}

impl Variant {
    pub fn rules(&self) -> Result<Rules> {
        let rules = self.size.with_half_komi(self.komi)?.with_opening(self.opening);
        let usual = rules.reserve(Color::White);
        let stones = self.flats.unwrap_or([usual.stones.into(); 2]);
        Ok(rules.with_reserves(stones, self.caps.unwrap_or([usual.caps.into(); 2]))?)
    }
}
