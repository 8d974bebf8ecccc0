//! Builds one game from its tokens.

use super::lexer::{Lexer, Spanned, Token};
use super::words::{self, MoveNumber, Word};
use super::{Branch, Ply, PtnError, PtnErrorKind, PtnGame, Tag, Variation, prose, tags};
use crate::board::{Color, Rules};
use crate::notation::excerpt;

pub fn parse(mut tokens: Lexer<'_>, line: usize) -> Result<PtnGame, PtnError> {
    let mut game = PtnGame { line, ..PtnGame::default() };
    read_header(&mut tokens, &mut game)?;
    // The moves of a larger board would fail first, and hide the real cause.
    for tag in game.tags_named("Size") {
        let size = tags::parse_size(&tag.value).map_err(|cause| PtnErrorKind::Tag.at(tag.line, cause))?;
        Rules::new(size).map_err(|error| PtnErrorKind::Tag.at(tag.line, error))?;
    }
    let mut body = Body::new(game);
    while let Some(item) = tokens.next() {
        body.accept(item, &tokens)
            .map_err(|cause| PtnError::new(body.prose_line.unwrap_or(item.line), cause))?;
    }
    if body.game.tags.is_empty() && body.game.main.plies.is_empty() {
        return Err(PtnError::new(line, "this is neither a PTN game nor a TPS position"));
    }
    Ok(body.game)
}

/// Reads moves as they are typed or pasted; numbers, comments and a result among them are skipped.
pub fn parse_plies(text: &str) -> Result<Vec<Ply>, String> {
    let mut plies = Vec::new();
    for item in Lexer::of_moves(text) {
        match item.token {
            Token::Number(_) | Token::Comment(_) => {}
            Token::Word(word) => match Word::read(word) {
                Word::Ply(ply) => plies.push(ply),
                Word::Unknown(cause) => return Err(cause),
                Word::Placeholder | Word::Result(_) | Word::Marks(_) => {}
            },
            _ => return Err(format!("`{}` is not a list of moves", excerpt(&text[item.offset..]))),
        }
    }
    Ok(plies)
}

/// Reads up to the last tag. A title is kept as a comment, the only form in which PTN can hold it.
fn read_header(tokens: &mut Lexer<'_>, game: &mut PtnGame) -> Result<(), PtnError> {
    let is_tag =
        |item: &Spanned| matches!(item.token, Token::Tag { .. } | Token::BrokenTag(_) | Token::Position(_));
    let length =
        tokens.clone().enumerate().filter(|(_, item)| is_tag(item)).last().map_or(0, |(index, _)| index + 1);
    for Spanned { token, text, line, breaks_before, .. } in tokens.take(length) {
        let mut add_tag = |name: &str, value: &str| {
            let result = words::result(value).filter(|_| name.eq_ignore_ascii_case("Result"));
            let value = result.unwrap_or(value).replace("\\\"", "\"");
            game.tags.push(Tag { name: name.to_owned(), value, line });
        };
        match token {
            Token::Tag { name, value } => add_tag(name, value),
            Token::Position(tps) => add_tag("TPS", tps),
            Token::Comment(text) => game.main.add_comment(text),
            Token::Prose(text) if game.tags.is_empty() || text.starts_with('#') => {
                keep_prose(&mut game.main, text)
            }
            Token::BrokenTag(text) | Token::Prose(text) => {
                let cause = format!("`{}` is not a tag, which looks like [Size \"6\"]", excerpt(text));
                return Err(PtnError::new(line, cause));
            }
            Token::UnclosedComment => return Err(PtnError::new(line, UNCLOSED)),
            // Pieces of a title that shares its line with a tag or a comment.
            Token::Word(_) | Token::Number(_) => match game.main.comments.last_mut() {
                Some(title) if breaks_before == 0 => title.extend([" ", text]),
                _ => game.main.add_comment(text),
            },
            Token::Fence => {}
        }
    }
    Ok(())
}

const UNCLOSED: &str = "the comment that opens here is never closed with `}`";

fn keep_prose(variation: &mut Variation, text: &str) {
    if !prose::is_rule(text) {
        variation.add_comment(text);
    }
}

/// The state of reading the moves.
struct Body {
    game: PtnGame,
    first_ply: u32,
    /// What to add to a written move number, for files that count from 1 whatever their TPS says.
    number_shift: Option<i64>,
    last_number: Option<u32>,
    /// Whose ply comes next, if the text says.
    announced: Option<Color>,
    /// The comment before was the label of this branch, which the next number starts.
    label: Option<String>,
    /// The line of the prose that ended the moves, or of a title that may be their damaged first line.
    prose_line: Option<usize>,
    after_fence: bool,
}

impl Body {
    fn new(game: PtnGame) -> Self {
        Self {
            first_ply: game.first_ply(),
            game,
            number_shift: None,
            last_number: None,
            announced: None,
            label: None,
            prose_line: None,
            after_fence: false,
        }
    }

    fn variation(&mut self) -> &mut Variation {
        self.game.branches.last_mut().map_or(&mut self.game.main, |branch| &mut branch.variation)
    }

    fn next_ply(&mut self) -> u32 {
        let first = self.game.branches.last().map_or(self.first_ply, |branch| branch.first_ply);
        first + self.variation().plies.len() as u32
    }

    /// The ply of White's that a written move number stands for.
    fn ply_of(&self, number: u32) -> u32 {
        2 * (number as i64 + self.number_shift.unwrap_or(0) - 1).max(0) as u32
    }

    fn accept(&mut self, item: Spanned<'_>, following: &Lexer<'_>) -> Result<(), String> {
        let after_fence = std::mem::replace(&mut self.after_fence, item.token == Token::Fence);
        match item.token {
            Token::Prose(text) => return self.accept_prose(text, item, after_fence),
            Token::Number(first @ MoveNumber { number: 1, .. }) if self.has_only_a_title() => {
                self.prose_line = None;
                return self.accept_number(first);
            }
            Token::Number(_) | Token::Word(_) if self.prose_line.is_some() => {
                return Err("text among the moves must be a comment in braces".to_owned());
            }
            Token::Comment(text) if self.is_label(text, item, following) => {
                self.label = Some(text.to_owned())
            }
            Token::Comment(text) => self.variation().add_comment(text),
            Token::UnclosedComment => return Err(UNCLOSED.to_owned()),
            Token::Number(number) => return self.accept_number(number),
            Token::Word(word) => return self.accept_word(word, item.line),
            // The header has taken every tag.
            Token::Fence | Token::Tag { .. } | Token::BrokenTag(_) | Token::Position(_) => {}
        }
        Ok(())
    }

    fn has_only_a_title(&self) -> bool {
        self.game.tags.is_empty() && self.game.main.plies.is_empty()
    }

    /// Prose may stand around a game. Anywhere else it is more likely a damaged move.
    fn accept_prose(&mut self, text: &str, item: Spanned<'_>, after_fence: bool) -> Result<(), String> {
        let has_moves = !self.game.main.plies.is_empty();
        if self.has_only_a_title() {
            if !prose::is_plain(text) && text.contains(char::is_alphabetic) {
                self.prose_line.get_or_insert(item.line);
            }
        } else if !text.starts_with('#') && text.contains(char::is_alphanumeric) {
            let is_apart = item.follows_blank_line && (has_moves || self.game.tag("TPS").is_some());
            if !(is_apart || after_fence || self.variation().result.is_some() || self.prose_line.is_some()) {
                return Err(format!("`{}` is neither a move nor a comment in braces", excerpt(text)));
            }
            self.prose_line.get_or_insert(item.line);
        }
        keep_prose(self.variation(), text);
        Ok(())
    }

    /// A comment between a blank line and a move number names a branch, unless it is prose and the
    /// main line just goes on. The usual labels are also known without the blank line.
    fn is_label(&mut self, text: &str, item: Spanned<'_>, following: &Lexer<'_>) -> bool {
        if item.breaks_before == 0 || self.game.main.plies.is_empty() {
            return false;
        }
        let mut following = following.clone().map(|item| item.token);
        let Some(Token::Number(MoveNumber { number, black, .. })) = following.next() else { return false };
        let is_placeholder =
            |token| matches!(token, Token::Word(word) if matches!(Word::read(word), Word::Placeholder));
        let black = black || following.next().is_some_and(is_placeholder);
        let goes_on =
            self.ply_of(number) + black as u32 == self.next_ply() && self.variation().result.is_none();
        if item.breaks_before > 1 {
            is_usual_label(text) || !goes_on || !self.game.branches.is_empty()
        } else {
            is_usual_label(text) && !goes_on
        }
    }

    fn accept_number(&mut self, MoveNumber { branch, number, black }: MoveNumber<'_>) -> Result<(), String> {
        let old_label = branch.replace('.', "/");
        let is_new =
            !old_label.is_empty() && self.game.branches.last().is_none_or(|last| last.label != old_label);
        if let Some(label) = self.label.take().or(is_new.then_some(old_label)) {
            if self.game.main.plies.is_empty() {
                return Err("a branch comes before any move of the main line".to_owned());
            }
            let first_ply = self.ply_of(number).max(self.first_ply);
            self.game.branches.push(Branch { label, first_ply, variation: Variation::default() });
        } else if self.number_shift.is_none() {
            self.number_shift = Some((self.next_ply() / 2 + 1) as i64 - number as i64);
        }
        // A line that starts with Black's ply may lack its `--`, and a number may come again after a comment.
        let is_vague = self.last_number.replace(number) == Some(number) || self.variation().plies.is_empty();
        self.announced = if black { Some(Color::Black) } else { (!is_vague).then_some(Color::White) };
        Ok(())
    }

    fn accept_word(&mut self, word: &str, line: usize) -> Result<(), String> {
        match Word::read(word) {
            Word::Ply(ply) => return self.accept_ply(Ply { line, ..ply }),
            Word::Placeholder => self.announced = Some(Color::Black),
            Word::Result(result) => self.variation().result = Some(result.to_owned()),
            Word::Marks(marks) => {
                let ply = self.variation().plies.last_mut();
                ply.ok_or_else(|| format!("the mark `{}` follows no move", excerpt(word)))?.marks += &marks;
            }
            Word::Unknown(cause) => return Err(cause),
        }
        Ok(())
    }

    fn accept_ply(&mut self, ply: Ply) -> Result<(), String> {
        if let Some(result) = &self.variation().result {
            return Err(format!(
                "{} comes after the result {result}; a new game starts with its tags",
                ply.mv
            ));
        }
        let announced = self.announced.take();
        if let Some(branch) = self.game.branches.last_mut()
            && branch.variation.plies.is_empty()
        {
            branch.first_ply |= (announced == Some(Color::Black)) as u32;
        }
        let mover = Color::from_bit(self.next_ply());
        if announced == Some(!mover) {
            return Err(format!(
                "{} is written as {}'s ply, but {mover} is to move: a ply is missing",
                ply.mv, !mover
            ));
        }
        self.variation().plies.push(ply);
        Ok(())
    }
}

/// Whether `text` is like `4b1`, `4b1/5w1` or the older `49-1`.
fn is_usual_label(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || "wb/-".contains(c))
}
