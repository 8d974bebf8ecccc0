//! The engine, on a thread of its own, so that a search never holds up a ping.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::outcome::Thought;
use crate::board::{Color, Move};
use crate::engine::{Clock, Stop};
use crate::game::Game;
use crate::play::{Duel, Referee};
use crate::playtak::wire::Ringer;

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

pub struct Thinker {
    jobs: Sender<(u64, Job, Stop)>,
    answers: Receiver<(u64, Answer)>,
    /// Of the only job whose answer is still wanted.
    serial: u64,
    stop: Stop,
    deadline: Option<Instant>,
}

impl Thinker {
    pub fn start(mut duel: Duel, ringer: Ringer) -> Result<Self> {
        let ((jobs, inbox), (outbox, answers)) = (mpsc::channel::<(u64, Job, Stop)>(), mpsc::channel());
        duel.set_referee(Referee::Outside);
        thread::Builder::new().stack_size(16 << 20).spawn(move || {
            let mut game_id = None;
            for (serial, job, stop) in inbox {
                if game_id.replace(job.game_id) != Some(job.game_id) {
                    duel.new_game(job.game.clone(), !job.color);
                }
                if let Some(answer) = work(&mut duel, &job, &stop) {
                    let _ = outbox.send((serial, answer));
                    ringer.ring();
                }
            }
        })?;
        Ok(Self { jobs, answers, serial: 0, stop: Stop::new(), deadline: None })
    }

    /// Drops the present job for this one, which must give its answer by `deadline`.
    pub fn begin(&mut self, job: Job, deadline: Option<Instant>) {
        self.cancel();
        (self.stop, self.deadline) = (Stop::new(), deadline);
        // If the thread has ended, `answer` says so.
        let _ = self.jobs.send((self.serial, job, self.stop.clone()));
    }

    pub fn cancel(&mut self) {
        self.stop.stop();
        (self.serial, self.deadline) = (self.serial + 1, None);
    }

    /// How soon `answer` must be called to keep the deadline.
    pub fn time_left(&self, now: Instant) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(now))
    }

    pub fn answer(&mut self, now: Instant) -> Result<Option<Answer>> {
        if self.deadline.take_if(|deadline| *deadline <= now).is_some() {
            self.stop.stop();
        }
        loop {
            match self.answers.try_recv() {
                Ok((serial, answer)) if serial == self.serial => return Ok(Some(answer)),
                Ok(_) => {}
                Err(TryRecvError::Empty) => return Ok(None),
                Err(TryRecvError::Disconnected) => bail!("the engine has stopped"),
            }
        }
    }
}

impl Drop for Thinker {
    fn drop(&mut self) {
        self.cancel();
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
