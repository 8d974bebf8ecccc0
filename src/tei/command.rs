//! Tells which command a line holds.

use super::words::first_word;
use crate::notation::excerpt;

/// Longer lines are refused, so a transport need keep only one byte more than this.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A command, with its arguments still unread.
#[derive(Clone, Copy)]
pub enum Command<'a> {
    Tei,
    IsReady,
    SetOption(&'a str),
    NewGame(&'a str),
    Position(&'a str),
    Go(&'a str),
    Stop,
    Quit,
}

/// What a line asks for. It can hold both a fault and a command, or neither.
pub struct Request<'a> {
    pub first_word: &'a str,
    pub fault: Option<String>,
    pub command: Option<Command<'a>>,
}

impl<'a> Request<'a> {
    pub fn parse(line: &'a str) -> Self {
        // Windows shells put a byte order mark before piped text.
        let (first, mut rest) = first_word(line.trim_start_matches('\u{feff}'));
        let mut request = Self { first_word: first, fault: None, command: named(first, rest) };
        if line.len() > MAX_LINE_BYTES {
            request.fault = Some(format!("{}: a line may have {MAX_LINE_BYTES} bytes", excerpt(first)));
            // The former position must not be searched in place of this one, and every `go` gets an answer.
            request.command = match request.command {
                Some(Command::Position(_)) => Some(Command::Position("")),
                Some(Command::Go(_)) => Some(Command::Go("depth 1")),
                _ => None,
            };
        } else if request.command.is_none() && !first.is_empty() {
            request.fault = Some(format!("`{}` is not a command", excerpt(first)));
            // The protocol has unknown words skipped, and the rest of the line read.
            while request.command.is_none() && !rest.is_empty() {
                let (name, arguments) = first_word(rest);
                (request.command, rest) = (named(name, arguments), arguments);
            }
        }
        request
    }
}

fn named<'a>(name: &str, arguments: &'a str) -> Option<Command<'a>> {
    Some(match name {
        "tei" => Command::Tei,
        "isready" => Command::IsReady,
        "setoption" => Command::SetOption(arguments),
        "teinewgame" => Command::NewGame(arguments),
        "position" => Command::Position(arguments),
        "go" => Command::Go(arguments),
        "stop" => Command::Stop,
        "quit" => Command::Quit,
        _ => return None,
    })
}
