//! Keeps a command's output from taking the place of games that would then be gone.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use ahash::{AHashMap, RandomState};
use anyhow::{Result, anyhow};

use crate::game::KOMI_REMARK;
use crate::notation::ptn::{Entry, PtnGame, Reader, Variation};
use crate::notation::{excerpt, tps};
use crate::review::remove_notes;

/// How far into a file its marker may stand.
const HEAD_BYTES: u64 = 4096;

/// How the files start that hold games, or hours of work, but no PTN.
const KEPT: [(&str, &str); 3] = [
    ("SQLite format 3\0", "a database"),
    (crate::theory::MAGIC, "a theory file"),
    ("WAYST", "a network or its training data"),
];

/// What a command may replace, besides a file that holds no game.
pub enum Replaceable<'a> {
    /// The one input, all of which it writes again.
    Input,
    /// Games that it writes again. The function strikes each of those off the file's inventory.
    Rewritten(&'a mut dyn FnMut(&mut Inventory) -> Result<()>),
    /// Games that it made: each passes this test, and has only comments that start with a star, as ours do.
    Made(fn(&PtnGame) -> bool),
    /// A list that it made, each line of which passes this test.
    Lines(fn(&str) -> bool),
    /// A file that it made, which has these words near its start.
    Marked(&'static str),
}

impl Replaceable<'_> {
    /// Fails if replacing the file would lose games.
    pub fn check(self, path: &Path) -> Result<()> {
        let refusal = |loss: String| {
            anyhow!("cannot write {}: {loss}; choose another file, or add --force", path.display())
        };
        let unreadable =
            |error: io::Error| refusal(format!("it may hold games, but cannot be read ({error})"));
        let open = || File::open(path).map(BufReader::new).map_err(unreadable);
        let start = head(open()?).map_err(unreadable)?;
        let is_own = matches!(self, Self::Marked(marker) if start.starts_with(marker));
        if let Some(kind) = kept_kind(&start).filter(|_| !is_own) {
            return Err(refusal(format!("it is {kind}")));
        }
        let is_made: fn(&PtnGame) -> bool = match self {
            Self::Input => return Ok(()),
            Self::Rewritten(strike_off) => {
                let mut inventory = Inventory::of(open()?).map_err(unreadable)?;
                if !inventory.0.is_empty() {
                    strike_off(&mut inventory)?;
                }
                return inventory.first_loss().map_or(Ok(()), |loss| Err(refusal(loss)));
            }
            Self::Made(is_made) => is_made,
            Self::Lines(is_made) if open()?.lines().all(|line| line.is_ok_and(|line| is_made(&line))) => {
                return Ok(());
            }
            Self::Marked(marker) if start.contains(marker) => return Ok(()),
            Self::Lines(_) | Self::Marked(_) => |_| false,
        };
        for (entry, number) in Reader::new(open()?).zip(1..) {
            let entry = entry.map_err(unreadable)?;
            let is_unedited = |record| comments(record).all(|comment| comment.starts_with('*'));
            if entry.holds_game() && !entry.game.as_ref().is_ok_and(|game| is_made(game) && is_unedited(game))
            {
                return Err(refusal(lost_game(number)));
            }
        }
        Ok(())
    }
}

/// Whether lines added to this file would spoil games or other work.
pub fn holds_work(path: &Path) -> bool {
    let start = path.is_file().then(|| head(File::open(path)?)).and_then(Result::ok).unwrap_or_default();
    let has_game =
        || File::open(path).ok().and_then(|file| Reader::new(file).next()?.ok()?.game.ok()).is_some();
    kept_kind(&start).is_some() || !start.is_empty() && has_game()
}

fn kept_kind(start: &str) -> Option<&'static str> {
    KEPT.iter().find(|(magic, _)| start.starts_with(magic)).map(|&(_, kind)| kind)
}

fn head(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn lost_game(number: usize) -> String {
    format!("its game {number} would be lost")
}

fn comments(record: &PtnGame) -> impl Iterator<Item = &String> {
    let variations = record.branches.iter().map(|branch| &branch.variation).chain([&record.main]);
    variations.flat_map(|line| line.comments.iter().chain(line.plies.iter().flat_map(|ply| &ply.comments)))
}

/// Something that a person put in a file. Losses are reported in this order.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Item {
    /// The hash of a start and the moves from it.
    Game(u64),
    /// The hash of a branch, or of a mark and the moves up to it.
    Note(u64),
    Word(String),
}

/// What a file holds apart from our reviews: how often each item occurs, and the first game that has it.
#[derive(Default)]
pub struct Inventory(AHashMap<Item, (usize, usize)>);

impl Inventory {
    fn of(file: impl Read) -> io::Result<Self> {
        let mut inventory = Self::default();
        for (entry, number) in Reader::new(file).zip(1..) {
            let entry = Some(entry?).filter(Entry::holds_game);
            for item in entry.into_iter().flat_map(|entry| items_in(entry, Games::Whole)) {
                inventory.0.entry(item).or_insert((0, number)).0 += 1;
            }
        }
        Ok(inventory)
    }

    /// This game will be written. It also stands in for an earlier copy that lacks its last moves.
    pub fn strike_off(&mut self, record: PtnGame) {
        self.remove(items(record, Games::AtEveryPly));
    }

    /// This text will be written as it is.
    pub fn strike_off_text(&mut self, text: &str) {
        Reader::new(text.as_bytes()).flatten().for_each(|entry| self.remove(items_in(entry, Games::Whole)));
    }

    fn remove(&mut self, items: Vec<Item>) {
        for item in items {
            self.0.entry(item).and_modify(|(count, _)| *count = count.saturating_sub(1));
        }
    }

    fn first_loss(&self) -> Option<String> {
        let lost = self.0.iter().filter(|(_, (count, _))| *count > 0).map(|(item, (_, game))| (item, *game));
        Some(match lost.min_by_key(|&(item, game)| (!matches!(item, Item::Game(_)), game, item))? {
            (Item::Game(_), game) => lost_game(game),
            (Item::Note(_), game) => format!("a branch or a mark in its game {game} would be lost"),
            (Item::Word(word), _) => format!("words in it would be lost, such as `{}`", excerpt(word)),
        })
    }
}

#[derive(PartialEq)]
enum Games {
    Whole,
    AtEveryPly,
}

fn items_in(entry: Entry, games: Games) -> Vec<Item> {
    entry.game.map_or_else(|_| words(&entry.text).collect(), |record| items(record, games))
}

fn items(mut record: PtnGame, games: Games) -> Vec<Item> {
    remove_notes(&mut record);
    let mut items = Vec::new();
    let mut so_far = hash(record.start().ok().map(|start| tps::write(&start)));
    for ply in &record.main.plies {
        items.extend((games == Games::AtEveryPly).then_some(Item::Game(so_far)));
        so_far = hash((so_far, ply.mv));
        items.extend(ply.marks.matches(['!', '?']).map(|mark| Item::Note(hash((so_far, mark)))));
    }
    items.push(Item::Game(so_far));
    let moves = |line: &Variation| line.plies.iter().map(|ply| ply.mv).collect::<Vec<_>>();
    items.extend(record.branches.iter().map(|branch| Item::Note(hash(moves(&branch.variation)))));
    let tags = record.tags.iter().filter(|tag| !tag.gives_rules()).map(|tag| &tag.value);
    let texts = comments(&record).filter(|comment| !comment.starts_with(KOMI_REMARK)).chain(tags);
    items.extend(texts.flat_map(|text| words(text)));
    items
}

fn words(text: &str) -> impl Iterator<Item = Item> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| Item::Word(word.to_owned()))
}

/// The same throughout a run, and never stored.
pub fn hash(value: impl Hash) -> u64 {
    RandomState::with_seeds(1, 2, 3, 4).hash_one(value)
}
