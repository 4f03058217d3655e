//! How a long step is cut into strides, so that there is always an exact generation to stop at.
//!
//! Strides double, which keeps Hashlife's exponential speed and loses at most about half of the
//! work to a stop. They grow faster while they cost next to nothing, and stop growing while
//! twice the stride just takes twice as long, since waiting longer then gains nothing.

use num_bigint::BigUint;
use num_traits::One;
use std::time::Duration;

/// The first stride is 2^this generations. Shorter ones would each cost a pass over the whole
/// tree for little progress.
const FIRST: u64 = 8;
/// After strides have been held back this many times, a longer one is tried.
const PATIENCE: u32 = 16;

#[derive(Debug)]
pub(super) struct Pace {
    /// A stride ends at the next multiple of 2^this generations into the step.
    exponent: u64,
    /// How much the exponent last grew.
    leap: u64,
    /// Strides to take before the exponent grows again.
    hold: u32,
    /// The last stride's exponent (by its length) and time.
    last: (u64, Duration),
}

impl Default for Pace {
    fn default() -> Self {
        Self { exponent: FIRST, leap: 1, hold: 0, last: (0, Duration::ZERO) }
    }
}

impl Pace {
    /// The generations of the next stride, `done` generations into a step.
    pub fn stride(&self, done: &BigUint) -> BigUint {
        (((done >> self.exponent) + BigUint::one()) << self.exponent) - done
    }

    /// The work that a stride on a tree of `level` takes even if nothing new happens.
    fn overhead(&self, level: u32) -> u64 {
        2000 + 200 * (self.leap + u64::from(level).saturating_sub(self.exponent))
    }

    /// A leap is a gamble, to be given up after this much work.
    pub fn allowance(&self, level: u32) -> Option<u64> {
        (self.leap > 1).then(|| 4 * self.overhead(level))
    }

    /// Learns from a whole stride of `bits` bits. Strides should take about `target` at most.
    pub fn completed(&mut self, bits: u64, level: u32, work: u64, took: Duration, target: Duration) {
        let (last_bits, last_took) = std::mem::replace(&mut self.last, (bits, took));
        let linear = bits > last_bits && took > last_took.mul_f32(1.6);
        if linear && took > target {
            // Keep to a stride as long as this one, or half as long if it took far too long.
            self.exponent = (bits - 1).saturating_sub(u64::from(took > 2 * target));
            (self.leap, self.hold) = (1, PATIENCE);
        } else if self.hold > 0 && (took > target / 4 || self.leap == 0) {
            self.hold -= 1;
        } else {
            self.leap = if work < self.overhead(level) { (2 * self.leap).max(1) } else { 1 };
            (self.exponent, self.hold) = ((self.exponent + self.leap).min(crate::limits::BITS), 0);
        }
    }

    /// The gamble of a leap failed.
    pub fn overreached(&mut self) {
        self.exponent = self.exponent.saturating_sub(self.leap - 1);
        self.leap = 1;
    }

    /// A stride of `bits` bits did not fit in memory. False if none can be shorter.
    pub fn shorten(&mut self, bits: u64) -> bool {
        self.exponent = (bits - 1).saturating_sub(1 + bits / 8);
        // A leap of 0 holds the stride even if it turns out to be quick.
        (self.leap, self.hold) = (0, PATIENCE);
        bits > 1
    }
}
