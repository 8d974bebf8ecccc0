//! Finds where each game of a stream ends, holding one game in memory at a time.

use std::io::{self, Read};
use std::str::FromStr;

use super::lexer::{Lexer, Token, count_lines};
use super::words::Word;
use super::{PtnError, PtnErrorKind, PtnGame, parser, tags};
use crate::notation::lines::{Lines, MAX_MEGABYTES, decode};
use crate::notation::links;

/// Small, as the games in it wait until a pipe has filled it.
const LEAST_BUFFER: usize = 1 << 12;
/// Bounds the memory that a parsed game takes.
const MAX_TOKENS: usize = 1_000_000;

/// One game of a file, sound or broken.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As the file has it, but decoded and with `\n` line ends.
    pub text: String,
    pub game: Result<PtnGame, PtnError>,
}

impl Entry {
    /// Whether it is a game, however broken, rather than some other text.
    pub fn holds_game(&self) -> bool {
        self.game.is_ok() || has_tags_or_moves(&self.text) || links::find(&self.text).is_some()
    }
}

/// Yields the games of a PTN file, one game for each line of a TPS file, or one for each link of a
/// text that has no game but in links.
///
/// A broken game is an `Entry` like any other. An `Err` is the last item: the source failed, or a
/// game is too large to hold.
pub struct Reader<R> {
    lines: Lines<R>,
    has_more: bool,
    buffer: String,
    /// Where the next game starts in `buffer`, and on which line of the file.
    start: usize,
    line: usize,
    /// The text up to here in `buffer` is known to hold no game but in links.
    links_end: usize,
}

impl<R: Read> Reader<R> {
    pub fn new(source: R) -> Self {
        Self {
            lines: Lines::new(source),
            has_more: true,
            buffer: String::new(),
            start: 0,
            line: 1,
            links_end: 0,
        }
    }

    fn next_length(&mut self) -> io::Result<usize> {
        let limit = MAX_MEGABYTES << 20;
        loop {
            let text = &self.buffer[self.start..];
            let is_final = !self.has_more || text.len() > limit;
            let refusal = |cause| io::Error::other(PtnErrorKind::TooLarge.at(self.line, cause));
            let length = game_length(text, is_final).map_err(refusal)?;
            if length.unwrap_or(text.len()) > limit {
                return Err(refusal(format!("the game is larger than the limit of {MAX_MEGABYTES} MB")));
            }
            if length.is_some() || is_final {
                return Ok(length.unwrap_or(text.len()));
            }
            // Doubling keeps the repeated scans of a long game linear.
            let wanted = (2 * text.len()).clamp(LEAST_BUFFER, limit);
            self.links_end = 0;
            self.buffer.drain(..std::mem::take(&mut self.start));
            while self.has_more && self.buffer.len() <= wanted {
                let line = self.lines.next().transpose()?;
                self.has_more = line.is_some();
                self.buffer.extend(line);
            }
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<io::Result<Entry>> {
        if self.start >= self.links_end {
            let length = match self.next_length() {
                Ok(length) => length,
                Err(error) => {
                    (self.has_more, self.start) = (false, self.buffer.len());
                    return Some(Err(error));
                }
            };
            let text = &self.buffer[self.start..self.start + length];
            let line = Lexer::new(text, self.line).next()?.line;
            let game = parser::parse(Lexer::new(text, self.line), line);
            // Beside a game, a link is just its title or its source.
            if game.is_ok() || links::find(text).is_none() || has_tags_or_moves(text) {
                return Some(Ok(self.take_entry(length, game)));
            }
            self.links_end = self.start + length;
        }
        self.next_link().map(Ok)
    }
}

impl<R> Reader<R> {
    fn take_entry(&mut self, length: usize, game: Result<PtnGame, PtnError>) -> Entry {
        let text = self.buffer[self.start..self.start + length].to_owned();
        self.start += length;
        self.line += count_lines(&text);
        Entry { text, game }
    }

    /// The words above a link and on its line are kept as comments, as a title is.
    fn next_link(&mut self) -> Option<Entry> {
        let text = &self.buffer[self.start..self.links_end];
        let link = links::find(text)?;
        let (before, rest) = (&text[..link.start], &text[link.end..]);
        let after = links::find(rest)
            .map_or(rest, |next| rest[..next.start].split_inclusive('\n').next().unwrap_or(""));
        let mut game = linked_game(&text[link.clone()], self.line + count_lines(before));
        if let Ok(game) = &mut game {
            let words =
                before.lines().chain(after.lines()).map(|line| line.trim_matches(|c| "<>(), \t".contains(c)));
            game.main
                .comments
                .extend(words.filter(|line| line.contains(char::is_alphanumeric)).map(str::to_owned));
        }
        let length = link.end + after.len();
        Some(self.take_entry(length, game))
    }
}

fn has_tags_or_moves(text: &str) -> bool {
    Lexer::new(text, 0).any(|item| match item.token {
        Token::Tag { .. } | Token::Position(_) => true,
        Token::Word(word) => matches!(Word::read(word), Word::Ply(_)),
        _ => false,
    })
}

/// All of the game counts as standing on the link's `line`.
fn linked_game(link: &str, line: usize) -> Result<PtnGame, PtnError> {
    let contents = links::open(link).map_err(|error| PtnErrorKind::Link.at(line, error))?;
    let refusal = |cause| PtnErrorKind::Link.at(line, cause);
    let text = decode(contents.ptn.as_bytes()).map_err(|error| refusal(format!("in the link, {error}")))?;
    if game_length(&text, true).map_err(refusal)?.is_some() {
        return Err(refusal("a link holds one game, and this one has more".to_owned()));
    }
    let in_link = |error: PtnError| error.kind.at(line, format!("in the link, {error}"));
    let mut game = parser::parse(Lexer::new(&text, 1), line).map_err(in_link)?;
    let branches = game.branches.iter_mut().map(|branch| &mut branch.variation);
    branches
        .chain([&mut game.main])
        .flat_map(|variation| &mut variation.plies)
        .for_each(|ply| ply.line = line);
    game.tags.iter_mut().for_each(|tag| tag.line = line);
    Ok(PtnGame { focus: contents.focus, ..game })
}

/// Reads a text that holds exactly one game, position or link.
impl FromStr for PtnGame {
    type Err = PtnError;

    fn from_str(text: &str) -> Result<Self, PtnError> {
        let mut entries = Reader::new(text.as_bytes());
        let game = entries.next().ok_or_else(|| PtnError::new(0, "the text is empty"))??.game?;
        let line = entries.line;
        entries.next().map_or(Ok(game), |_| Err(PtnError::new(line, "a second game starts here")))
    }
}

/// Where the second game of `text` starts, if it does. Unless `is_final`, more text may follow.
fn game_length(text: &str, is_final: bool) -> Result<Option<usize>, String> {
    let (mut has_tags, mut has_moves) = (false, false);
    // Lines of prose just before a game are its title.
    let mut title = None;
    // Games without moves are told apart by a tag that comes again after a blank line.
    let mut seen = [None; tags::KNOWN.len()];
    let mut paragraph = 0;
    for (count, item) in Lexer::new(text, 0).enumerate() {
        if count > MAX_TOKENS {
            return Err(format!(
                "the game has more than the limit of {MAX_TOKENS} tags, numbers, moves and comments"
            ));
        }
        let start = title.unwrap_or(item.offset);
        if item.breaks_before > 1 || title.is_some() {
            paragraph = start;
        }
        let known = match item.token {
            Token::Tag { name, .. } => tags::known_index(name),
            Token::Position(_) => tags::known_index("TPS"),
            Token::BrokenTag(_) => None,
            Token::Prose(_) => {
                title = Some(start);
                continue;
            }
            Token::Fence => continue,
            // Its end may be in the text still to come.
            Token::UnclosedComment if !is_final && !text[item.offset + 1..].contains('{') => return Ok(None),
            token => {
                has_moves |= match token {
                    Token::Comment(_) => false,
                    Token::Word(word) if !has_tags => matches!(Word::read(word), Word::Ply(_)),
                    _ => has_tags,
                };
                title = None;
                continue;
            }
        };
        match known.and_then(|index| seen[index].replace(item.offset)) {
            _ if has_moves => return Ok(Some(start)),
            Some(_) if matches!(item.token, Token::Position(_)) => return Ok(Some(start)),
            Some(earlier) if earlier < paragraph => return Ok(Some(paragraph)),
            _ => (has_tags, title) = (true, None),
        }
    }
    Ok(None)
}
