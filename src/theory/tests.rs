use super::file::TheoryError;
use super::{MAGIC, Theory};
use crate::board::testing::rules;
use crate::board::{Move, Symmetry};
use crate::engine::Wdl;
use crate::explorer::Verdict;

fn line(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|mv| mv.parse().unwrap()).collect()
}

/// Each move comes with its chance of a win, and has no draws.
fn add(theory: &mut Theory, moves: &str, nodes: u64, verdicts: &[(&str, u32)]) {
    let verdict = |&(mv, win): &(&str, u32)| Verdict {
        mv: line(mv)[0],
        wdl: Wdl { win, draw: 0, loss: 1000 - win },
        nodes,
    };
    theory.add(&line(moves), &verdicts.iter().map(verdict).collect::<Vec<_>>());
    theory.back_up();
}

fn verdicts(theory: &Theory, moves: &str) -> String {
    let verdicts = theory.verdicts(&theory.position(&line(moves)));
    verdicts
        .iter()
        .map(|verdict| format!("{} {}", verdict.mv, verdict.wdl.win))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Two move orders meet at ply 5, where Black has a strong move.
fn sample() -> Theory {
    let mut theory = Theory::new(rules(5, 4));
    add(&mut theory, "", 10, &[("a1", 500), ("c3", 200)]);
    add(&mut theory, "a1", 10, &[("e4", 500)]);
    add(&mut theory, "a1 e4", 10, &[("b2", 520), ("c2", 510), ("d1", 400)]);
    add(&mut theory, "a1 e4 b2", 10, &[("c4", 480)]);
    add(&mut theory, "a1 e4 c2", 10, &[("c4", 490)]);
    add(&mut theory, "a1 e4 b2 c4", 10, &[("c2", 520)]);
    add(&mut theory, "a1 e4 c2 c4", 10, &[("b2", 510)]);
    add(&mut theory, "a1 e4 b2 c4 c2", 20, &[("Cc3", 700)]);
    theory
}

#[test]
fn values_are_backed_up_over_transpositions() {
    let theory = sample();
    assert_eq!(theory.nodes().len(), 8);
    assert_eq!(verdicts(&theory, "a1 e4"), "d1 400, b2 300, c2 300");
    assert_eq!(verdicts(&theory, ""), "a1 400, c3 200");
    assert_eq!(
        theory.main_lines(3).iter().map(|main| (main.0.clone(), main.1.wdl.win)).collect::<Vec<_>>(),
        [(line("a1 e4 d1"), 400)]
    );
}

#[test]
fn a_lookup_is_in_the_orientation_of_its_position() {
    let theory = sample();
    for symmetry in Symmetry::ALL {
        let turned: Vec<_> = line("a1 e4 d1").into_iter().map(|mv| symmetry.apply(mv, 5)).collect();
        assert_eq!(theory.verdicts(&theory.position(&turned[..2]))[0].mv, turned[2]);
    }
    assert_eq!(verdicts(&theory, "a1 e4 d1"), "");
    // Here the board is as it was four plies before.
    assert_eq!(verdicts(&theory, "a1 e4 e4- a1> e3+ b1<"), verdicts(&theory, "a1 e4"));
}

#[test]
fn a_searched_position_joins_the_one_before_it() {
    let mut theory = sample();
    add(&mut theory, "a1 e4 Cc3", 10, &[("b3", 550)]);
    assert_eq!(verdicts(&theory, "a1 e4"), "Cc3 450, d1 400, b2 300, c2 300");
}

#[test]
fn merging_keeps_every_move_and_the_longer_search() {
    let mut mirrored = Theory::new(rules(5, 4));
    add(&mut mirrored, "", 5, &[("e1", 900), ("c3", 900)]);
    add(&mut mirrored, "e1", 5, &[("a4", 900)]);
    add(&mut mirrored, "e1 a4", 99, &[("b1", 450), ("a5", 100)]);
    let mut orders = [sample(), Theory::new(rules(5, 4))];
    orders[0].merge(&mirrored);
    orders[1].merge(&mirrored);
    orders[1].merge(&sample());
    for theory in &orders {
        assert_eq!(verdicts(theory, ""), "a1 450, c3 200");
        assert_eq!(theory.verdicts(&theory.position(&line("a1 e4"))).len(), 4);
    }
}

#[test]
fn a_file_reads_back_and_a_damaged_one_is_refused() {
    let bytes = sample().to_bytes();
    let again = Theory::read(&bytes[..]).unwrap();
    assert_eq!((again.to_bytes(), verdicts(&again, "a1 e4 c2")), (bytes.clone(), "c4 700".to_owned()));
    for at in 0..bytes.len() {
        assert!(Theory::read(&bytes[..at]).is_err());
        // With a checksum that fits, the moves themselves must be checked.
        for flip in [1, 0x40, 0xff] {
            let mut changed = bytes.clone();
            changed[at] ^= flip;
            assert!(Theory::read(&changed[..]).is_err());
            changed.truncate(bytes.len() - 4);
            changed.extend(crc32fast::hash(&changed).to_le_bytes());
            Theory::read(&changed[..]).iter().for_each(|theory| _ = theory.main_lines(2));
        }
    }
    let mut newer = bytes;
    newer[MAGIC.len()] = 2;
    assert!(matches!(Theory::read(&newer[..]), Err(TheoryError::Version(2))));
}

/// Users' files hold these bytes. Never change them without a new version.
#[test]
fn the_stored_form_stays_the_same() {
    let mut theory = Theory::new(rules(5, 4));
    add(&mut theory, "", 10, &[("b1", 500)]);
    add(&mut theory, "b1", 1_000_000, &[("e4", 400)]);
    let hex: String = theory.to_bytes()[MAGIC.len()..].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "010000000504001515010101000100f401f4010a00000001010023009001580240420f000100006d1914ec");
}
