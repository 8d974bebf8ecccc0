//! What the commands that write files may replace, and what they say about the games that they read.

mod common;

use std::fs::{self, File};

use common::{Finished, command, run_with_stdin};
use serde_json::json;
use tempfile::TempDir;

const NORTH: &str = "[Size \"4\"]\n[Player1 \"North\"]\n\n1. a1 d4 {mine}\n2. b2 c2 0-1\n";
const SOUTH: &str = "[Size \"4\"]\n[Player1 \"South\"]\n\n1. d4 a1\n2. c3\n";
/// White's c4 makes two threats.
const FORK: &str = "[TPS \"2,x4/x3,1,x/2,x,1,1S,x/x2,1,x,2/2,x,1,x,2 1 6\"]\n";
/// White leads by one flat on the full board.
const WITHOUT_KOMI: &str =
    "[Player1 \"North\"][Player2 \"South\"][Result \"0-F\"][TPS \"1,2,1/2,1,2/1,2,x 1 5\"] 5. c1\n";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::create_dir(folder.0.path().join("club")).unwrap();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The line may have `< FILE` and `>> FILE`, as in a shell.
    fn run(&self, line: &str) -> Finished {
        let (mut command, mut words) = (command(&[]), line.split(' '));
        while let Some(word) = words.next() {
            let mut next = || self.0.path().join(words.next().unwrap());
            match word {
                "<" => command.stdin(File::open(next()).unwrap()),
                ">>" => command.stdout(File::options().create(true).append(true).open(next()).unwrap()),
                _ => command.arg(word),
            };
        }
        let output = command.current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

#[test]
fn games_are_replaced_only_by_force_and_own_output_freely() {
    // Only d5 forces a road, and Black wins the flat race after anything else.
    let race =
        "[Komi \"2\"][TPS \"x,121,1,x,221S/x,2S,2C,121C,1/21,2,2,12S,1/221S,12,12S,x,121/2,2,2,1,x 1 26\"]";
    let commands = [
        "annotate club --nodes 20 --output",
        "annotate - --nodes 20 < club/b.ptn --output",
        "annotate club --nodes 20 --html",
        "puzzles club --nodes 5000 --output",
        "analyze club/b.ptn --depth 2 --multipv 2 --output",
        "tinue club/b.ptn --nodes 20000 --proof",
        "openings --size 4 --count 2 --plies 2 --nodes 10 --margin 100 -o",
    ];
    let reviewed = run_with_stdin(&["annotate", "-", "--nodes", "20"], NORTH).stdout;
    for line in commands.map(|command| format!("{command} club/a.ptn")) {
        let folder = Folder::with(&[("club/b.ptn", race)]);
        for games in [NORTH, &reviewed, "[Size \"4\"] 1. a1 z9", "1. a1 d4"] {
            folder.write("club/a.ptn", games);
            let refused = folder.run(&line);
            assert!(refused.failure().contains("club/a.ptn") && refused.stderr.contains("--force"), "{line}");
            assert_eq!(folder.read("club/a.ptn"), games);
        }
        folder.run(&format!("{line} --force")).success();
        let output = folder.read("club/a.ptn");
        assert_ne!(output, "1. a1 d4", "{line}");
        folder.run(&line).success();
        folder.write("club/a.ptn", "no game here");
        folder.run(&line).success();
        assert_eq!(folder.read("club/a.ptn"), output, "{line}");
    }
}

#[test]
fn a_review_is_redone_as_its_games_grow_but_not_over_notes() {
    let folder = Folder::with(&[("club/a.ptn", SOUTH), ("club/b.ptn", "[Size \"4\"] 1. a1 a1")]);
    let annotate = || folder.run("annotate club --nodes 20 --output all.ptn");
    assert!(annotate().failure().contains("1 of 2 games"));
    folder.write("club/a.ptn", &format!("{SOUTH}b3 {{new}}\n\n{NORTH}"));
    assert!(annotate().failure().contains("1 of 3 games"));
    let review = folder.read("all.ptn");
    assert!(review.contains("{new}") && review.contains("North"));
    for (to, loss) in [("{mine} {mine}", "`mine`"), ("{mine} !", "a mark in its game 2")] {
        folder.write("all.ptn", &review.replace("{mine}", to));
        assert!(annotate().failure().contains(loss), "{to}");
    }
}

#[test]
fn stdin_may_be_the_output_if_all_of_it_is_written_back() {
    let folder = Folder::with(&[("game.ptn", NORTH)]);
    for line in ["annotate - --nodes 20 --ply 2 --output", "puzzles - --output", "tinue - --proof"] {
        assert!(
            folder.run(&format!("{line} game.ptn < game.ptn")).failure().contains("game 1 would be lost")
        );
    }
    folder.run("annotate - --nodes 20 --output game.ptn < game.ptn").success();
    assert!(folder.read("game.ptn").contains("{mine} {name:"));
}

#[test]
fn no_command_feeds_on_its_own_output() {
    let folder = Folder::with(&[("club/a.ptn", NORTH)]);
    for line in ["annotate club/a.ptn", "annotate - < club/a.ptn", "show club/a.ptn"] {
        assert!(folder.run(&format!("{line} >> club/a.ptn")).failure().contains("own output"), "{line}");
    }
    assert_eq!(folder.read("club/a.ptn"), NORTH);
    folder.run("annotate club --nodes 20 >> club/b.ptn").success();
    assert_eq!(folder.read("club/b.ptn").matches("North").count(), 1);
}

#[test]
fn every_object_says_which_game_it_is_and_a_missing_komi_is_inferred() {
    let folder = Folder::with(&[("games.ptn", &format!("{NORTH}\n{WITHOUT_KOMI}"))]);
    let identity = json!({
        "file": "games.ptn", "game": 2, "players": ["North", "South"],
        "game_result": "0-F", "komi": 2, "komi_inferred": true,
    });
    for line in ["show", "analyze --depth 1", "tinue --nodes 9", "perft --depth 1", "annotate --nodes 20"] {
        for (flags, result) in
            [("", json!("0-F")), (" --ply 0", json!(line.starts_with("ann").then_some("0-F")))]
        {
            let printed = folder.run(&format!("{line} games.ptn --json{flags}"));
            let object = &printed.json_lines()[1];
            assert!(
                identity.as_object().unwrap().iter().all(|(name, value)| &object[name] == value),
                "{object}"
            );
            assert_eq!((&object["result"], printed.success().matches("\"komi\":").count()), (&result, 2));
        }
    }
    let annotated = folder.run("annotate games.ptn --nodes 20");
    assert!(annotated.success().contains("[Komi \"2\"]") && annotated.stderr.contains("komi 2, inferred"));
    let summary = folder.run("annotate games.ptn --nodes 20 --player South --json");
    assert_eq!(summary.json_lines()[2]["total"]["wins"], 1);
}

#[cfg(unix)]
#[test]
fn control_characters_reach_neither_a_terminal_nor_json() {
    const NAME: &str = "a\u{1b}[2J\u{9b}\u{7f}\u{7}b";
    let game = format!("[Player1 \"{NAME}\"]{FORK}{{{NAME}}}\n");
    let folder = Folder::with(&[(NAME, &game), ("broken\u{1b}", NAME)]);
    for line in [
        "show @",
        "show @ --json",
        "show @.missing",
        "show @ @",
        "show broken\u{1b}",
        "annotate @ @ broken\u{1b} --nodes 20",
        "annotate @ --nodes 20 --json --player @",
        "tinue @ --proof @.proof",
    ] {
        let printed = folder.run(&line.replace('@', NAME));
        // A broken game is passed on as it is, unless to a terminal.
        let stdout = if line.contains("broken") { "" } else { &printed.stdout };
        let text = format!("{stdout}{}", printed.stderr);
        assert!(
            !text.is_empty() && !text.contains(|c: char| c.is_control() && c != '\n'),
            "{line}: {text:?}"
        );
    }
    assert_eq!(folder.run(&format!("show {NAME} --json")).json()["players"][0], NAME);
}

#[test]
fn titles_and_accents_survive_annotating_in_place() {
    let titles = ["1. round, lost on time", "2. Runde", "2024-03-12", "1-0 against Zoë “the champion”"];
    let text = titles.map(|title| format!("{title}\n{NORTH}")).concat() + "\nx3/x3/x3 1 1 # my remark\n";
    let folder = Folder::with(&[]);
    let windows = encoding_rs::WINDOWS_1252.encode(&text.replace('\n', "\r\n")).0.into_owned();
    fs::write(folder.0.path().join("games.ptn"), windows).unwrap();
    folder.run("annotate games.ptn --nodes 20 --output games.ptn").success();
    let annotated = folder.read("games.ptn");
    assert!(
        titles.iter().chain(&["# my remark"]).all(|line| annotated.contains(&format!("{{{line}}}"))),
        "{annotated}"
    );
}

#[test]
fn an_analysis_is_written_as_lines_from_its_position() {
    let folder = Folder::with(&[("game.ptn", NORTH)]);
    let line = "analyze game.ptn --ply 3 --depth 3 --multipv 3 --output";
    let analysis = folder.run(&format!("{line} lines.ptn --json")).json();
    let text = folder.read("lines.ptn");
    assert_eq!(folder.run(&format!("{line} -")).success(), text);
    let record: waystone::ptn::PtnGame = text.parse().unwrap();
    assert_eq!(
        (record.tag("Player1"), record.tag("Result"), record.branches.len()),
        (Some("North"), None, 2)
    );
    let branches =
        record.branches.iter().map(|branch| waystone::Game::from_ptn_branch(&record, &branch.label));
    for (index, game) in [waystone::Game::from_ptn(&record)].into_iter().chain(branches).enumerate() {
        let moves: Vec<_> = game.unwrap().moves().iter().map(|mv| mv.to_string()).collect();
        assert_eq!(
            (json!(moves[..3]), &json!(moves[3..])),
            (json!(["a1", "d4", "b2"]), &analysis["lines"][index]["pv"])
        );
    }
    folder.write("lines.ptn", &format!("{text}{{2b3}}\n2. -- Sa4\n"));
    assert!(folder.run(&format!("{line} lines.ptn")).failure().contains("--force"));
}
