//! `--resume`: after a kill, with another engine, and on the files of version 0.1.

use serde_json::json;

use crate::{Folder, PLAIN, WAYSTONE, assert_refused, remarks, summary, wait_until};

const RESUME: &str = "--all-engines nodes=1 --ptnout out.ptn --resume";

#[test]
fn a_killed_match_resumes_with_no_game_lost_or_repeated() {
    let (folder, habits) = (Folder::with_large_book(), ["slow", "none"]);
    let flags = "-g 60 -c 3 --shuffle-book --all-engines nodes=1 --ptnout out.ptn --resume";
    let mut runner = folder.start(&habits, flags);
    wait_until("some games are written", || folder.rounds("out.ptn").len() >= 4);
    runner.kill().unwrap();
    runner.wait().unwrap();
    let early = folder.read("out.ptn");
    assert!(folder.rounds("out.ptn").len() < 60);

    let resumed = folder.play(&habits, flags);
    assert_eq!(folder.rounds("out.ptn"), Vec::from_iter(1..=60));
    assert!(folder.read("out.ptn").starts_with(&early[..early.rfind("[Event").unwrap()]));
    assert_eq!(resumed, Folder::with_large_book().play(&PLAIN, flags));
    assert_eq!(resumed, folder.report("out.ptn"));
    assert_refused(
        folder.command("match", &habits, &format!("{flags} -s 4 -b book.txt --seed 2")),
        "other engines",
    );
}

#[test]
fn a_game_cut_short_anywhere_is_played_again() {
    let folder = Folder::new();
    let flags = "-g 2 --all-engines nodes=1 --ptnout out.ptn --resume";
    let whole = folder.play(&PLAIN, flags);
    let text = folder.read("out.ptn");
    let last = text.rfind("[Event").unwrap();
    for length in
        [5, 100, last - 2, last + 1, last + 40, text.rfind("\n1. ").unwrap(), text.len() - 12, text.len() - 3]
    {
        folder.write("out.ptn", &text[..length]);
        assert_eq!(folder.play(&PLAIN, flags), whole, "{length}");
        assert_eq!((folder.rounds("out.ptn"), folder.report("out.ptn")), (vec![1, 2], whole.clone()));
    }
}

#[test]
fn a_second_match_in_a_file_continues_its_rounds_and_resumes_alone() {
    let folder = Folder::new();
    let play = |flags| folder.play(&PLAIN, &format!("--all-engines nodes=1 --ptnout out.ptn {flags}"));
    play("-g 3");
    play("-g 2");
    assert_eq!(play("-g 4 --resume")["games"], 4);
    assert_eq!(folder.rounds("out.ptn"), [1, 2, 3, 5, 6, 7, 8]);
}

#[test]
fn an_engine_joins_a_finished_tournament() {
    let folder = Folder::new();
    folder.play(&PLAIN, &format!("-g 6 {RESUME}"));
    let (before, three) = (folder.read("out.ptn"), ["none"; 3]);
    folder.play(&three, &format!("-g 9 {RESUME}"));
    let joined = folder.play(&three, &format!("-g 18 {RESUME}"));
    assert_eq!(joined, Folder::new().play(&three, &format!("-g 18 {RESUME}")));
    assert_eq!((folder.report("out.ptn"), folder.rounds("out.ptn")), (joined, Vec::from_iter(1..=18)));
    assert!(folder.read("out.ptn").starts_with(&before));
    // No engine may leave or change, be it the newcomer.
    for habits in [&PLAIN[..], &["none", "none", "slow"], &["slow", "none", "none"]] {
        assert_refused(
            folder.command("match", habits, &format!("-g 24 -s 4 -b book.txt {RESUME}")),
            "other engines",
        );
    }
}

#[test]
fn two_builds_are_not_mixed_under_one_name() {
    let folder = Folder::new();
    // The mock takes any habit, so this one can stand for a network.
    let resume = |flags: &str| {
        folder.command("match", &["none", "weights"], &format!("option.LogFile=log {flags} -s 4 {RESUME}"))
    };
    folder.write("weights", "first");
    remarks(resume("-g 1"));
    folder.write("log", "is no part of an engine");
    remarks(resume("-g 2"));
    assert_eq!(remarks(folder.command("report", &[], "out.ptn")), "");
    folder.write("weights", "later");
    let before = folder.read("out.ptn");
    for flags in ["-g 2", "-g 3"] {
        assert_refused(resume(flags), "engine b, or a file that it is given, has changed");
    }
    assert_eq!(folder.read("out.ptn"), before);
    remarks(resume("-g 3 --mix-builds"));
    let engines = |flags: &str| folder.report(flags)["engines"].as_array().unwrap().len();
    assert_eq!([engines("out.ptn"), engines("out.ptn --mix-builds")], [3, 2]);
    assert_eq!(folder.rounds("out.ptn"), [1, 2, 3]);
}

#[test]
fn a_match_keeps_its_openings_when_the_embedded_book_has_others() {
    let folder = Folder::new();
    let play = |games| summary(&mut folder.command("match", &PLAIN, &format!("-g {games} -s 4 {RESUME}")));
    play(1);
    // As if the first game had been played with another book, whose lines have 2 plies.
    let text = folder.read("out.ptn").replace("; plies 6;", "; plies 2;");
    folder.write("out.ptn", &format!("{}\n1. b2 b3 1-0\n\n", &text[..text.find("[Result").unwrap()]));
    assert_eq!(
        play(4)["pairs"].as_array().unwrap().iter().filter_map(|count| count.as_u64()).sum::<u64>(),
        2
    );
    let openings = folder.openings("out.ptn");
    assert!(openings[..2] == ["b2 b3"; 2] && openings[2] == openings[3] && openings[2] != "b2 b3");
    assert_eq!(folder.read("out.ptn").matches("; opening 1; plies 2;").count(), 2);
}

/// The first game of a match of version 0.1 between A and B.
fn write_old_game(folder: &Folder, fingerprint: &str) -> String {
    let event = format!("[Event \"Waystone match {fingerprint}\"]\n");
    let tags = "[Round \"1\"]\n[Player1 \"A\"]\n[Player2 \"B\"]\n[Size \"5\"]\n[Result \"1-0\"]\n";
    folder.write("out.ptn", &format!("{event}{tags}\n1. a1 b1 1-0\n\n"));
    event
}

fn real_match(folder: &Folder, names: &[&str], flags: &str) -> std::process::Command {
    let mut command = folder.command("match", &[], &format!("{flags} {RESUME}"));
    for name in names {
        command.args(["-e", &format!("name={name}"), &format!("path={WAYSTONE}")]);
    }
    command
}

/// A failure here means that a book which these matches need has changed. A better book gets a new file.
#[test]
fn a_match_of_version_0_1_resumes_with_its_own_book() {
    for (flags, fingerprint) in [
        // Commit 927e22a, where its books differ.
        ("-s 5", "4cf3bd62"),
        ("-s 5 --komi 2", "216a47e6"),
        ("-s 6", "6607a218"),
        ("-s 6 --komi 2", "8550246b"),
        // Commit e07d185.
        ("-s 3", "6c2fc73a"),
        ("-s 4", "46b52682"),
        ("-s 4 --komi 2", "2a2c2bd0"),
        ("-s 5", "c483d5f4"),
        ("-s 5 --komi 2", "925f5a8a"),
        ("-s 5 --book-start 9", "3c8c65d8"),
        ("-s 6", "abdc2be6"),
        ("-s 6 --komi 2", "3acdfd56"),
        ("-s 6 --komi 2 --seed 7", "519e46a1"),
        ("-s 6 --opening double-black-stack", "f5373f7a"),
        ("-s 7 --komi 2", "b1da0f69"),
        ("-s 8 --komi 2", "4f7b5c19"),
    ] {
        let folder = Folder::new();
        let event = write_old_game(&folder, fingerprint);
        assert_eq!(
            summary(&mut real_match(&folder, &["A", "B"], &format!("{flags} -g 2")))["games"],
            2,
            "{flags}"
        );
        assert_eq!(
            (folder.rounds("out.ptn"), folder.read("out.ptn").matches(&event).count()),
            (vec![1, 2], 2)
        );
        // These rules have had a book of their own since.
        assert!(!flags.contains("double") || folder.read("out.ptn").contains("1. 2b6 a6\n2. f6 e5\n"));
    }
}

#[test]
fn an_engine_joins_a_match_of_version_0_1() {
    let folder = Folder::new();
    write_old_game(&folder, "46b52682");
    assert_refused(real_match(&folder, &["A", "B"], "-s 4 -g 2 --seed 2"), "other engines");
    for (names, games) in [(["A", "B", "C"], 6), (["C", "A", "B"], 12)] {
        let played = summary(&mut real_match(&folder, &names, &format!("-s 4 -g {games}")));
        assert_eq!((&played["games"], folder.rounds("out.ptn")), (&json!(games), Vec::from_iter(1..=games)));
    }
    assert_eq!(folder.openings("out.ptn")[1..6], ["c4 d1"; 5]);
}
