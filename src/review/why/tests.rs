//! Replays each claim with the public rules, and holds each sentence to its claims.

use std::collections::{BTreeSet, BinaryHeap};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Case, Claim, Fact, Inquiry, Reason, defences, explain, findings};
use crate::review::Assessment;
use crate::review::analyst::{Allowance, Analyst};
use crate::{
    Color, Engine, Game, Kind, Move, MoveParts, Outcome, Rules, Square, Stop, TinueQuery, TinueVerdict,
};

fn after(start: &Game, line: &[Move]) -> Game {
    let mut game = start.clone();
    line.iter().for_each(|&mv| game.play(mv).unwrap());
    game
}

fn given_to(game: &Game, color: Color) -> Game {
    if game.to_move() == color {
        return game.clone();
    }
    let board = game.tps().split(' ').next().unwrap().to_owned();
    Game::from_tps_with(&format!("{board} {} 9", color as u8 + 1), |_| Ok(game.rules())).unwrap()
}

fn are_neighbours(left: Square, right: Square) -> bool {
    left.file().abs_diff(right.file()) + left.rank().abs_diff(right.rank()) == 1
}

fn is_road_piece(game: &Game, color: Color, square: Square) -> bool {
    game.stack(square).top().is_some_and(|top| top.0 == color && top.1 != Kind::Wall)
}

fn board(game: &Game) -> impl Iterator<Item = Square> {
    let size = game.rules().size();
    (0..size * size)
        .filter_map(move |at| format!("{}{}", (b'a' + at % size) as char, at / size + 1).parse().ok())
}

fn group(game: &Game, color: Color, seed: Square) -> Vec<Square> {
    let mut joined = vec![seed];
    while let Some(next) = board(game).find(|&square| {
        is_road_piece(game, color, square)
            && !joined.contains(&square)
            && joined.iter().any(|&other| are_neighbours(square, other))
    }) {
        joined.push(next);
    }
    joined
}

/// The stack that `mv` spreads, and the wall that it flattens.
fn means(game: &Game, mv: Move) -> Vec<Square> {
    let (next, is_wall) = (after(game, &[mv]), |game: &Game, square| {
        game.stack(square).top().is_some_and(|top| top.1 == Kind::Wall)
    });
    let flattened = board(game)
        .filter(|&square| square != mv.square() && is_wall(game, square) && !is_wall(&next, square));
    mv.is_spread().then(|| mv.square()).into_iter().chain(flattened).collect()
}

/// The fewest empty squares on a road from the first `line` to the last.
fn gap(game: &Game, color: Color, line: fn(Square) -> u8) -> Option<i32> {
    let size = game.rules().size();
    let tolls: Vec<(Square, i32)> = board(game)
        .map(|square| (square, i32::from(game.stack(square).height() == 0)))
        .filter(|&(square, toll)| toll == 1 || is_road_piece(game, color, square))
        .collect();
    let mut paths: BinaryHeap<_> = tolls
        .iter()
        .filter(|(square, _)| line(*square) == 0)
        .map(|&(square, toll)| (-toll, square))
        .collect();
    let mut seen = BTreeSet::new();
    while let Some((paid, square)) = paths.pop() {
        if line(square) == size - 1 {
            return Some(-paid);
        }
        if seen.insert(square) {
            let next = tolls.iter().filter(|(next, _)| are_neighbours(square, *next));
            paths.extend(next.map(|&(next, toll)| (paid - toll, next)));
        }
    }
    None
}

fn holds(start: &Game, claim: &Claim) -> bool {
    let Claim { color, squares, road, count, .. } = claim;
    let (game, color, last) = (after(start, &claim.after), *color, start.rules().size() - 1);
    let moved = || after(&given_to(&game, color), &[claim.mv.unwrap()]);
    let top = |square: &Square| game.stack(*square).top();
    let owner = |game: &Game| game.stack(squares[0]).top().map(|(owner, _)| owner);
    let is_count = |number: usize| *count == Some(number as i32);
    let under = || game.stack(squares[0]).colors().iter().rev().nth(1).copied();
    let lacks = |game: &Game, lacking: &[Square]| {
        let ends = [Square::file, Square::rank].map(|line| (line(road[0]), line(road[road.len() - 1])));
        ends.contains(&(0, last))
            && road.windows(2).all(|pair| are_neighbours(pair[0], pair[1]))
            && road.iter().filter(|&&square| !is_road_piece(game, color, square)).eq(lacking)
    };
    let lead = |game: &Game| game.flat_count(color) as i32 - game.flat_count(!color) as i32;
    match claim.fact {
        Fact::Move => given_to(&game, color).check(claim.mv.unwrap()).is_ok(),
        Fact::Illegal => given_to(&game, color).check(claim.mv.unwrap()).is_err(),
        Fact::Road => game.outcome() == Some(Outcome::Road(color)) && lacks(&game, &[]),
        Fact::FlatWin => game.outcome() == Some(Outcome::Flats(color)),
        Fact::Draw => game.result() == Some(Outcome::Draw),
        Fact::Route => {
            let is_open = |square| [None, Some((!color, Kind::Flat))].contains(&top(square));
            lacks(&game, squares) && !squares.is_empty() && squares.iter().all(is_open)
        }
        Fact::Threat => {
            moved().outcome() == Some(Outcome::Road(color))
                && lacks(&moved(), &[])
                && *squares == means(&given_to(&game, color), claim.mv.unwrap())
        }
        Fact::NoThreat => game.road_threats(color).is_empty(),
        Fact::Tinue => {
            let query = TinueQuery { nodes: Some(100_000), ..TinueQuery::default() };
            let mut engine = Engine::new();
            let forced = matches!(
                engine.solve_tinue(&given_to(&game, color), &query, &Stop::new()).verdict,
                TinueVerdict::Tinue(_)
            );
            let stop = Stop::new();
            forced
                && Analyst::new(&mut engine, &stop)
                    .prove(&moved(), color, Allowance::Nodes(1_000_000))
                    .is_some()
        }
        Fact::Capture => {
            (owner(&game), owner(&moved())) == (Some(!color), Some(color))
                && is_count(game.stack(squares[0]).height())
        }
        Fact::Flatten => means(&given_to(&game, color), claim.mv.unwrap()).get(1) == squares.first(),
        Fact::Gain => *count == Some(lead(&moved()) - lead(&game)),
        Fact::Flats => is_count(game.flat_count(color) as usize),
        Fact::Tops => squares.iter().all(|square| top(square).is_some_and(|top| top.0 == color)),
        Fact::Captives => {
            owner(&game) == Some(color)
                && is_count(game.stack(squares[0]).colors().iter().filter(|&&each| each != color).count())
        }
        Fact::HardCapstone => (top(&squares[0]), under()) == (Some((color, Kind::Cap)), Some(color)),
        Fact::SoftCapstone => (top(&squares[0]), under()) == (Some((color, Kind::Cap)), Some(!color)),
        Fact::Exits => {
            let steps = given_to(&game, color).legal_moves().into_iter();
            is_count(steps.filter(|mv| matches!(mv.parts(), MoveParts::Spread { from, drops, .. } if from == squares[0] && drops == [1])).count())
        }
        Fact::Reserve => is_count((game.reserve(color).stones + game.reserve(color).caps).into()),
        Fact::CapstoneInHand => game.reserve(color).caps > 0,
        Fact::Beside => squares[1..].iter().all(|&other| are_neighbours(squares[0], other)),
        Fact::Apart => !squares[1..].iter().any(|&other| are_neighbours(squares[0], other)),
        Fact::Forcing => {
            let given = given_to(&moved(), color);
            let wins = |mv| lacks(&after(&given, &[mv]), &[]) && *squares == means(&given, mv);
            moved().road_threats(color).into_iter().any(wins) && moved().road_threats(!color).is_empty()
        }
        Fact::GapUp => *count == gap(&game, color, Square::rank),
        Fact::GapAcross => *count == gap(&game, color, Square::file),
        Fact::Link => {
            let [left, right] = [squares[1], squares[2]].map(|seed| group(&game, color, seed));
            let touches = |group: &[Square], square| group.iter().any(|&other| are_neighbours(square, other));
            let links = board(&game).filter(|square| top(square).is_none());
            !left.contains(&squares[2])
                && squares[1..].iter().all(|&square| is_road_piece(&game, color, square))
                && links.filter(|&square| touches(&left, square) && touches(&right, square)).eq([squares[0]])
        }
        Fact::BestSpread => {
            let given = given_to(&game, color);
            let spreads = given.legal_moves().into_iter().filter(|mv| mv.is_spread());
            *count == Some(lead(&moved()) - lead(&game))
                && spreads.map(|mv| lead(&after(&given, &[mv]))).max() == Some(lead(&moved()))
        }
        Fact::Safe => {
            let given = given_to(&game, !color);
            given.legal_moves().into_iter().all(|mv| owner(&after(&given, &[mv])) == Some(color))
        }
        Fact::Empty => squares.iter().all(|square| top(square).is_none()),
        Fact::Ring => {
            let (file, rank) = (squares[0].file(), squares[0].rank());
            is_count(file.min(rank).min(last - file).min(last - rank).into())
        }
    }
}

/// Every claim holds, and the sentence names no square, move or number that they do not.
#[track_caller]
pub fn check(start: &Game, text: &str, claims: &[Claim]) {
    let mut known = BTreeSet::new();
    for claim in claims {
        assert!(holds(start, claim), "{text} {} {claim:?}", start.tps());
        known.extend(
            claim.after.iter().chain(&claim.mv).flat_map(|mv| [mv.to_string(), mv.square().to_string()]),
        );
        known.extend(claim.squares.iter().chain(&claim.road).map(Square::to_string));
        known.extend(claim.count.map(|count| count.abs().to_string()));
    }
    let numbers = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    for word in text.replace("road in one", "").split([' ', ',', ';', ':', '.', '(', ')']) {
        let word = numbers
            .iter()
            .position(|&number| number == word)
            .map_or(word.to_owned(), |at| (at + 1).to_string());
        assert!(
            !word.contains(|c: char| c.is_ascii_digit()) || known.contains(&word),
            "{word} in {text} {claims:?}"
        );
    }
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

/// A line that ends the game stands in for a proof.
fn assessed(start: &Game, end: &Game) -> Assessment {
    let line = end.moves()[start.moves().len()..].to_vec();
    match end.result().and_then(|result| Assessment::of_outcome(result).proof) {
        Some(proof) => Assessment::proved(proof, line),
        None => Assessment::estimate(0, None, line, &start.rules()),
    }
}

#[test]
fn all_that_could_be_said_of_any_two_lines_is_true() {
    let (mut rng, mut reasons, mut engine, stop) =
        (ChaCha8Rng::seed_from_u64(1), BTreeSet::new(), Engine::new(), Stop::new());
    // The solver's claims are left to the reviews of whole games.
    stop.stop();
    let mut inquiry =
        Inquiry { analyst: &mut Analyst::new(&mut engine, &stop), allowance: Allowance::Nodes(1) };
    for round in 0..3000 {
        let rules = Rules::new(3 + round % 4).unwrap().with_half_komi(round % 5).unwrap();
        let start = random_line(&Game::new(rules), rng.random_range(0..60), &mut rng);
        let [played, better] =
            [(); 2].map(|()| assessed(&start, &random_line(&start, rng.random_range(1..=6), &mut rng)));
        let mover = start.to_move();
        if played.line.first() == better.line.first() || played.is_won_by(mover) || better.is_won_by(!mover) {
            continue;
        }
        let said = if played.proof.or(better.proof).is_some() {
            let why = explain(start.position(), &played, &better, &mut inquiry);
            vec![(why.reason, why.text, why.claims)]
        } else {
            let case = Case::new(start.position(), &played.line, &better.line, &mut inquiry);
            findings(&case, &mut inquiry)
                .into_iter()
                .map(|found| defences::framed(&case, found))
                .map(|found| (found.reason, found.text, found.claims))
                .collect()
        };
        for (reason, text, claims) in said {
            check(&start, &text, &claims);
            reasons.insert(reason);
        }
    }
    assert!(reasons.len() >= 25, "{reasons:?}");
}

fn told(tps: &str, played: &str, better: &str) -> (Reason, String) {
    let (start, mut engine, stop) = (Game::from_tps(tps, 0).unwrap(), Engine::new(), Stop::new());
    let [played, better] = [played, better].map(|line| {
        let mut end = start.clone();
        end.play_moves(line).unwrap();
        assessed(&start, &end)
    });
    let why = Analyst::new(&mut engine, &stop).why(&start, &played, &better, Allowance::Nodes(4000));
    check(&start, &why.text, &why.claims);
    (why.reason, why.text)
}

/// Each case is a TPS, the line played, the better line, and words that the sentence must hold.
fn assert_each_says(cases: &[(&str, &str, &str, &str)]) {
    for &(tps, played, better, words) in cases {
        let (_, text) = told(tps, played, better);
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn like_is_compared_with_like() {
    let (reason, text) = told("2,x5/x6/x6/x6/x6/x5,1 1 2", "Cd2 c3", "d2 c3");
    assert!(reason == Reason::EarlyCapstone && text.contains("d2 holds the same square"), "{text}");
    let (reason, text) = told("2,x5/x4,121121,x/x6/x6/x6/x5,1 1 12", "6e5- a5", "6e5-312 a5");
    assert_eq!(
        (reason, &*text),
        (
            Reason::WrongDrops,
            "Spreads the right stack with the wrong drops: it gains no flat, where 6e5-312 gains two flats."
        )
    );
}

#[test]
fn walls_and_big_spreads_are_named() {
    let cases = [
        ("x5/x5/x,2C,x3/x5/1,x4 1 5", "Sc3 b3>", "e5 e1", Reason::LosesWall),
        ("x6/x6/x6/x6/x6/222,x4,1 1 9", "Sf6 a6", "Sb1 a6", Reason::MisplacedWall),
        ("x6/x6/x6/x6/x6/222,x4,1 1 9", "f6 2a1>11", "Sc1 a6", Reason::AllowsSpread),
        ("x6/x6/x6/x6/x6/111,x4,2 1 9", "c3 e5", "2a1>11 e5", Reason::MissesSpread),
    ];
    for (tps, played, better, reason) in cases {
        let (found, text) = told(tps, played, better);
        assert_eq!(found, reason, "{text}");
    }
}

#[test]
fn a_later_capture_names_the_moves_before_it() {
    let (_, text) = told("x6/x6/x6/x6/x6/1,2,x4 1 9", "f6 b2 a2 b2< f5 d1", "f4 b2 d6 b2- f6 c5");
    assert!(text.starts_with("After b2 a2, Black takes the flat on a2 with b2<"), "{text}");
}

#[test]
fn a_forced_road_is_told_with_its_threats() {
    let (reason, text) = told("2,x4/x3,1,x/2,x,1,1S,x/x2,1,x,2/2,x,1,x,2 1 6", "a2 c4", "c4 c5 d5");
    assert_eq!(
        (reason, &*text),
        (
            Reason::MissesTinue,
            "Misses a tinue: c4 forces a road in 3 plies; it threatens a road from c1 up to c5, and if c5, then d5 completes the road from c1 up to d5."
        )
    );
}

#[test]
fn a_reason_names_its_cause_and_what_follows() {
    let cases = [
        // Nothing of Black's can reach c2, so its captive is not what is wrong.
        ("x6/x6/x6/x6/x2,2,1,x2/2,x4,1 1 6", "d2< a6", "e4 a6", "gives up d2 and brings no new piece"),
        ("x6/x6/x6/x6/x,2,2,1,x2/2,x4,1 1 6", "d2< a6", "e4 a6", "for Black to win back with b2>"),
        (
            "2,x4/x5/1,1,x3/x5/x4,2 1 4",
            "c5 a1",
            "c3 a1",
            "a flat on d3 or e3 would then threaten a road from a3",
        ),
        (
            "1,x4/x5/2,2,2,x2/x5/x4,1 1 4",
            "c5 a1",
            "d3 a1",
            "at d3, where Black's next flat would have made it a threat",
        ),
        (
            "x6/x6/x2,2,x3/2,2,1,2,x,2/x6/1,x4,1 1 6",
            "c3+ c3",
            "e1 a6",
            "leaves c3 empty, and Black's c3 threatens",
        ),
    ];
    assert_each_says(&cases);
}

#[test]
fn a_quiet_move_is_told_by_the_road_that_it_serves() {
    let cases = [
        ("x6/x6/x,2,2,x3/x6/x6/1,x4,1 1 4", "c1 b6 f6 e4", "e4 a6", "Now Black takes e4 after b6 f6"),
        ("x6/x6/x2,2,2,2,x/x6/1,1,x4/x6 1 4", "c2 f6", "Sb4 a6", "Races from behind"),
        ("x6/x6/x6/x6/x2,2,x3/x2,12,x2,1 1 9", "f6 a6", "Sd1 a6", "the stack on c1"),
        ("2,1,x/2,1,x/x,2,1S 1 5", "a1 c2", "b2> b2", "nearly full without a safe lead"),
    ];
    assert_each_says(&cases);
}

#[test]
fn a_square_that_the_move_gives_away_is_not_said_to_be_taken_by_the_better_one() {
    let tps = "2,x,1,21,x2/x,2,1,2,12S,1/1,212S,1221C,1,2,x/2,2,2S,2,1,1/x,221S,2,2C,2,1/1,1,1,1,2,2 1 25";
    assert_each_says(&[(tps, "c4< 3c4+21 f2< e1< c1> c1", "e6 a2 f4", "by giving up c4, which e6 keeps")]);
}

#[test]
fn a_recapture_that_loses_at_once_is_not_held_against_a_move() {
    let tps = "2,1,2,2,1,1/x,21C,1,12C,2,1/x,1,112S,12,x2/x,2,1,21,21S,x/x,1,2,2,2,x/x2,1,x,2,x 2 20";
    let (_, text) = told(tps, "c2+ 2e3- d1", "b1 c1< b3-");
    assert!(!text.contains("2d3<"), "{text}");
}

#[test]
fn an_edge_flat_that_builds_a_road_is_not_called_loose() {
    let tps = "2,x5/x2,2,x3/x,1C,2,2,2,x/x,2C,1,1,1,x/x,1,2,1,x2/1,1,2,x3 1 9";
    assert_ne!(told(tps, "f3 b3>", "d5 b3>").0, Reason::LoosePiece);
}

#[test]
fn the_difference_is_told_and_not_what_both_moves_do() {
    let threatened = "x5/x5/2,2,2,2,x/x2,1,x2/1,x4 1 5";
    let cases = [
        (threatened, "e3 a5", "c2+ a5", "Stops the threat only for now"),
        (
            threatened,
            "Ce3 a5",
            "e3 a5",
            "Both Ce3 and e3 stop Black's threat of a road from a3 across to e3, but Ce3 spends",
        ),
        ("x5/x5/1,1,1,x2/x5/2,2,x3 1 4", "e3 d3 a5", "d3 e3 d2", "the road threat that runs out"),
        ("x6/x6/x6/2S,1,x,1,2S,x/x6/x6 1 6", "f6 a6", "c3 a6", "the only square that links them"),
        (
            "x5/x5/1,1,2S,1,1/x2,1C,x2/2,2,x3 2 6",
            "e5 c2+",
            "c4 a5",
            "(by flattening the wall on c3 with the capstone from c2)",
        ),
    ];
    assert_each_says(&cases);
}
