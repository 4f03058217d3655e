//! Paying for memory before it is allocated.

use super::Monitor;
use crate::base::error::Halt;

/// A share of the memory limit, given back on drop. Whatever grows with the size of a pattern
/// holds one, and enlarges it *before* allocating.
#[derive(Debug)]
pub(crate) struct Lease {
    monitor: Monitor,
    bytes: usize,
}

impl Lease {
    pub(super) fn new(monitor: Monitor) -> Self {
        Self { monitor, bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// Shrinking never fails.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Halt> {
        self.monitor.0.budget.exchange(self.bytes, bytes)?;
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
            vector.try_reserve_exact(capacity - vector.len()).map_err(|_| self.monitor.refusal())?;
            self.resize(capacity * size_of::<T>())?;
        }
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.monitor.0.budget.give_back(self.bytes);
    }
}
