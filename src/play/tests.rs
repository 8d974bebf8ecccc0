use std::time::Duration;

use super::{Duel, PlayError, Referee};
use crate::board::Color;
use crate::engine::{Clock, Engine, Limits, Stop};
use crate::game::Game;

const SHUFFLE: (&str, &str) = ("2,x2/x3/1,x2 1 3", "a1> a3> b1< b3< a1> a3> b1< b3<");
const EMPTY: &str = "x5/x5/x5/x5/x5 1 1";

fn game(tps: &str, moves: &str) -> Game {
    let mut game = Game::from_tps(tps, 1).unwrap();
    for mv in moves.split_whitespace() {
        game.play_ptn(mv).unwrap();
    }
    game
}

fn duel(tps: &str, moves: &str, person: Color) -> Duel {
    Duel::new(game(tps, moves), person, 3).unwrap()
}

#[test]
fn endings_are_told_from_the_side_of_the_person() {
    let endings = [
        ("2,x2/2,x2/1,1,x 1 3", "c1", "R-0", "Waystone wins with a road."),
        ("2,1S,2/1S,2,1S/1,1S,x 1 9", "c1", "0-F", "You win on flats, 3.5 to 2."),
        (SHUFFLE.0, SHUFFLE.1, "1/2-1/2", "A draw by repetition, as the same position"),
    ];
    for (tps, moves, result, sentence) in endings {
        let mut duel = duel(tps, moves, Color::Black);
        duel.resign();
        assert!(duel.ending().unwrap().to_string().starts_with(sentence) && !duel.awaits_engine());
        assert_eq!(duel.to_ptn().tag("Result"), Some(result));
        assert_eq!((duel.play_ptn("b2"), duel.reply(None, &Stop::new())), (Err(PlayError::Over), None));
    }
}

#[test]
fn under_an_outside_referee_play_goes_on_through_a_repetition() {
    for level in [1, 5, 10] {
        let mut duel = duel(SHUFFLE.0, SHUFFLE.1, Color::Black);
        duel.set_referee(Referee::Outside);
        duel.set_level(level).unwrap();
        let clock = Clock { remaining: Duration::from_millis(200), ..Clock::default() };
        let reply = duel.reply(Some(clock), &Stop::new()).unwrap();
        assert_eq!(duel.play(reply), Ok(()));
    }
}

#[test]
fn undo_returns_to_the_turn_of_the_person() {
    let kept = |moves, person| {
        let mut duel = duel(EMPTY, moves, person);
        duel.undo().then(|| duel.game().moves().len())
    };
    assert_eq!(["", "a1", "a1 a2"].map(|moves| kept(moves, Color::White)), [None, Some(0), Some(0)]);
    assert_eq!(["", "a1", "a1 a2 a3"].map(|moves| kept(moves, Color::Black)), [None, None, Some(1)]);
}

#[test]
fn a_settled_game_is_reopened_before_any_move_is_taken_back() {
    for (settle, winner) in [(Duel::resign as fn(&mut Duel), Some(Color::Black)), (Duel::agree_draw, None)] {
        let mut duel = duel(EMPTY, "a1 a2", Color::White);
        settle(&mut duel);
        assert_eq!(duel.ending().unwrap().winner(), winner);
        assert!(duel.undo() && duel.ending().is_none());
        assert_eq!([duel.undo_ply(), duel.undo_ply(), duel.undo_ply()], [true, true, false]);
    }
}

#[test]
fn a_level_outside_the_range_is_refused() {
    let mut duel = duel(EMPTY, "", Color::White);
    assert!(duel.set_level(0).is_err() && duel.set_level(11).is_err());
    assert_eq!(Duel::opponent_in(&duel.to_ptn()), Some((Color::Black, 3)));
}

#[test]
fn every_search_ends_when_it_is_stopped() {
    let (mut duel, stop) = (duel(EMPTY, "a1 e5", Color::White), Stop::new());
    duel.set_level(10).unwrap();
    stop.stop();
    duel.ponder(&stop);
    let clock = Clock { remaining: Duration::from_secs(86_400), ..Clock::default() };
    assert!(duel.hint(&stop).is_some() && duel.reply(Some(clock), &stop).is_some());
    assert!(duel.last_report().unwrap().nodes < 10_000);
    assert_eq!(duel.game().moves().len(), 2);
}

#[test]
fn the_engine_remembers_a_game_that_goes_on_and_forgets_another() {
    let nodes = |duel: &mut Duel| {
        let position = game(EMPTY, "a1 e5 c3 d3");
        duel.engine_mut().search(&position, &Limits::depth(7), &Stop::new(), |_| {}).nodes
    };
    let mut duel = duel(EMPTY, "a1", Color::White);
    let fresh = nodes(&mut duel);
    duel.play_ptn("e5").unwrap();
    assert!(nodes(&mut duel) < fresh);
    duel.new_game(game(EMPTY, "b1 e5"), Color::White);
    assert_eq!(nodes(&mut duel), fresh);
}

#[test]
fn rematches_vary_unless_there_is_a_seed() {
    let replies = |seed| {
        let mut duel = duel(EMPTY, "", Color::Black);
        duel.set_seed(seed);
        let replies = (0..40).map(|_| {
            duel.new_game(game(EMPTY, "a1 e5"), Color::Black);
            duel.reply(None, &Stop::new()).unwrap().to_string()
        });
        replies.collect::<std::collections::BTreeSet<_>>().len()
    };
    assert!(replies(None) > 1);
    assert_eq!(replies(Some(7)), 1);
}

#[test]
fn rematches_vary_on_a_borrowed_engine_too() {
    // The four corners of the empty board are equal, whatever the network.
    let (duel, mut engine) = (duel(EMPTY, "", Color::Black), Engine::new());
    let replies: Vec<_> =
        (0..40).map(|_| duel.reply_with(&mut engine, None, &Stop::new()).unwrap()).collect();
    assert!(replies.iter().any(|&reply| reply != replies[0]));
}

#[test]
fn a_draw_is_taken_only_from_behind_and_after_the_opening() {
    let accepts = |tps, person| duel(tps, "", person).accepts_draw(&Stop::new());
    // White has two ways to finish a road, whoever is to move.
    for tps in ["2,x,2/x3/1,1,x 1 9", "x2,2/1,x2/1,1,x 2 9"] {
        assert_eq!([accepts(tps, Color::White), accepts(tps, Color::Black)], [true, false], "{tps}");
    }
    assert!(!accepts("2,x,2/x3/1,1,x 1 3", Color::White));
}

#[test]
fn only_the_top_level_plays_from_theory() {
    let game = Game::new(crate::theory::shipped_rules()[0]);
    for (level, is_searched) in [(10, false), (9, true)] {
        let mut duel = Duel::new(game.clone(), Color::Black, level).unwrap();
        duel.reply(None, &Stop::new()).unwrap();
        assert_eq!(duel.last_report().unwrap().nodes > 0, is_searched);
    }
}
