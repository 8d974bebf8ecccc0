use std::collections::BTreeSet;
use std::time::Duration;

use super::book::TheoryError;
use super::{Book, Departure, MAGIC, Theory, Trail, shipped, shipped_rules};
use crate::board::testing::rules;
use crate::board::{DrawRule, Move, Position, Symmetry};
use crate::engine::{Clock, Engine, Limits, Style, Wdl};
use crate::explorer::{Key, Verdict, distinct_moves};
use crate::game::Game;

fn line(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|mv| mv.parse().unwrap()).collect()
}

/// Each move comes with its chance of a win, and has no draws.
fn add(theory: &mut Theory, moves: &str, nodes: u64, verdicts: &[(&str, u32)]) {
    let verdict = |&(mv, win): &(&str, u32)| Verdict {
        mv: line(mv)[0],
        wdl: Wdl { win, draw: 0, loss: 1000 - win },
        nodes,
    };
    theory.add(&line(moves), &verdicts.iter().map(verdict).collect::<Vec<_>>());
    theory.back_up();
}

fn book(theory: &mut Theory) -> Book {
    Book::new(theory.encode().into()).unwrap()
}

fn game(book: &Book, moves: &str) -> Game {
    let mut game = Game::new(book.rules());
    game.play_moves(moves).unwrap();
    game
}

fn verdicts(book: &Book, moves: &str) -> String {
    let verdicts = book.verdicts(game(book, moves).position());
    verdicts
        .iter()
        .map(|verdict| format!("{} {}", verdict.mv, verdict.wdl.win))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Two move orders meet at ply 5, where Black has a strong move.
fn sample() -> Theory {
    let mut theory = Theory::new(rules(5, 4));
    add(&mut theory, "", 10, &[("a1", 500), ("c3", 200)]);
    add(&mut theory, "a1", 10, &[("e4", 500)]);
    add(&mut theory, "a1 e4", 10, &[("b2", 520), ("c2", 510), ("d1", 400)]);
    add(&mut theory, "a1 e4 b2", 10, &[("c4", 480)]);
    add(&mut theory, "a1 e4 c2", 10, &[("c4", 490)]);
    add(&mut theory, "a1 e4 b2 c4", 10, &[("c2", 520)]);
    add(&mut theory, "a1 e4 c2 c4", 10, &[("b2", 510)]);
    add(&mut theory, "a1 e4 b2 c4 c2", 20, &[("Cc3", 700)]);
    theory
}

#[test]
fn values_are_backed_up_over_transpositions() {
    let theory = book(&mut sample());
    assert_eq!((theory.positions(), theory.plies()), (8, 5));
    assert_eq!(verdicts(&theory, "a1 e4"), "d1 400, b2 300, c2 300");
    assert_eq!(verdicts(&theory, ""), "a1 400, c3 200");
    assert_eq!(
        theory.main_lines(3).iter().map(|main| (main.0.clone(), main.1.wdl.win)).collect::<Vec<_>>(),
        [(line("a1 e4 d1"), 400)]
    );
}

#[test]
fn a_lookup_is_in_the_orientation_of_its_position() {
    let theory = book(&mut sample());
    for symmetry in Symmetry::ALL {
        let turned: Vec<_> = line("a1 e4 d1").into_iter().map(|mv| symmetry.apply(mv, 5)).collect();
        assert_eq!(theory.verdicts(&sample().position(&turned[..2]))[0].mv, turned[2]);
    }
    assert_eq!(verdicts(&theory, "a1 e4 d1"), "");
    // Here the board is as it was four plies before.
    assert_eq!(verdicts(&theory, "a1 e4 e4- a1> e3+ b1<"), verdicts(&theory, "a1 e4"));
}

#[test]
fn a_searched_position_joins_the_one_before_it() {
    let mut theory = sample();
    add(&mut theory, "a1 e4 Cc3", 10, &[("b3", 550)]);
    assert_eq!(verdicts(&book(&mut theory), "a1 e4"), "Cc3 450, d1 400, b2 300, c2 300");
}

#[test]
fn merging_keeps_every_move_and_the_longer_search() {
    let mut mirrored = Theory::new(rules(5, 4));
    add(&mut mirrored, "", 5, &[("e1", 900), ("c3", 900)]);
    add(&mut mirrored, "e1", 5, &[("a4", 900)]);
    add(&mut mirrored, "e1 a4", 99, &[("b1", 450), ("a5", 100)]);
    let mut orders = [sample(), Theory::new(rules(5, 4))];
    orders[0].merge(&mirrored);
    orders[1].merge(&mirrored);
    orders[1].merge(&sample());
    for theory in orders.each_mut().map(book) {
        assert_eq!(verdicts(&theory, ""), "a1 450, c3 200");
        assert_eq!(theory.verdicts(game(&theory, "a1 e4").position()).len(), 4);
    }
}

#[test]
fn a_file_reads_back_and_a_damaged_one_is_refused() {
    let bytes = sample().encode();
    assert_eq!(Theory::from_book(&Book::read(&bytes[..]).unwrap()).unwrap().encode(), bytes);
    for at in 0..bytes.len() {
        assert!(Book::read(&bytes[..at]).is_err());
        // With a checksum that fits, the moves themselves must be checked.
        for flip in [1, 0x40, 0xff] {
            let mut changed = bytes.clone();
            changed[at] ^= flip;
            assert!(Book::read(&changed[..]).is_err());
            changed.truncate(bytes.len() - 4);
            changed.extend(crc32fast::hash(&changed).to_le_bytes());
            Book::read(&changed[..])
                .iter()
                .for_each(|book| _ = (book.main_lines(2), Theory::from_book(book)));
        }
    }
    let mut newer = bytes;
    newer[MAGIC.len()] = 3;
    assert!(matches!(Book::read(&newer[..]), Err(TheoryError::Version(3))));
}

/// Users' files hold these bytes. Never change them without a new version.
#[test]
fn the_stored_form_stays_the_same() {
    let mut theory = Theory::new(rules(5, 4));
    add(&mut theory, "", 10, &[("b1", 500)]);
    add(&mut theory, "b1", 1_000_000, &[("e4", 400)]);
    let hex: String = theory.encode()[MAGIC.len()..].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(
        hex,
        "02000000050400151501010200000014eea4a39a561ebc00000000005802900140420f00fa0000008f81a9385509d3d501010000009001580240420f00fa0000000100f481f4010a00000023009081580240420f00c531329f"
    );
}

#[test]
fn effort_counts_each_search_once_and_only_under_playable_moves() {
    let mut theory = Theory::new(rules(5, 4));
    add(&mut theory, "", 4000, &[("a1", 500)]);
    add(&mut theory, "a1", 4000, &[("e4", 500), ("c3", 100)]);
    add(&mut theory, "a1 c3", 4_000_000, &[("b2", 900)]);
    add(&mut theory, "a1 e4", 4000, &[("b2", 500), ("c2", 500)]);
    for (moves, reply) in [("b2", "c4"), ("c2", "c4"), ("b2 c4", "c2"), ("c2 c4", "b2")] {
        add(&mut theory, &format!("a1 e4 {moves}"), 4000, &[(reply, 500)]);
    }
    add(&mut theory, "a1 e4 b2 c4 c2", 400_000, &[("Cc3", 500)]);
    let book = book(&mut theory);
    let efforts =
        |moves| Vec::from_iter(book.known(game(&book, moves).position()).iter().map(|known| known.effort));
    assert_eq!([efforts("a1 e4"), efforts("")], [vec![53_000, 53_000], vec![108_000]]);
}

#[test]
fn the_book_chooses_among_nearly_equal_moves_that_it_knows_well_enough() {
    let mut theory = Theory::new(rules(5, 4));
    add(&mut theory, "", 4000, &[("a1", 500)]);
    add(&mut theory, "a1", 4000, &[("e4", 500)]);
    add(&mut theory, "a1 e4", 4000, &[("b2", 520), ("c2", 512), ("d1", 505)]);
    add(&mut theory, "a1 e4 c2", 40_000, &[("c4", 488)]);
    add(&mut theory, "a1 e4 d1", 400_000, &[("c4", 495)]);
    let (book, mut engine) = (book(&mut theory), Engine::new());
    let mut choices = |moves: &str, nodes, seeds: &[u64]| {
        let choose = |&seed: &u64| {
            engine.set_seed(Some(seed));
            Some(engine.move_from(&book, &game(&book, moves), nodes)?.best_move()?.to_string())
        };
        Vec::from_iter(seeds.iter().filter_map(choose).collect::<BTreeSet<_>>()).join(" ")
    };
    let seeds = Vec::from_iter(0..40);
    assert_eq!([1000, 1001, 11_001].map(|nodes| choices("a1 e4", nodes, &seeds)), ["b2 c2", "c2", ""]);
    assert_eq!([choices("e1 a4", 1, &seeds), choices("", 1, &seeds)], ["c2 d2", "a1 a5 e1 e5"]);
    assert_eq!(choices("", 1, &[7; 20]).len(), 2);
    assert_eq!(choices("a1 e4 e4- a1> e3+ b1<", 1, &seeds), "");
}

#[test]
fn the_book_is_only_for_play_at_full_strength_within_short_limits() {
    let (engine, game, play) = (Engine::new(), Game::new(shipped_rules()[0]), Style::default());
    let clock = |seconds| Clock { remaining: Duration::from_secs(seconds), ..Clock::default() };
    let with_clock = |seconds| Limits { clock: Some(clock(seconds)), ..Limits::default() };
    for limits in
        [Limits::nodes(100), Limits::depth(5), Limits::time(Duration::from_millis(50)), with_clock(2)]
    {
        assert_eq!(engine.book_move(play, &game, &limits).unwrap().nodes, 0);
        for style in [play.with_lines(2).unwrap(), play.with_skill(9).unwrap()] {
            assert!(engine.book_move(style, &game, &limits).is_none());
        }
        assert!(engine.book_move(play, &game, &Limits { search_moves: line("a1"), ..limits }).is_none());
    }
    let last_move =
        Limits { clock: Some(Clock { moves_to_go: Some(1), ..clock(86_400) }), ..Limits::default() };
    for limits in
        [Limits::nodes(1 << 40), Limits::depth(60), Limits::time(Duration::MAX), last_move, Limits::default()]
    {
        assert!(engine.book_move(play, &game, &limits).is_none(), "{limits:?}");
    }
}

#[test]
fn each_shipped_file_is_whole_deep_and_for_its_rules() {
    for rules in shipped_rules() {
        let book = shipped(&rules.with_draw_rule(DrawRule::FiftyPlies)).unwrap();
        // A search may stop a little early, or at a proof.
        assert!(book.verdicts(&Position::new(rules)).iter().all(|verdict| verdict.nodes >= 900_000));
        assert_eq!(Theory::from_book(book).unwrap().nodes().len(), book.positions());
        for other in [rules.with_half_komi(1).unwrap(), rules.with_reserves([20; 2], [1; 2]).unwrap()] {
            assert!(shipped(&other).is_none());
        }
    }
}

#[test]
fn the_main_theory_holds_every_pair_of_first_plies() {
    let (book, mut pairs) = (shipped(&shipped_rules()[0]).unwrap(), BTreeSet::new());
    for (first, _) in distinct_moves(&game(book, "")) {
        for (second, key) in distinct_moves(&game(book, &first.to_string())) {
            assert_ne!(verdicts(book, &format!("{first} {second}")), "", "{first} {second}");
            pairs.insert(key);
        }
    }
    assert_eq!(pairs.len(), 165);
}

#[test]
fn a_trail_ends_where_the_game_leaves_theory_for_good() {
    let book = shipped(&shipped_rules()[0]).unwrap();
    let mut main = game(book, "");
    book.best_line(main.position().clone()).into_iter().for_each(|mv| {
        main.play(Symmetry::ALL[3].apply(mv, 6)).unwrap();
    });
    let (trail, plies) = (Trail::of(&main), main.moves().len());
    assert!(trail.departure.is_none() && (0..plies).all(|ply| trail.is_best(ply)));
    main.play(main.legal_moves()[0]).unwrap();
    assert_eq!(Trail::of(&main).departure, Some(Departure { ply: plies, best: None }));

    let (pair, odd) = (game(book, "c3 d4"), Trail::of(&game(book, "c3 d4 Sa1 Sa2 Sa3")));
    let Departure { ply, best } = odd.departure.unwrap();
    let after = |mv| Key::after(pair.position(), mv);
    assert_eq!((ply, after(best.unwrap())), (2, after(book.verdicts(pair.position())[0].mv)));
    assert!(!odd.is_best(0) && !odd.is_best(2));
}
