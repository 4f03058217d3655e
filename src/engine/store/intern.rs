//! Finding the id of a key, and giving a new key one.
//!
//! A lookup waits for memory twice: for its bucket, and for the record that the bucket names. So
//! keys come in groups, and take each stage together while the next one's memory is on its way.

#[cfg(target_arch = "x86_64")]
use super::bucket::{Avx2, Baseline, Reader};
use super::index::Slots;
use super::records::{Id, Key};
use super::table::{Records, Table};
use crate::engine::kernel::{Simd, bits};
use std::marker::PhantomData;
use std::ops::Range;

/// The most keys interned together: enough to keep memory busy, few enough to stay in cache.
pub(crate) const GROUP: usize = 160;

/// Working space for [`Interner::intern_all`].
pub(crate) struct Lookups {
    hashes: [u32; GROUP],
    #[cfg(target_arch = "x86_64")]
    avx2: Option<Avx2>,
}

impl Lookups {
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn new(cap: Simd) -> Self {
        Self {
            hashes: [0; _],
            #[cfg(target_arch = "x86_64")]
            avx2: Avx2::detect().filter(|_| cap >= Simd::Avx2),
        }
    }
}

/// One thread's means of adding to a table, within the room reserved.
///
/// Keys must name only records that existed when the interner was made: that keeps positions
/// in order of dependence, although threads take them in runs.
pub(crate) struct Interner<'a, K: Key> {
    table: &'a Table<K>,
    shared: bool,
    /// Positions taken and not yet used.
    free: Range<u32>,
    one_thread: PhantomData<*const ()>,
}

impl<'a, K: Key> Interner<'a, K> {
    /// Unless `shared`, the caller makes sure that no other interner uses the table.
    #[inline]
    pub(super) fn new(table: &'a Table<K>, shared: bool) -> Self {
        Self { table, shared, free: 0..0, one_thread: PhantomData }
    }

    #[inline]
    pub(super) fn intern(&mut self, key: &K) -> Id {
        self.find_or_add(Baseline, (self.table.slots(), self.table.records()), key, key.hash(), 1)
    }

    /// Puts the ids of up to [`GROUP`] keys at the start of `ids`.
    #[inline]
    pub fn intern_all(&mut self, keys: &[K], ids: &mut [Id], lookups: &mut Lookups) {
        #[cfg(target_arch = "x86_64")]
        if let Some(reader) = lookups.avx2 {
            // SAFETY: the reader proves that the CPU has these features.
            return unsafe { self.intern_with_avx2(reader, keys, ids, lookups) };
        }
        self.intern_with_baseline(keys, ids, lookups);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,popcnt")]
    fn intern_with_avx2(&mut self, reader: Avx2, keys: &[K], ids: &mut [Id], lookups: &mut Lookups) {
        self.intern_with(reader, keys, ids, lookups);
    }

    #[inline(never)]
    fn intern_with_baseline(&mut self, keys: &[K], ids: &mut [Id], lookups: &mut Lookups) {
        self.intern_with(Baseline, keys, ids, lookups);
    }

    /// Which keys are new or blank cannot be predicted, so the first three loops treat all alike.
    #[inline(always)]
    fn intern_with(&mut self, reader: impl Reader, keys: &[K], ids: &mut [Id], lookups: &mut Lookups) {
        let (slots, records) = (self.table.slots(), self.table.records());
        let (hashes, ids) = (&mut lookups.hashes[..keys.len()], &mut ids[..keys.len()]);
        for (key, hash) in keys.iter().zip(&mut *hashes) {
            *hash = key.hash();
            slots.prefetch(*hash);
        }
        for (&hash, id) in hashes.iter().zip(&mut *ids) {
            let position = slots.guess(reader, hash);
            records.prefetch_at(position as usize);
            *id = Table::<K>::id(position);
        }
        for ((keys, ids), hashes) in keys.chunks(64).zip(ids.chunks_mut(64)).zip(hashes.chunks(64)) {
            let is_missed = |(key, &id): (&K, &Id)| !records.get(id).key.same(key);
            let missed = keys.iter().zip(&*ids).rev().fold(0, |all: u64, guess| 2 * all + u64::from(is_missed(guess)));
            for number in bits(missed).map(|number| number as usize) {
                ids[number] =
                    self.find_or_add(reader, (slots, records), &keys[number], hashes[number], missed >> number);
            }
        }
    }

    /// `coming` has a bit for each key that may be about to be added, with this one.
    #[inline(always)]
    fn find_or_add(
        &mut self,
        reader: impl Reader,
        (slots, records): (Slots, Records<K>),
        key: &K,
        hash: u32,
        coming: u64,
    ) -> Id {
        if key.is_blank() {
            return Id::EMPTY;
        }
        let mut probe = slots.probe(hash);
        loop {
            let (tagged, free) = probe.look(reader);
            for position in bits(tagged.into()).map(|slot| probe.position(slot)) {
                if records.at(position as usize).key.same(key) {
                    return Id(K::TAG | position);
                }
            }
            if free == 0 {
                probe.move_on();
                continue;
            }
            if self.free.is_empty() {
                self.free = self.table.take_positions(coming.count_ones(), self.shared);
            }
            let position = self.free.start;
            // SAFETY: the position is in `self.free`, so no other thread has it, and no slot
            // leads to it yet.
            unsafe { records.write(position, *key) };
            if probe.fill(free, position, self.shared) {
                self.free.start += 1;
                return Id(K::TAG | position);
            }
        }
    }
}

impl<K: Key> Drop for Interner<'_, K> {
    /// Positions left over are given back, or if others may have taken later ones, become blank.
    #[inline]
    fn drop(&mut self) {
        if self.free.is_empty() {
        } else if self.shared {
            // SAFETY: as in `find_or_add`.
            self.free.clone().for_each(|position| unsafe { self.table.records().write(position, K::BLANK) });
        } else {
            self.table.give_back_from(self.free.start);
        }
    }
}
