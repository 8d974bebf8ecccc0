//! The engine's side of a game: its level, its time, and what it thinks of a draw.

use std::time::Duration;

use super::error::PlayError;
use crate::board::{Color, Move};
use crate::engine::{Clock, Engine, Limits, Report, Stop, Style};
use crate::game::Game;

const FULL_STRENGTH_TIME: Duration = Duration::from_secs(2);
const HINT_TIME: Duration = Duration::from_secs(1);

const DRAW_OFFER_NODES: u64 = 50_000;
/// In thousandths, a draw is welcome when a loss is this much likelier than a win,
const DRAW_DEFICIT: u32 = 100;
/// or when a win is no likelier than this.
const HOPELESS: u32 = 50;

pub fn check_level(level: u8) -> Result<u8, PlayError> {
    if (1..=Engine::FULL_SKILL).contains(&level) { Ok(level) } else { Err(PlayError::Level) }
}

pub fn reply(engine: &mut Engine, level: u8, game: &Game, clock: Option<Clock>, stop: &Stop) -> Report {
    // The lower levels limit themselves, and a time would make them depend on the machine.
    let time = (clock.is_none() && level == Engine::FULL_SKILL).then_some(FULL_STRENGTH_TIME);
    let style =
        Style::default().with_variety(true).with_skill(level).expect("a level is checked when it is set");
    let limits = Limits { time, clock, ..Limits::default() };
    engine
        .book_move(style, game, &limits)
        .unwrap_or_else(|| engine.search_with(style, game, &limits, stop, |_| {}))
}

pub fn hint(engine: &mut Engine, game: &Game, stop: &Stop) -> Option<Move> {
    engine.search_with(Style::default(), game, &Limits::time(HINT_TIME), stop, |_| {}).best_move()
}

pub struct Opponent {
    /// Built at the first search, as many callers only ask about the rules.
    engine: Option<Engine>,
    level: u8,
    seed: Option<u64>,
    last_report: Option<Report>,
}

impl Opponent {
    pub fn new(level: u8) -> Result<Self, PlayError> {
        Ok(Self { engine: None, level: check_level(level)?, seed: None, last_report: None })
    }

    pub fn level(&self) -> u8 {
        self.level
    }

    pub fn set_level(&mut self, level: u8) -> Result<(), PlayError> {
        self.level = check_level(level)?;
        Ok(())
    }

    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.seed = seed;
        if let Some(engine) = &mut self.engine {
            engine.set_seed(seed);
        }
    }

    pub fn engine(&mut self) -> &mut Engine {
        self.engine.get_or_insert_with(|| {
            let mut engine = Engine::new();
            engine.set_seed(self.seed);
            engine
        })
    }

    pub fn forget(&mut self) {
        self.last_report = None;
        if let Some(engine) = &mut self.engine {
            engine.new_game();
        }
    }

    pub fn last_report(&self) -> Option<&Report> {
        self.last_report.as_ref()
    }

    pub fn reply(&mut self, game: &Game, clock: Option<Clock>, stop: &Stop) -> Option<Move> {
        let level = self.level;
        let report = reply(self.engine(), level, game, clock, stop);
        self.last_report.insert(report).best_move()
    }

    /// Searching the person's position fills the transposition table for every move they may make.
    pub fn ponder(&mut self, game: &Game, stop: &Stop) {
        if self.level == Engine::FULL_SKILL {
            self.search(game, &Limits::default(), stop);
        }
    }

    pub fn accepts_draw(&mut self, game: &Game, own: Color, stop: &Stop) -> bool {
        // Komi alone can put one side behind, which is no reason to end a game before it starts.
        if game.ply() < 2 * u32::from(game.rules().size()) {
            return false;
        }
        let report = self.search(game, &Limits::nodes(DRAW_OFFER_NODES), stop);
        report.lines.first().filter(|_| !stop.is_stopped()).is_some_and(|line| {
            let chances = if game.to_move() == own { line.wdl } else { line.wdl.flipped() };
            chances.loss >= chances.win + DRAW_DEFICIT || chances.win <= HOPELESS
        })
    }

    fn search(&mut self, game: &Game, limits: &Limits, stop: &Stop) -> Report {
        self.engine().search(game, limits, stop, |_| {})
    }
}
