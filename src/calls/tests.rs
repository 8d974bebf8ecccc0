use serde_json::{Value, json};

use super::ReviewData;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::notation::ptn::PtnGame;
use crate::review::{Effort, Review};

const ROAD_IN_ONE: &str = "[TPS \"2,2,x/x3/1,1,x 1 3\"]";

/// The result, and the progress before it.
fn answer_with(request: Value, file: &[u8]) -> Result<(Value, Vec<Value>), String> {
    let (name, bytes) = (
        request.as_object().unwrap().keys().next().unwrap(),
        [request.to_string().as_bytes(), file].concat(),
    );
    let needs = super::needs(&bytes).map_err(|error| error.to_string())?;
    let (mut engine, mut progress) = (needs.engine.then(Engine::new), Vec::new());
    let tell = |line: String| progress.push(line.parse::<Value>().unwrap()["progress"][name].take());
    let last: Value =
        super::answer(&bytes, |_| Ok(engine.as_mut().unwrap()), &Stop::new(), tell).parse().unwrap();
    match last["error"].as_str() {
        Some(error) => Err(error.to_owned()),
        None => Ok((last["result"][name].clone(), progress)),
    }
}

fn answer(request: Value) -> Result<(Value, Vec<Value>), String> {
    answer_with(request, &[])
}

fn read(file: impl AsRef<[u8]>, size: Option<u8>) -> Value {
    answer_with(json!({ "read": { "size": size } }), file.as_ref()).unwrap().0
}

fn result(request: Value) -> Value {
    answer(request).unwrap().0
}

fn saved(moves: &str) -> Value {
    json!({ "size": 3, "halfKomi": 1, "person": 0, "level": 3, "moves": moves.split_whitespace().collect::<Vec<_>>() })
}

#[test]
fn a_track_gives_the_first_position_whole_and_then_what_changes() {
    let path = json!({ "start": "[TPS \"2S,x2/x,1,x/2111,x2 1 9\"][Komi \"0.5\"]", "moves": ["2a1>11"] });
    let expected = json!({ "size": 3, "komi": 0.5, "steps": [
        {
            "ply": 16, "stacks": { "a1": "2111", "a3": "2S", "b2": "1" },
            "players": [{ "stones": 6, "caps": 0, "flats": 2 }, { "stones": 8, "caps": 0, "flats": 0 }],
        },
        {
            "ply": 17, "stacks": { "a1": "21", "b1": "1", "c1": "1" },
            "players": [{ "stones": 6, "caps": 0, "flats": 4 }, { "stones": 8, "caps": 0, "flats": 0 }],
            "move": { "ptn": "2a1>11", "path": ["a1", "b1", "c1"], "drops": [1, 1] },
            "road": ["a1", "b1", "c1"], "ending": "White wins with a road.",
        },
    ]});
    assert_eq!(result(json!({ "trace": { "path": path, "from": 0 } })), expected);
}

#[test]
fn a_duel_ends_by_repetition_or_resignation() {
    let open = result(json!({ "duel": saved("a3 c1 b1 a2") }));
    assert_eq!((&open["ending"], &open["track"]["steps"][3]["threat"]), (&json!(null), &json!(true)));
    assert!(open["choices"].as_array().unwrap().iter().any(|choice| choice["ptn"] == "a1"));

    let mut resigned = saved("a3 c1");
    resigned["resigned"] = json!(true);
    for (game, result_tag) in [(saved("a3 c1 c1< a3> b1> b3< c1< a3> b1> b3<"), "1/2-1/2"), (resigned, "0-1")]
    {
        let state = result(json!({ "duel": game }));
        assert_eq!((&state["won"], &state["choices"]), (&json!(false), &json!([])));
        assert!(state["record"]["ptn"].as_str().unwrap().contains(&format!("[Result \"{result_tag}\"]")));
        assert_eq!(answer(json!({ "reply": game })).unwrap_err(), "the game is over");
    }
}

#[test]
fn bad_requests_are_refused_in_words() {
    let with = |field: &str, value: Value| {
        let mut game = saved("");
        game[field] = value;
        json!({ "duel": game })
    };
    let refusals = [
        (with("size", json!(9)), "size 9"),
        (with("person", json!(2)), "the person is player 0 or 1"),
        (with("level", json!(0)), "levels run from 1 to 10"),
        (with("moves", json!(["a1", "a1"])), "a1 is illegal"),
        (with("moves", json!(vec!["a1"; 2001])), "up to 2000 plies"),
        (json!({ "open": { "ptn": "[Size \"5\"]\n1. a1 z9" } }), "line 2"),
        (
            json!({ "open": { "ptn": format!("[Size 5] a1\n\n{{1w1}}\n1. {}", "a2 ".repeat(50_001)) } }),
            "of variations",
        ),
        (json!({ "dance": {} }), "unknown variant"),
    ];
    for (request, words) in refusals {
        let refusal = answer(request).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_file_keeps_its_broken_games_and_their_lines() {
    let text = "[Size \"5\"]\n[Player1 \"Ada\"]\n1. a1 e5 1-0\n\n[Size \"5\"]\n1. a1 a1\n\n[Event \"Casual\"]\n1. a1";
    let games = read(text, Some(4));
    assert_eq!(games[0]["title"], "Ada vs Black · 1-0 · 5×5 · 1 move");
    assert!(
        games[1]["error"].as_str().unwrap().starts_with("line 6: Black's move 1: a1 is illegal"),
        "{games}"
    );
    assert_eq!(games[2]["title"], "White vs Black · 4×4 · 1 move");
    let sizeless = read("1. a1", None);
    assert_eq!(sizeless[0]["error"], "line 1: the game does not state its board size, so choose one");
}

#[test]
fn a_review_fills_in_and_its_mistakes_can_be_tried_again() {
    let (reviewed, progress) =
        answer(json!({ "review": { "ptn": format!("{ROAD_IN_ONE} 3. b2 c3"), "deep": false } })).unwrap();
    assert_eq!(progress[0]["chances"], json!([100.0]));
    let fault = &reviewed["review"]["positions"][1]["fault"];
    assert_eq!([&fault["grade"], &fault["tinue"], &fault["loss"]], ["blunder", "missed tinue", "−100%"]);
    assert_eq!([&fault["better"][0]["move"]["ptn"], &fault["refutation"][0]["move"]["ptn"]], ["c1", "c3"]);

    let attempt = |mv| result(json!({ "attempt": { "puzzle": fault["puzzle"], "moves": [mv] } }));
    assert_eq!(attempt("c1")["verdict"], "solved");
    let wrong = attempt("a2");
    assert_eq!(
        json!([wrong["verdict"], wrong["answer"], wrong["why"]]),
        json!(["wrong", ["c3"], "Misses a road in one, with c1."])
    );

    let reopened = result(json!({ "open": { "ptn": reviewed["ptn"] } }));
    let blank = json!({ "marks": "", "comments": [] });
    assert_eq!(reopened["game"]["notes"], json!([blank, blank, blank]), "a review is not the players' words");
    assert_eq!(reopened["game"]["variations"], json!([]));
}

#[test]
fn lines_are_told_from_the_side_of_white() {
    let lines = result(json!({ "lines": { "start": ROAD_IN_ONE, "moves": ["b2"] } }));
    let best = &lines["lines"][0];
    assert_eq!(
        [&best["chances"], &best["proof"], &best["moves"]],
        [&json!(0.0), &json!("Black has a forced win"), &json!(["c3"])]
    );
}

#[test]
fn a_tried_move_is_held_against_the_best_one() {
    let explained = |moves: &[&str]| answer(json!({ "explain": { "start": ROAD_IN_ONE, "moves": moves } }));
    let [good, bad] = ["c1", "b2"].map(|mv| explained(&[mv]).unwrap().0);
    assert_eq!(
        [&good["why"], &good["better"]],
        [&json!("It completes the road from a1 across to c1."), &Value::Null]
    );
    assert_eq!([&bad["why"], &bad["better"]["ptn"]], ["Misses a road in one, with c1.", "c1"]);
    assert_eq!(bad["claims"][0]["road"], json!(["a1", "b1", "c1"]));
    assert_eq!(explained(&[]).unwrap_err(), "there is no move to explain");
}

#[test]
fn the_mistakes_of_a_reviewed_file_get_their_themes_again() {
    let mistakes = |ptn: String| result(json!({ "mistakes": { "ptn": ptn } }))["mistakes"].take();
    let mut record: PtnGame = "[Size \"5\"] a1 e5 Sa5 c3 Sb5 c2 Sa4 c4 Sa3 c1 Sb4 c5".parse().unwrap();
    assert_eq!(mistakes(record.to_string()), Value::Null);
    let game = Game::from_ptn(&record).unwrap();
    let review = Engine::new().review(&game, Effort::Nodes(4000), &Stop::new(), |_| {}).unwrap();
    review.annotate(&mut record);
    let marked = review.plies.iter().filter(|ply| ply.verdict().is_some());
    let expected: Vec<Value> = marked
        .map(|ply| json!([ply.label(), ply.why.as_ref().unwrap().reason.theme().to_string()]))
        .collect();
    let found = mistakes(record.to_string());
    let found: Vec<Value> =
        found.as_array().unwrap().iter().map(|one| json!([one["label"], one["theme"]])).collect();
    assert!(!found.is_empty() && found == expected, "{found:?} {expected:?}");
    // Lines that were edited into nonsense are not played.
    assert!(mistakes(record.to_string().replace("Better was ", "Better was a1 a1 ")).is_array());
}

#[test]
fn a_stopped_call_gives_no_result() {
    let request = json!({ "lines": { "start": "[Size \"6\"]", "moves": [] } }).to_string();
    let (mut engine, stop) = (Engine::new(), Stop::new());
    let last = super::answer(request.as_bytes(), |_| Ok(&mut engine), &stop, |_| stop.stop());
    assert_eq!(last, "{\"error\":\"stopped\"}\n");
}

#[test]
fn a_game_that_goes_on_past_a_repetition_is_not_drawn_there() {
    let endings = |moves: &str| {
        let game = result(
            json!({ "open": { "ptn": format!("[Size \"3\"] a3 c1 c1< a3> b1> b3< c1< a3> b1> {moves}") } }),
        );
        game["game"]["track"]["steps"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|step| step["ending"].is_string())
            .count()
    };
    assert_eq!([endings("b3<"), endings("b3< b2")], [1, 0]);
}

#[test]
fn a_link_is_measured_wherever_a_request_can_hold_one() {
    let game = format!("[Size \"5\"] {}", "{a}".repeat(10_000));
    let link = format!("https://ptn.ninja/{}", lz_str::compress_to_encoded_uri_component(&game));
    let path = json!({ "start": link, "moves": [] });
    let puzzle = json!({ "start": link, "size": 5, "kind": "best", "solution": [], "difficulty": 1 });
    let requests = [
        json!({ "open": { "ptn": link } }),
        json!({ "review": { "ptn": link, "deep": false } }),
        json!({ "findPuzzles": { "ptn": link } }),
        json!({ "hint": path }),
        json!({ "trace": { "path": path, "from": 0 } }),
        json!({ "attempt": { "puzzle": puzzle, "moves": [] } }),
    ];
    let utf16 = format!("\u{feff}{link}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let files = [link.as_bytes(), &utf16].map(|file| [br#"{"read":{}}"#, file].concat());
    let escaped = requests.map(|request| request.to_string().replace("ninja", "ninj\\u0061").into_bytes());
    for request in escaped.iter().chain(&files) {
        assert!(super::needs(request).unwrap().memory > super::memory_for(game.len()));
    }
}

/// A game with faults of each kind, and its review in its notes.
fn reviewed() -> (PtnGame, Review) {
    let moves = "a1 d4 b2 c3 Sa4 c2 Sd1 c4 Sa3 b3 a2 b4 Sb1 d2 d3 c1";
    let mut record: PtnGame = format!("[Size \"4\"] {moves}").parse().unwrap();
    let game = Game::from_ptn(&record).unwrap();
    let review = Engine::new().review(&game, Effort::Nodes(500), &Stop::new(), |_| {}).unwrap();
    review.annotate(&mut record);
    (record, review)
}

fn open(ptn: impl ToString, edits: &[(&str, Value)]) -> Value {
    let edit = |(at, change): &(&str, Value)| json!({ "at": at.split_whitespace().collect::<Vec<_>>(), "change": change });
    result(json!({ "open": { "ptn": ptn.to_string(), "edits": edits.iter().map(edit).collect::<Vec<_>>() } }))
}

#[test]
fn a_reviewed_file_opens_with_its_review() {
    let (record, review) = reviewed();
    let (made, recalled) = (json!(ReviewData::new(&review)), &open(&record, &[])["review"]);
    assert!(review.plies.iter().filter(|ply| ply.why.is_some()).count() > 1);
    for index in 0..review.positions.len() {
        let (made, recalled) = (&made["positions"][index], &recalled["positions"][index]);
        for field in ["chances", "marks", "best"] {
            assert_eq!(made[field], recalled[field], "{field} at {index}");
        }
        for field in ["grade", "tinue", "loss", "cost", "why", "better", "refutation"] {
            assert_eq!(made["fault"][field], recalled["fault"][field], "{field} at {index}");
        }
    }
    assert_eq!(made["turningPoints"], recalled["turningPoints"]);
    assert_eq!(open(record.to_string().replace("wdl:", "wdl:9"), &[])["review"], json!(null));
}

#[test]
fn edits_keep_a_review_until_they_change_the_game() {
    let (record, review) = reviewed();
    let ply = review.plies.iter().position(|ply| !ply.better.is_empty()).unwrap();
    let moves = review.plies[..ply].iter().map(|ply| ply.mv).chain([review.plies[ply].better[0]]);
    let better = moves.map(|mv| format!("{mv} ")).collect::<String>();
    let note = json!({ "note": { "comment": "Mine", "mark": "!?" } });
    let noted = open(&record, &[(&better, note.clone()), ("a1", note)]);
    let game = &noted["game"];
    assert_eq!((&noted["isAnotherGame"], &game["variations"][0]["from"]), (&json!(false), &json!(ply)));
    for note in [&game["notes"][1], &game["variations"][0]["notes"][0]] {
        assert_eq!(note["comments"], json!(["Mine"]));
        assert!(note["marks"].as_str().unwrap().ends_with("!?"));
    }
    let ptn = noted["ptn"].as_str().unwrap();
    assert!(open(ptn, &[])["review"].is_object());

    for edit in [(&better[..], json!("promote")), ("a1 d4", json!("delete")), ("", json!({ "komi": 2.5 }))] {
        let changed = open(ptn, &[edit]);
        let ptn = changed["ptn"].as_str().unwrap();
        assert!(
            changed["isAnotherGame"] == true && ptn.contains("{Mine}") && !ptn.contains("Waystone"),
            "{ptn}"
        );
    }
}

#[test]
fn a_komi_that_no_tag_gives_is_said_to_be_so() {
    let komi =
        |text: &str| open(read(text, None)[0]["ptn"].as_str().unwrap(), &[])["game"]["facts"].to_string();
    let game = "[TPS \"1,2,1/2,1,2/1,2,x 1 5\"] 5. Sc1";
    assert!(komi(game).contains("komi 0, as none is stated"));
    assert!(komi(&format!("{game} 0-F")).contains("komi 2, inferred from the result"));
}

#[test]
fn dropped_games_are_counted_through_the_index_that_the_page_holds() {
    let games = r#"[Size "4"][Player1 "Zoë"][Rating1 "1500"][Komi "-1"][Date "2025.01.31"] 1. a1 d3 2. b2 1-0
        [Size "4"][Player2 "WestBot"][Round "2"] 1. d1 a3 2. Sb2 0-1
        [Size "4"] 1. a1 d3
        [Size "4"] 1. b1 d3"#;
    let index = answer_with(json!({ "index": {} }), games.as_bytes()).unwrap().0;
    let path = json!({ "start": "[Size \"4\"]", "moves": ["a4", "d2"] });
    let key = result(json!({ "key": path }));
    let line = |(id, game): (usize, &Value)| {
        let next = &game["visits"].as_str()?.split_once(key.as_str()?)?.1[..4];
        Some(format!("{id}\t{next}\t{}\n", game["facts"].as_str()?))
    };
    let lines: String = index.as_array().unwrap().iter().enumerate().filter_map(line).collect();
    let explore = |filters: &[&str], lines: &str| {
        let request = json!({ "explore": { "path": path, "filters": filters, "dropped": true } });
        answer_with(request, lines.as_bytes()).map(|answer| answer.0)
    };
    let all = explore(&[], &lines).unwrap();
    let first = json!({ "move": "b3", "games": 1, "results": [1, 0, 0], "rating": 1500, "chances": null });
    assert_eq!(
        [&all["total"]["games"], &all["moves"][0], &all["moves"][1]["move"]],
        [&json!(3), &first, &json!("Sc3")]
    );
    let cases = [
        ("white=ZOË", 1),
        ("black=zoë", 0),
        ("komi=-1", 1),
        ("bots=no", 2),
        ("tournament=yes", 1),
        ("result=black", 1),
        ("since=2025-01-31", 1),
    ];
    for (filter, games) in cases {
        assert_eq!(explore(&[filter], &lines).unwrap()["total"]["games"], games, "{filter}");
    }
    assert_eq!(explore(&["since=soon"], &lines).unwrap_err(), "the filter since cannot be “soon”");
    for end in (0..lines.len()).filter(|&end| lines.is_char_boundary(end)) {
        assert!(
            explore(&[], &lines[..end]).is_ok_and(|found| found["key"] == key)
                || !lines[..end].ends_with('\n')
        );
    }
    let located =
        answer_with(json!({ "locate": { "key": key } }), index[1]["ptn"].as_str().unwrap().as_bytes());
    assert_eq!(located.unwrap().0["ply"], 2);
    assert_eq!(answer(json!({ "locate": { "key": key, "id": 1 } })).unwrap_err(), "there is no database");
}
