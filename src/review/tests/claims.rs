//! Reads each sentence of `why` as a person would, and replays its claims with the public rules.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::review::{Assessment, Judgement, Proved, Reason, why};
use crate::{Color, Game, Kind, Move, MoveParts, Outcome, Rules, Square};

/// The game before each move of `line`, and after the last.
fn replay(start: &Game, line: &[Move]) -> Vec<Game> {
    let mut games = vec![start.clone()];
    for &mv in line {
        let mut next = games.last().unwrap().clone();
        next.play(mv).unwrap();
        games.push(next);
    }
    games
}

/// What stands for each `_` of `pattern`, if `text` has that form.
fn fill<'a>(pattern: &str, text: &'a str) -> Option<Vec<&'a str>> {
    let mut parts = pattern.split('_');
    let (mut rest, mut blanks) = (text.strip_prefix(parts.next()?)?, Vec::new());
    for part in parts {
        let (blank, after) = rest.split_once(part)?;
        blanks.push(blank);
        rest = after;
    }
    rest.is_empty().then_some(blanks)
}

fn number(word: &str) -> usize {
    let words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    words.iter().position(|&each| each == word).unwrap_or_else(|| word.parse().unwrap())
}

fn top(game: &Game, square: &str) -> Option<(Color, Kind)> {
    game.stack(square.parse::<Square>().unwrap()).top()
}

fn threatens(game: &Game, color: Color) -> bool {
    !game.road_threats(color).is_empty()
}

/// The fewest empty squares on a path between opposite edges that is otherwise `color`'s.
fn placements_to_a_road(game: &Game, color: Color) -> usize {
    const FAR: usize = 99;
    let squares: Vec<Square> = game.rules().squares().collect();
    let toll = |square: Square| match game.stack(square).top() {
        None => 1,
        Some((owner, kind)) if owner == color && kind != Kind::Wall => 0,
        Some(_) => FAR,
    };
    let across = |along: fn(Square) -> u8| {
        let mut costs: Vec<usize> =
            squares.iter().map(|&square| if along(square) == 0 { toll(square) } else { FAR }).collect();
        for _ in &squares {
            for (to, &square) in squares.iter().enumerate() {
                let touches = |from: &Square| {
                    from.file().abs_diff(square.file()) + from.rank().abs_diff(square.rank()) == 1
                };
                let nearest =
                    squares.iter().zip(&costs).filter(|(from, _)| touches(from)).map(|(_, &cost)| cost).min();
                costs[to] = costs[to].min(nearest.unwrap() + toll(square));
            }
        }
        squares
            .iter()
            .zip(costs)
            .filter(|&(&square, _)| along(square) == game.rules().size() - 1)
            .map(|(_, cost)| cost)
            .min()
    };
    across(Square::file).min(across(Square::rank)).unwrap()
}

#[track_caller]
pub fn check(start: &Game, judgement: &Judgement) {
    let (us, them, text) = (judgement.mover, !judgement.mover, &judgement.why.as_ref().unwrap().text);
    let line = [&[judgement.mv], &judgement.refutation[..]].concat();
    let (played, better) = (replay(start, &line), replay(start, &judgement.better));
    let (end, better_end, plies) =
        (played.last().unwrap(), better.last().unwrap(), line.len().min(judgement.better.len()));
    let context = format!("{text} {} {line:?} {:?}", start.tps(), judgement.better);

    let mut text = text.replace(&them.to_string(), "THEM").replace(" before komi", "");
    if let Some((claim, swing)) = text.split_once(", a swing of ") {
        let lead = |game: &Game| game.flat_count(us) as i64 - game.flat_count(them) as i64;
        let stated = number(swing.split(' ').next().unwrap()) as i64;
        assert_eq!(lead(&better[plies]) - lead(&played[plies]), stated, "{context}");
        text = format!("{claim}.");
    }
    let is_better = |mv: &str| judgement.better[0].to_string() == mv;
    let is_reply = |mv: &str| line[1].to_string() == mv;
    let road = |game: &Game, color| game.outcome() == Some(Outcome::Road(color));
    let flats = |game: &Game, color: Color, counts: &[&str]| {
        game.outcome() == Some(Outcome::Flats(color))
            && [color, !color].map(|color| game.flat_count(color).to_string()) == counts
    };
    let takes = |games: &[Game], taker: Color, blanks: &[&str]| {
        let owner = |game: &Game| top(game, blanks[1]).map(|(color, _)| color);
        let is_capture = |pair: &[Game]| {
            let is_tall = pair[0].stack(blanks[1].parse().unwrap()).height() > 1;
            pair[0].to_move() == taker
                && (owner(&pair[0]), owner(&pair[1])) == (Some(!taker), Some(taker))
                && blanks[0] == if is_tall { "stack" } else { "piece" }
        };
        games[..=plies].windows(2).any(is_capture) && owner(&games[plies]) == Some(taker)
    };
    let run = |games: &[Game], color: Color| {
        games[1..]
            .iter()
            .filter(|game| game.to_move() != color)
            .take_while(|game| threatens(game, color))
            .count()
    };
    let is_wall = |mv: Move| matches!(mv.parts(), MoveParts::Place { kind: Kind::Wall, .. });

    type Claim<'a> = (&'a str, &'a dyn Fn(&[&str]) -> bool);
    let claims: [Claim<'_>; 27] = [
        ("Completes THEM's road.", &|_| road(&played[1], them)),
        ("Ends the game, which THEM wins on flats, _ to _.", &|b| flats(&played[1], them, b)),
        ("Ends the game with the flat count level.", &|_| played[1].outcome() == Some(Outcome::Draw)),
        ("Repeats the position a third time, which draws.", &|_| played[1].is_drawn_by_repetition()),
        ("Misses a road in one, with _.", &|b| is_better(b[0]) && road(&better[1], us)),
        ("Misses a tinue: _ forces a road in _ plies.", &|b| {
            is_better(b[0]) && road(&better[number(b[1])], us)
        }),
        ("Misses a forced win: _ wins on flats, _ to _.", &|b| {
            is_better(b[0]) && flats(better_end, us, &b[1..])
        }),
        ("Misses a forced win that starts with _.", &|b| is_better(b[0]) && road(better_end, us)),
        ("Misses a forced draw that starts with _.", &|b| {
            is_better(b[0]) && better_end.result() == Some(Outcome::Draw)
        }),
        ("Lets THEM draw, with the flat count level.", &|_| end.outcome() == Some(Outcome::Draw)),
        ("Lets THEM force a draw, starting with _.", &|b| is_reply(b[0]) && end.is_drawn_by_repetition()),
        ("Does not stop THEM's road threat, and _ wins.", &|b| {
            is_reply(b[0]) && threatens(start, them) && road(&played[2], them)
        }),
        ("Opens a road for THEM, and _ wins.", &|b| {
            is_reply(b[0]) && !threatens(start, them) && road(&played[2], them)
        }),
        ("Allows a tinue: _ forces a road in _ plies.", &|b| {
            is_reply(b[0]) && road(&played[1 + number(b[1])], them)
        }),
        ("Allows a forced win: _ wins on flats, _ to _.", &|b| is_reply(b[0]) && flats(end, them, &b[1..])),
        ("Allows a forced win that starts with _.", &|b| is_reply(b[0]) && road(end, them)),
        ("Loses the _ on _.", &|b| takes(&played, them, b)),
        ("Misses the capture of the _ on _.", &|b| takes(&better, us, b)),
        ("Lets THEM's capstone flatten the wall on _.", &|b| {
            let tops = |pair: &[Game]| [top(&pair[0], b[0]), top(&pair[1], b[0])];
            played.windows(2).any(|pair| tops(pair) == [Some((us, Kind::Wall)), Some((them, Kind::Cap))])
        }),
        ("Runs into a road threat that costs a wall on _.", &|b| {
            let stops = |ply: usize| threatens(&played[ply], them) && !threatens(&played[ply + 1], them);
            (2..line.len()).step_by(2).any(|ply| line[ply].to_string() == format!("S{}", b[0]) && stops(ply))
        }),
        ("Lets THEM make _ road threats in a row, starting with _.", &|b| {
            run(&played, them) == number(b[0]) && is_reply(b[1])
        }),
        ("Passes up _ road threats in a row, starting with _.", &|b| {
            run(&better, us) == number(b[0]) && is_better(b[1])
        }),
        ("Places a wall with no road threat to stop.", &|_| is_wall(line[0]) && !threatens(start, them)),
        ("Lets THEM take _ first.", &|b| {
            top(start, b[0]).is_none()
                && top(&better[1], b[0]).unwrap().0 == us
                && top(&played[2], b[0]).unwrap().0 == them
        }),
        ("Spreads instead of adding a flat.", &|_| {
            matches!(line[0].parts(), MoveParts::Spread { .. })
                && better[1].flat_count(us) == start.flat_count(us) + 1
        }),
        ("Lets THEM come within _ _ of a road.", &|b| {
            placements_to_a_road(&played[plies], them) == number(b[0])
        }),
        ("The engine prefers _.", &|b| is_better(b[0])),
    ];
    let holds = claims.iter().find_map(|(pattern, holds)| Some(holds(&fill(pattern, &text)?)));
    // That sentence claims nothing but its swing.
    assert!(holds.unwrap_or(text == "Loses ground in the flat race."), "{context}");
}

/// Mostly flats, so that there are roads to threaten.
fn random_line(start: &Game, plies: usize, rng: &mut ChaCha8Rng) -> Game {
    let mut game = start.clone();
    for _ in 0..plies {
        let (mut moves, wants_flat) = (game.legal_moves(), rng.random_bool(0.55));
        moves.retain(|mv| !wants_flat || matches!(mv.parts(), MoveParts::Place { kind: Kind::Flat, .. }));
        moves.choose(rng).into_iter().for_each(|&mv| game.play(mv).unwrap());
    }
    game
}

#[test]
fn every_claim_about_any_two_lines_is_true() {
    let (mut rng, mut reasons) = (ChaCha8Rng::seed_from_u64(1), BTreeSet::new());
    for round in 0..30_000 {
        let rules = Rules::new(3 + round % 3).unwrap().with_half_komi(round % 4).unwrap();
        let start = random_line(&Game::new(rules), rng.random_range(0..40), &mut rng);
        let [played, better] = [(); 2].map(|()| random_line(&start, rng.random_range(1..=6), &mut rng));
        let [played_line, better_line] = [&played, &better].map(|game| &game.moves()[start.moves().len()..]);
        // A line that ends the game stands in for a proof.
        let [after, before] = [&played, &better].map(|game| Assessment::of_outcome(game.result()?).proof);
        let mover = start.to_move();
        let (Some((&mv, refutation)), false) = (played_line.split_first(), better_line.is_empty()) else {
            continue;
        };
        if after.and_then(Proved::winner) == Some(mover) || before.and_then(Proved::winner) == Some(!mover) {
            continue;
        }
        let mut judgement = Judgement {
            mv,
            mover,
            number: 1,
            loss: 50.0,
            flats_lost: None,
            better: better_line.to_vec(),
            refutation: refutation.to_vec(),
            why: None,
            missed_tinue: false,
            allowed_tinue: false,
            threat_mark: "",
        };
        let why = why::explain(start.position(), played_line, better_line, before, after);
        reasons.insert(why.reason);
        judgement.why = Some(why);
        check(&start, &judgement);
    }
    assert_eq!(reasons.len(), Reason::Other as usize + 1, "{reasons:?}");
}
