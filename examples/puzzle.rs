//! What a puzzle site needs: reads whatever a user pastes, finds the tinue, and writes its proof as PTN.
//!
//! `cargo run --example puzzle -- "A TPS, a link or a game"`

use std::error::Error;
use std::io::{self, Write};

use waystone::{Engine, InputOptions, Stop, TinueQuery, TinueScope, read_games};

fn main() -> Result<(), Box<dyn Error>> {
    let pasted = std::env::args().nth(1).unwrap_or("2,2,x2/x,2,x2/x,21,2,21/2,1,1,x 2 8".to_owned());
    let mut query = TinueQuery::default();
    query.scope = TinueScope::Attacks;
    query.max_plies = Some(7);
    query.nodes = Some(1_000_000);
    query.proof = true;

    let mut engine = Engine::new();
    for input in read_games(pasted.as_bytes(), InputOptions::default()) {
        let report = engine.solve_tinue(&input?.game, &query, &Stop::new());
        let mut record = report.proof.ok_or("no tinue was found within 7 plies")?.to_ptn();
        let answers: Vec<String> = report.moves.iter().map(|(mv, _)| mv.to_string()).collect();
        record.set_tag("Event", format!("{} to win", report.attacker));
        record.main.comments.push(format!("*Right answers: {}", answers.join(", ")));
        writeln!(io::stdout(), "{record}")?;
    }
    Ok(())
}
