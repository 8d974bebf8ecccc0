use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rusqlite::Connection;

use super::{Database, Entry, Writer, index};
use crate::board::testing::{after, random_game, rules};
use crate::board::{Position, Symmetry};
use crate::explorer::{Day, Filter, Query, Seats};
use crate::game::Game;
use crate::game::GameResult;
use crate::notation::ptn::PtnGame;
use crate::notation::tps;

struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn add(&self, games: &[impl AsRef<str>]) -> u32 {
        let entry = |text: &str| {
            let record: PtnGame = text.parse().unwrap();
            Entry::new(&record, &Game::from_ptn(&record).unwrap())
        };
        let mut writer = Writer::open(&self.0.path().join("db")).unwrap();
        let added = writer.add(&games.iter().map(|text| entry(text.as_ref())).collect::<Vec<_>>()).unwrap();
        writer.close();
        added
    }

    fn open(&self) -> Database {
        Database::open(&self.0.path().join("db")).unwrap()
    }

    fn sql(&self) -> Connection {
        Connection::open(self.0.path().join("db")).unwrap()
    }

    fn ptn(&self) -> String {
        let mut text = String::new();
        self.open().into_ptn(&Query::default()).unwrap().read_to_string(&mut text).unwrap();
        text
    }
}

/// The least TPS of a position's images, without the move number.
fn naive_key(position: &Position) -> String {
    let text = |symmetry| tps::write(&position.transformed(symmetry)).rsplit_once(' ').unwrap().0.to_owned();
    Symmetry::ALL.map(text).into_iter().min().unwrap()
}

struct Sample {
    ptn: String,
    positions: Vec<Position>,
    keys: Vec<String>,
    players: [&'static str; 2],
    ratings: [u16; 2],
    year: u32,
    result: usize,
}

/// Small boards, so that many games transpose, repeat a position or pass through symmetric ones.
fn sample(seed: u64) -> Sample {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut game = Game::new(rules(3 + seed as u8 % 2, 4 * (seed as i64 % 3 / 2)));
    let mut positions = vec![game.position().clone()];
    for mv in random_game(game.rules(), seed / 6).into_iter().take(rng.random_range(0..30)) {
        game.play(Symmetry::ALL[seed as usize % 8].apply(mv, game.rules().size())).unwrap();
        positions.push(game.position().clone());
    }
    let players = [(); 2].map(|()| *["North", "SOUTH", "East", "WestBot"].choose(&mut rng).unwrap());
    let ratings = [(); 2].map(|()| *[0, 1200, 1500, 1801].choose(&mut rng).unwrap());
    let (year, result, mut record) = (rng.random_range(2016..2026), rng.random_range(0..7), game.to_ptn());
    for side in 0..2 {
        record.set_tag(&format!("Player{}", side + 1), players[side]);
        record.set_tag(&format!("Rating{}", side + 1), ratings[side]);
    }
    record.set_tag("Komi", game.rules().half_komi() / 2);
    record.set_tag("Date", format!("{year}.06.01"));
    record.set_tag("PlayTakID", seed);
    record.set_result(GameResult::ALL[result]);
    let keys = positions.iter().map(naive_key).collect();
    Sample { ptn: record.to_string(), positions, keys, players, ratings, year, result }
}

#[test]
fn counts_agree_with_a_naive_replay_of_every_game() {
    // The games then lie in two blocks of the index.
    const FIRST_ID: u32 = index::BLOCK - 100;
    let (scratch, samples) = (Scratch::new(), (0..240).map(sample).collect::<Vec<_>>());
    drop(Writer::open(&scratch.0.path().join("db")).unwrap());
    let filler =
        "INSERT INTO games (id, size, komi, tournament, plies, moves_checksum, heading_checksum, ptn)
        VALUES (?, 0, 0, 0, 0, 0, 0, '')";
    scratch.sql().execute(filler, [FIRST_ID - 1]).unwrap();
    for batch in samples.chunks(70) {
        assert_eq!(scratch.add(&batch.iter().map(|game| &game.ptn).collect::<Vec<_>>()), batch.len() as u32);
    }
    let named = |seats, names: &[&str]| Query {
        names: vec![(seats, names.iter().map(|&name| name.to_owned()).collect())],
        ..Query::default()
    };
    let rest = |rest| Query { rest, ..Query::default() };
    type Test = fn(&Sample) -> bool;
    let queries: [(Query, Test); 8] = [
        (Query::default(), |_| true),
        (named(Seats::Black, &["south"]), |game| game.players[1] == "SOUTH"),
        (named(Seats::Either, &["EAST", "north"]), |game| {
            game.players.iter().any(|name| ["East", "North"].contains(name))
        }),
        (Query { bots: Some(Seats::Neither), ..Query::default() }, |game| !game.players.contains(&"WestBot")),
        (rest(Filter { min_rating: Some(1500), ..Filter::default() }), |game| {
            game.ratings.iter().all(|&rating| rating >= 1500)
        }),
        (rest(Filter { max_rating: Some(1500), ..Filter::default() }), |game| {
            game.ratings.iter().all(|rating| [1200, 1500].contains(rating))
        }),
        (
            rest(Filter { since: Some(Day(20180601)), until: Some(Day(20210601)), ..Filter::default() }),
            |game| (2018..=2021).contains(&game.year),
        ),
        (
            rest(Filter { half_komi: Some(4), results: GameResult::ALL[..4].into(), ..Filter::default() }),
            |game| game.result < 4 && game.positions[0].rules().half_komi() == 4,
        ),
    ];
    let (database, mut symmetric, mut shared) = (scratch.open(), 0, 0);
    let positions = samples.iter().step_by(5).flat_map(|game| &game.positions);
    for (turn, position) in positions.enumerate() {
        let (position, (query, is_wanted)) =
            (position.transformed(Symmetry::ALL[turn % 8]), &queries[turn / 3 % 8]);
        let (key, filter) = (naive_key(&position), database.filter(query).unwrap());
        let (mut ids, mut expected) = (Vec::new(), BTreeMap::<&str, ([u32; 3], Vec<u16>)>::new());
        for (game, id) in samples.iter().zip(FIRST_ID..).filter(|(game, _)| is_wanted(game)) {
            let Some(ply) = game.keys.iter().position(|known| *known == key) else { continue };
            ids.push(id);
            if let Some(next) = game.keys.get(ply + 1) {
                let (results, ratings) = expected.entry(next).or_default();
                results[[0, 0, 0, 1, 2, 2, 2][game.result]] += 1;
                ratings.extend(game.ratings.iter().filter(|&&rating| rating > 0));
            }
        }
        let mean = |ratings: &[u16]| {
            let sum: f64 = ratings.iter().map(|&rating| f64::from(rating)).sum();
            (sum > 0.0).then(|| (sum / ratings.len() as f64).round() as u32)
        };
        let expected =
            expected.iter().map(|(key, (results, ratings))| (key.to_string(), *results, mean(ratings)));
        let table = database.explore(&position, &filter).unwrap();
        let found = table
            .moves
            .iter()
            .map(|(mv, count)| (naive_key(&after(&position, *mv)), count.results(), count.rating()));
        assert_eq!(found.collect::<BTreeSet<_>>(), expected.collect(), "{key}");
        assert_eq!(
            (table.total.games() as usize, &database.ids(Some(&position), &filter).unwrap()),
            (ids.len(), &ids)
        );
        symmetric += usize::from(position.symmetries().count() > 1 && position.ply() > 0 && ids.len() > 1);
        shared += usize::from(position.ply() > 3 && ids.len() > 1);

        let sample = |id: &u32| &samples[(id - FIRST_ID) as usize];
        ids.sort_by_key(|id| std::cmp::Reverse((sample(id).year, *id)));
        assert_eq!(table.latest.iter().map(|game| game.id).collect::<Vec<_>>(), ids[..ids.len().min(5)]);
        let best = ids.iter().map(|id| sample(id).ratings.iter().sum::<u16>()).max().filter(|&sum| sum > 0);
        assert_eq!(table.best_rated.first().map(|game| game.facts.ratings.iter().sum()), best);
    }
    assert!(symmetric > 10 && shared > 20, "{symmetric} {shared}");
}

const MOVES: &str = "[Size \"5\"]\n\n1. a1 e5 2. c3 d3";

#[test]
fn games_with_the_same_moves_are_one_unless_their_tags_differ() {
    let known = r#"[Player1 "North"][Player2 "South"][Date "2020.03.04"][Event "Club"][Result "1-0"]"#;
    let timed =
        r#"[Date "2020.03.04"][Time "10:00:00"][Event "Club"][PlayTakID "7"][Komi "2"][Player1 "North"]"#;
    let cases = [
        (known, known, 0),
        (known, r#"[Player1 "NORTH"][Date "04.03.2020"]"#, 0),
        (known, r#"[Player1 "South"][Player2 "North"]"#, 1),
        (known, r#"[Date "2020.03.05"]"#, 1),
        (known, r#"[Event "Open"]"#, 1),
        (known, r#"[Result "0-1"]"#, 1),
        (known, r#"[Komi "2"]"#, 1),
        (r#"[Round "1"]"#, r#"[Round "2"]"#, 1),
        (timed, r#"[Date "2020-03-04"][Time "10:00"][Event "Online Play"]"#, 0),
        (timed, r#"[Date "2020.03.04"][Time "10:00:00"][Komi "1"]"#, 1),
        (timed, r#"[playtak_id "7"][Player1 "Anon"]"#, 0),
        (timed, &timed.replace('7', "8"), 1),
    ];
    for (first, second, added) in cases {
        let (scratch, games) = (Scratch::new(), [first, second].map(|tags| format!("{tags}{MOVES}")));
        assert_eq!([scratch.add(&games), scratch.add(&games)], [1 + added, 0], "{second}");
    }
}

#[test]
fn a_game_that_is_played_again_and_again_is_kept_each_time() {
    let games: Vec<_> =
        (0..40).map(|minute| format!("[Date \"2020.03.04\"][Time \"10:{minute:02}\"]{MOVES}")).collect();
    let copies: Vec<_> =
        games.iter().zip(1..).map(|(game, id)| format!("[PlayTakID \"{id}\"]{game}")).collect();
    let scratch = Scratch::new();
    assert_eq!([&games, &copies, &games, &copies].map(|games| scratch.add(games)), [40, 0, 0, 0]);
}

#[test]
fn a_copy_with_fewer_tags_is_found_among_many_games_with_its_moves() {
    let games = |tags: &str| -> Vec<_> {
        (1990..2030).map(|year| format!("[Date \"{year}.03.04\"]{tags}{MOVES}")).collect()
    };
    let scratch = Scratch::new();
    assert_eq!([r#"[Time "10:00"][Round "2"]"#, ""].map(|tags| scratch.add(&games(tags))), [40, 0]);
}

#[test]
fn a_copy_adds_its_tags_comments_and_branches() {
    let games = [
        "[Size \"5\"][Player1 \"?\"] 1. a1 e5 {first} 2. c3' d3\n\n{2w1}\n2. b2 b3",
        "[Size \"5\"][Player1 \"North\"][Rating1 \"1500\"] {Tournament game} 1. a1 e5 {first} {second} 2. c3? d3 1-0\n\n\
         {2w1}\n2. c4 c2\n\n{2w1/2b1}\n2. -- Cc3\n\n{2w2}\n2. b2 b3 {same}",
    ];
    let scratch = Scratch::new();
    assert_eq!([scratch.add(&games), scratch.add(&games)], [1, 0]);
    let merged = "[Size \"5\"]\n[Player1 \"North\"]\n[Rating1 \"1500\"]\n\n{Tournament game}\n\n\
        1. a1 e5 {first} {second}\n2. c3'? d3 1-0\n\n{2w1}\n2. b2 b3 {same}\n\n{2w1-1}\n2. c4 c2\n\n{2w1-1/2b1}\n2. -- Cc3\n\n";
    assert_eq!(scratch.ptn(), merged);
    let (database, rest) = (scratch.open(), Filter { only_tournaments: true, ..Filter::default() });
    let filter = database
        .filter(&Query { names: vec![(Seats::White, vec!["north".into()])], bots: None, rest })
        .unwrap();
    let total = database.explore(&Position::new(rules(5, 0)), &filter).unwrap().total;
    assert_eq!((total.results(), total.rating()), ([1, 0, 0], Some(1500)));
}

#[test]
fn a_stated_komi_replaces_an_inferred_one() {
    let game = "[PlayTakID \"1\"][TPS \"1,2,1/2,1,2/1,2,x 1 5\"] 5. c1 0-F";
    let inferred =
        crate::read_games(game.as_bytes(), Default::default()).next().unwrap().unwrap().record.to_string();
    let stated = format!("[Komi \"3\"]{game}");
    for games in [[&inferred, &stated], [&stated, &inferred]] {
        let scratch = Scratch::new();
        assert_eq!(scratch.add(&games), 1);
        assert!(
            scratch.ptn().contains("[Komi \"3\"]") && !scratch.ptn().contains("inferred"),
            "{}",
            scratch.ptn()
        );
    }
}

/// Users' files hold these bytes. Never change them without a new version.
#[test]
fn the_stored_form_of_a_game_stays_the_same() {
    let scratch = Scratch::new();
    let tags = r#"[Player1 "A"][Player2 "B"][Rating1 "1500"][Date "2020.03.04"][Time "10:00:01"][Round "1"][Komi "-1"]"#;
    scratch.add(&[format!("{tags}[Size \"5\"] 1. b1 0-1")]);
    let stored = [
        "SELECT moves_checksum || ' ' || heading_checksum FROM games",
        "SELECT chunk || ' ' || hex(substr(data, 25)) FROM facts",
        "SELECT group_concat(page || ' ' || hex(data)) FROM positions",
    ];
    let stored =
        stored.map(|select| scratch.sql().query_row(select, [], |row| row.get::<_, String>(0)).unwrap());
    assert_eq!(
        stored,
        [
            "1234805348 3189248964",
            "0 0100000002000000DC050000703B3401A18C000005FE0601",
            "3009 0180010014EEA4A39A56,3421 0180C0008F81A9385509"
        ]
    );
}

#[test]
fn a_damaged_index_or_a_newer_schema_is_an_error() {
    let (scratch, start) = (Scratch::new(), Position::new(rules(5, 0)));
    scratch.add(&[MOVES]);
    assert_eq!(
        scratch.open().explore(&start, &Filter::default()).unwrap().moves[0].0.square(),
        "a1".parse().unwrap()
    );
    assert!(scratch.sql().execute("DELETE FROM games", []).is_err());
    for damage in ["UPDATE facts SET data = x'00'", "UPDATE positions SET data = substr(data, 1, 7)"] {
        scratch.sql().execute(damage, []).unwrap();
        let error = scratch.open().explore(&start, &Filter::default()).unwrap_err();
        assert!(format!("{error:#}").ends_with("its index is damaged"), "{error:#}");
    }
    scratch.sql().pragma_update(None, "user_version", 2).unwrap();
    let error = Writer::open(&scratch.0.path().join("db")).err().unwrap();
    assert!(format!("{error:#}").contains("version 2"), "{error:#}");
}
