//! The hash index of a table: open addressing, four bytes a slot.
//!
//! A slot is zero, or holds a record's position below as many bits of its hash as there is room
//! for. Those bits spare nearly every look at a wrong record. A key's home is its hash scaled to
//! the number of slots, so any number will do.

use super::region::{Region, prefetch};
use crate::error::Halt;
use crate::monitor::{Lease, Monitor};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(super) struct Index {
    slots: Region<AtomicU32>,
    lease: Lease,
}

impl Index {
    pub fn empty(monitor: &Monitor) -> Self {
        Self { slots: Region::empty(), lease: monitor.lease() }
    }

    /// Frees every slot, and makes them `len`. Growing in place keeps the pages that have been
    /// touched, as clearing one costs a tenth of touching a new one.
    pub fn renew(&mut self, len: usize) -> Result<(), Halt> {
        self.lease.resize(len * size_of::<u32>())?;
        self.slots.iter_mut().for_each(|slot| *slot.get_mut() = 0);
        self.slots.resize(len)
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn view(&self) -> Slots<'_> {
        // There are fewer records than slots, and fewer than 2^31.
        let position_bits = (usize::BITS - self.len().leading_zeros()).min(31);
        Slots { slots: &self.slots, tag_unit: 1 << position_bits }
    }
}

/// An index in a form that stays in registers.
#[derive(Clone, Copy)]
pub(super) struct Slots<'a> {
    slots: &'a [AtomicU32],
    /// The lowest bit of a slot that comes from the hash.
    tag_unit: u32,
}

impl Slots<'_> {
    #[inline]
    pub fn home(self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline]
    pub fn prefetch(self, slot: usize) {
        prefetch(self.slots.as_ptr().wrapping_add(slot));
    }

    /// The low bits of the hash, as the high ones choose the home. It is never zero, so that
    /// only a free slot is below `tag_unit`.
    #[inline]
    fn tag(self, hash: u32) -> u32 {
        hash.wrapping_mul(self.tag_unit).max(self.tag_unit)
    }

    /// The first slot from `slot` on that is free or may hold a key of this hash, and the
    /// position in it (0 if free). The table keeps some slots free.
    #[inline]
    pub fn seek(self, mut slot: usize, hash: u32) -> (usize, u32) {
        loop {
            let Some(word) = self.slots.get(slot).map(|word| word.load(Acquire)) else {
                slot = 0;
                continue;
            };
            // One branch for both cases. A false match costs only a look at a record.
            if word.min(word ^ self.tag(hash)) < self.tag_unit {
                return (slot, word & (self.tag_unit - 1));
            }
            slot += 1;
        }
    }

    /// Fills a slot that was just seen free; false if another thread was quicker.
    #[inline]
    pub fn fill(self, slot: usize, hash: u32, position: u32, shared: bool) -> bool {
        let word = self.tag(hash) | position;
        if shared {
            return self.slots[slot].compare_exchange(0, word, Release, Relaxed).is_ok();
        }
        self.slots[slot].store(word, Release);
        true
    }

    /// Adds a key that is known to be absent.
    #[inline]
    pub fn add(self, hash: u32, position: u32, shared: bool) {
        let mut slot = self.home(hash);
        while self.slots[slot].load(Relaxed) != 0 || !self.fill(slot, hash, position, shared) {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
    }
}
