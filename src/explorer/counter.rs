//! Counts the games that reached one position by the move that they played there.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::facts::Facts;
use super::key::{Key, simplest_image};
use crate::board::{Move, Position};

/// How many of the best-rated games are kept, and of the latest.
const EXAMPLES: usize = 5;

/// The results and ratings of some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// White's wins, the draws, Black's wins, and the games without a result.
    results: [u32; 4],
    rating_sum: u64,
    rated_players: u32,
}

impl Count {
    #[inline]
    pub fn add(&mut self, facts: &Facts) {
        let [white, black] = facts.ratings;
        let column = facts.result.map_or(3, |result| result.winner().map_or(1, |winner| 2 * winner.index()));
        self.results[column] += 1;
        self.rating_sum += u64::from(white) + u64::from(black);
        self.rated_players += u32::from(white > 0) + u32::from(black > 0);
    }

    fn merge(&mut self, other: &Self) {
        self.results.iter_mut().zip(other.results).for_each(|(ours, theirs)| *ours += theirs);
        self.rating_sum += other.rating_sum;
        self.rated_players += other.rated_players;
    }

    /// With those that have no result.
    pub fn games(&self) -> u32 {
        self.results.iter().sum()
    }

    /// White's wins, the draws and Black's wins.
    pub fn results(&self) -> [u32; 3] {
        [self.results[0], self.results[1], self.results[2]]
    }

    /// The mean over the players of either colour who have one.
    pub fn rating(&self) -> Option<u32> {
        (self.rated_players > 0)
            .then(|| (self.rating_sum as f64 / f64::from(self.rated_players)).round() as u32)
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Count", 5)?;
        fields.serialize_field("games", &self.games())?;
        for (name, games) in ["white", "draws", "black"].into_iter().zip(self.results()) {
            fields.serialize_field(name, &games)?;
        }
        fields.serialize_field("rating", &self.rating())?;
        fields.end()
    }
}

/// One of the games that reached the position.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub id: u32,
    pub facts: Facts,
    pub next: Option<Move>,
}

/// What is played in a position. Moves are in its own orientation.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// With the games that end here.
    pub total: Count,
    /// The commonest first. Moves that lead to mirror images of one position are one.
    pub moves: Vec<(Move, Count)>,
    /// Each half komi that was played, in ascending order, with its games.
    pub komis: Vec<(i32, u32)>,
    pub best_rated: Vec<Example>,
    pub latest: Vec<Example>,
}

pub struct Counter {
    /// For the bits of each stored move, its place in `counts` plus one.
    places: Vec<u32>,
    counts: Vec<(Option<Move>, Count)>,
    komis: [u32; 256],
    best_rated: Leaders,
    latest: Leaders,
}

impl Default for Counter {
    fn default() -> Self {
        let (best_rated, latest) = Default::default();
        Self { places: vec![0; 1 << 16], counts: Vec::new(), komis: [0; 256], best_rated, latest }
    }
}

impl Counter {
    /// `next` is as a [`super::Visit`] has it. It is quickest to add the later games first.
    #[inline]
    pub fn add(&mut self, id: u32, facts: &Facts, next: Option<Move>) {
        let place = &mut self.places[usize::from(next.unwrap_or(Move::NONE).bits())];
        if *place == 0 {
            self.counts.push((next, Count::default()));
            *place = self.counts.len() as u32;
        }
        self.counts[*place as usize - 1].1.add(facts);
        self.komis[usize::from(facts.half_komi as u8)] += 1;
        let example = || Example { id, facts: *facts, next };
        self.best_rated.offer(u64::from(facts.ratings[0]) + u64::from(facts.ratings[1]), id, example);
        let moment = u64::from(facts.day.map_or(0, |day| day.0)) << 32 | u64::from(facts.time);
        self.latest.offer(moment, id, example);
    }

    /// A move that `position` does not allow, since its game had more pieces, counts only in the total.
    pub fn table(mut self, position: &Position) -> Table {
        let key = Key::of(position);
        let shown = |next: Option<Move>| {
            let mv = key.restored(next?).filter(|&mv| position.is_legal(mv))?;
            Some(simplest_image(position, mv))
        };
        let (mut total, mut moves) = (Count::default(), Vec::<(u64, Move, Count)>::new());
        // The commonest of the moves that lead to one position names them all.
        self.counts.sort_by_cached_key(|(next, count)| falling(count.games(), shown(*next)));
        for (next, count) in &self.counts {
            total.merge(count);
            let Some(mv) = shown(*next) else { continue };
            let after = Key::after(position, mv);
            match moves.iter_mut().find(|known| known.0 == after) {
                Some(known) => known.2.merge(count),
                None => moves.push((after, mv, *count)),
            }
        }
        moves.sort_by_cached_key(|(_, mv, count)| falling(count.games(), Some(*mv)));
        let examples = |leaders: Leaders| {
            leaders
                .0
                .into_iter()
                .map(|(_, game)| Example { next: shown(game.next), ..game })
                .collect::<Vec<_>>()
        };
        let mut best_rated = examples(self.best_rated);
        best_rated.retain(|game| game.facts.ratings != [0; 2]);
        let komis = (i8::MIN..=i8::MAX).map(|komi| (komi.into(), self.komis[usize::from(komi as u8)]));
        Table {
            total,
            moves: moves.into_iter().map(|(_, mv, count)| (mv, count)).collect(),
            komis: komis.filter(|&(_, games)| games > 0).collect(),
            best_rated,
            latest: examples(self.latest),
        }
    }
}

/// Puts the highest number first, and then goes by the move. Sorts on one type of key share their code, which the
/// WebAssembly module has little room for.
pub(super) fn falling(number: u32, mv: Option<Move>) -> u64 {
    u64::from(!number) << 16 | u64::from(mv.map_or(0, Move::bits))
}

/// The games with the highest scores, best first. Of equals, the one with the higher number wins.
#[derive(Default)]
struct Leaders(Vec<((u64, u32), Example)>);

impl Leaders {
    #[inline]
    fn offer(&mut self, score: u64, id: u32, example: impl Fn() -> Example) {
        if self.0.get(EXAMPLES - 1).is_none_or(|last| last.0 < (score, id)) {
            self.0.insert(self.0.partition_point(|leader| leader.0 > (score, id)), ((score, id), example()));
            self.0.truncate(EXAMPLES);
        }
    }
}
