//! Logging in, TLS, and lines that fail.

use std::fs;
use std::time::{Duration, Instant};

use crate::bot::{Bot, games};
use crate::mock::api::Api;
use crate::mock::{BOT, Certificate, Mock, PASSWORD, Transport};

#[test]
fn a_line_cut_in_mid_search_is_resumed() {
    for start in [Bot::guest, Bot::registered] {
        let mock = Mock::start(Transport::Ws);
        let mut bot = start(&mock, "--color black --time 86400 --increment 0 --games 1 --timeout 30");
        mock.accept();
        mock.at_our_turn().play("a1");
        mock.at_our_turn().play_at_random();
        let heard = |kind| bot.read("stderr").matches(&format!("< Game#1 {kind} ")).count();
        drop(mock.when(|_| heard("P") + heard("M") == 2));
        // The search would last for many minutes, and the next must go by the resumed game's clock.
        let mut site = mock.site();
        site.cut();
        site.table.as_mut().unwrap().set_bots_clock(Duration::from_secs(40));
        drop(site);
        let mut site = mock.at_our_turn();
        assert_eq!((site.connections, site.plies()), (2, 4));
        site.opponent("Resign");
        drop(site);
        assert_eq!(bot.record(&mock).matches("ms}").count(), 2);
    }
}

#[test]
fn it_pings_during_a_search_and_leaves_a_silent_server() {
    let mock = Mock::start(Transport::Tcp);
    let mut bot = Bot::guest(&mock, "--color black --time 86400 --games 1 --timeout 1");
    mock.accept();
    mock.at_our_turn().play("a1");
    mock.at_our_turn().play_at_random();
    mock.site().heard.clear();
    mock.hear("PING");
    mock.hear("PING");
    let mut site = mock.site();
    assert_eq!(site.plies(), 3);
    site.is_silent = true;
    drop(site);
    mock.when(|site| !site.is_silent && site.is_logged_in()).opponent("Resign");
    assert!(bot.finish().stderr.contains("no answer in 1 s"));
}

#[test]
fn a_game_that_ended_unseen_is_still_recorded() {
    for api_knows in [true, false] {
        let mock = Mock::start(Transport::Tcp);
        let api = if api_knows { Api::start(&mock, None) } else { Api::with_rows([], None) };
        let mut bot = Bot::guest(&mock, &format!("--color white --games 1 --skill 1 --api {}", api.url));
        mock.accept();
        let mut site = mock.at_our_turn();
        site.cut();
        site.play_at_random();
        site.opponent("Resign");
        drop(site);
        if api_knows {
            bot.record(&mock);
        } else {
            assert!(bot.finish().success().ends_with("1 without a result.\n"));
            assert!(bot.read("games.ptn").contains("{*The connection was down at the end of the game} 0-0"));
        }
    }
}

#[test]
fn unknown_and_overlong_lines_are_skipped() {
    for transport in [Transport::Tcp, Transport::Ws] {
        let mock = Mock::start(transport);
        let mut bot = Bot::guest(&mock, "--size 4 --color black --games 1 --skill 3");
        mock.accept();
        let overlong = format!("Game#1 Over R-0{}", " ".repeat(1 << 20));
        for line in
            [&overlong, "Game#1 Paused 15", "Game#77 Over R-0", "Game#77 P A1", "\u{0}\u{ff}", "", "NOK"]
        {
            mock.site().send(line);
        }
        mock.play_out();
        bot.record(&mock);
        assert_eq!(mock.site().connections, 1);
    }
}

#[test]
fn a_refused_login_is_not_tried_again() {
    let mock = Mock::start(Transport::Ws);
    let finished = Bot::start(&mock, &format!("--name {BOT}"), "wrong-sesame").finish();
    assert!(finished.failure().contains("the login as StoneBot was refused"));
    assert!(!finished.stderr.contains("sesame") && mock.site().connections == 1);
}

#[test]
fn a_password_that_has_worked_is_tried_again_slowly() {
    let mock = Mock::start(Transport::Ws);
    let mut bot = Bot::registered(&mock, "--size 4 --color white --games 1 --skill 2");
    mock.accept();
    let (mut site, cut) = (mock.at_our_turn(), Instant::now());
    site.throttled_logins = 1;
    site.cut();
    drop(site);
    assert_eq!(mock.when(|site| site.is_logged_in()).connections, 3);
    assert!(cut.elapsed() >= Duration::from_secs(4));
    mock.play_out();
    bot.record(&mock);
    assert!(bot.read("stderr").contains("the login as StoneBot was refused; trying again"));
}

#[test]
fn a_kicked_bot_stays_away_and_keeps_its_game() {
    let mock = Mock::start(Transport::Ws);
    let mut bot = Bot::guest(&mock, "--color white --skill 1");
    mock.accept();
    mock.at_our_turn().is_kicked = true;
    assert!(bot.finish().failure().contains("kicked or banned"));
    assert_eq!((mock.site().connections, games(&bot.read("games.ptn")).len()), (1, 1));
}

#[test]
fn a_late_ping_leaves_time_to_think() {
    let mock = Mock::start(Transport::Tcp);
    // The first ping only marks the end of the login.
    mock.site().late_pings = vec![Duration::ZERO, Duration::from_secs(3)].into();
    let mut bot = Bot::guest(&mock, "--size 5 --color black --time 60 --increment 0 --games 1");
    drop(mock.when(|site| site.seek.is_some() && site.late_pings.is_empty()));
    mock.accept();
    mock.at_our_turn().play("a1");
    mock.at_our_turn().play_at_random();
    mock.at_our_turn().opponent("Resign");
    let record = &games(&bot.record(&mock))[0];
    assert!(!record.main.plies[3].comments[0].contains("/1 "), "{record}");
}

#[test]
fn a_gift_of_time_confirms_no_move() {
    let mock = Mock::start(Transport::Tcp);
    let mut bot = Bot::guest(&mock, "--size 5 --color black --games 1 --skill 1");
    mock.accept();
    let mut site = mock.at_our_turn();
    site.play("a1");
    site.holds_moves = true;
    drop(site);
    mock.hear("Game#1 P");
    mock.site().opponent("GiveTime");
    mock.site().opponent("Resign");
    assert_eq!(games(&bot.record(&mock))[0].main.plies.len(), 1);
}

#[test]
fn a_second_login_is_not_fought_over() {
    let mock = Mock::start(Transport::Tcp);
    let mut bot = Bot::registered(&mock, "");
    mock.when(|site| site.seek.is_some()).send("Message You've logged in from another window. Disconnecting");
    assert!(bot.finish().failure().contains("StoneBot has logged in from somewhere else"));
}

#[test]
fn a_password_from_a_file_reaches_only_the_server() {
    let (certificate, folder) = (Certificate::new("127.0.0.1"), tempfile::tempdir().unwrap());
    let [pem, password] =
        ["ca.pem", "password"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    fs::write(&pem, &certificate.pem).unwrap();
    let as_powershell_saves: Vec<u8> =
        format!("\u{feff}{PASSWORD}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(&password, as_powershell_saves).unwrap();
    let mock = Mock::start(Transport::Wss(certificate));
    let flags = ["--ca-file", &pem, "--name", BOT, "--password-file", &password, "-s4", "-g1", "--skill=3"];
    let mut bot = Bot::start_with(&mock, flags, "");
    mock.accept();
    mock.play_out();
    let written = bot.record(&mock) + &bot.read("stdout") + &bot.read("stderr");
    let in_hex: String = PASSWORD.bytes().map(|byte| format!("{byte:02x}")).collect();
    assert!(written.contains("> Protocol 4") && !written.contains(PASSWORD) && !written.contains(&in_hex));
}

#[test]
fn a_bad_certificate_ends_it_before_the_login() {
    let (right_name, wrong_name) = (Certificate::new("127.0.0.1"), Certificate::new("localhost"));
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, &wrong_name.pem).unwrap();
    for (certificate, flags) in
        [(right_name, vec![]), (wrong_name, vec!["--ca-file", file.path().to_str().unwrap()])]
    {
        let mock = Mock::start(Transport::Wss(certificate));
        let finished = Bot::start_with(&mock, flags.into_iter().chain(["--name", BOT]), PASSWORD).finish();
        assert!(finished.failure().contains("its certificate cannot be trusted"), "{}", finished.stderr);
        assert!(mock.site().heard.is_empty());
    }
}
