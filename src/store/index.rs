//! The hash index of a table: open addressing, four bytes a slot.
//!
//! A slot is zero, or holds a record's position below as many bits of its hash as there is room
//! for. Those bits spare nearly every look at a wrong record. Slots are read a bucket at a time,
//! without a branch for each. A key's home is its hash scaled to the number of buckets, so any
//! number will do.

use super::region::{Region, prefetch};
use crate::error::Halt;
use crate::monitor::{Lease, Monitor};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// The slots in a bucket: half a cache line.
const BUCKET: usize = 8;

type Bucket = [AtomicU32; BUCKET];

pub(super) struct Index {
    slots: Region<AtomicU32>,
    lease: Lease,
}

impl Index {
    pub fn empty(monitor: &Monitor) -> Self {
        Self { slots: Region::empty(monitor.limit() / size_of::<u32>()), lease: monitor.lease() }
    }

    /// Frees every slot, and makes them at least `len`. Growing in place keeps the pages that have been
    /// touched, as clearing one costs a tenth of touching a new one.
    pub fn renew(&mut self, len: usize) -> Result<(), Halt> {
        let len = len.next_multiple_of(BUCKET);
        self.lease.resize(len * size_of::<u32>())?;
        self.slots.iter_mut().for_each(|slot| *slot.get_mut() = 0);
        let before = self.slots.len();
        self.slots.resize(len).map_err(|_| self.lease.monitor().refusal())?;
        self.slots.expect_use(before * size_of::<u32>()..len * size_of::<u32>(), 0);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn view(&self) -> Slots<'_> {
        // There are fewer records than slots, and fewer than 2^31.
        let position_bits = (usize::BITS - self.len().leading_zeros()).min(31);
        Slots { buckets: self.slots.as_chunks().0, tag_unit: 1 << position_bits }
    }
}

/// An index in a form that stays in registers.
#[derive(Clone, Copy)]
pub(super) struct Slots<'a> {
    buckets: &'a [Bucket],
    /// The lowest bit of a slot that comes from the hash.
    tag_unit: u32,
}

impl Slots<'_> {
    /// The first slot of the key's bucket.
    #[inline]
    pub fn home(self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize * BUCKET
    }

    #[inline]
    pub fn prefetch(self, slot: usize) {
        prefetch(self.buckets.as_ptr().wrapping_add(slot / BUCKET));
    }

    /// The low bits of the hash, as the high ones choose the home. It is never zero, so that
    /// only a free slot is below `tag_unit`.
    #[inline]
    fn tag(self, hash: u32) -> u32 {
        hash.wrapping_mul(self.tag_unit).max(self.tag_unit)
    }

    /// The first slot from `slot` on that is free or may hold a key of this hash, and the
    /// position in it (0 if free). A false match costs only a look at a record.
    #[inline]
    pub fn seek(self, slot: usize, hash: u32) -> (usize, u32) {
        let (slot, word) = self.first(slot, self.tag(hash));
        (slot, word & (self.tag_unit - 1))
    }

    /// The first slot from `slot` on that is free or has `tag`, and what it holds, which another
    /// thread may have put there since. The table keeps some slots free.
    #[inline(always)]
    fn first(self, slot: usize, tag: u32) -> (usize, u32) {
        let (mut number, mut wanted) = (slot / BUCKET, u32::MAX << (slot % BUCKET));
        loop {
            let Some(bucket) = self.buckets.get(number) else {
                number = 0;
                continue;
            };
            let found = free_or_tagged(bucket, tag, self.tag_unit.wrapping_neg()) & wanted;
            if found != 0 {
                let within = found.trailing_zeros() as usize % BUCKET;
                return (number * BUCKET + within, bucket[within].load(Acquire));
            }
            (number, wanted) = (number + 1, u32::MAX);
        }
    }

    /// Fills a slot that was just seen free; false if another thread was quicker.
    #[inline]
    pub fn fill(self, slot: usize, hash: u32, position: u32, shared: bool) -> bool {
        let (slot, word) = (&self.buckets.as_flattened()[slot], self.tag(hash) | position);
        if shared {
            return slot.compare_exchange(0, word, Release, Relaxed).is_ok();
        }
        slot.store(word, Release);
        true
    }

    /// Adds a key that is known to be absent.
    #[inline]
    pub fn add(self, hash: u32, position: u32, shared: bool) {
        while !self.fill(self.first(self.home(hash), 0).0, hash, position, shared) {}
    }
}

/// A bit for each slot whose `tag_bits` are zero or `tag`.
#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn free_or_tagged_portably(bucket: &Bucket, tag: u32, tag_bits: u32) -> u32 {
    let tags = bucket.iter().map(|slot| slot.load(Relaxed) & tag_bits);
    tags.rev().fold(0, |found, own| 2 * found + u32::from((own == 0) | (own == tag)))
}

#[cfg(not(target_arch = "x86_64"))]
use free_or_tagged_portably as free_or_tagged;

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn free_or_tagged(bucket: &Bucket, tag: u32, tag_bits: u32) -> u32 {
    use std::arch::x86_64::*;
    // SAFETY: SSE2 is part of x86-64. The two loads cover the bucket. They are assembly because
    // Rust has no atomic load of a vector; x86 reads each aligned word of one whole.
    unsafe {
        let (low, high): (__m128i, __m128i);
        std::arch::asm!(
            "movdqu {low}, [{bucket}]",
            "movdqu {high}, [{bucket} + 16]",
            bucket = in(reg) bucket.as_ptr(),
            low = out(xmm_reg) low,
            high = out(xmm_reg) high,
            options(nostack, readonly, preserves_flags),
        );
        let [low, high] = [low, high].map(|slots| {
            let tags = _mm_and_si128(slots, _mm_set1_epi32(tag_bits as i32));
            _mm_or_si128(_mm_cmpeq_epi32(tags, _mm_setzero_si128()), _mm_cmpeq_epi32(tags, _mm_set1_epi32(tag as i32)))
        });
        _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(low, high), _mm_setzero_si128())) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_reads_the_same_on_every_cpu() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let bucket = std::array::from_fn(|_| AtomicU32::new(random.u32(..) * u32::from(random.bool())));
            let (tag, tag_bits) = (random.u32(0..4) << 30, 3 << 30);
            assert_eq!(free_or_tagged(&bucket, tag, tag_bits), free_or_tagged_portably(&bucket, tag, tag_bits));
        }
    }
}
