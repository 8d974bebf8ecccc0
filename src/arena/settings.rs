//! What a match is to play, and the fingerprint by which its games are known in a file.

use std::path::PathBuf;

use super::book::{Book, Order};
use super::entrant::Entrant;
use super::referee::Conditions;
use super::schedule::Format;
use super::stats::Sprt;
use crate::board::{Color, Opening};
use crate::notation::ptn::opening_name;

pub struct Settings {
    pub conditions: Conditions,
    pub entrants: Vec<Entrant>,
    pub format: Format,
    /// In all shards together.
    pub games: u64,
    pub book: Book,
    /// Ends the match as soon as it has a verdict on the first of two engines.
    pub sprt: Option<Sprt>,
    /// Games at once.
    pub concurrency: usize,
    /// This process plays the pairs whose number leaves the first value when divided by the second.
    pub shard: (u64, u64),
    pub ptn_file: Option<PathBuf>,
    /// Count this match's games in `ptn_file`, and play only the others.
    pub resume: bool,
    /// Resume even if an engine's files have changed.
    pub mix_builds: bool,
    pub log_file: Option<PathBuf>,
}

impl Settings {
    /// A round robin, one game at a time, that writes no file.
    pub fn new(conditions: Conditions, entrants: Vec<Entrant>, book: Book, games: u64) -> Self {
        Self {
            conditions,
            entrants,
            format: Format::RoundRobin,
            games,
            book,
            sprt: None,
            concurrency: 1,
            shard: (0, 1),
            ptn_file: None,
            resume: false,
            mix_builds: false,
            log_file: None,
        }
    }

    /// Equal for the runs and the shards of one match. It leaves out the engines, so that more can join, and
    /// the lines of an embedded book, so that a later version can bring others.
    pub(super) fn fingerprint(&self) -> u32 {
        self.fingerprint_with(&match (self.book.is_embedded, self.book.order) {
            (true, Order::Shuffled(seed)) => format!("embedded, seed {seed}"),
            (true, Order::StartingAt(index)) => format!("embedded, from {index}"),
            (false, _) => self.book.to_string(),
        })
    }

    /// A checksum of the conditions and `contents`. A new setting must add nothing at its default, so that
    /// stored matches still resume.
    pub(super) fn fingerprint_with(&self, contents: &str) -> u32 {
        let Conditions { rules, max_plies, win_rule, draw_rule, .. } = self.conditions;
        let (cp, moves) = win_rule.map_or((0, 0), |rule| (rule.cp, rule.moves));
        let (size, komi, format) = (rules.size(), rules.half_komi(), self.format as u8);
        let mut text = format!("{size} {komi} {format} {max_plies} {cp} {moves}\n{contents}");
        if rules.opening() != Opening::Swap || !rules.has_standard_reserves() {
            let reserves = Color::ALL.map(|color| [rules.reserve(color).stones, rules.reserve(color).caps]);
            text += &format!("\nrules {} {reserves:?}", opening_name(rules.opening()));
        }
        text.extend(draw_rule.map(|rule| format!("\ndraw {} {} {}", rule.cp, rule.moves, rule.from_move)));
        crc32fast::hash(text.as_bytes())
    }
}
