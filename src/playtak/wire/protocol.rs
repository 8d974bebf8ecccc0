//! The lines of the protocol, in versions 2 to 4.
//!
//! Version 3 adds the scaled increment, and version 4 the opening. A server agrees to any version and then speaks
//! the newest that it has, so only the shape of a line tells which that is.

use std::fmt;
use std::time::Duration;

use crate::board::{Color, Move, Opening};
use crate::game::GameResult;
use crate::playtak::{Name, Terms};

const LONGEST_CHAT: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Two,
    Three,
    Four,
}

impl Version {
    /// As much of `terms` as this version can state.
    pub fn narrow(self, terms: Terms) -> Terms {
        Terms {
            scaled_increment: terms.scaled_increment && self >= Self::Three,
            opening: if self >= Self::Four { terms.opening } else { Opening::Swap },
            ..terms
        }
    }
}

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
    /// Of the line that listed it.
    pub version: Version,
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
    /// A player has added to the other's clock. A clock line follows.
    TimeGiven,
    UndoAsked,
    UndoWithdrawn,
    Undone,
    DrawOffered,
    DrawWithdrawn,
    Over(Option<GameResult>),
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
    /// `None` for a line that means nothing to us.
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
            ["Seek", "new", id, seeker, ref fields @ ..] => {
                Self::SeekAdded(id.parse().ok()?, listing(seeker.parse().ok()?, fields)?)
            }
            ["Game", "Start", id, white, "vs", black, color @ ("white" | "black"), ref fields @ ..] => {
                // Version 2 has eleven fields.
                let (clock, rest) = fields.split_at_checked(if fields.len() > 11 { 4 } else { 3 })?;
                Self::Start(Start {
                    id: id.parse().ok()?,
                    players: [white.parse().ok()?, black.parse().ok()?],
                    color: if color == "white" { Color::White } else { Color::Black },
                    terms: terms(clock, rest, rest.get(8))?,
                })
            }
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

fn listing(seeker: Name, fields: &[&str]) -> Option<Listing> {
    let at = fields.iter().position(|&word| matches!(word, "W" | "B" | "A"))?;
    let (clock, rest) = (&fields[..at], &fields[at + 1..]);
    let color = Color::ALL.into_iter().find(|&color| letter(Some(color)) == fields[at]);
    let opponent = rest.get(7).map(|&name| (name != "0").then(|| name.parse()).transpose())?.ok()?;
    let (version, opening) = match (clock.len(), rest.get(9)) {
        (3, _) => (Version::Two, None),
        (_, None) => (Version::Three, None),
        (_, opening) => (Version::Four, opening),
    };
    let seek = Seek { terms: terms(clock, rest, opening)?, color, opponent };
    Some(Listing { seeker, is_bot: rest.get(8) == Some(&"1"), seek, version })
}

fn letter(color: Option<Color>) -> &'static str {
    color.map_or("A", |color| ["W", "B"][color.index()])
}

/// `clock` has the size, the time, the increment and, from version 3, whether that is scaled.
fn terms(clock: &[&str], rest: &[&str], opening: Option<&&str>) -> Option<Terms> {
    let [size, time, increment] = clock.first_chunk()?.map(number);
    let [half_komi, stones, caps, unrated, tournament, bonus_move, bonus_time] =
        rest.first_chunk()?.map(number);
    Some(Terms {
        size: size?,
        half_komi: half_komi?,
        stones: stones?,
        caps: caps?,
        opening: *[Opening::Swap, Opening::DoubleBlackStack]
            .get(opening.map_or(Some(0), |code| code.parse().ok())?)?,
        time: time?,
        increment: increment?,
        scaled_increment: clock.get(3) == Some(&"1") && increment? > 0,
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
        ["GivenTime", ..] => GameEvent::TimeGiven,
        ["RequestUndo"] => GameEvent::UndoAsked,
        ["RemoveUndo"] => GameEvent::UndoWithdrawn,
        ["Undo"] => GameEvent::Undone,
        ["OfferDraw"] => GameEvent::DrawOffered,
        ["RemoveDraw"] => GameEvent::DrawWithdrawn,
        ["Over", result, ..] => GameEvent::Over(GameResult::parse(result)),
        ["Abandoned.", quitter, ..] => GameEvent::Abandoned(quitter.parse().ok()?),
        _ => return None,
    })
}

/// What the bot sends. Each displays as exactly one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Every server reads version 2, and misreads a version other than that and its own.
    Seek(Seek, Version),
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
            Self::Seek(Seek { terms, color, opponent }, version) => {
                let Terms { size, time, increment, half_komi, stones, caps, bonus_move, bonus_time, .. } =
                    terms;
                let is_double = terms.opening == Opening::DoubleBlackStack;
                let [scaled, unrated, tournament, opening] =
                    [terms.scaled_increment, terms.unrated, terms.tournament, is_double].map(u8::from);
                let since =
                    |first, field| if *version >= first { format!("{field} ") } else { String::new() };
                let (scaled, opening) = (since(Version::Three, scaled), since(Version::Four, opening));
                write!(
                    f,
                    "Seek {size} {time} {increment} {scaled}{} {half_komi} {stones} {caps} ",
                    letter(*color)
                )?;
                // Without the last space, the server would read the bonus move as an opponent's name.
                write!(f, "{unrated} {tournament} {bonus_move} {bonus_time} {opening}")?;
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
    fn a_seek_and_its_game_have_the_same_terms_in_every_version() {
        for (scaled, opening, told) in [
            ("", "", "600+10, unrated"),
            ("0 ", "", "600+10, unrated"),
            ("1 ", "", "600+10n, unrated"),
            ("1 ", "0 ", "600+10n, unrated"),
            ("0 ", "1 ", "600+10, double black stack, unrated"),
        ] {
            let (clock, rest) = (format!("6 600 10 {scaled}"), "4 31 2 1 0 35 300");
            let lines = [
                format!("Seek new 4 OtherBot {clock}B {rest} W 1 {opening}"),
                format!("Game Start 9 W vs OtherBot white {clock}{rest} 1 {opening}\r"),
            ];
            let [Some(Message::SeekAdded(_, listing)), Some(Message::Start(start))] =
                lines.map(|line| Message::parse(&line))
            else {
                panic!("{told}")
            };
            let Listing { seek, version, is_bot, .. } = listing;
            assert_eq!((seek.terms, is_bot), (start.terms, true));
            assert_eq!(seek.terms.to_string(), format!("6x6, komi 2, {told}"));
            assert_eq!(Command::Seek(seek, version).to_string(), format!("Seek {clock}B {rest} {opening}W"));
        }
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
