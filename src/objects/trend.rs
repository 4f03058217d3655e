//! Whether a pattern grows, judged from samples that are taken each time its age has doubled.
//!
//! This proves nothing. It only tells the analyses where their effort is worth spending.

use crate::base::geometry::abs_diff;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

#[derive(Default)]
pub(crate) struct Trend {
    pub population: Samples,
    /// The width and the height together.
    pub girth: Samples,
}

/// One measure of a pattern, the oldest sample first.
#[derive(Default)]
pub(crate) struct Samples(Vec<BigUint>);

impl Trend {
    pub fn add(&mut self, population: BigUint, girth: BigUint) {
        self.population.0.push(population);
        self.girth.0.push(girth);
    }
}

impl Samples {
    /// The latest samples, up to `count` of them.
    pub fn latest(&self, count: usize) -> &[BigUint] {
        &self.0[self.0.len().saturating_sub(count)..]
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn now(&self) -> &BigUint {
        static NOTHING: BigUint = BigUint::ZERO;
        self.0.last().unwrap_or(&NOTHING)
    }

    /// Whether it is now at least `percent` of what it was so many `doublings` ago.
    pub fn has_grown_to(&self, percent: u32, doublings: usize) -> bool {
        let before = self.0.len().checked_sub(doublings + 1).map(|index| &self.0[index]);
        !self.now().is_zero() && before.is_some_and(|before| self.now() * 100u32 >= before * percent)
    }

    /// Whether the last doubling has changed it by no more than one part in `parts`.
    pub fn is_steady(&self, parts: u32) -> bool {
        matches!(self.latest(2), [before, now] if abs_diff(before, now) <= now / parts)
    }

    /// Whether it still rises, after three rises of which each was half as large again as the one
    /// before. Whatever grows at least evenly does that.
    pub fn keeps_rising(&self) -> bool {
        let [a, b, c, d, now] = self.latest(5) else { return false };
        let rises = a < b && b < c && c < d && d < now;
        rises && (c - b) * 2u32 >= (b - a) * 3u32 && (d - c) * 2u32 >= (c - b) * 3u32
    }

    /// The power of the time that it goes as, by least squares over the latest `count` samples.
    pub fn exponent(&self, count: usize) -> Option<f64> {
        let latest = self.latest(count);
        let middle = (latest.len() as f64 - 1.0) / 2.0;
        let (mut covariance, mut variance) = (0.0, 0.0);
        for (index, sample) in latest.iter().enumerate() {
            let offset = index as f64 - middle;
            covariance += offset * sample.to_f64()?.log2();
            variance += offset * offset;
        }
        Some(covariance / variance).filter(|slope| slope.is_finite())
    }
}
