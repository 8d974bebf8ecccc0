//! What the terminal game tells a newcomer: the commands, the rules, and the moves and threats on the board.

use crate::board::{Kind, Move, Rules, Square};
use crate::cli::drawing::{LEGEND, counted};
use crate::cli::prose::wrapped;
use crate::game::Game;
use crate::review::spaced;

const COMMANDS: [(&str, &str); 15] = [
    ("c3", "Place a flat on c3; Sc3 places a wall and Cc3 a capstone"),
    ("c3>", "Move the top piece of c3 to the right; < is left, + is up and - is down"),
    ("3c3+12", "Lift 3 pieces from c3 and go up, dropping 1 and then 2 from the bottom"),
    ("rules", "Explain the game"),
    ("moves [c3]", "List your moves, or those of one square"),
    ("threats", "Show who can win with one move"),
    ("hint", "Suggest a move, and say why"),
    ("undo", "Take back your last move"),
    ("resign", "Give up the game"),
    ("new", "Start again, or on other terms, such as `new 6 komi 2 black`"),
    ("level N", "Change the level, from 1 to 10"),
    ("review", "Find the turning points so far, as at the end of a game"),
    ("save FILE", "Write the game as PTN; `save!` also replaces a file that holds something else"),
    ("board", "Show the board again"),
    ("quit", "Leave, as Ctrl-C does"),
];

/// A stack with more spreads than this has them listed only on request.
const SPREADS_LISTED: usize = 12;

fn table<'a>(rows: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    rows.into_iter().map(|(name, text)| wrapped(text, &format!("  {name:<12}"), &" ".repeat(14))).collect()
}

pub fn help(game: &Rules) -> String {
    format!("{}\n{}\n{}", rules(game), table(COMMANDS), wrapped(LEGEND, "", ""))
}

pub fn rules(rules: &Rules) -> String {
    let spread = format!(
        "Lift pieces from a stack that you top, at most {} (the carry limit), and move in a straight line, \
         dropping at least one from the bottom on each square.",
        rules.size()
    );
    table([
        (
            "Goal",
            "Join two opposite edges with a road of your flats and capstones, side to side. If the board fills up or a player runs out of pieces first, more flats on top win; komi is added to Black's.",
        ),
        (
            "A turn",
            "Place a piece on an empty square, or spread a stack. Each player's first move usually places a flat of the opponent's.",
        ),
        ("Flat", "Counts for roads and for the flat count, and can be covered."),
        ("Wall", "Blocks roads and spreads, and counts for nothing."),
        (
            "Capstone",
            "Counts for roads, can never be covered, and flattens a wall by stepping onto it alone.",
        ),
        ("Spread", &*spread),
    ])
}

/// All legal moves in brief, or every one that starts on `only`.
pub fn moves(game: &Game, only: Option<Square>) -> String {
    let (mut spreads, mut placements): (Vec<Move>, Vec<Move>) = game
        .legal_moves()
        .into_iter()
        .filter(|mv| only.is_none_or(|square| square == mv.square()))
        .partition(|mv| mv.is_spread());
    if let Some(square) = only {
        placements.append(&mut spreads);
        return wrapped(
            &if placements.is_empty() {
                format!("You have no move from {square}.")
            } else {
                spaced(&placements)
            },
            "",
            "",
        );
    }
    let mut text = String::new();
    for (kind, name) in Kind::ALL.into_iter().zip(["Flats", "Walls", "Capstone"]) {
        let of_kind: Vec<Move> = placements.iter().copied().filter(|mv| mv.kind() == kind).collect();
        if !of_kind.is_empty() {
            text += &table([(name, &*spaced(&of_kind))]);
        }
    }
    spreads.sort_by_key(|mv| mv.square());
    for stack in spreads.chunk_by(|left, right| left.square() == right.square()) {
        let square = stack[0].square();
        let listed = match stack.len() {
            ..=SPREADS_LISTED => spaced(stack),
            count => format!("{}; `moves {square}` lists them", counted(count as u32, "spread")),
        };
        text += &table([(&*format!("From {square}"), &*listed)]);
    }
    text
}

pub fn threats(game: &Game) -> String {
    let (wins, threats) = (game.winning_moves(), game.road_threats(!game.to_move()));
    let told = |moves: &[Move], some: &str, none: &str| {
        wrapped(&if moves.is_empty() { none.to_owned() } else { format!("{some} {}", spaced(moves)) }, "", "")
    };
    told(&wins, "You win with any of:", "You have no win in one move.")
        + &told(&threats, "Waystone threatens a road with:", "Waystone threatens no road.")
}
