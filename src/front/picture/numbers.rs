//! Numbers of any size, short enough for a label.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The base-10 logarithm of a number that is not zero, at any size.
pub(super) fn log10(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number >> dropped).to_f64().unwrap_or(1.0).log10() + dropped as f64 * std::f64::consts::LOG10_2
}

/// A number for people to read: `1,103`, or from 10^15 on `1.667e99`.
pub fn brief(number: &BigUint) -> String {
    let Some(small) = number.to_u64().filter(|&small| small < 10u64.pow(15)) else { return scientific(log10(number)) };
    let digits = small.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// The number with this logarithm, to four figures.
fn scientific(log: f64) -> String {
    // The nudge rounds 9.9996 up to the next power, as the four figures would.
    let exponent = (log + 2.2e-5).floor();
    let mantissa = format!("{:.3}", 10f64.powf(log - exponent));
    format!("{}e{exponent}", mantissa.trim_end_matches('0').trim_end_matches('.'))
}
