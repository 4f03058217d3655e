//! When bodies that move at different velocities come near each other.
//!
//! Each body stays within a box that moves uniformly, so two of them are near for at most one
//! interval of time, which a little arithmetic finds at any distance.

use super::ash::Body;
use super::orbit::{Cell, corners, influence};
use crate::error::Halt;
use crate::monitor::Monitor;
use hashbrown::HashSet;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// A shift and the generations that it takes, in lowest terms.
type Velocity = (Cell, i64);

/// A box that moves uniformly: for each axis, its first and last line at time 0.
#[derive(Clone)]
struct Track {
    velocity: Velocity,
    lines: [(BigInt, BigInt); 2],
}

impl Track {
    fn of(body: &Body) -> Self {
        let ((dx, dy), period) = (body.orbit.shift, body.orbit.phases.len() as i64);
        let (low, high) = corners(body.orbit.phases.iter().flatten().copied());
        // The phases move once a period, and so lag the uniform motion by up to one shift.
        let lines = |origin: &BigInt, low: i64, high: i64, shift: i64| {
            (origin + low - shift.max(0), origin + high - shift.min(0))
        };
        let common = dx.gcd(&dy).gcd(&period);
        Self {
            velocity: ((dx / common, dy / common), period / common),
            lines: [lines(&body.origin.0, low.0, high.0, dx), lines(&body.origin.1, low.1, high.1, dy)],
        }
    }

    fn including(mut self, other: &Self) -> Self {
        for (lines, other) in self.lines.iter_mut().zip(&other.lines) {
            *lines = ((&lines.0).min(&other.0).clone(), (&lines.1).max(&other.1).clone());
        }
        self
    }

    /// The times from `since` on at which the two boxes could share a neighbour. For equal
    /// velocities, that is always or never, and `since` stands for always.
    fn near(&self, other: &Self, since: &BigInt) -> Option<RangeInclusive<BigInt>> {
        let ((own_shift, own_period), (shift, period)) = (self.velocity, other.velocity);
        let speeds = [shift.0 * own_period - own_shift.0 * period, shift.1 * own_period - own_shift.1 * period];
        let (mut first, mut last) = (since.clone(), None::<BigInt>);
        for ((own, lines), speed) in self.lines.iter().zip(&other.lines).zip(speeds) {
            // Near while low <= speed * time <= high.
            let [low, high]: [BigInt; 2] =
                [&own.0 - &lines.1 - 2, &own.1 - &lines.0 + 2].map(|gap| gap * (own_period * period));
            if speed == 0 {
                if low.is_positive() || high.is_negative() {
                    return None;
                }
                continue;
            }
            let (from, to) = if speed > 0 { (low, high) } else { (high, low) };
            let to = to.div_floor(&speed.into());
            first = first.max(Integer::div_ceil(&from, &speed.into()));
            last = Some(last.map_or(to.clone(), |last| last.min(to)));
        }
        let last = last.unwrap_or_else(|| since.clone());
        (first <= last).then_some(first..=last)
    }
}

/// Bodies sorted by velocity.
pub(super) struct Traffic<'a> {
    /// For each velocity, one track around them all, and each body's own.
    fleets: Vec<(Track, Vec<(Track, &'a Body)>)>,
    monitor: Monitor,
}

impl<'a> Traffic<'a> {
    pub fn new(bodies: &'a [Body], monitor: Monitor) -> Self {
        let mut fleets: BTreeMap<Velocity, Vec<(Track, &Body)>> = BTreeMap::new();
        for body in bodies {
            let track = Track::of(body);
            fleets.entry(track.velocity).or_default().push((track, body));
        }
        let around =
            |fleet: &[(Track, &Body)]| fleet.iter().fold(fleet[0].0.clone(), |all, (track, _)| all.including(track));
        Self { fleets: fleets.into_values().map(|fleet| (around(&fleet), fleet)).collect(), monitor }
    }

    /// Whether no two bodies will ever share a neighbour. It may deny that of ships that pass
    /// close by something without harm, but only until they have passed.
    pub fn is_clear(&self) -> Result<bool, Halt> {
        let mut clear = true;
        self.for_each_encounter(&BigInt::ZERO, |_| {
            clear = false;
            false
        })?;
        Ok(clear && self.convoys_are_clear()?)
    }

    /// Calls `visit`, for as long as it returns true, with each interval from `since` on in
    /// which two bodies of different velocities are near.
    pub fn for_each_encounter(
        &self,
        since: &BigInt,
        mut visit: impl FnMut(RangeInclusive<BigInt>) -> bool,
    ) -> Result<(), Halt> {
        for (index, first) in self.fleets.iter().enumerate() {
            for second in &self.fleets[..index] {
                let ((_, few), (around, many)) =
                    if first.1.len() < second.1.len() { (first, second) } else { (second, first) };
                for (track, _) in few.iter().filter(|(track, _)| track.near(around, since).is_some()) {
                    self.monitor.check()?;
                    if !many.iter().filter_map(|(other, _)| track.near(other, since)).all(&mut visit) {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// Ships of one velocity and period were seen apart in every phase when they were
    /// separated. Those of different periods have yet to be.
    fn convoys_are_clear(&self) -> Result<bool, Halt> {
        let period = |body: &Body| body.orbit.phases.len();
        for (_, fleet) in self.fleets.iter().filter(|(around, _)| around.velocity.0 != (0, 0)) {
            let least = fleet.iter().map(|(_, body)| period(body)).min().unwrap_or(0);
            for (track, long) in fleet.iter().filter(|(_, body)| period(body) > least) {
                self.monitor.check()?;
                let mut near = fleet.iter().filter(|(other, short)| {
                    period(short) < period(long) && track.near(other, &BigInt::ZERO).is_some()
                });
                if near.any(|(_, short)| {
                    (0..period(long).lcm(&period(short))).any(|time| touch(long, short, &time.into()))
                }) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// Whether two bodies that are near share a neighbour at a time.
fn touch(a: &Body, b: &Body, time: &BigInt) -> bool {
    let ((a_cells, a_origin), (b_cells, b_origin)) = (a.at(time), b.at(time));
    let [dx, dy] =
        [b_origin.0 - a_origin.0, b_origin.1 - a_origin.1].map(|offset| offset.to_i64().expect("they are near"));
    let around: HashSet<Cell> = a_cells.iter().flat_map(|&cell| influence(cell)).map(|(cell, _)| cell).collect();
    b_cells.iter().flat_map(|&(x, y)| influence((x + dx, y + dy))).any(|(cell, _)| around.contains(&cell))
}
