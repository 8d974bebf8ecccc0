//! One game on the mock, under the real server's rules: no repetition rule, and a draw after 50 idle plies.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waystone::{Color, Game, Move, Opening, Rules};

use super::{OPPONENT, Seek};

pub struct Table {
    pub id: usize,
    pub bot_name: String,
    pub game: Game,
    pub result: Option<String>,
    pub to_bot: Vec<String>,
    bot: Color,
    seek: Seek,
    clocks: [Duration; 2],
    clocks_read: Instant,
    /// Whether it was the bot who asked.
    undo: Option<bool>,
    draw: Option<bool>,
}

impl Table {
    pub fn new(id: usize, bot_name: String, bot: Color, seek: Seek) -> Self {
        let [size, time, _, half_komi, stones, caps, ..] = seek.terms;
        let rules = Rules::new(size.into()).unwrap().with_half_komi(half_komi.into()).unwrap();
        let rules = if seek.is_double { rules.with_opening(Opening::DoubleBlackStack) } else { rules };
        // A game that our rules cannot hold must be resigned before its first move.
        let game = Game::new(rules.with_reserves([stones; 2], [caps; 2]).unwrap_or(rules));
        let (clocks, clocks_read) = ([Duration::from_secs(time.into()); 2], Instant::now());
        let (undo, draw) = (None, None);
        Self {
            id,
            bot_name,
            game,
            result: None,
            to_bot: Vec::new(),
            bot,
            seek,
            clocks,
            clocks_read,
            undo,
            draw,
        }
    }

    fn players(&self) -> [&str; 2] {
        if self.bot == Color::White { [&self.bot_name, OPPONENT] } else { [OPPONENT, &self.bot_name] }
    }

    pub fn start_line(&self, version: u32) -> String {
        let ([white, black], color) = (self.players(), self.bot.to_string().to_lowercase());
        format!("Game Start {} {white} vs {black} {color} {}", self.id, self.seek.fields(version, &[], &[]))
    }

    pub fn resume(&mut self, version: u32) -> Vec<String> {
        self.run_clock();
        let moves = self.game.moves().iter().map(|mv| format!("Game#{} {}", self.id, mv.to_wire()));
        let end = [self.clock_line(), "Message Your game is resumed".to_owned()];
        [self.start_line(version)].into_iter().chain(moves).chain(end).collect()
    }

    fn clock_line(&self) -> String {
        format!("Game#{} Timems {} {}", self.id, self.clocks[0].as_millis(), self.clocks[1].as_millis())
    }

    fn tell(&mut self, event: &str) {
        self.to_bot.push(format!("Game#{} {event}", self.id));
    }

    pub fn is_bots_turn(&self) -> bool {
        self.game.to_move() == self.bot
    }

    pub fn has_bot_lost_on_time(&self) -> bool {
        self.clocks[usize::from(self.bot == Color::Black)].is_zero()
    }

    pub fn set_bots_clock(&mut self, time: Duration) {
        self.run_clock();
        self.clocks[usize::from(self.bot == Color::Black)] = time;
    }

    pub fn run_clock(&mut self) {
        let (side, spent) = (self.game.moves().len() % 2, self.clocks_read.elapsed());
        self.clocks_read += spent;
        if !self.game.moves().is_empty() && self.result.is_none() {
            self.clocks[side] = self.clocks[side].saturating_sub(spent);
            if self.clocks[side].is_zero() {
                self.to_bot.push(self.clock_line());
                self.end(["0-1", "1-0"][side]);
            }
        }
    }

    fn end(&mut self, result: &str) {
        self.result = Some(result.to_owned());
        self.tell(&format!("Over {result}"));
    }

    fn loss_of(&self, bot: bool) -> &'static str {
        if bot == (self.bot == Color::White) { "0-1" } else { "1-0" }
    }

    pub fn abandon(&mut self) {
        self.result = Some(self.loss_of(false).to_owned());
        self.tell(&format!("Abandoned. {OPPONENT} quit"));
    }

    pub fn act(&mut self, by_bot: bool, command: &str) -> Result<(), String> {
        self.run_clock();
        match command {
            _ if self.result.is_some() => return Ok(()),
            "Resign" => self.end(self.loss_of(by_bot)),
            "GiveTime" => {
                self.clocks[usize::from(self.bot == Color::Black)] += Duration::from_secs(15);
                self.tell(&format!("GivenTime {} 15000", self.bot.to_string().to_lowercase()));
                self.to_bot.push(self.clock_line());
            }
            "OfferDraw" if self.draw == Some(!by_bot) => self.end("1/2-1/2"),
            "RequestUndo" if self.undo == Some(!by_bot) => {
                (self.undo, self.game) = (None, self.game.truncated(self.game.moves().len() - 1));
                self.to_bot.push(self.clock_line());
                self.tell("Undo");
            }
            "OfferDraw" | "RemoveDraw" | "RequestUndo" | "RemoveUndo" => {
                let request = if command.ends_with("Draw") { &mut self.draw } else { &mut self.undo };
                let [before, after] =
                    if command.starts_with("Remove") { [Some(by_bot), None] } else { [None, Some(by_bot)] };
                if *request == before {
                    *request = after;
                    self.to_bot.extend((!by_bot).then(|| format!("Game#{} {command}", self.id)));
                }
            }
            _ if by_bot != self.is_bots_turn() => return Err("Not your turn".to_owned()),
            _ => self.play(by_bot, Move::from_wire(command).map_err(|error| error.to_string())?)?,
        }
        Ok(())
    }

    fn play(&mut self, by_bot: bool, mv: Move) -> Result<(), String> {
        let (plies, [_, _, increment, .., bonus_move, bonus_time]) =
            (self.game.moves().len(), self.seek.terms);
        self.game.play(mv).map_err(|error| error.to_string())?;
        let number = plies as u32 / 2 + 1;
        let increment = if self.seek.is_scaled { increment * number } else { increment };
        let bonus = if number == bonus_move { bonus_time } else { 0 };
        self.clocks[plies % 2] += Duration::from_secs((increment + bonus).into());
        self.undo = None;
        self.to_bot.push(self.clock_line());
        if !by_bot {
            self.tell(&mv.to_wire());
        }
        let spreads = self.game.moves().iter().rev().take_while(|mv| mv.to_wire().starts_with('M')).count();
        match self.game.outcome() {
            Some(outcome) => self.end(&outcome.to_string()),
            None if spreads >= 50 => self.end("1/2-1/2"),
            None => {}
        }
        Ok(())
    }

    pub fn row(&self) -> Value {
        let notation: Vec<String> = self.game.moves().iter().map(|mv| mv.to_wire()).collect();
        let mut row = super::api::row(self.id as u64, self.players(), &notation.join(","));
        (row["result"], row["size"], row["komi"]) =
            (json!(self.result), json!(self.seek.terms[0]), json!(self.seek.terms[3]));
        row
    }
}
