use super::{PtnError, PtnGame, Reader};

fn read_all(text: &str) -> Vec<Result<PtnGame, PtnError>> {
    Reader::new(text.as_bytes()).map(|entry| entry.unwrap().game).collect()
}

fn read(text: &str) -> PtnGame {
    let mut games = read_all(text);
    assert_eq!(games.len(), 1, "{text}");
    games.remove(0).unwrap_or_else(|error| panic!("{error} in {text}"))
}

pub const TIDY: &str = r#"[Size "5"]
[Komi "2.5"]
[Player1 "Zoë [bot]"]
[Private "kept"]

{Before the start}

1. a5 e1 {two} {comments
on two lines}
2. Cc3' d3?!
3. 2c3>11*'' Sb2 R-0

{2b1}
2. {why not} -- c4
3. d4 1/2-1/2

{2b1/3w1}
3. b4
"#;

#[test]
fn a_tidy_game_is_written_back_unchanged() {
    let game = read(TIDY);
    assert_eq!(game.to_string(), TIDY);
    assert_eq!((game.main.plies.len(), game.main.plies[4].line), (6, 11));
    assert_eq!(game.branches.iter().map(|branch| branch.first_ply).collect::<Vec<_>>(), [3, 4]);
}

#[test]
fn loose_spellings_read_like_the_tidy_one() {
    let changes = [
        ("\n", "\r"),
        ("\n", "\r\n"),
        ("\"5\"", "“5x5”"),
        ("[Size \"5\"]\n", "\u{feff}```ptn\n  [ Size\u{a0}5 ]"),
        ("2.5", "2,50"),
        ("1. a5 e1", "1.A5\u{a0}Fe1"),
        ("\n2. Cc3' d3?!", " cc3’ 2... d3 ?!"),
        ("*''", "*”"),
        ("R-0\n\n", "R–0\n"),
        ("-- c4", "— c4"),
        ("1/2-1/2", "½-½"),
        ("3. b4\n", "3. b4```\n\u{1a}"),
    ];
    for (from, to) in changes {
        assert_eq!(read(&TIDY.replace(from, to)).to_string(), TIDY, "{to}");
    }
}

#[test]
fn the_older_branch_spelling_is_read() {
    let game = read("[Size \"5\"]\n1. a1 b1\n2. a2 b2 0-1\n\n1.1. -- c1\n1.2. c2 c3\n\n1.2-1.2. d2\n");
    assert!(game.to_string().ends_with("0-1\n\n{1}\n1. -- c1\n2. c2 c3\n\n{1/2-1}\n2. d2\n"), "{game}");
}

#[test]
fn a_comment_after_a_blank_line_is_a_label_unless_the_game_just_goes_on() {
    assert_eq!(read("[Size \"5\"]\n1. a1 b1\n\n{my idea}\n1. c1").branches.len(), 1);
    assert_eq!(read("[Size \"5\"]\n1. a1 b1\n\n{the middlegame}\n2. c1").main.plies.len(), 3);
}

#[test]
fn numbers_follow_the_tps() {
    let game = read("[TPS \"x3/1,2,x/x3 2 7\"]\n1. a1\n2. a3\n\n{2w1}\n2. b3");
    assert!(game.to_string().ends_with("7. -- a1\n8. a3\n\n{2w1}\n8. b3\n"), "{game}");
}

#[test]
fn truncating_drops_the_result_and_the_later_branches() {
    let mut game = read(TIDY);
    game.truncate(4);
    assert_eq!((game.main.plies.len(), game.branches.len(), &game.main.result), (4, 2, &None));
    game.truncate(3);
    assert!(game.branches.is_empty());
}

#[test]
fn titles_go_with_the_game_below_them() {
    let games =
        read_all("Round 1\n```\n[Size \"4\"]\n1. a1\n```\nRound 2\n---\n[Size \"5\"]\n1. b1\n\nThanks!");
    let [Ok(first), Ok(second)] = &games[..] else { panic!("{games:?}") };
    assert_eq!(first.to_string(), "[Size \"4\"]\n\n{Round 1}\n\n1. a1\n");
    assert_eq!(second.to_string(), "[Size \"5\"]\n\n{Round 2}\n\n1. b1 {Thanks!}\n");
}

#[test]
fn games_without_moves_and_bare_positions_are_told_apart() {
    let tagged = "[Event \"a\"]\n[TPS \"x3/x3/x3 1 1\"]\n\n[Round \"2\"]\n[TPS \"x3/x3/2,x2 2 1\"]\n";
    for text in [tagged, "# Puzzles\nx3/x3/x3 1 1\nTPS: \"x3/x3/2,x2 2 1\" # easy\n"] {
        let starts: Vec<u32> = read_all(text).into_iter().map(|game| game.unwrap().first_ply()).collect();
        assert_eq!(starts, [0, 1], "{text}");
    }
}

#[test]
fn a_broken_game_names_its_line_and_spares_its_neighbours() {
    let faults = [
        ("1. a1 z9", 3, "`z9` is not a move"),
        ("1. a1 {never closed", 3, "never closed"),
        ("[Komi \"2\n1. a1", 3, "is not a tag"),
        ("1. a1\n2. b1", 4, "a ply is missing"),
        ("1. a1 b1 (1... c1)", 3, "no parentheses"),
        ("1. a1 b1\nwhat now\n2. c1", 4, "neither a move nor a comment"),
        ("1. a1 b1\n\nwhat now\n2. c1", 5, "must be a comment"),
        ("1. a1 b1\n\n2. z9", 5, "`z9` is not a move"),
        ("\n1. a1 b1 and then White resigned", 4, "`and` is not a move"),
        ("1. a1 b1\n\n2. c1 and then White resigned", 5, "`and` is not a move"),
        ("1. a1 b1\n1-0 on time", 4, "`on` is not a move"),
        ("1. a1 1-0\n1. b1", 4, "after the result"),
    ];
    for (fault, line, cause) in faults {
        let broken = format!("[Size \"5\"]\n{fault}\n\n");
        let text = format!("[Size \"3\"] a1\n{broken}{TIDY}");
        let entries: Vec<_> = Reader::new(text.as_bytes()).map(Result::unwrap).collect();
        assert_eq!((entries.len(), &entries[1].text), (3, &broken));
        let error = entries[1].game.as_ref().unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
        assert_eq!(entries[2].game.as_ref().unwrap().to_string(), TIDY);
    }
}

#[test]
fn games_are_whole_wherever_the_chunks_end() {
    let game = format!("A title\n{TIDY}{{not a game:\n[Size \"4\"]\n}}\n\n");
    let games = read_all(&game.repeat(3000));
    let expected = read(&game).to_string();
    assert_eq!(games.len(), 3000);
    assert!(games.into_iter().all(|game| game.unwrap().to_string() == expected));
}

#[test]
fn an_endless_game_is_refused() {
    use std::io::Read;
    let tokens = "[".repeat(1_100_000) + "\n";
    for (start, filling, limit) in
        [("a1 {", b'.', "limit of 16 MB"), (&format!("a1 {tokens}"), b'\n', "limit of 1000000 tags")]
    {
        let mut reader = Reader::new(start.as_bytes().chain(std::io::repeat(filling)));
        assert!(reader.next().unwrap().unwrap_err().to_string().contains(limit));
        assert!(reader.next().is_none());
    }
}

#[test]
fn users_text_stays_text() {
    let hostile = "x”] \"]\n[Size \"8\"]\n} 9. a1 {\u{1b}\\";
    let mut game = read("[Size \"5\"] 1. a1");
    for name in ["Player1", "Event", "Round", "Note"] {
        game.set_tag(name, hostile);
    }
    game.main.add_comment(hostile);
    let again = read(&game.to_string());
    assert_eq!((again.tags.len(), again.main.plies.len(), again.main.plies[0].comments.len()), (5, 1, 1));
    assert!(!game.to_string().contains('\u{1b}'));
}

#[test]
fn whatever_a_program_puts_in_the_fields_reads_back() {
    let mut game = read("[Size \"5\"] 1. a1");
    game.set_tag("a b\"]\n[Size", "8");
    game.set_tag("", "nameless");
    game.main.plies[0].marks = "\" b2 {?".to_owned();
    game.main.result = Some("2. c3".to_owned());
    let again = read(&game.to_string());
    assert_eq!((again.tags.len(), again.main.plies.len(), &again.main.plies[0].marks[..]), (3, 1, "''?"));
}

#[test]
fn blank_rule_tags_are_not_written() {
    let game = read("[Size \"5\"][Flats \"?\"][Komi \"\"][Event \"?\"] 1. a1");
    assert_eq!(game.to_string(), "[Size \"5\"]\n[Event \"?\"]\n\n1. a1\n");
}

#[test]
fn added_branches_are_labelled_by_where_they_leave() {
    let mut game = read(TIDY);
    let mut add = |parent, ply| {
        let moves = ["a2".parse().unwrap()].into_iter().collect();
        game.add_branch(parent, ply, moves).map(|branch| branch.label.clone())
    };
    let labels =
        [add(None, 3), add(Some("2b1"), 4), add(Some("2b1"), 3), add(Some("2b1/3w1"), 4), add(None, 0)];
    assert_eq!(labels.map(Option::unwrap), ["2b2", "2b1/3w2", "2b3", "2b1/3w3", "1w1"]);
    assert_eq!([add(None, 6), add(Some("2b1"), 2), add(Some("9w9"), 3)], [None, None, None]);
    let line: Vec<String> =
        game.plies_through("2b1/3w2").unwrap().iter().map(|ply| ply.mv.to_string()).collect();
    assert_eq!(line, ["a5", "e1", "Cc3", "c4", "a2"]);
}

#[test]
fn a_damaged_first_line_of_bare_moves_is_no_title() {
    assert_eq!(read("2. Runde\n1. a1 e5").main.comments, ["2. Runde"]);
    for text in ["1. a1 e5 White takes the corner\n2. c3 d3", "1. z9 z8\n2. c3 d3"] {
        assert_eq!(read_all(text).remove(0).unwrap_err().line, 1, "{text}");
    }
}
