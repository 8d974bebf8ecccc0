//! The training commands, driven as a user would.

mod common;

use common::run;

#[test]
fn selfplay_feeds_train_and_the_network_plays_only_its_own_size() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (games, network) = (path("4x4.games"), path("4x4.network"));
    let totals =
        run(&["selfplay", "--size", "4", "--positions", "1500", "--nodes", "50", "-o", &games, "--json"])
            .json();
    assert!(totals["positions"].as_u64().unwrap() >= 1500);
    assert!(run(&["calibrate", &games]).success().contains("slope"));

    let trained = run(&[
        "train",
        &games,
        "--from",
        "embedded:5",
        "--filters",
        "64",
        "--epochs",
        "2",
        "-o",
        &network,
        "--json",
    ]);
    trained.success();
    assert_eq!(trained.json_lines().len(), 2);
    assert!(std::fs::read_to_string(path("4x4.network.svg")).unwrap().contains("<polyline"));

    let tenths = |extra: &[&str]| run(&[&["calibrate", &games, "--network", &network], extra].concat());
    assert_ne!(tenths(&["--write"]).success(), tenths(&[]).success());

    assert!(run(&["train", &games, "-o", &games]).failure().contains("would replace these self-play games"));
    std::fs::write(path("club.ptn"), "[Size \"5\"] 1. a1 e5").unwrap();
    assert!(run(&["train", &games, "-o", &path("club.ptn")]).failure().contains("may hold games"));
    assert!(run(&["selfplay", "--size", "5", "-o", &games]).failure().contains("holds 4x4 games"));
    assert!(run(&["analyze", "--size", "5", "--network", &network]).failure().contains("is for 4x4"));

    let bench = |extra: &[&str]| run(&[&["bench", "--size", "4", "--depth", "5"], extra].concat());
    let first_line = |extra: &[&str]| bench(extra).success().lines().next().unwrap().to_owned();
    assert_ne!(first_line(&["--network", &network]), first_line(&[]));
    let mismatched = run(&["selfplay", "--size", "5", "--network", &network, "-o", &path("5x5.games")]);
    assert!(mismatched.failure().contains("the network is for 4x4, but the game is 5x5"));
    assert!(bench(&["--network", &games]).failure().contains("4x4.games: not a Waystone network"));
}

#[test]
fn the_loop_keeps_its_best_network_unless_the_candidate_wins() {
    let folder = tempfile::tempdir().unwrap();
    let name = folder.path().to_str().unwrap();
    let small =
        ["--size", "4", "--positions", "1500", "--nodes", "50", "--epochs", "1", "--test-nodes", "50"];
    let improve = |games: &str| run(&[&["improve", name, "--test-games", games], &small[..]].concat());
    let best = || std::fs::read(folder.path().join("best.network")).unwrap();

    assert!(improve("2").success().contains("not promoted"));
    let embedded = best();
    assert_eq!(embedded, include_bytes!("../networks/4x4.network"));

    // With an untrained network as the best and a good one as the waiting candidate, the candidate wins.
    let (games, best_path) = (format!("{name}/001.games"), format!("{name}/best.network"));
    run(&["train", &games, "--rate", "0", "--epochs", "1", "-o", &best_path]).success();
    std::fs::write(folder.path().join("002.network"), &embedded).unwrap();
    assert!(improve("400").success().contains("; promoted"));
    assert_eq!(best(), embedded);
    assert_eq!(std::fs::read_to_string(folder.path().join("generations.jsonl")).unwrap().lines().count(), 2);
}

#[test]
fn an_interrupted_loop_adds_only_the_generations_that_it_still_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let small =
        ["--size", "3", "--positions", "200", "--nodes", "20", "--test-nodes", "20", "--generations", "2"];
    let improve = || run(&[&["improve", folder.path().to_str().unwrap()], &small[..]].concat());
    let log = || std::fs::read_to_string(folder.path().join("generations.jsonl")).unwrap();

    // A folder in the place of its games stops the second generation.
    let obstacle = folder.path().join("002.games");
    std::fs::create_dir(&obstacle).unwrap();
    assert!(improve().failure().contains("002.games"));
    std::fs::remove_dir(obstacle).unwrap();
    improve().success();
    assert_eq!(log().lines().count(), 2);

    // The 3x3 book has 19 lines, and no game is played twice.
    let first: serde_json::Value = serde_json::from_str(log().lines().next().unwrap()).unwrap();
    assert!(["wins", "draws", "losses"].iter().map(|key| first[key].as_u64().unwrap()).sum::<u64>() <= 38);
}

#[test]
fn tuning_shards_add_up_and_a_cut_run_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let small =
        ["--size", "4", "--nodes", "100", "--pairs", "12", "--only", "rank_gap_base,most_lead", "--json"];
    let tune =
        |extra: &[&str]| run(&[&["tune", folder.path().to_str().unwrap()], &small[..], extra].concat());
    assert_eq!(tune(&["--shard", "2/3"]).json()["pairs"], 4);
    let shard = folder.path().join("2-of-3.tune");
    let text = std::fs::read_to_string(&shard).unwrap();
    std::fs::write(&shard, &text[..text.len() - 3]).unwrap();
    assert_eq!(tune(&["--shard", "2/3"]).json()["pairs"], 4);
    assert_eq!(std::fs::read_to_string(&shard).unwrap().lines().count(), 5);

    let whole = tune(&[]).json();
    assert_eq!((whole["pairs"].as_u64(), whole["values"].as_object().unwrap().len()), (Some(12), 2));
    assert_eq!(std::fs::read_to_string(folder.path().join("1-of-1.tune")).unwrap().lines().count(), 9);
    assert_eq!(tune(&[]).json(), whole);
    assert!(tune(&["--seed", "2"]).failure().contains("other flags or parameters"));
    assert!(tune(&["--only", "contempt"]).failure().contains("no parameter \"contempt\""));
}
