use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{ELO_PER_LOG_ODDS, Meetings, Rating, expected_score, rate};

fn add_game(meetings: &mut Meetings, [own, other]: [usize; 2], half_points: usize) {
    meetings.entry([own, other]).or_default().add_game(half_points);
    meetings.entry([other, own]).or_default().add_game(2 - half_points);
}

/// Each meeting is two engines, and the first one's wins and losses.
fn rated(engines: usize, results: &[([usize; 2], usize, usize)]) -> Vec<Rating> {
    let mut meetings = Meetings::new();
    for &(pair, wins, losses) in results {
        (0..wins + losses).for_each(|game| add_game(&mut meetings, pair, if game < wins { 2 } else { 0 }));
    }
    rate(engines, &meetings)
}

/// The Elo and the two ends, in whole points.
fn rounded(rating: Rating) -> [Option<i32>; 3] {
    [rating.elo, rating.low, rating.high].map(|elo| elo.map(|elo| elo.round() as i32))
}

#[test]
fn a_gauntlet_is_rated_through_its_host() {
    // The host has the best score, though the second engine beats it 3 to 1.
    let ratings = rated(3, &[([0, 1], 25, 75), ([0, 2], 1000, 100)]);
    let elo = [0, 1, 2].map(|engine| ratings[engine].elo.unwrap());
    assert!((elo[1] - elo[0] - 190.849).abs() < 1e-3 && (elo[0] - elo[2] - 400.0).abs() < 1e-3, "{elo:?}");
    assert!(elo.iter().sum::<f64>().abs() < 1e-6);
}

/// Twenty wins in a row have a chance of 2.5% at a score of 83.2%, which is 277 Elo.
#[test]
fn a_perfect_score_gets_a_bound() {
    let [above, below] = [[None, Some(277), None], [None, None, Some(-277)]];
    let duel = rated(2, &[([0, 1], 20, 0)]);
    assert_eq!([rounded(duel[0]), rounded(duel[1])], [above, below]);

    let field =
        rated(5, &[([0, 1], 10, 10), ([2, 0], 10, 0), ([2, 1], 10, 0), ([3, 0], 0, 20), ([4, 2], 20, 0)]);
    assert_eq!(
        [rounded(field[2]), rounded(field[3]), rounded(field[4])],
        [above, below, [None, Some(555), None]]
    );
    assert_eq!(rounded(field[0])[0], Some(0));
    assert!([3, 0, 2, 4].map(|engine| field[engine].guess.unwrap()).is_sorted());

    let gauntlet = rated(3, &[([0, 1], 20, 0), ([0, 2], 20, 0)]);
    assert_eq!(
        [rounded(gauntlet[0]), rounded(gauntlet[2])],
        [[None, Some(185), None], [None, None, Some(-92)]]
    );
}

#[test]
fn a_group_that_lost_every_game_is_bounded_and_one_that_is_cut_off_is_not_rated() {
    let field = [([0, 1], 5, 5), ([1, 2], 5, 5), ([3, 4], 30, 10), ([0, 3], 20, 0), ([5, 6], 3, 2)];
    let ratings = rated(8, &field);
    assert!(ratings[3].elo.is_none() && ratings[4].high < ratings[3].high && ratings[3].high < Some(0.0));
    assert!(ratings[5..].iter().all(|&rating| rounded(rating) == [None; 3] && rating.guess.is_none()));
}

/// Plays pairs whose opening favours one colour. The players' expected scores follow their ratings exactly.
fn simulated(truth: &[f64], pairings: &[[usize; 2]], pairs: usize, rng: &mut ChaCha8Rng) -> Meetings {
    let mut meetings = Meetings::new();
    for &[own, other] in pairings {
        let score = expected_score((truth[own] - truth[other]) / ELO_PER_LOG_ODDS);
        for _ in 0..pairs {
            let bias = score.min(1.0 - score) * rng.random_range(0.0..0.9);
            let games = [score + bias, score - bias].map(|score| {
                let (draws, luck) = (0.3 * score.min(1.0 - score), rng.random::<f64>());
                usize::from(luck < score + draws / 2.0) + usize::from(luck < score - draws / 2.0)
            });
            games.iter().for_each(|&game| add_game(&mut meetings, [own, other], game));
            meetings.entry([own, other]).or_default().add_pair(games);
            meetings.entry([other, own]).or_default().add_pair(games.map(|game| 2 - game));
        }
    }
    meetings
}

#[test]
fn simulated_fields_are_rated_without_bias_and_their_intervals_cover_the_truth() {
    const RUNS: usize = 400;
    let (truth, mut rng) = ([20.0, 220.0, 70.0, -60.0, -250.0], ChaCha8Rng::seed_from_u64(1));
    let round_robin: Vec<_> = (0..5).flat_map(|own| (0..own).map(move |other| [own, other])).collect();
    let gauntlet = [[0, 1], [0, 2], [0, 3], [0, 4]];
    let ladder = [[1, 2], [2, 0], [0, 3], [3, 4]];
    for (pairings, pairs) in [(&round_robin[..], 5), (&round_robin, 50), (&gauntlet, 30), (&ladder, 100)] {
        let (mut covered, mut errors) = (0, [0.0; 5]);
        for _ in 0..RUNS {
            for (engine, rating) in rate(5, &simulated(&truth, pairings, pairs, &mut rng)).iter().enumerate()
            {
                let interval = rating.low.unwrap_or(f64::MIN)..rating.high.unwrap_or(f64::MAX);
                covered += usize::from(interval.contains(&truth[engine]));
                errors[engine] += (rating.guess.unwrap() - truth[engine]) / RUNS as f64;
            }
        }
        let coverage = covered as f64 / (5 * RUNS) as f64;
        eprintln!("{} meetings of {pairs} pairs: coverage {coverage}, bias {errors:.1?}", pairings.len());
        assert!((0.93..0.975).contains(&coverage) && errors.iter().all(|error| error.abs() < 15.0));
    }
}
