//! The hash index of a table: open addressing, one word a slot.
//!
//! A slot holds a key's 32-bit hash above its position, or zero. A key's home is its hash
//! scaled to the number of slots, so any number will do, and growing reads no record and
//! writes nearly in order.

use super::region::{Region, prefetch};
use crate::error::Halt;
use crate::monitor::{Lease, Monitor};
use rayon::prelude::*;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(super) struct Index {
    slots: Region<AtomicU64>,
    _lease: Lease,
}

impl Index {
    pub fn empty(monitor: &Monitor) -> Self {
        Self { slots: Region::empty(), _lease: monitor.lease() }
    }

    pub fn new(monitor: &Monitor, len: usize) -> Result<Self, Halt> {
        let mut lease = monitor.lease();
        lease.resize(len * size_of::<u64>())?;
        Ok(Self { slots: Region::new(len)?, _lease: lease })
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        prefetch(self.slots.as_ptr().wrapping_add(slot));
    }

    #[inline]
    pub fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// The first slot from `slot` on that is free or has this hash, and the position it holds
    /// (0 if free). The table keeps some slots free.
    #[inline]
    pub fn seek(&self, mut slot: usize, hash: u32) -> (usize, u32) {
        loop {
            let word = self.slots[slot].load(Acquire);
            if word == 0 || (word >> 32) as u32 == hash {
                return (slot, word as u32);
            }
            slot = self.after(slot);
        }
    }

    /// Fills a slot that was just seen free; false if another thread was quicker.
    #[inline]
    pub fn fill(&self, slot: usize, hash: u32, position: u32, shared: bool) -> bool {
        let word = u64::from(hash) << 32 | u64::from(position);
        if shared {
            return self.slots[slot].compare_exchange(0, word, Release, Relaxed).is_ok();
        }
        self.slots[slot].store(word, Release);
        true
    }

    /// Adds a key that is known to be absent.
    #[inline]
    pub fn add(&self, hash: u32, position: u32, shared: bool) {
        let mut slot = self.home(hash);
        while self.slots[slot].load(Relaxed) != 0 || !self.fill(slot, hash, position, shared) {
            slot = self.after(slot);
        }
    }

    /// A copy with `len` slots. Within a thread pool, its threads share the work.
    pub fn resized(&self, monitor: &Monitor, len: usize) -> Result<Self, Halt> {
        const PART: usize = 1 << 15;
        let resized = Self::new(monitor, len)?;
        let copy = |part: &[AtomicU64], shared: bool| {
            for slots in part.chunks(256) {
                // Gathering the filled slots first spares a branch that cannot be predicted.
                let (mut words, mut count) = ([0; 256], 0);
                for word in slots.iter().map(|slot| slot.load(Relaxed)) {
                    words[count % 256] = word;
                    count += usize::from(word != 0);
                }
                words[..count].iter().for_each(|&word| resized.add((word >> 32) as u32, word as u32, shared));
            }
            monitor.check()
        };
        if self.len() > 2 * PART && rayon::current_thread_index().is_some() {
            self.slots.par_chunks(PART).try_for_each(|part| copy(part, true))?;
        } else {
            self.slots.chunks(PART).try_for_each(|part| copy(part, false))?;
        }
        Ok(resized)
    }
}
