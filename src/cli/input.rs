//! INPUT and the flags that pick a position in it, for every subcommand that takes a game.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow, ensure};
use same_file::Handle;

use super::common::{parse_komi, parse_size, print_error, stop_on_interrupt};
use crate::board::{Color, Rules};
use crate::database::{Database, FileKind, file_kind};
use crate::engine::Stop;
use crate::explorer::Query;
use crate::files::is_printed_to;
use crate::game::{Game, GameResult, InputGame, InputOptions, read_games};
use crate::notation::ptn::{self, PtnError, PtnErrorKind, PtnGame};
use crate::notation::{excerpt, links, printable, write_komi};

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
    /// Whether there are other inputs too.
    pub is_from_one_of_several: bool,
}

/// A game that could not be read or played.
pub struct Broken {
    /// Names the file, the line and the cause.
    pub error: Error,
    pub text: String,
}

impl From<Error> for Broken {
    fn from(error: Error) -> Self {
        Self { error, text: String::new() }
    }
}

/// Calls `visit` with each game, until it fails or returns `false`. A broken game comes as an `Err`, and so does an
/// input that cannot be read, unless that is all there is. Returns the last word on those, if there were any.
pub fn walk(
    inputs: &[Input],
    follow_link: bool,
    mut visit: impl FnMut(Result<Loaded, Broken>) -> Result<bool>,
) -> Result<Option<Error>> {
    let (is_alone, mut count, mut broken) = (inputs.len() == 1, 0, 0);
    for game in inputs.iter().flat_map(|input| input.games(follow_link, !is_alone)) {
        let game = if is_alone { game? } else { game.unwrap_or_else(|error| Err(error.into())) };
        (count, broken) = (count + 1, broken + usize::from(game.is_err()));
        if !visit(game)? {
            break;
        }
    }
    let name = if is_alone { format!("{}: ", inputs[0].label()) } else { String::new() };
    Ok((broken > 0).then(|| anyhow!("{name}{broken} of {count} games could not be read")))
}

impl Input {
    /// Calls `visit` with each game, until it fails or returns `false`. Broken games are reported on
    /// the way, and make the result an error once the others are done.
    pub fn for_each(&self, mut visit: impl FnMut(Loaded) -> Result<bool>) -> Result<()> {
        let broken = walk(std::slice::from_ref(self), true, |game| {
            game.inspect_err(|broken| print_error(&broken.error)).map_or(Ok(true), &mut visit)
        })?;
        broken.map_or(Ok(()), Err)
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

    /// Lets stdin or a pipe be read more than once.
    pub fn make_repeatable(&mut self) -> Result<()> {
        if self.file().is_none()
            && let (Some(name), Ok(mut source)) = (self.name(), self.open())
        {
            let mut copy = tempfile::tempfile().context("cannot make a temporary file")?;
            io::copy(&mut source, &mut copy).with_context(|| format!("cannot read {name}"))?;
            self.copy = Some(Arc::new(copy));
        }
        Ok(())
    }

    /// `None` for a game typed on the command line.
    fn name(&self) -> Option<String> {
        let path = self.source.as_deref().filter(|path| inline_text(path).is_none())?;
        Some(if path == Path::new("-") { "stdin".to_owned() } else { path.display().to_string() })
    }

    fn label(&self) -> String {
        self.name().unwrap_or_else(|| "the input".to_owned())
    }

    fn open(&self) -> Result<Box<dyn Read>> {
        let Some(path) = &self.source else {
            let rules =
                self.size.context("give a PTN or TPS file, a TPS in quotes, or --size for an empty board")?;
            return Ok(Box::new(Cursor::new(Game::new(rules).to_ptn().to_string())));
        };
        if self.query.is_some() || file_kind(path) != FileKind::Other {
            return Ok(Box::new(Database::open(path)?.into_ptn(&self.query.clone().unwrap_or_default())?));
        }
        match inline_text(path) {
            Some(text) => Ok(Box::new(Cursor::new(text))),
            None => self.open_file(path).with_context(|| format!("cannot read {}", self.label())),
        }
    }

    fn open_file(&self, path: &Path) -> Result<Box<dyn Read>> {
        const FED_BACK: &str = "this command's own output goes there; to annotate in place, use --output";
        if let Some(mut copy) = self.copy.clone() {
            copy.rewind()?;
            return Ok(Box::new(copy));
        } else if path == Path::new("-") {
            ensure!(!is_printed_to(Handle::stdin()), FED_BACK);
            return Ok(Box::new(io::stdin()));
        }
        let file = File::open(path)?;
        ensure!(!is_printed_to(file.try_clone().and_then(Handle::from_file)), FED_BACK);
        // What is added from now on could be our own output, by way of a pipe.
        let length = Some(file.metadata()?).filter(|file| file.is_file()).map_or(u64::MAX, |file| file.len());
        Ok(Box::new(file.take(length)))
    }

    /// Reads the games one at a time. An outer `Err` is the last item: nothing else can be read.
    pub fn games(
        &self,
        follow_link: bool,
        is_from_one_of_several: bool,
    ) -> Box<dyn Iterator<Item = Result<Result<Loaded, Broken>>> + '_> {
        let (size, moves) = (self.size.map(|rules| rules.size()), self.moves.clone().unwrap_or_default());
        let options = InputOptions { size, half_komi: self.komi, ply: self.ply, follow_link, moves };
        let mut entries = match self.open() {
            Ok(source) => read_games(source, options).peekable(),
            Err(error) => return Box::new(std::iter::once(Err(error))),
        };
        let file = self.file().map(Path::to_owned);
        Box::new((1..).map_while(move |number| {
            let Some(entry) = entries.next() else {
                return (number == 1).then(|| Err(anyhow!("{} is empty", self.label())));
            };
            let is_one_of_several = number > 1 || entries.peek().is_some();
            Some(match entry {
                Ok(InputGame { game, record, is_komi_inferred, result }) => Ok(Ok(Loaded {
                    game,
                    record,
                    result,
                    is_komi_inferred,
                    file: file.clone(),
                    number,
                    is_one_of_several,
                    is_from_one_of_several,
                })),
                Err(error) if error.is_fatal() => Err(anyhow!("cannot read {}: {error}", self.label())),
                Err(broken) if is_one_of_several || is_from_one_of_several => {
                    Ok(Err(Broken { error: self.locate(broken.error, number), text: broken.text }))
                }
                Err(broken) => Err(self.locate(broken.error, number)),
            })
        }))
    }

    fn locate(&self, mut error: PtnError, number: usize) -> Error {
        error.cause = match (error.kind, self.size) {
            (PtnErrorKind::NoSize, ..) => {
                "the game has no Size or TPS tag; give its size with --size".to_owned()
            }
            (PtnErrorKind::OtherSize(found), Some(rules)) => {
                format!("--size is {}, but the game's size is {found}", rules.size())
            }
            (PtnErrorKind::PastTheEnd(_), ..) => format!("--{}", error.cause),
            _ => error.cause,
        };
        match (self.name(), error.line) {
            (Some(name), 0) => anyhow!("{name}, game {number}: --moves: {}", error.cause),
            (None, 0) => anyhow!("--moves: {}", error.cause),
            (Some(name), _) => anyhow!("{name}, {error}"),
            (None, _) => anyhow!(error.cause),
        }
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
        WARNED.call_once(|| log::warn!("{warning}"));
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

impl Loaded {
    /// Which game this is and who played it, as far as that is worth a line.
    pub fn heading(&self) -> Option<String> {
        let file = self.file.as_ref().filter(|_| self.is_from_one_of_several);
        let file = file.map(|file| printable(&file.to_string_lossy()));
        let number = self.is_one_of_several.then(|| format!("Game {}", self.number));
        let players =
            (self.record.players() != [None; 2]).then(|| self.record.names().map(excerpt).join(" vs "));
        let game =
            [file, number, players].into_iter().flatten().reduce(|left, right| format!("{left}: {right}"));
        [game, self.komi_remark()].into_iter().flatten().reduce(|game, komi| format!("{game} {komi}"))
    }

    /// The colours that `name`, in any letter case, plays.
    pub fn sides_of(&self, name: &str) -> impl Iterator<Item = Color> {
        let (name, players) = (name.trim().to_lowercase(), self.record.players());
        Color::ALL
            .into_iter()
            .filter(move |color| players[color.index()].is_some_and(|it| it.to_lowercase() == name))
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
