//! A match's games as PTN, written and read back. Only tags that PTN Ninja knows are used, so an ending
//! off the board is named in the last comment.

use std::io::Read;

use anyhow::{Result, anyhow};

use super::referee::{Ending, Fault, Note, Played};
use super::standings::GameResult;
use crate::board::Color;
use crate::notation::ptn::{PtnGame, Reader};

/// The `Event` tag of every game that the runner writes starts with this.
pub const EVENT: &str = "Waystone match ";
/// Their `Site` tag is this, and then the checksums of White's and Black's files.
const BUILDS: &str = "builds ";

pub(super) fn write(played: &Played, result: &GameResult, controls: &[String; 2]) -> String {
    let mut record = played.game.to_ptn();
    let rules = std::mem::take(&mut record.tags);
    let now = jiff::Timestamp::now();
    record.set_tag("Event", &result.event);
    if let Some([white, black]) = result.builds {
        record.set_tag("Site", format!("{BUILDS}{white:08x} vs {black:08x}"));
    }
    record.set_tag("Round", result.round.unwrap_or_default());
    record.set_tag("Date", now.strftime("%Y.%m.%d"));
    record.set_tag("Time", now.strftime("%H:%M:%S"));
    record.set_tag("Player1", &result.players[0]);
    record.set_tag("Player2", &result.players[1]);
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
    record.set_result(result_text(&played.ending));
    record.to_string()
}

/// The round, the players and the result on one line.
pub(super) fn headline(result: &GameResult, ending: &Ending) -> String {
    let ([white, black], round) = (&result.players, result.round.unwrap_or_default());
    let reason = reason(ending).map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!("Round {round}, {white} - {black}: {}{reason}", result_text(ending))
}

fn comment(note: &Note) -> String {
    let depth = note.depth.map(|depth| format!("/{depth}")).unwrap_or_default();
    let score = note.cp.map(|cp| format!("{:+.2}{depth} ", f64::from(cp) / 100.0)).unwrap_or_default();
    let nodes = note.nodes.map(|nodes| format!("{nodes} nodes ")).unwrap_or_default();
    format!("{score}{nodes}{}ms", note.time.as_millis())
}

fn result_text(ending: &Ending) -> String {
    match (ending, ending.winner()) {
        (Ending::Board(outcome), _) => outcome.to_string(),
        (_, Some(winner)) => ["1-0", "0-1"][winner.index()].to_owned(),
        (_, None) => "1/2-1/2".to_owned(),
    }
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

/// One game of a file.
pub enum Entry {
    /// Two copies of a game have the same digest.
    Finished {
        result: GameResult,
        digest: u64,
    },
    Unfinished,
    Broken(anyhow::Error),
}

/// The games of a file, ours or another runner's. An `Err` means that it cannot be read further.
pub fn read(source: impl Read) -> impl Iterator<Item = Result<Entry>> {
    Reader::new(source)
        .map(|entry| Ok(entry?.game.map_or_else(|error| Entry::Broken(error.into()), entry_of)))
}

fn entry_of(record: PtnGame) -> Entry {
    let event = record.tag("Event").unwrap_or_default().to_owned();
    // One of our games that has only the tag was cut short.
    let result = record.result().filter(|_| record.main.result.is_some() || !event.starts_with(EVENT));
    let termination = record.tag("Termination").unwrap_or_default();
    let winner = match result {
        Some(result) => result.winner(),
        // Racetrack gives no result at its ply limit, but counts a draw.
        None if termination.starts_with("Game terminated after") => None,
        None => return Entry::Unfinished,
    };
    let [Some(white), Some(black)] = ["Player1", "Player2"].map(|name| record.tag(name)) else {
        return Entry::Broken(anyhow!("line {}: the game needs a Player1 and a Player2 tag", record.line));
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
    let moves: Vec<_> = record.main.plies.iter().map(|ply| ply.mv).collect();
    let identity = (&event, round, &players, winner, record.tag("TPS"), moves);
    let digest = ahash::RandomState::with_seeds(1, 2, 3, 4).hash_one(identity);
    let builds = record.tag("Site").and_then(builds_in);
    Entry::Finished { result: GameResult { event, round, players, builds, winner, fault }, digest }
}

fn builds_in(site: &str) -> Option<[u32; 2]> {
    let (white, black) = site.strip_prefix(BUILDS)?.split_once(" vs ")?;
    Some([u32::from_str_radix(white, 16).ok()?, u32::from_str_radix(black, 16).ok()?])
}
