//! What a run has cost up to each generation, so that runs with different strides can be compared.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A number of generations as its binary logarithm, which fits however long the run is.
pub(super) fn doublings(generations: &BigUint) -> f64 {
    let dropped = generations.bits().saturating_sub(64);
    (generations >> dropped).to_f64().unwrap_or(0.0).log2() + dropped as f64
}

#[derive(Default)]
pub(super) struct Ledger {
    /// The [`doublings`] at the end of each stride, and all the work up to there.
    entries: Vec<(f64, f64)>,
    /// That includes strides which were given up.
    pub work: u64,
}

impl Ledger {
    pub fn note_arrival(&mut self, generations: &BigUint) {
        self.entries.push((doublings(generations), self.work.max(1) as f64));
    }

    /// The doublings that it covers, if any.
    pub fn end(&self) -> Option<f64> {
        self.entries.last().map(|&(doublings, _)| doublings)
    }

    /// Between two entries, work is taken to grow as some power of the generations.
    pub fn work_until(&self, doublings: f64) -> f64 {
        let next = self.entries.partition_point(|&(at, _)| at < doublings);
        match (self.entries[..next].last(), self.entries.get(next)) {
            (Some(&(from, less)), Some(&(to, more))) => less * (more / less).powf((doublings - from) / (to - from)),
            (None, Some(&(first, work))) => work * (doublings - first).exp2(),
            (Some(&(_, work)), None) => work,
            (None, None) => 0.0,
        }
    }

    /// The work of the `span` doublings before `end`.
    pub fn work_before(&self, end: f64, span: f64) -> f64 {
        (self.work_until(end) - self.work_until(end - span)).max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_law_is_followed_between_entries() {
        let mut ledger = Ledger::default();
        for generations in [4u64, 16, 64] {
            ledger.work = generations.pow(3);
            ledger.note_arrival(&generations.into());
        }
        assert_eq!([3.0, 5.0].map(|doublings| ledger.work_until(doublings).round()), [512.0, 32768.0]);
    }
}
