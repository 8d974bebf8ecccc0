//! Whole games, and each way in which one ends.

use waystone::{Color, Game};

use crate::bot::{Bot, games};
use crate::mock::{Mock, Seek, Transport};

#[test]
fn it_plays_both_colours_and_seeks_again() {
    for (transport, color, players) in
        [(Transport::Tcp, "white", "Guest1 - alice"), (Transport::Ws, "black", "alice - Guest1")]
    {
        let mock = Mock::start(transport);
        let flags =
            format!("--size 4 --komi 1.5 --time 300 --increment 5 --color {color} --games 2 --skill 6");
        let mut bot = Bot::guest(&mock, &flags);
        for _ in 0..2 {
            assert_eq!(
                mock.hear("Seek"),
                format!("Seek 4 300 5 {} 3 15 0 0 0 0 0 ", color[..1].to_uppercase())
            );
            mock.accept();
            mock.play_out();
        }
        let record = bot.record(&mock);
        for text in
            ["Waystone at level 6", "[Clock \"5:00 +5\"]", "[Komi \"1.5\"]", "ms} {clock", "{clock1:5:05}"]
        {
            assert!(record.contains(text), "{text} in {record}");
        }
        let last_line = bot.read("stdout").lines().last().unwrap().to_owned();
        let wins = mock
            .site()
            .rows
            .iter()
            .filter(|row| row["result"].as_str().unwrap().ends_with("-0") == (color == "white"))
            .count();
        assert!(last_line.starts_with(&format!("Game 2, {players} (4x4, komi 1.5, 300+5): ")), "{last_line}");
        assert!(last_line.contains(&format!("So far {wins} won")), "{last_line}");
        mock.hear("quit");
    }
}

#[test]
fn it_plays_what_the_start_says_and_resigns_what_it_cannot() {
    let mock = Mock::start(Transport::Tcp);
    let mut bot = Bot::guest(&mock, "--games 7 --move-time 0.01 --ponder --threads 2");
    for size in 3..=8 {
        let mut site = mock.when(|site| site.seek.is_some());
        site.seek = None;
        site.start(Seek::read(&format!("{size} 900 0 A {size} 10 {} 0 0 2 60 ", size - 3), 2), true);
        drop(site);
        mock.play_out();
    }
    mock.when(|site| site.seek.is_some()).start(Seek::read("8 900 0 W 0 80 2 0 0 0 0 ", 2), true);
    assert!(mock.hear("I must resign").contains("160 stones"));
    let record = bot.record(&mock);
    assert!(record.contains("[Clock \"15:00 @2 +1:00\"]") && record.contains("[Caps \"5\"]"), "{record}");
    assert!(record.trim_end().ends_with("0-1") && record.contains("could not go on: 160 stones"), "{record}");
}

#[test]
fn resignation_and_abandonment_end_a_game() {
    let mock = Mock::start(Transport::Ws);
    let mut bot = Bot::registered(&mock, "--size 5 --color white --games 2 --skill 2");
    mock.accept();
    mock.at_our_turn().opponent("Resign");
    mock.accept();
    mock.at_our_turn().abandon();
    assert!(bot.record(&mock).contains("{*alice quit} 1-0"));
    assert!(bot.read("stdout").ends_with("alice quit. So far 2 won, 0 drawn, 0 lost.\n"));
}

#[test]
fn undo_is_granted_only_in_unrated_games() {
    for flag in ["--unrated", ""] {
        let mock = Mock::start(Transport::Tcp);
        let mut bot =
            Bot::guest(&mock, &format!("--size 5 --time 3600 --color black --games 1 --skill 2 {flag}"));
        mock.accept();
        mock.at_our_turn().play("a1");
        mock.at_our_turn().opponent("RequestUndo");
        if flag.is_empty() {
            mock.hear("only allow undo in unrated games");
        } else {
            mock.when(|site| site.plies() == 1).opponent("RequestUndo");
            mock.when(|site| site.plies() == 0).play("b2");
        }
        mock.at_our_turn().opponent("Resign");
        assert!(bot.record(&mock).contains(if flag.is_empty() { "1. a1" } else { "1. b2" }));
    }
}

/// Resumes a game after `moves`.
fn resumed(flags: &str, moves: &str) -> (Mock, Bot) {
    let mock = Mock::start(Transport::Tcp);
    let bot = Bot::guest(&mock, &format!("--games 1 --move-time 0.05 {flags}"));
    let mut site = mock.when(|site| site.seek.is_some());
    site.accept();
    site.cut();
    site.force(moves);
    drop(site);
    drop(mock.when(|site| site.is_logged_in()));
    (mock, bot)
}

#[test]
fn a_draw_is_taken_when_lost_and_refused_when_won() {
    // White, to move, wins at once with d1.
    let (mock, mut bot) = resumed("--size 4 --color black", "a4 a1 b1 b4 c1 d4 Sc4 a3");
    mock.site().opponent("OfferDraw");
    assert!(bot.record(&mock).contains("[Result \"1/2-1/2\"]"));

    // White threatens both d1 and d2, and Black is to move.
    let (mock, mut bot) = resumed("--size 4 --color white", "a4 b1 c1 Sd4 b2 b4 c2 Sa3 a1");
    mock.site().opponent("OfferDraw");
    mock.hear("No draw");
    mock.play_out();
    assert!(bot.record(&mock).contains("[Result \"R-0\"]"));
}

#[test]
fn a_third_repetition_ends_nothing() {
    let (mock, mut bot) = resumed("--size 4 --color white", "a4 a1 a1> a4> b1< b4< a1> a4> b1< b4<");
    mock.when(|site| site.plies() == 11).opponent("Resign");
    bot.record(&mock);
}

#[test]
fn it_does_not_count_on_a_draw_by_repetition() {
    // a4- would repeat the position a third time, and lose to e1.
    let (mock, mut bot) =
        resumed("--size 5 --color black", "a5 a1 b1 b5 c1 e4 c3 a3 d1 e5 c3+ a3+ c4- a4- c3+ a3+ c4-");
    mock.at_our_turn().opponent("Resign");
    let mut game = Game::from_ptn(&games(&bot.record(&mock))[0]).unwrap();
    assert_eq!(game.moves().len(), 18);
    for mv in game.legal_moves() {
        game.play(mv).unwrap();
        assert_ne!(
            game.outcome().and_then(|outcome| outcome.winner()),
            Some(Color::White),
            "{mv} in {}",
            game.tps()
        );
        game.undo();
    }
}

#[test]
fn it_escapes_into_the_draw_of_the_fiftieth_ply() {
    // White threatens both d1 and d2, and no move of Black's repeats a position.
    let moves = format!("a4 b1 c1 Sd4 b2 b4 c2 Sa3 a1 c4 Sc3 Sb3 {}c3+", "c3> a3- d3< a2+ ".repeat(12));
    let (mock, mut bot) = resumed("--size 4 --color black", &moves);
    let record = &games(&bot.record(&mock))[0];
    assert_eq!((record.tag("Result"), record.main.plies.len()), (Some("1/2-1/2"), 62));
    assert!(record.main.plies[61].comments[0].starts_with("+0.00/"), "{record}");
    assert!(Game::from_ptn(record).unwrap().is_drawn_by_rule());
}

#[test]
fn it_seeks_as_much_of_the_newer_terms_as_the_server_has() {
    for (version, terms, clock) in
        [(4, "300+2n, double black stack", "5:00 +2n"), (3, "300+2n", "5:00 +2n"), (2, "300+2", "5:00 +2")]
    {
        let mock = Mock::start(Transport::Ws);
        mock.site().newest_version = version;
        let flags = "--size 4 --komi 1 --time 300 --increment 2 --unrated --games 1 --skill 3";
        let mut bot = Bot::guest(&mock, &format!("{flags} --scaled-increment --opening double-black-stack"));
        mock.accept();
        mock.play_out();
        let record = bot.record(&mock);
        assert!(bot.read("stdout").contains(&format!("(4x4, komi 1, {terms}, unrated)")), "{record}");
        assert_eq!(games(&record)[0].tag("Clock"), Some(clock));
        assert_eq!([record.contains("\n1. 2"), !bot.read("stderr").contains("too old")], [version == 4; 2]);
    }
}

#[test]
fn it_varies_its_openings() {
    let mock = Mock::start(Transport::Tcp);
    let mut bot = Bot::guest(&mock, "--size 5 --color white --games 12 --move-time 0.05");
    for _ in 0..12 {
        mock.accept();
        mock.at_our_turn().opponent("Resign");
    }
    bot.record(&mock);
    let rows = &mock.site().rows;
    assert!(rows.iter().any(|row| row["notation"] != rows[0]["notation"]));
}
