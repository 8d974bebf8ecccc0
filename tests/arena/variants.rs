//! Matches and books with another opening or other reserves.

use serde_json::json;

use crate::{Folder, assert_refused, remarks, summary};

#[test]
fn the_real_engine_plays_each_variant_without_a_forfeit() {
    for (flags, tags) in [
        ("--opening double-black-stack", "[Opening \"double black stack\"]"),
        ("--opening no-swap --komi 1", "[Opening \"no-swap\"]"),
        ("--flats 8 --caps 1", "[Flats \"8\"]\n[Caps \"1\"]"),
        ("--flats 9,7 --caps 0,1", "[Flats1 \"9\"]\n[Flats2 \"7\"]\n[Caps1 \"0\"]\n[Caps2 \"1\"]"),
    ] {
        let folder = Folder::new();
        let usual = "-s 4 -g 4 --ptnout out.ptn --resume --all-engines nodes=100 option.Hash=1";
        let played = summary(&mut folder.real(&format!("{flags} {usual}")));
        assert_eq!((&played["games"], &played["forfeits"]), (&json!(4), &json!(0)), "{flags}");
        assert_eq!(folder.read("out.ptn").matches(tags).count(), 4, "{}", folder.read("out.ptn"));
        remarks(folder.command("show", &[], "out.ptn"));
        assert_eq!(summary(&mut folder.real(&format!("{flags} {usual}"))), played);
        assert_refused(folder.real(usual), "other engines, limits, rules or openings");
    }
}

#[test]
fn a_book_is_made_and_read_under_the_variant() {
    let folder = Folder::new();
    let rules = "-s 4 --opening double-black-stack --flats 6";
    remarks(folder.command(
        "openings",
        &[],
        &format!("{rules} --count 2 --nodes 16 --margin 100 -o book.txt"),
    ));
    folder.write("book.txt", &format!("2{}", folder.read("book.txt")));
    let flags = format!("{rules} -g 4 -b book.txt -l log --all-engines nodes=50 option.Flatstones=6");
    assert_eq!(summary(&mut folder.real(&flags))["forfeits"], 0);
    let log = folder.read("log");
    assert!(log.contains("> teinewgame size 4 halfkomi 0\n") && !log.contains("moves 2"), "{log}");
}
