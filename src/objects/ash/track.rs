//! Boxes that move evenly. Two of them are near for at most one interval of time, which a little
//! arithmetic finds at any distance.

use super::cells::{Area, Cell};
use super::frame::Frame;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;
use std::ops::RangeInclusive;

/// A shift and the generations that it takes.
pub(crate) type Velocity = (Cell, i64);

#[derive(Clone)]
pub(super) struct Track {
    velocity: Velocity,
    /// For each axis, its first and last line at time 0, with a margin of the rule's reach.
    lines: [(BigInt, BigInt); 2],
}

/// How fast `other` moves as seen from `own`, in cells for each `own.1 * other.1` generations.
pub(super) fn relative((own_shift, own_period): Velocity, (shift, period): Velocity) -> Cell {
    shift * own_period - own_shift * period
}

impl Track {
    /// The `area` has that margin.
    pub fn new(area: Area, velocity: Velocity, frame: &Frame) -> Self {
        let (low, high) = (frame.place(area.low), frame.place(area.high));
        Self { velocity, lines: [(low.0, high.0), (low.1, high.1)] }
    }

    /// The times from `since` to `until` at which two tracks of different velocities overlap.
    pub fn near(&self, other: &Self, since: &BigInt, until: Option<&BigInt>) -> Option<RangeInclusive<BigInt>> {
        let (speeds, unit) = (relative(self.velocity, other.velocity), self.velocity.1 * other.velocity.1);
        let (mut first, mut last) = (since.clone(), until.cloned());
        for ((own, lines), speed) in self.lines.iter().zip(&other.lines).zip([speeds.x, speeds.y]) {
            // They overlap along this axis while low <= speed * time <= high.
            let [low, high]: [BigInt; 2] = [&own.0 - &lines.1, &own.1 - &lines.0].map(|gap| gap * unit);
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
        last.filter(|last| first <= *last).map(|last| first..=last)
    }

    /// The lines along `direction` that it covers. Tracks that move in that direction relative to
    /// each other can meet only if they share one.
    pub fn lanes(&self, direction: Cell) -> (BigInt, BigInt) {
        let scaled = |(low, high): &(BigInt, BigInt), factor: i64| {
            if factor >= 0 { (low * factor, high * factor) } else { (high * factor, low * factor) }
        };
        let (across, down) = (scaled(&self.lines[0], direction.y), scaled(&self.lines[1], -direction.x));
        (across.0 + down.0, across.1 + down.1)
    }
}
