//! What a GUI needs: squares, reserves, threats, the parts of a move, the winning road and undo.

use std::error::Error;
use std::io::{self, Write};

use waystone::{Color, Direction, Game, Move, MoveParts, Rules};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout();
    let mut game = Game::new(Rules::new(4)?);
    game.play_moves("1. d4 a1 2. b1 c2 3. b2 c2< 4. c1 2b2> 5. b2 Sd1 6. b3 d3")?;

    for square in game.rules().squares() {
        let stack = game.stack(square);
        if let Some((owner, kind)) = stack.top() {
            writeln!(out, "{square}: {owner} {kind:?}, {} high", stack.height())?;
        }
    }
    for color in [Color::White, Color::Black] {
        let (flats, stones) = (game.flat_count(color), game.reserve(color).stones);
        writeln!(
            out,
            "{color}: {flats} flats, {stones} stones left, threats {:?}",
            game.road_threats(color)
        )?;
    }

    // The user drags c1 onto the wall beside it.
    let dragged = Move::from_drops("c1".parse()?, Direction::Right, &[1]).ok_or("no such spread")?;
    if let Err(cause) = game.check(dragged) {
        writeln!(out, "{dragged} is refused: {cause}")?;
    }

    let winning = *game.winning_moves().first().ok_or("there is no win")?;
    match winning.parts() {
        MoveParts::Place { square, kind } => writeln!(out, "{kind:?} on {square} wins")?,
        MoveParts::Spread { from, direction, drops } => writeln!(out, "{from} {direction:?} {drops:?} wins")?,
    }
    game.play(winning)?;
    writeln!(out, "The road: {:?}", game.road().ok_or("there is no road")?)?;
    game.undo();
    Ok(writeln!(out, "Taken back to {}", game.tps())?)
}
