//! Who plays whom in each round, and with which opening.

use anyhow::{Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Every engine meets every other.
    RoundRobin,
    /// The first engine meets each of the others.
    Gauntlet,
    /// A round robin in which every engine also plays each opening once against itself.
    BookTest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fixture {
    /// The entrants that play White and Black.
    pub players: [usize; 2],
    pub opening: usize,
}

/// A cycle of games that repeats with later openings. Games `2n` and `2n + 1` are a pair, and the entrant
/// that was listed first has White in the first of them.
pub struct Schedule {
    cycle: Vec<Fixture>,
}

/// Two, so that an engine's games against itself also come in twos.
pub const OPENINGS_IN_CYCLE: usize = 2;

impl Schedule {
    pub fn new(format: Format, entrants: usize) -> Result<Self> {
        let fewest = if format == Format::BookTest { 1 } else { 2 };
        ensure!(entrants >= fewest, "this format needs at least {fewest} engines, and has {entrants}");
        let hosts = if format == Format::Gauntlet { 1 } else { entrants };
        let mut cycle = Vec::new();
        for opening in 0..OPENINGS_IN_CYCLE {
            for (host, guest) in
                (0..hosts).flat_map(|host| (host + 1..entrants).map(move |guest| (host, guest)))
            {
                cycle.extend([[host, guest], [guest, host]].map(|players| Fixture { players, opening }));
            }
        }
        for entrant in (0..entrants).filter(|_| format == Format::BookTest) {
            cycle.extend((0..OPENINGS_IN_CYCLE).map(|opening| Fixture { players: [entrant; 2], opening }));
        }
        Ok(Self { cycle })
    }

    pub fn pairs_in_cycle(&self) -> usize {
        self.cycle.len() / 2
    }

    /// Games are numbered from 0.
    pub fn fixture(&self, game: u64) -> Fixture {
        let (lap, place) = (game as usize / self.cycle.len(), game as usize % self.cycle.len());
        Fixture { opening: lap * OPENINGS_IN_CYCLE + self.cycle[place].opening, ..self.cycle[place] }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Format, Schedule};

    #[test]
    fn each_meeting_happens_once_with_each_opening_and_colour() {
        for (format, entrants, games_per_opening) in [
            (Format::RoundRobin, 4, 12),
            (Format::Gauntlet, 4, 6),
            (Format::BookTest, 3, 9),
            (Format::BookTest, 1, 1),
        ] {
            let schedule = Schedule::new(format, entrants).unwrap();
            let games: Vec<_> = (0..games_per_opening * 6).map(|game| schedule.fixture(game)).collect();
            let distinct: BTreeSet<_> = games.iter().map(|game| (game.opening, game.players)).collect();
            assert_eq!((distinct.len(), distinct.last().unwrap().0), (games.len(), 5));
            assert!(format != Format::Gauntlet || games.iter().all(|game| game.players.contains(&0)));
            for pair in games.chunks(2) {
                let [first, second] = pair[0].players;
                assert_eq!(pair[1].players, [second, first]);
                assert!(first == second || first < second && pair[0].opening == pair[1].opening);
            }
        }
    }
}
