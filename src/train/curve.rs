//! Draws the losses of a training run as an SVG picture.

use anyhow::Result;
use plotters::prelude::{
    BLUE, ChartBuilder, IntoDrawingArea, LineSeries, PathElement, RED, SVGBackend, WHITE,
};

use super::checkpoint::Epoch;

pub fn svg(epochs: &[Epoch]) -> Result<String> {
    let value =
        Vec::from_iter(epochs.iter().map(|epoch| [Some(epoch.value_loss), epoch.value_validation_loss]));
    let policy =
        Vec::from_iter(epochs.iter().map(|epoch| [Some(epoch.ranking_loss), epoch.ranking_validation_loss]));
    let mut text = String::new();
    let areas = SVGBackend::with_string(&mut text, (900, 320)).into_drawing_area().split_evenly((1, 2));
    for (area, (title, losses)) in areas.into_iter().zip([("Value loss", value), ("Policy loss", policy)]) {
        let all = || losses.iter().flatten().flatten().copied();
        let range = 0.99 * all().fold(f32::MAX, f32::min)..1.01 * all().fold(1e-6, f32::max);
        area.fill(&WHITE)?;
        let mut frame = ChartBuilder::on(&area);
        frame.caption(title, ("sans-serif", 18)).margin(12).x_label_area_size(35).y_label_area_size(60);
        let mut chart = frame.build_cartesian_2d(1..epochs.len().max(2), range)?;
        chart.configure_mesh().disable_mesh().x_desc("epoch").draw()?;
        for (series, name, colour) in [(0, "training", BLUE), (1, "validation", RED)] {
            let points = (1..).zip(&losses).filter_map(|(epoch, pair)| Some((epoch, pair[series]?)));
            let line = chart.draw_series(LineSeries::new(points, colour).point_size(2))?;
            line.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour));
        }
        chart.configure_series_labels().draw()?;
    }
    Ok(text)
}
