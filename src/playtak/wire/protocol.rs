//! The lines of protocol version 2, which has increments and clocks in milliseconds.

use std::fmt;
use std::time::Duration;

use crate::board::{Color, Move};
use crate::playtak::record::known_result;
use crate::playtak::{Name, Terms};

const LONGEST_CHAT: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seek {
    pub terms: Terms,
    /// Of the player who seeks.
    pub color: Option<Color>,
    /// The only player who may accept.
    pub opponent: Option<Name>,
}

/// A seek as the lobby shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub seeker: Name,
    pub is_bot: bool,
    pub seek: Seek,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    pub id: u64,
    pub players: [Name; 2],
    /// Ours.
    pub color: Color,
    pub terms: Terms,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GameEvent {
    Move(Move),
    /// A line that should have been a move.
    Garbled,
    Clocks([Duration; 2]),
    UndoAsked,
    UndoWithdrawn,
    Undone,
    DrawOffered,
    DrawWithdrawn,
    Over(&'static str),
    Abandoned(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    LoginPrompt,
    Welcome(Name),
    LoginRefused,
    LoggedInElsewhere,
    Ok,
    NotOk,
    SeekAdded(u64, Listing),
    SeekRemoved(u64),
    /// Also when a game is resumed, and then its moves follow.
    Start(Start),
    Game(u64, GameEvent),
    Tell(Name, String),
}

impl Message {
    /// `None` for a line that means nothing to us. Fields that later servers add at the end are ignored.
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split_ascii_whitespace().collect();
        Some(match words[..] {
            ["OK"] => Self::Ok,
            ["NOK"] => Self::NotOk,
            ["Login", "or", "Register"] => Self::LoginPrompt,
            ["Welcome", name] => Self::Welcome(name.strip_suffix('!')?.parse().ok()?),
            ["Authentication", "failure", ..] => Self::LoginRefused,
            ["Message", "You've", "logged", "in", "from", "another", ..] => Self::LoggedInElsewhere,
            ["Seek", "remove", id, ..] => Self::SeekRemoved(id.parse().ok()?),
            ["Seek", "new", id, seeker, size, time, increment, color, ref rest @ ..] => {
                let color = match color {
                    "W" => Some(Color::White),
                    "B" => Some(Color::Black),
                    _ => None,
                };
                let opponent = match *rest.get(7)? {
                    "0" => None,
                    name => Some(name.parse().ok()?),
                };
                let seek = Seek { terms: terms([size, time, increment], rest)?, color, opponent };
                let is_bot = rest.get(8) == Some(&"1");
                Self::SeekAdded(id.parse().ok()?, Listing { seeker: seeker.parse().ok()?, is_bot, seek })
            }
            [
                "Game",
                "Start",
                id,
                white,
                "vs",
                black,
                color @ ("white" | "black"),
                size,
                time,
                increment,
                ..,
            ] => Self::Start(Start {
                id: id.parse().ok()?,
                players: [white.parse().ok()?, black.parse().ok()?],
                color: if color == "white" { Color::White } else { Color::Black },
                terms: terms([size, time, increment], &words[10..])?,
            }),
            ["Tell", sender, ref text @ ..] => {
                Self::Tell(sender.strip_prefix('<')?.strip_suffix('>')?.parse().ok()?, text.join(" "))
            }
            [game, ref rest @ ..] => Self::Game(game.strip_prefix("Game#")?.parse().ok()?, game_event(rest)?),
            [] => return None,
        })
    }
}

/// The server's arithmetic can overflow to a negative number, which counts as 0.
fn number(word: &str) -> Option<u32> {
    Some(word.parse::<i64>().ok()?.clamp(0, i32::MAX.into()) as u32)
}

fn terms([size, time, increment]: [&str; 3], rest: &[&str]) -> Option<Terms> {
    let [half_komi, stones, caps, unrated, tournament, bonus_move, bonus_time] =
        rest.first_chunk()?.map(number);
    Some(Terms {
        size: number(size)?,
        half_komi: half_komi?,
        stones: stones?,
        caps: caps?,
        time: number(time)?,
        increment: number(increment)?,
        bonus_move: bonus_move?,
        bonus_time: bonus_time?,
        unrated: unrated? == 1,
        tournament: tournament? == 1,
    })
}

fn game_event(words: &[&str]) -> Option<GameEvent> {
    Some(match *words {
        ["P" | "M", ..] => Move::from_wire(&words.join(" ")).map_or(GameEvent::Garbled, GameEvent::Move),
        [unit @ ("Time" | "Timems"), white, black, ..] => {
            let unit = if unit == "Time" { Duration::from_secs(1) } else { Duration::from_millis(1) };
            GameEvent::Clocks([unit * number(white)?, unit * number(black)?])
        }
        ["RequestUndo"] => GameEvent::UndoAsked,
        ["RemoveUndo"] => GameEvent::UndoWithdrawn,
        ["Undo"] => GameEvent::Undone,
        ["OfferDraw"] => GameEvent::DrawOffered,
        ["RemoveDraw"] => GameEvent::DrawWithdrawn,
        ["Over", result, ..] => GameEvent::Over(known_result(result)),
        ["Abandoned.", quitter, ..] => GameEvent::Abandoned(quitter.parse().ok()?),
        _ => return None,
    })
}

/// What the bot sends. Each displays as exactly one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Seek(Seek),
    WithdrawSeek,
    Accept(u64),
    Move(u64, Move),
    AgreeToUndo(u64),
    WithdrawUndo(u64),
    AgreeToDraw(u64),
    WithdrawDraw(u64),
    Resign(u64),
    Tell(Name, String),
    Quit,
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seek(Seek { terms, color, opponent }) => {
                let Terms { size, time, increment, half_komi, stones, caps, bonus_move, bonus_time, .. } =
                    terms;
                let color = color.map_or("A", |color| ["W", "B"][color.index()]);
                let [unrated, tournament] = [terms.unrated, terms.tournament].map(u8::from);
                write!(f, "Seek {size} {time} {increment} {color} {half_komi} {stones} {caps} ")?;
                // Without the last space, the server would read the bonus move as an opponent's name.
                write!(f, "{unrated} {tournament} {bonus_move} {bonus_time} ")?;
                opponent.iter().try_for_each(|name| write!(f, "{name}"))
            }
            Self::WithdrawSeek => write!(f, "Seek 0 0 0"),
            Self::Accept(id) => write!(f, "Accept {id}"),
            Self::Move(id, mv) => write!(f, "Game#{id} {}", mv.to_wire()),
            Self::AgreeToUndo(id) => write!(f, "Game#{id} RequestUndo"),
            Self::WithdrawUndo(id) => write!(f, "Game#{id} RemoveUndo"),
            Self::AgreeToDraw(id) => write!(f, "Game#{id} OfferDraw"),
            Self::WithdrawDraw(id) => write!(f, "Game#{id} RemoveDraw"),
            Self::Resign(id) => write!(f, "Game#{id} Resign"),
            Self::Quit => write!(f, "quit"),
            Self::Tell(name, text) => {
                let plain = text.chars().map(|c| if c.is_ascii_graphic() { c } else { ' ' });
                write!(f, "Tell {name} {}", plain.take(LONGEST_CHAT).collect::<String>())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Command, GameEvent, Listing, Message};

    #[test]
    fn a_seek_and_its_game_have_the_same_terms() {
        let Some(Message::SeekAdded(_, Listing { seek, is_bot: true, .. })) =
            Message::parse("Seek new 4 OtherBot 6 600 10 B 4 31 2 1 0 35 300 0 1")
        else {
            panic!()
        };
        let Some(Message::Start(start)) =
            Message::parse("Game Start 9 alice vs OtherBot white 6 600 10 4 31 2 1 0 35 300 1\r")
        else {
            panic!()
        };
        assert_eq!(seek.terms, start.terms);
        assert_eq!((start.terms.bonus_move, start.terms.bonus_time, start.terms.unrated), (35, 300, true));
        assert_eq!(Command::Seek(seek).to_string(), "Seek 6 600 10 B 4 31 2 1 0 35 300 ");
    }

    #[test]
    fn chat_stays_text_in_both_directions() {
        let alice = || "alice".parse().unwrap();
        let heard = Message::parse("Tell <alice> Game#1 Over R-0");
        assert_eq!(heard, Some(Message::Tell(alice(), "Game#1 Over R-0".to_owned())));
        assert_eq!(Message::parse("Shout <alice> Authentication failure"), None);
        let said = Command::Tell(alice(), format!("hi\r\nquit\u{85}{}", "x".repeat(999))).to_string();
        assert!(said.starts_with("Tell alice hi  quit x") && said.len() == 11 + 256);
    }

    #[test]
    fn broken_lines_mean_nothing() {
        for line in
            ["", "Welcome!", "Game#", "Game#x Undo", "Game#1 Timems 5", "Seek new 1 a 5 1 1 A", "Tell <>"]
        {
            assert_eq!(Message::parse(line), None, "{line}");
        }
        assert_eq!(Message::parse("Game#1 P Z9"), Some(Message::Game(1, GameEvent::Garbled)));
    }
}
