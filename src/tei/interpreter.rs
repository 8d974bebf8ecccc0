//! Obeys lines one after another, with an engine of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::command::{Command, Request};
use super::go::Go;
use super::info::Output;
use super::notices::Notices;
use super::options::{Meter, Profile, Settings};
use crate::board::{Move, Rules};
use crate::engine::{Network, Stop};
use crate::game::Game;
use crate::theory;

/// The playtak bridge asks for a move after the opponent's last one, and fails if `bestmove --`
/// reaches it before the server's result does.
const WAIT_FOR_THE_RESULT: Duration = Duration::from_millis(500);

type NetworkSource = dyn FnMut(u8) -> Result<Network, String> + Send;

/// The engine's side of a TEI session. It needs no thread, and a search blocks its caller.
pub struct Interpreter {
    settings: Settings,
    /// The arguments of the last `position`. They are read at each `go`, since options may follow them.
    position: String,
    notices: Notices,
    network_source: Option<Box<NetworkSource>>,
    loaded_sizes: Vec<u8>,
}

/// The answer to a `go`, which the host sends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BestMove {
    /// Such as `bestmove c3`.
    pub line: String,
    /// How long to hold it back, unless the client stops the search first: `Duration::MAX` after `go infinite`.
    pub hold: Duration,
}

impl Default for Interpreter {
    fn default() -> Self {
        Self::new()
    }
}

impl Interpreter {
    /// An interpreter with every option at its default.
    pub fn new() -> Self {
        Self::with(Profile::default(), Box::new(|_, _| Ok(())))
    }

    pub(super) fn with(profile: Profile, meter: Box<Meter>) -> Self {
        Self {
            settings: Settings::new(profile, meter),
            position: "startpos".to_owned(),
            notices: Notices::default(),
            network_source: None,
            loaded_sizes: Vec::new(),
        }
    }

    /// Asks `source` for the network of each board size when that size is first played. Its error goes to
    /// the client, and it is asked again at the next search.
    pub fn set_network_source(&mut self, source: impl FnMut(u8) -> Result<Network, String> + Send + 'static) {
        self.network_source = Some(Box::new(source));
        self.loaded_sizes.clear();
    }

    /// Obeys one line, and gives `emit` each line of output but a `bestmove`, which is returned.
    /// `stop` ends a search. Bad input is answered with `info error`.
    pub fn obey(&mut self, line: &str, stop: &Stop, mut emit: impl FnMut(&str)) -> Option<BestMove> {
        let output = &mut Output::new(&mut emit);
        let request = Request::parse(line);
        if let Some(fault) = request.fault {
            output.error(fault);
        }
        let (name, outcome) = match request.command? {
            Command::SetOption(arguments) => ("setoption", self.set_option(arguments)),
            Command::NewGame(arguments) => ("teinewgame", self.new_game(arguments)),
            Command::Position(arguments) => ("position", self.set_position(arguments)),
            Command::Go(arguments) => return Some(self.go(&Go::parse(arguments), stop, output)),
            Command::Tei => {
                self.greet(output);
                return None;
            }
            Command::IsReady => {
                output.line("readyok");
                return None;
            }
            Command::Stop | Command::Quit => return None,
        };
        if let Err(cause) = outcome {
            output.error(format_args!("{name}: {cause}"));
        }
        None
    }

    fn greet(&self, output: &mut Output<'_>) {
        let version = env!("CARGO_PKG_VERSION");
        output.line("id name Waystone");
        output.line("id author the Waystone developers");
        output.line(&format!("id version {version}"));
        let komis: Vec<String> =
            (-Rules::MAX_HALF_KOMI..=Rules::MAX_HALF_KOMI).map(|k| k.to_string()).collect();
        output.line(&format!("size 3 4 5 6 7 8 halfkomi {}", komis.join(" ")));
        self.settings.declarations().for_each(|line| output.line(&line));
        output.line("teiok");
    }

    fn set_option(&mut self, arguments: &str) -> Result<(), String> {
        let (option, outcome) = self.settings.set(arguments);
        self.notices.record(option, &outcome);
        outcome
    }

    fn new_game(&mut self, arguments: &str) -> Result<(), String> {
        self.position = "startpos".to_owned();
        self.notices.new_game();
        self.settings.engine.new_game();
        let size = self.settings.terms.new_game(arguments)?;
        // Clients wait for `readyok` here, so the clock does not pay for the downloads.
        if self.settings.own_book
            && let Ok(game) = self.settings.terms.game(&self.position)
        {
            theory::shipped(&game.rules());
        }
        self.load_network(size)
    }

    fn set_position(&mut self, arguments: &str) -> Result<(), String> {
        arguments.clone_into(&mut self.position);
        self.settings.terms.game(arguments).map(drop)
    }

    fn load_network(&mut self, size: u8) -> Result<(), String> {
        if let Some(source) = &mut self.network_source
            && self.settings.wants_networks
            && !self.loaded_sizes.contains(&size)
        {
            self.settings.engine.add_network(source(size)?);
            self.loaded_sizes.push(size);
        }
        Ok(())
    }

    fn go(&mut self, go: &Go, stop: &Stop, output: &mut Output<'_>) -> BestMove {
        if let Some(fault) = &go.fault {
            output.error(format_args!("go: {fault}"));
        }
        let mut hold = Duration::ZERO;
        let best = match self.settings.terms.game(&self.position).map(|game| (game.outcome(), game)) {
            Ok((Some(outcome), game)) => {
                output.game_over(&game, outcome);
                hold = if go.has_clock() { WAIT_FOR_THE_RESULT } else { hold };
                None
            }
            // Match runners wait for ever for a missing `bestmove`, so even a fault in the search gets one.
            Ok((None, game)) => catch_unwind(AssertUnwindSafe(|| self.search(&game, go, stop, output)))
                .unwrap_or_else(|_| {
                    output.error("go: the search failed");
                    None
                }),
            Err(cause) => {
                output.error(format_args!("go: the position was refused: {cause}"));
                if self.settings.terms.are_refused() {
                    output.lone_notice(format_args!("Waystone cannot play this game: {cause}"));
                }
                None
            }
        };
        BestMove {
            line: best.map_or("bestmove --".to_owned(), |mv| format!("bestmove {mv}")),
            hold: if go.infinite { Duration::MAX } else { hold },
        }
    }

    fn search(&mut self, game: &Game, go: &Go, stop: &Stop, output: &mut Output<'_>) -> Option<Move> {
        let limits = go.limits(game.to_move());
        if let Some((mv, cause)) =
            limits.search_moves.iter().find_map(|&mv| Some((mv, game.position().check(mv).err()?)))
        {
            output.error(format_args!("go: {mv} in `searchmoves` is illegal: {cause}"));
        }
        let network_fault = self.prepare_network(&game.rules()).err();
        if let Some(fault) = &network_fault {
            output.error(format_args!("go: {fault}"));
        }
        output.notice = self.notices.take(network_fault);
        let numbered = self.settings.several_lines;
        let engine = &self.settings.engine;
        if self.settings.own_book
            && let Some(report) = engine.book_move(engine.style(), game, &limits)
        {
            output.report(game, &report, numbered);
            return report.best_move();
        }
        let mut last_sent = None;
        let report = self.settings.engine.search(game, &limits, stop, |report| {
            output.report(game, report, numbered);
            last_sent = Some((report.nodes, report.lines.clone()));
        });
        if last_sent.is_none_or(|(nodes, lines)| nodes != report.nodes || lines != report.lines) {
            output.report(game, &report, numbered);
        }
        report.best_move()
    }

    fn prepare_network(&mut self, rules: &Rules) -> Result<(), String> {
        self.load_network(rules.size())
            .map_err(|cause| format!("{cause}; the weaker classic evaluation is used"))?;
        self.settings
            .engine
            .check_network_fits(rules)
            .map_err(|cause| format!("EvalFile is not used: {cause}"))
    }
}
