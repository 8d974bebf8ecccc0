//! Generates opening books: natural lines drawn at random, of which a search keeps the most even.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ahash::AHashSet;
use anyhow::Result;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSliceMut};

use crate::board::{Kind, Move, Position, Rules, Square, bitboard};
use crate::engine::{Engine, Limits, Stop};
use crate::game::Game;

/// For each line of the book, this many get a glance.
const DRAWN_PER_LINE: usize = 5;
/// A glance has this fraction of the nodes.
const GLANCE_SHARE: u64 = 16;
/// A line that a glance puts further than this beyond the margin is not worth a search.
const GLANCE_SLACK: i32 = 10;
/// Where the komi favours one side, few lines are even, and it takes several rounds of drawing to fill a book.
const MOST_ROUNDS: usize = 30;
/// One round without a line can be bad luck. This many in a row mean that the margin is too narrow.
const MOST_BARREN_ROUNDS: usize = 4;
/// After this many draws in a row without a new position, there are taken to be no more.
const MOST_REPEATS: usize = 20_000;

pub struct Settings {
    pub rules: Rules,
    pub lines: usize,
    pub plies: usize,
    /// For the search that decides.
    pub nodes: u64,
    /// The largest score, for either side, that counts as even.
    pub margin: i32,
    pub seed: u64,
    pub threads: usize,
}

#[derive(Clone)]
pub struct Line {
    pub moves: Vec<Move>,
    /// The size of its score, whichever side leads: 100 for a proven result.
    pub imbalance: i32,
}

/// The lines come in the order in which they were drawn, and are fewer than were asked for if the rest are
/// beyond the margin or do not exist. `on_progress` is told the nodes spent and planned in each round.
pub fn generate(settings: &Settings, on_progress: &(dyn Fn(u64, u64) + Sync)) -> Result<Vec<Line>> {
    let new_engine = |_| -> Result<Engine> {
        let mut engine = Engine::new();
        engine.set_hash_megabytes((settings.nodes / 50_000).clamp(1, 256) as usize)?;
        Ok(engine)
    };
    let mut engines = (0..settings.threads).map(new_engine).collect::<Result<Vec<_>>>()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build()?;
    let mut unjudged = candidates(settings).map(|game| Line { moves: game.moves().to_vec(), imbalance: 0 });
    let (mut book, mut barren_rounds) = (Vec::new(), 0);
    for _ in 0..MOST_ROUNDS {
        let drawn: Vec<Line> = unjudged.by_ref().take(settings.lines * DRAWN_PER_LINE).collect();
        if drawn.is_empty() {
            break;
        }
        let wanted = settings.lines - book.len();
        let found = pool.install(|| most_even(drawn, wanted, settings, &mut engines, on_progress))?;
        barren_rounds = if found.is_empty() { barren_rounds + 1 } else { 0 };
        book.extend(found);
        if book.len() == settings.lines || barren_rounds == MOST_BARREN_ROUNDS {
            break;
        }
    }
    Ok(book)
}

/// At most `wanted` of the lines, all within the margin.
fn most_even(
    mut lines: Vec<Line>,
    wanted: usize,
    settings: &Settings,
    engines: &mut [Engine],
    on_progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<Vec<Line>> {
    let (glance, shortlist) = (settings.nodes.div_ceil(GLANCE_SHARE), wanted + wanted.div_ceil(2));
    let planned = lines.len() as u64 * glance + shortlist.min(lines.len()) as u64 * settings.nodes;
    let spent = AtomicU64::new(0);
    for (nodes, kept, slack) in [(glance, shortlist, GLANCE_SLACK), (settings.nodes, wanted, 0)] {
        let judge = |(lines, engine): (&mut [Line], &mut Engine)| {
            lines.iter_mut().try_for_each(|line| {
                on_progress(spent.fetch_add(nodes, Relaxed), planned);
                imbalance(engine, settings.rules, &line.moves, nodes).map(|size| line.imbalance = size)
            })
        };
        let share = lines.len().div_ceil(engines.len()).max(1);
        lines.par_chunks_mut(share).zip(&mut *engines).try_for_each(judge)?;
        lines.retain(|line| line.imbalance <= settings.margin + slack);
        let mut ranked: Vec<usize> = (0..lines.len()).collect();
        ranked.sort_by_key(|&index| lines[index].imbalance);
        ranked.truncate(kept);
        ranked.sort_unstable();
        lines = ranked.into_iter().map(|index| lines[index].clone()).collect();
    }
    Ok(lines)
}

fn imbalance(engine: &mut Engine, rules: Rules, moves: &[Move], nodes: u64) -> Result<i32> {
    let mut game = Game::new(rules);
    moves.iter().try_for_each(|&mv| game.play(mv))?;
    // A clean engine makes the score independent of the thread that the line fell to.
    engine.new_game();
    Ok(engine.search(&game, &Limits::nodes(nodes), &Stop::new(), |_| {}).lines[0].score.cp().abs())
}

/// Quiet lines whose final positions are distinct under the eight symmetries.
fn candidates(settings: &Settings) -> impl Iterator<Item = Game> {
    let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
    let mut seen = AHashSet::new();
    std::iter::from_fn(move || {
        let mut draws = (0..MOST_REPEATS).filter_map(|_| draw_line(settings, &mut rng));
        draws.find(|game| seen.insert(game.position().canonical_key()))
    })
}

fn draw_line(settings: &Settings, rng: &mut ChaCha8Rng) -> Option<Game> {
    let mut game = Game::new(settings.rules);
    for _ in 0..settings.plies {
        let empty: Vec<Square> = bitboard::squares(game.position().empty()).collect();
        let square = *empty.choose_weighted(rng, |&square| appeal(game.position(), square)).ok()?;
        game.play(Move::place(square, Kind::Flat)).ok()?;
    }
    let threatens = |color| game.position().road_threat(color).is_some();
    (game.outcome().is_none() && !threatens(game.to_move()) && !threatens(!game.to_move())).then_some(game)
}

/// How readily a player puts a flat here: the opponent's in a corner, their own central and connected.
fn appeal(position: &Position, square: Square) -> u32 {
    let from_edge = |line: u8| u32::from(line.min(position.size() - 1 - line));
    let (across, up) = (from_edge(square.file()), from_edge(square.rank()));
    if position.in_swap() {
        return match (across.max(up), across.min(up)) {
            (0, _) => 400,
            (_, 0) => 4,
            _ => 1,
        };
    }
    let connected = bitboard::neighbours(position.owned(position.to_move())) & square.bit() != 0;
    [1, 8, 20, 30][across.min(up) as usize] * if connected { 3 } else { 1 }
}
