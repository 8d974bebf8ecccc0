//! Cuts PTN text into tokens. It never fails: what it cannot place is a token too.

use std::str::FromStr;

use super::Ply;
use crate::board::{Kind, Move};
use crate::notation::{ParseMoveError, wire};

const QUOTES: [char; 10] = ['"', '“', '”', '„', '″', '«', '»', '\'', '‘', '’'];
const RESULTS: [&str; 9] = ["R-0", "0-R", "F-0", "0-F", "1-0", "0-1", "1/2-1/2", "0-0", "*"];
/// Bytes up to and including the dash, with room for spaces.
const LONGEST_HALF_RESULT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Tag {
        name: &'a str,
        value: &'a str,
    },
    BrokenTag(&'a str),
    /// A TPS on a line of its own.
    Position(&'a str),
    Comment(&'a str),
    /// A comment that runs to the end of the text, or into the tags of another game.
    UnclosedComment,
    /// `12.`, or `12...` before a ply of Black's. Old files put the branch first: `49-1.49.`.
    Number {
        branch: &'a str,
        number: u32,
        black: bool,
    },
    /// A move, a result, `--`, marks, or a mistake. A result or a move of the server's may hold spaces.
    Word(&'a str),
    /// A line of ordinary text, such as a title.
    Prose(&'a str),
    /// The backticks that open or close a block of code.
    Fence,
}

/// A token and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Spanned<'a> {
    pub token: Token<'a>,
    pub offset: usize,
    pub line: usize,
    /// The line ends between it and the token before.
    pub breaks_before: usize,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        Self { text, offset: 0, line: first_line }
    }

    /// Moves on by `bytes`, and returns how many lines ended in them.
    fn advance(&mut self, bytes: usize) -> usize {
        let breaks = count_lines(&self.text[self.offset..self.offset + bytes]);
        self.offset += bytes;
        self.line += breaks;
        breaks
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Spanned<'a>;

    fn next(&mut self) -> Option<Spanned<'a>> {
        let at_start = self.offset == 0;
        let breaks_before = self.advance(self.text[self.offset..].find(|c| !is_gap(c))?);
        let (rest, offset, line) = (&self.text[self.offset..], self.offset, self.line);
        let (token, length) = match rest.as_bytes()[0] {
            b'{' => comment(rest),
            b'`' => fence(rest),
            _ => tag(rest)
                .or_else(|| (at_start || breaks_before > 0).then(|| whole_line(rest)).flatten())
                .or_else(|| number(rest))
                .unwrap_or_else(|| word(rest)),
        };
        self.advance(length);
        Some(Spanned { token, offset, line, breaks_before })
    }
}

pub fn count_lines(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

/// What may stand between tokens, including the invisible characters that pasting leaves.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '\u{1a}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Never empty, unless `text` is.
fn first_word(text: &str) -> &str {
    let ends_word = |&(_, c): &(usize, char)| is_gap(c) || matches!(c, '{' | '[' | '`');
    &text[..text.char_indices().skip(1).find(ends_word).map_or(text.len(), |(index, _)| index)]
}

fn word(text: &str) -> (Token<'_>, usize) {
    let word = wire::first_move(text).or_else(|| spaced_result(text)).unwrap_or_else(|| first_word(text));
    (Token::Word(word), word.len())
}

/// A result such as `1 - 0`, `R -0` or `½ - ½` at the start of `text`.
fn spaced_result(text: &str) -> Option<&str> {
    if !text.starts_with(['0', '1', '½', 'R', 'F', 'r', 'f']) {
        return None;
    }
    let mut end = first_word(text).len();
    for _ in 0..2 {
        let next = text[end..].trim_start_matches(is_blank);
        if end > LONGEST_HALF_RESULT || next.starts_with('\n') {
            return None;
        }
        end = text.len() - next.len() + first_word(next).len();
        if result(&text[..end]).is_some() {
            return Some(&text[..end]);
        }
    }
    None
}

/// The usual spelling of a result.
pub fn result(text: &str) -> Option<&'static str> {
    let text = plain_spelling(text).replace(is_blank, "");
    let text = if text == "1/2" { RESULTS[6] } else { &text };
    RESULTS.into_iter().find(|result| result.eq_ignore_ascii_case(text))
}

fn comment(text: &str) -> (Token<'_>, usize) {
    let close = text[1..].find(['{', '}']).map(|index| index + 1);
    // A lost brace must not swallow the games that follow.
    if close.is_none_or(|close| text.as_bytes()[close] == b'{')
        && let Some(next_game) = find_tag_line(&text[..close.unwrap_or(text.len())])
    {
        return (Token::UnclosedComment, next_game);
    }
    match text.find('}') {
        Some(close) => (Token::Comment(&text[1..close]), close + 1),
        None => (Token::UnclosedComment, text.len()),
    }
}

/// The line end before the first line that starts with a tag.
pub fn find_tag_line(text: &str) -> Option<usize> {
    let starts_with_tag =
        |line: &str| matches!(tag(line.trim_start_matches([' ', '\t'])), Some((Token::Tag { .. }, _)));
    text.match_indices('\n').map(|(index, _)| index).find(|&index| starts_with_tag(&text[index + 1..]))
}

fn fence(text: &str) -> (Token<'_>, usize) {
    let after_ticks = text.trim_start_matches('`');
    let after_language = after_ticks.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let rest = if after_language.starts_with(char::is_whitespace) { after_language } else { after_ticks };
    (Token::Fence, text.len() - rest.len())
}

fn tag(text: &str) -> Option<(Token<'_>, usize)> {
    let inside = text.strip_prefix('[')?.trim_start_matches(is_blank);
    let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c))?);
    let rest = rest.trim_start_matches(is_blank);
    let quoted = rest.strip_prefix(QUOTES);
    // Without quotes, only a known name tells a tag from a title in brackets.
    if name.is_empty() || (quoted.is_none() && super::tags::known_index(name).is_none()) {
        return None;
    }
    let body = quoted.unwrap_or(rest);
    let closers = if rest.starts_with('"') { &QUOTES[..7] } else { &QUOTES[..] };
    let mut end = text.len();
    for (index, bracket) in body.match_indices([']', '\n']) {
        let reached = text.len() - body.len() + index;
        if bracket == "\n" {
            end = reached;
            break;
        }
        let value = body[..index].trim_end_matches(is_blank);
        if let Some(value) = if quoted.is_some() { value.strip_suffix(closers) } else { Some(value) } {
            return Some((Token::Tag { name, value }, reached + 1));
        }
    }
    Some((Token::BrokenTag(&text[..end]), end))
}

fn is_blank(c: char) -> bool {
    c != '\n' && c.is_whitespace()
}

/// A position or prose, if that is what the line at the start of `text` is.
fn whole_line(text: &str) -> Option<(Token<'_>, usize)> {
    let line = &text[..text.find('\n').unwrap_or(text.len())];
    let before_comment = &line[..line.find(['{', '#', '`']).unwrap_or(line.len())];
    if let Some(tps) = position(before_comment) {
        let remark = line[before_comment.len()..].starts_with('#');
        return Some((Token::Position(tps), if remark { line.len() } else { before_comment.len() }));
    }
    is_prose(line).then(|| (Token::Prose(line.trim_end()), line.len()))
}

/// A line that was meant as a TPS, right or wrong, without a label or quotes around it.
fn position(line: &str) -> Option<&str> {
    let labelled = line.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("tps"));
    let tps =
        line[if labelled { 3 } else { 0 }..].trim_matches(|c| is_gap(c) || c == ':' || QUOTES.contains(&c));
    let (first_rank, _) = tps.split_once('/')?;
    let fitting = tps.chars().filter(|&c| c.is_ascii_digit() || c.is_whitespace() || "xXsScC,/".contains(c));
    (first_rank.contains(['x', 'X', ',']) && 10 * fitting.count() >= 9 * tps.chars().count()).then_some(tps)
}

/// Prose has a real word or is a rule of dashes. A mistyped move or tag is not prose.
fn is_prose(line: &str) -> bool {
    if number(line).is_some() || !matches!(Word::read(first_word(line)), Word::Unknown(_)) {
        return false;
    }
    let spaced = wire::first_move(line).or_else(|| spaced_result(line));
    if spaced.is_some_and(|word| line[word.len()..].trim_start().starts_with([',', '{'])) {
        return false;
    }
    let has_word = line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() >= 3);
    let is_rule = line.chars().all(|c| c.is_whitespace() || "-=_~*#—".contains(c));
    let has_numbered_move = line.split('.').skip(1).zip(line.split('.')).any(|(after, before)| {
        before.ends_with(|c: char| c.is_ascii_digit())
            && first_word(after.trim_start()).parse::<Move>().is_ok()
    });
    is_rule || (has_word && !line.contains("\"]") && (!has_numbered_move || line.starts_with('#')))
}

fn number(text: &str) -> Option<(Token<'_>, usize)> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let run = &text[..text.find(|c: char| !c.is_ascii_digit() && !".-/…".contains(c)).unwrap_or(text.len())];
    let spelled = run.trim_end_matches(|c| !".…".contains(c));
    let path = spelled.trim_end_matches(['.', '…']);
    let (branch, digits) = path.rsplit_once(['.', '/']).unwrap_or(("", path));
    let number = digits.parse().ok().filter(|&number| number <= 10_000_000)?;
    Some((Token::Number { branch, number, black: spelled.len() > path.len() + 1 }, spelled.len()))
}

/// What a `Token::Word` means.
pub enum Word {
    Ply(Ply),
    /// Stands for the ply of White's that a line starting with Black lacks.
    Placeholder,
    Result(&'static str),
    /// Marks that a space has parted from their move.
    Marks(String),
    /// Why it is no move.
    Unknown(String),
}

impl Word {
    pub fn read(text: &str) -> Self {
        let error = match text.parse() {
            Ok(ply) => return Self::Ply(ply),
            Err(error) => error,
        };
        let text = plain_spelling(text);
        match result(&text) {
            Some(result) => Self::Result(result),
            None if matches!(&text[..], "-" | "--" | ".." | "...") => Self::Placeholder,
            None if text.chars().all(|c| "'!?".contains(c)) => Self::Marks(text),
            None if text.starts_with('(') => Self::Unknown(
                "PTN has no parentheses: comments go in braces, and branches after the main line".to_owned(),
            ),
            None => Self::Unknown(ParseMoveError::to_string(&error)),
        }
    }
}

/// Reads a move with its marks, in any spelling that a file may have.
impl FromStr for Ply {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        if wire::first_move(text).is_some() {
            return Move::from_wire(text).map(Self::from);
        }
        let text = plain_spelling(text);
        let bare = text.trim_end_matches(['*', '\'', '!', '?']);
        let marks = text[bare.len()..].to_owned();
        let is_flat = |mv: &Move| *mv == Move::place(mv.square(), Kind::Flat);
        match bare.strip_prefix('2').and_then(|square| square.parse().ok()).filter(is_flat) {
            Some(mv) => Ok(Self { marks, doubled: true, ..mv.into() }),
            None => Ok(Self { marks, ..bare.parse::<Move>()?.into() }),
        }
    }
}

/// Undoes what word processors do to quotes, dashes and fractions.
fn plain_spelling(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '‘' | '’' | '′' | '´' => plain.push('\''),
            '"' | '“' | '”' | '″' => plain += "''",
            '\u{2010}'..='\u{2015}' | '\u{2212}' | '↓' => plain.push('-'),
            '↑' => plain.push('+'),
            '←' => plain.push('<'),
            '→' => plain.push('>'),
            '½' => plain += "1/2",
            '…' => plain += "...",
            _ => plain.push(c),
        }
    }
    plain
}
