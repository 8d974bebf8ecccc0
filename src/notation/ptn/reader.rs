//! Finds where each game of a stream ends, holding one game in memory at a time.

use std::io::{self, Read};

use super::lexer::{Lexer, Token, Word, count_lines};
use super::{PtnError, PtnGame, parser, tags};
use crate::notation::text::Decoder;

const MAX_GAME_MEGABYTES: usize = 16;
/// Bounds the memory that a parsed game takes.
const MAX_TOKENS: usize = 1_000_000;

/// One game of a file, sound or broken.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As the file has it, but decoded and with `\n` line ends.
    pub text: String,
    pub game: Result<PtnGame, PtnError>,
}

/// Yields the games of a PTN file, or one game for each line of a TPS file.
///
/// A broken game is an `Entry` like any other. An `Err` is the last item: the source failed, or a
/// game is too large to hold.
pub struct Reader<R> {
    decoder: Decoder<R>,
    has_more: bool,
    buffer: String,
    /// Where the next game starts in `buffer`, and on which line of the file.
    start: usize,
    line: usize,
}

impl<R: Read> Reader<R> {
    pub fn new(source: R) -> Self {
        Self { decoder: Decoder::new(source), has_more: true, buffer: String::new(), start: 0, line: 1 }
    }

    fn next_length(&mut self) -> io::Result<usize> {
        let limit = MAX_GAME_MEGABYTES << 20;
        loop {
            let text = &self.buffer[self.start..];
            let is_final = !self.has_more || text.len() > limit;
            let refusal = |cause| io::Error::other(PtnError::new(self.line, cause));
            let length = game_length(text, is_final).map_err(refusal)?;
            if length.unwrap_or(text.len()) > limit {
                return Err(refusal(format!("the game is larger than the limit of {MAX_GAME_MEGABYTES} MB")));
            }
            if length.is_some() || is_final {
                return Ok(length.unwrap_or(text.len()));
            }
            // Doubling keeps the repeated scans of a long game linear.
            let wanted = (2 * text.len()).min(limit);
            self.buffer.drain(..std::mem::take(&mut self.start));
            while self.has_more && self.buffer.len() <= wanted {
                self.has_more = self.decoder.read_more(&mut self.buffer)?;
            }
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<io::Result<Entry>> {
        let length = match self.next_length() {
            Ok(length) => length,
            Err(error) => {
                (self.has_more, self.start) = (false, self.buffer.len());
                return Some(Err(error));
            }
        };
        let text = &self.buffer[self.start..self.start + length];
        let line = Lexer::new(text, self.line).next()?.line;
        let entry = Entry { text: text.to_owned(), game: parser::parse(Lexer::new(text, self.line), line) };
        self.start += length;
        self.line += count_lines(text);
        Some(Ok(entry))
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
