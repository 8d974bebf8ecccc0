//! A match's games as PTN, written and read back. Only tags that PTN Ninja knows are used, so an ending
//! off the board is named in the last comment.

use anyhow::{Result, bail};

use super::entrant::Player;
use super::info::Info;
use super::played::{Ending, Fault, Played};
use crate::board::{Color, Symmetry};
use crate::files::hash;
use crate::game::Game;
use crate::notation::ptn::PtnGame;

/// The `Event` tag of every game that the runner writes starts with this.
pub const EVENT: &str = "Waystone match ";
const FROM_ROUND: &str = " from round ";

pub(super) fn event(fingerprint: u32, first_round: u64) -> String {
    let from = if first_round > 1 { format!("{FROM_ROUND}{first_round}") } else { String::new() };
    format!("{EVENT}{fingerprint:08x}{from}")
}

/// The fingerprint and the first round, if the match is one of ours.
pub fn parse_event(event: &str) -> Option<(u32, u64)> {
    let event = event.strip_prefix(EVENT)?;
    let (fingerprint, first_round) = event.split_once(FROM_ROUND).unwrap_or((event, "1"));
    Some((u32::from_str_radix(fingerprint, 16).ok()?, first_round.parse().ok()?))
}

/// A finished game of a file, ours or another runner's.
#[derive(Clone, Debug, Default)]
pub struct FinishedGame {
    pub event: String,
    /// Rounds 1 and 2 of an event are a pair, as are 3 and 4, and so on.
    pub round: Option<u64>,
    /// White and Black.
    pub players: [String; 2],
    /// The checksums of their files, if they were recorded.
    pub builds: Option<[u32; 2]>,
    pub setup: Option<Setup>,
    pub winner: Option<Color>,
    /// The loser's, if the game was forfeited.
    pub fault: Option<Fault>,
    /// Equal for repeats: games with the same players, rules, course and winner.
    pub digest: u64,
}

/// What format 2 of the `Site` tag adds, so that a match can be resumed from its file alone.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// The checksums of White's and Black's limits, arguments and options.
    pub settings: [u32; 2],
    /// The opening's place in the match, from 0, and its length.
    pub opening: usize,
    pub plies: usize,
}

/// Where a game stands in its match.
pub(super) struct Heading<'a> {
    pub event: &'a str,
    pub round: u64,
    pub opening: usize,
    pub players: [&'a Player; 2],
    pub controls: [String; 2],
}

pub(super) fn write(played: &Played, heading: &Heading) -> String {
    let Heading { event, round, opening, players: [white, black], controls } = heading;
    let mut record = played.game.to_ptn();
    let rules = std::mem::take(&mut record.tags);
    let now = jiff::Timestamp::now();
    let builds = format!("builds {:08x} vs {:08x}", white.build, black.build);
    let settings = format!("settings {:08x} vs {:08x}", white.settings, black.settings);
    let plies = played.game.moves().len() - played.notes.len();
    record.set_tag("Event", event);
    record.set_tag("Site", format!("{builds}; {settings}; opening {}; plies {plies}; format 2", opening + 1));
    record.set_tag("Round", round);
    record.set_tag("Date", now.strftime("%Y.%m.%d"));
    record.set_tag("Time", now.strftime("%H:%M:%S"));
    record.set_tag("Player1", &white.name);
    record.set_tag("Player2", &black.name);
    record.set_tag(
        "Clock",
        if controls[0] == controls[1] { controls[0].clone() } else { controls.join(" vs ") },
    );
    record.tags.extend(rules);
    for (ply, note) in record.main.plies.iter_mut().rev().zip(played.notes.iter().rev()) {
        ply.comments.push(comment(note));
    }
    if let Some(reason) = reason(&played.ending) {
        // The star keeps PTN Ninja from reading numbers in the text as an evaluation.
        record.main.add_comment(format!("*{}", reason.replace('{', "(")));
    }
    record.set_result(played.ending.result());
    record.to_string()
}

/// The round, the players and the result on one line.
pub(super) fn headline(heading: &Heading, ending: &Ending) -> String {
    let ([white, black], round) = (heading.players.map(|player| &player.name), heading.round);
    let reason = reason(ending).map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!("Round {round}, {white} - {black}: {}{reason}", ending.result())
}

fn comment(note: &Info) -> String {
    let depth = note.depth.map(|depth| format!("/{depth}")).unwrap_or_default();
    let score = note.cp.map(|cp| format!("{:+.2}{depth} ", f64::from(cp) / 100.0)).unwrap_or_default();
    let nodes = note.nodes.map(|nodes| format!("{nodes} nodes ")).unwrap_or_default();
    format!("{score}{nodes}{}ms", note.time.as_millis())
}

fn reason(ending: &Ending) -> Option<String> {
    Some(match ending {
        Ending::Board(_) => return None,
        Ending::Repetition => "Draw by third repetition".to_owned(),
        Ending::PlyLimit => "Draw at the ply limit".to_owned(),
        Ending::Adjudicated(Some(winner)) => format!("{winner} wins by adjudication"),
        Ending::Adjudicated(None) => "Draw by adjudication".to_owned(),
        Ending::Forfeit { loser, fault, detail } => format!("{}: {detail}", forfeit_text(*loser, *fault)),
    })
}

fn forfeit_text(loser: Color, fault: Fault) -> String {
    format!("{loser} forfeits by {}", fault.name())
}

/// `None` for a game that was not finished.
pub fn result(record: &PtnGame) -> Result<Option<FinishedGame>> {
    let event = record.tag("Event").unwrap_or_default().to_owned();
    // One of our games that has only the tag was cut short.
    let result = record.result().filter(|_| record.main.result.is_some() || !event.starts_with(EVENT));
    let termination = record.tag("Termination").unwrap_or_default();
    let winner = match result {
        Some(result) => result.winner(),
        // Racetrack gives no result at its ply limit, but counts a draw.
        None if termination.starts_with("Game terminated after") => None,
        None => return Ok(None),
    };
    let [Some(white), Some(black)] = record.players() else {
        bail!("line {}: the game needs a Player1 and a Player2 tag", record.line);
    };
    let comments = record.main.plies.last().map_or(&record.main.comments, |ply| &ply.comments);
    let is_named = |loser, fault| {
        let racetrack: &[&str] = match fault {
            Fault::Crash => &["crashed"],
            Fault::Stall => &[],
            Fault::IllegalMove => &["illegal move", "malformed move"],
            Fault::TimeLoss => &["on time"],
        };
        racetrack.iter().any(|words| termination.ends_with(words))
            || comments
                .iter()
                .any(|text| text.trim_start_matches('*').starts_with(&forfeit_text(loser, fault)))
    };
    let fault = winner.and_then(|winner| Fault::ALL.into_iter().find(|&fault| is_named(!winner, fault)));
    let round = record.tag("Round").and_then(|round| round.parse().ok());
    let players = [white, black].map(|name| name.replace(char::is_control, " "));
    let site: Vec<&str> = record.tag("Site").unwrap_or_default().split("; ").collect();
    let (builds, setup) = (checksums(site[0], "builds "), setup(&site));
    // A bare result from elsewhere says nothing of how the game went, so only a copy of it is a repeat.
    let is_bare = record.main.plies.is_empty() && !event.starts_with(EVENT);
    let occasion = is_bare.then(|| ["Event", "Round", "Date", "Time"].map(|name| record.tag(name)));
    let digest = hash((&players, winner, course(record, setup.map_or(0, |setup| setup.plies)), occasion));
    Ok(Some(FinishedGame { event, round, players, builds, setup, winner, fault, digest }))
}

/// Equal for games that leave their book in the same position and go on alike, in any mirror image.
fn course(record: &PtnGame, book_plies: usize) -> u64 {
    let moves = Vec::from_iter(record.main.plies.iter().map(|ply| ply.mv));
    let Ok(game) = Game::from_ptn(record) else { return hash(moves) };
    let (opening, size) = (game.truncated(book_plies), game.rules().size());
    let image = |symmetry: Symmetry| {
        let later = Vec::from_iter(moves.iter().skip(book_plies).map(|&mv| symmetry.apply(mv, size)));
        hash((opening.position().transformed(symmetry).key(), later))
    };
    Symmetry::ALL.into_iter().map(image).fold(u64::MAX, u64::min)
}

fn setup(site: &[&str]) -> Option<Setup> {
    let [_, settings, opening, plies, "format 2"] = site else { return None };
    let number = |field: &str, name| Some(field.strip_prefix(name)?.parse::<u32>().ok()? as usize);
    Some(Setup {
        settings: checksums(settings, "settings ")?,
        opening: number(opening, "opening ")?.checked_sub(1)?,
        plies: number(plies, "plies ")?,
    })
}

fn checksums(field: &str, name: &str) -> Option<[u32; 2]> {
    let (white, black) = field.strip_prefix(name)?.split_once(" vs ")?;
    Some([u32::from_str_radix(white, 16).ok()?, u32::from_str_radix(black, 16).ok()?])
}
