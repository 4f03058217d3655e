//! A first, cheap look at how a population changes. It proves nothing, and only guides the effort.

use super::trial::{Trial, unless_spent};
use crate::base::error::Error;
use crate::space::Pattern;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The look gets one in so many parts of a trial's work.
const SHARE: u64 = 8;
/// An exponent is reported over so many populations, and judged by so many.
const REPORTED: usize = 6;
const JUDGED: usize = 3;
/// A population grows if it goes as a higher power of the time than this.
const GROWING: f64 = 0.2;
/// Chaos that spreads goes as a higher power of the time than this.
const EXPLOSIVE: f64 = 1.4;
/// It shows that within this many doublings.
const EARLY_DOUBLINGS: usize = 13;
/// An engine that is only getting started may grow as steeply, but not to this many cells.
const EXPLODED_CELLS: u32 = 5000;

pub(super) struct Trend {
    /// The population after 1, 2, 4 and so on generations.
    populations: Vec<BigUint>,
    /// The width and the height together, at those times.
    girths: Vec<BigUint>,
    /// The pattern at the last of them.
    pub last: Pattern,
    /// Whether the work ran out before the limit.
    pub is_costly: bool,
}

impl Trend {
    pub fn of(trial: &mut Trial, start: &Pattern, limit: u64) -> Result<Self, Error> {
        let mut trial = trial.aside(SHARE);
        let mut trend = Self { populations: Vec::new(), girths: Vec::new(), last: start.clone(), is_costly: false };
        for exponent in (0..u64::BITS).take_while(|&exponent| 1 << exponent <= limit) {
            let Some(later) = unless_spent(trial.step(&trend.last, 1u64 << exponent.saturating_sub(1)))? else {
                trend.is_costly = true;
                break;
            };
            trend.populations.push(trial.space.population(&later)?);
            trend.girths.push(trial.space.girth(&later));
            trend.last = later;
        }
        Ok(trend)
    }

    pub fn exponent(&self) -> Option<f64> {
        self.slope(REPORTED)
    }

    pub fn grows(&self) -> bool {
        self.slope(JUDGED).is_some_and(|slope| slope > GROWING)
    }

    pub fn spreads(&self) -> bool {
        matches!(&self.girths[..], [.., earlier, _, last] if last * 2u32 > earlier * 3u32)
    }

    /// Whether it grows, or at least rises as it spreads. A large engine takes long to outgrow itself.
    pub fn rises(&self) -> bool {
        let [.., a, b, c] = &self.populations[..] else { return false };
        self.grows() || (a < c && self.spreads()) || (a < b && b < c)
    }

    /// Whether it soon used up the work, by growing faster than an engine can.
    pub fn is_explosive(&self) -> bool {
        self.is_costly && self.is_steep_and_early()
    }

    /// Whether it is large and grows faster than an engine can, though it may yet have a law.
    pub fn outgrows_engines(&self) -> bool {
        let is_large = self.populations.last().is_some_and(|last| *last > EXPLODED_CELLS.into());
        self.is_steep_and_early() && (self.is_costly || is_large)
    }

    fn is_steep_and_early(&self) -> bool {
        self.populations.len() <= EARLY_DOUBLINGS && self.slope(JUDGED).is_some_and(|slope| slope > EXPLOSIVE)
    }

    /// The slope, by least squares, of the logarithms of the last so many populations.
    fn slope(&self, count: usize) -> Option<f64> {
        let last = &self.populations[self.populations.len().saturating_sub(count)..];
        let middle = (last.len() as f64 - 1.0) / 2.0;
        let (mut covariance, mut variance) = (0.0, 0.0);
        for (index, population) in last.iter().enumerate() {
            let offset = index as f64 - middle;
            covariance += offset * population.to_f64()?.log2();
            variance += offset * offset;
        }
        Some(covariance / variance).filter(|slope| slope.is_finite())
    }
}
