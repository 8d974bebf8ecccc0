//! The engine, on a thread of its own, so that a search never holds up a ping.

use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{future, thread};

use anyhow::{Context, Result};
use futures_util::FutureExt;
use tokio::sync::oneshot;

use super::outcome::Thought;
use crate::board::{Color, Move};
use crate::engine::{Clock, Stop};
use crate::game::Game;
use crate::play::{Duel, Referee};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Reply,
    WeighDraw,
    Ponder,
}

pub struct Job {
    pub work: Work,
    pub game_id: u64,
    pub game: Game,
    /// Ours.
    pub color: Color,
    pub level: u8,
    pub clock: Clock,
}

pub enum Answer {
    Move(Move, Thought),
    Draw { is_welcome: bool },
}

/// The job whose answer is wanted. Dropping it stops the engine.
struct Search {
    stop: Stop,
    answer: oneshot::Receiver<Option<Answer>>,
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop.stop();
    }
}

pub struct Thinker {
    jobs: Sender<(Job, Stop, oneshot::Sender<Option<Answer>>)>,
    search: Option<Search>,
}

impl Thinker {
    pub fn start(mut duel: Duel) -> Result<Self> {
        let (jobs, inbox) = mpsc::channel();
        let thinker = Self { jobs, search: None };
        duel.set_referee(Referee::Outside);
        thread::Builder::new().stack_size(16 << 20).spawn(move || {
            let mut game_id = None;
            for (job, stop, answer) in inbox {
                if game_id.replace(job.game_id) != Some(job.game_id) {
                    duel.new_game(job.game.clone(), !job.color);
                }
                let _ = answer.send(work(&mut duel, &job, &stop));
            }
        })?;
        Ok(thinker)
    }

    /// Drops the present job for this one, which must give its answer within `longest`.
    pub fn begin(&mut self, job: Job, longest: Option<Duration>) {
        let (stop, (sender, answer)) = (Stop::new(), oneshot::channel());
        self.search = Some(Search { stop: stop.clone(), answer });
        // If the thread has ended, `answer` says so.
        let _ = self.jobs.send((job, stop.clone(), sender));
        if let Some(timer) = longest.map(tokio::time::sleep) {
            tokio::spawn(timer.map(move |()| stop.stop()));
        }
    }

    pub fn cancel(&mut self) {
        self.search = None;
    }

    /// Waits for the end of the present job, and for ever if there is none.
    pub async fn answer(&mut self) -> Result<Option<Answer>> {
        let Some(search) = &mut self.search else { return future::pending().await };
        let answer = (&mut search.answer).await;
        self.search = None;
        answer.ok().context("the engine has stopped")
    }
}

fn work(duel: &mut Duel, job: &Job, stop: &Stop) -> Option<Answer> {
    // Ply by ply, so that the engine keeps what it knows through an undo or a reconnection.
    while !job.game.moves().starts_with(duel.game().moves()) {
        duel.undo_ply();
    }
    for &mv in &job.game.moves()[duel.game().moves().len()..] {
        duel.play(mv).expect("a move of a checked game");
    }
    duel.set_level(job.level).expect("a level that the operator allowed");
    match job.work {
        Work::Reply => {
            let mv = duel.reply(Some(job.clock), stop)?;
            let report = duel.last_report()?;
            let cp = report.lines.first()?.score.cp() * if job.color == Color::White { 1 } else { -1 };
            Some(Answer::Move(mv, Thought { cp, depth: report.depth, time: report.time, level: job.level }))
        }
        Work::WeighDraw => Some(Answer::Draw { is_welcome: duel.accepts_draw(stop) }),
        Work::Ponder => {
            duel.ponder(stop);
            None
        }
    }
}
