//! Repetition, both in the game's history and inside the search.

use ahash::AHashMap;

use super::{length, problem, within};
use crate::board::testing::after;
use crate::board::{Color, DrawRule, Move, Outcome, Position};
use crate::game::Game;
use crate::tinue::check::{Cause, check};
use crate::tinue::path::Path;
use crate::tinue::search::Search;
use crate::tinue::status::{Goal, LONGEST, Quiet, Status};
use crate::tinue::table::ProofTable;
use crate::tinue::{Problem, Solver, SolverLimits, TinueVerdict};

fn played(tps: &str, moves: &str) -> Game {
    let mut game = Game::from_tps(tps, 0).unwrap();
    for mv in moves.split_whitespace() {
        game.play_ptn(mv).unwrap();
    }
    game
}

#[test]
fn a_defender_escapes_by_a_third_occurrence_even_with_a_road_in_one_on_the_board() {
    // White has two ways to a road throughout, and shuffles a wall instead.
    let tps = "1S,x3,2S/x5/x5/1,1,1,1,x/x3,1,x 1 10";
    let mut solver = Solver::new(1);
    let mut solve =
        |game: &Game| solver.solve(&Problem { attacker: Color::White, ..problem(game) }, &within(2));
    assert_eq!(length(&solve(&played(tps, "a5> e5< b5<"))), Some(2));
    let game = played(tps, "a5> e5< b5< d5> a5> e5< b5<");
    assert_eq!(solve(&game), TinueVerdict::None);
    let flaw = check(&Problem { attacker: Color::White, ..problem(&game) }, &[]).unwrap_err();
    assert_eq!((flaw.cause, flaw.after), (Cause::Repeated, vec!["d5>".parse::<Move>().unwrap()]));
}

#[test]
fn a_game_that_is_already_drawn_has_no_tinue() {
    let tps = "1S,x3,2S/x5/x5/1,1,1,1,x/x3,1,x 1 10";
    let solve = |moves: &str| Solver::new(1).solve(&problem(&played(tps, moves)), &within(3));
    assert_eq!(length(&solve("a5> e5< b5< d5>")), Some(1));
    assert_eq!(solve(&"a5> e5< b5< d5> ".repeat(2)), TinueVerdict::None);
}

#[test]
fn an_attacker_may_not_win_through_a_third_occurrence() {
    let game = played("1S,x2,1/1,x,111,12/x2,2,1/x,2,2,2S 1 11", "");
    let key = after(game.position(), "2c3-11".parse().unwrap()).key();
    let solve = |times| Solver::new(1).solve(&problem(&game.clone().having_seen(key, times)), &within(3));
    assert_eq!(length(&solve(1)), Some(3));
    assert_eq!(solve(2), TinueVerdict::None);
}

#[test]
fn under_the_rule_of_fifty_plies_only_they_save_the_defender() {
    let tps = "1S,x3,2S/x5/x5/1,1,1,1,x/x3,1,x 1 10";
    let solve = |rounds: usize, rest: &str| {
        let mut game =
            Game::from_tps_with(tps, |rules| Ok(rules.with_draw_rule(DrawRule::FiftyPlies))).unwrap();
        game.play_moves(&("a5> e5< b5< d5> ".repeat(rounds) + rest)).unwrap();
        length(&Solver::new(1).solve(&Problem::new(&game, Color::White), &within(2)))
    };
    assert_eq!(
        [solve(1, "a5> e5< b5<"), solve(11, "a5> e5< b5<"), solve(12, "a5>")],
        [Some(2), Some(2), None]
    );
}

/// Every position that chains of threats can reach from one start, and the moves between them.
struct Graph {
    positions: Vec<Position>,
    successors: Vec<Vec<usize>>,
}

impl Graph {
    fn explore(start: &Position) -> Self {
        let attacker = start.to_move();
        let mut graph = Self { positions: vec![start.clone()], successors: Vec::new() };
        let mut numbers = AHashMap::from([(start.key(), 0)]);
        while let Some(position) = graph.positions.get(graph.successors.len()).cloned() {
            let attacking = position.to_move() == attacker;
            let is_leaf = position.outcome().is_some() || position.road_threat(position.to_move()).is_some();
            let mut successors = Vec::new();
            for mv in if is_leaf { Vec::new() } else { position.legal_moves() } {
                let next = after(&position, mv);
                let threatens = next.outcome().is_none() && next.road_threat(attacker).is_some();
                if threatens == attacking {
                    successors.push(*numbers.entry(next.key()).or_insert_with(|| {
                        graph.positions.push(next);
                        graph.positions.len() - 1
                    }));
                }
            }
            graph.successors.push(successors);
        }
        graph
    }

    /// Works back from the roads until nothing changes, which needs no notion of a path.
    fn wins(&self, attacker: Color) -> Vec<bool> {
        let mut wins = vec![false; self.positions.len()];
        loop {
            let wins_now = |(position, successors): (&Position, &Vec<usize>)| match position.outcome() {
                Some(outcome) => outcome == Outcome::Road(attacker),
                None if position.road_threat(position.to_move()).is_some() => position.to_move() == attacker,
                None if position.to_move() == attacker => successors.iter().any(|&next| wins[next]),
                None => successors.iter().all(|&next| wins[next]),
            };
            let next: Vec<bool> = self.positions.iter().zip(&self.successors).map(wins_now).collect();
            if next == wins {
                return wins;
            }
            wins = next;
        }
    }

    fn returns_to_the_start(&self) -> bool {
        self.successors.iter().flatten().any(|&next| next == 0)
    }
}

/// Positions from random play, to which a chain of threats can return.
const CIRCULAR: [&str; 5] = [
    "2,x,1S/x,21S,x/1221,222,121112 1 30",
    "1S,221221,1/222,1S,x/x3 2 13",
    "x,2,x/2,121S,2/12S,121112221,1 2 32",
    "121211,2212,11S/2,12S,1/x2,22S 2 36",
    "212,x,122212211/x,12S,21S/1S,x,1 2 28",
];

/// All the positions of a graph share one table, so each is reached by many paths.
#[test]
fn chains_of_threats_that_run_in_circles_match_backward_induction() {
    for tps in CIRCULAR {
        let game = played(tps, "");
        let (problem, graph) = (problem(&game), Graph::explore(game.position()));
        assert!(graph.returns_to_the_start(), "{tps}");
        let mut table = ProofTable::new(1 << 20);
        let mut search = Search::new(&mut table, &problem, SolverLimits::default());
        for (position, wins) in graph.positions.iter().zip(graph.wins(problem.attacker)) {
            if position.outcome().is_none() {
                search.position.clone_from(position);
                let status = search.attempt(Goal::new(LONGEST, Quiet::NONE), u64::MAX);
                assert!(status.favours(wins), "{status:?} in {}", crate::notation::tps::write(position));
            }
        }
    }
}

#[test]
fn a_refutation_by_repetition_is_trusted_only_on_its_own_path() {
    let path = |keys: &[u64]| {
        let mut path = Path::default();
        keys.iter().for_each(|&key| path.push(key, Move::NONE));
        path
    };
    let (mut table, goal) = (ProofTable::new(1 << 12), Goal::new(9, Quiet::NONE));
    let safe = |anchor| Status::Safe { plies: 9, anchor };
    table.put(77, goal, &path(&[1, 2, 4]), safe(1), Move::NONE, 1);
    assert_eq!(table.get(77, goal, &path(&[16, 8, 32, 2, 4])), Some(safe(3)));
    assert_eq!(table.get(77, goal, &path(&[1, 8, 4])), None);
    assert_eq!(table.get(77, goal, &path(&[])), None);
}
