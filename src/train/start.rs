//! The weights that training starts from: random, or carried over from a network of any shape.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::model::Row;
use crate::board::Square;
use crate::board::bitboard::{board, squares};
use crate::cpu::ONE;
use crate::eval::network::Weights;
use crate::eval::network::weights::Shape;
use crate::eval::nnue::position_inputs::{SQUARE_INPUTS, row_of};

pub fn random(shape: Shape, rng: &mut ChaCha8Rng) -> Vec<Row> {
    let layout = shape.layout();
    let mut rows = vec![Row::ZERO; layout.rows];
    let mut scatter = |range: std::ops::Range<usize>, centre: f32, spread: f32| {
        rows[range].iter_mut().for_each(|row| row.fill_with(|| centre + rng.random_range(-spread..spread)));
    };
    for bank in 0..shape.banks {
        scatter(layout.hidden(bank, 0)..layout.bias(bank), 0.0, 0.1);
        scatter(layout.bias(bank)..layout.squares(bank), 0.2, 0.1);
        scatter(layout.squares(bank)..layout.hidden(bank + 1, 0), 0.0, 0.05);
    }
    scatter(layout.facts..layout.stack_rows, 0.02, 0.03);
    scatter(layout.output..layout.move_rows, 0.0, 0.3);
    scatter(layout.move_rows..layout.move_heads, 0.01, 0.08);
    scatter(layout.move_heads..layout.rows, 0.0, 0.4);
    rows
}

/// Each square takes the weights of the one that lies as far from the edges. Extra banks start
/// random and silent, and missing ones are dropped.
pub fn inherited(shape: Shape, parent: &Weights, rng: &mut ChaCha8Rng) -> Vec<Row> {
    let (layout, old_layout, old_size) = (shape.layout(), parent.shape.layout(), parent.shape.size);
    let old: Vec<Row> = parent
        .values
        .as_chunks()
        .0
        .iter()
        .map(|row| Row(row.map(|value| value as f32 / ONE as f32)))
        .collect();
    let mut rows = random(shape, rng);
    rows[layout.facts..].copy_from_slice(&old[old_layout.facts..]);
    let counterpart = |line: u8| {
        let from_edge = line.min(shape.size - 1 - line).min((old_size - 1) / 2);
        if 2 * line < shape.size { from_edge } else { old_size - 1 - from_edge }
    };
    for bank in 0..shape.banks {
        if bank >= parent.shape.banks {
            let outgoing = &mut rows[layout.hidden(bank, 0)..layout.bias(bank)];
            outgoing.iter_mut().for_each(|row| *row = Row(row.map(|weight| weight * 0.1)));
            continue;
        }
        rows[layout.hidden(bank, 0)..layout.squares(bank)]
            .copy_from_slice(&old[old_layout.hidden(bank, 0)..old_layout.squares(bank)]);
        for square in squares(board(shape.size)) {
            let source = Square::new(counterpart(square.file()), counterpart(square.rank()));
            for input in 0..SQUARE_INPUTS {
                let row = |square: Square, size| row_of(input, square.rank() * size + square.file(), size);
                rows[layout.squares(bank) + row(square, shape.size)] =
                    old[old_layout.squares(bank) + row(source, old_size)];
            }
        }
    }
    rows
}

pub fn quantised(shape: Shape, rows: &[Row], note: String) -> Weights {
    Weights {
        shape,
        note,
        values: rows.iter().flat_map(|row| row.0).map(|value| (value * ONE as f32).round() as i16).collect(),
    }
}
