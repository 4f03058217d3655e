//! Whether the next stride runs under Hashlife or StreamLife.
//!
//! `auto` starts with Hashlife. When much of a stride's work went into opposing streams, it
//! gives StreamLife a trial: the next stride, on an allowance. Now and then it gives Hashlife a
//! trial in turn. A failed trial costs its allowance, and the next waits for much more work.

use crate::engine::options::Algorithm;
use crate::engine::tree::Held;

/// Strides with less work than this (some tens of milliseconds) are not worth a look.
const LEAST_WORK: u64 = 150_000;
/// StreamLife gets a trial if this share of the new nodes, in percent, are opposing streams.
/// Gemini, which StreamLife slows, reaches about 65.
const SURE_OPPOSING: usize = 80;
/// In a long step, which can make up for a failed trial, this share is enough.
const LEAST_OPPOSING: usize = 40;
/// A step is long if it has the work of this many strides like the last.
const LEAST_STRIDES: u64 = 30;

pub(super) struct Strategy {
    algorithm: Algorithm,
    /// The present as StreamLife's two layers, while that is what runs.
    pub layers: Option<[Held; 2]>,
    /// If the other algorithm is to have a trial: the bits and the work of the last stride.
    trial: Option<(u64, u64)>,
    work: u64,
    /// The total work before which there is no trial.
    next_trial: u64,
    /// Two layers did not fit in memory.
    cramped: bool,
}

impl Strategy {
    pub fn new(algorithm: Algorithm) -> Self {
        Self { algorithm, layers: None, trial: None, work: 0, next_trial: 0, cramped: false }
    }

    pub fn is_paired(&self) -> bool {
        self.layers.is_some()
    }

    /// Whether the next stride runs under StreamLife.
    pub fn wants_pairs(&self) -> bool {
        match self.algorithm {
            _ if self.cramped => false,
            Algorithm::Auto => self.is_paired() != self.trial.is_some(),
            fixed => fixed == Algorithm::StreamLife,
        }
    }

    /// The work allowed to a stride of `bits` bits, if it is a trial.
    pub fn allowance(&self, bits: u64) -> Option<u64> {
        let (last_bits, last_work) = self.trial?;
        let expected = if bits > last_bits { 2 * last_work } else { last_work };
        // StreamLife starts with nothing remembered, so it gets the benefit of the doubt.
        Some(if self.is_paired() { expected / 4 } else { expected * 2 })
    }

    /// Ends a trial that has failed; false if there was none.
    pub fn give_up_trial(&mut self) -> bool {
        self.next_trial = self.next_trial.max(if self.trial.is_some() { 8 * self.work } else { 0 });
        self.trial.take().is_some()
    }

    /// Goes back to one layer for lack of memory; false if that changes nothing.
    pub fn give_up_pairs(&mut self) -> bool {
        let wanted = self.wants_pairs();
        (self.layers, self.trial, self.cramped) = (None, None, self.cramped || wanted);
        wanted
    }

    /// Learns from a stride, with about `ahead` more like it still to go. `opposing` measures
    /// the share of its nodes that are opposing streams.
    pub fn completed(&mut self, bits: u64, work: u64, ahead: u64, opposing: impl FnOnce() -> usize) {
        self.work += work;
        let after_trial = self.give_up_trial();
        let due = self.algorithm == Algorithm::Auto
            && !self.cramped
            && !after_trial
            && bits > 6
            && work >= LEAST_WORK
            && self.work >= self.next_trial;
        let least =
            || if ahead.saturating_add(self.work / work) >= LEAST_STRIDES { LEAST_OPPOSING } else { SURE_OPPOSING };
        if due && (self.is_paired() || opposing() >= least()) {
            self.trial = Some((bits, work));
        }
    }
}
