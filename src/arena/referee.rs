//! Plays one game between two engines, keeps their clocks and decides how it ends.

use std::fmt::Write;
use std::time::Duration;

use super::adjudication::{DrawAdjudication, WinAdjudication};
use super::client::{Client, Failure};
use super::entrant::Entrant;
use super::info::Info;
use super::played::{Ending, Fault, Played};
use crate::board::{Color, Rules};
use crate::engine::Clock;
use crate::game::Game;

/// An answer this long past the clock and its margin is a time loss; a later one is not waited for.
const GRACE: Duration = Duration::from_secs(1);

/// What every game of a match is played under.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub rules: Rules,
    /// A game this long is a draw.
    pub max_plies: usize,
    /// How long an answer may take when no clock is running.
    pub timeout: Duration,
    pub win_rule: Option<WinAdjudication>,
    pub draw_rule: Option<DrawAdjudication>,
}

impl Conditions {
    pub fn new(rules: Rules) -> Self {
        Self { rules, max_plies: 1000, timeout: Duration::from_secs(30), win_rule: None, draw_rule: None }
    }
}

/// `None` if the match was stopped, which is nobody's fault.
pub fn forfeit_by(loser: Color, failure: &Failure) -> Option<Ending> {
    let fault = match failure {
        Failure::Crash(_) => Fault::Crash,
        Failure::Stall(..) => Fault::Stall,
        Failure::Stopped => return None,
    };
    Some(Ending::Forfeit { loser, fault, detail: failure.to_string() })
}

/// Plays on from `game`. `clients` holds White's and then Black's, or one that plays both sides.
/// Returns `None` if the match is stopped first.
pub fn play(
    mut game: Game,
    entrants: [&Entrant; 2],
    clients: &mut [&mut Client],
    conditions: &Conditions,
) -> Option<Played> {
    let mut notes = Vec::new();
    for (client, color) in clients.iter_mut().zip(Color::ALL) {
        if let Err(failure) = client.new_game() {
            return Some(Played { game, notes, ending: forfeit_by(color, &failure)? });
        }
    }
    let mut clocks = entrants.map(|entrant| entrant.clock);
    let mut position = position_command(&game);
    let ending = loop {
        if let Some(ending) = ending_by_rule(&game, &notes, conditions) {
            break ending;
        }
        let mover = game.to_move();
        let (entrant, side) = (entrants[mover.index()], mover.index());
        let commands = format!("{position}\ngo{}{}", clock_words(clocks, mover), entrant.fixed_limits());
        let unclocked = conditions.timeout + entrant.move_time.unwrap_or_default();
        let patience = clocks[side].map_or(unclocked, |clock| clock.remaining + entrant.time_margin + GRACE);
        let (text, mut info) = match clients[side % clients.len()].think(&commands, patience) {
            Ok(answer) => answer,
            Err(failure) => break forfeit_by(mover, &failure)?,
        };
        let forfeit = |fault, detail| Ending::Forfeit { loser: mover, fault, detail };
        if let Some((clock, first)) = clocks[side].as_mut().zip(entrant.clock) {
            if info.time > clock.remaining + entrant.time_margin {
                break forfeit(Fault::TimeLoss, format!("{:.1?} late", info.time - clock.remaining));
            }
            *clock = after_move(*clock, info.time, first);
        }
        match game.play_ptn(&text) {
            Ok(mv) => _ = write!(position, " {mv}"),
            Err(error) => break forfeit(Fault::IllegalMove, error.to_string()),
        }
        info.cp = info.cp.map(|cp| if mover == Color::White { cp } else { -cp });
        notes.push(info);
    };
    Some(Played { game, notes, ending })
}

fn ending_by_rule(game: &Game, notes: &[Info], conditions: &Conditions) -> Option<Ending> {
    if let Some(outcome) = game.outcome() {
        Some(Ending::Board(outcome))
    } else if game.is_drawn_by_repetition() {
        Some(Ending::Repetition)
    } else if game.moves().len() >= conditions.max_plies {
        Some(Ending::PlyLimit)
    } else {
        let winner = conditions.win_rule.and_then(|rule| rule.winner(notes));
        let is_level = conditions.draw_rule.is_some_and(|rule| rule.applies(game.ply(), notes));
        (winner.is_some() || is_level).then_some(Ending::Adjudicated(winner))
    }
}

/// When the moves of a period are made, the time of `first`, the clock at the start, is added again.
fn after_move(clock: Clock, spent: Duration, first: Clock) -> Clock {
    let remaining = clock.remaining.saturating_sub(spent) + clock.increment;
    match clock.moves_to_go {
        Some(1) => Clock { remaining: remaining + first.remaining, ..first },
        moves => Clock { remaining, moves_to_go: moves.map(|moves| moves - 1), ..clock },
    }
}

/// Some engines need the word `moves` even before an empty list, and some cannot read a TPS.
fn position_command(game: &Game) -> String {
    let tps = game.truncated(0).tps();
    let start =
        if tps == Game::new(game.rules()).tps() { "startpos".to_owned() } else { format!("tps {tps}") };
    game.moves().iter().fold(format!("position {start} moves"), |text, mv| format!("{text} {mv}"))
}

fn clock_words(clocks: [Option<Clock>; 2], mover: Color) -> String {
    let Some(own) = clocks[mover.index()] else { return String::new() };
    // Engines expect both clocks, so an opponent without one is shown with the mover's.
    let [white, black] = clocks.map(|clock| clock.unwrap_or(own));
    let [wtime, btime, winc, binc] =
        [white.remaining, black.remaining, white.increment, black.increment].map(|time| time.as_millis());
    let period = own.moves_to_go.map(|moves| format!(" movestogo {moves}")).unwrap_or_default();
    format!(" wtime {wtime} btime {btime} winc {winc} binc {binc}{period}")
}
