//! INPUT and the flags that pick a position in it, for every subcommand that takes a game.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::common::{parse_komi, parse_size, print_error};
use crate::board::Rules;
use crate::game::Game;
use crate::notation::ptn::{self, PtnError, PtnGame, Reader};
use crate::notation::{excerpt, write_komi};

/// Flatten this into a subcommand's arguments.
#[derive(clap::Args)]
pub struct Input {
    /// A PTN or TPS file, a TPS in quotes, or `-` for stdin
    #[arg(value_name = "INPUT")]
    pub source: Option<PathBuf>,
    /// Board size: start from the empty board, or read a game that has no Size tag
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub size: Option<Rules>,
    /// Moves to play on from there, such as "a1 e5 c3"
    #[arg(long)]
    pub moves: Option<String>,
    /// The point in a game, in plies from its start [default: the end of its main line]
    #[arg(long, value_name = "N")]
    pub ply: Option<usize>,
    /// Komi in flats, such as 2 or 2.5, in place of the game's own
    #[arg(long, value_parser = parse_komi, allow_hyphen_values = true)]
    pub komi: Option<i64>,
}

/// One game of the input, played up to the point that the flags pick.
pub struct Loaded {
    pub game: Game,
    /// Its tags, comments and branches, with the flags applied.
    pub record: PtnGame,
    /// Counts the games of the input from 1.
    pub number: usize,
    /// Whether the input has other games too.
    pub is_one_of_several: bool,
}

/// A game that could not be read or played.
pub struct Broken {
    /// Names the file, the line and the cause.
    pub error: anyhow::Error,
    pub text: String,
}

impl Input {
    /// Calls `visit` with each game, until it fails or returns `false`. Broken games are reported on
    /// the way, and make the result an error once the others are done.
    pub fn for_each(&self, mut visit: impl FnMut(Loaded) -> Result<bool>) -> Result<()> {
        let mut games = self.games()?;
        let mut broken = 0;
        while let Some(game) = games.next() {
            match game? {
                Ok(loaded) => {
                    if !visit(loaded)? {
                        break;
                    }
                }
                Err(Broken { error, .. }) if !games.has_several() => return Err(error),
                Err(Broken { error, .. }) => {
                    print_error(&error);
                    broken += 1;
                }
            }
        }
        games.refuse_broken(broken)
    }

    /// Reads the games one at a time. An outer `Err` means that the rest cannot be read.
    pub fn games(&self) -> Result<Games<'_>> {
        let (name, source): (Option<String>, Box<dyn Read + Send>) = match &self.source {
            None => {
                let rules = self
                    .size
                    .context("give a PTN or TPS file, a TPS in quotes, or --size for an empty board")?;
                (None, Box::new(Cursor::new(Game::new(rules).to_ptn().to_string())))
            }
            Some(path) if path == Path::new("-") => (Some("stdin".to_owned()), Box::new(io::stdin())),
            Some(path) => match inline_text(path) {
                Some(text) => (None, Box::new(Cursor::new(text))),
                None => {
                    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
                    (Some(path.display().to_string()), Box::new(file))
                }
            },
        };
        let mut games = Games { input: self, name, entries: Reader::new(source).peekable(), count: 0 };
        if games.entries.peek().is_none() {
            bail!("{} is empty", games.name());
        }
        Ok(games)
    }

    /// The path of INPUT, if it is a file.
    pub fn file(&self) -> Option<&Path> {
        self.source.as_deref().filter(|path| *path != Path::new("-") && path.is_file())
    }

    /// Changes `record` as the flags say, and plays it.
    fn apply(&self, record: &mut PtnGame) -> Result<Game, PtnError> {
        if record.tag("Size").is_none() && record.tag("TPS").is_none() {
            let unknown =
                || PtnError::new(record.line, "the game has no Size or TPS tag; give its size with --size");
            let size = self.size.ok_or_else(unknown)?.size();
            record.set_tag("Size", size);
        }
        if let Some(half_komi) = self.komi {
            record.set_tag("Komi", write_komi(half_komi as i32));
        }
        let (line, length) = (record.line, record.main.plies.len());
        match self.ply {
            Some(ply) if ply > length => {
                return Err(PtnError::new(
                    line,
                    format!("--ply {ply} is past the end of the game, at ply {length}"),
                ));
            }
            Some(ply) if ply < length => record.truncate(ply),
            _ => {}
        }
        let plies = ptn::parse_plies(self.moves.as_deref().unwrap_or_default());
        let plies = plies.map_err(|cause| PtnError::new(0, cause))?;
        if !plies.is_empty() {
            record.truncate(record.main.plies.len());
            record.main.plies.extend(plies);
        }
        let game = Game::from_ptn(record)?;
        match self.size.map(|rules| rules.size()).filter(|&size| size != game.rules().size()) {
            Some(size) => Err(PtnError::new(
                line,
                format!("--size is {size}, but the game's size is {}", game.rules().size()),
            )),
            None => Ok(game),
        }
    }
}

/// The PTN that INPUT stands for, if it is a TPS or tags rather than the name of a file.
fn inline_text(path: &Path) -> Option<String> {
    let text = path.to_str().filter(|_| !path.exists())?.trim().trim_matches(['"', '\'', '“', '”']);
    if text.starts_with('[') && text.contains(['"', '“']) {
        return Some(text.to_owned());
    }
    let (first_rank, _) = text.split_once('/')?;
    let starts_like_tps =
        !first_rank.is_empty() && first_rank.chars().all(|c| "0123456789xXsScC, ".contains(c));
    let ends_like_tps = text.rsplit(char::is_whitespace).next()?.parse::<i64>().is_ok();
    let tps = text.replace(char::is_control, " ");
    ((starts_like_tps && !text.contains('.')) || ends_like_tps).then(|| format!("[TPS \"{tps}\"]"))
}

pub struct Games<'a> {
    input: &'a Input,
    /// `None` for a game typed on the command line.
    name: Option<String>,
    entries: std::iter::Peekable<Reader<Box<dyn Read + Send>>>,
    count: usize,
}

impl Games<'_> {
    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("the input")
    }

    pub fn has_several(&mut self) -> bool {
        self.count > 1 || self.entries.peek().is_some()
    }

    /// The last word on an input with this many broken games.
    pub fn refuse_broken(&self, broken: usize) -> Result<()> {
        anyhow::ensure!(broken == 0, "{}: {broken} of {} games could not be read", self.name(), self.count);
        Ok(())
    }

    fn locate(&self, error: PtnError) -> anyhow::Error {
        match (&self.name, error.line) {
            (Some(name), 0) => anyhow!("{name}, game {}: --moves: {}", self.count, error.cause),
            (None, 0) => anyhow!("--moves: {}", error.cause),
            (Some(name), _) => anyhow!("{name}, {error}"),
            (None, _) => anyhow!(error.cause),
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Result<Loaded, Broken>>;

    fn next(&mut self) -> Option<Self::Item> {
        let entry = match self.entries.next()? {
            Ok(entry) => entry,
            Err(error) => return Some(Err(anyhow!("cannot read {}: {error}", self.name()))),
        };
        self.count += 1;
        let (number, is_one_of_several) = (self.count, self.has_several());
        let loaded = entry.game.and_then(|mut record| {
            Ok(Loaded { game: self.input.apply(&mut record)?, record, number, is_one_of_several })
        });
        Some(Ok(loaded.map_err(|error| Broken { error: self.locate(error), text: entry.text })))
    }
}

impl Loaded {
    /// Which game this is and who played it, as far as that is worth a line.
    pub fn heading(&self) -> Option<String> {
        let names = [self.record.tag("Player1"), self.record.tag("Player2")];
        let [white, black] = [excerpt(names[0].unwrap_or("White")), excerpt(names[1].unwrap_or("Black"))];
        match (self.is_one_of_several, names != [None; 2]) {
            (true, true) => Some(format!("Game {}: {white} vs {black}", self.number)),
            (true, false) => Some(format!("Game {}", self.number)),
            (false, true) => Some(format!("{white} vs {black}")),
            (false, false) => None,
        }
    }
}
