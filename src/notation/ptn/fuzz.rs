//! Damages good PTN and TPS at random. Nothing may panic, and what is accepted must survive a rewrite.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::tests::TIDY;
use super::{PtnGame, Reader};
use crate::notation::text::decode;
use crate::notation::tps;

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
        let entries: Vec<_> = Reader::new(&bytes[..]).map(Result::unwrap).collect();
        assert_eq!(entries.iter().map(|entry| &entry.text[..]).collect::<String>(), decode(&bytes));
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
        let Ok(setup) = tps::parse(&decode(&damage(TPS, &mut rng))) else { continue };
        let Ok(position) = Position::from_setup(&setup, Rules::new(setup.size.into()).unwrap()) else {
            continue;
        };
        assert_eq!(tps::parse(&tps::write(&position)), Ok(setup));
        accepted += 1;
    }
    assert!(accepted > 500, "{accepted}");
}
