//! The explorer's table, for a terminal.

use std::io::{self, Write};

use console::style;
use indicatif::HumanCount;

use crate::cli::drawing::{self, counted};
use crate::cli::input::Loaded;
use crate::explorer::{Count, Exploration, NamedGame, Row, Table};
use crate::notation::{excerpt, write_komi};
use crate::theory::describe;

/// `table` is `None` without a database.
pub fn print(loaded: &Loaded, exploration: &Exploration, table: Option<&Table>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{}", drawing::draw_loaded(loaded))?;
    let has_games = exploration.total.games() > 0;
    let has_verdicts = exploration.moves.iter().any(|row| row.engine.is_some());
    if !has_games && !has_verdicts {
        let nothing =
            if table.is_some() { "No game reached this position." } else { "There is no verdict here." };
        return writeln!(out, "{nothing}");
    }
    let columns = |games: String, verdict: String| {
        let line =
            [(has_games, games), (has_verdicts, verdict)].map(|(is_shown, text)| is_shown.then_some(text));
        line.into_iter().flatten().collect::<String>().trim_end().to_owned()
    };
    let engine = format!(
        "{:>12} {:>6} {:>6} {:>6} {:>12}",
        format!("For {}", loaded.game.to_move()),
        "Win",
        "Draw",
        "Loss",
        "Nodes"
    );
    let header = columns("    Games  White  Draws  Black  Rating".to_owned(), engine);
    writeln!(out, "{}", style(format!("{:<9}{header}", "Move")).dim())?;
    for row in &exploration.moves {
        writeln!(
            out,
            "{}{}",
            style(format!("{:<9}", row.mv)).bold(),
            columns(games(&row.count), verdict(row))
        )?;
    }
    if has_games {
        writeln!(out, "{:<9}{}", "All", games(&exploration.total).trim_end())?;
    }
    writeln!(out)?;
    if has_verdicts {
        writeln!(out, "The verdicts are for {}.", describe(&loaded.game.rules()))?;
    }
    let Some(table) = table.filter(|_| has_games) else { return Ok(()) };
    let komis = table
        .komis
        .iter()
        .map(|&(half_komi, games)| format!("{} at komi {}", counted(games, "game"), write_komi(half_komi)));
    let advice = if table.komis.len() > 1 { "; --komi picks one" } else { "" };
    writeln!(out, "{}{advice}", komis.collect::<Vec<_>>().join(", "))?;
    for (title, games) in [("Best-rated", &exploration.top_games), ("Latest", &exploration.recent_games)] {
        if !games.is_empty() {
            writeln!(
                out,
                "\n{}",
                style(format!("{title:<10} Move      Result   Date        Players")).dim()
            )?;
        }
        games.iter().try_for_each(|game| writeln!(out, "{}", example(game)))?;
    }
    Ok(())
}

/// The shares are of the games that have a result.
fn games(count: &Count) -> String {
    let finished: u32 = count.results().iter().sum();
    let shares = count.results().map(|games| match finished {
        0 => format!("{:>7}", "-"),
        _ => format!("{:>6.0}%", 100.0 * f64::from(games) / f64::from(finished)),
    });
    let rating = count.rating().map_or("-".to_owned(), |rating| rating.to_string());
    format!("{:>9}{}{rating:>8}", count.games(), shares.concat())
}

fn verdict(row: &Row) -> String {
    let Some(verdict) = row.engine else { return String::new() };
    let [win, draw, loss] =
        [verdict.wdl.win, verdict.wdl.draw, verdict.wdl.loss].map(|chance| f64::from(chance) / 10.0);
    let (score, nodes) = (verdict.score() / 10.0, HumanCount(verdict.nodes).to_string());
    format!("{score:>11.1}% {win:>5.1}% {draw:>5.1}% {loss:>5.1}% {nodes:>12}")
}

fn example(game: &NamedGame) -> String {
    let player = |name: &Option<String>, rating: Option<u16>| {
        excerpt(name.as_deref().unwrap_or("?"))
            + &rating.map(|rating| format!(" ({rating})")).unwrap_or_default()
    };
    let [next, result, date] =
        [&game.next, &game.result, &game.date].map(|text| text.as_deref().unwrap_or("-"));
    let (white, black) = (player(&game.white, game.white_rating), player(&game.black, game.black_rating));
    format!("#{:<9} {next:<9} {result:<8} {date:<11} {white} vs {black}", game.id)
}
