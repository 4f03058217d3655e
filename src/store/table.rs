//! A hash-consing table: an arena of records in order of creation, and an index over it.
//!
//! Room is reserved ahead with `&mut`; interning then needs only a shared borrow, cannot fail,
//! and may run on many threads. A record is always created after the records that its key
//! names, so its position is higher.

use super::index::{Index, Slots};
use super::pool;
use super::records::{Id, Key, Record};
use super::region::{Region, prefetch};
use super::sizing::{Demand, LOAD, Plan};
use crate::error::Halt;
use crate::leaf::bits;
use crate::monitor::{Lease, Monitor};
use rayon::prelude::*;
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The most keys interned together: enough to keep memory busy, few enough to stay in cache.
pub(crate) const GROUP: usize = 160;

/// How many keys apart the stages of a lookup run.
const AHEAD: usize = 24;

type Records<K> = [UnsafeCell<Record<K>>];

/// On cache lines of its own, as threads add to it while they read the rest of the table.
#[repr(align(128))]
struct Length(AtomicU32);

pub(crate) struct Table<K: Key> {
    /// Position 0 is the blank key. The mapping may be longer than what is paid for.
    records: Region<UnsafeCell<Record<K>>>,
    lease: Lease,
    len: Length,
    /// How long the table can get before `reserve` has work to do.
    room: usize,
    /// Has no slots after a collection, until `reserve` rebuilds it.
    index: Index,
    /// How long the table is expected to get before the next collection.
    expected: usize,
}

// SAFETY: a record's key is written only by the one `Interner` that took its position, before
// the index publishes it with release ordering. Values are `Sync`.
unsafe impl<K: Key> Sync for Table<K> {}

impl<K: Key> Table<K> {
    /// What a record costs, with its share of the index.
    pub const COST: usize = size_of::<Record<K>>() + 4 * 100 / LOAD;

    pub(super) fn new(monitor: &Monitor) -> Self {
        let mut records = Region::empty((monitor.limit() / size_of::<Record<K>>()).min(K::POSITION as usize));
        records.resize(1).expect("one page can be mapped");
        Self {
            records,
            lease: monitor.lease(),
            len: Length(AtomicU32::new(1)),
            room: 0,
            index: Index::empty(monitor),
            expected: 0,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len.0.load(Relaxed) as usize
    }

    /// The bytes paid for the arena.
    pub(super) fn leased(&self) -> usize {
        self.lease.bytes()
    }

    #[inline]
    pub(super) fn id(position: u32) -> Id {
        Id(if position == 0 { 0 } else { K::TAG | position })
    }

    #[inline]
    pub fn get(&self, id: Id) -> &Record<K> {
        self.at((id.0 & K::POSITION) as usize)
    }

    #[inline]
    pub(super) fn at(&self, position: usize) -> &Record<K> {
        record(&self.records, position)
    }

    #[inline]
    pub fn prefetch(&self, id: Id) {
        prefetch_record(&self.records, (id.0 & K::POSITION) as usize);
    }

    /// `count` ids spread over the `recent` newest records.
    pub fn newest(&self, recent: usize, count: usize) -> impl Iterator<Item = Id> + use<K> {
        let (last, recent) = (self.len() - 1, recent.min(self.len()));
        (0..count).map(move |sample| Self::id((last - sample * recent / count) as u32))
    }

    /// Makes room to intern `extra` more keys.
    #[inline]
    pub fn reserve(&mut self, extra: usize) -> Result<(), Halt> {
        if self.len() + extra <= self.room { Ok(()) } else { self.grow(self.len() + extra) }
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> Result<(), Halt> {
        // The last two ids are markers.
        let most = K::POSITION as usize - 1;
        if needed > most {
            return Err(Halt::Full);
        }
        let size = size_of::<Record<K>>();
        let (bytes, before) = (needed * size, self.lease.bytes());
        let stride = (self.lease.monitor().limit() / 256).min(1 << 20);
        if bytes > before {
            let step = stride.min(bytes / 4);
            self.lease.resize(bytes + step).or_else(|_| self.lease.resize(bytes))?;
        }
        let paid = self.lease.bytes() / size;
        if paid > self.records.len() {
            self.lengthen_arena(paid).inspect_err(|_| _ = self.lease.resize(before))?;
        }
        self.records.expect_use(before..self.lease.bytes(), stride);
        self.room = self.grow_index(needed)?.min(paid).min(most);
        Ok(())
    }

    /// Maps more than the `paid` records if it can, to resize less often. It is not much more,
    /// as some systems count even pages that are never touched.
    fn lengthen_arena(&mut self, paid: usize) -> Result<(), Halt> {
        let monitor = self.lease.monitor();
        let ahead = paid.min(monitor.limit() / 32 / size_of::<Record<K>>());
        self.records.resize(paid + ahead).or_else(|_| self.records.resize(paid)).map_err(|_| monitor.refusal())
    }

    /// Makes the index fit `needed` keys, and returns how many it fits.
    fn grow_index(&mut self, needed: usize) -> Result<usize, Halt> {
        let monitor = self.lease.monitor();
        let spare = (monitor.limit() - monitor.memory()) / size_of::<u32>();
        let demand = Demand { needed, expected: self.expected, slots: self.index.len(), spare };
        match demand.plan()? {
            Plan::Keep { keys } => Ok(keys),
            Plan::Rebuild { slots, keys } => {
                self.index.renew(slots).and_then(|()| self.fill_index()).inspect_err(|_| self.drop_index())?;
                Ok(keys)
            }
        }
    }

    /// Enters every record in the empty index. Within our pool, its threads share the work.
    fn fill_index(&self) -> Result<(), Halt> {
        const PART: usize = 1 << 13;
        let slots = self.index.view();
        let fill = |start: usize, shared: bool| {
            let end = self.len().min(start + PART);
            let mut hashes = [0; 2 * AHEAD];
            for position in start..end + 2 * AHEAD {
                let hash = &mut hashes[position % (2 * AHEAD)];
                if position >= start + 2 * AHEAD && !self.at(position - 2 * AHEAD).key.is_blank() {
                    slots.add(*hash, (position - 2 * AHEAD) as u32, shared);
                }
                if position < end {
                    *hash = self.at(position).key.hash();
                    slots.prefetch(slots.home(*hash));
                }
            }
            self.lease.monitor().check()
        };
        if self.len() > 8 * PART && pool::is_current() {
            (1..self.len()).into_par_iter().step_by(PART).try_for_each(|start| fill(start, true))
        } else {
            (1..self.len()).step_by(PART).try_for_each(|start| fill(start, false))
        }
    }

    /// Interns one key, making room for it.
    #[inline]
    pub fn intern(&mut self, key: &K) -> Result<Id, Halt> {
        if key.is_blank() {
            return Ok(Id::EMPTY);
        }
        self.reserve(1)?;
        let (hash, slots) = (key.hash(), self.index.view());
        Ok(self.interner(false).find_or_add(slots, key, hash, 1))
    }

    /// Unless `shared`, the caller makes sure that no other thread uses the table.
    #[inline]
    pub(super) fn interner(&self, shared: bool) -> Interner<'_, K> {
        Interner { table: self, shared, free: 0..0, one_thread: PhantomData }
    }

    /// Frees the index, which the next `reserve` rebuilds.
    pub(super) fn drop_index(&mut self) {
        self.index = Index::empty(self.lease.monitor());
        self.room = 0;
    }

    /// Slides the records for which `keep` holds to the front, letting it rewrite them, and
    /// gives back the memory beyond `expected` records.
    pub(super) fn compact(&mut self, expected: usize, mut keep: impl FnMut(usize, &mut Record<K>) -> bool) {
        self.drop_index();
        let mut len = 1;
        for position in 1..self.len() {
            if keep(position, self.records[position].get_mut()) {
                self.records.swap(len, position);
                len += 1;
            }
        }
        (*self.len.0.get_mut(), self.expected) = (len as u32, expected);
        let paid = expected.max(len).min(self.lease.bytes() / size_of::<Record<K>>());
        if self.records.resize(paid.max(len)).is_ok() {
            _ = self.lease.resize(paid * size_of::<Record<K>>());
        }
    }
}

#[inline(always)]
fn record<K: Key>(records: &Records<K>, position: usize) -> &Record<K> {
    // SAFETY: positions come from the index, from ids that interning returned, or are read while
    // no `Interner` exists, so the key is no longer being written.
    unsafe { &*records[position].get() }
}

/// Fetches a record's first and last byte, which may lie on different cache lines.
#[inline(always)]
fn prefetch_record<T>(records: &[T], position: usize) {
    let record = records.as_ptr().wrapping_add(position);
    prefetch(record);
    prefetch(record.wrapping_add(1).cast::<u8>().wrapping_sub(1));
}

/// One thread's means of adding to a table, within the room reserved.
///
/// Keys must name only records that existed when the interner was made: that keeps positions
/// in order of dependence, although threads take them in runs.
pub(crate) struct Interner<'a, K: Key> {
    table: &'a Table<K>,
    shared: bool,
    /// Positions taken and not yet used; any left over become blank records.
    free: Range<u32>,
    one_thread: PhantomData<*const ()>,
}

impl<K: Key> Interner<'_, K> {
    /// Interns up to [`GROUP`] keys. A lookup waits for memory twice, for its slot and for its
    /// record, so each is fetched some keys ahead while other lookups are finished.
    #[inline]
    pub fn intern_all(&mut self, keys: &[K], ids: &mut [Id], scratch: &mut Lookups) {
        let (table, slots) = (self.table, self.table.index.view());
        let (records, ids): (&[_], _) = (&table.records, &mut ids[..keys.len()]);
        ids.fill(Id::EMPTY);
        // Blank keys are common, and a mask drops them without a branch.
        let mut count = 0;
        for (first, keys) in (0..).step_by(64).zip(keys.chunks(64)) {
            let wanted = keys.iter().rev().fold(0, |mask: u64, key| 2 * mask + u64::from(!key.is_blank()));
            for (number, lookup) in bits(wanted).zip(&mut scratch.lookups[count..]) {
                (lookup.hash, lookup.number) = (keys[number as usize].hash(), first + number);
                // Starting early hides some of the wait, which matters most to narrow batches.
                if count < 2 * AHEAD {
                    slots.prefetch(slots.home(lookup.hash));
                }
                count += 1;
            }
        }

        let lookups = &mut scratch.lookups[..count];
        let fetch_slot = |lookup: &Lookup| slots.prefetch(slots.home(lookup.hash));
        let fetch_record = |lookup: &mut Lookup| {
            lookup.found = slots.seek(slots.home(lookup.hash), lookup.hash).1;
            prefetch_record(records, lookup.found as usize);
        };
        // Which keys are new cannot be predicted, so they are set aside without a branch.
        let mut missed = 0;
        let mut compare = |&Lookup { hash, number, found }: &Lookup| {
            ids[number as usize] = Id(K::TAG | found);
            scratch.misses[missed as u8 as usize] = (hash, number);
            // The key is not blank, so it differs from record 0.
            missed += usize::from(!record(records, found as usize).key.same(&keys[number as usize]));
        };
        lookups.iter_mut().take(AHEAD).for_each(fetch_record);
        let steady = count.saturating_sub(2 * AHEAD);
        for turn in 0..steady {
            let window = &mut lookups[turn..=turn + 2 * AHEAD];
            fetch_slot(&window[2 * AHEAD]);
            fetch_record(&mut window[AHEAD]);
            compare(&window[0]);
        }
        lookups.iter_mut().skip(steady + AHEAD).for_each(fetch_record);
        lookups[steady..].iter().for_each(compare);

        for (done, &(hash, number)) in scratch.misses[..missed].iter().enumerate() {
            ids[number as usize] = self.find_or_add(slots, &keys[number as usize], hash, (missed - done) as u32);
        }
    }

    /// With this one, at most `coming` keys are about to be added.
    #[inline(always)]
    fn find_or_add(&mut self, slots: Slots, key: &K, hash: u32, coming: u32) -> Id {
        let mut from = slots.home(hash);
        loop {
            let (slot, found) = slots.seek(from, hash);
            if found != 0 {
                if self.table.at(found as usize).key.same(key) {
                    return Id(K::TAG | found);
                }
                from = slot + 1;
                continue;
            }
            let position = self.next_position(coming);
            self.write(position, *key);
            if slots.fill(slot, hash, position, self.shared) {
                self.free.start += 1;
                return Id(K::TAG | position);
            }
            from = slot;
        }
    }

    #[inline(always)]
    fn next_position(&mut self, coming: u32) -> u32 {
        let len = &self.table.len.0;
        if !self.shared {
            let start = len.load(Relaxed);
            len.store(start + 1, Relaxed);
            self.free = start..start + 1;
        } else if self.free.is_empty() {
            let start = len.fetch_add(coming, Relaxed);
            self.free = start..start + coming;
        }
        debug_assert!(self.free.end as usize <= self.table.room, "room was reserved");
        self.free.start
    }

    #[inline(always)]
    fn write(&self, position: u32, key: K) {
        // SAFETY: `position` is in `self.free`, so no other thread has it and no index slot
        // leads to it.
        unsafe { self.table.records[position as usize].get().write(Record { key, value: K::Value::default() }) }
    }
}

impl<K: Key> Drop for Interner<'_, K> {
    #[inline]
    fn drop(&mut self) {
        self.free.clone().for_each(|position| self.write(position, K::BLANK));
    }
}

/// Working space for [`Interner::intern_all`].
pub(crate) struct Lookups {
    lookups: [Lookup; GROUP],
    /// The hash and the number of each key that was not found at once. A byte indexes it.
    misses: [(u32, u32); 256],
}

const _: () = assert!(GROUP < 256);

#[derive(Clone, Copy, Default)]
struct Lookup {
    hash: u32,
    /// Which of the keys this is.
    number: u32,
    /// The position that its slot held.
    found: u32,
}

impl Default for Lookups {
    fn default() -> Self {
        Self { lookups: [Lookup::default(); _], misses: [(0, 0); _] }
    }
}
