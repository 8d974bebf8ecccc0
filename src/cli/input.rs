//! INPUT and the flags that pick a position in it, for every subcommand that takes a game.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use same_file::Handle;

use super::common::{note, parse_komi, parse_size, print_error, stop_on_interrupt};
use crate::board::Rules;
use crate::database::{Database, FileKind, Query, file_kind};
use crate::engine::Stop;
use crate::files::is_printed_to;
use crate::game::{Game, GameResult, InputGame, InputGames, InputOptions, read_games};
use crate::notation::ptn::{self, PtnError, PtnErrorKind, PtnGame};
use crate::notation::{excerpt, links, write_komi};

/// Flatten this into a subcommand's arguments.
#[derive(Clone, Default, clap::Args)]
pub struct Input {
    /// A PTN or TPS file; a TPS, a link or moves in quotes; or `-` for stdin
    #[arg(value_name = "INPUT")]
    pub source: Option<PathBuf>,
    /// Board size: start from the empty board, or read a game that has no Size tag
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub size: Option<Rules>,
    /// Moves to play on from there, such as "a1 e5 c3"
    #[arg(long)]
    pub moves: Option<String>,
    /// The point in a game, in plies from its start [default: its end, or where its link points]
    #[arg(long, value_name = "N")]
    pub ply: Option<usize>,
    /// Komi in flats, such as 2 or 2.5, in place of the game's own
    #[arg(long, value_parser = parse_komi, allow_hyphen_values = true)]
    pub komi: Option<i64>,
    /// What stdin or a pipe gave, if it has to be read twice.
    #[arg(skip)]
    pub copy: Option<Arc<File>>,
    /// Which games to read, if `source` must be a database.
    #[arg(skip)]
    pub query: Option<Query>,
}

/// One game of the input, played up to the point that the flags pick.
pub struct Loaded {
    pub game: Game,
    /// Its tags, comments and branches, with the flags applied.
    pub record: PtnGame,
    /// Of the whole game, wherever the flags stop.
    pub result: Option<GameResult>,
    pub is_komi_inferred: bool,
    pub file: Option<PathBuf>,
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
        let mut games = self.read(true)?;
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

    /// As `for_each`, for searches. Ctrl-C sets the `Stop`, and the game in hand is then the last.
    pub fn search_each(&self, mut visit: impl FnMut(Loaded, &Stop) -> Result<()>) -> Result<()> {
        // Until the first game has been read, Ctrl-C has nothing to print and should just end the process.
        let mut interrupt = None;
        self.for_each(|loaded| {
            let stop = match &interrupt {
                Some(stop) => stop,
                None => interrupt.insert(stop_on_interrupt()?),
            };
            visit(loaded, stop).map(|()| !stop.is_stopped())
        })
    }

    /// Reads the games one at a time, whole wherever a link points. An outer `Err` means that the
    /// rest cannot be read.
    pub fn games(&self) -> Result<Games<'_>> {
        self.read(false)
    }

    /// Lets stdin or a pipe be read more than once.
    pub fn make_repeatable(&mut self) -> Result<()> {
        if self.file().is_none()
            && let Ok((Some(name), mut source)) = self.open()
        {
            let mut copy = tempfile::tempfile().context("cannot make a temporary file")?;
            io::copy(&mut source, &mut copy).with_context(|| format!("cannot read {name}"))?;
            self.copy = Some(Arc::new(copy));
        }
        Ok(())
    }

    /// The name, unless the game was typed on the command line, and the bytes.
    fn open(&self) -> Result<(Option<String>, Box<dyn Read + Send>)> {
        let Some(path) = &self.source else {
            let rules =
                self.size.context("give a PTN or TPS file, a TPS in quotes, or --size for an empty board")?;
            return Ok((None, Box::new(Cursor::new(Game::new(rules).to_ptn().to_string()))));
        };
        if self.query.is_some() || file_kind(path) != FileKind::Other {
            let games = Database::open(path)?.into_ptn(&self.query.clone().unwrap_or_default())?;
            return Ok((Some(path.display().to_string()), Box::new(games)));
        }
        if let Some(text) = inline_text(path) {
            return Ok((None, Box::new(Cursor::new(text))));
        }
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "stdin".to_owned() } else { path.display().to_string() };
        let open = || -> Result<Box<dyn Read + Send>> {
            const FED_BACK: &str = "this command's own output goes there; to annotate in place, use --output";
            if let Some(mut copy) = self.copy.clone() {
                copy.rewind()?;
                return Ok(Box::new(copy));
            } else if is_stdin {
                ensure!(!is_printed_to(Handle::stdin()), FED_BACK);
                return Ok(Box::new(io::stdin()));
            }
            let file = File::open(path)?;
            ensure!(!is_printed_to(file.try_clone().and_then(Handle::from_file)), FED_BACK);
            // What is added from now on could be our own output, by way of a pipe.
            let length =
                Some(file.metadata()?).filter(|file| file.is_file()).map_or(u64::MAX, |file| file.len());
            Ok(Box::new(file.take(length)))
        };
        let source = open().with_context(|| format!("cannot read {name}"))?;
        Ok((Some(name), source))
    }

    fn read(&self, follow_link: bool) -> Result<Games<'_>> {
        let (name, source) = self.open()?;
        let options = InputOptions {
            size: self.size.map(|rules| rules.size()),
            half_komi: self.komi,
            ply: self.ply,
            follow_link,
            moves: self.moves.clone().unwrap_or_default(),
        };
        let mut games =
            Games { input: self, name, entries: read_games(source, options).peekable(), count: 0 };
        if games.entries.peek().is_none() {
            bail!("{} is empty", games.name());
        }
        Ok(games)
    }

    /// The path of INPUT, if it is a file.
    pub fn file(&self) -> Option<&Path> {
        self.source.as_deref().filter(|path| *path != Path::new("-") && path.is_file())
    }
}

/// For commands that write PTN. It speaks once in a run.
pub fn warn_of_komi(rules: &Rules) {
    static WARNED: std::sync::Once = std::sync::Once::new();
    if let Some(warning) = ptn::komi_warning(rules.half_komi()) {
        WARNED.call_once(|| note(format_args!("warning: {warning}")));
    }
}

/// The PTN that INPUT stands for, if it is a TPS, tags, a link or moves rather than the name of a file.
fn inline_text(path: &Path) -> Option<String> {
    let text = path.to_str().filter(|_| !path.exists())?.trim().trim_matches(['"', '\'', '“', '”']);
    let is_moves = text.contains([' ', ',']) && ptn::parse_plies(text).is_ok_and(|plies| !plies.is_empty());
    if is_moves || (text.starts_with('[') && text.contains(['"', '“'])) || links::find(text).is_some() {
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
    entries: std::iter::Peekable<InputGames<Box<dyn Read + Send>>>,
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
        ensure!(broken == 0, "{}: {broken} of {} games could not be read", self.name(), self.count);
        Ok(())
    }

    fn locate(&self, error: PtnError) -> anyhow::Error {
        let cause = match (error.kind, self.input.size) {
            (PtnErrorKind::NoSize, ..) => {
                "the game has no Size or TPS tag; give its size with --size".to_owned()
            }
            (PtnErrorKind::OtherSize(found), Some(rules)) => {
                format!("--size is {}, but the game's size is {found}", rules.size())
            }
            (PtnErrorKind::PastTheEnd(_), ..) => format!("--{}", error.cause),
            _ => error.cause,
        };
        let error = PtnError { cause, ..error };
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
            Err(error) if error.is_fatal() => {
                return Some(Err(anyhow!("cannot read {}: {error}", self.name())));
            }
            entry => entry,
        };
        self.count += 1;
        let (number, is_one_of_several) = (self.count, self.has_several());
        Some(Ok(match entry {
            Ok(InputGame { game, record, is_komi_inferred, result }) => {
                let file = self.input.file().map(Path::to_owned);
                Ok(Loaded { game, record, result, is_komi_inferred, file, number, is_one_of_several })
            }
            Err(broken) => Err(Broken { error: self.locate(broken.error), text: broken.text }),
        }))
    }
}

impl Loaded {
    /// Which game this is and who played it, as far as that is worth a line.
    pub fn heading(&self) -> Option<String> {
        let names = [self.record.tag("Player1"), self.record.tag("Player2")];
        let [white, black] = [excerpt(names[0].unwrap_or("White")), excerpt(names[1].unwrap_or("Black"))];
        let number = self.is_one_of_several.then(|| format!("Game {}", self.number));
        let players = (names != [None; 2]).then(|| format!("{white} vs {black}"));
        let game =
            [number, players].into_iter().flatten().reduce(|number, players| format!("{number}: {players}"));
        [game, self.komi_remark()].into_iter().flatten().reduce(|game, komi| format!("{game} {komi}"))
    }

    /// Names this game's players in a record that was made from it.
    pub fn name_players_in(&self, record: &mut PtnGame) {
        for tag in ["Player1", "Player2"] {
            self.record.tag(tag).into_iter().for_each(|player| record.set_tag(tag, player));
        }
    }

    pub fn komi_remark(&self) -> Option<String> {
        let (komi, result) = (write_komi(self.game.rules().half_komi()), self.result?);
        self.is_komi_inferred.then(|| format!("(komi {komi}, inferred from the result {result})"))
    }
}
