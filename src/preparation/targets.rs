//! Ranks an opponent's habits by what we can expect to gain from each.

use std::collections::BTreeSet;

use ahash::{AHashMap, AHashSet};
use anyhow::Result;

use super::habits::Habits;
use crate::board::{Color, Move};
use crate::explorer::{Key, Verdict};
use crate::game::Game;

/// A smaller loss is as likely to be the noise of two searches, unless it leaves us a proved win.
const LEAST_LOSS: f64 = 5.0;

/// One of the opponent's moves. Scores are in thousandths of a point.
pub struct Target {
    pub step: usize,
    pub loss: f64,
    /// What they should play instead, unless the move loses nothing.
    pub better: Option<Move>,
    /// What our own moves on the way give away.
    pub price: f64,
    /// `None` if their move ends the game.
    pub answer: Option<Verdict>,
}

impl Target {
    fn is_mistake(&self) -> bool {
        self.loss >= LEAST_LOSS || self.loss > 0.0 && self.answer.is_some_and(|answer| answer.wdl.win == 1000)
    }
}

/// The best `count`. All but the first lose more than noise, in a line where the opponent gives away more than we do.
/// `judge` gives the best move in each of some unfinished games.
pub fn targets(
    habits: &Habits,
    count: usize,
    mut judge: impl FnMut(&[Game]) -> Result<Vec<Verdict>>,
) -> Result<Vec<Target>> {
    let steps = &habits.steps;
    let needed: BTreeSet<usize> = habits.theirs().flat_map(|step| habits.path(step)).collect();
    let parents: BTreeSet<usize> = needed.iter().map(|&step| steps[step].parent).collect();
    let mut judged = Judged::default();
    judged.add(parents.iter().chain(&needed).map(|&step| steps[step].game.clone()), &mut judge)?;
    // Every move is valued by a search after it, the engine's own too, so that they compare fairly.
    let mut choices = AHashMap::<usize, Vec<Game>>::new();
    let mut engines = Vec::new();
    for &parent in &parents {
        let mut game = steps[parent].game.clone();
        judged.best(&game).map_or(Ok(()), |best| game.play(best.mv))?;
        choices.entry(parent).or_default().push(game.clone());
        engines.push(game);
    }
    judged.add(engines, &mut judge)?;
    needed
        .iter()
        .for_each(|&step| choices.entry(steps[step].parent).or_default().push(steps[step].game.clone()));

    let loss = |step: usize| {
        let scores =
            choices[&steps[step].parent].iter().map(|game| (judged.score(game), game.moves().last()));
        let (best, better) = scores.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let loss = best - judged.score(&steps[step].game);
        (loss, better.copied().filter(|_| loss > 0.0))
    };
    let given_away = |step: usize, color: Color| {
        let moves = habits.path(step).into_iter().filter(|&step| steps[step].mover() == color);
        moves.fold(0.0, |sum, step| sum + loss(step).0)
    };
    let target = |step: usize| {
        let ((loss, better), price) = (loss(step), given_away(step, !habits.color));
        Target { step, loss, better, price, answer: judged.best(&steps[step].game) }
    };
    let mut targets: Vec<Target> = habits.theirs().map(target).collect();
    let pays = |target: &Target| target.is_mistake() && given_away(target.step, habits.color) > target.price;
    // Where no line pays, the first is a likely one that costs us little.
    let worth = |target: &Target| {
        let loss = if pays(target) { target.loss } else { 0.0 };
        let gains = [loss - target.price, loss, 1000.0 - target.price];
        gains.map(|gain| (gain.max(0.0) * steps[target.step].chance).to_bits())
    };
    targets.sort_by_cached_key(|target| std::cmp::Reverse(worth(target)));
    let kept = targets.into_iter().enumerate().filter(|(rank, target)| *rank == 0 || pays(target));
    Ok(kept.map(|(_, target)| target).take(count).collect())
}

/// By key, the best move of each position, as [`Key::stored`] gives it.
#[derive(Default)]
struct Judged(AHashMap<u64, Verdict>);

impl Judged {
    fn add(
        &mut self,
        games: impl IntoIterator<Item = Game>,
        judge: &mut impl FnMut(&[Game]) -> Result<Vec<Verdict>>,
    ) -> Result<()> {
        let mut seen: AHashSet<u64> = self.0.keys().copied().collect();
        let is_new = |game: &Game| game.outcome().is_none() && seen.insert(Key::of(game.position()).value);
        let games: Vec<Game> = games.into_iter().filter(is_new).collect();
        for (game, best) in games.iter().zip(judge(&games)?) {
            let key = Key::of(game.position());
            self.0.insert(key.value, Verdict { mv: key.stored(best.mv), ..best });
        }
        Ok(())
    }

    fn best(&self, game: &Game) -> Option<Verdict> {
        let key = Key::of(game.position());
        let best = self.0.get(&key.value)?;
        Some(Verdict { mv: key.restored(best.mv)?, ..*best })
    }

    /// For the player who has just moved.
    fn score(&self, game: &Game) -> f64 {
        match (self.best(game), game.outcome().and_then(|outcome| outcome.winner())) {
            (Some(reply), _) => 1000.0 - reply.score(),
            (None, Some(winner)) if winner == game.to_move() => 0.0,
            (None, Some(_)) => 1000.0,
            (None, None) => 500.0,
        }
    }
}
