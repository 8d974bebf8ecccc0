//! The engine's side of a game: its level, its time, and what it thinks of a draw.

use std::time::Duration;

use super::Duel;
use crate::board::Move;
use crate::engine::{Clock, Engine, Limits, Report, Stop, Style};

const FULL_STRENGTH_TIME: Duration = Duration::from_secs(2);
const HINT_TIME: Duration = Duration::from_secs(1);

const DRAW_OFFER_NODES: u64 = 50_000;
/// In thousandths, a draw is welcome when a loss is this much likelier than a win,
const DRAW_DEFICIT: u32 = 100;
/// or when a win is no likelier than this.
const HOPELESS: u32 = 50;

impl Duel {
    /// For its settings, and for analysis. The level and variety apply only within [`Duel::reply`].
    pub fn engine_mut(&mut self) -> &mut Engine {
        self.engine.get_or_insert_with(|| {
            let mut engine = Engine::new();
            engine.set_seed(self.seed);
            engine
        })
    }

    /// The engine's move at its level, or `None` if the game is over. Without a clock, level 10
    /// takes two seconds, or none for a move of the shipped theory. Setting `stop` gives the best move so far.
    pub fn reply(&mut self, clock: Option<Clock>, stop: &Stop) -> Option<Move> {
        let report = self.on_own_engine(|duel, engine| duel.think(engine, clock, stop))?;
        self.last_report.insert(report).best_move()
    }

    /// The search behind the latest reply of this game.
    pub fn last_report(&self) -> Option<&Report> {
        self.last_report.as_ref()
    }

    /// The best move after a second at full strength, whatever the level.
    pub fn hint(&mut self, stop: &Stop) -> Option<Move> {
        self.on_own_engine(|duel, engine| duel.hint_with(engine, stop))
    }

    /// [`Duel::reply`] on the caller's engine, for a host that shares engines between games.
    pub fn reply_with(&self, engine: &mut Engine, clock: Option<Clock>, stop: &Stop) -> Option<Move> {
        // Otherwise a rematch would get the same choices as the game before.
        if self.game.moves().len() < 2 {
            engine.new_game();
        }
        self.think(engine, clock, stop)?.best_move()
    }

    /// [`Duel::hint`] on the caller's engine.
    pub fn hint_with(&self, engine: &mut Engine, stop: &Stop) -> Option<Move> {
        self.search(engine, Limits::time(HINT_TIME), stop)?.best_move()
    }

    /// Thinks on the person's time, until `stop` is set or the position is solved. It returns at once
    /// on the engine's turn, and below level 10.
    pub fn ponder(&mut self, stop: &Stop) {
        // Searching the person's position fills the transposition table for every move they may make.
        if self.level == Engine::FULL_SKILL && self.game.to_move() == self.person {
            self.on_own_engine(|duel, engine| duel.search(engine, Limits::default(), stop));
        }
    }

    /// Whether the engine would take a draw: after the opening, when a short search at full strength
    /// expects at most 45% of the points, or sees next to no chance of winning.
    pub fn accepts_draw(&mut self, stop: &Stop) -> bool {
        // Komi alone can put one side behind, which is no reason to end a game before it starts.
        if self.game.ply() < 2 * u32::from(self.game.rules().size()) {
            return false;
        }
        let report =
            self.on_own_engine(|duel, engine| duel.search(engine, Limits::nodes(DRAW_OFFER_NODES), stop));
        report.unwrap_or_default().lines.first().filter(|_| !stop.is_stopped()).is_some_and(|line| {
            let chances = if self.game.to_move() == self.person { line.wdl.flipped() } else { line.wdl };
            chances.loss >= chances.win + DRAW_DEFICIT || chances.win <= HOPELESS
        })
    }

    fn on_own_engine<T>(&mut self, work: impl FnOnce(&Self, &mut Engine) -> T) -> T {
        self.engine_mut();
        let mut engine = self.engine.take().expect("it has just been built");
        let answer = work(self, &mut engine);
        self.engine = Some(engine);
        answer
    }

    /// At the duel's level. `None` if the game is over.
    fn think(&self, engine: &mut Engine, clock: Option<Clock>, stop: &Stop) -> Option<Report> {
        // The lower levels limit themselves, and a time would make them depend on the machine.
        let time = (clock.is_none() && self.level == Engine::FULL_SKILL).then_some(FULL_STRENGTH_TIME);
        let style = Style::default().with_variety(true).with_skill(self.level).expect("a checked level");
        let (game, limits) = (&self.game, Limits { time, clock, ..Limits::default() });
        (!self.is_over()).then(|| {
            let known = engine.book_move(style, game, &limits);
            known.unwrap_or_else(|| engine.search_with(style, game, &limits, stop, |_| {}))
        })
    }

    /// At full strength. `None` if the game is over.
    fn search(&self, engine: &mut Engine, limits: Limits, stop: &Stop) -> Option<Report> {
        (!self.is_over()).then(|| engine.search_with(Style::default(), &self.game, &limits, stop, |_| {}))
    }
}
