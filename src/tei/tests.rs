use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::options::Settings;
use super::terms::Terms;
use super::{Interpreter, MAX_LINE_BYTES, Profile, Session};
use crate::board::{Color, DrawRule, Opening};
use crate::engine::{Network, Stop};

const ROAD_IN_ONE: &str = "position tps 2,x2/2,x2/1,1,x 1 3";

struct Client {
    session: Session,
    lines: Receiver<String>,
}

impl Client {
    fn start(profile: Profile, script: &str) -> Self {
        let (sender, lines) = channel();
        let emit = move |line: &str| sender.send(line.to_owned()).map_err(std::io::Error::other);
        let client = Self { session: Session::start(profile, emit).unwrap(), lines };
        client.send(script);
        client
    }

    fn send(&self, script: &str) {
        script.split('\n').for_each(|line| self.session.receive(line));
    }

    /// The lines up to the first that starts with `start`, which comes last.
    fn until(&self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(start)) {
            lines.push(self.lines.recv_timeout(Duration::from_secs(60)).expect(start));
        }
        lines
    }

    fn finish(self) -> Vec<String> {
        self.session.finish();
        self.lines.try_iter().collect()
    }
}

fn run(script: &str) -> Vec<String> {
    Client::start(Profile::default(), script).finish()
}

fn after<'a>(lines: &'a [String], start: &str) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(start)).collect()
}

fn best_moves(script: &str) -> Vec<String> {
    after(&run(script), "bestmove ").into_iter().map(str::to_owned).collect()
}

#[test]
fn every_declared_default_is_accepted_back() {
    let greeting = run("tei");
    let options = after(&greeting, "option name ");
    assert_eq!((options.len(), greeting.last().unwrap().as_str()), (23, "teiok"));
    for option in options {
        let words: Vec<&str> = option.split(' ').collect();
        assert_eq!((words[1], words[3]), ("type", "default"));
        let script = format!("setoption name {} value {}\nisready", words[0].to_uppercase(), words[4]);
        assert_eq!(run(&script), ["readyok"], "{option}");
    }
}

#[test]
fn the_book_is_off_by_default_and_never_analyses() {
    let is_searched = |options: &str, go: &str| {
        let options: String = options.split(',').map(|option| format!("setoption name {option}\n")).collect();
        let lines = run(&format!("{options}teinewgame size 6 halfkomi 4\ngo {go}"));
        assert!(after(&lines, "bestmove ").len() == 1 && after(&lines, "info error").is_empty());
        !lines[lines.len() - 2].contains(" nodes 0 ")
    };
    assert!(!is_searched("OwnBook value true", "wtime 2000 btime 2000"));
    assert!(is_searched("Seed value 1", "nodes 500"));
    assert!(is_searched("OwnBook value true,MultiPV value 2", "nodes 500"));
    assert!(is_searched("OwnBook value true,Capstones value 2", "nodes 500"));
    assert!(is_searched("OwnBook value true", "nodes 500 searchmoves c3 a1"));
}

#[test]
fn hard_positions_get_the_right_move() {
    let cases = [
        (
            "2,2S,1S,1S/2S,2S,1S,1S/2S,2S,2S,1S/11111,2,x,2S 1 16",
            2,
            "depth 3",
            "2a1>11 3a1>12 3a1>21 4a1>13 4a1>22 4a1>31",
        ),
        (
            "x,2,x4/x,2,x,1,x2/x,2,x2,1,x/x3,1,x2/x,2,x2,1,x/x,2,x3,1 1 6",
            4,
            "wtime 400 btime 60000 winc 5000 binc 5000",
            "Cb3 Sb3 b3",
        ),
        (
            "1,2S,1,2S,1/2S,11111111111111111S,2S,1,x/x,2S,x,2C,x/x5/22222222222222,x3,2 1 40",
            3,
            "wtime 2000 btime 2000",
            "Ca2 Ca3 Cb1 Cb2 Cc1 Cc2 Cc3 Cd1 Cd2 Ce2 Ce3 Ce4",
        ),
    ];
    for (tps, half_komi, limits, accepted) in cases {
        let script = format!("setoption name HalfKomi value {half_komi}\nposition tps {tps}\ngo {limits}");
        let best = best_moves(&script);
        assert!(accepted.split(' ').any(|mv| best == [mv]), "{tps}: {best:?}");
    }
}

#[test]
fn a_win_in_one_is_played_under_any_limit() {
    let limits = [
        "",
        "wtime 0 btime 0",
        "wtime -7 btime 9",
        "btime 5",
        "nodes 0",
        "depth 0",
        "softnodes 1",
        "win 1",
        "depth x",
    ];
    for limit in limits {
        let client = Client::start(Profile::default(), &format!("{ROAD_IN_ONE}\ngo {limit}"));
        assert_eq!(client.until("bestmove").last().unwrap(), "bestmove c1", "go {limit}");
    }
}

#[test]
fn a_proven_score_follows_a_plain_one_and_names_a_flat_ending() {
    let lines = run("position tps 1,2S,1/2S,1,2S/1S,2S,x 1 9\ngo depth 1");
    let scores: Vec<&str> = lines.iter().filter_map(|line| Some(line.split_once(" score ")?.1)).collect();
    assert_eq!(scores[0], "cp 100");
    assert!(
        scores[1].starts_with("solved win 1 wdl 1000 0 0 pv ") && scores[1].ends_with("c1 F-0"),
        "{scores:?}"
    );
}

#[test]
fn searchmoves_and_multipv_shape_the_lines() {
    let lines =
        run(&format!("setoption name MultiPV value 3\n{ROAD_IN_ONE}\ngo searchmoves c3 Sb2 a2 depth 1"));
    assert_eq!(after(&lines, "info error "), ["go: a2 in `searchmoves` is illegal: a2 is occupied"]);
    let mut firsts: Vec<&str> =
        lines.iter().filter_map(|line| line.split(" pv ").nth(1)?.split(' ').next()).collect();
    firsts.sort_unstable();
    assert_eq!(firsts, ["Sb2", "c3"]);
    assert!(!after(&lines, "info multipv 2 depth 1 seldepth ").is_empty());
}

#[test]
fn infinite_holds_its_move_and_still_answers_isready() {
    let client = Client::start(Profile::default(), &format!("{ROAD_IN_ONE}\ngo infinite depth 1\nisready"));
    let mut lines = client.until("readyok");
    std::thread::sleep(Duration::from_millis(100));
    client.send("isready");
    lines.extend(client.until("readyok"));
    assert_eq!(after(&lines, "bestmove"), [""; 0]);
    client.send("stop");
    assert_eq!(client.until("bestmove").last().unwrap(), "bestmove c1");
}

#[test]
fn stop_ends_the_searches_before_it_and_no_later_one() {
    let lines =
        run(&format!("go depth 90\nstop\n{ROAD_IN_ONE}\ngo infinite\nstop\nstop\nteinewgame 5\ngo depth 4"));
    assert_eq!((after(&lines, "bestmove ").len(), after(&lines, "bestmove ")[1]), (3, "c1"));
    assert!(lines[lines.len() - 2].starts_with("info depth 4 "), "{lines:?}");
}

#[test]
fn the_end_of_input_stops_only_the_searches_without_a_limit() {
    let lines = run("go infinite\ngo\ngo depth 5");
    assert_eq!(after(&lines, "bestmove ").len(), 3);
    assert!(lines[lines.len() - 2].starts_with("info depth 5 "), "{lines:?}");
    assert_eq!(best_moves("go depth 90\nquit\ngo depth 1").len(), 1);
}

#[test]
fn a_refused_or_finished_position_has_no_move() {
    let overlong = format!("position startpos{}", " ".repeat(MAX_LINE_BYTES));
    let faults = [
        ("position startpos moves a1 a1", "position: ply 2 of the list: a1 is illegal: a1 is occupied"),
        ("position tps x3/x3 1 1", "position: the TPS has 2 ranks"),
        ("position startpos a1", "position: expected `startpos`"),
        ("teinewgame 9", "teinewgame: size 9 is outside 3 to 8"),
        ("setoption name Flats value 80", "setoption: Flats: expected a whole number from -1 to 63"),
        (&overlong, "position: a line may have"),
    ];
    for (command, error) in faults {
        let lines =
            run(&format!("{ROAD_IN_ONE}\n{command}\ngo depth 1\nteinewgame 3\n{ROAD_IN_ONE}\ngo depth 1"));
        assert!(after(&lines, "info error ")[0].starts_with(error), "{lines:?}");
        assert_eq!(after(&lines, "bestmove "), ["--", "c1"]);
    }
    let over = ["info depth 0 score solved loss 0 string the game is over: R-0", "bestmove --"];
    assert_eq!(run(&format!("{ROAD_IN_ONE} moves c1\ngo wtime 0 btime 0")), over);
}

#[test]
fn unknown_words_are_reported_and_skipped() {
    assert_eq!(
        run("\u{feff}\t isready \r\n\nhe\u{1b}y isready"),
        ["readyok", "info error `he\u{fffd}y` is not a command", "readyok"]
    );
}

#[test]
fn komi_comes_from_either_dialect() {
    let mut terms = Terms::default();
    terms.set_half_komi(3);
    for (arguments, size, half_komi) in
        [("5", 5, 3), ("size 7", 7, 0), ("size 4 halfkomi -2", 4, -2), ("", 4, 3), ("8 halfkomi 1", 8, 1)]
    {
        terms.new_game(arguments).unwrap();
        let rules = terms.game("startpos moves").unwrap().rules();
        assert_eq!((rules.size(), rules.half_komi()), (size, half_komi), "{arguments}");
    }
}

#[test]
fn a_new_game_clears_only_the_counts_that_follow_it() {
    let mut settings = Settings::new(Profile::default(), Box::new(|_, _| Ok(())));
    let reserves = |terms: &Terms| {
        let rules = terms.game("startpos").unwrap().rules();
        Color::ALL.map(|color| (rules.reserve(color).stones, rules.reserve(color).caps))
    };
    for option in
        ["Flatstones value 25", "Capstones value 2", "Flats2 value 9", "Flats value 12", "Caps1 value 0"]
    {
        settings.set(&format!("name {option}")).1.unwrap();
    }
    assert_eq!(reserves(&settings.terms), [(12, 0), (9, 2)]);
    settings.terms.new_game("5").unwrap();
    assert_eq!(reserves(&settings.terms), [(25, 2); 2]);
    settings.set("name Flatstones value -1").1.unwrap();
    assert_eq!(reserves(&settings.terms), [(21, 2); 2]);
}

#[test]
fn the_opening_options_decide_the_first_stones() {
    let mut settings = Settings::new(Profile::default(), Box::new(|_, _| Ok(())));
    settings.terms.new_game("3").unwrap();
    for (option, opening, tps) in [
        ("NoSwap", Opening::NoSwap, "x2,2/x3/1,x2 1 2"),
        ("DoubleBlackStack", Opening::DoubleBlackStack, "x2,1/x3/22,x2 1 2"),
    ] {
        settings.set(&format!("name {option} value true")).1.unwrap();
        let game = settings.terms.game("startpos moves a1 c3").unwrap();
        assert_eq!((game.rules().opening(), game.tps().as_str()), (opening, tps));
    }
}

#[test]
fn the_draw_rule_decides_whether_a_repetition_saves_the_game() {
    let game =
        "teinewgame 5\nposition startpos moves a5 a1 b1 b5 c1 e4 c3 a3 d1 e5 c3+ a3+ c4- a4- c3+ a3+ c4-";
    let the_sites = Profile { draw_rule: DrawRule::FiftyPlies, ..Profile::default() };
    for (profile, option, score) in [
        (Profile::default(), "", "solved draw 1"),
        (Profile::default(), "setoption name DrawRule value Fifty-Plies", "solved loss 2"),
        (the_sites, "", "solved loss 2"),
        (the_sites, "setoption name DrawRule value repetition", "solved draw 1"),
    ] {
        let lines = Client::start(profile, &format!("{option}\n{game}\ngo depth 3 searchmoves a4-")).finish();
        assert!(lines[lines.len() - 2].contains(score), "{lines:?}");
    }
    let declared = ["type combo default fifty-plies var repetition var fifty-plies"];
    assert_eq!(after(&Client::start(the_sites, "tei").finish(), "option name DrawRule "), declared);
}

#[test]
fn a_profile_bounds_what_a_client_may_set() {
    let profile = Profile { skill: 4, max_threads: 2, may_name_files: false, ..Profile::default() };
    let script = "tei\nsetoption name Threads value 3\nsetoption name EvalFile value my net.bin";
    let lines = Client::start(profile, script).finish();
    assert_eq!(after(&lines, "option name Skill "), ["type spin default 4 min 1 max 10"]);
    assert_eq!(after(&lines, "option name EvalFile"), [""; 0]);
    let errors = [
        "Threads: expected a whole number from 1 to 2, not `3`",
        "EvalFile: a client of the server may not name files",
    ];
    assert_eq!(after(&lines, "info error setoption: "), errors);
}

#[test]
fn a_meter_may_refuse_memory_and_is_dropped_with_the_engine() {
    let ((asking, asked), (sender, lines)) = (channel(), channel());
    let meter = move |hash, threads| {
        asking.send((hash, threads)).unwrap();
        if hash * threads > 10 { Err("too much".to_owned()) } else { Ok(()) }
    };
    let emit = move |line: &str| sender.send(line.to_owned()).map_err(std::io::Error::other);
    let session = Session::start_metered(Profile::default(), meter, emit).unwrap();
    for option in ["Hash value 4", "Threads value 3", "Threads value 2", "Hash value 5"] {
        session.receive(&format!("setoption name {option}"));
    }
    session.finish();
    assert_eq!(Vec::from_iter(asked.try_iter()), [(4, 1), (4, 3), (4, 2), (5, 2)]);
    assert_eq!(asked.try_recv(), Err(TryRecvError::Disconnected));
    assert_eq!(Vec::from_iter(lines.try_iter()), ["info error setoption: Threads: too much"]);
}

#[test]
fn a_leading_two_is_a_count_except_on_the_double_black_stack() {
    let start = "setoption name DoubleBlackStack value true\nteinewgame 5";
    let mut settings = Settings::new(Profile::default(), Box::new(|_, _| Ok(())));
    settings.set("name DoubleBlackStack value true").1.unwrap();
    let stack = "tps x5/x5/x5/x5/21,2,x3 1 1 moves";
    let reached = |mv: &str| settings.terms.game(&format!("{stack} {mv}")).unwrap().tps();
    assert!(reached("2a1+").starts_with("x5/x5/x5/21,x4/x,2,x3 "));
    assert!(reached("2a1+11").starts_with("x5/x5/1,x4/2,x4/x,2,x3 "));
    assert_eq!(after(&run(&format!("{start}\nposition startpos moves 2a1 e5")), "info error"), [""; 0]);
}

fn notices(lines: &[String]) -> Vec<&str> {
    lines.iter().filter_map(|line| Some(line.split_once(" pv ")?.1.split_once(" string ")?.1)).collect()
}

#[test]
fn a_refused_option_follows_the_next_line_of_moves_once() {
    let options = "setoption name Hash value 0\nsetoption name Skill value 0\nsetoption name Skill value 10";
    let lines = run(&format!("{options}\ngo depth 2\ngo depth 2"));
    assert_eq!(notices(&lines), ["Hash: expected a whole number from 1 to 65536, not `0`"]);
}

#[test]
fn refused_reserves_get_a_notice_at_every_go_and_a_refused_move_none() {
    let lines = run("setoption name Flats value 80\ngo depth 1\ngo depth 1");
    let said = notices(&lines);
    assert!(said.len() == 2 && said[0].starts_with("Waystone cannot play this game: "), "{lines:?}");
    assert_eq!(notices(&run("position startpos moves a1 a1\ngo depth 1")), [""; 0]);
}

#[test]
fn a_network_is_asked_for_when_its_size_is_played_and_until_it_comes() {
    let (asking, asked) = channel();
    let (mut interpreter, mut lines) = (Interpreter::new(), Vec::new());
    interpreter.set_network_source(move |size| {
        asking.send(size).unwrap();
        let bytes = include_bytes!("../../networks/4x4.network");
        if size == 4 { Ok(Network::from_bytes(bytes).unwrap()) } else { Err("it is lost".to_owned()) }
    });
    let script = "tei\nteinewgame 4\ngo depth 1\nposition tps x5/x5/x5/x5/x5 1 1\ngo depth 1\ngo depth 1\n\
        setoption name Evaluation value classic\nteinewgame 7\ngo depth 1";
    for line in script.lines() {
        interpreter.obey(line, &Stop::new(), |line| lines.push(line.to_owned()));
    }
    assert_eq!(Vec::from_iter(asked.try_iter()), [4, 5, 5]);
    let fault = "it is lost; the weaker classic evaluation is used";
    assert_eq!((after(&lines, "info error go: "), notices(&lines)), (vec![fault; 2], vec![fault]));
}

#[test]
fn a_network_path_keeps_its_spaces() {
    let lines = run("setoption name EvalFile value no such/value  file.network ");
    assert!(lines.len() == 1 && lines[0].contains("no such/value  file.network:"), "{lines:?}");
}

#[test]
fn random_input_never_breaks_the_protocol() {
    let starts = [
        "go nodes 200",
        "go movetime 0",
        "position startpos moves",
        "position tps",
        ROAD_IN_ONE,
        "teinewgame",
        "teinewgame size",
        "setoption name",
        "setoption name HalfKomi value",
        "setoption name Flats value",
        "setoption name Caps2 value",
        "setoption name NoSwap value",
        "setoption name DoubleBlackStack value",
        "setoption name MultiPV value",
        "setoption name Skill value",
        "",
    ];
    let words: Vec<&str> =
        "a1 b2 c3 Sa2 Cb1 a1> 2b2-11 h8 moves value halfkomi searchmoves depth wtime binc movestogo \
        0 1 2 3 5 8 -1 1e400 99999999999999999999 NaN true x3/x3/x3 2,1S,x/x3/21C,x2 é \0 \u{202e} stop"
            .split(' ')
            .collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut script = Vec::new();
    for _ in 0..3000 {
        let mut line = vec![*starts.choose(&mut random).unwrap()];
        line.extend((0..random.random_range(0..4)).map(|_| *words.choose(&mut random).unwrap()));
        script.push(line.join(" "));
    }
    let searches = script.iter().filter(|line| line.starts_with("go ")).count();
    let lines = run(&format!("{}\nteinewgame 3\n{ROAD_IN_ONE}\ngo depth 1", script.join("\n")));
    let best = after(&lines, "bestmove ");
    assert_eq!((best.len(), best[searches]), (searches + 1, "c1"));
    assert!(best.iter().filter(|&&mv| mv != "--").count() > searches / 10);
    for line in &lines {
        assert!(line.starts_with("info ") || line.starts_with("bestmove "), "{line:?}");
        assert!(!line.contains(char::is_control) && !line.contains("the search failed"), "{line:?}");
    }
}
