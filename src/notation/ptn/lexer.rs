//! Cuts PTN text into tokens. It never fails: what it cannot place is a token too.

use super::prose::{self, Part, Setting};
use super::words::{self, MoveNumber, is_blank, is_gap};

const QUOTES: [char; 10] = ['"', '“', '”', '„', '″', '«', '»', '\'', '‘', '’'];
/// What follows the backticks of a block of code, and says nothing about the game.
const LANGUAGES: [&str; 6] = ["ptn", "tps", "tak", "pgn", "text", "txt"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Tag {
        name: &'a str,
        value: &'a str,
    },
    BrokenTag(&'a str),
    /// A TPS on a line of its own.
    Position(&'a str),
    /// In braces, or from a `#` after a tag or a position to the end of the line.
    Comment(&'a str),
    /// A comment that runs to the end of the text, or into the tags of another game.
    UnclosedComment,
    Number(MoveNumber<'a>),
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
    pub text: &'a str,
    pub offset: usize,
    pub line: usize,
    /// The line ends between it and the token before.
    pub breaks_before: usize,
    /// Nothing but prose stands between it and a blank line.
    pub follows_blank_line: bool,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    /// `None` in a text that can hold no prose.
    part: Option<Part>,
    /// Nothing but a fence stands on the line so far.
    starts_line: bool,
    follows_blank_line: bool,
    follows_result: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        Self {
            text,
            offset: 0,
            line: first_line,
            part: Some(Part::Outside),
            starts_line: true,
            follows_blank_line: false,
            follows_result: false,
        }
    }

    pub fn of_moves(text: &'a str) -> Self {
        Self { part: None, ..Self::new(text, 0) }
    }

    /// A position or prose, if that is what the rest of the line is.
    fn whole_line(&self, rest: &'a str) -> Option<(Token<'a>, usize)> {
        let (part, line) = (self.part?, first_line(rest));
        let following = &rest[line.len()..];
        let gap = following.find(|c| !is_gap(c)).unwrap_or(following.len());
        let starts_game = tag(&following[gap..]).or_else(|| position(&following[gap..])).is_some();
        let breaks_to_game = starts_game.then(|| count_lines(&following[..gap]));
        let setting = Setting { part, follows_blank_line: self.follows_blank_line, breaks_to_game };
        let is_prose = || prose::is_plain(line) || prose::is_title(line, &setting);
        position(line).or_else(|| is_prose().then(|| (Token::Prose(line.trim_end()), line.len())))
    }

    fn part_after(&self, token: Token<'_>) -> Option<Part> {
        Some(match (token, self.part?) {
            (Token::Tag { .. } | Token::BrokenTag(_) | Token::Position(_), _) => Part::Tags,
            (Token::Prose(text), _) if !prose::is_remark(text) => Part::Outside,
            (Token::Word(word), _) if words::is_result(word) => Part::Outside,
            (Token::Word(_) | Token::Number(_), _) => Part::Moves,
            // It may be the label of a branch.
            (Token::Comment(_), Part::Outside) if self.starts_line => Part::Moves,
            (_, part) => part,
        })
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
        let breaks_before = self.advance(self.text[self.offset..].find(|c| !is_gap(c))?);
        self.starts_line |= breaks_before > 0;
        self.follows_blank_line |= breaks_before > 1;
        let follows_blank_line = self.follows_blank_line;
        let (rest, offset, line) = (&self.text[self.offset..], self.offset, self.line);
        let (token, length) = match rest.as_bytes()[0] {
            b'{' => comment(rest),
            b'`' => fence(rest),
            b'#' if self.part == Some(Part::Tags) && !self.starts_line => {
                (Token::Comment(first_line(rest).trim_end()), first_line(rest).len())
            }
            _ if self.follows_result && !self.starts_line && prose::starts_remark(rest) => {
                (Token::Comment(first_line(rest).trim_end()), first_line(rest).len())
            }
            _ => tag(rest)
                .or_else(|| self.starts_line.then(|| self.whole_line(rest)).flatten())
                .or_else(|| words::move_number(rest).map(|(number, length)| (Token::Number(number), length)))
                .unwrap_or_else(|| word(rest)),
        };
        self.advance(length);
        self.part = self.part_after(token);
        self.follows_result = matches!(token, Token::Word(word) if words::is_result(word));
        self.starts_line &= token == Token::Fence;
        self.follows_blank_line &= matches!(token, Token::Prose(_));
        Some(Spanned { token, text: &rest[..length], offset, line, breaks_before, follows_blank_line })
    }
}

pub fn count_lines(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

fn first_line(text: &str) -> &str {
    &text[..text.find('\n').unwrap_or(text.len())]
}

fn word(text: &str) -> (Token<'_>, usize) {
    let word = words::next_word(text);
    (Token::Word(word), word.len())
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
    let (language, after) =
        after_ticks.split_at(after_ticks.find(|c: char| !c.is_alphanumeric()).unwrap_or(0));
    let rest =
        if LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(language)) { after } else { after_ticks };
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

/// A line that was meant as a TPS, right or wrong, without a label or quotes around it.
fn position(text: &str) -> Option<(Token<'_>, usize)> {
    let line = &text[..text.find(['\n', '{', '#', '`']).unwrap_or(text.len())];
    let labelled = line.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("tps"));
    let tps =
        line[if labelled { 3 } else { 0 }..].trim_matches(|c| is_gap(c) || c == ':' || QUOTES.contains(&c));
    let (first_rank, _) = tps.split_once('/')?;
    let fitting = tps.chars().filter(|&c| c.is_ascii_digit() || c.is_whitespace() || "xXsScC,/".contains(c));
    let is_meant = first_rank.contains(['x', 'X', ',']) && 10 * fitting.count() >= 9 * tps.chars().count();
    is_meant.then_some((Token::Position(tps), line.len()))
}
