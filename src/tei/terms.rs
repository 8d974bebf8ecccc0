//! The rules that a client has asked for, and the game that `position` describes under them.

use super::words::{first_word, split_at_word};
use crate::board::{Color, DrawRule, Opening, Rules, RulesError};
use crate::game::Game;
use crate::notation::excerpt;

/// For a client that never sends `teinewgame`.
const DEFAULT_SIZE: i64 = 6;

/// The ways in which clients set the number of stones, or of capstones. The most specific one counts.
#[derive(Default)]
pub struct Count {
    /// The playtak bridge sets this before `teinewgame`.
    pub lasting: Option<u32>,
    /// PTN Ninja sets these after `teinewgame`, and never restores them.
    pub this_game: Option<u32>,
    pub by_player: [Option<u32>; 2],
}

impl Count {
    fn or(&self, standard: u8) -> [u32; 2] {
        self.by_player.map(|own| own.or(self.this_game).or(self.lasting).unwrap_or(standard.into()))
    }
}

pub struct Terms {
    /// `None` after a refused `teinewgame`, so that no game is played on a board that was not meant.
    size: Option<i64>,
    half_komi: i64,
    /// The komi of `teinewgame size N halfkomi K`, which leaves the option alone.
    announced_half_komi: Option<i64>,
    pub stones: Count,
    pub caps: Count,
    pub double_black_stack: bool,
    pub no_swap: bool,
    pub draw_rule: DrawRule,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            size: Some(DEFAULT_SIZE),
            half_komi: 0,
            announced_half_komi: None,
            stones: Count::default(),
            caps: Count::default(),
            double_black_stack: false,
            no_swap: false,
            draw_rule: DrawRule::default(),
        }
    }
}

impl Terms {
    pub fn set_half_komi(&mut self, half_komi: i64) {
        (self.half_komi, self.announced_half_komi) = (half_komi, None);
    }

    /// Reads `N`, or `size N [halfkomi K]`. With no size, the last one stays. Returns the size.
    pub fn new_game(&mut self, arguments: &str) -> Result<u8, String> {
        for count in [&mut self.stones, &mut self.caps] {
            *count = Count { lasting: count.lasting, ..Count::default() };
        }
        let former_size = self.size.take();
        let words: Vec<&str> = arguments.split_whitespace().collect();
        let whole = |text: &str| {
            text.parse::<i64>().map_err(|_| format!("`{}` is not a whole number", excerpt(text)))
        };
        let named = |name: &str| {
            let value = |index: usize| whole(words.get(index + 1).ok_or(format!("`{name}` needs a number"))?);
            words.iter().position(|&word| word == name).map(value).transpose()
        };
        let (size, half_komi) = match (named("size")?, words.first()) {
            (Some(size), _) => (size, named("halfkomi")?.or(Some(0))),
            (None, None | Some(&"halfkomi")) => (former_size.unwrap_or(DEFAULT_SIZE), named("halfkomi")?),
            (None, Some(size)) => (whole(size)?, named("halfkomi")?),
        };
        let rules = Rules::new(size).and_then(|rules| rules.with_half_komi(half_komi.unwrap_or(0)));
        let rules = rules.map_err(|error| error.to_string())?;
        (self.size, self.announced_half_komi) = (Some(size), half_komi);
        Ok(rules.size())
    }

    /// Whether no game can be played under these terms, whatever its position.
    pub fn are_refused(&self) -> bool {
        self.game("startpos").is_err()
    }

    fn applied_to(&self, standard: Rules) -> Result<Rules, RulesError> {
        let opening = match (self.double_black_stack, self.no_swap) {
            (true, _) => Opening::DoubleBlackStack,
            (false, true) => Opening::NoSwap,
            (false, false) => Opening::Swap,
        };
        let reserve = standard.reserve(Color::White);
        standard
            .with_opening(opening)
            .with_draw_rule(self.draw_rule)
            .with_half_komi(self.announced_half_komi.unwrap_or(self.half_komi))?
            .with_reserves(self.stones.or(reserve.stones), self.caps.or(reserve.caps))
    }

    /// Reads the arguments of `position`. A TPS brings its own size, as PTN Ninja's can be stale.
    pub fn game(&self, arguments: &str) -> Result<Game, String> {
        let (start, moves) = split_at_word(arguments, "moves");
        let game = match first_word(start) {
            ("startpos", "") => {
                let size = self.size.ok_or("there is no board size, since `teinewgame` was refused")?;
                Rules::new(size).and_then(|rules| self.applied_to(rules)).map(Game::new).map_err(Into::into)
            }
            ("tps", tps) => Game::from_tps_with(tps, |rules| self.applied_to(rules)),
            _ => return Err("expected `startpos` or `tps` and a TPS, then `moves` and any moves".to_owned()),
        };
        let mut game = game.map_err(|error| error.to_string())?;
        for (index, mv) in moves.split_whitespace().enumerate() {
            game.play_ptn(mv).map_err(|error| format!("ply {} of the list: {error}", index + 1))?;
        }
        Ok(game)
    }
}
