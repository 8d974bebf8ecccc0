//! Holds the `wdl` model against the results of self-play games, and fits it to them.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::data_file::Reader;
use crate::eval::{LIMIT, WdlModel};

/// Evaluations are counted in steps of this many units.
const STEP: i32 = 8;
const STEPS: usize = (2 * LIMIT / STEP + 1) as usize;

/// How often the mover lost, drew and won, by the parity of the half komi and by evaluation.
pub struct Outcomes {
    pub size: u8,
    counts: Vec<[[u64; 3]; 2]>,
}

/// The positions whose predicted score lies in one tenth of the range.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tenth {
    pub positions: u64,
    pub predicted: f64,
    pub actual: f64,
}

impl Outcomes {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let (mut size, mut counts) = (None, vec![[[0; 3]; 2]; STEPS]);
        for path in files {
            let mut reader = Reader::open(path)?;
            while let Some(record) = reader.read()? {
                ensure!(
                    *size.get_or_insert(record.rules.size()) == record.rules.size(),
                    "{}: the games must be of one size",
                    path.display()
                );
                let parity = record.rules.half_komi().rem_euclid(2) as usize;
                // The result says nothing of a position that a random move followed.
                let detours = record
                    .plies
                    .iter()
                    .rposition(|ply| ply.search.is_some_and(|(best, _)| best != ply.played));
                for (ply, entry) in record.plies.iter().enumerate().skip(detours.map_or(0, |last| last + 1)) {
                    if let Some(score) =
                        entry.search.map(|(_, score)| i32::from(score)).filter(|score| score.abs() <= LIMIT)
                    {
                        let halves = if ply % 2 == 0 { record.white_halves } else { 2 - record.white_halves };
                        counts[((score + LIMIT + STEP / 2) / STEP) as usize][parity][halves as usize] += 1;
                    }
                }
            }
        }
        Ok(Self { size: size.context("the files hold no games")?, counts })
    }

    /// For each step that occurred: the model's chances of a loss, a draw and a win, and the counts.
    fn beside(&self, model: WdlModel) -> impl Iterator<Item = ([f64; 3], [u64; 3])> {
        let cells = self.counts.iter().zip((-LIMIT..).step_by(STEP as usize));
        cells.flat_map(move |(by_parity, evaluation)| {
            let seen = by_parity.iter().zip([false, true]).filter(|(counts, _)| **counts != [0; 3]);
            seen.map(move |(&counts, odd_komi)| (model.chances(evaluation, odd_komi), counts))
        })
    }

    pub fn tenths(&self, model: WdlModel) -> [Tenth; 10] {
        let mut tenths = [Tenth::default(); 10];
        for ([_, draw, win], [losses, draws, wins]) in self.beside(model) {
            let (predicted, positions) = (win + draw / 2.0, losses + draws + wins);
            let tenth = &mut tenths[((predicted * 10.0) as usize).min(9)];
            tenth.positions += positions;
            tenth.predicted += predicted * positions as f64;
            tenth.actual += wins as f64 + draws as f64 / 2.0;
        }
        tenths.map(|Tenth { positions, predicted, actual }| {
            let count = positions.max(1) as f64;
            Tenth { positions, predicted: predicted / count, actual: actual / count }
        })
    }

    /// The model under which the results are most likely, found one number at a time.
    pub fn fit(&self) -> WdlModel {
        let model = |[slope, even, odd]: [f64; 3]| WdlModel { slope, draw_margins: [even, odd] };
        let likelihood = |numbers: [f64; 3]| -> f64 {
            let cells =
                self.beside(model(numbers)).flat_map(|(chances, counts)| chances.into_iter().zip(counts));
            cells.map(|(chance, count)| count as f64 * libm::log(chance.max(1e-9))).sum()
        };
        let mut best = [1.0, 0.1, 0.01];
        for round in 0..60 {
            let factor = 1.0 + 0.5 * libm::pow(0.9, round as f64);
            for (index, change) in (0..3).flat_map(|index| [(index, factor), (index, 1.0 / factor)]) {
                let mut trial = best;
                trial[index] *= change;
                if likelihood(trial) > likelihood(best) {
                    best = trial;
                }
            }
        }
        model(best.map(|number| number.clamp(WdlModel::LEAST_MARGIN, 100.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::{LIMIT, Outcomes, STEP, WdlModel};

    #[test]
    fn the_fit_recovers_the_model_behind_the_results() {
        let truth = WdlModel { slope: 0.7, draw_margins: [0.3, 0.02] };
        let results = |evaluation: i32, odd| {
            truth
                .chances(evaluation, odd)
                .map(|chance| if evaluation.abs() < 1500 { (chance * 1e5) as u64 } else { 0 })
        };
        let counts = (-LIMIT..=LIMIT)
            .step_by(STEP as usize)
            .map(|evaluation| [false, true].map(|odd| results(evaluation, odd)));
        let outcomes = Outcomes { size: 6, counts: counts.collect() };
        let fitted = outcomes.fit();
        assert!(
            (fitted.slope - 0.7).abs() < 0.01 && (fitted.draw_margins[0] - 0.3).abs() < 0.01,
            "{fitted:?}"
        );
        let worst = |model| {
            outcomes
                .tenths(model)
                .iter()
                .map(|tenth| (tenth.predicted - tenth.actual).abs())
                .fold(0.0, f64::max)
        };
        assert!(worst(fitted) < 0.005 && worst(WdlModel { slope: 1.4, ..truth }) > 0.1);
    }
}
