//! A line chart of population against generation: its axes, and its form in characters.

use super::braille;
use super::numbers::{brief, log10};
use hashlife::BigUint;
use num_traits::{ToPrimitive, Zero};

pub struct Plot {
    /// From 0 to 1 along each axis.
    pub points: Vec<(f64, f64)>,
    /// For the x and the y axis: places from 0 to 1, and their labels.
    pub ticks: [Vec<(f64, String)>; 2],
    pub logarithmic: bool,
}

impl Plot {
    /// Logarithmic axes have no place for 0, so it is drawn at 1.
    pub fn new(points: &[(BigUint, BigUint)], logarithmic: bool) -> Self {
        let (xs, ys): (Vec<&BigUint>, Vec<&BigUint>) = points.iter().map(|(x, y)| (x, y)).unzip();
        let axis = if logarithmic { logarithmic_axis } else { linear_axis };
        let ((xs, x_ticks), (ys, y_ticks)) = (axis(&xs), axis(&ys));
        Self { points: xs.into_iter().zip(ys).collect(), ticks: [x_ticks, y_ticks], logarithmic }
    }

    pub fn text(&self, (columns, rows): (usize, usize)) -> String {
        let margin = self.ticks[1].iter().map(|tick| tick.1.len()).max().unwrap_or(0);
        let (columns, rows) = (columns.saturating_sub(margin + 3).clamp(10, 120), rows.saturating_sub(6).clamp(4, 16));
        let (width, height) = (2 * columns, 4 * rows);
        let place = |(x, y): (f64, f64)| {
            ((x * (width - 1) as f64).round() as usize, ((1.0 - y) * (height - 1) as f64).round() as usize)
        };
        let mut dots = vec![false; width * height];
        for (from, to) in self.points.iter().zip(self.points.iter().skip(1).chain(self.points.last())) {
            let ((x0, y0), (x1, y1)) = (place(*from), place(*to));
            let steps = x0.abs_diff(x1).max(y0.abs_diff(y1)).max(1);
            for along in (0..=steps).map(|step| step as f64 / steps as f64) {
                let (x, y) = place((from.0 + (to.0 - from.0) * along, from.1 + (to.1 - from.1) * along));
                dots[y * width + x] = true;
            }
        }

        let mut lines =
            vec![format!("population by generation{}", if self.logarithmic { ", on log axes" } else { "" })];
        for row in 0..rows {
            let label = self.ticks[1].iter().find(|tick| place((0.0, tick.0)).1 / 4 == row).map(|tick| tick.1.as_str());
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
        for (at, label) in &self.ticks[0] {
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
}

type Axis = (Vec<f64>, Vec<(f64, String)>);

/// The least of 1, 2, 5, 10, 20... that cuts `span` into at most five parts.
fn tick_spacing(span: &BigUint) -> BigUint {
    let decade = BigUint::from(10u32).pow((log10(&(span + 1u32)) as u32).saturating_sub(1));
    [1u32, 2, 5, 10, 20]
        .into_iter()
        .map(|factor| &decade * factor)
        .find(|spacing| spacing * 5u32 >= *span)
        .unwrap_or(decade * 50u32)
}

/// Round numbers from at most `low` to at least `high`; two or more.
fn round_numbers(low: &BigUint, high: &BigUint) -> Vec<BigUint> {
    let spacing = tick_spacing(&(high - low));
    let mut numbers = vec![low / &spacing * &spacing];
    while numbers.len() < 2 || numbers[numbers.len() - 1] < *high {
        numbers.push(&numbers[numbers.len() - 1] + &spacing);
    }
    numbers
}

fn linear_axis(values: &[&BigUint]) -> Axis {
    let zero = BigUint::ZERO;
    let ticks = round_numbers(values.iter().min().unwrap_or(&&zero), values.iter().max().unwrap_or(&&zero));
    let (low, span) = (&ticks[0], &ticks[ticks.len() - 1] - &ticks[0]);
    let place = |value: &BigUint| (((value - low) << 32u32) / &span).to_f64().unwrap_or(0.0) / 2f64.powi(32);
    // Far from zero, abbreviated ticks would all read the same.
    let label = |tick: &BigUint| {
        if tick != low && brief(&ticks[0]) == brief(&ticks[1]) {
            format!("+{}", brief(&(tick - low)))
        } else {
            brief(tick)
        }
    };
    (values.iter().map(|value| place(value)).collect(), ticks.iter().map(|tick| (place(tick), label(tick))).collect())
}

fn logarithmic_axis(values: &[&BigUint]) -> Axis {
    let logs: Vec<f64> = values.iter().map(|value| if value.is_zero() { 0.0 } else { log10(value) }).collect();
    let high = (logs.iter().copied().fold(0.0, f64::max) - 1e-9).ceil() as u64;
    let low = (logs.iter().copied().fold(high as f64, f64::min) + 1e-9).floor() as u64;
    let exponents: Vec<f64> = round_numbers(&low.into(), &high.into()).iter().filter_map(BigUint::to_f64).collect();
    let place = |log: f64| ((log - exponents[0]) / (exponents[exponents.len() - 1] - exponents[0])).clamp(0.0, 1.0);
    let label =
        |exponent: f64| if exponent < 4.0 { 10f64.powf(exponent).round().to_string() } else { format!("1e{exponent}") };
    (
        logs.iter().map(|&log| place(log)).collect(),
        exponents.iter().map(|&exponent| (place(exponent), label(exponent))).collect(),
    )
}
