//! Reviews whole games: what each position is worth, and what each move lost.
//!
//! Every position is a job of its own that starts from a cleared engine, so with a node limit the
//! result does not depend on the number of threads.

mod analyst;
mod assessment;
pub mod notes;
mod review;
mod tinues;

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rayon::prelude::*;

use analyst::Analyst;
pub use analyst::Effort;
pub use assessment::Assessment;
pub use review::{Judgement, Review, Verdict};

use crate::engine::Stop;
use crate::game::Game;

pub enum Progress {
    /// This many jobs are needed besides the one for each position.
    MoreJobs(usize),
    JobDone,
}

pub struct Annotator {
    pool: rayon::ThreadPool,
    /// One for each thread of the pool.
    analysts: Vec<Mutex<Analyst>>,
    on_progress: Box<dyn Fn(Progress) + Sync>,
}

impl Annotator {
    /// Once `stop` is set, reviews end quickly and are worthless.
    pub fn new(
        threads: usize,
        effort: Effort,
        stop: &Stop,
        on_progress: impl Fn(Progress) + Sync + 'static,
    ) -> Result<Self> {
        Ok(Self {
            pool: rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build()?,
            analysts: (0..threads)
                .map(|_| Analyst::new(effort, stop.clone()).map(Mutex::new))
                .collect::<Result<_>>()?,
            on_progress: Box::new(on_progress),
        })
    }

    /// Several games at once keep the threads busy.
    pub fn review(&self, games: &[&Game]) -> Vec<Review> {
        let jobs = jobs_where(games, |game| (0..=games[game].moves().len()).collect());
        let mut assessed = self.run(games, &jobs, |analyst, game, _| analyst.assess(game)).into_iter();
        let mut positions: Vec<Vec<Assessment>> =
            games.iter().map(|game| assessed.by_ref().take(game.moves().len() + 1).collect()).collect();
        self.extend_tinues(games, &mut positions);

        let jobs = jobs_where(games, |game| review::doubtful_plies(games[game], &positions[game]));
        (self.on_progress)(Progress::MoreJobs(jobs.len()));
        let alternatives = self.run(games, &jobs, |analyst, before, (game, ply)| {
            analyst.alternative(before, games[game].moves()[ply], &positions[game][ply])
        });
        let mut reviews: Vec<Review> =
            games.iter().zip(positions).map(|(game, positions)| Review::new(game, positions)).collect();
        for ((game, ply), alternative) in jobs.into_iter().zip(alternatives) {
            reviews[game].weigh(ply, alternative);
        }
        reviews
    }

    /// Follows each tinue back through the game, as far as the defender is proved to have been lost.
    fn extend_tinues(&self, games: &[&Game], positions: &mut [Vec<Assessment>]) {
        let mut tried = ahash::AHashSet::new();
        loop {
            games
                .iter()
                .zip(positions.iter_mut())
                .for_each(|(game, positions)| tinues::carry(game, positions));
            let mut jobs = jobs_where(games, |game| tinues::suspects(games[game], &positions[game]));
            jobs.retain(|&job| tried.insert(job));
            if jobs.is_empty() {
                return;
            }
            (self.on_progress)(Progress::MoreJobs(jobs.len()));
            let proofs = self.run(games, &jobs, |analyst, game, _| analyst.prove_lost(game));
            for ((game, ply), proof) in jobs.into_iter().zip(proofs) {
                if let Some(proof) = proof {
                    positions[game][ply] = proof;
                }
            }
        }
    }

    /// Does `work` on the position of each job, in parallel.
    fn run<T: Send>(
        &self,
        games: &[&Game],
        jobs: &[Job],
        work: impl Fn(&mut Analyst, &Game, Job) -> T + Sync,
    ) -> Vec<T> {
        let (analysts, on_progress) = (&self.analysts, &self.on_progress);
        let run_job = |&(game, ply): &Job| {
            let analyst = &analysts[rayon::current_thread_index().unwrap_or(0)];
            let mut analyst = analyst.lock().unwrap_or_else(PoisonError::into_inner);
            let result = work(&mut analyst, &games[game].truncated(ply), (game, ply));
            on_progress(Progress::JobDone);
            result
        };
        self.pool.install(|| jobs.par_iter().with_max_len(1).map(run_job).collect())
    }
}

/// The index of a game, and a number of plies from its start.
type Job = (usize, usize);

fn jobs_where(games: &[&Game], plies_of: impl Fn(usize) -> Vec<usize>) -> Vec<Job> {
    (0..games.len()).flat_map(|game| plies_of(game).into_iter().map(move |ply| (game, ply))).collect()
}
