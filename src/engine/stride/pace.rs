//! How a long step is cut into strides, so that there is always an exact generation to stop at.
//!
//! Strides double, which keeps Hashlife's exponential speed and loses at most about half of the
//! work to a stop. They grow faster while they cost next to nothing, and stop growing while
//! twice the stride just takes twice as long, since waiting longer then gains nothing. From then
//! on they shrink if they get too dear for the pauses that the run must make.

use num_bigint::BigUint;
use num_traits::One;
use std::cmp::max_by_key;
use std::time::Duration;

/// The first stride is 2^8 generations. Shorter ones would each cost a pass over the whole tree for
/// little progress.
pub(super) const FIRST_EXPONENT: u64 = 8;
/// After strides have been held to one length this many times, a longer one is tried.
const HELD_STRIDES: u32 = 16;
/// If twice the stride takes this many times as long, doubling it has gained nothing.
const LINEAR_SLOWDOWN: f32 = 1.6;
/// The work of any stride, even one in which nothing new happens.
const STRIDE_WORK: u64 = 2000;
/// Such a stride also does this much for each level that it adds, or that lies above its own.
const LEVEL_WORK: u64 = 200;
/// A leap is given up once it has done this many times the work of such a stride.
const LEAP_STAKE: u64 = 4;

/// How long strides may take.
pub(super) struct StrideTimes {
    /// Longer ones would lose much to a stop.
    pub wanted: Duration,
    /// Longer ones would make a pause late.
    pub allowed: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Gait {
    /// The exponent last grew by this much.
    Growing { leap: u64 },
    /// Longer strides would take too long. So many more are taken before one is tried.
    HeldForTime { strides: u32 },
    /// Longer strides did not fit in memory, so even quick ones are held.
    HeldForMemory { strides: u32 },
}

#[derive(Debug)]
pub(super) struct Pace {
    /// A stride ends at the next multiple of 2^this generations into the step.
    exponent: u64,
    gait: Gait,
    /// The bits in the length of the last stride, and its time.
    last: (u64, Duration),
    /// The same for the slowest stride of this step, even if the end of the step cut it short.
    slowest: (u64, Duration),
}

impl Default for Pace {
    fn default() -> Self {
        let (last, slowest) = Default::default();
        Self { exponent: FIRST_EXPONENT, gait: Gait::Growing { leap: 1 }, last, slowest }
    }
}

impl Pace {
    /// Strides end at multiples of 2^this.
    pub fn exponent(&self) -> u64 {
        self.exponent
    }

    /// The generations of the next stride, `done` generations into a step.
    pub fn stride(&self, done: &BigUint) -> BigUint {
        (((done >> self.exponent) + BigUint::one()) << self.exponent) - done
    }

    /// A step goes on at the pace of the one before. But a stop must not lose all of it, so its
    /// first stride is shortened to take about this `time` at most.
    pub fn begin_step(&mut self, time: Duration) {
        let (bits, took) = std::mem::take(&mut self.slowest);
        if took > time {
            self.exponent = self.exponent.min((bits - 1).saturating_sub(halvings_to_fit(took, time)));
            self.last = Default::default();
        }
    }

    /// Notes how long a stride of `bits` bits took, whether or not it was the one planned.
    pub fn note_time(&mut self, bits: u64, took: Duration) {
        self.slowest = max_by_key(self.slowest, (bits, took), |&(_, took)| took);
    }

    fn leap(&self) -> u64 {
        match self.gait {
            Gait::Growing { leap } => leap,
            Gait::HeldForTime { .. } | Gait::HeldForMemory { .. } => 1,
        }
    }

    /// The work that a stride on a tree of `level` takes even if nothing new happens.
    fn overhead(&self, level: u32) -> u64 {
        let levels_above = u64::from(level).saturating_sub(self.exponent);
        STRIDE_WORK + LEVEL_WORK * (self.leap() + levels_above)
    }

    /// A leap is a gamble, to be given up after this much work.
    pub fn allowance(&self, level: u32) -> Option<u64> {
        (self.leap() > 1).then(|| LEAP_STAKE * self.overhead(level))
    }

    /// Learns from a whole stride of `bits` bits, and chooses the length of the next.
    pub fn completed(&mut self, bits: u64, level: u32, work: u64, took: Duration, times: StrideTimes) {
        let is_level = self.is_level_with_last(took);
        let (last_bits, _) = std::mem::replace(&mut self.last, (bits, took));
        let was_longer = bits > last_bits;
        let is_growing = matches!(self.gait, Gait::Growing { .. });
        let target = times.wanted.min(times.allowed);

        let halvings_for_pauses = halvings_to_fit(took, times.allowed);
        if !is_growing && halvings_for_pauses > 0 {
            return self.hold(bits, halvings_for_pauses);
        }
        let gained_nothing = was_longer && !is_level;
        if gained_nothing && took > target {
            // One slow stride may be chance, so it earns one halving at most.
            return self.hold(bits, halvings_to_fit(took, target).min(1));
        }
        let has_yet_to_try_new_length = is_growing && !was_longer;
        if has_yet_to_try_new_length && took > times.allowed {
            return;
        }
        match &mut self.gait {
            Gait::HeldForTime { strides: left @ 1.. } if took > target / 4 => *left -= 1,
            Gait::HeldForMemory { strides: left @ 1.. } => *left -= 1,
            _ => self.grow(work < self.overhead(level)),
        }
    }

    /// Keeps to strides of `bits` bits, halved so many times.
    fn hold(&mut self, bits: u64, halvings: u64) {
        self.exponent = (bits - 1).saturating_sub(halvings);
        self.gait = Gait::HeldForTime { strides: HELD_STRIDES };
    }

    fn grow(&mut self, was_free: bool) {
        let leap = match self.gait {
            Gait::Growing { leap } if was_free => 2 * leap,
            _ => 1,
        };
        self.exponent = (self.exponent + leap).min(crate::base::limits::BITS);
        self.gait = Gait::Growing { leap };
    }

    /// Whether a stride that `took` so long was not much slower than the last.
    pub fn is_level_with_last(&self, took: Duration) -> bool {
        took <= self.last.1.mul_f32(LINEAR_SLOWDOWN)
    }

    /// Doubles the next stride so many more times, if strides are growing.
    pub fn hasten(&mut self, doublings: u64) {
        if let Gait::Growing { .. } = self.gait {
            self.exponent += doublings;
        }
    }

    /// The gamble of a leap failed.
    pub fn overreached(&mut self) {
        self.exponent = self.exponent.saturating_sub(self.leap() - 1);
        self.gait = Gait::Growing { leap: 1 };
    }

    /// A stride of `bits` bits did not fit in memory. False if none can be shorter.
    pub fn shorten(&mut self, bits: u64) -> bool {
        let halvings = 1 + bits / 8;
        self.exponent = (bits - 1).saturating_sub(halvings);
        self.gait = Gait::HeldForMemory { strides: HELD_STRIDES };
        bits > 1
    }
}

/// How often a stride that `took` so long must be halved to take less than twice the `time`.
fn halvings_to_fit(took: Duration, time: Duration) -> u64 {
    (took.as_nanos() / time.as_nanos().max(1)).max(1).ilog2().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_traits::ToPrimitive;

    #[test]
    fn a_step_after_a_slow_one_begins_with_a_short_stride() {
        let mut pace = Pace { exponent: 33, ..Pace::default() };
        pace.note_time(33, Duration::from_secs(16));
        pace.begin_step(Duration::from_secs(1));
        assert_eq!(pace.stride(&BigUint::ZERO), BigUint::one() << 28);
    }

    /// The time of a stride is modelled: a generation costs the area of a disc that grows.
    #[test]
    fn strides_that_grow_dearer_are_shortened() {
        let (mut pace, mut done, target) = (Pace::default(), BigUint::ZERO, Duration::from_millis(500));
        let mut times = Vec::new();
        while done < 30_000u32.into() {
            let stride = pace.stride(&done);
            let [from, to] = [done.clone(), &done + &stride].map(|at| at.to_f64().unwrap().powi(3) * 1e-11);
            times.push(Duration::from_secs_f64(to - from));
            pace.completed(
                stride.bits(),
                20,
                u64::MAX,
                times[times.len() - 1],
                StrideTimes { wanted: Duration::MAX, allowed: target },
            );
            done += stride;
        }
        assert!(times[10..].iter().all(|&took| took < 5 * target), "{times:?}");
    }
}
