//! How much a look at a run is worth, judging by its population and its size at earlier looks.
//!
//! Nothing here is proof. It only keeps failed attempts at one cheap: chaos and growth get little
//! or nothing, and a pattern that stays as it was gets more the longer it has done so.

use crate::base::geometry::abs_diff;
use crate::objects::ash::Effort;
use num_bigint::BigUint;

/// A pattern of up to this many cells is always worth a brief attempt.
const SMALL: u32 = 20_000;
/// A larger one is worth it once its population changes by less than one in this many.
const STEADY: u32 = 32;
/// Periods up to this are sought at every attempt, and one more for each so many generations run.
const PERIODS: (u64, u64) = (Effort::BRIEF, 64);
/// A confined pattern gets a full attempt once its cells times its generations come to this. It is
/// costly, so the next waits until the run is so many times as long.
const FULL: (u32, u64) = (500_000, 32);
/// The last attempt seeks periods up to at least this.
const LAST_PERIODS: u64 = 512;
/// The whole pattern's period is not sought before this, as taking it apart finds short ones.
const FIRST_PERIOD_SEARCH: u64 = 512;
/// A width and height that together grow by no more than this have stayed as they were.
const SLACK: u32 = 8;

pub(super) struct Looks {
    /// The most generations of the run, which also bound the effort of each attempt.
    limit: u64,
    populations: Vec<BigUint>,
    girths: Vec<BigUint>,
    /// The generations before which there is no full attempt.
    next_full: u64,
}

pub(super) struct Plan {
    pub take_apart: Option<Effort>,
    pub seek_period: bool,
}

impl Looks {
    /// For a run of at most `limit` generations.
    pub fn within(limit: &BigUint) -> Self {
        Self { limit: limit.try_into().unwrap_or(u64::MAX), populations: Vec::new(), girths: Vec::new(), next_full: 0 }
    }

    /// Whether, with no earlier look to go by, the plan needs to know if the pattern is erratic.
    pub fn wants_pulse(&self, population: &BigUint) -> bool {
        self.populations.is_empty() && *population > SMALL.into()
    }

    /// What to try after `elapsed` generations. `girth` is the width and the height together.
    pub fn plan(&mut self, population: BigUint, girth: BigUint, elapsed: u64, is_erratic: bool, is_last: bool) -> Plan {
        let is_small = population <= SMALL.into();
        let is_steady =
            self.populations.last().map_or(!is_erratic, |last| abs_diff(last, &population) <= &population / STEADY);
        let is_confined = self.girths.iter().max().is_some_and(|widest| girth <= widest + SLACK);
        let is_growing = keeps_rising(&self.populations, &population);
        let is_spreading = keeps_rising(&self.girths, &girth);

        let periods = (PERIODS.0 + elapsed / PERIODS.1).max(if is_last { LAST_PERIODS } else { 0 });
        let is_full = is_confined && (is_last || (elapsed >= self.next_full && &population * elapsed >= FULL.0.into()));
        let effort = if is_full && (is_steady || is_small) {
            self.next_full = elapsed.saturating_mul(FULL.1);
            Effort::for_confined(&population)
        } else {
            Effort::for_periods(periods.min(4 * LAST_PERIODS), &population)
        };
        let effort = effort.within(if is_last { elapsed } else { self.limit });
        let is_worth_it = if is_last { is_small || !is_growing } else { !is_growing && (is_small || is_steady) };
        let seek_period = if is_last { !is_spreading } else { is_confined && elapsed >= FIRST_PERIOD_SEARCH };

        for (record, value) in [(&mut self.populations, population), (&mut self.girths, girth)] {
            record.drain(..record.len().saturating_sub(3));
            record.push(value);
        }
        Plan { take_apart: is_worth_it.then_some(effort), seek_period }
    }
}

/// Whether a measure has risen by half as much again at each earlier look, as it does if it grows
/// at least evenly, and has not stopped rising.
fn keeps_rising(earlier: &[BigUint], now: &BigUint) -> bool {
    let [a, b, c, d] = earlier else { return false };
    let rises = a < b && b < c && c < d && d < now;
    rises && (c - b) * 2u32 >= (b - a) * 3u32 && (d - c) * 2u32 >= (c - b) * 3u32
}
