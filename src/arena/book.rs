//! Opening books: the embedded ones, and files in Racetrack's three formats.

use std::fmt;
use std::io::Read;

use ahash::{AHashMap, AHashSet};
use anyhow::{Context, Result, bail, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::board::{Color, Move, Opening, Rules};
use crate::game::Game;
use crate::notation::ptn::{Ply, PtnGame, Reader, opening_name};

const MAX_MEGABYTES: u64 = 64;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum BookFormat {
    /// One opening on each line, as moves split by spaces
    MoveList,
    /// One position on each line
    Tps,
    /// The main line of each game
    Ptn,
}

#[derive(Clone, Debug, Default)]
struct Line {
    /// Without one, the line starts from the empty board.
    tps: Option<String>,
    moves: Vec<Move>,
}

impl Line {
    fn play(&self, rules: Rules) -> Result<Game> {
        let mut game = match &self.tps {
            Some(tps) => {
                Game::from_tps_with(tps, |own| Ok(if own.size() == rules.size() { rules } else { own }))?
            }
            None => Game::new(rules),
        };
        let (size, expected) = (game.rules().size(), rules.size());
        ensure!(size == expected, "this opening is for size {size}, and the match is on size {expected}");
        self.moves.iter().try_for_each(|&mv| game.play(mv))?;
        if let Some(plies) = game.first_repetition_draw() {
            bail!("the game is already over: a third repetition draws it at ply {plies}");
        }
        ensure!(game.outcome().is_none(), "the game is already over");
        Ok(game)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// With this seed.
    Shuffled(u64),
    /// The openings before this index move to the end.
    StartingAt(usize),
}

/// At least one opening, in playing order. Past its end, the book starts again.
#[derive(Clone, Debug)]
pub struct Book {
    lines: Vec<Line>,
    pub(super) order: Order,
    pub(super) is_embedded: bool,
    /// The lines after this many have been played by an earlier run.
    pub(super) fresh: usize,
    /// The openings that a resumed match has begun, by index. They hold even if the embedded book has changed.
    begun: AHashMap<usize, Line>,
}

/// The embedded book for the usual opening whose komi is nearest.
pub(super) fn standard_book(rules: Rules) -> &'static str {
    match (rules.size(), rules.half_komi() < 2) {
        (3, _) => include_str!("../../openings/3x3.txt"),
        (4, true) => include_str!("../../openings/4x4.txt"),
        (4, false) => include_str!("../../openings/4x4-komi2.txt"),
        (5, true) => include_str!("../../openings/5x5-komi0.txt"),
        (5, false) => include_str!("../../openings/5x5.txt"),
        (6, true) => include_str!("../../openings/6x6-komi0.txt"),
        (6, false) => include_str!("../../openings/6x6.txt"),
        (7, _) => include_str!("../../openings/7x7.txt"),
        _ => include_str!("../../openings/8x8.txt"),
    }
}

impl Book {
    pub fn embedded(rules: Rules) -> Result<Self> {
        let text = match (rules.size(), rules.half_komi() < 2, rules.opening()) {
            (6, true, Opening::DoubleBlackStack) => include_str!("../../openings/6x6-double-black-stack.txt"),
            _ => standard_book(rules),
        };
        let book = Self::read(text.as_bytes(), BookFormat::MoveList, rules).context(
            "the embedded book does not fit these rules; `waystone openings` makes one for --book",
        )?;
        Ok(Self { is_embedded: true, ..book })
    }

    /// Reads a book, and checks that every opening can be played under `rules`.
    pub fn read(source: impl Read, format: BookFormat, rules: Rules) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take((MAX_MEGABYTES << 20) + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_MEGABYTES << 20, "a book may have at most {MAX_MEGABYTES} MB");
        let mut lines = Vec::new();
        let mut add = |number: usize, line: Result<Line>| {
            let playable = line.and_then(|line| line.play(rules).map(|_| line));
            playable.map(|line| lines.push(line)).with_context(|| format!("line {number}"))
        };
        if let BookFormat::Ptn = format {
            for entry in Reader::new(&bytes[..]) {
                let record = entry?.game?;
                add(record.line, line_of(&Game::from_ptn(&record)?, rules))?;
            }
        } else {
            let text = crate::notation::decode(&bytes)?;
            for (words, number) in text.lines().map(str::trim).zip(1..).filter(|(words, _)| !words.is_empty())
            {
                add(number, parse_line(words, format, rules))?;
            }
            // A move list of nothing but a blank line is how Racetrack spells the empty board.
            if matches!(format, BookFormat::MoveList) && !text.is_empty() && text.trim().is_empty() {
                lines.push(Line::default());
            }
        }
        ensure!(!lines.is_empty(), "the book holds no opening");
        let (order, fresh) = (Order::StartingAt(0), lines.len());
        Ok(Self { lines, order, is_embedded: false, fresh, begun: AHashMap::new() })
    }

    pub fn in_order(mut self, order: Order) -> Self {
        let len = self.len();
        match order {
            Order::Shuffled(seed) => self.lines.shuffle(&mut ChaCha8Rng::seed_from_u64(seed)),
            Order::StartingAt(index) => self.lines.rotate_left(index % len),
        }
        Self { order, ..self }
    }

    pub fn shuffled(self, seed: u64) -> Self {
        self.in_order(Order::Shuffled(seed))
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn most_plies(&self) -> usize {
        self.lines.iter().map(|line| line.moves.len()).max().unwrap_or(0)
    }

    /// Moves the lines that end in a position with one of these keys to the back. They move in blocks, one
    /// line for each shard, as a shard knows only its own games and must not take over another's lines.
    pub(super) fn put_fresh_first(&mut self, played: &AHashSet<u64>, shards: usize, rules: Rules) {
        let is_played =
            |line: &Line| line.play(rules).is_ok_and(|game| played.contains(&game.position().key()));
        let (stale, fresh): (Vec<_>, Vec<_>) =
            self.lines.chunks(shards).partition(|block| !played.is_empty() && block.iter().any(is_played));
        let (stale, fresh) = (stale.concat(), fresh.concat());
        (self.fresh, self.lines) = (fresh.len(), [fresh, stale].concat());
    }

    /// Opening `index` is the first `plies` of this game.
    pub(super) fn pin(&mut self, index: usize, record: &PtnGame, plies: usize) {
        let moves = record.main.plies.iter().take(plies).map(|ply| ply.mv).collect();
        self.begun.insert(index, Line { tps: record.tag("TPS").map(str::to_owned), moves });
    }

    pub(crate) fn game(&self, index: usize, rules: Rules) -> Result<Game> {
        let line = self.begun.get(&index).unwrap_or(&self.lines[index % self.len()]);
        line.play(rules).with_context(|| format!("opening {}", index + 1))
    }
}

fn parse_line(words: &str, format: BookFormat, rules: Rules) -> Result<Line> {
    if let BookFormat::Tps = format {
        return Ok(Line { tps: Some(words.to_owned()), moves: Vec::new() });
    }
    let hint =
        if words.contains(['/', '[']) { "a TPS or PTN book needs --book-format" } else { "bad move list" };
    let mut game = Game::new(rules);
    for word in words.split_whitespace() {
        word.parse::<Ply>().context(hint)?;
        game.play_ptn(word)?;
    }
    Ok(Line { tps: None, moves: game.moves().to_vec() })
}

fn line_of(game: &Game, rules: Rules) -> Result<Line> {
    let own = game.rules();
    let same_reserves = Color::ALL.into_iter().all(|color| own.reserve(color) == rules.reserve(color));
    ensure!(
        own.has_standard_reserves() || same_reserves,
        "this opening has other reserves than the match; see --flats and --caps"
    );
    let [own, expected] = [own, rules].map(|rules| opening_name(rules.opening()));
    let is_past_opening = game.start().ply() >= 2;
    ensure!(
        own == expected || is_past_opening,
        "this game has the {own} opening, and the match has the {expected} one; see --opening"
    );
    Ok(Line { tps: Some(game.truncated(0).tps()), moves: game.moves().to_vec() })
}

/// One opening on each line.
impl fmt::Display for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| {
            let words: Vec<_> =
                line.tps.iter().cloned().chain(line.moves.iter().map(Move::to_string)).collect();
            writeln!(f, "{}", words.join(" "))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::{Book, BookFormat, Opening, Rules};

    #[test]
    fn the_embedded_books_are_large_and_distinct_under_symmetry() {
        let sizes = [(3, 0, 1), (4, 0, 500), (4, 4, 500), (5, 0, 2000), (6, 0, 2000)];
        let sizes = sizes.into_iter().chain((5..=8).map(|size| (size, 4, 2000)));
        let usual = sizes
            .map(|(size, komi, fewest)| (Rules::new(size).unwrap().with_half_komi(komi).unwrap(), fewest));
        let double = Rules::new(6).unwrap().with_opening(Opening::DoubleBlackStack);
        for (rules, fewest) in usual.chain([(double, 2000)]) {
            let book = Book::embedded(rules).unwrap();
            let key = |index| book.game(index, rules).unwrap().position().canonical_key();
            let keys: HashSet<u64> = (0..book.len()).map(key).collect();
            assert!(keys.len() == book.len() && keys.len() >= fewest, "{rules:?}");
        }
        let text = |rules| Book::embedded(rules).unwrap().to_string();
        assert_ne!(text(double), text(double.with_opening(Opening::Swap)));
    }

    #[test]
    fn the_three_formats_agree_and_errors_name_the_line() {
        let rules = Rules::new(3).unwrap();
        let read = |text: &str, format| Book::read(text.as_bytes(), format, rules);
        for (text, format) in [
            ("\u{feff}a1  c3 \r\n\r\n", BookFormat::MoveList),
            ("x2,1/x3/2,x2 1 2\n", BookFormat::Tps),
            ("[Size \"3\"]\n[Komi \"1\"]\n1. a1 c3 *\n", BookFormat::Ptn),
        ] {
            let book = read(text, format).unwrap();
            let game = book.game(5, rules).unwrap();
            assert_eq!((book.len(), game.tps().as_str(), game.rules()), (1, "x2,1/x3/2,x2 1 2", rules));
        }
        for (text, format, message) in [
            ("a1 b1\n\na1 a1", BookFormat::MoveList, "line 3: a1 is illegal"),
            ("c3 a1 a2 c2 a3", BookFormat::MoveList, "line 1: the game is already over"),
            ("x3/x3/x3 1 1", BookFormat::MoveList, "line 1: a TPS or PTN book needs --book-format"),
            ("x4/x4/x4/x4 1 1", BookFormat::Tps, "line 1: this opening is for size 4"),
            (
                "[Size \"3\"]\n[Flats \"9\"]\n1. a1",
                BookFormat::Ptn,
                "line 1: this opening has other reserves",
            ),
            (
                "[Size \"3\"]\n[Opening \"no-swap\"]\n1. a1",
                BookFormat::Ptn,
                "line 1: this game has the no-swap",
            ),
            (
                "a1 c3 c3- a1+ c2+ a2- c3- a1+ c2+ a2- b2 b3",
                BookFormat::MoveList,
                "line 1: the game is already over: a third repetition draws it at ply 10",
            ),
            ("", BookFormat::MoveList, "the book holds no opening"),
        ] {
            let error = format!("{:#}", read(text, format).unwrap_err());
            assert!(error.starts_with(message), "{error}");
        }
    }
}
