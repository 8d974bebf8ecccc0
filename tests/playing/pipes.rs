use std::io::{BufRead, BufReader, Write};

use crate::common::{command, run_with_stdin};

#[test]
fn piped_commands_finish_and_repeat_exactly() {
    let script = "tei\r\nteinewgame size 5 halfkomi 4\r\nposition startpos moves a1 e5\r\ngo nodes 3000";
    let [first, second] = [&[][..], &["tei"]].map(|args| {
        let output = run_with_stdin(args, script).success().to_owned();
        assert!(output.starts_with("id name Waystone\n") && output.contains("\nteiok\n"), "{output}");
        assert!(
            output.contains("\ninfo depth 2 ") && output.lines().last().unwrap().starts_with("bestmove ")
        );
        output.lines().map(|line| line.split(" score ").last().unwrap().to_owned()).collect::<Vec<_>>()
    });
    assert_eq!(first, second);
}

#[test]
fn flags_change_the_declared_defaults() {
    let finished = run_with_stdin(&["tei", "--skill", "3", "--seed", "8"], "tei\n");
    for option in ["Skill type spin default 3 ", "Seed type spin default 8 "] {
        assert!(finished.success().contains(option), "{option}");
    }
}

#[test]
fn broken_and_overlong_lines_cost_one_error_each() {
    let script = [&b"\xff\xfe\n"[..], &b"z".repeat(3 << 20), b"\nisready\n"].concat();
    let finished = run_with_stdin(&[], script);
    let lines: Vec<&str> = finished.success().lines().collect();
    assert!(lines[0].ends_with("is not a command") && lines[1].ends_with("a line may have 1048576 bytes"));
    assert_eq!(lines[2..], ["readyok"]);
}

#[test]
fn a_closed_output_ends_a_long_search_quietly() {
    let mut child = command(&[]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"go depth 90\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
