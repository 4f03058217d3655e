//! A [`Plot`] in characters.

use super::braille;
use hashlife::picture::Plot;

pub fn text(plot: &Plot, (columns, rows): (usize, usize)) -> String {
    let margin = plot.ticks[1].iter().map(|tick| tick.1.len()).max().unwrap_or(0);
    let (columns, rows) = (columns.saturating_sub(margin + 3).clamp(10, 120), rows.saturating_sub(6).clamp(4, 16));
    let (width, height) = (2 * columns, 4 * rows);
    let place = |(x, y): (f64, f64)| {
        ((x * (width - 1) as f64).round() as usize, ((1.0 - y) * (height - 1) as f64).round() as usize)
    };
    let mut dots = vec![false; width * height];
    for (from, to) in plot.points.iter().zip(plot.points.iter().skip(1).chain(plot.points.last())) {
        let ((x0, y0), (x1, y1)) = (place(*from), place(*to));
        let steps = x0.abs_diff(x1).max(y0.abs_diff(y1)).max(1);
        for along in (0..=steps).map(|step| step as f64 / steps as f64) {
            let (x, y) = place((from.0 + (to.0 - from.0) * along, from.1 + (to.1 - from.1) * along));
            dots[y * width + x] = true;
        }
    }

    let mut lines = vec![format!("population by generation{}", if plot.logarithmic { ", on log axes" } else { "" })];
    for row in 0..rows {
        let label = plot.ticks[1].iter().find(|tick| place((0.0, tick.0)).1 / 4 == row).map(|tick| tick.1.as_str());
        let curve: String =
            (0..columns).map(|column| braille(|x, y| dots[(4 * row + y) * width + 2 * column + x])).collect();
        lines.push(format!(
            "{:>margin$} {}{}",
            label.unwrap_or(""),
            if label.is_some() { '┤' } else { '│' },
            curve.trim_end()
        ));
    }
    let (mut rule, mut labels) = (vec!['─'; columns], String::new());
    for (at, label) in &plot.ticks[0] {
        let column = place((*at, 0.0)).0 / 2;
        let start = (margin + 2 + column)
            .saturating_sub(label.len() / 2)
            .min((margin + 2 + columns).saturating_sub(label.len()));
        if start > labels.len() {
            rule[column] = '┬';
            labels = format!("{labels:start$}{label}");
        }
    }
    lines.extend([format!("{:margin$} └{}", "", String::from_iter(rule)), labels]);
    lines.join("\n")
}
