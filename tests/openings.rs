//! `waystone db`, `explore`, `prepare` and `theory`.

mod common;

use std::fs;
use std::io::Write;
use std::time::Duration;

use common::{Finished, command, run, run_with_stdin};
use serde_json::{Value, json};
use waystone::Game;
use waystone::ptn::PtnGame;

/// A folder whose files are named `@name` in a command line. Arguments are split at `|`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_games(games: &str) -> Self {
        let folder = Self::new();
        run_with_stdin(&["db", "add", &folder.path("db"), "-"], games).success();
        folder
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn run(&self, line: &str) -> Finished {
        let args: Vec<_> = line
            .split('|')
            .map(|arg| arg.strip_prefix('@').map_or(arg.to_owned(), |name| self.path(name)))
            .collect();
        run(&args.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn count(&self, filters: &str) -> usize {
        self.run(&format!("db|games|@db|{filters}")).success().matches("[Size ").count()
    }

    fn files(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }
}

fn game(id: usize, white: &str, black: &str, moves: &str) -> String {
    format!("[Player1 \"{white}\"]\n[Player2 \"{black}\"]\n[PlayTakID \"{id}\"]\n[Size \"5\"]\n\n{moves}\n\n")
}

/// The first two transpose, in mirror image.
fn club() -> String {
    let games = [
        game(1, "North", "Zoë", "1. a1 e4 2. b2 c4 3. c2 Cc3 {kept} 1-0"),
        game(2, "ZOË", "O'Hara; --", "1. e1 a4 2. c2 c4 3. d2 b3 0-1"),
        game(3, "North", "WestBot", "1. c3 a1 1/2-1/2"),
    ];
    games.concat()
}

fn column(exploration: &Value, field: &str) -> Value {
    exploration["moves"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn explore_merges_images_and_answers_in_the_users_orientation() {
    let folder = Folder::with_games(&club());
    let start = folder.run("explore|--db|@db|--json").json();
    assert_eq!(start["games"], 3);
    let corner =
        json!({"move": "a1", "games": 2, "white": 1, "draws": 0, "black": 1, "rating": null, "engine": null});
    assert_eq!(start["moves"][0], corner);
    let late = folder.run("explore|--db|@db|--size|5|--moves|a5 e2 c4 c2 b4|--json").json();
    assert_eq!(column(&late, "move"), json!(["d3", "Cc3"]));
    assert_eq!(late["recent_games"][0]["move"], "d3");
    let searched = folder.run("explore|--db|@db|--black|zoë|--nodes|500|--json").json();
    assert!(
        searched["games"] == 1 && searched["moves"][0]["engine"]["nodes"].as_u64() >= Some(500),
        "{searched}"
    );
    assert!(folder.run("explore|--db|@db").success().contains("3 games at komi 0"));
    assert_eq!(folder.files(), 1);
}

#[test]
fn the_shipped_theory_needs_no_flag() {
    let folder = Folder::with_games("[Size \"6\"][Komi \"2\"] 1. c3 d4 2. Sa1");
    for line in [
        "explore",
        "explore|--size|5|--komi|2",
        "explore|--size|6",
        "explore|--db|@db|--komi|2",
        "explore|--db|@db|--size|6",
    ] {
        let moves = &folder.run(&format!("{line}|--json")).json()["moves"];
        assert!(moves[0]["engine"]["nodes"].as_u64() > Some(900_000), "{line}: {moves}");
    }
    assert!(folder.run("explore|--db|@db|--size|6").success().contains("The verdicts are for 6x6, komi 2."));
    assert!(folder.run("explore|--moves|a1 f6").success().contains("The verdicts are for 6x6, komi 2."));
    assert_eq!(folder.run("theory|show|--json").success().lines().count(), 4);
    let review = folder.run("annotate|--db|@db|--nodes|50|--json").json();
    assert_eq!(review["left_theory"], 2);
}

#[test]
fn games_are_found_by_filters_and_by_position() {
    let folder = Folder::with_games(&club());
    let cases = [
        ("--player|zoë", 2),
        ("--player|o'hara; --|--player|westbot", 2),
        ("--player|x' OR 1=1 --", 0),
        ("--white|north|--no-bots", 1),
        ("--result|draw|--result|0-1", 2),
        ("--size|6", 0),
        ("--komi|2", 0),
        ("--id|2", 1),
        ("--size|5|--moves|a1 e4 c2 c4 b2", 2),
        ("--moves|a1 e4 c2 c4 b2", 2),
        ("x5/x2,2,x,1/x5/x,1,1,x2/2,x4 2 9|--white|North", 1),
    ];
    for (filters, games) in cases {
        assert_eq!(folder.count(filters), games, "{filters}");
    }
    assert!(folder.run("db|games|@db").success().contains("Cc3 {kept} 1-0"));
    let info = folder.run("db|info|@db|--top|2|--json").json();
    assert_eq!(info["players"], json!([{"name": "North", "games": 2}, {"name": "Zoë", "games": 2}]));
    assert_eq!([&info["games"], &info["draws"], &info["player_count"]], [3, 1, 4]);
    folder.run("db|add|@copy|@db|@db").success();
    assert_eq!(folder.run("db|games|@copy").success(), folder.run("db|games|@db").success());
}

#[test]
fn the_sites_database_is_imported_once() {
    let folder = Folder::with_games(&game(7, "North", "South", "1. a1 e5 2. Cc3 {mine} 1-0"));
    let rows = "CREATE TABLE games (result, id, date, size, player_white, player_black, notation, komi, pieces,
            capstones, rating_white, rating_black, tournament, clocks);
        INSERT INTO games VALUES
            ('1-0', 7, 1600000000000, 5, 'North', 'South', 'P A1,P E5,P C3 C', 4, -1, -1, 1500, 1601.0, 1, NULL),
            ('0-0', 8, 1600000000000, 5, 'North', 'South', '', 0, -1, -1, 0, 0, 0, NULL),
            ('0-1', 9, 1600000000000, 5, 'North', 'South', 'P A1,P A1', 0, -1, -1, 0, 0, 0, NULL),
            ('0-1', 10, 1700000000000, 4, 'Guest1', 'South', 'P A1,P B1,P C1 C', 0, 15, 1, 0, 1400, 0, '1,2')";
    rusqlite::Connection::open(folder.path("site")).unwrap().execute_batch(rows).unwrap();
    let errors = folder.run("db|add|@db|@site").failure().to_owned();
    assert!(
        errors.contains("site, game 9: Black's move 1: a1 is illegal") && errors.contains("It holds 2."),
        "{errors}"
    );
    let merged = folder.run("db|games|@db|--tournament|--komi|2|--min-rating|1500|--until|2020-09-13");
    assert!(merged.success().contains("{mine}"));
    assert_eq!(folder.count("--since|2020-09-14"), 1);
}

#[test]
fn other_files_are_left_alone() {
    let folder = Folder::with_games(&club());
    fs::write(folder.path("club.ptn"), club()).unwrap();
    rusqlite::Connection::open(folder.path("other"))
        .unwrap()
        .execute_batch("CREATE TABLE notes (text)")
        .unwrap();
    folder.run("theory|grow|@theory|--size|3|--positions|1|--nodes|10").success();
    let contents = || ["db", "club.ptn", "other", "theory"].map(|name| fs::read(folder.path(name)).unwrap());
    let before = contents();
    let refusals = [
        ("db|add|@club.ptn|@db", "it is not a database"),
        ("db|add|@other|@club.ptn", "another program's database"),
        ("db|add|@db|@db", "is the database itself"),
        ("db|add|@new|@other", "neither our database nor playtak.com's"),
        ("db|add|@new|@missing.ptn", "missing.ptn"),
        ("db|info|@new", "cannot read"),
        ("theory|grow|@club.ptn|--size|5", "it is not a theory file"),
        ("theory|grow|@theory|--komi|2", "is for 3x3, komi 0, not for 3x3, komi 2"),
        ("theory|merge|@db|@theory", "it is not a theory file"),
        ("annotate|--db|@db|--output|@db|--force", "would destroy the database"),
        ("annotate|@club.ptn|--output|@db", "it is a database"),
        ("puzzles|@club.ptn|--output|@theory", "it is a theory file"),
        ("prepare|--db|@db|--player|North|--color|white|--output|@club.ptn", "would be lost"),
        ("prepare|--db|@db|--player|North|--color|black", "no game of North as Black"),
        ("explore|--size|5|--white|North", "--db"),
        ("explore|--theory|@theory|--size|5", "the theory is for 3x3"),
    ];
    for (line, cause) in refusals {
        let refused = folder.run(line);
        assert!(refused.failure().contains(cause), "{line}: {}", refused.stderr);
    }
    assert!(contents() == before && folder.files() == 4);
}

#[test]
fn a_killed_import_keeps_what_readers_saw_and_goes_on() {
    let games: Vec<_> = (0..200)
        .map(|id| game(id, "North", "South", &format!("1. a1 e5 {{{}}}", "x".repeat(2000))))
        .collect();
    let folder = Folder::new();
    let mut import = command(&["db", "add", &folder.path("db"), "-"]).spawn().unwrap();
    import.stdin.as_mut().unwrap().write_all(games[..150].concat().as_bytes()).unwrap();
    let seen = || folder.run("db|info|@db|--json").json()["games"].as_u64().unwrap();
    let mut looks = (0..600).map(|_| std::thread::sleep(Duration::from_millis(50))).map(|()| seen());
    let before = looks.find(|&games| games > 0).unwrap();
    import.kill().unwrap();
    import.wait().unwrap();
    assert!(seen() >= before);
    run_with_stdin(&["db", "add", &folder.path("db"), "-"], games.concat()).success();
    assert_eq!(folder.run("explore|--db|@db|--moves|a1|--json").json()["moves"][0]["games"], 200);
    assert_eq!(folder.files(), 1);
}

#[test]
fn annotate_and_puzzles_take_their_games_from_a_database() {
    let race = "[Player1 \"East\"][Komi \"2\"][TPS \"x,121,1,x,221S/x,2S,2C,121C,1/21,2,2,12S,1/221S,12,12S,x,121/2,2,2,1,x 1 26\"]";
    let folder = Folder::with_games(&(club() + race));
    let reviews = folder.run("annotate|--db|@db|--white|north|--no-bots|--nodes|50");
    assert!(reviews.success().contains("kept") && reviews.stdout.matches("[Size ").count() == 1);
    assert_eq!(folder.run("puzzles|--db|@db|--komi|2|--nodes|5000|--json").json()["solution"][0], "d5");
    assert!(folder.run("puzzles|--db|@db|--player|nobody").failure().contains("passes the filters"));
}

#[test]
fn prepare_finds_the_habit_that_loses_and_answers_it() {
    // Black lets the road through in four games, two of them mirrored, and leaves the line in two.
    let lines = ["a1 e5 e4 b1 e3 c3 e2 Sa5", "e1 a5 a4 d1 a3 c3 a2 Se5", "a1 e5 e4 Ce3 d4 d3"];
    let games: String = (0..6).map(|id| game(id, "South", "North", lines[id % 3])).collect();
    let folder = Folder::with_games(&games);
    let prepare = "prepare|--db|@db|--player|NORTH|--color|black|--nodes|2000|--output|@study.ptn";
    let best = &folder.run(&format!("{prepare}|--json")).json()["targets"];
    let fatal = best.as_array().unwrap().iter().find(|target| target["move"] == "Sa5").unwrap();
    assert_eq!(
        [&fatal["answer"], &fatal["games"], &fatal["engine"]["wdl"]],
        [&json!("e1"), &json!(4), &json!([1000, 0, 0])]
    );
    let chance = fatal["chance"].as_f64().unwrap();
    assert!((chance - 6.0 / 7.0 * 4.0 / 7.0 * 0.8 * 0.8).abs() < 1e-9, "{chance}");

    folder.run(prepare).success();
    let text = fs::read_to_string(folder.path("study.ptn")).unwrap();
    let study: PtnGame = text.parse().unwrap();
    assert!(
        text.contains("b1 {*North plays this in 4 of 6 games}") && text.contains("{*Target 1: "),
        "{text}"
    );
    let branches = study.branches.iter().map(|branch| Game::from_ptn_branch(&study, &branch.label));
    let lines: Vec<Game> = branches.chain([Game::from_ptn(&study)]).collect::<Result<_, _>>().unwrap();
    for target in best.as_array().unwrap() {
        let moves = target["line"].as_array().unwrap().iter().chain([&target["answer"]]);
        let moves: Vec<_> = moves.map(|mv| mv.as_str().unwrap().parse().unwrap()).collect();
        assert!(lines.iter().any(|line| line.moves().starts_with(&moves)), "{target} in {text}");
    }
}

#[test]
fn prepare_leaves_out_a_line_that_costs_more_than_it_gains() {
    // White's wall in the corner throws away more than Black's timid answer does.
    let (sound, dear) = ("a1 e5 e4 b1", "a1 e5 Sa5 b1");
    let targets = |lines: [&str; 2]| {
        let games: String = (0..4).map(|id| game(id, "South", "North", lines[id % 2])).collect();
        let prepare = "prepare|--db|@db|--player|North|--color|black|--nodes|2000|--json";
        let report = Folder::with_games(&games).run(prepare).json();
        Vec::from_iter(report["targets"].as_array().unwrap().iter().map(|target| target["line"].clone()))
    };
    assert_eq!(targets([sound, dear]), [json!(["a1", "e5", "e4", "b1"])]);
    // With nothing that pays, the dear line is still not the one to go for.
    assert_eq!(targets([dear, dear]), [json!(["a1", "e5"])]);
}

#[test]
fn a_theory_resumes_merges_and_covers_what_people_play() {
    let odd = "[Size \"4\"] 1. b2 c2 2. Sa4 Sd4 3. Sa1";
    let folder = Folder::with_games(&(0..3).map(|id| format!("[Round \"{id}\"]{odd}\n")).collect::<String>());
    let grow = |rest: &str| _ = folder.run(&format!("theory|grow|{rest}|--nodes|300|--threads|1")).success();
    let positions =
        |file: &str| folder.run(&format!("theory|show|@{file}|--json")).json()["positions"].as_u64().unwrap();
    grow("@first|--size|4|--komi|1|--positions|20");
    // The empty board, 3 first plies and 33 pairs.
    grow("@first|--positions|37");
    let shown = folder.run("theory|show|@first|--lines|99|--json").json();
    assert_eq!([&shown["plies"], &shown["lines"].as_array().unwrap().len().into()], [2, 33]);

    fs::copy(folder.path("first"), folder.path("second")).unwrap();
    grow("@first|--positions|57|--shard|1/2");
    grow("@second|--positions|57|--shard|2/2");
    folder.run("theory|merge|@first|@second").success();
    assert!(positions("first") > 70, "{}", positions("first"));

    let explore = |moves: &str| folder.run(&format!("explore|--theory|@first|--moves|{moves}|--json")).json();
    assert_eq!(explore("b2 c2 Sa4 Sd4 Sa1")["moves"], json!([]));
    grow("@first|--positions|120|--db|@db");
    let (before, after) = (explore("b2 c2 Sa4 Sd4"), explore("b2 c2 Sa4 Sd4 Sa1"));
    let played = before["moves"].as_array().unwrap().iter().find(|row| row["move"] == "Sa1").unwrap();
    assert_eq!(played["engine"]["wdl"][0], after["moves"][0]["engine"]["wdl"][2]);
    assert!(folder.run("theory|show|@first").success().contains("Main lines of 4x4, komi 1"));
}
