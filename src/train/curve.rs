//! Draws the losses of a training run as an SVG picture.

use super::checkpoint::Epoch;

const PLOT: (f32, f32) = (340.0, 220.0);

pub fn svg(epochs: &[Epoch]) -> String {
    let value =
        panel("Value loss", 70.0, epochs, |epoch| [Some(epoch.value_loss), epoch.value_validation_loss]);
    let ranking = panel("Policy loss", 500.0, epochs, |epoch| {
        [Some(epoch.ranking_loss), epoch.ranking_validation_loss]
    });
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 870 300' font-family='sans-serif' font-size='13'>\n\
         <rect width='870' height='300' fill='white'/>\n{value}{ranking}</svg>\n"
    )
}

fn panel(title: &str, left: f32, epochs: &[Epoch], losses: fn(&Epoch) -> [Option<f32>; 2]) -> String {
    let (width, height) = PLOT;
    let all = || epochs.iter().flat_map(losses).flatten();
    let (low, high) = (all().fold(f32::MAX, f32::min), all().fold(0.0, f32::max));
    let mut text = format!(
        "<g transform='translate({left} 40)'><rect width='{width}' height='{height}' fill='none' stroke='#bbb'/>\n\
         <text y='-12' font-weight='bold'>{title}</text>\n\
         <g text-anchor='end'><text x='-6' y='10'>{high:.4}</text><text x='-6' y='{height}'>{low:.4}</text>\n\
         <text x='{width}' y='{height}' dy='18'>epoch {}</text></g>\n",
        epochs.len()
    );
    for (series, (name, colour)) in
        [("training", "#2563eb"), ("validation", "#ea580c")].into_iter().enumerate()
    {
        let point = |(index, epoch): (usize, &Epoch)| {
            let y = height * (high - losses(epoch)[series]?) / (high - low).max(1e-9);
            Some(format!("{:.1},{y:.1} ", width * index as f32 / (epochs.len() - 1).max(1) as f32))
        };
        let points: String = epochs.iter().enumerate().filter_map(point).collect();
        text += &format!("<polyline points='{points}' fill='none' stroke='{colour}' stroke-width='2'/>\n");
        text += &format!("<text x='{}' y='-12' fill='{colour}'>{name}</text>\n", 200 + 70 * series);
    }
    text + "</g>\n"
}
