//! What a bot needs: plays a game at two skill levels, reviews it, and writes it as PTN.
//!
//! `cargo run --example bot -- [a 5x5 network file]`

use std::error::Error;
use std::io::{self, Write};

use waystone::review::Effort;
use waystone::{Engine, Game, Limits, Network, Rules, Stop};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut engine, stop) = (Engine::new(), Stop::new());
    if let Some(path) = std::env::args_os().nth(1) {
        engine.add_network(Network::from_bytes(&std::fs::read(path)?)?);
    }
    engine.set_seed(Some(1));

    let mut game = Game::new(Rules::new(5)?.with_half_komi(4)?);
    while game.result().is_none() && game.moves().len() < 200 {
        engine.set_skill([10, 4][game.to_move() as usize])?;
        let report = engine.search(&game, &Limits::nodes(2000), &stop, |_| {});
        game.play(report.best_move().ok_or("an unfinished game has a move")?)?;
    }

    let mut record = game.to_ptn();
    record.set_tag("Player1", "Level 10");
    record.set_tag("Player2", "Level 4");
    if let Some(result) = game.result() {
        record.set_result(result);
    }
    let review = engine.review(&game, Effort::Nodes(1000), &stop, |_| {}).ok_or("the review was stopped")?;
    review.annotate(&mut record);
    Ok(write!(io::stdout(), "{record}")?)
}
