//! `waystone prepare`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::common::{parse_color, print_json, progress_bar, stop_on_interrupt};
use super::drawing::counted;
use super::filters::Filters;
use super::input::{Input, warn_of_komi};
use super::output::Force;
use super::start::Start;
use super::workers::Workers;
use crate::board::Color;
use crate::database::Database;
use crate::engine::Engine;
use crate::explorer::{Seats, Verdict};
use crate::files::{Replaceable, is_same_file};
use crate::game::Game;
use crate::notation::excerpt;
use crate::preparation::{Habits, Limits, Target, is_study, study, targets};
use crate::review::spaced;
use crate::theory::{Book, describe};

/// With fewer games than this, a move that was played once counts as a habit.
const FEW_GAMES: u32 = 10;

const EXAMPLES: &str = "\
Examples:
  waystone prepare --db my.db --player North --color black --output north.ptn
  waystone prepare --db my.db --player North --color white --size 6 --komi 2 --moves \"a1 f6\"

Without INPUT it starts from the empty board, at the player's commonest size and komi. --komi is a filter too.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The database that holds their games
    #[arg(long, value_name = "DB")]
    db: PathBuf,
    /// The opponent, in any letter case; repeat it if they have several names
    #[arg(long, value_name = "NAME", required = true)]
    player: Vec<String>,
    /// The colour that the opponent will have: `white` or `black`
    #[arg(long, value_parser = parse_color)]
    color: Color,
    #[command(flatten)]
    input: Input,
    /// Write the PTN here rather than to stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// How many targets to give
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    lines: u16,
    /// How many moves of their games to follow
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u16).range(2..))]
    positions: u16,
    /// A move that fewer of their games have is no habit [default: 2, or 1 if they have under 10 games]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    min_games: Option<u32>,
    /// Search nodes for each position
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Take the verdicts that this file from `waystone theory` has [default: those of the shipped theory]
    #[arg(long, value_name = "FILE")]
    theory: Option<PathBuf>,
    /// Positions to search at once [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=Engine::MAX_THREADS as i64))]
    threads: Option<u16>,
    /// Print the targets as one JSON object, in place of the PTN and the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filters: Filters,
}

pub fn run(args: Args) -> Result<()> {
    let (output, color) = (args.output.as_deref().filter(|&path| path != Path::new("-")), args.color);
    for (input, name) in [(Some(&*args.db), "the database"), (args.theory.as_deref(), "the theory")] {
        ensure!(!is_same_file(output, input), "--output names {name}, which the study would destroy");
    }
    let mut file = args.force.claim(output, Replaceable::Made(is_study))?;
    let mut query = args.filters.query(&[], args.input.size, args.input.komi)?;
    query.names.push(([Seats::White, Seats::Black][color.index()], args.player.clone()));
    let database = Database::open(&args.db)?;
    let filter = database.filter(&query)?;
    let name = database.spelling(&args.player[0])?;
    let none = || format!("no game of {} as {color} passes the filters", excerpt(&name));
    let usual = database.commonest_board(&filter)?.with_context(none)?;

    let (start, mut games) =
        (Start::new(&args.input, args.theory.as_deref(), || Ok(Some(usual)))?, Vec::new());
    start.for_each(|loaded| {
        ensure!(!loaded.is_one_of_several, "the input holds several games; give one position to start from");
        games.push(loaded.game);
        Ok(())
    })?;
    let game = games.pop().context("there is no position to start from")?;
    let total = database.explore(game.position(), &filter)?.total.games();
    ensure!(total > 0, "{} and reaches this position of {}", none(), describe(&game.rules()));
    let min_games = args.min_games.unwrap_or(if total < FEW_GAMES { 1 } else { 2 });
    let limits = Limits { positions: args.positions.into(), min_games };
    let habits = Habits::walk(&database, &filter, &game, color, &limits)?;
    let habit = counted(min_games, "game");
    ensure!(
        habits.theirs().next().is_some(),
        "{} has no move here with {habit}; see --min-games",
        excerpt(&name)
    );

    let targets = find_targets(&args, &habits, start.theory(&game.rules()))?;
    let ptn = study(&habits, &targets, &name).to_string();
    warn_of_komi(&game.rules());
    file.as_mut().map_or(Ok(()), |file| file.write(ptn.as_bytes()))?;
    if args.json {
        let targets: Vec<_> = targets.iter().map(|target| json(&habits, target)).collect();
        return print_json(
            &json!({"player": name, "color": color.to_string(), "games": total, "targets": targets}),
        );
    }
    let heading = format!(
        "{} as {color} in {}; verdicts for {}",
        excerpt(&name),
        counted(total, "game"),
        describe(&game.rules())
    );
    let table = format!("{heading}\n\n{}", table(&habits, &targets));
    if file.is_some() {
        return Ok(write!(io::stdout(), "{table}")?);
    }
    let _ = writeln!(io::stderr(), "{table}");
    Ok(write!(io::stdout(), "{ptn}")?)
}

fn find_targets(args: &Args, habits: &Habits, theory: Option<&Book>) -> Result<Vec<Target>> {
    let (stop, workers, bar) =
        (stop_on_interrupt()?, Workers::new(args.threads)?, progress_bar(0, "positions"));
    let judge = |games: &[Game]| {
        bar.inc_length(games.len() as u64);
        let verdicts = workers.map(games, |engine, game| {
            let known = theory.and_then(|theory| theory.verdicts(game.position()).first().copied());
            let known = known.filter(|verdict| args.theory.is_some() || verdict.nodes >= args.nodes);
            let best = known.or_else(|| Verdict::search(engine, game, &[], 1, args.nodes, &stop).pop());
            bar.inc(1);
            best
        });
        let verdicts: Option<Vec<_>> = verdicts.into_iter().collect();
        verdicts.filter(|_| !stop.is_stopped()).context("interrupted; no file was changed")
    };
    targets(habits, args.lines.into(), judge)
}

fn table(habits: &Habits, targets: &[Target]) -> String {
    let mut text = "     Chance      Games   Loses   Price  Answer     Scores  Line\n".to_owned();
    for (target, rank) in targets.iter().zip(1..) {
        let step = &habits.steps[target.step];
        let (games, line) = (format!("{}/{}", step.games[0], step.games[1]), spaced(step.game.moves()));
        let (chance, loss, price) = (100.0 * step.chance, target.loss / 10.0, target.price / 10.0);
        let answer = target.answer.map(|answer| format!("{:<9} {:>6.1}%", answer.mv, answer.score() / 10.0));
        let answer = answer.unwrap_or_default();
        text += &format!(
            "{rank:>3} {chance:>6.0}% {games:>10} {loss:>6.1}% {price:>6.1}%  {answer:<17}  {line}\n"
        );
    }
    text
}

fn json(habits: &Habits, target: &Target) -> serde_json::Value {
    let step = &habits.steps[target.step];
    json!({
        "line": step.game.moves(),
        "move": step.mv(),
        "games": step.games[0],
        "out_of": step.games[1],
        "chance": step.chance,
        "loss": target.loss / 10.0,
        "price": target.price / 10.0,
        "better": target.better,
        "answer": target.answer.map(|answer| answer.mv),
        "engine": target.answer,
    })
}
