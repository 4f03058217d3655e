//! A line chart of population against generation, and its axes.

use super::numbers::{brief, log10};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// A line chart of population against generation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plot {
    /// From 0 to 1 along each axis.
    pub points: Vec<(f64, f64)>,
    /// For the x and the y axis: places from 0 to 1, and their labels.
    pub ticks: [Vec<(f64, String)>; 2],
    /// Whether both axes are logarithmic.
    pub logarithmic: bool,
}

impl Plot {
    /// Each point is a generation and a population. Logarithmic axes have no place for 0, so it is drawn at 1.
    pub fn new(points: &[(BigUint, BigUint)], logarithmic: bool) -> Self {
        let (xs, ys): (Vec<&BigUint>, Vec<&BigUint>) = points.iter().map(|(x, y)| (x, y)).unzip();
        let axis = if logarithmic { logarithmic_axis } else { linear_axis };
        let ((xs, x_ticks), (ys, y_ticks)) = (axis(&xs), axis(&ys));
        Self { points: xs.into_iter().zip(ys).collect(), ticks: [x_ticks, y_ticks], logarithmic }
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
