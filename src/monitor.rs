//! What other threads can see of a universe, and ask of it, while it works.

use crate::error::{Error, Fault, Halt};
use num_bigint::BigUint;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// A handle to stop a universe's work, or watch its progress, from another thread.
#[derive(Clone, Debug)]
pub struct Monitor(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    stop: AtomicBool,
    limit: usize,
    used: AtomicUsize,
    collections: AtomicU64,
    generation: Mutex<BigUint>,
}

impl Monitor {
    pub(crate) fn new(limit: usize) -> Self {
        Self(Arc::new(Shared { limit, ..Shared::default() }))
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
        self.0.stop.load(Relaxed)
    }

    /// The latest exact generation.
    pub fn generation(&self) -> BigUint {
        self.0.generation.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The bytes in use, out of [`Options::memory`](crate::Options::memory).
    pub fn memory(&self) -> usize {
        self.0.used.load(Relaxed)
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
            Fault::Halt(Halt::Full) => Error::OutOfMemory { limit: self.limit() },
            Fault::Halt(Halt::Stopped | Halt::Spent) => Error::Stopped,
        }
    }

    pub(crate) fn limit(&self) -> usize {
        self.0.limit
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn report_generation(&self, generation: &BigUint) {
        self.0.generation.lock().unwrap_or_else(PoisonError::into_inner).clone_from(generation);
    }

    pub(crate) fn report_collection(&self) {
        self.0.collections.fetch_add(1, Relaxed);
    }

    /// A claim on the memory limit, of no bytes yet.
    pub(crate) fn lease(&self) -> Lease {
        Lease { monitor: self.clone(), bytes: 0 }
    }
}

/// A share of the memory limit, given back on drop. Whatever grows with the size of a pattern
/// holds one, and enlarges it *before* allocating.
#[derive(Debug)]
pub(crate) struct Lease {
    monitor: Monitor,
    bytes: usize,
}

impl Lease {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// Shrinking never fails.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Halt> {
        let shared = &self.monitor.0;
        let resized = |used: usize| (used - self.bytes).checked_add(bytes).filter(|&used| used <= shared.limit);
        shared.used.fetch_update(Relaxed, Relaxed, resized).map_err(|_| Halt::Full)?;
        self.bytes = bytes;
        Ok(())
    }

    /// Makes room in `vector`, which this lease alone pays for, for `extra` more items.
    #[inline]
    pub fn reserve<T>(&mut self, vector: &mut Vec<T>, extra: usize) -> Result<(), Halt> {
        if vector.capacity() - vector.len() < extra {
            let capacity = (vector.len() + extra).max(vector.capacity() / 2 * 3);
            // While it moves, the old and the new array both exist.
            self.resize((vector.capacity() + capacity).saturating_mul(size_of::<T>()))?;
            vector.try_reserve_exact(capacity - vector.len()).map_err(|_| Halt::Full)?;
            self.resize(capacity * size_of::<T>())?;
        }
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.monitor.0.used.fetch_sub(self.bytes, Relaxed);
    }
}
