//! Damages good PTN and TPS at random. Nothing may panic, and what is accepted must survive a rewrite,
//! as must any prose around it.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::tests::TIDY;
use super::{PtnGame, Reader};
use crate::notation::{decode, tps};

const TPS: &str = "2,x4/x,12S,x,1,x/x2,2121C,x2/x,x,x,2C,x/x3,1S,1 2 9";

#[rustfmt::skip]
const SPLINTERS: [&str; 32] = [
    "{", "}", "[", "]", "\"", "”", "\n", "\n\n", "\r", " ", ".", "…", "--", "/", ",", "*", "''", "```", "#", "\\",
    "0", "1", "2", "99999999999", "x8", "é", "\0", "8a1>44", "R-0", "3-1.4.", "\n[Size \"4\"]\n", "\nSome words\n",
];

fn damage(text: &str, rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..5) {
        let start = rng.random_range(0..=bytes.len());
        let end = (start + rng.random_range(0..4)).min(bytes.len());
        let insert = match rng.random_range(0..4) {
            0 => Vec::new(),
            1 => vec![rng.random()],
            _ => SPLINTERS.choose(rng).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, insert);
    }
    bytes
}

fn shape(game: &PtnGame) -> Vec<Vec<crate::board::Move>> {
    let branches =
        game.branches.iter().map(|branch| &branch.variation).filter(|branch| !branch.plies.is_empty());
    [&game.main]
        .into_iter()
        .chain(branches)
        .map(|line| line.plies.iter().map(|ply| ply.mv).collect())
        .collect()
}

#[test]
fn damaged_ptn_is_refused_or_rewritten_faithfully() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let samples = [
        TIDY.to_owned(),
        format!("{TPS}\n{TPS}\n"),
        format!("[TPS \"{TPS}\"]\n\n9. -- a1\n10. a2\n\n{TIDY}"),
    ];
    let mut accepted = 0;
    for sample in samples.iter().cycle().take(30_000) {
        let bytes = damage(sample, &mut rng);
        let Ok(text) = decode(&bytes) else { continue };
        let entries: Vec<_> = Reader::new(&bytes[..]).map(Result::unwrap).collect();
        assert_eq!(entries.iter().map(|entry| &entry.text[..]).collect::<String>(), text);
        for entry in entries {
            let Ok(game) = entry.game else { continue };
            let written = game.to_string();
            let again: Vec<_> = Reader::new(written.as_bytes()).map(|entry| entry.unwrap().game).collect();
            let [Ok(again)] = &again[..] else { panic!("{:?} became {written:?}: {again:?}", entry.text) };
            assert_eq!(shape(again), shape(&game), "{:?} became {written:?}", entry.text);
            accepted += 1;
        }
    }
    assert!(accepted > 10_000, "{accepted}");
}

#[test]
fn damaged_tps_is_refused_or_rewritten_faithfully() {
    use crate::board::{Position, Rules};

    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut accepted = 0;
    for _ in 0..50_000 {
        let Ok(setup) = tps::parse(&String::from_utf8_lossy(&damage(TPS, &mut rng))) else { continue };
        let Ok(position) = Position::from_setup(&setup, Rules::new(setup.size.into()).unwrap()) else {
            continue;
        };
        assert_eq!(tps::parse(&tps::write(&position)), Ok(setup));
        accepted += 1;
    }
    assert!(accepted > 500, "{accepted}");
}

#[rustfmt::skip]
const OPENERS: [&str; 16] = [
    "1.", "2.", "12...", "1)", "2024-03-12", "12.03.2024", "3/12/24", "1-0", "0-R", "½ - ½", "1/2", "#", "(3)", "*", "--", "🎉",
];
const WORDS: [&str; 10] =
    ["round,", "Runde", "lost", "Zoë", "champion!", "(time)", "[final]", "“well”", "победа", "wasn't"];
const GAMES: [&str; 6] = [
    "[Size \"5\"]\n\n1. a1 e5\n2. c3 R-0",
    "[Size \"5\"]\n1. a1 e5\n2. c3 d3 0-1 {resigned}",
    "[Size \"5\"]\n1. a1 e5\n2. c3",
    "```ptn\n[Size \"5\"]\n1. a1 e5\n\n{1b1}\n1. -- e4\n```",
    "[TPS \"x3/x3/x3 1 1\"] # my remark",
    "x3/x3/x3 1 1 # my remark",
];

fn prose(rng: &mut ChaCha8Rng) -> String {
    let mut words: Vec<&str> = (0..rng.random_range(2..5)).map(|_| *WORDS.choose(rng).unwrap()).collect();
    match rng.random_range(0..6) {
        0 => return OPENERS[4..7].choose(rng).unwrap().to_string(),
        1 => words = vec![OPENERS.choose(rng).unwrap(), words[0]],
        2 => words.insert(0, OPENERS.choose(rng).unwrap()),
        3 => words.insert(rng.random_range(0..=2), "e4"),
        4 => words.insert(1, "1. a1"),
        _ => words.insert(1, OPENERS.choose(rng).unwrap()),
    }
    words.join(" ")
}

fn rewritten(text: &str) -> Vec<PtnGame> {
    let games = Reader::new(text.as_bytes()).map(|entry| entry.unwrap().game);
    games.map(|game| game.unwrap_or_else(|error| panic!("{error} in\n{text}"))).collect()
}

#[test]
fn every_line_of_prose_around_and_between_games_survives_a_rewrite() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let written = |games: &[PtnGame]| games.iter().map(|game| format!("{game}\n")).collect::<String>();
    let play = |games: &[PtnGame]| {
        games.iter().map(|game| (shape(game), game.main.result.clone())).collect::<Vec<_>>()
    };
    for _ in 0..3000 {
        let (mut text, mut bare, mut lines) = (String::new(), String::new(), Vec::new());
        for games_left in (0..=rng.random_range(1..4)).rev() {
            for _ in 0..rng.random_range(0..3) {
                lines.push(prose(&mut rng));
                text.extend([lines.last().unwrap(), *["\n", "\n\n"].choose(&mut rng).unwrap()]);
            }
            if games_left > 0 {
                let game = format!("{}\n\n", GAMES.choose(&mut rng).unwrap());
                // Only a tag that comes again parts a position from the next game.
                let game = game.replace("[Size \"5\"]", "[TPS \"x5/x5/x5/x5/x5 1 1\"]");
                lines.extend(game.contains('#').then(|| "# my remark".to_owned()));
                (text, bare) = (text + &game, bare + &game);
            }
        }
        let games = rewritten(&text);
        let once = written(&games);
        assert_eq!(play(&games), play(&rewritten(&bare)), "{text}");
        assert_eq!(written(&rewritten(&once)), once, "{text}");
        lines.iter().fold(&once[..], |rest, line| {
            rest.split_once(&format!("{{{line}}}")).unwrap_or_else(|| panic!("{line} is lost from\n{text}")).1
        });
    }
}
