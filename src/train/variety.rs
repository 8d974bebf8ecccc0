//! What makes self-play games differ: their rules, and moves that the search did not choose.

use std::ops::RangeInclusive;

use anyhow::Result;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::board::{Color, Kind, Move, Opening, Rules};
use crate::engine::Engine;
use crate::game::Game;

/// Komi 2 and 0 are what people play; the rest teach the network what komi means.
const HALF_KOMIS: [i64; 20] = [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 0, 0, 0, 0, 1, 2, 3, 5, 6, 8];
/// The shares of games with other reserves and without the swap.
const OTHER_RESERVES: f64 = 0.08;
const NO_SWAP: f64 = 0.015;
/// That with the double black stack: without komi, as it is mostly played, and with.
const DOUBLE_BLACK_STACK: [f64; 2] = [0.5, 0.05];
/// The chance of a random move among a game's first plies, and of a plausible slip later on.
const RANDOM_OPENING: f64 = 0.8;
const SLIP: f64 = 0.015;
/// A slip is one of some best-ranked moves, and this is how many.
const PLAUSIBLE: RangeInclusive<usize> = 3..=12;
/// Over these scores, the chance of an extra slip rises from nothing to the full `--slips`.
const LEADING: RangeInclusive<i32> = -150..=300;

pub fn komi(rules: Rules, rng: &mut ChaCha8Rng) -> Result<Rules> {
    Ok(rules.with_half_komi(HALF_KOMIS[rng.random_range(0..HALF_KOMIS.len())])?)
}

/// Mostly `rules` as they are.
pub fn variant(mut rules: Rules, rng: &mut ChaCha8Rng) -> Result<Rules> {
    if rng.random_bool(OTHER_RESERVES) {
        let standard = u32::from(rules.reserve(Color::White).stones);
        let stones = rng.random_range(standard / 2..=(standard * 8 / 5).min(Rules::MAX_STONES / 2 - 1));
        let caps = rng.random_range(0..=u32::from(rules.reserve(Color::White).caps) + 1);
        rules = rules.with_reserves([stones, stones + rng.random_range(0..=1)], [caps; 2])?;
    }
    if rng.random_bool(NO_SWAP) {
        rules = rules.with_opening(Opening::NoSwap);
    } else if rng.random_bool(DOUBLE_BLACK_STACK[usize::from(rules.half_komi() != 0)]) {
        rules = rules.with_opening(Opening::DoubleBlackStack);
    }
    Ok(rules)
}

/// The leader errs most, which keeps the game close, and so its positions worth learning from.
pub fn slip_chance(slips: f64, score: i32) -> f64 {
    let (least, most) = LEADING.into_inner();
    (SLIP + slips * f64::from(score.clamp(least, most) - least) / f64::from(most - least)).min(1.0)
}

/// A move to play in place of the search's, as the search itself visits positions that good play never does.
pub fn detour(
    game: &Game,
    engine: &Engine,
    opening_plies: usize,
    slip_chance: f64,
    rng: &mut ChaCha8Rng,
) -> Option<Move> {
    if game.moves().len() < opening_plies {
        return rng.random_bool(RANDOM_OPENING).then(|| opening_move(game, rng));
    }
    if !rng.random_bool(slip_chance) || game.position().road_threat(!game.to_move()).is_some() {
        return None;
    }
    let moves = engine.moves_by_prior(game);
    moves[..rng.random_range(PLAUSIBLE).min(moves.len())].choose(rng).copied()
}

/// Mostly a flat, as in real openings, and mostly off the edge once the swap is over.
fn opening_move(game: &Game, rng: &mut ChaCha8Rng) -> Move {
    let position = game.position();
    let rim = position.edges().into_iter().fold(0, |rim, edge| rim | edge);
    let corners = (position.edges()[0] | position.edges()[1]) & (position.edges()[2] | position.edges()[3]);
    let weight = |mv: &Move| {
        let on = |set: u64| set & mv.square().bit() != 0;
        match (mv.is_spread() || mv.kind() != Kind::Flat, position.in_swap()) {
            (true, _) => 1,
            (false, true) if on(corners) => 200,
            (false, false) if !on(rim) => 60,
            (false, _) => 20,
        }
    };
    *game.legal_moves().choose_weighted(rng, weight).expect("an unfinished game has moves")
}

#[cfg(test)]
mod tests {
    use super::{SLIP, slip_chance};

    #[test]
    fn extra_slips_fall_on_the_leader() {
        assert_eq!([-2000, 75, 2000].map(|score| slip_chance(0.5, score)), [SLIP, SLIP + 0.25, SLIP + 0.5]);
        assert_eq!([0.0, 1.0].map(|slips| slip_chance(slips, 2000)), [SLIP, 1.0]);
    }
}
