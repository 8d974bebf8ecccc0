//! Reviews games on several threads, with a progress bar.

use anyhow::Result;
use indicatif::ProgressBar;

use super::journal::Journal;
use crate::cli::common::progress_bar;
use crate::cli::workers::Workers;
use crate::engine::Stop;
use crate::game::Game;
use crate::review::analyst::Analyst;
use crate::review::{Draft, Effort, Review};

/// Games are reviewed together until they give each thread this many positions.
const POSITIONS_PER_THREAD: usize = 32;

pub struct Reviewer {
    workers: Workers,
    effort: Effort,
    stop: Stop,
    /// Its length counts one first look at each position; the reviewer adds the further looks.
    pub bar: ProgressBar,
}

/// `None` if `stop` was set.
pub fn review_on_all_cores(game: &Game, effort: Effort, stop: &Stop) -> Result<Option<Review>> {
    let reviewer = Reviewer::new(None, effort, stop)?;
    reviewer.bar.set_length(game.moves().len() as u64 + 1);
    let reviews = reviewer.review(&[game], &mut Journal::open(None, None, effort)?, false)?;
    Ok(reviews.and_then(|mut reviews| reviews.pop()))
}

impl Reviewer {
    pub fn new(threads: Option<u16>, effort: Effort, stop: &Stop) -> Result<Self> {
        Ok(Self {
            workers: Workers::new(threads)?,
            effort,
            stop: stop.clone(),
            bar: progress_bar(0, "searches"),
        })
    }

    pub fn batch_positions(&self) -> usize {
        self.workers.threads() * POSITIONS_PER_THREAD
    }

    /// Takes what it can from the journal, and if `keeps` adds the rest to it. `None` once stopped.
    pub fn review(&self, games: &[&Game], journal: &mut Journal, keeps: bool) -> Result<Option<Vec<Review>>> {
        let mut drafts: Vec<Draft<'_>> = games.iter().map(|game| Draft::new(game, self.effort)).collect();
        let mut is_restored = Vec::new();
        for (game, draft) in games.iter().zip(&mut drafts) {
            is_restored.push(journal.find(game)?.is_some_and(|saved| draft.restore(&saved)));
            self.bar.dec_length(game.moves().len() as u64 + 1);
        }
        let mut open: Vec<usize> = (0..games.len()).collect();
        loop {
            let mut jobs = Vec::new();
            for index in std::mem::take(&mut open) {
                let questions = drafts[index].questions();
                if !questions.is_empty() {
                    open.push(index);
                    jobs.extend(questions.into_iter().map(|question| (index, question)));
                } else if !is_restored[index] {
                    journal.add(games[index], &drafts[index].save(), keeps)?;
                }
            }
            if jobs.is_empty() {
                break;
            }
            self.bar.inc_length(jobs.len() as u64);
            let answers = self.workers.map(&jobs, |engine, &(index, question)| {
                let answer = drafts[index].answer(question, &mut Analyst::new(engine, &self.stop));
                self.bar.inc(1);
                answer
            });
            if self.stop.is_stopped() {
                return Ok(None);
            }
            for ((index, question), answer) in jobs.into_iter().zip(answers) {
                drafts[index].record(question, answer);
            }
        }
        Ok((!self.stop.is_stopped()).then(|| drafts.into_iter().map(Draft::review).collect()))
    }
}
