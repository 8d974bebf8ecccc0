//! The engine as its callers see it: settings, and a search of any game.

pub mod bench;
mod errors;
mod network_file;
mod skill;
mod style;
#[cfg(test)]
mod tests;
mod tinue;
mod unsearched;
mod variety;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use errors::within;
pub use errors::{SettingError, SettingErrorKind};
use skill::Handicap;
pub use style::Style;

use crate::board::{Move, Rules, Zones};
use crate::cpu::{Cpu, Portable};
pub use crate::eval::network::{Network, NetworkError};
use crate::eval::network::{Weights, embedded};
pub use crate::eval::{Evaluation, Wdl};
use crate::eval::{Evaluator, RoadFeatures};
use crate::game::Game;
use crate::platform::{self, Instant};
use crate::search::{self, Parameters, Statistics, Task, ThreadData, TranspositionTable};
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
    /// For searches that bring none of their own.
    style: Style,
    move_overhead: Duration,
    evaluation: Evaluation,
    /// Used in place of the embedded ones, one for each size.
    networks: Vec<Arc<Network>>,
    seed: Option<u64>,
    /// Stands in for `seed` until the next game.
    game_seed: u64,
    cpu: Cpu,
    parameters: Parameters,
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
    pub(crate) const MAX_LINES: usize = Style::MAX_LINES;
    pub(crate) const DEFAULT_MOVE_OVERHEAD: Duration = Duration::from_millis(30);
    pub(crate) const FULL_SKILL: u8 = Style::FULL_SKILL;

    /// One thread, one line and full strength.
    pub fn new() -> Self {
        Self {
            table: TranspositionTable::new(Self::DEFAULT_HASH_MEGABYTES)
                .expect("memory for the default hash table"),
            hash_megabytes: Self::DEFAULT_HASH_MEGABYTES,
            statistics: Statistics::default(),
            threads: vec![ThreadData::default()],
            style: Style::default(),
            move_overhead: Self::DEFAULT_MOVE_OVERHEAD,
            evaluation: Evaluation::default(),
            networks: Vec::new(),
            seed: None,
            game_seed: platform::entropy(),
            cpu: Cpu::detect(),
            parameters: Parameters::default(),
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

    /// Sets [`Style::with_lines`] for [`Engine::search`].
    pub fn set_lines(&mut self, lines: usize) -> Result<(), SettingError> {
        self.style = self.style.with_lines(lines)?;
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

    /// Returns to the embedded networks, but for games of the size of the one in this file.
    pub fn set_network_file(&mut self, path: Option<&Path>) -> Result<(), SettingError> {
        let loaded = path.map(Weights::read).transpose()?;
        self.networks = Vec::from_iter(loaded.map(|weights| Arc::new(Network::new(&weights))));
        self.new_game();
        Ok(())
    }

    /// Uses `network` for games of its size, in place of the embedded one or one added earlier.
    /// WebAssembly builds embed none.
    pub fn add_network(&mut self, network: impl Into<Arc<Network>>) {
        let network = network.into();
        self.networks.retain(|other| other.size() != network.size());
        self.networks.push(network);
        self.forget();
    }

    /// Sets [`Style::with_variety`] for [`Engine::search`].
    pub fn set_variety(&mut self, variety: bool) {
        self.style = self.style.with_variety(variety);
    }

    /// Sets [`Style::with_skill`] for [`Engine::search`].
    pub fn set_skill(&mut self, skill: u8) -> Result<(), SettingError> {
        self.style = self.style.with_skill(skill)?;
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

    pub(crate) fn set_parameters(&mut self, parameters: Parameters) {
        self.parameters = parameters;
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
        on_iteration: impl FnMut(&Report),
    ) -> Report {
        self.search_with(self.style, game, limits, stop, on_iteration)
    }

    /// As [`Engine::search`], in this `style` whatever the engine is set to.
    pub fn search_with(
        &mut self,
        style: Style,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        mut on_iteration: impl FnMut(&Report),
    ) -> Report {
        self.run(style, game, limits, stop, Some(&mut on_iteration))
    }

    /// As `search_with`. Without a callback it spares the work of reporting each iteration.
    pub(crate) fn run(
        &mut self,
        style: Style,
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
        let handicap = Handicap::new(style.skill, seed, position);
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
        let varied = style.variety && style.lines == 1;
        let bias = |mv| match handicap {
            Some(handicap) => handicap.misjudgement(mv),
            None if varied => variety::root_noise(seed, position, mv),
            None => 0,
        };
        let task = Task {
            game,
            limits: narrowed.as_ref().unwrap_or(limits),
            stop,
            started,
            move_overhead: self.move_overhead,
            lines: style.lines,
            bias: &bias,
            candidates: handicap.map(|handicap| handicap.candidates()),
            network: network.as_ref(),
            cpu: self.cpu,
            parameters: &self.parameters,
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
            &RoadFeatures::of(Portable, position, previous),
            Zones::EVERYWHERE,
            &mut moves,
        );
        moves.sort_unstable();
        moves.into_iter().rev().map(|ranked| ranked.mv()).collect()
    }

    /// Refuses networks that games under these rules would not use.
    pub(crate) fn check_network_fits(&self, rules: &Rules) -> Result<(), SettingError> {
        let Some(size) = self.networks.last().map(|network| network.size()) else { return Ok(()) };
        if self.evaluation == Evaluation::Classic || self.own_network(rules).is_some() {
            return Ok(());
        }
        let message = format!("the network is for {size}x{size}, but the game is {0}x{0}", rules.size());
        Err(SettingError::new(SettingErrorKind::Network, message))
    }

    fn own_network(&self, rules: &Rules) -> Option<Arc<Network>> {
        self.networks.iter().find(|network| network.size() == rules.size()).cloned()
    }

    fn network_for(&self, rules: &Rules) -> Option<Arc<Network>> {
        if self.evaluation == Evaluation::Classic {
            return None;
        }
        self.own_network(rules).or_else(|| embedded::network(rules.size()))
    }
}
