mod brute_force;
mod engine_games;
mod repetition;

use super::check::Cause;
use super::check::check;
use super::table::ProofTable;
use super::{Problem, ProofTree, Solver, SolverLimits, TinueVerdict, Win};
use crate::board::Move;
use crate::board::testing::random_positions;
use crate::game::Game;
use brute_force::BruteForce;

const FORK: &str = "2,x4/x3,1,x/2,x,1,1S,x/x2,1,x,2/2,x,1,x,2 1 6";
/// A position from gruppler/syntaks, whose fastest win needs a quiet move.
const QUIET: &str = "x4,12/12,2C,1121112S,12,x/x2,1C,x2/x3,1,x/x2,1,1,x 2 16";

fn problem(game: &Game) -> Problem<'_> {
    Problem::new(game, game.to_move())
}

fn within(plies: u32) -> SolverLimits<'static> {
    SolverLimits { max_plies: Some(plies), ..SolverLimits::default() }
}

fn length(verdict: &TinueVerdict) -> Option<usize> {
    if let TinueVerdict::Tinue(win) = verdict { Some(win.line.len()) } else { None }
}

fn lines(proof: &ProofTree) -> Vec<&[Move]> {
    proof.lines.iter().map(|line| &line.moves[..]).collect()
}

/// Has the checker confirm a win and its length. `false` if the proof is too large for a test.
fn check_win(solver: &mut Solver, problem: &Problem, win: &Win) -> bool {
    let proof = solver.proof(problem, win, 20_000);
    if proof.complete {
        let tps = crate::notation::tps::write(problem.game.position());
        assert_eq!(check(problem, &lines(&proof)), Ok(win.line.len()), "{tps}");
    }
    proof.complete
}

fn solved(solver: &mut Solver, game: &Game) -> Win {
    match solver.solve(&problem(game), &SolverLimits::default()) {
        TinueVerdict::Tinue(win) => win,
        verdict => panic!("{verdict:?} in {}", game.tps()),
    }
}

#[test]
fn a_defender_who_can_end_the_game_on_flats_escapes_whoever_wins() {
    let tps = "2,x4/1S,x2,1,x/2,1S,1,x,2C/2,1S,1,x,2/222222222222222,1S,1,x,2 1 25";
    for half_komi in [4, -10] {
        let game = Game::from_tps(tps, half_komi).unwrap();
        assert_eq!(Solver::new(1).solve(&problem(&game), &SolverLimits::default()), TinueVerdict::None);
    }
    let with_a_spare_stone = Game::from_tps(&tps.replace("2222,", "222,"), 4).unwrap();
    assert_eq!(solved(&mut Solver::new(1), &with_a_spare_stone).line.len(), 3);
}

#[test]
fn a_defence_that_uncovers_the_road_is_no_escape() {
    let game = Game::from_tps("1S,x2,1/1,x,111,12/x2,2,1/x,2,2,2S 1 11", 0).unwrap();
    let win = solved(&mut Solver::new(1), &game);
    assert_eq!((win.line.len(), win.line[0].to_string(), win.shortest), (3, "2c3-11".to_owned(), true));
}

#[test]
fn a_quiet_win_is_found_and_proved_even_in_a_table_that_cannot_hold_it() {
    let game = Game::from_tps(QUIET, 0).unwrap();
    for bytes in [1 << 20, 1 << 13] {
        let mut solver = Solver { table: ProofTable::new(bytes), nodes: 0 };
        let win = solved(&mut solver, &game);
        assert_eq!((win.line.len(), win.shortest), (7, true));
        assert!(check_win(&mut solver, &problem(&game), &win));
        assert_eq!(solver.solve(&problem(&game), &within(6)), TinueVerdict::None);
    }
}

#[test]
fn limits_leave_the_verdict_open_and_node_limits_repeat() {
    let (game, other) = (Game::from_tps(QUIET, 0).unwrap(), Game::from_tps(FORK, 0).unwrap());
    let mut solver = Solver::new(1);
    let few = SolverLimits { nodes: Some(500), ..SolverLimits::default() };
    let verdict = solver.solve(&problem(&game), &few);
    assert!(matches!(verdict, TinueVerdict::Unknown(ruled_out) if ruled_out.plies < 7), "{verdict:?}");
    assert_eq!(solver.nodes(), 500);
    solved(&mut solver, &other);
    assert_eq!(solver.solve(&problem(&game), &few), verdict);
    let stopped = solver.solve(&problem(&game), &SolverLimits { stop: &|| true, ..SolverLimits::default() });
    assert!(matches!(stopped, TinueVerdict::Unknown(_)) && solver.nodes() == 0);
}

#[test]
fn the_checker_rejects_damaged_proofs() {
    let (game, mut solver) = (Game::from_tps(QUIET, 0).unwrap(), Solver::new(1));
    let (problem, win) = (problem(&game), solved(&mut solver, &game));
    let proof = solver.proof(&problem, &win, usize::MAX);
    let cause = |lines: &[&[Move]]| check(&problem, lines).map_err(|flaw| flaw.cause);
    let whole = lines(&proof);
    assert_eq!(cause(&whole), Ok(7));
    assert_eq!(cause(&whole[..whole.len() - 1]), Err(Cause::Unanswered));
    assert_eq!(cause(&lines(&solver.proof(&problem, &win, 5))), Err(Cause::Unanswered));
    assert_eq!(cause(&[]), Err(Cause::Unanswered));
    let with_main_line = |main: &[Move]| cause(&[&[main], &whole[1..]].concat());
    for ply in [0, 1, 6] {
        assert_eq!(
            with_main_line(&[&win.line[..ply], &["h8".parse().unwrap()]].concat()),
            Err(Cause::Illegal)
        );
    }
    let idle = game.legal_moves().into_iter().find(|&mv| !mv.is_spread()).unwrap();
    assert!(with_main_line(&[idle]).is_err());
}

#[test]
fn the_checker_rejects_a_fork_that_the_defender_escapes_on_flats() {
    let game =
        Game::from_tps("2,x4/1S,x2,1,x/2,1S,1,x,2C/2,1S,1,x,2/222222222222222,1S,1,x,2 1 25", 0).unwrap();
    let fork = ["c4".parse().unwrap()];
    assert_eq!(check(&problem(&game), &[&fork]).unwrap_err().cause, Cause::Ended);
}

#[test]
fn every_move_is_judged_as_brute_force_judges_it() {
    let mut solver = Solver::new(1);
    let mut wins = [0; 6];
    for position in [3, 4].into_iter().flat_map(|size| random_positions(size, 8)).step_by(3) {
        let game = Game::from_position(position);
        for (attacker, plies) in [(game.to_move(), 5), (!game.to_move(), 4)] {
            let problem = Problem { attacker, ..problem(&game) };
            let mut brute_force = BruteForce::roads(&game, attacker);
            let (verdict, moves) = solver.survey(&problem, &within(plies as u32));
            assert_eq!(length(&verdict), brute_force.fastest(plies), "{}", game.tps());
            if let TinueVerdict::Tinue(win) = &verdict {
                assert!(check_win(&mut solver, &problem, win));
            }
            assert_eq!(moves.len(), game.legal_moves().len());
            for (mv, verdict) in moves {
                let fastest = brute_force.fastest_after(mv, plies);
                assert_eq!(length(&verdict), fastest, "{mv} in {}", game.tps());
                assert_eq!(verdict == TinueVerdict::None, fastest.is_none());
                wins[fastest.unwrap_or(0)] += 1;
            }
        }
    }
    assert!(wins.iter().all(|&count| count > 0), "{wins:?}");
}

#[test]
fn long_wins_on_the_smallest_board_match_brute_force() {
    let mut solver = Solver::new(4);
    let mut long_wins = 0;
    for game in random_positions(3, 12).into_iter().step_by(2).map(Game::from_position) {
        let fastest = BruteForce::roads(&game, game.to_move()).fastest(7);
        assert_eq!(length(&solver.solve(&problem(&game), &within(7))), fastest, "{}", game.tps());
        long_wins += (fastest == Some(7)) as usize;
    }
    assert!(long_wins > 0);
}

#[test]
fn a_lost_position_has_no_move_that_holds_wherever_the_work_stops() {
    let mut game = Game::from_tps(QUIET, 0).unwrap();
    game.play_ptn("b4>").unwrap();
    let (problem, mut solver) = (Problem { attacker: !game.to_move(), ..problem(&game) }, Solver::new(1));
    let mut lost = 0;
    for nodes in (1..60).map(|step| step * step) {
        let (verdict, moves) =
            solver.survey(&problem, &SolverLimits { nodes: Some(nodes), ..SolverLimits::default() });
        if let Some(plies) = length(&verdict) {
            lost += 1;
            assert!(
                moves.iter().all(|(_, verdict)| length(verdict).is_some_and(|own| own <= plies)),
                "{nodes}"
            );
        }
    }
    assert!((1..59).contains(&lost), "{lost}");
}
