//! Obeys commands one after another, on the thread that owns the engine.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::Profile;
use super::go::Go;
use super::inbox::{Command, Inbox};
use super::info::Output;
use super::options::Settings;
use crate::board::{Move, Rules};
use crate::engine::Stop;
use crate::game::Game;

/// The playtak bridge asks for a move after the opponent's last one, and fails if `bestmove --`
/// reaches it before the server's result does.
const WAIT_FOR_THE_RESULT: Duration = Duration::from_millis(500);

pub struct Interpreter<'a> {
    settings: Settings,
    /// The arguments of the last `position`. They are read at each `go`, since options may follow them.
    position: String,
    inbox: &'a Inbox,
    output: Output,
}

impl<'a> Interpreter<'a> {
    pub fn new(profile: Profile, inbox: &'a Inbox, output: Output) -> Self {
        Self { settings: Settings::new(profile), position: "startpos".to_owned(), inbox, output }
    }

    pub fn run(mut self) {
        while let Some((command, overdue_readies)) = self.inbox.next() {
            (0..overdue_readies).for_each(|_| self.output.line("readyok"));
            if let Err(fault) = self.obey(command) {
                self.output.error(fault);
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Tei => self.greet(),
            Command::IsReady => self.output.line("readyok"),
            Command::SetOption(arguments) => {
                self.settings.set(&arguments).map_err(|cause| format!("setoption: {cause}"))?;
            }
            Command::NewGame(arguments) => {
                self.position = "startpos".to_owned();
                self.settings.engine.new_game();
                self.settings.terms.new_game(&arguments).map_err(|cause| format!("teinewgame: {cause}"))?;
            }
            Command::Position(arguments) => {
                self.position = arguments;
                self.settings.terms.game(&self.position).map_err(|cause| format!("position: {cause}"))?;
            }
            Command::Go(go, stop) => self.go(&go, &stop),
            Command::Fault(cause) => return Err(cause),
        }
        Ok(())
    }

    fn greet(&self) {
        let version = env!("CARGO_PKG_VERSION");
        self.output.line("id name Waystone");
        self.output.line("id author the Waystone developers");
        self.output.line(&format!("id version {version}"));
        let komis: Vec<String> =
            (-Rules::MAX_HALF_KOMI..=Rules::MAX_HALF_KOMI).map(|k| k.to_string()).collect();
        self.output.line(&format!("size 3 4 5 6 7 8 halfkomi {}", komis.join(" ")));
        self.settings.declarations().for_each(|line| self.output.line(&line));
        self.output.line("teiok");
    }

    fn go(&mut self, go: &Go, stop: &Stop) {
        if let Some(fault) = &go.fault {
            self.output.error(format_args!("go: {fault}"));
        }
        let best = match self.settings.terms.game(&self.position) {
            Ok(game) => self.answer(&game, go, stop),
            Err(cause) => {
                self.output.error(format_args!("go: the position was refused: {cause}"));
                None
            }
        };
        if go.infinite {
            self.inbox.hold(Duration::MAX);
        }
        self.output.line(&best.map_or("bestmove --".to_owned(), |mv| format!("bestmove {mv}")));
    }

    fn answer(&mut self, game: &Game, go: &Go, stop: &Stop) -> Option<Move> {
        if let Some(outcome) = game.outcome() {
            self.output.game_over(game, outcome);
            if go.has_clock() {
                self.inbox.hold(WAIT_FOR_THE_RESULT);
            }
            return None;
        }
        // Match runners wait for ever for a missing `bestmove`, so even a fault in the search gets one.
        catch_unwind(AssertUnwindSafe(|| self.search(game, go, stop))).unwrap_or_else(|_| {
            self.output.error("go: the search failed");
            None
        })
    }

    fn search(&mut self, game: &Game, go: &Go, stop: &Stop) -> Option<Move> {
        let limits = go.limits(game.to_move());
        if let Some((mv, cause)) =
            limits.search_moves.iter().find_map(|&mv| Some((mv, game.position().check(mv).err()?)))
        {
            self.output.error(format_args!("go: {mv} in `searchmoves` is illegal: {cause}"));
        }
        if let Err(cause) = self.settings.engine.check_network_fits(&game.rules()) {
            self.output.error(format_args!("go: EvalFile is not used: {cause}"));
        }
        let (output, numbered) = (&self.output, self.settings.several_lines);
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
}
