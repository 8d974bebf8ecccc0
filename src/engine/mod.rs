//! The engine as its callers see it: settings, and a search of any game.

pub mod bench;
mod errors;
mod full_strength;
mod skill;
#[cfg(test)]
mod tests;
mod tinue;
mod variety;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use errors::within;
pub use errors::{SettingError, SettingErrorKind};
use skill::Handicap;

use crate::board::{Move, Rules, Zones};
use crate::cpu::{Cpu, Portable};
pub use crate::eval::network::{Network, NetworkError};
use crate::eval::network::{Weights, embedded};
pub use crate::eval::{Evaluation, Wdl};
use crate::eval::{Evaluator, Outlook};
use crate::game::Game;
use crate::platform::{self, Instant};
use crate::search::{self, Statistics, Task, ThreadData, TranspositionTable};
pub use crate::search::{Clock, Limits, Line, Report, Score, Stop};

/// Searches games of any size. It keeps what it learns until [`Engine::new_game`].
///
/// ```
/// use waystone::{Engine, Game, Limits, Score, Stop};
///
/// let game = Game::from_tps("2,x2/2,x2/1,1,x 1 3", 0)?;
/// let report = Engine::new().search(&game, &Limits::depth(3), &Stop::new(), |_| {});
/// assert_eq!(report.best_move().unwrap().to_string(), "c1");
/// assert_eq!(report.lines[0].score, Score::Win(1));
/// # Ok::<(), waystone::GameError>(())
/// ```
pub struct Engine {
    table: TranspositionTable,
    hash_megabytes: usize,
    statistics: Statistics,
    threads: Vec<ThreadData>,
    lines: usize,
    move_overhead: Duration,
    evaluation: Evaluation,
    own_network: Option<Arc<Network>>,
    added_networks: Vec<Arc<Network>>,
    skill: u8,
    variety: bool,
    seed: Option<u64>,
    /// Stands in for `seed` until the next game.
    game_seed: u64,
    cpu: Cpu,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    pub(crate) const DEFAULT_HASH_MEGABYTES: usize = 32;
    pub(crate) const MAX_HASH_MEGABYTES: usize = 65_536;
    pub(crate) const MAX_THREADS: usize = 256;
    pub(crate) const MAX_LINES: usize = 256;
    pub(crate) const DEFAULT_MOVE_OVERHEAD: Duration = Duration::from_millis(30);
    pub(crate) const FULL_SKILL: u8 = 10;

    /// One thread, one line and full strength.
    pub fn new() -> Self {
        Self {
            table: TranspositionTable::new(Self::DEFAULT_HASH_MEGABYTES)
                .expect("memory for the default hash table"),
            hash_megabytes: Self::DEFAULT_HASH_MEGABYTES,
            statistics: Statistics::default(),
            threads: vec![ThreadData::default()],
            lines: 1,
            move_overhead: Self::DEFAULT_MOVE_OVERHEAD,
            evaluation: Evaluation::default(),
            own_network: None,
            added_networks: Vec::new(),
            skill: Self::FULL_SKILL,
            variety: false,
            seed: None,
            game_seed: platform::entropy(),
            cpu: Cpu::detect(),
        }
    }

    /// The size of the transposition table, from 1 to 65,536. A change empties it.
    pub fn set_hash_megabytes(&mut self, megabytes: usize) -> Result<(), SettingError> {
        if within("the hash size in MB", megabytes, Self::MAX_HASH_MEGABYTES)? != self.hash_megabytes {
            let refusal = || SettingError::out_of_memory(format!("a hash table of {megabytes} MB"));
            self.table = TranspositionTable::new(megabytes).ok_or_else(refusal)?;
            self.hash_megabytes = megabytes;
        }
        Ok(())
    }

    /// From 1 to 256, or only 1 in WebAssembly.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), SettingError> {
        let most = if platform::HAS_THREADS { Self::MAX_THREADS } else { 1 };
        let added = within("the number of threads", threads, most)?.saturating_sub(self.threads.len());
        if !ThreadData::fit_in_memory(added) {
            return Err(SettingError::out_of_memory(format!("{threads} threads")));
        }
        self.threads.resize_with(threads, ThreadData::default);
        Ok(())
    }

    /// How many best lines a search reports.
    pub fn set_lines(&mut self, lines: usize) -> Result<(), SettingError> {
        self.lines = within("the number of lines", lines, Self::MAX_LINES)?;
        Ok(())
    }

    /// Time kept back from the clock, for the delay between the engine and whoever keeps it.
    pub fn set_move_overhead(&mut self, overhead: Duration) {
        self.move_overhead = overhead;
    }

    /// Chooses between the networks and the hand-written evaluation.
    pub fn set_evaluation(&mut self, evaluation: Evaluation) {
        if evaluation != self.evaluation {
            self.evaluation = evaluation;
            self.new_game();
        }
    }

    /// Uses the network in this file for games of its size; `None` returns to the embedded ones.
    pub fn set_network_file(&mut self, path: Option<&Path>) -> Result<(), SettingError> {
        let loaded = path.map(Weights::read).transpose()?;
        self.own_network = loaded.map(|weights| Arc::new(Network::new(&weights)));
        self.new_game();
        Ok(())
    }

    /// Uses `network` for games of its size, in place of the embedded one or one added earlier.
    /// WebAssembly builds embed none.
    pub fn add_network(&mut self, network: impl Into<Arc<Network>>) {
        let network = network.into();
        self.added_networks.retain(|other| other.size() != network.size());
        self.added_networks.push(network);
        self.forget();
    }

    /// Varies the opening at full strength, by choosing at random among moves that are nearly as good.
    pub fn set_variety(&mut self, variety: bool) {
        self.variety = variety;
    }

    /// From 1 to 10, where 10 is full strength.
    pub fn set_skill(&mut self, skill: u8) -> Result<(), SettingError> {
        self.skill = within("the skill level", skill.into(), Self::FULL_SKILL.into())? as u8;
        Ok(())
    }

    /// Makes the choices of the lower skill levels and of variety repeatable; with `None` they differ in every game.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.seed = seed;
    }

    /// Turns the SIMD code off or on.
    pub(crate) fn set_portable(&mut self, portable: bool) {
        self.set_cpu(if portable { Cpu::Portable } else { Cpu::detect() });
    }

    /// Results are the same on every tier.
    pub(crate) fn set_cpu(&mut self, cpu: Cpu) {
        self.cpu = cpu;
    }

    /// Forgets earlier searches.
    pub fn new_game(&mut self) {
        self.game_seed = platform::entropy();
        self.forget();
    }

    fn forget(&mut self) {
        self.table.clear();
        self.statistics.clear();
        self.threads.iter_mut().for_each(ThreadData::clear);
    }

    /// Searches until a limit is reached, `stop` is set or the position is solved, and calls
    /// `on_iteration` after each depth. A finished game gives a report without lines.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        mut on_iteration: impl FnMut(&Report),
    ) -> Report {
        self.run(game, limits, stop, Some(&mut on_iteration))
    }

    /// As `search`. Without a callback it spares the work of reporting each iteration.
    pub(crate) fn run(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        on_iteration: Option<&mut dyn FnMut(&Report)>,
    ) -> Report {
        if game.outcome().is_some() {
            return Report::default();
        }
        let (started, position) = (Instant::now(), game.position());
        let (network, seed) = (self.network_for(&game.rules()), self.seed.unwrap_or(self.game_seed));
        let handicap = Handicap::new(self.skill, seed, position);
        if let Some(handicap) = handicap {
            self.forget();
            if limits.search_moves.is_empty()
                && let Some(report) = handicap.careless_turn(network.as_ref())
            {
                return report;
            }
        }
        let narrowed = handicap.map(|handicap| handicap.narrow(limits));
        let threads = if handicap.is_some() { 1 } else { self.threads.len() };
        let varied = self.variety && self.lines == 1;
        let bias = |mv| match handicap {
            Some(handicap) => handicap.misjudgement(mv),
            None if varied => variety::whim(seed, position, mv),
            None => 0,
        };
        let task = Task {
            position: game.position(),
            moves: game.moves(),
            earlier_keys: game.earlier_keys(),
            limits: narrowed.as_ref().unwrap_or(limits),
            stop,
            started,
            move_overhead: self.move_overhead,
            lines: self.lines,
            bias: &bias,
            candidates: handicap.map(|handicap| handicap.candidates()),
            network: network.as_ref(),
            cpu: self.cpu,
        };
        search::search(&task, &mut self.table, &self.statistics, &mut self.threads[..threads], on_iteration)
    }

    /// The moves of an unfinished game, as the policy ranks them before any search.
    pub(crate) fn moves_by_prior(&self, game: &Game) -> Vec<Move> {
        let (position, previous) = (game.position(), game.moves().last().copied().unwrap_or(Move::NONE));
        let (mut evaluator, mut moves) = (Evaluator::default(), Vec::new());
        evaluator.start(self.network_for(&game.rules()).as_ref(), 0);
        evaluator.rank(
            Portable,
            position,
            &Outlook::of(Portable, position, previous),
            Zones::EVERYWHERE,
            &mut moves,
        );
        moves.sort_unstable();
        moves.into_iter().rev().map(|ranked| ranked.mv()).collect()
    }

    /// Refuses a loaded network that games under these rules would not use.
    pub(crate) fn check_network_fits(&self, rules: &Rules) -> Result<(), SettingError> {
        match self.own_network.as_ref().map(|network| network.size()) {
            Some(size) if size != rules.size() => Err(SettingError::new(
                SettingErrorKind::Network,
                format!("the network is for {size}x{size}, but the game is {0}x{0}", rules.size()),
            )),
            _ => Ok(()),
        }
    }

    fn network_for(&self, rules: &Rules) -> Option<Arc<Network>> {
        if self.evaluation == Evaluation::Classic {
            return None;
        }
        let mut given = self.own_network.iter().chain(&self.added_networks);
        given
            .find(|network| network.size() == rules.size())
            .cloned()
            .or_else(|| embedded::network(rules.size()))
    }
}
