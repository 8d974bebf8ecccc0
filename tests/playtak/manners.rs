//! Chat, the seeks of others, and being asked to stop.

use std::time::{Duration, Instant};

use crate::bot::Bot;
use crate::mock::{Mock, Transport};

/// Returns the reply.
#[track_caller]
fn ask(mock: &Mock, sender: &str, text: &str) -> String {
    mock.site().send(format!("Tell <{sender}> {text}"));
    mock.hear(&format!("Tell {sender} "))
}

#[test]
fn a_player_changes_what_the_operator_allows() {
    let mock = Mock::start(Transport::Ws);
    let mut bot =
        Bot::registered(&mock, "--games 1 --allow-levels 1,2 --allow-sizes 4,5 --allow-komi --allow-color");
    mock.hear("Seek 6 600 10 A 0 30 1 0 0 0 0 ");
    assert!(ask(&mock, "alice", "help").contains("level 1/2/10, size 4/5/6, komi 0/0.5/1/"));
    assert!(ask(&mock, "alice", "size 8").ends_with("You can ask for size 4/5/6."));
    for request in ["StoneBot: size 4", "komi 2.5", "color white", "level 2"] {
        assert!(ask(&mock, "alice", request).contains("My next seek is 4x4"));
    }
    mock.hear("Seek 4 600 10 B 5 15 0 1 0 0 0 ");
    mock.accept();
    assert!(mock.hear("Good luck").contains("level 2"));
    mock.at_our_turn().play("a1");
    drop(mock.at_our_turn());
    assert!(ask(&mock, "carol", "level 1").contains("busy"));
    assert!(ask(&mock, "alice", "level 1").contains("now playing at level 1"));
    mock.play_out();
    let record = bot.record(&mock);
    assert!(
        record.contains("Waystone at level 2, unrated") && record.contains("{*Level 1 from here}"),
        "{record}"
    );
}

#[test]
fn a_rated_game_is_played_at_the_operators_level() {
    let mock = Mock::start(Transport::Tcp);
    let mut bot = Bot::guest(&mock, "--accept --games 1 --skill 7 --allow-levels");
    mock.hear("PING");
    ask(&mock, "alice", "level 1");
    mock.site().offer("5 600 0 W 0 21 1 0 0 0 0 0");
    assert!(mock.hear("Good luck").contains("level 7"));
    assert!(ask(&mock, "alice", "level 1").contains("rated game cannot be changed"));
    mock.site().opponent("Resign");
    assert!(bot.record(&mock).contains("Waystone at level 7"));
}

#[test]
fn it_answers_only_requests_and_not_for_ever() {
    let mock = Mock::start(Transport::Tcp);
    let _bot = Bot::guest(&mock, "");
    let (mut site, asked) = (mock.when(|site| site.seek.is_some()), Instant::now());
    for line in ["Tell <carol> quit", "Tell <carol> Game#1 Resign", "Shout <carol> help"] {
        site.send(line);
    }
    (0..100).for_each(|_| site.send("Tell <OtherBot> help"));
    site.send("Tell <alice> size 5");
    drop(site);
    let site = mock.when(|site| site.heard.iter().any(|line| line.contains("The size cannot be changed")));
    let count = |text| site.heard.iter().filter(|line| line.starts_with(text)).count();
    assert_eq!([count("Tell OtherBot"), count("Tell carol"), count("Seek"), count("quit")], [10, 0, 1, 0]);
    // The newer server would have dropped an eleventh message within ten seconds.
    assert!(asked.elapsed() >= Duration::from_secs(10));
}

#[test]
fn it_accepts_the_seeks_that_pass_its_filter() {
    let mock = Mock::start(Transport::Ws);
    for fields in ["6 600 0 A 0 30 1 1", "4 30 0 A 0 15 0 1", "4 600 0 A 0 15 0 0"] {
        mock.site().offer(&format!("{fields} 0 0 0 0"));
    }
    let mut bot = Bot::registered(&mock, "--accept --size 4 --min-time 60 --unrated --games 1 --skill 3");
    mock.hear("PING");
    mock.site().offer("4 600 0 A 0 80 0 1 0 0 0 stonebot");
    assert!(mock.hear("I must decline").contains("160 stones"));
    mock.site().offer("4 900 3 W 4 15 0 1 0 0 0 0");
    assert_eq!(mock.hear("Accept"), "Accept 104");
    mock.play_out();
    assert!(bot.record(&mock).contains("[Player2 \"StoneBot\"]"));
}

#[test]
fn a_challenge_may_have_the_newer_terms() {
    let mock = Mock::start(Transport::Ws);
    mock.site().newest_version = 4;
    let mut bot = Bot::registered(&mock, "--size 4 --games 1 --skill 3");
    mock.hear("Seek 4 600 10 A 0 15 0 0 0 0 0 ");
    mock.site().offer("4 600 10 1 W 0 15 0 0 0 0 0 0 StoneBot");
    assert!(mock.hear("I must decline").contains("time control"));
    mock.site().offer("4 600 10 0 B 0 15 0 0 0 0 0 1 StoneBot");
    assert_eq!(mock.hear("Accept"), "Accept 101");
    mock.play_out();
    assert!(bot.record(&mock).contains("[Opening \"double black stack\"]"));
}

#[cfg(unix)]
#[test]
fn the_first_signal_withdraws_the_seek_or_finishes_the_game() {
    let mock = Mock::start(Transport::Tcp);
    let mut bot = Bot::guest(&mock, "");
    mock.hear("Seek 6");
    bot.interrupt();
    mock.hear("Seek 0 0 0");
    assert_eq!(bot.record(&mock), "");

    let (mock, mut bot) = interrupted_in_a_game();
    mock.play_out();
    assert!(bot.record(&mock).contains("[PlayTakID \"1\"]"));
    assert!(!mock.site().heard.iter().any(|line| line.starts_with("Seek")));
}

#[cfg(unix)]
#[test]
fn the_second_signal_leaves_at_once() {
    let (mock, mut bot) = interrupted_in_a_game();
    bot.interrupt();
    assert!(bot.finish().code != Some(0) && mock.site().table.is_some());
}

#[cfg(unix)]
fn interrupted_in_a_game() -> (Mock, Bot) {
    let mock = Mock::start(Transport::Tcp);
    let bot = Bot::guest(&mock, "--size 4 --skill 3");
    mock.accept();
    mock.hear("Good luck");
    bot.interrupt();
    drop(mock.when(|_| bot.read("stderr").contains("Finishing this game")));
    (mock, bot)
}

#[test]
fn terms_that_the_site_would_change_or_we_cannot_play_are_refused() {
    let mock = Mock::start(Transport::Tcp);
    for (flags, cause) in [
        ("--komi 4.5", "from 0 to 4"),
        ("--flats 9", "10..=80"),
        ("--flats 70", "140 stones"),
        ("--opponent a%", "letters, digits"),
        ("--accept --min-time 9 --max-time 8", "no seek could fit"),
        ("--name StoneBot --password-file missing", "cannot read missing"),
    ] {
        assert!(Bot::guest(&mock, flags).finish().failure().contains(cause), "{flags}");
    }
    assert_eq!(mock.site().connections, 0);
}
