//! A first, cheap run of a pattern, whose trend decides what is worth trying.

use super::trial::{Trial, unless_spent};
use crate::base::error::Error;
use crate::objects::trend::Trend;
use crate::space::Pattern;

/// The preview gets an eighth of a trial's work.
const WORK_PARTS: u64 = 8;
/// The exponent that users are told is fitted to this many populations.
const REPORTED_SAMPLES: usize = 6;
/// The exponent that guides the effort is fitted to this many.
const JUDGED_SAMPLES: usize = 3;
/// A population grows if it goes as a higher power of the time than this.
const GROWING_EXPONENT: f64 = 0.2;
/// Chaos that spreads goes as a higher power of the time than this.
const EXPLOSIVE_EXPONENT: f64 = 1.4;
/// Such chaos shows itself within this many doublings of its age.
const EARLY_DOUBLINGS: usize = 13;
/// An engine that is only getting started may grow as steeply, but not to this many cells.
const EXPLODED_CELLS: u32 = 5000;

pub(super) struct Preview {
    /// Sampled after 1, 2, 4 and so on generations.
    trend: Trend,
    /// The pattern at the last sample.
    pub last: Pattern,
    /// Whether the work ran out before the limit.
    pub is_costly: bool,
}

impl Preview {
    pub fn of(trial: &mut Trial, start: &Pattern, limit: u64) -> Result<Self, Error> {
        let mut trial = trial.aside(WORK_PARTS);
        let (mut trend, mut last) = (Trend::default(), start.clone());
        for exponent in (0..u64::BITS).take_while(|&exponent| 1 << exponent <= limit) {
            let Some(later) = unless_spent(trial.step(&last, 1u64 << exponent.saturating_sub(1)))? else {
                return Ok(Self { trend, last, is_costly: true });
            };
            trend.add(trial.space.population(&later)?, trial.space.girth(&later));
            last = later;
        }
        Ok(Self { trend, last, is_costly: false })
    }

    pub fn exponent(&self) -> Option<f64> {
        self.trend.population.exponent(REPORTED_SAMPLES)
    }

    pub fn grows(&self) -> bool {
        self.is_steeper_than(GROWING_EXPONENT)
    }

    pub fn spreads(&self) -> bool {
        self.trend.girth.has_grown_to(150, 2)
    }

    /// Whether it grows, or at least rises as it spreads. A large engine takes long to outgrow itself.
    pub fn rises(&self) -> bool {
        let [a, b, c] = self.trend.population.latest(3) else { return false };
        self.grows() || (a < c && self.spreads()) || (a < b && b < c)
    }

    /// Whether it soon used up the work, by growing faster than an engine can.
    pub fn is_explosive(&self) -> bool {
        self.is_costly && self.is_steep_and_early()
    }

    /// Whether it is large and grows faster than an engine can, though it may yet have a law.
    pub fn outgrows_engines(&self) -> bool {
        self.is_steep_and_early() && (self.is_costly || *self.trend.population.now() > EXPLODED_CELLS.into())
    }

    fn is_steep_and_early(&self) -> bool {
        self.trend.population.len() <= EARLY_DOUBLINGS && self.is_steeper_than(EXPLOSIVE_EXPONENT)
    }

    fn is_steeper_than(&self, exponent: f64) -> bool {
        self.trend.population.exponent(JUDGED_SAMPLES).is_some_and(|own| own > exponent)
    }
}
