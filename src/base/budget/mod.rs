//! What other threads can see of a universe, and ask of it, while it works.

mod account;
mod lease;
pub(crate) mod machine;

pub(crate) use lease::Lease;

use crate::base::error::{Error, Fault, Halt};
use account::Budget;
use num_bigint::BigUint;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A handle to stop a universe's work, or watch its progress, from another thread.
#[derive(Clone, Debug)]
pub struct Monitor(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    stop: AtomicBool,
    budget: Budget,
    collections: AtomicU64,
    generation: Mutex<BigUint>,
    soups: Mutex<Option<(u64, u64)>>,
    activity: Mutex<Option<String>>,
    /// Whose stops it heeds beside its own, and after how many collections it stops itself.
    master: OnceLock<(Monitor, u64)>,
}

impl Monitor {
    pub(crate) fn new(limit: usize) -> Self {
        Self(Arc::new(Shared {
            stop: AtomicBool::new(false),
            budget: Budget::new(limit),
            collections: AtomicU64::new(0),
            generation: Mutex::default(),
            soups: Mutex::default(),
            activity: Mutex::default(),
            master: OnceLock::new(),
        }))
    }

    /// Makes operations end with [`Error::Stopped`](crate::Error::Stopped), until
    /// [`resume`](Self::resume).
    pub fn stop(&self) {
        self.0.stop.store(true, Relaxed);
    }

    /// Withdraws a stop.
    pub fn resume(&self) {
        self.0.stop.store(false, Relaxed);
    }

    /// Whether a stop has been asked for, and not withdrawn.
    pub fn is_stopped(&self) -> bool {
        self.0.stop.load(Relaxed) || self.0.master.get().is_some_and(|(master, _)| master.0.stop.load(Relaxed))
    }

    /// The latest exact generation.
    pub fn generation(&self) -> BigUint {
        self.0.generation.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// While a [search](crate::Space::search) runs: how many soups it has counted, and of how many.
    pub fn soups(&self) -> Option<(u64, u64)> {
        *self.0.soups.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How far some work has come that is measured neither in generations nor in a known number of soups.
    pub fn activity(&self) -> Option<String> {
        self.0.activity.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The bytes in use, out of [`Options::memory`](crate::Options::memory).
    pub fn memory(&self) -> usize {
        self.0.budget.used()
    }

    /// How many times unused nodes have been collected.
    pub fn collections(&self) -> u64 {
        self.0.collections.load(Relaxed)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Halt> {
        if self.is_stopped() { Err(Halt::Stopped) } else { Ok(()) }
    }

    /// The public form of a fault that nothing could cure.
    pub(crate) fn explain(&self, fault: impl Into<Fault>) -> Error {
        match fault.into() {
            Fault::Error(error) => error,
            Fault::Halt(Halt::Full) => self.0.budget.shortage(),
            Fault::Halt(Halt::Stopped | Halt::Spent) => Error::Stopped,
        }
    }

    /// The halt for memory that the system would not give. Making room may cure it like any other.
    #[cold]
    pub(crate) fn refusal(&self) -> Halt {
        self.0.budget.note_refusal();
        Halt::Full
    }

    #[inline]
    pub(crate) fn limit(&self) -> usize {
        self.0.budget.limit()
    }

    /// Changes the limit; false if more than that is in use.
    pub(crate) fn set_limit(&self, limit: usize) -> bool {
        self.0.budget.set_limit(limit)
    }

    /// The bytes of the limit that are not in use.
    pub(crate) fn spare(&self) -> usize {
        self.limit().saturating_sub(self.memory())
    }

    /// From now on it stops when `master` does, and for good after so many collections.
    pub(crate) fn serve(&self, master: &Self, collections: u64) {
        _ = self.0.master.set((master.clone(), collections));
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn report_generation(&self, generation: &BigUint) {
        self.0.generation.lock().unwrap_or_else(PoisonError::into_inner).clone_from(generation);
    }

    pub(crate) fn report_collection(&self) {
        let collections = self.0.collections.fetch_add(1, Relaxed) + 1;
        if self.0.master.get().is_some_and(|&(_, allowed)| collections >= allowed) {
            self.stop();
        }
    }

    pub(crate) fn report_soups(&self, progress: Option<(u64, u64)>) {
        *self.0.soups.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }

    /// A way to tell of an [activity](Self::activity), which ends when that is dropped.
    pub(crate) fn begin_activity(&self) -> Activity {
        Activity(self.clone())
    }

    /// A claim on the memory limit, of no bytes yet.
    pub(crate) fn lease(&self) -> Lease {
        Lease::new(self.clone())
    }
}

pub(crate) struct Activity(Monitor);

impl Activity {
    pub fn report(&self, progress: String) {
        *self.0.0.activity.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        *self.0.0.activity.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortage_is_blamed_on_whoever_caused_it() {
        let monitor = Monitor::new(usize::MAX);
        let refused = monitor.lease().reserve(&mut Vec::<u8>::new(), isize::MAX as usize).unwrap_err();
        assert!(matches!(monitor.explain(refused), Error::MemoryRefused));

        let monitor = Monitor::new(1000);
        let too_much = monitor.lease().reserve(&mut Vec::<u8>::new(), 1001).unwrap_err();
        assert!(matches!(monitor.explain(too_much), Error::OutOfMemory { limit: 1000 }));
    }
}
