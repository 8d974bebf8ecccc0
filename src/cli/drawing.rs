//! A position as the terminal shows it. Colour is added only if stdout is a terminal.

use console::{Alignment, Style, measure_text_width, pad_str, style};

use super::input::Loaded;
use crate::board::{Color, Move, Position, Square, Stack};
use crate::game::Game;
use crate::notation::write_komi;
use crate::play::Ending;

/// Taller stacks are cut short in their square, and given whole below the board.
const TALLEST_IN_A_SQUARE: usize = 8;

pub const LEGEND: &str = "Stacks read from the bottom up: W flat, W| wall, W^ capstone, w covered";

/// The board, the reserves and flat counts, and the result or whose turn it is and the threats.
/// It ends in a line feed.
pub fn draw(game: &Game) -> String {
    let position = game.position();
    let mut text = board(position, game.moves().last().copied()) + "\n";
    for color in Color::ALL {
        text += &holdings(position, color);
    }
    text + &state(game)
}

/// `draw` for one game of an input, with its heading and the legend.
pub fn draw_loaded(loaded: &Loaded) -> String {
    let gap = if loaded.number > 1 { "\n" } else { "" };
    let heading = loaded.heading().map_or(String::new(), |heading| format!("{}\n\n", style(heading).bold()));
    format!("{gap}{heading}{}{}\n", draw(&loaded.game), style(LEGEND).dim())
}

fn board(position: &Position, last_move: Option<Move>) -> String {
    let size = position.size();
    let touched = last_move.map_or(0, Move::touched);
    let cell =
        |square: Square| stack(&position.stack(square), TALLEST_IN_A_SQUARE, touched & square.bit() != 0);
    let mut rows: Vec<Vec<String>> =
        (0..size).rev().map(|rank| (0..size).map(|file| cell(Square::new(file, rank))).collect()).collect();
    rows.push((0..size).map(|file| style((b'a' + file) as char).dim().to_string()).collect());
    let width = |file: usize| rows.iter().map(|row| measure_text_width(&row[file])).fold(3, usize::max);
    let mut text = String::new();
    for (row, rank) in rows.iter().zip((0..=size).rev()) {
        let mut line = if rank > 0 { format!(" {} ", style(rank).dim()) } else { "   ".to_owned() };
        for (file, cell) in row.iter().enumerate() {
            line += &format!(" {} ", pad_str(cell, width(file), Alignment::Center, None));
        }
        text += &format!("{}\n", line.trim_end());
    }
    for (square, whole) in position.to_setup().stacks {
        if whole.colors.len() > TALLEST_IN_A_SQUARE {
            text += &format!(" {square} is {}\n", stack(&whole, usize::MAX, false));
        }
    }
    text
}

fn stack(stack: &Stack, tallest: usize, just_moved: bool) -> String {
    let Some((&top, covered)) = stack.colors.split_last() else { return style(".").dim().to_string() };
    let hidden = if stack.colors.len() > tallest { stack.colors.len() - tallest + 2 } else { 0 };
    let mut text = if hidden > 0 { "..".to_owned() } else { String::new() };
    for &color in &covered[hidden..] {
        text += &ink(color).apply_to(["w", "b"][color.index()]).to_string();
    }
    let piece = format!("{}{}", ["W", "B"][top.index()], ["", "|", "^"][stack.top as usize]);
    let ink = if just_moved { ink(top).underlined() } else { ink(top) };
    text + &ink.bold().apply_to(piece).to_string()
}

/// Colours that show on light and dark terminals alike.
pub fn ink(color: Color) -> Style {
    if color == Color::White { Style::new().yellow() } else { Style::new().cyan() }
}

fn holdings(position: &Position, color: Color) -> String {
    let (reserve, half_komi) = (position.reserve(color), position.rules().half_komi());
    let komi = match (color, half_komi) {
        (Color::White, _) | (_, 0) => String::new(),
        _ => format!(" {} {} komi", if half_komi > 0 { '+' } else { '-' }, write_komi(half_komi.abs())),
    };
    let caps = match position.rules().reserve(color).caps {
        0 => String::new(),
        _ => format!(" and {}", counted(reserve.caps.into(), "capstone")),
    };
    let flats = counted(position.flats(color).count_ones(), "flat");
    format!(
        "{}: {flats}{komi}; {}{caps} left\n",
        ink(color).apply_to(color),
        counted(reserve.stones.into(), "stone")
    )
}

pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn state(game: &Game) -> String {
    if let Some(ending) = Ending::seen_in(game, true) {
        return format!("{}\n", style(format!("{}: {ending}", ending.result())).bold());
    }
    let (position, mover) = (game.position(), game.to_move());
    let swap = if position.in_swap() { format!(", placing a flat of {}'s", !mover) } else { String::new() };
    let last = game.moves().last().map_or(String::new(), |mv| format!(" after {mv}"));
    let mut text = format!("Move {}: {mover} to play{last}{swap}\n", position.ply() / 2 + 1);
    if let Some(mv) = position.winning_move() {
        text += &format!("{}\n", style(format!("{mover} can win with {mv}")).green());
    }
    if let Some(mv) = position.road_threat(!mover) {
        text += &format!("{}\n", style(format!("Tak: {} threatens a road with {mv}", !mover)).red());
    }
    text
}

#[cfg(test)]
mod tests {
    use crate::game::Game;

    #[test]
    fn stacks_reserves_and_threats_are_drawn() {
        let game = Game::from_tps("x5/x,2121212121S,x3/x2,12C,x2/x5/1,1,1,1,x 2 20", 5).unwrap();
        let expected = " 5   .       .       .    .    .
 4   .   ..bwbwbW|   .    .    .
 3   .       .      wB^   .    .
 2   .       .       .    .    .
 1   W       W       W    W    .
     a       b       c    d    e
 b4 is bwbwbwbwbW|

White: 4 flats; 11 stones and 1 capstone left
Black: 0 flats + 2.5 komi; 16 stones and 0 capstones left
Move 20: Black to play
Tak: White threatens a road with e1
";
        assert_eq!(console::strip_ansi_codes(&super::draw(&game)), expected);
    }
}
