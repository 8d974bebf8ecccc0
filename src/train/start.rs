//! The weights that training starts from: random, or carried over from a network of any shape.

use std::ops::Range;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::model::Row;
use crate::cpu::{self, ONE};
use crate::eval::network::{Shape, Weights};
use crate::eval::nnue::{self, Output};

/// Parts that the parent lacks start random and nearly silent.
pub fn rows(shape: Shape, parent: Option<&Weights>, rng: &mut ChaCha8Rng) -> Vec<Row> {
    let (layout, loudness) = (shape.layout(), if parent.is_some() { 0.05 } else { 1.0 });
    let mut rows = vec![Row::ZERO; layout.rows()];
    let mut scatter = |rows: &mut [Row], range: Range<usize>, centre: f32, spread: f32| {
        rows[range].iter_mut().for_each(|row| row.fill_with(|| centre + rng.random_range(-spread..spread)));
    };
    for bank in 0..shape.banks {
        for block in 0..shape.blocks {
            let heard = parent.is_some_and(|parent| block < parent.shape.blocks);
            scatter(&mut rows, layout.hidden(bank, block), 0.0, if heard { 0.1 * loudness } else { 0.1 });
        }
        scatter(&mut rows, layout.bias(bank)..layout.bias(bank) + 1, 0.2, 0.1);
        scatter(&mut rows, layout.squares(bank), 0.0, 0.05);
    }
    for block in 0..shape.blocks {
        let first = layout.facts(block).start;
        scatter(&mut rows, first..first + nnue::fact_rows(1), 0.02, 0.03);
        let value = layout.outputs(block, Output::Value).start;
        scatter(&mut rows, value..value + 1, 0.0, 0.3 * loudness);
    }
    scatter(&mut rows, layout.policy_inputs(), 0.01, 0.08);
    scatter(&mut rows, layout.policy_heads(), 0.0, 0.4);
    for outputs in (0..shape.blocks).map(|block| layout.outputs(block, Output::Value)) {
        let first = rows[outputs.start];
        rows[outputs].fill(first);
    }
    if let Some(parent) = parent {
        let floats = |row: &cpu::Row| Row(row.0.map(|value| value as f32 / ONE as f32));
        layout.carry_over(&mut rows, &parent.shape.layout(), &Vec::from_iter(parent.rows.iter().map(floats)));
    }
    // Layers that are all zero would never learn.
    if !parent.is_some_and(Weights::has_neighbourhoods) {
        scatter(&mut rows, layout.policy_features(), 0.0, 0.1);
    }
    if !parent.is_some_and(Weights::has_patterns) {
        scatter(&mut rows, layout.patterns(), 0.0, 0.025);
        for block in 0..shape.blocks {
            scatter(&mut rows, layout.patterns_to_hidden(block), 0.0, 0.01);
        }
    }
    rows
}

pub fn quantised(shape: Shape, rows: &[Row], note: String) -> Weights {
    let integers = |row: &Row| cpu::Row(row.map(|value| (value * ONE as f32).round() as i16));
    Weights::new(shape, note, rows.iter().map(integers).collect())
}
