use super::{Attempt, Puzzle, PuzzleError, PuzzleKind, SHIPPED_PTN, shipped};
use crate::board::Move;
use crate::engine::{Engine, Stop};
use crate::game::Game;
use crate::review::{Effort, Reason, Why};
use crate::tinue::{TinueQuery, TinueScope, TinueVerdict};

/// White forces a road with c4.
const FORK: &str = "2,x4/x3,1,x/2,x,1,1S,x/x2,1,x,2/2,x,1,x,2 1 6";

fn moves(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|mv| mv.parse().unwrap()).collect()
}

fn puzzle(tps: &str, kind: PuzzleKind, solution: &str) -> Result<Puzzle, PuzzleError> {
    Puzzle::new(&Game::from_tps(tps, 0).unwrap(), kind, moves(solution))
}

fn attempt(puzzle: &Puzzle, tried: &str) -> Result<Attempt, PuzzleError> {
    Engine::new().try_puzzle(puzzle, &moves(tried), &Stop::new())
}

#[test]
fn the_shipped_puzzles_all_read_and_differ() {
    let puzzles = shipped();
    let keys: ahash::AHashSet<u64> =
        puzzles.iter().map(|puzzle| puzzle.start.position().canonical_key()).collect();
    assert!(puzzles.len() >= 1000 && keys.len() == SHIPPED_PTN.matches("[TPS ").count());
    let written: Vec<String> = puzzles.iter().map(|puzzle| puzzle.to_ptn().to_string()).collect();
    assert!(written.join("\n") == SHIPPED_PTN.replace('\r', ""));
    let has = |wanted: &dyn Fn(&Puzzle) -> bool| puzzles.iter().filter(|puzzle| wanted(puzzle)).count() >= 20;
    assert!((4..=7).all(|size| has(&|puzzle| puzzle.start.rules().size() == size)));
    assert!((1..=4).all(|level| has(&|puzzle| puzzle.difficulty == level)));
}

#[test]
fn the_short_shipped_tinues_are_proved_and_no_other_move_is_as_fast() {
    let mut engine = Engine::new();
    for puzzle in
        shipped().iter().filter(|puzzle| puzzle.kind == PuzzleKind::Tinue && puzzle.solution.len() <= 5)
    {
        let query = TinueQuery {
            max_plies: Some(puzzle.solution.len() as u32),
            scope: TinueScope::Attacks,
            ..TinueQuery::default()
        };
        let report = engine.solve_tinue(&puzzle.start, &query, &Stop::new());
        assert!(matches!(report.verdict, TinueVerdict::Tinue(_)), "{}", puzzle.start.tps());
        assert_eq!(report.moves.len(), 1, "{}", puzzle.start.tps());
    }
}

#[test]
fn a_lost_position_is_no_exercise_and_a_faster_loss_solves_nothing() {
    let tps = "x2,2,1,x2/1,12S,2,1,1,1/2,x2,11,2221C,2/x3,12C,121S,2/x,2,2,1,1,x/2,x2,2,1,1 2 20";
    let defence = puzzle(tps, PuzzleKind::Defend, "d1>").unwrap();
    for faster in ["c5>", "a3"] {
        assert!(matches!(attempt(&defence, faster), Ok(Attempt::Wrong { .. })), "{faster}");
    }
    let mut game = defence.start.clone();
    game.play_moves("f2 2e3>").unwrap();
    assert!(Engine::new().find_exercises(&game, &[crate::Color::Black], 30_000, &Stop::new()).is_empty());
}

#[test]
fn the_engine_defends_a_tinue_and_takes_any_win() {
    let fork = puzzle(FORK, PuzzleKind::Tinue, "c4 c5 d5").unwrap();
    assert_eq!(attempt(&fork, "c4"), Ok(Attempt::Continues { reply: moves("c5")[0] }));
    for solution in ["c4 c5 d5", "c4 c5 Cd5", "c4 a1+ c5"] {
        assert_eq!(attempt(&fork, solution), Ok(Attempt::Solved));
    }
    assert!(matches!(attempt(&fork, "Cc4"), Ok(Attempt::Continues { .. })));
    assert_eq!(attempt(&fork, "c4 c5"), Err(PuzzleError::NotTheSolversMove));
    assert!(matches!(attempt(&fork, "c3"), Err(PuzzleError::Move(_))));

    let race = puzzle("x,2,2/x3/x,1,1 1 4", PuzzleKind::Tinue, "a1").unwrap();
    assert_eq!(attempt(&race, "b2"), Ok(Attempt::Wrong { refutation: moves("a3") }));
}

#[test]
fn a_move_as_good_as_the_best_is_right() {
    let best = puzzle(FORK, PuzzleKind::Best, "c4").unwrap();
    assert_eq!(attempt(&best, "Cc4"), Ok(Attempt::Solved));
    let race = puzzle("x,2,2/x3/x,1,1 1 4", PuzzleKind::Best, "a1").unwrap();
    assert_eq!(attempt(&race, "Sb2"), Ok(Attempt::Wrong { refutation: moves("a3") }));
}

#[test]
fn a_mistake_can_be_retried() {
    let mut game = Game::from_tps("x,2,2/x3/x,1,1 1 4", 0).unwrap();
    game.play_moves("b2 a3").unwrap();
    let review = Engine::new().review(&game, Effort::Nodes(100), &Stop::new(), |_| {}).unwrap();
    let retry = Puzzle::from_ptn(&Puzzle::from_mistake(&game, &review, 0).unwrap().to_ptn()).unwrap();
    assert_eq!(retry.fault.unwrap().text, "Misses a road in one, with a1.");
    assert_eq!(
        (retry.kind, retry.solution, retry.played),
        (PuzzleKind::Tinue, moves("a1"), Some(moves("b2")[0]))
    );
    assert!(Puzzle::from_mistake(&game, &review, 1).is_none());
}

#[test]
fn a_move_that_is_worse_than_the_one_played_is_wrong() {
    // White is far ahead, so that no move loses many points.
    let mut retry = puzzle("2,x4/x,1,x,1,x/x2,1,x2/x,1,x,1,x/x4,2 1 6", PuzzleKind::Best, "c4").unwrap();
    retry.played = Some(moves("c2")[0]);
    assert!(matches!(attempt(&retry, "Sa1"), Ok(Attempt::Wrong { .. })));
}

#[test]
fn a_move_that_wins_without_a_tinue_is_not_wrong_unless_it_was_the_fault() {
    let mut fork =
        puzzle("x5/x3,1,x/1,x,1,1S,x/x2,1,x,1/1,x,1,x,2 1 6", PuzzleKind::Tinue, "c4 c5 d5").unwrap();
    assert!(!matches!(attempt(&fork, "Se5"), Ok(Attempt::Wrong { .. })));
    (fork.played, fork.fault) = (Some(moves("Se5")[0]), Some(Why::stored(Reason::MissesTinue, "")));
    assert!(matches!(attempt(&fork, "Se5"), Ok(Attempt::Wrong { .. })));
}

#[test]
fn a_try_is_explained() {
    let race = puzzle("x,2,2/x3/x,1,1 1 4", PuzzleKind::Tinue, "a1").unwrap();
    let told = |mv| Engine::new().explain_try(&race, &moves(mv), &Stop::new()).unwrap().text.unwrap();
    assert_eq!(told("a1"), "It completes the road from a1 across to c1.");
    assert_eq!(told("b2"), "Misses a road in one, with a1.");
}

#[test]
fn every_kind_survives_its_ptn() {
    for kind in PuzzleKind::ALL {
        let text = puzzle(FORK, kind, "c4 c5 d5").unwrap().to_ptn().to_string();
        assert_eq!(Puzzle::from_ptn(&text.parse().unwrap()).unwrap().kind, kind);
    }
}

#[test]
fn a_puzzle_needs_a_sound_solution() {
    assert_eq!(puzzle(FORK, PuzzleKind::Best, "").err(), Some(PuzzleError::NoSolution));
    assert_eq!(puzzle(FORK, PuzzleKind::Tinue, "c4 c5").err(), Some(PuzzleError::NoRoad));
}

#[test]
fn a_tinue_with_two_starts_is_no_puzzle() {
    assert!(Engine::new().find_puzzles(&Game::from_tps(FORK, 0).unwrap(), 10_000, &Stop::new()).is_empty());
}
