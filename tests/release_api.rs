//! A program written against the library of the release 927e22a, which uses everything that it exported.
//! It must keep compiling and passing as it stands, so add to it and never adapt it.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use waystone::{
    Clock, Color, Engine, Evaluation, Game, GameError, Limits, Line, Move, Opening, Outcome, ParseMoveError,
    Report, Rules, RulesError, Score, SettingError, Stop, Wdl,
};

macro_rules! implements {
    ($($type:ty),+: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

implements!(
    Clock, Color, Engine, Evaluation, Game, GameError, Limits, Line, Move, Opening, Outcome, ParseMoveError,
    Report, Rules, RulesError, Score, SettingError, Stop, Wdl:
    Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
);
implements!(Color, Move, Opening, Outcome, Rules: Copy + Debug + Eq + Hash);
implements!(Clock, Evaluation, Score, Wdl: Copy + Debug + Eq);
implements!(GameError, Limits, Line, ParseMoveError, Report, RulesError: Clone + Debug + Eq);
implements!(Game, Stop: Clone + Debug);
implements!(Clock, Engine, Evaluation, Limits, Opening, Report, Stop: Default);
implements!(Color, Move, Outcome: Display);
implements!(GameError, ParseMoveError, RulesError, SettingError: Error);
implements!(GameError: From<RulesError>);
implements!(Move: FromStr<Err = ParseMoveError>);
implements!(Color: std::ops::Not<Output = Color>);

#[cfg(feature = "cli")]
const _: fn() -> std::process::ExitCode = waystone::run_command_line;

fn spelled(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

#[test]
fn rules() -> Result<(), RulesError> {
    let rules = Rules::new(5_i64)?.with_half_komi(-3_i64)?.with_reserves([20_u32, 22], [0_u32, 2])?;
    let (size, half_komi): (u8, i32) = (Rules::size(&rules), Rules::half_komi(&rules));
    assert_eq!((size, half_komi, Rules::opening(&rules)), (5, -3, Opening::default()));
    for opening in [Opening::Swap, Opening::NoSwap, Opening::DoubleBlackStack] {
        assert_eq!(rules.with_opening(opening).opening(), opening);
    }
    assert_eq!(Rules::new(9), Err(RulesError::Size(9_i64)));
    assert_eq!(rules.with_half_komi(65), Err(RulesError::Komi(65_i64)));
    assert_eq!(rules.with_reserves([1, 9], [0; 2]), Err(RulesError::TooFewStones));
    assert_eq!(rules.with_reserves([64; 2], [0; 2]), Err(RulesError::TooManyStones(128_u32)));
    assert_eq!(rules.with_reserves([9; 2], [33; 2]), Err(RulesError::TooManyCaps(33_u32)));
    assert_eq!([Opening::Swap as u8, Opening::NoSwap as u8, Opening::DoubleBlackStack as u8], [0, 1, 2]);
    Ok(())
}

#[test]
fn colours_and_outcomes_match_exhaustively() {
    let side = |color| match color {
        Color::White => 0,
        Color::Black => 1,
    };
    assert_eq!([side(!Color::Black), side(!Color::White)], [Color::White as usize, Color::Black as usize]);
    let outcomes = [Outcome::Road(Color::White), Outcome::Flats(Color::Black), Outcome::Draw];
    for outcome in outcomes {
        match outcome {
            Outcome::Road(color) | Outcome::Flats(color) => assert_eq!(outcome.winner(), Some(color)),
            Outcome::Draw => assert_eq!(outcome.winner(), None),
        }
    }
    assert_eq!(outcomes.map(|outcome| outcome.to_string()), ["R-0", "0-F", "1/2-1/2"]);
    assert_eq!(Color::Black.to_string(), "Black");
}

#[test]
fn games() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new(Rules::new(3)?);
    game.play("C3".parse::<Move>()?)?;
    for text in ["Fa1", "a2!", "c2'"] {
        let played: Move = game.play_ptn(text)?;
        assert_eq!(game.moves().last(), Some(&played));
    }
    let (tps, legal): (String, Vec<Move>) = (game.tps(), game.legal_moves());
    assert_eq!((&tps[..], legal.len(), game.to_move()), ("x2,2/1,x,2/1,x2 1 3", 15, Color::White));
    assert_eq!(game.play_ptn("a1").unwrap_err().to_string(), "a1 is illegal: a1 is occupied");
    assert!("a9".parse::<Move>().is_err() && game.play_ptn("2b2").is_err());
    game.play_ptn("a3")?;
    assert_eq!((game.outcome(), game.legal_moves()), (Some(Outcome::Road(Color::White)), Vec::new()));
    assert_eq!(spelled(game.truncated(2_usize).moves()), ["c3", "a1"]);

    assert_eq!(Game::from_tps(&tps, 4_i64)?.rules().half_komi(), 4);
    let double = |rules: Rules| Ok(rules.with_opening(Opening::DoubleBlackStack));
    let mut game = Game::from_tps_with("x3/x3/x3 1 1", double)?;
    game.play_ptn("2a1")?;
    assert_eq!(game.tps(), "x3/x3/22,x2 2 1");
    Ok(())
}

#[test]
fn repetition_is_left_to_the_caller() -> Result<(), GameError> {
    let mut game = Game::new(Rules::new(3)?);
    for mv in "a1 c3 c3< a1> b3> b1< c3< a1> b3> b1<".split(' ') {
        game.play_ptn(mv)?;
    }
    assert_eq!((game.occurrences(), game.outcome()), (3_usize, None));
    let best = Engine::new().search(&game, &Limits::depth(2), &Stop::new(), |_| {}).best_move().unwrap();
    assert!(game.legal_moves().contains(&best));
    game.play(best)
}

#[test]
fn settings() -> Result<(), SettingError> {
    let mut engine = Engine::default();
    engine.set_hash_megabytes(1_usize)?;
    engine.set_threads(2_usize)?;
    engine.set_lines(3_usize)?;
    engine.set_skill(10_u8)?;
    engine.set_network_file(None)?;
    let (): () = engine.set_move_overhead(Duration::from_millis(5));
    let (): () = engine.set_seed(Some(1_u64));
    let (): () = engine.set_evaluation(Evaluation::Classic);
    let (): () = engine.new_game();
    assert_eq!(Evaluation::default(), Evaluation::Network);
    assert!(engine.set_skill(11).is_err() && engine.set_threads(0).is_err() && engine.set_lines(0).is_err());
    let missing = engine.set_network_file(Some(Path::new("missing.network"))).unwrap_err();
    assert!(missing.to_string().contains("missing.network"), "{missing}");
    Ok(())
}

#[test]
fn searches() -> Result<(), Box<dyn Error>> {
    let (mut engine, game) = (Engine::new(), Game::from_tps("2,2,x/x3/1,1,x 1 3", 0)?);
    engine.set_lines(3)?;
    let mut clock = Clock::default();
    (clock.remaining, clock.increment) = (Duration::from_secs(600), Duration::from_secs(1));
    clock.moves_to_go = Some(2_u32);
    let mut limits = Limits::depth(3_u32);
    (limits.nodes, limits.soft_nodes) = (Limits::nodes(100_000_u64).nodes, Some(50_000_u64));
    (limits.time, limits.clock) = (Limits::time(Duration::from_secs(600)).time, Some(clock));
    limits.search_moves = vec!["a2".parse()?, "Sc3".parse()?, "c1".parse()?];
    assert_eq!(limits.depth, Some(3));

    let mut depths: Vec<u32> = Vec::new();
    let report = engine.search(&game, &limits, &Stop::new(), |report: &Report| depths.push(report.depth));
    let _: (u32, u32, Duration, u64) =
        (report.selective_depth, report.hash_full, report.time, report.nodes_per_second());
    assert!(report.nodes > 0_u64 && depths.contains(&report.depth));
    assert_eq!(report.best_move(), Some("c1".parse()?));
    let [Line { score, wdl, moves, .. }, _, loss] = &report.lines[..] else { panic!("{report:?}") };
    assert_eq!((*score, spelled(moves)), (Score::Win(1_u32), vec!["c1".to_owned()]));
    assert_eq!((loss.score, loss.wdl), (Score::Loss(2_u32), wdl.flipped()));
    assert_eq!([score.cp(), loss.score.cp(), Score::Estimate(7_i32).cp()], [100_i32, -100, 7]);
    let Wdl { win, draw, loss } = *wdl;
    assert_eq!([win, draw, loss], [1000_u32, 0, 0]);
    assert_eq!(Wdl { win: 500, draw: 300, loss: 200 }.cp(), 30_i32);
    Ok(())
}

#[test]
fn stopping_from_another_thread() {
    let stop = Stop::new();
    let handle = stop.clone();
    let game = Game::new(Rules::new(6).unwrap());
    let search = std::thread::spawn(move || Engine::new().search(&game, &Limits::default(), &handle, |_| {}));
    assert!(!stop.is_stopped());
    stop.stop();
    assert!(stop.is_stopped() && search.join().unwrap().best_move().is_some());
}
