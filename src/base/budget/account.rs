//! The memory limit, how much of it is taken, and whose fault it is when memory runs short.

use super::machine;
use crate::base::error::{Error, Halt};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[derive(Debug)]
pub(super) struct Budget {
    limit: AtomicUsize,
    used: AtomicUsize,
    /// From this limit on, the process's rlimits leave so little more that raising it would not help.
    near_ceiling: usize,
    /// The latest shortage was the system's refusal of memory within the limit.
    refused: AtomicBool,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        let near_ceiling = machine::memory_ceiling().map_or(usize::MAX, |ceiling| ceiling - ceiling / 8);
        Self { limit: limit.into(), used: 0.into(), near_ceiling, refused: false.into() }
    }

    #[inline]
    pub fn limit(&self) -> usize {
        self.limit.load(Relaxed)
    }

    /// Changes the limit, if what is used fits in it. Nothing may be at work meanwhile.
    pub fn set_limit(&self, limit: usize) -> bool {
        let fits = self.used() <= limit;
        if fits {
            self.limit.store(limit, Relaxed);
        }
        fits
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// Changes a share of `old` bytes into one of `new`, if that fits.
    pub fn exchange(&self, old: usize, new: usize) -> Result<(), Halt> {
        let exchanged = |used: usize| (used - old).checked_add(new).filter(|&used| used <= self.limit());
        if self.used.fetch_update(Relaxed, Relaxed, exchanged).is_err() {
            self.refused.store(false, Relaxed);
            return Err(Halt::Full);
        }
        Ok(())
    }

    pub fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    pub fn note_refusal(&self) {
        self.refused.store(true, Relaxed);
    }

    /// The error for the latest shortage.
    pub fn shortage(&self) -> Error {
        if self.refused.swap(false, Relaxed) || self.limit() >= self.near_ceiling {
            Error::MemoryRefused
        } else {
            Error::OutOfMemory { limit: self.limit() }
        }
    }
}
