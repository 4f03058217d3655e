//! The hash index of a table: open addressing, four bytes a slot.
//!
//! A slot is zero, or holds a record's position below as many bits of its hash as there is room
//! for. Those bits spare nearly every look at a wrong record. Slots are read a bucket at a time,
//! without a branch for each. A key's home is its hash scaled to the number of buckets, so any
//! number will do.

use super::bucket::{Baseline, Bucket, Reader, SLOTS};
use super::region::Region;
use crate::base::budget::{Lease, Monitor};
use crate::base::error::Halt;
use crate::engine::kernel::prefetch;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(super) struct Index {
    slots: Region<AtomicU32>,
    /// The lowest bit of a slot that comes from the hash.
    tag_unit: u32,
    lease: Lease,
}

impl Index {
    pub fn empty(monitor: &Monitor) -> Self {
        Self { slots: Region::empty(monitor.limit() / size_of::<u32>()), tag_unit: 1, lease: monitor.lease() }
    }

    /// Frees every slot, and makes them at least `len`. Growing in place keeps the pages that have been
    /// touched, as clearing one costs a tenth of touching a new one.
    pub fn renew(&mut self, len: usize) -> Result<(), Halt> {
        let len = len.next_multiple_of(SLOTS);
        self.lease.resize(len * size_of::<u32>())?;
        self.slots.iter_mut().for_each(|slot| *slot.get_mut() = 0);
        let before = self.slots.len();
        self.slots.resize(len).map_err(|_| self.lease.monitor().refusal())?;
        self.slots.expect_use(before * size_of::<u32>()..len * size_of::<u32>(), 0);
        // There are fewer records than slots, and fewer than 2^31.
        self.tag_unit = 1 << (usize::BITS - len.leading_zeros()).min(31);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// It must have slots.
    #[inline]
    pub fn view(&self) -> Slots<'_> {
        let buckets = self.slots.as_chunks().0;
        assert!(!buckets.is_empty(), "room was reserved");
        Slots { buckets, tag_unit: self.tag_unit }
    }
}

/// An index in a form that stays in registers.
#[derive(Clone, Copy)]
pub(super) struct Slots<'a> {
    /// At least one.
    buckets: &'a [Bucket],
    tag_unit: u32,
}

impl<'a> Slots<'a> {
    /// Starts at the key's home. The high bits of the hash choose that, and the low ones are its tag.
    #[inline(always)]
    pub fn probe(self, hash: u32) -> Probe<'a> {
        let number = ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize;
        Probe { slots: self, number, tag: hash.wrapping_mul(self.tag_unit) }
    }

    #[inline(always)]
    pub fn prefetch(self, hash: u32) {
        prefetch(self.probe(hash).bucket());
    }

    /// The position that most likely holds the key, or 0, found without a branch.
    #[inline(always)]
    pub fn guess(self, reader: impl Reader, hash: u32) -> u32 {
        let probe = self.probe(hash);
        let tagged = reader.find(reader.read(probe.bucket()), self.tag_unit.wrapping_neg(), probe.tag);
        std::hint::select_unpredictable(tagged == 0, 0, probe.position(tagged.trailing_zeros()))
    }

    /// Adds a key that is known to be absent.
    #[inline(always)]
    pub fn add(self, hash: u32, position: u32, shared: bool) {
        let mut probe = self.probe(hash);
        loop {
            let (_, free) = probe.look(Baseline);
            if free == 0 {
                probe.move_on();
            } else if probe.fill(free, position, shared) {
                return;
            }
        }
    }
}

/// A search for one key, from its home to the first bucket with a free slot.
pub(super) struct Probe<'a> {
    slots: Slots<'a>,
    /// Always that of a bucket.
    number: usize,
    tag: u32,
}

impl<'a> Probe<'a> {
    #[inline(always)]
    fn bucket(&self) -> &'a Bucket {
        // SAFETY: `Slots::probe` scales a fraction below one to the number of buckets, which is
        // not zero, and `move_on` wraps round.
        unsafe { self.slots.buckets.get_unchecked(self.number) }
    }

    /// A bit for each slot that may hold the key, and one for each that is free.
    #[inline(always)]
    pub fn look(&self, reader: impl Reader) -> (u32, u32) {
        let snapshot = reader.read(self.bucket());
        let free = reader.find(snapshot, u32::MAX, 0);
        (reader.find(snapshot, self.slots.tag_unit.wrapping_neg(), self.tag) & !free, free)
    }

    #[inline(always)]
    pub fn position(&self, slot: u32) -> u32 {
        self.bucket()[slot as usize % SLOTS].load(Acquire) & (self.slots.tag_unit - 1)
    }

    #[inline(always)]
    pub fn move_on(&mut self) {
        self.number = if self.number + 1 == self.slots.buckets.len() { 0 } else { self.number + 1 };
    }

    /// Fills the first of the slots that were just seen `free`; false if another thread was quicker.
    #[inline(always)]
    pub fn fill(&self, free: u32, position: u32, shared: bool) -> bool {
        let (slot, word) = (&self.bucket()[free.trailing_zeros() as usize % SLOTS], self.tag | position);
        if shared {
            return slot.compare_exchange(0, word, Release, Relaxed).is_ok();
        }
        slot.store(word, Release);
        true
    }
}
