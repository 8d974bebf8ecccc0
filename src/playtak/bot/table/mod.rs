//! One game as the server conducts it: moves, clocks, undo and draw offers.
//!
//! Our lines and the opponent's cross on the way. The server's clock line, which follows each move
//! that it takes, tells on which side of our move an event fell.

#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::clock::{self, Lag};
use super::outcome::{self, Finished, Turn};
use super::thinker::{Answer, Job, Work};
use crate::board::{Color, Move};
use crate::game::{Game, GameResult};
use crate::playtak::Name;
use crate::playtak::wire::{Command, GameEvent, Start};

/// An undo takes back one ply, and a person needs time to ask for the second.
const PAUSE_AFTER_UNDO: Duration = Duration::from_secs(6);
/// Until our withdrawal arrives, the opponent can still undo, and a move of ours would meet another position.
const PAUSE_AFTER_WITHDRAWAL: Duration = Duration::from_secs(1);
const UNDO_PATIENCE: Duration = Duration::from_secs(5);
/// No clock runs before White's first move, so nothing else would end such a game.
const FIRST_MOVE_PATIENCE: Duration = Duration::from_secs(600);
/// With less on the clock, a search for the sake of a draw offer could lose the game.
const TIME_TO_WEIGH_A_DRAW: Duration = Duration::from_secs(3);
const MOST_REFUSED_MOVES: u32 = 3;

/// The opponent's request for an undo or a draw. Agreeing is the same line as asking, so an agreement
/// that arrives too late stands as a request of ours until we withdraw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Request {
    None,
    Made,
    Agreed(Instant),
    AgreedTooLate,
}

impl Request {
    fn lapse(&mut self) {
        *self = Self::left_behind(!matches!(self, Self::None | Self::Made));
    }

    fn left_behind(may_stand_as_ours: bool) -> Self {
        if may_stand_as_ours { Self::AgreedTooLate } else { Self::None }
    }
}

pub struct Table {
    start: Start,
    started: Timestamp,
    first_level: u8,
    pub level: u8,
    turns: Vec<Turn>,
    /// The game after `turns`, or why we cannot play it.
    game: Result<Game, String>,
    /// Changes whenever a search of the game as it was is no longer wanted.
    revision: u64,
    /// The moves that the server is sending again.
    replay: Option<Vec<Move>>,
    clocks: [Duration; 2],
    /// When `clocks` were right.
    turn_began: Instant,
    /// When we sent the last of `turns`, until the server confirms it.
    unconfirmed: Option<Instant>,
    /// The next clock line is for a gift of time, and confirms no move.
    is_time_given: bool,
    /// In a row.
    refused_moves: u32,
    has_resigned: bool,
    undo: Request,
    /// Those since our last move that no undo has used up. Any of them may stand as a request of ours.
    undo_agreements: u32,
    paused_until: Option<Instant>,
    draw: Request,
    has_agreed_to_draw: bool,
    /// The revision of the last offer, and whether it is welcome once that is known. A position is weighed
    /// once and to the end, or offers and withdrawals could restart our search until the clock ran out.
    draw_verdict: Option<(u64, Option<bool>)>,
}

impl Table {
    pub fn new(start: Start, level: u8, now: Instant) -> Self {
        Self {
            started: Timestamp::now(),
            first_level: level,
            level,
            turns: Vec::new(),
            game: start.terms.rules().map(Game::new).map_err(|error| error.to_string()),
            revision: 0,
            replay: None,
            clocks: [Duration::from_secs(start.terms.time.into()); 2],
            turn_began: now,
            unconfirmed: None,
            is_time_given: false,
            refused_moves: 0,
            has_resigned: false,
            undo: Request::None,
            undo_agreements: 0,
            paused_until: None,
            draw: Request::None,
            has_agreed_to_draw: false,
            draw_verdict: None,
            start,
        }
    }

    pub fn start(&self) -> &Start {
        &self.start
    }

    pub fn opponent(&self) -> &Name {
        &self.start.players[(!self.start.color).index()]
    }

    fn is_our_turn(&self) -> bool {
        self.turns.len() % 2 == self.start.color.index()
    }

    pub fn begin_replay(&mut self) {
        self.replay = Some(Vec::new());
    }

    pub fn on_disconnection(&mut self) {
        (self.replay, self.has_resigned, self.is_time_given) = (None, false, false);
        // A withdrawal may have been lost with the line, so it is sent again.
        self.undo = Request::left_behind(self.undo_agreements > 0);
        self.draw = Request::left_behind(self.has_agreed_to_draw);
    }

    /// Takes the server's list for the game. False if the server has not resumed it.
    pub fn end_replay(&mut self) -> bool {
        let Some(moves) = self.replay.take() else { return false };
        outcome::align(&mut self.turns, &moves);
        self.unconfirmed = None;
        self.rebuild();
        true
    }

    fn rebuild(&mut self) {
        self.revision += 1;
        if let Ok(game) = &mut self.game {
            *game = game.truncated(0);
            if let Err(error) = self.turns.iter().try_for_each(|turn| game.play(turn.mv)) {
                self.game = Err(error.to_string());
            }
        }
    }

    fn push(&mut self, turn: Turn) {
        self.turns.push(turn);
        self.rebuild();
    }

    /// Returns the round trip of our move, if this confirms it. The end of a game is for `finish`.
    pub fn hear(&mut self, event: &GameEvent, now: Instant) -> Option<Duration> {
        let us = self.start.color.index();
        match *event {
            GameEvent::Move(mv) => {
                self.undo.lapse();
                if let Some(moves) = &mut self.replay {
                    moves.push(mv);
                } else {
                    (self.unconfirmed, self.turn_began) = (None, now);
                    self.push(Turn { mv, thought: None, clock: Some(self.clocks[self.turns.len() % 2]) });
                }
            }
            GameEvent::Garbled => self.game = Err("the server sent a move that I cannot read".to_owned()),
            GameEvent::TimeGiven => self.is_time_given = true,
            GameEvent::Clocks(clocks) => {
                (self.clocks, self.turn_began) = (clocks, now);
                // An empty clock is the announcement of our loss on time.
                if !std::mem::take(&mut self.is_time_given) && self.replay.is_none() && !clocks[us].is_zero()
                {
                    let sent = self.unconfirmed.take()?;
                    (self.refused_moves, self.undo_agreements) = (0, 0);
                    self.turns.last_mut()?.clock = Some(clocks[us]);
                    return Some(now - sent);
                }
            }
            // A move cancels a request, and ours was on its way.
            GameEvent::UndoAsked if self.unconfirmed.is_some() && self.replay.is_none() => {}
            GameEvent::UndoAsked => self.undo = Request::Made,
            GameEvent::UndoWithdrawn => self.undo.lapse(),
            GameEvent::Undone => {
                self.undo_agreements = self.undo_agreements.saturating_sub(1);
                self.undo = Request::left_behind(self.undo_agreements > 0);
                if let Some(moves) = &mut self.replay {
                    moves.pop();
                } else {
                    self.turns.pop();
                    self.rebuild();
                    self.paused_until = None;
                    if self.is_our_turn() && !self.turns.is_empty() {
                        self.pause(PAUSE_AFTER_UNDO, now);
                    }
                }
            }
            GameEvent::DrawOffered => self.draw = Request::Made,
            GameEvent::DrawWithdrawn => self.draw.lapse(),
            GameEvent::Over(_) | GameEvent::Abandoned(_) => {}
        }
        None
    }

    fn pause(&mut self, longest: Duration, now: Instant) {
        let until = now + longest.min(self.clocks[self.start.color.index()] / 20);
        self.paused_until = self.paused_until.max(Some(until));
    }

    /// An undo that we were not waiting for may have crossed our move. Only the server's list tells
    /// which ply it took back.
    pub fn is_ambiguous(&self, event: &GameEvent) -> bool {
        *event == GameEvent::Undone
            && self.replay.is_none()
            && !matches!(self.undo, Request::Agreed(_))
            && !self.is_our_turn()
    }

    /// Whether a `NOK` was for our move. Then we see another game than the server, and must get its list.
    pub fn is_out_of_step(&mut self) -> bool {
        let is_ours = self.unconfirmed.is_some() && self.replay.is_none();
        self.refused_moves += u32::from(is_ours);
        if self.refused_moves >= MOST_REFUSED_MOVES {
            self.game = Err("the server refuses my moves".to_owned());
        }
        is_ours && self.game.is_ok()
    }

    /// What is to be sent without a search.
    pub fn act(&mut self, now: Instant) -> Vec<Command> {
        let (id, mut commands) = (self.start.id, Vec::new());
        if self.turns.is_empty() && !self.is_our_turn() && now - self.turn_began > FIRST_MOVE_PATIENCE {
            self.game = Err("no first move came".to_owned());
        }
        if let Err(reason) = &self.game {
            if !std::mem::replace(&mut self.has_resigned, true) {
                commands.extend([self.say(&format!("Sorry, I must resign: {reason}.")), Command::Resign(id)]);
            }
            return commands;
        }
        match self.undo {
            Request::Made if self.start.terms.is_friendly() => {
                self.undo = Request::Agreed(now);
                self.undo_agreements += 1;
                commands.push(Command::AgreeToUndo(id));
                if !self.is_our_turn() && self.turns.len() > 1 {
                    commands.push(self.say("That takes back my move. Ask again now to take back yours too."));
                }
            }
            Request::Made => {
                self.undo = Request::None;
                commands.push(self.say("Sorry, I only allow undo in unrated games."));
            }
            Request::Agreed(time) if now - time > UNDO_PATIENCE => self.undo = Request::AgreedTooLate,
            _ => {}
        }
        if self.undo == Request::AgreedTooLate {
            self.pause(PAUSE_AFTER_WITHDRAWAL, now);
        }
        if self.draw == Request::Made {
            let known = self.draw_verdict.filter(|&(revision, _)| revision == self.revision);
            let is_hurried = self.time_left(now) < TIME_TO_WEIGH_A_DRAW;
            match known.and_then(|(_, is_welcome)| is_welcome).or(is_hurried.then_some(false)) {
                Some(is_welcome) => commands.extend(self.take(Answer::Draw { is_welcome }, now)),
                None => self.draw_verdict = Some((self.revision, None)),
            }
        }
        for (request, withdrawal) in
            [(&mut self.undo, Command::WithdrawUndo(id)), (&mut self.draw, Command::WithdrawDraw(id))]
        {
            if *request == Request::AgreedTooLate {
                *request = Request::None;
                commands.push(withdrawal);
            }
        }
        commands
    }

    fn say(&self, text: &str) -> Command {
        Command::Tell(self.opponent().clone(), text.to_owned())
    }

    fn time_left(&self, now: Instant) -> Duration {
        let is_running = self.is_our_turn() && !self.turns.is_empty();
        let spent = if is_running { now - self.turn_began } else { Duration::ZERO };
        self.clocks[self.start.color.index()].saturating_sub(spent)
    }

    /// The search that should be running, and a number that changes when it must start again.
    pub fn work(&self, may_ponder: bool, now: Instant) -> Option<(Work, u64)> {
        // The server says when its draw rule ends the game, and until then our clock runs.
        let is_open = self.game.as_ref().is_ok_and(|game| game.outcome().is_none());
        let work = if !is_open || matches!(self.undo, Request::Agreed(_)) {
            None
        } else if self.draw_verdict == Some((self.revision, None)) {
            Some(Work::WeighDraw)
        } else if self.is_our_turn() {
            self.paused_until.is_none_or(|time| now >= time).then_some(Work::Reply)
        } else {
            may_ponder.then_some(Work::Ponder)
        };
        work.map(|work| (work, self.revision))
    }

    pub fn job(&self, work: Work, lag: &Lag, now: Instant) -> Option<Job> {
        let Start { id, color, terms, .. } = self.start;
        let clock = clock::budget(self.time_left(now), &terms, self.turns.len() as u32 / 2 + 1, lag);
        Some(Job { work, game_id: id, game: self.game.clone().ok()?, color, level: self.level, clock })
    }

    /// `answer` is to the search that `work` names.
    pub fn take(&mut self, answer: Answer, now: Instant) -> Option<Command> {
        match answer {
            Answer::Move(mv, thought) => {
                self.push(Turn { mv, thought: Some(thought), clock: None });
                (self.unconfirmed, self.paused_until) = (Some(now), None);
                Some(Command::Move(self.start.id, mv))
            }
            Answer::Draw { is_welcome } => {
                self.draw_verdict = Some((self.revision, Some(is_welcome)));
                (self.draw == Request::Made).then(|| self.answer_draw(is_welcome, now))
            }
        }
    }

    fn answer_draw(&mut self, is_welcome: bool, now: Instant) -> Command {
        if is_welcome {
            (self.draw, self.has_agreed_to_draw) = (Request::Agreed(now), true);
            Command::AgreeToDraw(self.start.id)
        } else {
            self.draw = Request::None;
            self.say("No draw, thank you: I would like to play on.")
        }
    }

    fn result_on_board(&self) -> Option<GameResult> {
        self.game.as_ref().ok()?.result().map(GameResult::Played)
    }

    /// The server has announced the result.
    pub fn finish(mut self, result: Option<GameResult>) -> Finished {
        self.end_replay();
        if self.unconfirmed.is_some() && (result.is_none() || self.result_on_board() != result) {
            self.turns.pop();
        }
        let remark = self.game.as_ref().err().map(|reason| format!("Waystone could not go on: {reason}"));
        self.close(result, remark)
    }

    pub fn abandon(self, quitter: &Name) -> Finished {
        let winner = if *quitter == self.start.players[0] { Color::Black } else { Color::White };
        Finished { remark: Some(format!("{quitter} quit")), ..self.finish(Some(GameResult::Awarded(winner))) }
    }

    /// The game ended while we were away. `stored` has its moves and result, if the site told us them.
    pub fn finish_unseen(mut self, stored: Option<(Vec<Move>, GameResult)>) -> Finished {
        if let Some((moves, result)) = stored {
            outcome::align(&mut self.turns, &moves);
            return self.close(Some(result), None);
        }
        let result = self.result_on_board();
        self.close(result, Some("The connection was down at the end of the game".to_owned()))
    }

    fn close(self, result: Option<GameResult>, remark: Option<String>) -> Finished {
        let Self { start, started, first_level: level, turns, .. } = self;
        Finished { start, started, level, turns, result, remark }
    }
}
