//! From the server's clock to the one that the engine may spend.

use std::collections::VecDeque;
use std::time::Duration;

use crate::engine::Clock;
use crate::playtak::Terms;

/// The latest round trips to the server.
#[derive(Default)]
pub struct Lag(VecDeque<Duration>);

impl Lag {
    const KEPT: usize = 16;

    pub fn add(&mut self, round_trip: Duration) {
        self.0.truncate(Self::KEPT - 1);
        self.0.push_front(round_trip);
    }

    pub fn worst(&self) -> Duration {
        self.0.iter().copied().max().unwrap_or_default()
    }

    /// The median, which one late answer does not move.
    fn usual(&self) -> Duration {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort_unstable();
        sorted.get(sorted.len().saturating_sub(1) / 2).copied().unwrap_or_default()
    }
}

/// Kept back for reconnecting, if the clock can spare it.
const RESERVE: Duration = Duration::from_secs(10);
/// How many more moves we allow for when a cost or a gain is spread over them.
const HORIZON: u32 = 40;

/// `remaining` is what the server's clock shows before our move of this `number`.
pub fn budget(remaining: Duration, terms: &Terms, number: u32, lag: &Lag) -> Clock {
    // The server charges every move one round trip more than we thought about it.
    let (increment, toll) = (terms.increment_at(number), lag.usual());
    let margin = 2 * lag.worst() + toll.saturating_sub(increment) * HORIZON;
    let spare = remaining - RESERVE.min(remaining / 4);
    // The lag may be a stall that has passed, so it never takes all the time to think.
    let remaining = spare - margin.min(spare * 3 / 4);
    // Time still to come is spent in advance, but never so fast that we would not live to get it.
    let advance = terms.bonus_move.checked_sub(number).map_or(Duration::ZERO, |moves| {
        (Duration::from_secs(terms.bonus_time.into()) / (moves + HORIZON)).min(remaining / 4 / (moves + 1))
    });
    Clock { remaining, increment: increment.saturating_sub(toll) + advance, moves_to_go: None }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::{Lag, budget};
    use crate::playtak::Terms;

    fn lag(milliseconds: u64) -> Lag {
        let mut lag = Lag::default();
        (0..100).for_each(|_| lag.add(Duration::from_millis(milliseconds)));
        lag
    }

    #[test]
    fn lag_comes_out_of_the_increment_and_then_out_of_the_clock() {
        let clock = |increment, milliseconds| {
            let terms = Terms { increment, ..Terms::default() };
            let clock = budget(Duration::from_secs(60), &terms, 5, &lag(milliseconds));
            (clock.remaining.as_millis(), clock.increment.as_millis())
        };
        assert_eq!(clock(1, 0), (50_000, 1000));
        assert_eq!(clock(1, 300), (49_400, 700));
        assert_eq!(clock(0, 300), (37_400, 0));
        assert_eq!(clock(0, 5000), (12_500, 0));
    }

    #[test]
    fn one_late_answer_costs_only_its_own_margin() {
        for prompt in 1..20 {
            let mut lag = Lag::default();
            (0..prompt).for_each(|_| lag.add(Duration::ZERO));
            lag.add(Duration::from_secs(3));
            assert_eq!(budget(Duration::from_secs(60), &Terms::default(), 5, &lag).remaining.as_secs(), 44);
        }
    }

    #[test]
    fn a_scaled_increment_grows_with_the_move_number() {
        let terms = Terms { increment: 2, scaled_increment: true, ..Terms::default() };
        let increment = |number| budget(Duration::from_secs(60), &terms, number, &lag(0)).increment.as_secs();
        assert_eq!([1, 20].map(increment), [2, 40]);
    }

    #[test]
    fn bonus_time_is_borrowed_against_only_until_it_arrives() {
        let terms = Terms { bonus_move: 20, bonus_time: 500, ..Terms::default() };
        let advance =
            |seconds, number| budget(Duration::from_secs(seconds), &terms, number, &lag(0)).increment;
        assert_eq!(advance(1000, 10), Duration::from_secs(10));
        assert!(advance(8, 10) * 11 < Duration::from_secs(2));
        assert_eq!(advance(1000, 21), Duration::ZERO);
    }
}
