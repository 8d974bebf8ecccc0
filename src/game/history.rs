//! A game's past: what takes its moves back, and the draws that it leads to.
//!
//! Two positions are the same if their Zobrist keys are: the same stacks, and the same side to move.

use ahash::AHashMap;

use super::Game;
use crate::board::{Color, DrawRule, Move, Outcome, Position, Surface};

const DRAWING_OCCURRENCE: usize = 3;
const DRAWING_IDLE_PLIES: usize = 50;
/// No proof goes this long without a placement or a crush, so a draw that is further off spoils none.
const IDLE_HORIZON: usize = 40;

/// Every step takes constant time, however long the game.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Before each move.
    steps: Vec<(Surface, Stretch)>,
    /// How often a spread has left each position. No other position can return.
    visits: AHashMap<u64, usize>,
    stretch: Stretch,
}

/// The plies since the last placement or crush, neither of which can be undone.
#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    plies: usize,
    /// The sum of the keys of its positions that have stood twice. XORed, those of a cycle would cancel.
    repeated: u64,
}

impl History {
    pub fn play(&mut self, position: &mut Position, mv: Move) {
        let (key, walls) = (position.key(), position.walls().count_ones());
        self.steps.push((position.play(mv), self.stretch));
        if mv.is_spread() {
            *self.visits.entry(key).or_default() += 1;
        }
        if !mv.is_spread() || position.walls().count_ones() < walls {
            self.stretch = Stretch::default();
            return;
        }
        self.stretch.plies += 1;
        if self.visits(position.key()) == 1 {
            self.stretch.repeated = self.stretch.repeated.wrapping_add(position.key());
        }
    }

    pub fn undo(&mut self, position: &mut Position, mv: Move) {
        let (before, stretch) = self.steps.pop().expect("a step for each move");
        position.undo(mv, before);
        self.stretch = stretch;
        if mv.is_spread() {
            self.visits.entry(position.key()).and_modify(|visits| *visits -= 1);
        }
    }

    fn visits(&self, key: u64) -> usize {
        self.visits.get(&key).copied().unwrap_or(0)
    }
}

impl Game {
    /// How often the current position has occurred, this time included.
    pub fn occurrences(&self) -> usize {
        self.history.visits(self.position.key()) + 1
    }

    /// Whether the current position stands for the third time or more, under [`DrawRule::Repetition`].
    ///
    /// Moves can still be played, since not every referee has that rule.
    pub fn is_drawn_by_repetition(&self) -> bool {
        self.counts_repetition() && self.occurrences() >= DRAWING_OCCURRENCE
    }

    /// Whether the game's [`DrawRule`] ends it here. Moves can still be played.
    pub fn is_drawn_by_rule(&self) -> bool {
        self.is_drawn_by_repetition() || self.plies_to_draw() == Some(0) && self.outcome().is_none()
    }

    /// The result on the board, or else a draw by the [`DrawRule`].
    pub fn result(&self) -> Option<Outcome> {
        self.outcome().or_else(|| self.is_drawn_by_rule().then_some(Outcome::Draw))
    }

    /// How many moves had been played when a position first stood for the third time, under
    /// [`DrawRule::Repetition`].
    pub fn first_repetition_draw(&self) -> Option<usize> {
        let mut counts = AHashMap::new();
        let is_third = |key| *counts.entry(key).and_modify(|n| *n += 1).or_insert(1) == DRAWING_OCCURRENCE;
        self.earlier_keys()
            .chain([self.position.key()])
            .position(is_third)
            .filter(|_| self.counts_repetition())
    }

    fn counts_repetition(&self) -> bool {
        self.position.rules().draw_rule() == DrawRule::Repetition
    }

    /// The key of the position before each move.
    pub(crate) fn earlier_keys(&self) -> impl Iterator<Item = u64> {
        self.history.steps.iter().map(|(before, _)| before.key())
    }

    /// Under the rule of fifty plies, how many are left.
    pub(crate) fn plies_to_draw(&self) -> Option<usize> {
        (!self.counts_repetition()).then(|| DRAWING_IDLE_PLIES.saturating_sub(self.history.stretch.plies))
    }

    /// Whether some position draws when it is next reached.
    pub(crate) fn has_repeated(&self) -> bool {
        self.counts_repetition() && self.history.stretch.repeated != 0
    }

    /// Whether the moves so far could spoil a proof that holds without them.
    pub(crate) fn is_near_draw(&self) -> bool {
        self.has_repeated() || self.plies_to_draw().is_some_and(|plies| plies < IDLE_HORIZON)
    }

    /// Whether the position with this key draws when it is reached, after standing `again` more times.
    pub(crate) fn repeats_to_draw(&self, key: u64, again: usize) -> bool {
        let stood = self.history.visits(key) + usize::from(key == self.position.key()) + again;
        self.counts_repetition() && stood + 1 >= DRAWING_OCCURRENCE
    }

    /// Whether `later`, which arises after `plies` more, is drawn by the rule. On the way it stood `again` times.
    pub(crate) fn draws_at(&self, later: &Position, plies: usize, again: usize) -> bool {
        match self.plies_to_draw() {
            None => self.repeats_to_draw(later.key(), again),
            Some(left) => plies >= left && self.is_idle_until(later) && later.outcome().is_none(),
        }
    }

    /// Tells apart the pasts that give `later`, after `plies` more, different futures.
    pub(crate) fn past_key(&self, later: &Position, plies: usize) -> u64 {
        match self.plies_to_draw() {
            _ if !self.is_idle_until(later) => 0,
            None => self.history.stretch.repeated,
            Some(left) => (left.saturating_sub(plies) as u64 + 1).wrapping_mul(0xd6e8_feb8_6659_fd93),
        }
    }

    /// Whether nothing is placed or crushed on the way to `later`.
    fn is_idle_until(&self, later: &Position) -> bool {
        let material = |position: &Position| {
            (Color::ALL.map(|color| position.reserve(color)), position.walls().count_ones())
        };
        material(later) == material(&self.position)
    }

    /// As if the position with this key had stood so many times.
    #[cfg(test)]
    pub(crate) fn having_seen(mut self, key: u64, times: usize) -> Self {
        self.history.visits.insert(key, times);
        self.history.stretch.repeated = if times > 1 { key } else { 0 };
        self
    }
}

#[cfg(test)]
mod tests {
    use crate::board::{Color, DrawRule, Outcome, Rules};
    use crate::game::Game;

    #[test]
    fn the_third_occurrence_draws_but_does_not_stop_play() {
        let mut game = Game::new(Rules::new(3).unwrap());
        game.play_moves("a1 c3 c3< a1> b3> b1< c3< a1> b3>").unwrap();
        assert_eq!((game.result(), game.first_repetition_draw()), (None, None));
        let before = game.clone();
        game.play_ptn("b1<").unwrap();
        assert!(before.has_repeated() && before.draws_at(game.position(), 1, 0));
        assert_eq!((game.result(), game.outcome(), game.occurrences()), (Some(Outcome::Draw), None, 3));
        game.play_ptn("b2").unwrap();
        assert_eq!(
            (game.result(), game.first_repetition_draw(), game.has_repeated()),
            (None, Some(10), false)
        );
        let undone = [(); 7].map(|()| game.undo().map(|_| game.occurrences()).unwrap());
        assert_eq!((undone, game.has_repeated()), ([3, 2, 2, 2, 2, 1, 1], false));
    }

    #[test]
    fn fifty_plies_draw_unless_a_crush_or_a_road_comes_first() {
        let tps = "1C,x3,2S/x5/2S,1,x3/1,1,x,1,1/x2,1,x2 1 9";
        let fifty = |rules: Rules| Ok(rules.with_draw_rule(DrawRule::FiftyPlies));
        let mut game = Game::from_tps_with(tps, fifty).unwrap();
        game.play_moves(&"a5- e5< a4+ d5> ".repeat(12)).unwrap();
        assert_eq!((game.result(), game.first_repetition_draw(), game.occurrences()), (None, None, 13));
        let ending = |moves: &str| {
            let mut game = game.clone();
            game.play_moves(moves).unwrap();
            game.result()
        };
        assert_eq!([ending("a5-"), ending("a5- e5<"), ending("a5- e4")], [None, Some(Outcome::Draw), None]);
        assert_eq!([ending("a5- e5< a4-"), ending("a5- e5< c1+")], [None, Some(Outcome::Road(Color::White))]);
    }
}
